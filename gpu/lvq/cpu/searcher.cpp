#include "gpu/lvq/cpu/searcher.h"

#include <limits>

#include "gpu/lvq/cpu/vectors.h"

namespace ks::lvq {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

Extent extentOf(const float* vector, int size) {
  const float square = product(vector, vector, size);
  return {square, std::sqrt(square)};
}

/// A running arg-min over intervals: the one with the lowest top so far, and how low any other reaches.
struct ArgMin {
  int index = -1;
  Interval interval{kInfinity, kInfinity};
  float othersLow = kInfinity;

  void offer(int candidate, Interval offered) {
    if (offered.low > interval.high) return;
    if (index < 0 || offered.high < interval.high) {
      std::swap(offered, interval);
      index = candidate;
    }
    othersLow = std::min(othersLow, offered.low);
  }
  bool isSure() const { return index < 0 || othersLow > interval.high; }
};

}  // namespace

Searcher::Searcher(Context& context, const Space& space, std::span<const int> labels, const Rows& prototypes,
                   const Rows& projection)
    : space_(space),
      labels_(labels.begin(), labels.end()),
      prototypes_(prototypes),
      projection_(projection),
      projected_(context, "Projected prototypes", prototypes.count, projection.count),
      extents_(context, "Prototypes' lengths", prototypes.count),
      samples_(context, "Tiles of samples", threadCount() * kTile, space.features()),
      projectedSamples_(context, "Projected tiles", samples_.count, projection.count),
      products_(context, "Tiles of products", samples_.count, prototypes.count),
      matches_(context, "Tiles of matches", samples_.count) {}

void Searcher::refresh() {
  products(prototypes_, projection_, projected_);
  for (int index = 0; index < prototypes_.count; ++index)
    extents_[index] = extentOf(embedded()[index], embedded().stride);
}

//! @card "Search and measure" cpu
//! Finds each sample's nearest right and wrong prototypes from tiles of products in vector registers, to
//! score the model. It then measures those two distances exactly, in double precision. Only the products are
//! counted, so with few features or prototypes it lies far under the roof.
Searcher::Tile Searcher::search(std::span<const Query> queries, int first, int thread) const {
  const int count = std::min(kTile, static_cast<int>(queries.size()) - first);
  const int scratch = thread * kTile;
  Tile tile{samples_.part(scratch, count), samples_.part(scratch, count), matches_.view(scratch, count)};
  constexpr int kAhead = 3;
  for (int index = -kAhead; index < count; ++index) {
    if (index + kAhead < count) space_.prefetch(queries[first + index + kAhead].row);
    if (index >= 0) space_.load(queries[first + index].row, tile.samples[index]);
  }
  if (projection_.count > 0) {
    tile.embedded = projectedSamples_.part(scratch, count);
    products(tile.samples, projection_, tile.embedded);
  }
  const Rows table = products_.part(scratch, count);
  products(tile.embedded, embedded(), table);
  for (int index = 0; index < count; ++index) {
    tile.matches[index] = nearest(tile.embedded[index], queries[first + index].label, table[index]);
  }
  return tile;
}

Match Searcher::nearest(const float* sample, int label, const float* products) const {
  const Extent extent = extentOf(sample, embedded().stride);
  const float summing = summingError(embedded().stride);
  ArgMin own;
  ArgMin other;
  for (int index = 0; index < prototypes_.count; ++index) {
    const Interval interval = screen(products[index], extent, extents_[index], summing);
    if (labels_[index] == label) {
      own.offer(index, interval);
    } else {
      other.offer(index, interval);
    }
  }
  return {own.isSure() ? own.index : settle(sample, label, true, products, own.interval.high),
          other.isSure() ? other.index : settle(sample, label, false, products, other.interval.high)};
}

int Searcher::settle(const float* sample, int label, bool own, const float* products, float limit) const {
  const int size = embedded().stride;
  const Extent extent = extentOf(sample, size);
  int best = -1;
  double least = 0;
  for (int index = 0; index < prototypes_.count; ++index) {
    if ((labels_[index] == label) != own) continue;
    if (screen(products[index], extent, extents_[index], summingError(size)).low > limit) continue;
    if (const double distance = exactDistance(sample, embedded()[index], size);
        best < 0 || distance < least) {
      best = index;
      least = distance;
    }
  }
  return best;
}

}  // namespace ks::lvq
