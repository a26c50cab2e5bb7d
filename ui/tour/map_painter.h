#pragma once

#include <QColor>

#include "gpu/tour/snapshot.h"
#include "ui/tour/city_map.h"
#include "ui/tour/dense_path.h"

namespace ks::ui {

/// Draws tours of one map. Whatever lies under or over a tour changes only with the viewport, and is kept, so
/// that a frame of a running solver costs little more than its edges.
class MapPainter {
 public:
  void setMap(std::shared_ptr<const CityMap> map);
  void setOutline(std::shared_ptr<const Outline> outline);
  void setReference(std::vector<int> order);  ///< a tour to show under the others; may be empty

  /// Call first, and again after any of the above or a change of theme. Returns whether anything has changed.
  bool prepare(const Viewport& view, double pixelRatio, bool withNames);

  /// In place of `prepare`, for a copy that serves one figure: from now on all is drawn with `painter`, as
  /// vectors, and frames are not touched. Returns false, and does not, if too many cities are in view.
  bool trace(QPainter& painter, const Viewport& view, bool withNames);
  static constexpr std::size_t kMostTraced = 120'000;

  /// Makes `frame` a picture of what lies under the tours.
  void begin(QImage& frame) const;

  /// A pen whose width suits the distance between the cities in view, times `weight`. A `hurried` one is
  /// rough if there are very many of them.
  Pen pen(const QColor& colour, bool hurried, float weight = 1, float opacity = 1) const;

  void drawPath(QImage& frame, std::span<const int> order, bool closed, const Pen& pen) const;

  /// `begin` and `drawPath` in one, which is faster for a large tour. `line` is filled if it is empty: keep
  /// it for as long as the order and the map stay the same.
  void beginWithPath(QImage& frame, std::span<const int> order, Polyline& line, bool closed,
                     const Pen& pen) const;

  /// Each edge is as strong as its share.
  void drawEdges(QImage& frame, std::span<const tour::SharedEdge> edges, const Pen& pen) const;

  /// For a frame without a tour: the cities, if there are too many for `over()` to have them.
  void drawSpecks(QImage& frame) const;

  /// What lies over the tours: cities, names and marks. Null if there is nothing.
  const QImage& over() const { return over_; }
  void drawOver();  ///< call it only when tracing, after each frame

  const std::vector<QRectF>& labelBoxes() const { return labelBoxes_; }

  /// A drawing is dark ink on paper in either theme, since it would otherwise be a negative.
  QColor ground() const;
  QColor tourColour() const;

 private:
  bool hasDots() const;
  void fitToView(QImage& frame) const;
  std::size_t strideFor(std::span<const int> order, const Pen& pen) const;
  void countCities();
  void projectOutline();
  Raster rasterOf(QImage& frame) const;
  bool hasUnder() const;
  void drawUnder(QImage& frame) const;
  std::vector<int> drawMarks(float radius);  ///< returns the cities that have a dot
  void drawLabels(QPainter& painter, std::span<const int> dotted, float radius);
  void drawLeg(Raster& raster, int from, int to, const Pen& pen, bool arrow) const;
  void drawLines(Raster& raster, std::span<const QLineF> lines, const Pen& pen) const;
  Spot spotOf(QPointF point) const {
    const QPointF at = view_.toScreen(point) * ratio_;
    return {static_cast<float>(at.x()), static_cast<float>(at.y())};
  }
  Spot spotOf(int city) const { return spotOf(map_->points()[city]); }
  QImage blank(const QColor& fill) const;

  /// Lines of a very great total length, as in a random tour, are sampled.
  template <class Ends>
  std::size_t strideFor(std::size_t count, const Ends& ends, const Pen& pen) const;

  std::shared_ptr<const CityMap> map_;
  std::shared_ptr<const Outline> outline_;
  std::vector<QLineF> outlineLines_;  ///< on the map
  std::vector<int> reference_;

  QPainter* tracer_ = nullptr;
  bool stale_ = true;
  Viewport view_;
  float ratio_ = 1;
  bool withNames_ = false;
  bool dark_ = false;

  std::size_t visible_ = 0;
  float pitch_ = 1;  ///< the typical distance between the cities in view, in logical pixels
  QImage under_;
  QImage over_;
  std::vector<QRectF> labelBoxes_;
  mutable std::vector<QLineF> arc_;  ///< kept for its memory, like `dense_`
  mutable DensePath dense_;
};

}  // namespace ks::ui
