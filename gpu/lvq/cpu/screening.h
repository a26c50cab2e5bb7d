#pragma once

#include <cstdint>

#include "gpu/lvq/rows.h"
#include "gpu/lvq/screen.h"

// The CPU's side of screen.h, compiled for each width of vector: products of vectors that are rounded to
// 16-bit whole numbers, and the prototypes that their intervals leave in the running.

namespace ks::lvq {

/// Two neighbouring features. One instruction multiplies two pairs in each lane, where a float has one value.
struct alignas(4) Pair {
  std::int16_t even;
  std::int16_t odd;
};

/// A view of rounded vectors. Each counts in steps of its own size.
struct RoundedRows {
  Pair* data = nullptr;
  float* steps = nullptr;
  int count = 0;
  int pairs = 0;  ///< in a row

  Pair* operator[](int row) const { return data + static_cast<std::ptrdiff_t>(row) * pairs; }
  RoundedRows part(int first, int rows) const { return {(*this)[first], steps + first, rows, pairs}; }
};

/// Owns such rows, which start as zeros.
class HostRoundedRows : public RoundedRows {
 public:
  HostRoundedRows(Context& context, std::string_view name, int rows, int stride)
      : RoundedRows{nullptr, nullptr, rows, stride / 2},
        values_(context, name, static_cast<std::size_t>(rows) * pairs),
        steps_(context, std::string(name).append(", steps"), rows) {
    data = values_.data();
    steps = steps_.data();
    std::ranges::fill(values_.view(), Pair{});
    std::ranges::fill(steps_.view(), 0.0F);
  }

 private:
  HostBuffer<Pair> values_;
  HostBuffer<float> steps_;
};

/// Rounds a vector of this length into a row, and returns the length of what was lost.
float roundInto(const RoundedRows& rows, int row, const float* vector, float length);

/// Prototypes lie in panels of kRowAlignment, with the same pair of each side by side. This puts `rows`
/// there, from the start of a panel on.
void interleave(const RoundedRows& rows, const RoundedRows& panel);

/// The same Pair of the samples that are multiplied together, and its place in a panel.
struct Term {
  static constexpr int kSamples = 6;

  std::int32_t pairs[kSamples];
  std::int32_t place;
};

inline constexpr int kMostSamples = 4 * Term::kSamples;

/// table[i][j] = samples[i] · panels[j], for up to kMostSamples. The sums are exact until they are made
/// floats. `room` is for all of the samples' Terms, but those that are zero are skipped. Returns how many
/// pairs were multiplied by each prototype.
int roundedProducts(const RoundedRows& samples, const RoundedRows& panels, Term* room, const Rows& table);

/// The prototypes' Extents and labels, with an array for each member. They are padded as rows are, with
/// infinite squares.
struct Columns {
  const float* squares;
  const float* lengths;
  const float* roundings;
  const int* labels;
  int count;
};

/// Lists in order the prototypes that may be the sample's nearest of its own class, or of any other, and
/// returns how many there are. It overwrites the sample's products.
int shortlist(const Extent& sample, int label, const Columns& prototypes, float summing, float* products,
              int* candidates);

}  // namespace ks::lvq
