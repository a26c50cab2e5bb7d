#include "gpu/filter/cpu/vector_fft.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filter/cpu/vector_fft.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::filter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using block_fft::kPoints;
using block_fft::reverseBits;
using Parts = VectorFft::Parts;

/// The first pass leaves transforms of 16 points, each as a row. The others work on whole rows, so their
/// vector lanes never mix.
constexpr std::ptrdiff_t kRow = 16;
constexpr std::ptrdiff_t kRows = kPoints / kRow;

/// An eighth of the scratch, and a gap, without which the first and last passes would crowd into one cache
/// set.
constexpr std::ptrdiff_t kSheet = kPoints / 8 + kRow;
static_assert(8 * kSheet == VectorFft::kScratchFloats);

/// Of so many 16ths of a turn.
constexpr float kSin1 = 0.382683432F;
constexpr float kSin2 = 0.707106781F;
constexpr float kSin3 = 0.923879533F;

using Tag = hn::CappedTag<float, kRow>;
using Vector = hn::Vec<Tag>;
constexpr std::ptrdiff_t kWidth = hn::MaxLanes(Tag());

struct Point {
  Vector re;
  Vector im;
};

HWY_INLINE Point load(Parts parts, std::ptrdiff_t at) {
  return {hn::LoadU(Tag(), parts.re + at), hn::LoadU(Tag(), parts.im + at)};
}

HWY_INLINE void store(Point z, Parts parts, std::ptrdiff_t at) {
  hn::StoreU(z.re, Tag(), parts.re + at);
  hn::StoreU(z.im, Tag(), parts.im + at);
}

/// (a, b) becomes (a + w·b, a - w·b), as in block_fft.h.
HWY_INLINE void twiddledButterfly(Point& a, Point& b, Point w) {
  const Vector two = hn::Set(Tag(), 2.0F);
  const Point sum{hn::MulAdd(w.re, b.re, hn::NegMulAdd(w.im, b.im, a.re)),
                  hn::MulAdd(w.re, b.im, hn::MulAdd(w.im, b.re, a.im))};
  b = {hn::MulSub(two, a.re, sum.re), hn::MulSub(two, a.im, sum.im)};
  a = sum;
}

/// The same with -i·w.
HWY_INLINE void turnedButterfly(Point& a, Point& b, Point w) {
  const Vector two = hn::Set(Tag(), 2.0F);
  const Point sum{hn::MulAdd(w.im, b.re, hn::MulAdd(w.re, b.im, a.re)),
                  hn::MulAdd(w.im, b.im, hn::NegMulAdd(w.re, b.re, a.im))};
  b = {hn::MulSub(two, a.re, sum.re), hn::MulSub(two, a.im, sum.im)};
  a = sum;
}

/// Transforms the points `first`, `first + 16 / Size` and so on that `input` gives. It goes depth first, so
/// that few are in registers at once.
template <int Size, class Input>
HWY_INLINE void plainTransform(const Input& input, int first, Point* v) {
  if constexpr (Size == 1) {
    v[0] = input(first);
  } else {
    constexpr float kCos[]{1, kSin3, kSin2, kSin1, 0};
    plainTransform<Size / 2>(input, first, v);
    plainTransform<Size / 2>(input, first + 16 / Size, v + Size / 2);
    KS_UNROLL
    for (int k = 0; k < Size / 2; ++k) {
      const int angle = k * 16 / Size;  // in 16ths of a turn
      Point& a = v[k];
      Point& b = v[k + Size / 2];
      const Point w{hn::Set(Tag(), kCos[angle % 4]), hn::Set(Tag(), -kCos[4 - angle % 4])};
      const Point z = b;
      if (angle == 0) {
        b = {a.re - z.re, a.im - z.im};
        a = {a.re + z.re, a.im + z.im};
      } else if (angle == 4) {
        b = {a.re - z.im, a.im + z.re};
        a = {a.re + z.im, a.im - z.re};
      } else if (angle < 4) {
        twiddledButterfly(a, b, w);
      } else {
        turnedButterfly(a, b, w);
      }
    }
  }
}

/// Where the transform of points `index`, `index + kRows` and so on goes: its octal digits, reversed.
constexpr std::ptrdiff_t rowStart(std::ptrdiff_t index) {
  return index % 8 * kSheet + (index / 8 % 8 * 8 + index / 64) * kRow;
}

/// Writes four neighbouring columns of the rows that the lanes stand for.
HWY_INLINE void storeColumns(Vector a, Vector b, Vector c, Vector d, float* firstRow) {
  alignas(64) float tile[4 * kWidth];
  hn::StoreInterleaved4(a, b, c, d, Tag(), tile);
  KS_UNROLL
  for (std::ptrdiff_t lane = 0; lane < kWidth; ++lane)
    std::memcpy(firstRow + rowStart(lane), tile + 4 * lane, 4 * sizeof(float));
}

template <bool Scaled>
void radix16Pass(Parts from, const float* gains, Parts to) {
  for (std::ptrdiff_t row = 0; row < kRows; row += kWidth) {
    const auto input = [&](int index) HWY_ATTR {
      const Point z = load(from, row + index * kRows);
      if constexpr (!Scaled) return z;
      const Vector gain = hn::LoadU(Tag(), gains + row + index * kRows);
      return Point{gain * z.re, gain * z.im};
    };
    Point v[kRow];
    plainTransform<kRow>(input, 0, v);
    KS_UNROLL
    for (int at = 0; at < kRow; at += 4) {
      storeColumns(v[at].re, v[at + 1].re, v[at + 2].re, v[at + 3].re, to.re + rowStart(row) + at);
      storeColumns(v[at].im, v[at + 1].im, v[at + 2].im, v[at + 3].im, to.im + rowStart(row) + at);
    }
  }
}

