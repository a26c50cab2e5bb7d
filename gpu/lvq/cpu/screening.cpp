#include "gpu/lvq/cpu/screening.h"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/lvq/cpu/screening.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::lvq::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kRowAlignment> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kWholes;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));
using Floats = hn::Vec<decltype(kFloats)>;
using Wholes = hn::Vec<decltype(kWholes)>;

// A tile of sums in registers: so many samples, by so many vectors of prototypes.
constexpr int kHeight = Term::kSamples;
constexpr int kWidth = std::min(2, kRowAlignment / kLanes);

float roundInto(const RoundedRows& rows, int row, const float* vector, float length) {
  // A vector of this many steps has no value beyond 16 bits, and no product with another beyond 32.
  constexpr float kSteps = 32'000;
  constexpr float kShortest = 1e-12F;  // the product of two steps is then no denormal
  const float step = std::max(length, kShortest) / kSteps;
  const Floats scale = hn::Set(kFloats, 1 / step);
  const hn::Rebind<std::int16_t, decltype(kFloats)> shorts;
  auto* to = reinterpret_cast<std::int16_t*>(rows[row]);
  const int size = 2 * rows.pairs;
  Floats lost = hn::Zero(kFloats);
  for (int k = 0; k < size; k += kLanes) {
    const Floats exact = hn::Mul(hn::LoadU(kFloats, vector + k), scale);
    const Wholes rounded = hn::NearestInt(exact);
    const Floats loss = hn::Sub(exact, hn::ConvertTo(kFloats, rounded));
    lost = hn::Add(lost, hn::Mul(loss, loss));
    hn::StoreU(hn::DemoteTo(shorts, rounded), shorts, to + k);
  }
  rows.steps[row] = step;
  return step * std::sqrt(hn::GetLane(hn::SumOfLanes(kFloats, lost)));
}

/// A pair in each lane.
HWY_INLINE Wholes loadPairs(const Pair* pairs) {
  return hn::LoadU(kWholes, reinterpret_cast<const std::int32_t*>(pairs));
}

/// sum + a.even · b.even + a.odd · b.odd, in each lane.
HWY_INLINE Wholes addProducts(Wholes a, Wholes b, Wholes sum) {
#if HWY_TARGET == HWY_SCALAR
  const auto x = std::bit_cast<Pair>(hn::GetLane(a));
  const auto y = std::bit_cast<Pair>(hn::GetLane(b));
  return hn::Add(sum, hn::Add(hn::Set(kWholes, x.even * y.even), hn::Set(kWholes, x.odd * y.odd)));
#else
  const hn::Repartition<std::int16_t, decltype(kWholes)> shorts;
  Wholes rest = hn::Zero(kWholes);
  const Wholes part = hn::ReorderWidenMulAccumulate(kWholes, hn::BitCast(shorts, a), hn::BitCast(shorts, b),
                                                    hn::Zero(kWholes), rest);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(part, rest));
#endif
}

/// Lists the pairs that are not zero in all of a tile's samples. Over the edge, the last sample is repeated.
std::span<const Term> listTerms(const RoundedRows& samples, int top, Term* terms) {
  std::array<const Pair*, kHeight> rows{};
  for (int i = 0; i < kHeight; ++i) rows[i] = samples[std::min(top + i, samples.count - 1)];
  const int pairs = samples.pairs;
  Term* end = terms;
  for (int k = 0; k < pairs; ++k) {
    std::int32_t any = 0;
    for (int i = 0; i < kHeight; ++i) {
      end->pairs[i] = std::bit_cast<std::int32_t>(rows[i][k]);
      any |= end->pairs[i];
    }
    end->place = k * kRowAlignment;
    end += any != 0 ? 1 : 0;
  }
  return {terms, end};
}

//! @card "Search" cpu
//! Each task multiplies a tile of samples by all prototypes, and picks the nearest while the products are in
//! the cache. Many prototypes are rounded to 16-bit whole numbers, of which a lane multiplies two at once,
//! and features that are zero are skipped. Only what the lanes multiply is counted, and two such numbers as
//! one. Where rounding leaves a doubt, double precision settles it, so the answers are exact.
HWY_INLINE void fillTile(const RoundedRows& samples, int top, std::span<const Term> terms,
                         const RoundedRows& panels, int left, const Rows& table) {
  const Pair* panel = panels[left - left % kRowAlignment] + left % kRowAlignment;
  Wholes sums[kHeight][kWidth];
  for (auto& row : sums) {
    for (Wholes& sum : row) sum = hn::Zero(kWholes);
  }
  for (const Term& term : terms) {
    const Pair* across = panel + term.place;
    Wholes columns[kWidth];
    for (std::ptrdiff_t j = 0; j < kWidth; ++j) columns[j] = loadPairs(across + j * kLanes);
    for (int i = 0; i < kHeight; ++i) {
      const Wholes pair = hn::Set(kWholes, term.pairs[i]);
      for (int j = 0; j < kWidth; ++j) sums[i][j] = addProducts(pair, columns[j], sums[i][j]);
    }
  }

  // By way of memory, which keeps GCC from holding each sum in two registers above.
  std::int32_t wholes[kHeight][kWidth * kLanes];
  for (int i = 0; i < kHeight; ++i) {
    for (std::ptrdiff_t j = 0; j < kWidth; ++j) hn::StoreU(sums[i][j], kWholes, wholes[i] + j * kLanes);
  }
  for (int i = 0; i < std::min(kHeight, samples.count - top); ++i) {
    const float step = samples.steps[top + i];
    float* products = table[top + i] + left;
#pragma omp simd
    for (int j = 0; j < kWidth * kLanes; ++j)
      products[j] = static_cast<float>(wholes[i][j]) * (step * panels.steps[left + j]);
  }
}

