#pragma once

#include <array>
#include <cstdint>

#include "gpu/tour/search_space.h"

namespace ks::tour {

/// The edges that a local search tries at each site, and the sites' penalties (Helsgaun, European Journal of
/// Operational Research 126(1), 2000).
///
/// Adding a site's *penalty* to all of its edges changes every tour by the same amount, but it does change
/// the lightest spanning tree. Penalties that make this tree most like a tour also tell a search which of its
/// steps are worth taking. An edge's *α-nearness* is how much heavier the tree becomes if it must have that
/// edge.
class Candidates {
 public:
  static constexpr int kCount = 5;
  static constexpr int kUnits = 256;  ///< of a cost, in one unit of length

  struct Entry {
    int penalty;                    ///< in units of cost
    std::array<int, kCount> sites;  ///< the α-nearest; -1 where there are no more
  };

  /// At first a site has no penalty, and its nearest neighbours for candidates.
  Candidates(Context& context, const SearchSpace& space);

  /// More `iterations` give better penalties. Once the context's clock has passed `deadline`, the sites that
  /// are left stay as they were.
  void rank(int iterations, double deadline = INFINITY);

  const Entry& operator[](int site) const { return entries_[site]; }

 private:
  Context& context_;
  const SearchSpace& space_;
  HostBuffer<Entry> entries_;
};

}  // namespace ks::tour
