#pragma once

/// Compiles a function a second time for AVX2, and picks between the two when the program starts.
#if defined(__x86_64__) && defined(__GLIBC__)
#define KS_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define KS_WIDE_VECTORS
#endif
