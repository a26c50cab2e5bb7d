#pragma once

#include "gpu/runtime/device.h"
#include "gpu/runtime/timing.h"

namespace ks::lab {

/// How full a launch can keep a multiprocessor, and why no fuller.
struct Occupancy {
  enum class Limit { Threads, Blocks, Registers, SharedMemory };

  // The blocks that would fit if only that resource counted.
  int byThreads = 0;
  int byBlocks = 0;
  int byRegisters = 0;
  int bySharedMemory = 0;

  int blocks = 0;  ///< the least of the four
  Limit limit = Limit::Threads;
  int warps = 0;      ///< of those blocks
  int mostWarps = 0;  ///< that a multiprocessor can hold
  double waves = 0;  ///< the grid over all the blocks that fit on the card; under 1, part of the card is idle
  double busyLanes = 1;  ///< the share of the warps' lanes that have a thread

  double share() const { return 1.0 * warps / mostWarps; }  ///< the theoretical occupancy
};

/// For a kernel that ran on `card`.
Occupancy occupancyOf(const Device& card, const Shape& shape, const Footprint& footprint);

}  // namespace ks::lab
