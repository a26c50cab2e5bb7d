#pragma once

/// Compiles a function again for AVX2 and for AVX-512, and picks among the three when the program starts.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define KS_WIDE_VECTORS __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define KS_WIDE_VECTORS
#endif

/// Promises that no round of the next loop reads what another writes.
#if defined(__clang__)
#define KS_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define KS_INDEPENDENT _Pragma("GCC ivdep")
#else
#define KS_INDEPENDENT
#endif
