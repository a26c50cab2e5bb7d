#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ui/tour/raster.h"

namespace ks::ui {

/// Draws a path whose legs are mostly a pixel or two long, at a few nanoseconds each. Short legs only add to
/// a count for each pixel, a batch at a time in loops that have no branches, and the counts then become
/// shades.
class DensePath {
 public:
  /// Replaces the whole of `frame`.
  void draw(QImage& frame, QRgb ground, std::span<const Spot> spots, std::span<const int> order,
            const Pen& pen);

 private:
  void count(QSize size, std::span<const Spot> spots, std::span<const int> order);

  std::vector<std::uint8_t> counts_;
  std::vector<int> longLegs_;  ///< places in the order
};

}  // namespace ks::ui
