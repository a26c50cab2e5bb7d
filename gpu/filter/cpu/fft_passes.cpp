#include "gpu/filter/cpu/fft_passes.h"

#include <cstring>
#include <numbers>

#include "gpu/filter/block_fft.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filter/cpu/fft_passes.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::filter::fft_passes::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kRow = 2 * kLanes;

template <class Real>
struct Passes {
  using Tag = hn::CappedTag<Real, kLanes>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());

  struct Point {
    Vector re;
    Vector im;
  };

  static HWY_INLINE Point load(const Real* row) {
    return {hn::LoadU(Tag(), row), hn::LoadU(Tag(), row + kLanes)};
  }

  static HWY_INLINE void store(Point z, Real* row) {
    hn::StoreU(z.re, Tag(), row);
    hn::StoreU(z.im, Tag(), row + kLanes);
  }

  static HWY_INLINE Point plus(Point a, Point b) { return {a.re + b.re, a.im + b.im}; }
  static HWY_INLINE Point minus(Point a, Point b) { return {a.re - b.re, a.im - b.im}; }
  static HWY_INLINE Point times(Point a, Point b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }

  /// From bit-reversed order to natural order, as is radix8.
  static HWY_INLINE void radix4(Point* v) {
    const Point a = plus(v[0], v[1]);
    const Point b = minus(v[0], v[1]);
    const Point c = plus(v[2], v[3]);
    const Point d = minus(v[2], v[3]);
    v[0] = plus(a, c);
    v[1] = {b.re + d.im, b.im - d.re};
    v[2] = minus(a, c);
    v[3] = {b.re - d.im, b.im + d.re};
  }

  static HWY_INLINE void radix8(Point* v) {
    radix4(v);
    radix4(v + 4);
    const Vector root = hn::Set(Tag(), std::numbers::sqrt2_v<Real> / 2);
    const Point turned[]{v[4],
                         {root * (v[5].re + v[5].im), root * (v[5].im - v[5].re)},
                         {v[6].im, hn::Neg(v[6].re)},
                         {root * (v[7].im - v[7].re), hn::Neg(root) * (v[7].re + v[7].im)}};
    KS_UNROLL
    for (int index = 0; index < 4; ++index) {
      v[4 + index] = minus(v[index], turned[index]);
      v[index] = plus(v[index], turned[index]);
    }
  }

  /// Turns eight vectors of kWidth rows into those rows' halves, by three perfect shuffles.
  static HWY_INLINE void transpose(Real (&tile)[kLanes * kWidth]) {
    KS_UNROLL
    for (int round = 0; round < 3; ++round) {
      Vector v[kLanes];
      KS_UNROLL
      for (std::size_t index = 0; index < kLanes; ++index) v[index] = hn::Load(Tag(), tile + index * kWidth);
      KS_UNROLL
      for (std::size_t index = 0; index < kLanes / 2; ++index)
        hn::StoreInterleaved2(v[index], v[index + kLanes / 2], Tag(), tile + 2 * index * kWidth);
    }
  }

  /// It leaves the rows in bit-reversed order.
  template <bool Inverse>
  static void split(const Real* twiddles, const Real* from, Real* to, std::size_t rows) {
    std::size_t reversed = 0;
    for (std::size_t first = 0; first < rows; first += kWidth) {
      Point v[kLanes];
      KS_UNROLL
      for (int part = 0; part < 8; ++part) {
        Point& z = v[block_fft::reverseBits(part, 8)];
        hn::LoadInterleaved2(Tag(), from + 2 * (part * rows + first), Inverse ? z.im : z.re,
                             Inverse ? z.re : z.im);
      }
      radix8(v);

      const Real* factors = twiddles + first / kLanes * kTileFactors + first % kLanes;
      alignas(64) Real re[kLanes * kWidth];
      alignas(64) Real im[kLanes * kWidth];
      KS_UNROLL
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const Point z = lane == 0 ? v[0] : times(v[lane], load(factors + (lane - 1) * kRow));
        hn::Store(z.re, Tag(), re + lane * kWidth);
        hn::Store(z.im, Tag(), im + lane * kWidth);
      }
      transpose(re);
      transpose(im);

      // The low bits of a row's number choose the eighth of the output, and the rest the place in it.
      KS_UNROLL
      for (std::size_t index = 0; index < kWidth; ++index) {
        const std::size_t eighth = block_fft::reverseBits(static_cast<int>(first % kLanes + index), 8);
        Real* row = to + (eighth * (rows / 8) + reversed) * kRow;
        std::memcpy(row, re + index * kLanes, kLanes * sizeof(Real));
        std::memcpy(row + kLanes, im + index * kLanes, kLanes * sizeof(Real));
      }
      if ((first + kWidth) % kLanes != 0) continue;
      std::size_t bit = rows / 16;
      for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
      reversed |= bit;
    }
  }

  template <std::size_t Radix>
  static void leaves(Real* data, std::size_t rows) {
    for (Real* const end = data + rows * kRow; data != end; data += Radix * kRow) {
      for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
        Point v[Radix];
        KS_UNROLL
        for (std::size_t index = 0; index < Radix; ++index) v[index] = load(data + index * kRow + lane);
        if constexpr (Radix == 8) {
          radix8(v);
        } else {
          radix4(v);
        }
        KS_UNROLL
        for (std::size_t index = 0; index < Radix; ++index) store(v[index], data + index * kRow + lane);
      }
    }
  }

  enum class Output { Rows, Points, SwappedPoints };

  /// Four transforms of a quarter of the rows become one.
  template <Output Form>
  static HWY_INLINE void join(const Real* twiddles, Real* data, std::size_t rows) {
    const std::size_t apart = rows / 4 * kRow;
    for (Real* const end = data + apart; data != end; data += kRow, twiddles += 6) {
      Point v[kLanes / kWidth][4];  // points take the place of whole rows, so those are read first
      KS_UNROLL
      for (std::size_t group = 0; group < kLanes / kWidth; ++group) {
        KS_UNROLL
        for (std::size_t part = 0; part < 4; ++part) {
          const Point z = load(data + part * apart + group * kWidth);
          v[group][part] = part == 0 ? z
                                     : times(z, {hn::Set(Tag(), twiddles[2 * part - 2]),
                                                 hn::Set(Tag(), twiddles[2 * part - 1])});
        }
        radix4(v[group]);
        if constexpr (Form == Output::Rows) {
          KS_UNROLL
          for (std::size_t part = 0; part < 4; ++part)
            store(v[group][part], data + part * apart + group * kWidth);
        }
      }
      if constexpr (Form != Output::Rows) {
        constexpr bool kSwapped = Form == Output::SwappedPoints;
        KS_UNROLL
        for (std::size_t at = 0; at < 4 * kLanes / kWidth; ++at) {
          const Point z = v[at / 4][at % 4];
          hn::StoreInterleaved2(kSwapped ? z.im : z.re, kSwapped ? z.re : z.im, Tag(),
                                data + at % 4 * apart + 2 * (at / 4) * kWidth);
        }
      }
    }
  }

  /// `count` transforms of so many rows, one after another.
  static void transformRows(const Real* twiddles, Real* data, std::size_t rows, std::size_t count) {
    constexpr std::size_t kCachedRows = 16384 / (kRow * sizeof(Real));
    if (rows == 4) return leaves<4>(data, rows * count);
    if (rows == 8) return leaves<8>(data, rows * count);
    const bool cached = rows * count <= kCachedRows;
    if (cached) transformRows(twiddles + passFactors(rows), data, rows / 4, 4 * count);
    for (; count > 0; --count, data += rows * kRow) {
      if (!cached) transformRows(twiddles + passFactors(rows), data, rows / 4, 4);
      join<Output::Rows>(twiddles, data, rows);
    }
  }

  template <bool Inverse>
  static void transform(const Real* twiddles, const Real* from, Real* to, std::size_t rows) {
    split<Inverse>(twiddles, from, to, rows);
    twiddles += rows / kLanes * kTileFactors;
    transformRows(twiddles + passFactors(rows), to, rows / 4, 4);
    join<Inverse ? Output::SwappedPoints : Output::Points>(twiddles, to, rows);
  }
};

template <class Real>
void transformAny(const Real* twiddles, const Real* from, Real* to, std::size_t size, bool inverse) {
  if (inverse) return Passes<Real>::template transform<true>(twiddles, from, to, size / kLanes);
  Passes<Real>::template transform<false>(twiddles, from, to, size / kLanes);
}

}  // namespace
}  // namespace ks::filter::fft_passes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::filter::fft_passes {

void transform(const float* twiddles, const float* from, float* to, std::size_t size, bool inverse) {
  KS_DISPATCH(transformAny<float>)(twiddles, from, to, size, inverse);
}

void transform(const double* twiddles, const double* from, double* to, std::size_t size, bool inverse) {
  KS_DISPATCH(transformAny<double>)(twiddles, from, to, size, inverse);
}

}  // namespace ks::filter::fft_passes
#endif
