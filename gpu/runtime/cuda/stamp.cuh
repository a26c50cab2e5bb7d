#pragma once

#include <cuda_runtime.h>

#include "gpu/runtime/portable.h"

namespace ks::cuda {

/// Where one launch writes when it began and ended, by the card's own clock. Every kernel takes one as its
/// first parameter.
///
/// Two CUDA events around a launch would cost 4 µs, and add 3 to 7 µs to its time.
struct Stamps {
  using Nanoseconds = unsigned long long;

  /// Atomic operations on one cache line wait for each other, so the warps' ends are spread over this many
  /// lines.
  static constexpr int kEnds = 32;
  static constexpr int kPerLine = 128 / sizeof(Nanoseconds);

  /// Stamps lie in pages: a line of starts and then the lines of ends, with a column for each launch.
  KS_PORTABLE static std::size_t placeOf(std::size_t launch) {
    return launch / kPerLine * (1 + kEnds) * kPerLine + launch % kPerLine;
  }

  Nanoseconds* start = nullptr;  ///< null if the launch is not timed; the ends follow, a line apart
  unsigned firstLateBlock = 0;   ///< in a large grid, blocks before this one will not be the last to end

  /// For a kernel in which one block may take as long as waves of others.
  KS_PORTABLE Stamps ofUnevenBlocks() const { return {start, 0}; }

#ifdef __CUDACC__
  /// For a short kernel whose warps all do the same: one of them speaks for its block, which is cheaper.
  __device__ Stamps ofEvenWarps() const {
    return {threadIdx.x < kWarpSize ? start : nullptr, firstLateBlock};
  }
#endif
};

#ifdef __CUDACC__
__device__ inline Stamps::Nanoseconds cardTime() {
  Stamps::Nanoseconds time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time) : : "memory");
  return time;
}

/// Stamps the start of the first block and, however a kernel is left, the end of each warp.
class Timed {
 public:
  __device__ explicit Timed(const Stamps& stamps) : stamps_(stamps) {
    if (stamps.start != nullptr && blockIdx.x == 0 && threadIdx.x == 0) *stamps.start = cardTime();
  }
  Timed(const Timed&) = delete;
  Timed& operator=(const Timed&) = delete;

  __device__ ~Timed() {
    if (stamps_.start == nullptr || threadIdx.x % kWarpSize != 0 || blockIdx.x < stamps_.firstLateBlock)
      return;
    const std::size_t end = (blockIdx.x + threadIdx.x / kWarpSize) % Stamps::kEnds;
    atomicMax(stamps_.start + (1 + end) * Stamps::kPerLine, cardTime());
  }

 private:
  Stamps stamps_;
};
#endif

}  // namespace ks::cuda
