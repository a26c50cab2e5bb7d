#include "gpu/lvq/cpu/vectors.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/lvq/cpu/vectors.cpp"
#include "gpu/runtime/each_target.h"
// It must follow the header above.
#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace ks::lvq::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kRowAlignment> kFloats;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));
using Vector = hn::Vec<decltype(kFloats)>;

// A tile's sums, and the vectors that feed them, fill the registers: AVX-512 has 32 and the others 16.
constexpr int kTileHeight = kLanes == 16 ? 6 : 3;
constexpr int kTileWidth = kLanes == 16 ? 4 : 3;

constexpr float kNegligible = 1e-18F;

enum class Term { Product, SquaredDifference };

template <Term Kind>
HWY_INLINE Vector addTerm(Vector a, Vector b, Vector sum) {
  if constexpr (Kind == Term::Product) return hn::MulAdd(a, b, sum);
  const Vector difference = hn::Sub(a, b);
  return hn::MulAdd(difference, difference, sum);
}

/// Writes the sum of each vector's lanes. Each round adds neighbouring lanes and packs two vectors into one.
template <int Width, int Count>
HWY_INLINE void storeSums(const Vector (&vectors)[Count], float* sums) {
  if constexpr (Width == 1) {
    for (int index = 0; index < Count; ++index, sums += kLanes) hn::StoreU(vectors[index], kFloats, sums);
  } else {
#if HWY_TARGET != HWY_SCALAR
    Vector packed[(Count + 1) / 2];
    for (int index = 0; index < Count; index += 2) {
      const Vector low = vectors[index];
      const Vector high = vectors[std::min(index + 1, Count - 1)];
      packed[index / 2] = hn::Add(hn::ConcatEven(kFloats, high, low), hn::ConcatOdd(kFloats, high, low));
    }
    storeSums<Width / 2>(packed, sums);
#endif
  }
}

/// A tile that reaches over the edge repeats the last row, and drops those results.
template <Term Kind>
HWY_INLINE void fillTile(const Rows& a, int top, const Rows& b, int left, const Rows& table) {
  std::array<const float*, kTileHeight> down{};
  std::array<const float*, kTileWidth> across{};
  for (int i = 0; i < kTileHeight; ++i) down[i] = a[std::min(top + i, a.count - 1)];
  for (int j = 0; j < kTileWidth; ++j) across[j] = b[std::min(left + j, b.count - 1)];

  Vector partial[kTileHeight * kTileWidth];
  for (Vector& sum : partial) sum = hn::Zero(kFloats);
  for (std::ptrdiff_t k = 0; k < a.stride; k += kLanes) {
    Vector columns[kTileWidth];
    for (int j = 0; j < kTileWidth; ++j) columns[j] = hn::LoadU(kFloats, across[j] + k);
    for (int i = 0; i < kTileHeight; ++i) {
      const Vector row = hn::LoadU(kFloats, down[i] + k);
      for (int j = 0; j < kTileWidth; ++j) {
        partial[i * kTileWidth + j] = addTerm<Kind>(row, columns[j], partial[i * kTileWidth + j]);
      }
    }
  }

  float sums[roundUp(kTileHeight * kTileWidth, kLanes)];
  storeSums<kLanes>(partial, sums);
  const int width = std::min(kTileWidth, b.count - left);
  for (int i = 0; i < std::min(kTileHeight, a.count - top); ++i) {
    for (int j = 0; j < kTileWidth; ++j) {
      if (j < width) table[top + i][left + j] = sums[i * kTileWidth + j];
    }
  }
}

template <Term Kind>
void fillTable(const Rows& a, const Rows& b, const Rows& table) {
  constexpr int kPanel = 12 * 8;  // rows of `b` that stay in the second cache while all of `a` passes
  for (int panel = 0; panel < b.count; panel += kPanel) {
    for (int top = 0; top < a.count; top += kTileHeight) {
      for (int left = panel; left < std::min(b.count, panel + kPanel); left += kTileWidth) {
        fillTile<Kind>(a, top, b, left, table);
      }
    }
  }
}

template <Term Kind>
float sumTerms(const float* a, const float* b, int size) {
  constexpr int kChains = 4;  // so that an addition need not wait for the one before
  Vector sums[kChains] = {hn::Zero(kFloats), hn::Zero(kFloats), hn::Zero(kFloats), hn::Zero(kFloats)};
  int k = 0;
  while (k + kChains * kLanes <= size) {
    for (Vector& sum : sums) {
      sum = addTerm<Kind>(hn::LoadU(kFloats, a + k), hn::LoadU(kFloats, b + k), sum);
      k += kLanes;
    }
  }
  for (; k < size; k += kLanes)
    sums[0] = addTerm<Kind>(hn::LoadU(kFloats, a + k), hn::LoadU(kFloats, b + k), sums[0]);
  return hn::GetLane(hn::SumOfLanes(kFloats, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]))));
}

void products(const Rows& a, const Rows& b, const Rows& table) {
  fillTable<Term::Product>(a, b, table);
}

void distances(const Rows& a, const Rows& b, const Rows& table) {
  fillTable<Term::SquaredDifference>(a, b, table);
}

float product(const float* a, const float* b, int size) {
  return sumTerms<Term::Product>(a, b, size);
}

