#pragma once

#include <cstdint>
#include <vector>

#include "ui/tour/polyline.h"
#include "ui/tour/raster.h"

namespace ks::ui {

/// Draws a path whose legs are mostly a pixel or two long, at a few nanoseconds each. Short legs only add to
/// a count for each pixel, a stretch at a time in loops that have no branches, and the counts then become
/// shades.
class DensePath {
 public:
  /// Replaces the whole of `frame`, which shows `view` at its own pixel ratio.
  void draw(QImage& frame, QRgb ground, const Polyline& path, const Viewport& view, const Pen& pen);

 private:
  void count(QSize size, const Polyline::Stretch& stretch, Spot origin, float scale);

  std::vector<std::uint8_t> counts_;
  std::vector<std::pair<Spot, Spot>> longLegs_;
};

}  // namespace ks::ui
