#pragma once

// What one request costs on a card. The lanes' offsets are in bytes, and multiples of `bytes`, which is 1, 2,
// 4, 8 or 16. They lie within 2 GiB. At least one lane is active.

#include <array>

#include "gpu/warps/launch.h"

namespace ks::warps {

using Offsets = std::array<std::int64_t, kLanes>;

struct Cost {
  int actual = 0;     ///< sectors of global memory, wavefronts of shared, or addresses of constant
  int ideal = 0;      ///< for the same data, laid out as well as it can be
  int usedBytes = 0;  ///< the distinct ones
};

/// The offsets count from the start of a sector.
Cost globalCost(const Offsets& offsets, Mask lanes, int bytes, bool store);

/// The offsets count from the start of bank 0.
Cost sharedCost(const Offsets& offsets, Mask lanes, int bytes, bool store);

Cost constantCost(const Offsets& offsets, Mask lanes, int bytes);

/// For each active lane, the wavefront that serves it, from 0.
std::array<int, kLanes> wavefrontsOf(const Offsets& offsets, Mask lanes, int bytes, bool store);

}  // namespace ks::warps
