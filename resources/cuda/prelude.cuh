// What a kernel can use without a toolkit. clang reads this before the source.

#define __CUDACC__ 1

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
// `annotate` and `used` keep the optimiser from folding away an array that the kernel never writes.
#define __shared__ __attribute__((shared, annotate("kept")))
#define __constant__ __attribute__((constant, used))
#define __managed__ __device__
#define __forceinline__ inline __attribute__((always_inline))
#if __clang_major__ < 15  // it is a keyword since
#define __noinline__ __attribute__((noinline))
#endif
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// Without debug information of its own, a wrapper's instructions carry the line of its caller.
#define KS_INLINE inline __attribute__((always_inline, nodebug))
#define KS_DEVICE __device__ KS_INLINE
#define KS_BOTH __host__ __device__ KS_INLINE

// clang-format off
#include <types.cuh>
#include <threads.cuh>
#include <atomics.cuh>
#include <intrinsics.cuh>
#include <maths.cuh>
#include <host.cuh>
// clang-format on

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void __assertfail(const char* condition, const char* file, unsigned line, const char* function,
                             size_t characterBytes);
}

namespace __ks {
KS_BOTH void fail(const char* condition, unsigned line) {
  __assertfail(condition, "kernel.cu", line, "", 1);
}
}  // namespace __ks

#define assert(...) ((__VA_ARGS__) ? static_cast<void>(0) : ::__ks::fail(#__VA_ARGS__, __LINE__))

KS_BOTH void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}

KS_BOTH void* memset(void* to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

namespace std {
using ::memcpy, ::memset, ::printf;

template <class T>
KS_BOTH void swap(T& a, T& b) {
  T held = a;
  a = b;
  b = held;
}
}  // namespace std
