#pragma once

#include "gpu/runtime/device.h"

namespace ks {

/// How many such blocks a multiprocessor holds at once, if registers do not run out first.
int residentBlocks(const ProcessorLimits& limits, int threads, std::size_t sharedBytes);

/// How the warps of a team kernel are put into blocks, when each has scratch of its own in shared memory.
struct WarpPacking {
  static constexpr int kMostPerBlock = 4;
  static constexpr int kMostResident = 28;  ///< the kernels may use all the registers that so many leave

  /// As many warps as will fit, in the smallest blocks that allow it: a block keeps its place until its
  /// slowest warp is done.
  WarpPacking(const ProcessorLimits& limits, std::size_t scratchBytes);

  int perBlock = 1;
  int resident = 1;  ///< on one multiprocessor
};

}  // namespace ks
