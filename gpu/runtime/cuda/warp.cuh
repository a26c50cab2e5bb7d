#pragma once

#include <cstdint>

#include "gpu/runtime/portable.h"

namespace ks::cuda {

inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

/// Combines one value from each lane, in a fixed order, and gives every lane the result.
template <class T, class Combine>
__device__ T warpReduce(T value, Combine combine) {
  for (int reach = kWarpSize / 2; reach > 0; reach /= 2) {
    value = combine(value, __shfl_xor_sync(kWholeWarp, value, reach));
  }
  return value;
}

template <class T>
__device__ T warpSum(T value) {
  return warpReduce(value, [](T a, T b) { return a + b; });
}

/// A bit for each lane that says yes.
__device__ inline unsigned warpBallot(bool yes) {
  return __ballot_sync(kWholeWarp, yes ? 1 : 0);
}

/// Room for a value in shared memory, where no constructor can run.
template <class T>
struct Unset {
  alignas(T) unsigned char bytes[sizeof(T)];

  __device__ T& value() { return reinterpret_cast<T&>(bytes); }
};

/// The block's threads copy `count` elements together.
template <class T>
__device__ void blockCopy(const T* from, int count, T* to) {
  for (int index = static_cast<int>(threadIdx.x); index < count; index += static_cast<int>(blockDim.x)) {
    to[index] = from[index];
  }
}

__device__ inline std::int64_t globalThread() {
  return static_cast<std::int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

}  // namespace ks::cuda
