#pragma once

#include <array>
#include <span>
#include <vector>

#include "ui/tour/city_map.h"

namespace ks::ui {

/// A path's points in the order in which it visits them. Looking a million cities up takes longer than
/// drawing them, so it is done once for a tour, and not again when the map is panned or zoomed.
struct Polyline {
  static constexpr int kLegs = 256;

  /// So many legs in a row. The last stretch is filled up with legs of no length.
  struct Stretch {
    QPointF origin;  ///< on the map; single precision is then enough for the rest
    std::array<float, kLegs + 1> x, y;
    float west, east, north, south;

    bool misses(const Viewport& view) const;
  };

  void assign(std::span<const QPointF> points, std::span<const int> order);

  std::vector<Stretch> stretches;
};

}  // namespace ks::ui
