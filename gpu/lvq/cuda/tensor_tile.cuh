#pragma once

#include "gpu/lvq/cuda/vectors.cuh"

namespace ks::lvq {

/// A warp's 16 × 8 products, as a tensor core spreads them over the lanes. Each group of four lanes reads one
/// of the first eight rows, the row eight below, and one column. A lane holds two neighbouring sums in each
/// of its rows.
struct TensorTile {
  static constexpr int kRows = 16;
  static constexpr int kColumns = 8;
  static constexpr int kDepth = 32;  ///< the features in one `add`

  float2 upper{};
  float2 lower{};

  __device__ static int group() { return laneIndex() / 4; }
  __device__ static int member() { return laneIndex() % 4; }

  /// Each lane brings eight halves of each vector. A sum does not care for the order of its terms, so they
  /// can be neighbours in memory, and one load fetches them.
  __device__ void add(const uint4& upperRow, const uint4& lowerRow, const uint4& column) {
    add({upperRow.x, upperRow.y}, {lowerRow.x, lowerRow.y}, uint2{column.x, column.y});
    add({upperRow.z, upperRow.w}, {lowerRow.z, lowerRow.w}, uint2{column.z, column.w});
  }

 private:
  __device__ void add(uint2 upperRow, uint2 lowerRow, uint2 column) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(upper.x), "+f"(upper.y), "+f"(lower.x), "+f"(lower.y)
        : "r"(upperRow.x), "r"(lowerRow.x), "r"(upperRow.y), "r"(lowerRow.y), "r"(column.x), "r"(column.y));
#else
    add(upperRow.x, lowerRow.x, column.x);
    add(upperRow.y, lowerRow.y, column.y);
#endif
  }

  __device__ void add(unsigned upperRow, unsigned lowerRow, unsigned column) {
#if __CUDA_ARCH__ >= 750
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(upper.x), "+f"(upper.y), "+f"(lower.x), "+f"(lower.y)
        : "r"(upperRow), "r"(lowerRow), "r"(column));
#else
    // What that instruction does, for cards without it.
    for (int from = 0; from < 4; ++from) {
      const auto fetch = [from](unsigned halves, int ofGroup) {
        const unsigned bits = __shfl_sync(cuda::kWholeWarp, halves, 4 * ofGroup + from);
        return float2{__half2float(__ushort_as_half(bits & 0xFFFF)),
                      __half2float(__ushort_as_half(bits >> 16))};
      };
      const auto dot = [](float2 a, float2 b) { return a.x * b.x + a.y * b.y; };
      const float2 above = fetch(upperRow, group());
      const float2 below = fetch(lowerRow, group());
      const float2 left = fetch(column, 2 * member());
      const float2 right = fetch(column, 2 * member() + 1);
      upper = {upper.x + dot(above, left), upper.y + dot(above, right)};
      lower = {lower.x + dot(below, left), lower.y + dot(below, right)};
    }
#endif
  }
};

}  // namespace ks::lvq