int roundedProducts(const RoundedRows& samples, const RoundedRows& panels, Term* room, const Rows& table) {
  std::array<std::span<const Term>, kMostSamples / kHeight> lists;
  int multiplied = 0;
  for (int top = 0; top < samples.count; top += kHeight, room += samples.pairs) {
    lists[top / kHeight] = listTerms(samples, top, room);
    multiplied += static_cast<int>(lists[top / kHeight].size()) * std::min(kHeight, samples.count - top);
  }
  for (int left = 0; left < panels.count; left += kWidth * kLanes) {
    for (int top = 0; top < samples.count; top += kHeight)
      fillTile(samples, top, lists[top / kHeight], panels, left, table);
  }
  return multiplied;
}

int shortlist(const Extent& sample, int label, const Columns& prototypes, float summing, float* products,
              int* candidates) {
  const auto isOwn = [&](int first) HWY_ATTR {
    return hn::RebindMask(kFloats,
                          hn::Eq(hn::LoadU(kWholes, prototypes.labels + first), hn::Set(kWholes, label)));
  };

  // Each product becomes the bottom of its interval, and each lane keeps its lowest tops.
  const Floats none = hn::Set(kFloats, HUGE_VALF);
  Floats ownTop = none;
  Floats otherTop = none;
  for (int first = 0; first < prototypes.count; first += kLanes) {
    std::array<float, kLanes> tops{};
#pragma omp simd
    for (int lane = 0; lane < kLanes; ++lane) {
      const int j = first + lane;
      const Extent extent{prototypes.squares[j], prototypes.lengths[j], prototypes.roundings[j]};
      const Interval interval = screen(products[j], sample, extent, summing);
      products[j] = interval.low;
      tops[lane] = interval.high;
    }
    const Floats top = hn::LoadU(kFloats, tops.data());
    ownTop = hn::Min(hn::IfThenElse(isOwn(first), top, none), ownTop);
    otherTop = hn::Min(hn::IfThenElse(isOwn(first), none, top), otherTop);
  }
  ownTop = hn::MinOfLanes(kFloats, ownTop);
  otherTop = hn::MinOfLanes(kFloats, otherTop);

  // Whichever interval reaches below the lowest top may hold the least score.
  int count = 0;
  for (int first = 0; first < prototypes.count; first += kLanes) {
    const auto above =
        hn::Gt(hn::LoadU(kFloats, products + first), hn::IfThenElse(isOwn(first), ownTop, otherTop));
    if (hn::AllTrue(kFloats, above)) continue;
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(kFloats, hn::Not(above), bytes.data());
    for (unsigned bits = bytes[0] | bytes[1] << 8; bits != 0; bits &= bits - 1) {
      if (const int j = first + std::countr_zero(bits); j < prototypes.count) candidates[count++] = j;
    }
  }
  return count;
}

}  // namespace
}  // namespace ks::lvq::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::lvq {

float roundInto(const RoundedRows& rows, int row, const float* vector, float length) {
  return KS_DISPATCH(roundInto)(rows, row, vector, length);
}

void interleave(const RoundedRows& rows, const RoundedRows& panel) {
  for (int row = 0; row < rows.count; ++row) {
    panel.steps[row] = rows.steps[row];
    for (int k = 0; k < rows.pairs; ++k) panel.data[k * kRowAlignment + row] = rows[row][k];
  }
}

int roundedProducts(const RoundedRows& samples, const RoundedRows& panels, Term* room, const Rows& table) {
  return KS_DISPATCH(roundedProducts)(samples, panels, room, table);
}

int shortlist(const Extent& sample, int label, const Columns& prototypes, float summing, float* products,
              int* candidates) {
  return KS_DISPATCH(shortlist)(sample, label, prototypes, summing, products, candidates);
}

}  // namespace ks::lvq
#endif