float distance(const float* a, const float* b, int size) {
  return sumTerms<Term::SquaredDifference>(a, b, size);
}

double exactDistance(const float* a, const float* b, int size) {
  std::array<double, kRowAlignment> sums{};
  for (int k = 0; k < size; k += kRowAlignment) {
#pragma omp simd
    for (int lane = 0; lane < kRowAlignment; ++lane) {
      const double difference = static_cast<double>(a[k + lane]) - b[k + lane];
      sums[lane] += difference * difference;
    }
  }
  double total = 0;
  for (const double sum : sums) total += sum;
  return total;
}

void widen(std::span<const std::uint8_t> from, float factor, float* to) {
  const hn::Rebind<std::uint8_t, decltype(kFloats)> bytes;
  const hn::RebindToSigned<decltype(kFloats)> wholes;
  std::size_t k = 0;
  for (; k + kLanes <= from.size(); k += kLanes) {
    const Vector values = hn::ConvertTo(kFloats, hn::PromoteTo(wholes, hn::LoadU(bytes, &from[k])));
    hn::StoreU(hn::Mul(values, hn::Set(kFloats, factor)), kFloats, to + k);
  }
  for (; k < from.size(); ++k) to[k] = static_cast<float>(from[k]) * factor;
}

void addScaled(float* to, float weight, const float* from, int size) {
  for (int k = 0; k < size; k += kLanes) {
    hn::StoreU(hn::MulAdd(hn::Set(kFloats, weight), hn::LoadU(kFloats, from + k), hn::LoadU(kFloats, to + k)),
               kFloats, to + k);
  }
}

void addDifference(float* to, float weight, const float* a, const float* b, int size) {
  for (int k = 0; k < size; k += kLanes) {
    const Vector difference = hn::Sub(hn::LoadU(kFloats, a + k), hn::LoadU(kFloats, b + k));
    const Vector sum = hn::MulAdd(hn::Set(kFloats, weight), difference, hn::LoadU(kFloats, to + k));
    hn::StoreU(hn::IfThenZeroElse(hn::Lt(hn::Abs(sum), hn::Set(kFloats, kNegligible)), sum), kFloats, to + k);
  }
}

//! @card "Projection's gradient" cpu
//! Sums over the batch and the prototypes how the cost changes with each entry of the projection, which is a
//! matrix product. Each loaded vector feeds eight sums that stay in registers. The tasks take different
//! features, so data with few features uses one core.
void addWeighted(const Rows& weights, const Rows& rows, const Rows& sums, int first, int size) {
  constexpr int kSums = 8;
  constexpr int kPanel = 32;  // rows whose columns stay in the first cache
  for (int panel = 0; panel < rows.count; panel += kPanel) {
    const int end = std::min(rows.count, panel + kPanel);
    for (int k = first; k < first + size; k += kLanes) {
      for (int top = 0; top < weights.stride; top += kSums) {
        Vector partial[kSums];
        for (int r = 0; r < kSums; ++r) partial[r] = hn::LoadU(kFloats, sums[top + r] + k);
        for (int i = panel; i < end; ++i) {
          const Vector values = hn::LoadU(kFloats, rows[i] + k);
          const float* weight = weights[i] + top;
          for (int r = 0; r < kSums; ++r)
            partial[r] = hn::MulAdd(hn::Set(kFloats, weight[r]), values, partial[r]);
        }
        for (int r = 0; r < kSums; ++r) hn::StoreU(partial[r], kFloats, sums[top + r] + k);
      }
    }
  }
}

}  // namespace
}  // namespace ks::lvq::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::lvq {

void fetchSoon(std::span<const std::byte> bytes) {
  constexpr std::size_t kLine = 64;
  constexpr std::size_t kEnough = 1024;  // the processor takes over once it sees a longer row being read
  for (std::size_t offset = 0; offset < std::min(bytes.size(), kEnough); offset += kLine)
    hwy::Prefetch(&bytes[offset]);
}

void widen(std::span<const std::uint8_t> from, float factor, float* to) {
  KS_DISPATCH(widen)(from, factor, to);
}

void products(const Rows& a, const Rows& b, const Rows& table) {
  KS_DISPATCH(products)(a, b, table);
}

void distances(const Rows& a, const Rows& b, const Rows& table) {
  KS_DISPATCH(distances)(a, b, table);
}

float product(const float* a, const float* b, int size) {
  return KS_DISPATCH(product)(a, b, size);
}

float distance(const float* a, const float* b, int size) {
  return KS_DISPATCH(distance)(a, b, size);
}

double exactDistance(const float* a, const float* b, int size) {
  return KS_DISPATCH(exactDistance)(a, b, size);
}

void addScaled(float* to, float weight, const float* from, int size) {
  KS_DISPATCH(addScaled)(to, weight, from, size);
}

void addDifference(float* to, float weight, const float* a, const float* b, int size) {
  KS_DISPATCH(addDifference)(to, weight, a, b, size);
}

void addWeighted(const Rows& weights, const Rows& rows, const Rows& sums, int first, int size) {
  KS_DISPATCH(addWeighted)(weights, rows, sums, first, size);
}

}  // namespace ks::lvq
#endif
