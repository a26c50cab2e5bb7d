#pragma once

#include <cuda_fp16.h>

#include "gpu/lvq/engine.h"
#include "gpu/lvq/screen.h"
#include "gpu/runtime/cuda/warp.cuh"

namespace ks::lvq {

/// A view of vectors on the card. Each is padded with zeros to `stride`, a multiple of 32.
struct Vectors {
  float* values = nullptr;
  __half* rounded = nullptr;  ///< the same in half precision, for the tensor cores
  Extent* extents = nullptr;
  int count = 0;
  int stride = 0;

  __device__ float* operator[](int row) const { return values + static_cast<std::int64_t>(row) * stride; }
  __device__ __half* roundedRow(int row) const { return rounded + static_cast<std::int64_t>(row) * stride; }

  /// Four values in one load.
  __device__ float4& four(int row, int k) const { return *reinterpret_cast<float4*>((*this)[row] + k); }
};

/// What one search is asked, and where its answers go.
struct Search {
  const Query* queries;
  int count;
  Vectors samples;
  bool inOrder;  ///< `samples` has a row for each query, and not for each row of the Space
  Vectors prototypes;
  const int* labels;
  int* own;  ///< as in Match
  int* other;

  __device__ int rowOf(int query) const { return inOrder ? query : queries[query].row; }
};

inline constexpr int kWarpStep = 4 * kWarpSize;  ///< the values that a warp reads at once

__device__ inline int laneIndex() {
  return static_cast<int>(threadIdx.x) % kWarpSize;
}

__device__ inline int warpIndex() {
  return static_cast<int>(threadIdx.x) / kWarpSize;
}

__device__ inline int globalWarp() {
  return static_cast<int>(cuda::globalThread() / kWarpSize);
}

template <class Real>
__device__ Real squaredDifference(const float4& a, const float4& b) {
  const Real x = static_cast<Real>(a.x) - b.x;
  const Real y = static_cast<Real>(a.y) - b.y;
  const Real z = static_cast<Real>(a.z) - b.z;
  const Real w = static_cast<Real>(a.w) - b.w;
  return x * x + y * y + z * z + w * w;
}

/// The warp sums the squared distance from a query's sample to a prototype.
template <class Real>
__device__ Real warpDistance(const Search& search, int query, int prototype) {
  constexpr int kLoads = 4;  // that are on their way together
  const int row = search.rowOf(query);
  Real sum = 0;
  for (int first = 4 * laneIndex(); first < search.samples.stride; first += kLoads * kWarpStep) {
    float4 x[kLoads];
    float4 w[kLoads];
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      const int k = min(first + i * kWarpStep, search.samples.stride - 4);
      x[i] = search.samples.four(row, k);
      w[i] = search.prototypes.four(prototype, k);
    }
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      if (first + i * kWarpStep < search.samples.stride) sum += squaredDifference<Real>(x[i], w[i]);
    }
  }
  return cuda::warpSum(sum);
}

//! @card "Round prototypes" cuda
//! Each warp renews one prototype's half-precision copy, and measures what the rounding lost. The search
//! needs that to know when it can trust the tensor cores.
/// The warp makes a row's half-precision copy, and measures what the rounding lost.
__device__ inline void roundRow(const Vectors& vectors, int row) {
  constexpr float kLargestHalf = 65504;
  float square = 0;
  float lost = 0;
  const auto rounded = [&](float value) {
    const __half half = __float2half_rn(fminf(fmaxf(value, -kLargestHalf), kLargestHalf));
    const float loss = value - __half2float(half);
    square += value * value;
    lost += loss * loss;
    return half;
  };
#pragma unroll 4
  for (int k = 4 * laneIndex(); k < vectors.stride; k += kWarpStep) {
    const float4 values = vectors.four(row, k);
    auto* pairs = reinterpret_cast<__half2*>(vectors.roundedRow(row) + k);
    pairs[0] = __halves2half2(rounded(values.x), rounded(values.y));
    pairs[1] = __halves2half2(rounded(values.z), rounded(values.w));
  }
  square = cuda::warpSum(square);
  lost = cuda::warpSum(lost);
  if (laneIndex() == 0) vectors.extents[row] = {square, sqrtf(square), sqrtf(lost)};
}

}  // namespace ks::lvq
