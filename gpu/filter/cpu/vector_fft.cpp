#include "gpu/filter/cpu/vector_fft.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filter/cpu/vector_fft.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::filter::HWY_NAMESPACE {
namespace {

using namespace block_fft;

constexpr std::ptrdiff_t kColumns = VectorFft::kColumns;

/// Sixteen lines of the scratch, and a gap, without which the second pass would crowd into two cache sets.
constexpr std::ptrdiff_t kSheetFloats = 16 * kColumns + 16;
static_assert(16 * kSheetFloats == VectorFft::kScratchFloats);

using Tile = float[kColumns][16];

KS_PORTABLE void transpose(const Tile& tile, float* __restrict sheet) {
  for (std::ptrdiff_t low = 0; low < 16; ++low) {
    KS_UNROLL
    for (int column = 0; column < kColumns; ++column) sheet[low * kColumns + column] = tile[column][low];
  }
}

//! @card "forward FFT" cpu method=fused
//! Each task transforms 8,192 points of the input in three passes, of radix 32, 16 and 16. These are the
//! card's butterflies, with vector lanes in place of threads. Real and imaginary parts lie in separate
//! arrays, so a butterfly needs no shuffling within a vector, and a whole block fits a core's cache.
void radix32Pass(VectorFft::Parts from, VectorFft::Parts to) {
  for (std::ptrdiff_t high = 0; high < 16; ++high) {
    alignas(64) Tile re;
    alignas(64) Tile im;
    KS_INDEPENDENT
    for (std::ptrdiff_t low = 0; low < 16; ++low) {
      Point v[kRows];
      KS_UNROLL
      for (int row = 0; row < kRows; ++row) {
        const std::ptrdiff_t at = std::ptrdiff_t{row} * kThreads + 16 * high + low;
        v[reverseBits(row, kRows)] = {from.re[at], from.im[at]};
      }
      radix32(v);
      KS_UNROLL
      for (int column = 0; column < kColumns; ++column) {
        re[column][low] = v[column].re;
        im[column][low] = v[column].im;
      }
    }
    transpose(re, to.re + high * kSheetFloats);
    transpose(im, to.im + high * kSheetFloats);
  }
}

/// 32 transforms side by side. Their inputs and outputs lie so many floats apart, and may be the same.
template <std::ptrdiff_t In, std::ptrdiff_t Out>
KS_PORTABLE void radix16Columns(const float* twiddles, VectorFft::Parts from, VectorFft::Parts to) {
  KS_INDEPENDENT
  for (std::ptrdiff_t column = 0; column < kColumns; ++column) {
    Point w[8];
    Point v[16];
    KS_UNROLL
    for (int index = 0; index < 8; ++index)
      w[index] = {twiddles[kColumns * 2 * index + column], twiddles[kColumns * (2 * index + 1) + column]};
    KS_UNROLL
    for (int index = 0; index < 16; ++index)
      v[reverseBits(index, 16)] = {from.re[index * In + column], from.im[index * In + column]};
    radix16(v, w);
    KS_UNROLL
    for (int index = 0; index < 16; ++index) {
      to.re[index * Out + column] = v[index].re;
      to.im[index * Out + column] = v[index].im;
    }
  }
}

void radix16Passes(const float* twiddles, VectorFft::Parts scratch, VectorFft::Parts to) {
  const auto at = [](VectorFft::Parts parts, std::ptrdiff_t offset) {
    return VectorFft::Parts{parts.re + offset, parts.im + offset};
  };
  for (std::ptrdiff_t low = 0; low < 16; ++low)
    radix16Columns<kSheetFloats, kSheetFloats>(twiddles, at(scratch, low * kColumns),
                                               at(scratch, low * kColumns));
  for (std::ptrdiff_t high = 0; high < 16; ++high) {
    radix16Columns<kColumns, kThirdSets>(twiddles + (1 + high) * VectorFft::kGroupFloats,
                                         at(scratch, high * kSheetFloats), at(to, high * kColumns));
  }
}

}  // namespace
}  // namespace ks::filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::filter {

VectorFft::VectorFft(Context& context) : twiddles_(context, "twiddle factors", 17 * kGroupFloats) {
  using namespace block_fft;
  float* next = twiddles_.data();
  for (const int sets : {kSecondSets, kThirdSets}) {
    for (int first = 0; first < sets; first += kColumns) {
      for (int index = 0; index < 8; ++index) {
        for (int set = first; set < first + kColumns; ++set) *next++ = twiddle(sets, set, index).re;
        for (int set = first; set < first + kColumns; ++set) *next++ = twiddle(sets, set, index).im;
      }
    }
  }
}

void VectorFft::forward(Parts from, Parts scratch, Parts to) const {
  KS_DISPATCH(radix32Pass)(from, scratch);
  KS_DISPATCH(radix16Passes)(twiddles_.data(), scratch, to);
}

}  // namespace ks::filter
#endif
