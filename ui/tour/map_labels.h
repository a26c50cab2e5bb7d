#pragma once

#include <QPainter>
#include <vector>

namespace ks::ui {

/// Writes plain text on a map, and leaves out whatever would overlap or be cut off.
class MapLabels {
 public:
  MapLabels(QPainter& painter, QSizeF area, const QColor& ground);

  void keepClear(const QRectF& box) { taken_.push_back(box); }

  /// Tries each side of a dot of that radius.
  void placeBeside(QPointF dot, double radius, const QString& label, const QColor& ink);

  /// Centres the label on `point`, or as near as the edges allow.
  void placeOn(QPointF point, const QString& label, const QColor& ink);

  /// Where the labels went.
  const std::vector<QRectF>& placed() const { return placed_; }

 private:
  QSizeF sizeOf(const QString& label) const;
  bool tryAt(const QRectF& box, const QString& label, const QColor& ink);

  QPainter& painter_;
  QRectF area_;
  QColor ground_;
  std::vector<QRectF> taken_;
  std::vector<QRectF> placed_;
};

/// A small card of plain text near `point`, kept inside `area`. Its first line is the heading.
void paintCallout(QPainter& painter, QPointF point, const QRectF& area, const QString& content);

}  // namespace ks::ui
