#pragma once

#include <QRectF>
#include <memory>

#include "ui/tour/projection.h"

namespace ks::ui {

/// Lines of longitude and latitude in degrees, such as coasts.
using Outline = std::vector<std::vector<tour::MapPoint>>;

/// Which part of a map fills a rectangle on the screen, in logical pixels.
struct Viewport {
  QSize size;
  QPointF centre;
  double scale = 1;

  QPointF middle() const { return {size.width() / 2.0, size.height() / 2.0}; }
  QPointF toScreen(QPointF point) const { return (point - centre) * scale + middle(); }
  QPointF toMap(QPointF pixel) const { return (pixel - middle()) / scale + centre; }
};

/// A problem's cities on a flat map, with y downwards.
class CityMap {
 public:
  /// With `before`, keeps its projection, so that an edit moves no other city.
  explicit CityMap(std::shared_ptr<const tour::Problem> problem, const CityMap* before = nullptr,
                   Orientation orientation = {});

  CityMap oriented(Orientation orientation) const { return CityMap(problem_, this, orientation); }
  Orientation orientation() const { return orientation_; }

  const tour::Problem& problem() const { return *problem_; }
  const std::vector<QPointF>& points() const { return points_; }
  const Projection* projection() const { return projection_ ? &*projection_ : nullptr; }

  /// Holds every city, and is never empty.
  QRectF bounds() const { return bounds_; }

  std::optional<int> nearest(QPointF point, double within) const;

  /// The coordinates, as the problem's rule writes them, of a city at `point`. They have no more digits than
  /// it takes to come within `tolerance` of it. Nothing where no city can be.
  std::optional<tour::City> cityAt(QPointF point, double tolerance) const;

  /// A city's title, and below it where it is.
  QString describe(int city) const;

 private:
  std::shared_ptr<const tour::Problem> problem_;
  Orientation orientation_;
  std::optional<Projection> projection_;
  std::vector<QPointF> points_;
  QRectF bounds_;
};

QString cityName(const tour::Problem& problem, int city);   ///< empty if it has none
QString cityTitle(const tour::Problem& problem, int city);  ///< its name, or such as "City 7"

/// Such as "12.5°W"; `sides` has the letters for positive and negative angles.
QString formatDegrees(double degrees, const char* sides, int digits);

}  // namespace ks::ui
