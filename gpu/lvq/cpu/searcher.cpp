#include "gpu/lvq/cpu/searcher.h"

#include <array>
#include <cfloat>

#include "gpu/lvq/cpu/vectors.h"

namespace ks::lvq {
namespace {

// Rounding a vector takes about as long as it saves in so many products.
constexpr int kLeastRoundedPrototypes = 40;
constexpr int kLeastRoundedSamples = 64;

enum ExtentRow { Squares, Lengths, Roundings, ExtentRows };

Extent extentOf(const float* vector, int size) {
  const float square = product(vector, vector, size);
  return {square, std::sqrt(square)};
}

/// Summed from differences, a distance in float is out by a small share of itself, even far from the origin.
bool isSurelyFarther(const float* a, const float* b, int size, double than) {
  const float rough = distance(a, b, size);
  return std::isfinite(rough) && rough * (1 - summingError(size)) - FLT_MIN > than;
}

}  // namespace

Searcher::Searcher(Context& context, const Task& task, const Rows& prototypes, const Rows& projection)
    : context_(context),
      space_(task.space),
      work_(searchWork(task.model)),
      labels_(task.model.labels),
      prototypes_(prototypes),
      projection_(projection),
      projected_(context, "Projected prototypes", prototypes.count, projection.count),
      extents_(context, "Prototypes' lengths", ExtentRows, prototypes.count),
      panels_(context, "Prototypes, rounded",
              prototypes.count >= kLeastRoundedPrototypes ? extents_.stride : 0, embedded().stride),
      samples_(context, "Tiles of samples", threadCount() * kTile, space_.features()),
      projectedSamples_(context, "Projected tiles", samples_.count, projection.count),
      roundedSamples_(context, "Tiles, rounded", panels_.count > 0 ? samples_.count : 0, embedded().stride),
      terms_(context, "Terms of products",
             static_cast<std::size_t>(roundedSamples_.count / Term::kSamples) * panels_.pairs),
      products_(context, "Tiles of products", samples_.count, prototypes.count),
      candidates_(context, "Candidates", static_cast<std::size_t>(threadCount()) * extents_.stride),
      matches_(context, "Tiles of matches", samples_.count) {
  labels_.resize(extents_.stride, kMaxClasses);
  std::fill_n(extents_[Squares], extents_.stride, HUGE_VALF);
}

void Searcher::refresh() {
  products(prototypes_, projection_, projected_);
  for (int index = 0; index < prototypes_.count; ++index) {
    const Extent extent = extentOf(embedded()[index], embedded().stride);
    extents_[Squares][index] = extent.square;
    extents_[Lengths][index] = extent.length;
    extents_[Roundings][index] = 0;
  }
  rounded_ = false;
}

void Searcher::roundPrototypesFor(int samples) {
  if (rounded_ || panels_.count == 0 || samples < kLeastRoundedSamples) return;
  static_assert(kTile >= kRowAlignment, "a panel's rows are rounded in the room of a tile");
  for (int first = 0; first < prototypes_.count; first += kRowAlignment) {
    const RoundedRows rows = roundedSamples_.part(0, std::min(kRowAlignment, prototypes_.count - first));
    for (int row = 0; row < rows.count; ++row) {
      const int index = first + row;
      extents_[Roundings][index] = roundInto(rows, row, embedded()[index], extents_[Lengths][index]);
    }
    interleave(rows, panels_.part(first, kRowAlignment));
  }
  rounded_ = true;
}

//! @card "Search and measure" cpu
//! Finds each sample's nearest right and wrong prototypes from tiles of products in vector registers, to
//! score the model. It then measures those two distances exactly, in double precision. Only the products are
//! counted, so with few features or prototypes it lies far under the roof.
Searcher::Tile Searcher::searchTile(std::span<const Query> queries, int thread) const {
  const auto count = static_cast<int>(queries.size());
  const int scratch = thread * kTile;
  Tile tile{samples_.part(scratch, count), samples_.part(scratch, count), matches_.view(scratch, count),
            std::int64_t{count} * projection_.count * space_.features()};
  constexpr int kAhead = 3;
  for (int index = -kAhead; index < count; ++index) {
    if (index + kAhead < count) space_.prefetch(queries[index + kAhead].row);
    if (index >= 0) space_.load(queries[index].row, tile.samples[index]);
  }
  if (projection_.count > 0) {
    tile.embedded = projectedSamples_.part(scratch, count);
    products(tile.samples, projection_, tile.embedded);
  }

  const int size = tile.embedded.stride;
  std::array<Extent, kTile> extents;
  for (int index = 0; index < count; ++index) extents[index] = extentOf(tile.embedded[index], size);
  const Rows table = products_.part(scratch, count);
  if (rounded_) {
    const RoundedRows rows = roundedSamples_.part(scratch, count);
    for (int index = 0; index < count; ++index)
      extents[index].rounding = roundInto(rows, index, tile.embedded[index], extents[index].length);
    Term* room = &terms_[static_cast<std::size_t>(scratch / Term::kSamples) * rows.pairs];
    tile.multiplied += std::int64_t{roundedProducts(rows, panels_, room, table)} * prototypes_.count;
  } else {
    products(tile.embedded, embedded(), table);
    tile.multiplied += std::int64_t{count} * size * prototypes_.count;
  }

  const Columns columns{extents_[Squares], extents_[Lengths], extents_[Roundings], labels_.data(),
                        prototypes_.count};
  int* candidates = &candidates_[static_cast<std::size_t>(thread) * extents_.stride];
  for (int index = 0; index < count; ++index) {
    const int label = queries[index].label;
    const int listed =
        shortlist(extents[index], label, columns, summingError(size), table[index], candidates);
    tile.matches[index] = nearest(tile.embedded[index], label, {candidates, candidates + listed});
  }
  return tile;
}

// Nearly always each side has one candidate, which then need not be measured.
Match Searcher::nearest(const float* sample, int label, std::span<const int> candidates) const {
  const auto isOwn = [&](int prototype) { return labels_[prototype] == label; };
  const std::ptrdiff_t own = std::ranges::count_if(candidates, isOwn);
  const int size = embedded().stride;
  Match match;
  for (const int prototype : candidates) {
    const bool ownClass = isOwn(prototype);
    const float* vector = embedded()[prototype];
    if ((ownClass ? own : std::ssize(candidates) - own) == 1) {
      match.offer(prototype, ownClass, 0);
    } else if (!isSurelyFarther(sample, vector, size, ownClass ? match.ownDistance : match.otherDistance)) {
      match.offer(prototype, ownClass, exactDistance(sample, vector, size));
    }
  }
  return {match.own, match.other};
}

}  // namespace ks::lvq
