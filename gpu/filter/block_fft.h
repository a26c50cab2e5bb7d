#pragma once

#include <cmath>
#include <vector>

#include "gpu/runtime/portable.h"

// An 8,192-point FFT by one block of 256 threads, which leaves neither registers nor shared memory.
//
// Thread t holds points t, t + 256, t + 512 and so on, before and after: one from each of 32 rows. The
// transform is three passes of radix 32, 16 and 16, each in registers, and the block must synchronise between
// them.

#ifdef __CUDA_ARCH__
#define KS_UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__CUDACC__)
#define KS_UNROLL _Pragma("GCC unroll 32")
#else
#define KS_UNROLL
#endif

namespace ks::filter::block_fft {

inline constexpr int kThreads = 256;
inline constexpr int kRows = 32;
inline constexpr int kPoints = kThreads * kRows;

struct alignas(8) Point {
  float re;
  float im;
};

/// Two points, to be moved by one instruction.
struct alignas(16) Pair {
  Point a;
  Point b;
};

/// The second pass has 32 sets of twiddle factors and the third 512. A set is four Pairs.
inline constexpr int kSecondSets = 32;
inline constexpr int kThirdSets = 512;

KS_PORTABLE constexpr int reverseBits(int index, int size) {
  const int ofFive = (index & 1) << 4 | (index & 2) << 2 | (index & 4) | (index & 8) >> 2 | (index & 16) >> 4;
  return ofFive / (32 / size);
}

/// One instruction wherever there is one. A processor without it would spend a long time in `fmaf`.
KS_PORTABLE float multiplyAdd(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

KS_PORTABLE Point timesMinusI(Point z) {
  return {z.im, -z.re};
}

/// (a, b) becomes (a + turned, a - turned).
KS_PORTABLE void butterfly(Point& a, Point& b, Point turned) {
  b = {a.re - turned.re, a.im - turned.im};
  a = {a.re + turned.re, a.im + turned.im};
}

/// (a, b) becomes (a + w·b, a - w·b) in six fused multiply-adds: the second is twice a, less the first.
KS_PORTABLE void twiddledButterfly(Point& a, Point& b, Point w) {
  const Point sum{multiplyAdd(w.re, b.re, multiplyAdd(-w.im, b.im, a.re)),
                  multiplyAdd(w.re, b.im, multiplyAdd(w.im, b.re, a.im))};
  b = {multiplyAdd(2, a.re, -sum.re), multiplyAdd(2, a.im, -sum.im)};
  a = sum;
}

/// From bit-reversed order to natural order. The loops unroll, so every factor is a constant.
KS_PORTABLE void radix32(Point (&v)[32]) {
  constexpr float kCos[]{1.0F,         0.980785280F, 0.923879533F, 0.831469612F, 0.707106781F,
                         0.555570233F, 0.382683432F, 0.195090322F, 0.0F};
  KS_UNROLL
  for (int stage = 0; stage < 5; ++stage) {
    KS_UNROLL
    for (int index = 0; index < 16; ++index) {
      const int span = 1 << stage;
      const int first = index / span * 2 * span + index % span;
      const int angle = index % span * (16 / span);  // in 32nds of a turn
      Point& a = v[first];
      Point& b = v[first + span];
      const Point w{kCos[angle % 8], -kCos[8 - angle % 8]};
      if (angle % 8 == 0) {
        butterfly(a, b, angle == 0 ? b : timesMinusI(b));
      } else {
        twiddledButterfly(a, b, angle < 8 ? w : timesMinusI(w));
      }
    }
  }
}

/// The twiddle factors of a pass are folded into its butterflies, which leaves eight different ones.
struct Twiddles {
  Point w[8];
};

KS_PORTABLE Twiddles loadTwiddles(const Pair* set, int sets) {
  Twiddles result;
  KS_UNROLL
  for (int index = 0; index < 8; index += 2, set += sets) {
    const Pair pair = *set;
    result.w[index] = pair.a;
    result.w[index + 1] = pair.b;
  }
  return result;
}

KS_PORTABLE Twiddles secondTwiddles(int thread, const Pair* table) {
  return loadTwiddles(&table[thread % kSecondSets], kSecondSets);
}

KS_PORTABLE Twiddles thirdTwiddles(int thread, int half, const Pair* table) {
  return loadTwiddles(&table[4 * kSecondSets + thread + kThreads * half], kThirdSets);
}

KS_PORTABLE void radix16(Point (&v)[16], const Point (&w)[8]) {
  KS_UNROLL
  for (int stage = 0; stage < 4; ++stage) {
    KS_UNROLL
    for (int index = 0; index < 8; ++index) {
      const int span = 1 << stage;
      const int half = span / 2;
      const int k = index % span;
      const int first = index / span * 2 * span + k;
      twiddledButterfly(v[first], v[first + span], span == 1 || k < half ? w[half + k] : timesMinusI(w[k]));
    }
  }
}

/// Shared memory is 16 × 16 lines of 32 points. Swapping points within a line avoids bank conflicts in both
/// directions without padding, so the whole is exactly the 64 KB that the smallest cards have.
KS_PORTABLE int slot(int low, int high, int column) {
  return (low + 16 * high) * 32 + (column ^ low);
}

KS_PORTABLE void firstPass(int thread, const Point (&rows)[kRows], Point* shared) {
  Point v[kRows];
  KS_UNROLL
  for (int row = 0; row < kRows; ++row) v[reverseBits(row, kRows)] = rows[row];
  radix32(v);
  KS_UNROLL
  for (int column = 0; column < kRows; ++column) shared[slot(thread % 16, thread / 16, column)] = v[column];
}

/// Each thread writes where it read, so nobody's input is overwritten.
KS_PORTABLE void secondPass(int thread, const Twiddles& twiddles, Point* shared) {
  const int column = thread % 32;

  KS_UNROLL
  for (int half = 0; half < 2; ++half) {
    const int low = thread / 32 + 8 * half;
    Point v[16];
    KS_UNROLL
    for (int high = 0; high < 16; ++high) v[reverseBits(high, 16)] = shared[slot(low, high, column)];
    radix16(v, twiddles.w);
    KS_UNROLL
    for (int high = 0; high < 16; ++high) shared[slot(low, high, column)] = v[high];
  }
}

KS_PORTABLE void thirdPass(int thread, const Twiddles (&twiddles)[2], const Point* shared,
                           Point (&rows)[kRows]) {
  KS_UNROLL
  for (int half = 0; half < 2; ++half) {
    Point v[16];
    KS_UNROLL
    for (int low = 0; low < 16; ++low)
      v[reverseBits(low, 16)] = shared[slot(low, thread / 32 + 8 * half, thread % 32)];
    radix16(v, twiddles[half].w);
    KS_UNROLL
    for (int index = 0; index < 16; ++index) rows[half + 2 * index] = v[index];
  }
}

/// One of the eight factors of a set, in a pass that has so many sets.
inline Point twiddle(int sets, int set, int index) {
  const int span = index < 2 ? index + 1 : (index < 4 ? 4 : 8);
  const int k = index - span / 2;
  const double angle = -std::acos(-1.0) * (static_cast<double>(set) / sets + k) / span;
  return {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
}

/// The table that the passes read.
inline std::vector<Pair> makeTwiddles() {
  std::vector<Pair> table;
  for (const int sets : {kSecondSets, kThirdSets}) {
    for (int index = 0; index < 8; index += 2) {
      for (int set = 0; set < sets; ++set)
        table.push_back({twiddle(sets, set, index), twiddle(sets, set, index + 1)});
    }
  }
  return table;
}

}  // namespace ks::filter::block_fft
