#pragma once

#include "gpu/runtime/cuda/stream.h"
#include "gpu/runtime/cuda/warp.cuh"
#include "gpu/runtime/residency.h"
#include "gpu/runtime/team.h"

namespace ks::cuda {

inline constexpr int kBlockLanes = 256;

// Team kernels are compiled for the host as well, where these two teams are never used.
#ifdef __CUDA_ARCH__
struct WarpTeam {
  __device__ static int lane() { return static_cast<int>(threadIdx.x) % kWarpSize; }
  __device__ static constexpr int lanes() { return kWarpSize; }
  __device__ static void sync() { __syncwarp(); }
  __device__ static unsigned ballot(bool yes) { return __ballot_sync(kWholeWarp, yes); }

  template <class T>
  __device__ static T shuffle(T value, int from) {
    return __shfl_sync(kWholeWarp, value, from);
  }
};

struct BlockTeam {
  __device__ static int lane() { return static_cast<int>(threadIdx.x); }
  __device__ static constexpr int lanes() { return kBlockLanes; }
  __device__ static void sync() { __syncthreads(); }
};
#else
using WarpTeam = Solo;
using BlockTeam = Solo;
#endif

template <class Kernel>
__global__ void __launch_bounds__(WarpPacking::kMostPerBlock* kWarpSize,
                                  WarpPacking::kMostResident / WarpPacking::kMostPerBlock)
    warpTeams(Stamps stamps, Kernel kernel, int tasks) {
  const Timed timed(stamps.ofUnevenBlocks());
  extern __shared__ __align__(16) unsigned char scratch[];
  const auto task = static_cast<int>(globalThread() / kWarpSize);
  if (task < tasks)
    kernel(WarpTeam{}, task, reinterpret_cast<typename Kernel::Scratch*>(scratch)[threadIdx.x / kWarpSize]);
}

template <class Kernel>
__global__ void __launch_bounds__(kBlockLanes) blockTeams(Stamps stamps, Kernel kernel) {
  const Timed timed(stamps.ofUnevenBlocks());
  extern __shared__ __align__(16) unsigned char scratch[];
  kernel(BlockTeam{}, static_cast<int>(blockIdx.x), *reinterpret_cast<typename Kernel::Scratch*>(scratch));
}

/// Runs team kernels on a card, with their scratch in shared memory. See `HostMachine`.
class Machine : public Stream {
 public:
  static constexpr Memory kMemory = Memory::Device;
  static constexpr Memory kStaging = Memory::Pinned;

  using Stream::Stream;

  template <class Kernel>
  void runWarps(const Work& work, int tasks, const Kernel& kernel) {
    using Scratch = typename Kernel::Scratch;
    constexpr std::size_t kBytes = std::is_empty_v<Scratch> ? 0 : sizeof(Scratch);
    const int warps = kBytes == 0 ? WarpPacking::kMostPerBlock : WarpPacking(card().limits, kBytes).perBlock;
    launch(work, {divideUp(tasks, warps), warps * kWarpSize, warps * kBytes}, warpTeams<Kernel>, kernel,
           tasks);
  }

  template <class Kernel>
  void runBlocks(const Work& work, int tasks, const Kernel& kernel) {
    launch(work, {tasks, kBlockLanes, sizeof(typename Kernel::Scratch)}, blockTeams<Kernel>, kernel);
  }
};

}  // namespace ks::cuda
