#pragma once

#include <QLineF>
#include <QPolygonF>
#include <QRectF>
#include <optional>
#include <vector>

namespace ks::ui {

/// Finds room for labels in a chart, first come first served.
class LabelPlacer {
 public:
  explicit LabelPlacer(const QRectF& bounds) : bounds_(bounds) {}

  void addDisc(const QPointF& centre, double radius);
  void block(const QRectF& box) { taken_.push_back(box); }
  void block(const QPolygonF& shape) { shapes_.push_back(shape); }
  void avoid(const QLineF& line) { lines_.push_back(line); }  ///< if that costs only a little distance

  bool isFree(const QPolygonF& shape) const;

  /// Takes the best free place near a disc, if there is one.
  std::optional<QRectF> placeBeside(const QPointF& centre, double radius, const QSizeF& size);

 private:
  QRectF bounds_;
  std::vector<QRectF> taken_;
  std::vector<QRectF> discs_;
  std::vector<QPolygonF> shapes_;
  std::vector<QLineF> lines_;
};

QPointF nearestIn(const QRectF& box, const QPointF& point);
bool crosses(const QLineF& line, const QRectF& box);

/// Moves places that are in rising order apart, until each is `pitch` from the next and all lie from `least`
/// to `most`.
void spreadApart(std::vector<double>& places, double pitch, double least, double most);

}  // namespace ks::ui
