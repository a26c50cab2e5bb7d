#pragma once

#include "gpu/filter/bins.h"
#include "gpu/runtime/cuda/warp.cuh"

namespace ks::filter {

/// Merges a bin from each lane, and gives every lane the result.
__device__ inline Bin warpBin(const Bin& bin) {
  return {cuda::warpReduce(bin.low, [](float a, float b) { return fminf(a, b); }),
          cuda::warpReduce(bin.high, [](float a, float b) { return fmaxf(a, b); }),
          cuda::warpSum(bin.energy)};
}

}  // namespace ks::filter
