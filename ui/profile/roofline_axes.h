#pragma once

#include <QRectF>

#include "ui/profile/roofline_scene.h"

class QPainter;

namespace ks::ui {

/// One measured ceiling.
struct Roof {
  QString name;
  double rate = 0;
  Standing::Bound bound = Standing::Bound::Arithmetic;  ///< any other is a slope, in bytes a second
  bool main = false;

  bool flat() const { return bound == Standing::Bound::Arithmetic; }
  QString rateText() const { return formatRate(rate, flat() ? "FLOP" : "B"); }
};

/// Those that were measured, the highest first.
std::vector<Roof> roofsOf(const lab::Ceilings& ceilings);

/// Operations a byte against operations a second, both logarithmic.
class RooflineAxes {
 public:
  RooflineAxes() = default;

  /// Holds every point and the corners of the memory's slope. The ends are rounded, so they seldom move in a
  /// run.
  RooflineAxes(const RooflineScene& scene, std::span<const Roof> roofs, const QRectF& area);

  const QRectF& area() const { return area_; }
  QPointF at(double intensity, double rate) const;
  double leastIntensity() const;
  double leastRate() const;

  /// The grid, the ticks and the titles, in the painter's font.
  void paint(QPainter& painter, double scale) const;

 private:
  struct Decades {
    double low = 0;
    double high = 1;

    double shareOf(double value) const;
  };

  QRectF area_;
  Decades across_;
  Decades up_;
};

}  // namespace ks::ui