void firstPass(Parts from, const float* gains, Parts to) {
  (gains != nullptr ? radix16Pass<true> : radix16Pass<false>)(from, gains, to);
}

/// Of the 16 points behind a row, only the first or the last is not zero. So the row is that point
/// throughout, or that point turning once round.
void narrowFirstPass(Parts from, Parts to) {
  static_assert(2L * VectorFft::kNarrowBins == kRows);
  constexpr float kTurn[]{
      0,      kSin1, kSin2,  kSin3,  1,      kSin3, kSin2, kSin1, 0,    -kSin1, -kSin2,
      -kSin3, -1,    -kSin3, -kSin2, -kSin1, 0,     kSin1, kSin2, kSin3};  // the cosines start a quarter on
  for (std::ptrdiff_t row = 0; row < kRows; ++row) {
    const bool last = row >= VectorFft::kNarrowBins;
    const std::ptrdiff_t bin = last ? kPoints - kRows + row : row;
    const Point z{hn::Set(Tag(), from.re[bin]), hn::Set(Tag(), from.im[bin])};
    for (std::ptrdiff_t at = 0; at < kRow; at += kWidth) {
      const Point w{hn::LoadU(Tag(), kTurn + 4 + at), hn::LoadU(Tag(), kTurn + at)};
      store(last ? Point{z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re} : z, to, rowStart(row) + at);
    }
  }
}

/// Joins eight transforms of `Sets` points into one. Those that come in lie `Apart` floats from each other.
template <std::ptrdiff_t Sets, std::ptrdiff_t Apart = Sets>
HWY_INLINE void radix8Pass(const float* twiddles, Parts from, Parts to) {
  for (std::ptrdiff_t set = 0; set < Sets; set += kWidth) {
    const float* factors = twiddles + set / kRow * 8 * kRow + set % kRow;
    const auto w = [factors](int index) HWY_ATTR {
      return Point{hn::LoadU(Tag(), factors + 2 * kRow * index),
                   hn::LoadU(Tag(), factors + (2 * index + 1) * kRow)};
    };
    Point v[8];
    KS_UNROLL
    for (int half = 0; half < 8; half += 4) {
      KS_UNROLL
      for (int at = half; at < half + 4; ++at) v[at] = load(from, set + reverseBits(at, 8) * Apart);
      twiddledButterfly(v[half], v[half + 1], w(0));
      twiddledButterfly(v[half + 2], v[half + 3], w(0));
      twiddledButterfly(v[half], v[half + 2], w(1));
      turnedButterfly(v[half + 1], v[half + 3], w(1));
    }
    KS_UNROLL
    for (int k = 0; k < 4; ++k) {
      if (k < 2) twiddledButterfly(v[k], v[k + 4], w(2 + k));
      if (k >= 2) turnedButterfly(v[k], v[k + 4], w(k));
      store(v[k], to, set + k * Sets);
      store(v[k + 4], to, set + (k + 4) * Sets);
    }
  }
}

//! @card "forward FFT" cpu method=fused
//! Each task transforms 8,192 points of the input in four passes, of radix 16, 8, 8 and 8. The radices are
//! smaller than the card's, because a core has few vector registers. Real and imaginary parts lie in separate
//! arrays, so a butterfly needs no shuffling within a vector, and the middle passes take an eighth of the
//! block at a time, which fits the first-level cache.
void laterPasses(const float* twiddles, Parts scratch, Parts to) {
  for (std::ptrdiff_t sheet = 0; sheet < 8 * kSheet; sheet += kSheet) {
    for (std::ptrdiff_t at = sheet; at < sheet + 64 * kRow; at += 8 * kRow) {
      const Parts rows{scratch.re + at, scratch.im + at};
      radix8Pass<kRow>(twiddles, rows, rows);
    }
    const Parts rows{scratch.re + sheet, scratch.im + sheet};
    radix8Pass<8 * kRow>(twiddles + 8 * kRow, rows, rows);
  }
  radix8Pass<64 * kRow, kSheet>(twiddles + 8 * (kRow + 8 * kRow), scratch, to);
}

}  // namespace
}  // namespace ks::filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::filter {

VectorFft::VectorFft(Context& context) : twiddles_(context, "twiddle factors", 8UL * (16 + 128 + 1024)) {
  using block_fft::twiddle;
  float* next = twiddles_.data();
  for (const int sets : {16, 128, 1024}) {
    for (int first = 0; first < sets; first += 16) {
      for (int index = 0; index < 4; ++index) {
        for (int set = first; set < first + 16; ++set) *next++ = twiddle(sets, set, index).re;
        for (int set = first; set < first + 16; ++set) *next++ = twiddle(sets, set, index).im;
      }
    }
  }
}

void VectorFft::forward(Parts from, Parts scratch, Parts to) const {
  KS_DISPATCH(firstPass)(from, nullptr, scratch);
  KS_DISPATCH(laterPasses)(twiddles_.data(), scratch, to);
}

// Swapping the parts before and after turns the forward transform into the inverse.
void VectorFft::inverse(Parts from, Parts scratch, Parts to, const float* gains) const {
  KS_DISPATCH(firstPass)({from.im, from.re}, gains, scratch);
  KS_DISPATCH(laterPasses)(twiddles_.data(), scratch, {to.im, to.re});
}

void VectorFft::inverseOfNarrow(Parts from, Parts scratch, Parts to) const {
  KS_DISPATCH(narrowFirstPass)({from.im, from.re}, scratch);
  KS_DISPATCH(laterPasses)(twiddles_.data(), scratch, {to.im, to.re});
}

}  // namespace ks::filter
#endif
