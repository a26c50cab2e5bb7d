#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/runtime/portable.h"
#include "gpu/tour/neighbours.h"

namespace ks::tour {

/// How a block of the `warp` kernel fills its shared memory: the points, spacings and neighbour lists once,
/// then an order and a position array for each warp.
struct WarpLayout {
  using Index = std::uint16_t;

  static constexpr int kMostWarps = 32;

  std::size_t sites;
  std::size_t pointBytes;

  KS_PORTABLE std::size_t spacingOffset() const { return sites * pointBytes; }
  KS_PORTABLE std::size_t neighboursOffset() const { return spacingOffset() + sites * sizeof(float); }
  KS_PORTABLE std::size_t chainBytes() const { return 2 * sites * sizeof(Index); }
  KS_PORTABLE std::size_t chainOffset(int warp) const {
    return neighboursOffset() + sites * kNeighbours * sizeof(Index) + warp * chainBytes();
  }

  /// How many chains a block with that much shared memory can hold; 0 if the problem is too large.
  int warpsThatFit(std::size_t sharedBytes) const {
    int warps = 0;
    while (warps < kMostWarps && chainOffset(warps + 1) <= sharedBytes) ++warps;
    return warps;
  }
};

}  // namespace ks::tour
