#pragma once

#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "gpu/tour/kernels/tours.h"

namespace ks::tour {

/// Makes a tour from links. Parts that were searched at the same time may each have joined their fragments in
/// a new way, which together can leave several loops. These run beside each other for many sites, so there is
/// nearly always a cheap exchange of two edges that joins them.
template <class Metric>
class LoopMender {
 public:
  /// `order` and `loopOf` are room for a number for each site.
  LoopMender(const Landscape<Metric, int>& land, Links* links, int* order, int* loopOf)
      : land_(land), links_(links), order_(order), loopOf_(loopOf) {}

  /// Leaves the tour in `order`.
  void mend() {
    for (int loops = followLoops(); loops > 1; loops = followLoops()) join(std::min(loops, kMostLabels));
  }

 private:
  static constexpr int kMostLabels = 256;  ///< further loops share the last, and wait for a later pass

  /// Adds the edges (a, b) and (besideA, besideB).
  struct Exchange {
    std::int64_t cost = std::numeric_limits<std::int64_t>::max();
    int a = 0, besideA = 0, b = 0, besideB = 0;

    auto operator<=>(const Exchange&) const = default;
  };

  int followLoops() {
    std::fill_n(loopOf_, land_.size, -1);
    int loops = 0;
    for (int first = 0, laid = 0; laid < land_.size; ++first) {
      if (loopOf_[first] >= 0) continue;
      for (int site = first, last = links_[first].one; loopOf_[site] < 0;) {
        loopOf_[order_[laid++] = site] = std::min(loops, kMostLabels - 1);
        last = std::exchange(site, links_[site].one ^ links_[site].other ^ last);
      }
      ++loops;
    }
    return loops;
  }

  void offer(int a, int b) {
    if (loopOf_[a] == loopOf_[b]) return;
    const Metric& distance = land_.distance;
    Exchange best;
    for (const int besideA : {links_[a].one, links_[a].other}) {
      for (const int besideB : {links_[b].one, links_[b].other}) {
        const std::int64_t added = std::int64_t{distance(a, b)} + distance(besideA, besideB);
        best = std::min(best, {added - distance(a, besideA) - distance(b, besideB), a, besideA, b, besideB});
      }
    }
    for (const int loop : {loopOf_[a], loopOf_[b]}) cheapest_[loop] = std::min(cheapest_[loop], best);
  }

  /// Each loop's cheapest exchange, as in Borůvka's algorithm. Sites with consecutive numbers make sure that
  /// it has one.
  void join(int loops) {
    const auto exchanges = std::span(cheapest_).first(loops);
    std::ranges::fill(exchanges, Exchange());
    for (int site = 0; site < land_.size; ++site) {
      for (int slot = 0; slot < kNeighbours; ++slot) offer(site, land_.neighbours[site * kNeighbours + slot]);
      offer(site, wrap(site + 1, land_.size));
    }
    std::ranges::sort(exchanges);
    std::array<int, kMostLabels> merged{};
    std::iota(merged.begin(), merged.end(), 0);
    const auto relink = [this](int site, int from, int to) {
      (links_[site].one == from ? links_[site].one : links_[site].other) = to;
    };
    for (const auto [cost, a, besideA, b, besideB] : exchanges) {
      const int from = merged[loopOf_[a]];
      const int into = merged[loopOf_[b]];
      if (from == into || !links_[a].has(besideA) || !links_[b].has(besideB)) continue;
      relink(a, besideA, b);
      relink(b, besideB, a);
      relink(besideA, a, besideB);
      relink(besideB, b, besideA);
      std::ranges::replace(merged, from, into);
    }
  }

  const Landscape<Metric, int>& land_;
  Links* links_;
  int* order_;
  int* loopOf_;
  std::array<Exchange, kMostLabels> cheapest_;
};

}  // namespace ks::tour
