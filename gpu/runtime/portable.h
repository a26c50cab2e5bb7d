#pragma once

/// Marks arithmetic that kernels share with the CPU engines, so that it is tested where there is no GPU.
#ifdef __CUDACC__
#define KS_PORTABLE __host__ __device__ __forceinline__
#elif defined(__GNUC__)
#define KS_PORTABLE inline __attribute__((always_inline))
#else
#define KS_PORTABLE inline
#endif

/// For a kernel's loop that usually runs once or twice, where unrolling only adds code to get through.
#ifdef __CUDA_ARCH__
#define KS_NO_UNROLL _Pragma("unroll 1")
#else
#define KS_NO_UNROLL
#endif

/// Promises that no round of the next loop reads what another writes.
#if defined(__clang__)
#define KS_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define KS_INDEPENDENT _Pragma("GCC ivdep")
#else
#define KS_INDEPENDENT
#endif

namespace ks {

inline constexpr int kWarpSize = 32;

template <class Integer>
KS_PORTABLE constexpr Integer divideUp(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
KS_PORTABLE constexpr Integer roundUp(Integer value, Integer multiple) {
  return divideUp(value, multiple) * multiple;
}

}  // namespace ks
