#pragma once

#include "gpu/lvq/engine.h"
#include "gpu/lvq/screen.h"

namespace ks::lvq {

/// Finds nearest prototypes a tile of samples at a time, from products that are screened as screen.h
/// describes.
class Searcher {
 public:
  static constexpr int kTile = 24;

  /// One thread's tile. The search fills it.
  struct Tile {
    Rows samples;
    Rows embedded;             ///< the same rows, unless there is a projection
    std::span<Match> matches;  ///< without their distances
  };

  /// The two views stay valid, and `projection` may be empty.
  Searcher(Context& context, const Space& space, std::span<const int> labels, const Rows& prototypes,
           const Rows& projection);

  /// Must follow every change to the prototypes or the projection.
  void refresh();

  /// The prototypes where distances are taken.
  const Rows& embedded() const { return projection_.count > 0 ? projected_ : prototypes_; }

  /// Searches for the queries from `first` on, up to a tile of them, in that thread's scratch space.
  Tile search(std::span<const Query> queries, int first, int thread) const;

 private:
  Match nearest(const float* sample, int label, const float* products) const;
  int settle(const float* sample, int label, bool own, const float* products, float limit) const;

  const Space& space_;
  std::vector<int> labels_;
  Rows prototypes_;
  Rows projection_;
  HostRows projected_;
  HostBuffer<Extent> extents_;
  HostRows samples_;
  HostRows projectedSamples_;
  HostRows products_;
  HostBuffer<Match> matches_;
};

}  // namespace ks::lvq
