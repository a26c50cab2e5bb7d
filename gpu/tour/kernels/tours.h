#pragma once

#include <algorithm>
#include <array>

#include "gpu/runtime/team.h"
#include "gpu/tour/move.h"

// A population of tours as kernels see it, and the kernels that start and survey one.

namespace ks::tour {

/// The two sites next to a site, in no order.
struct alignas(8) Links {
  int one, other;

  KS_PORTABLE bool has(int site) const { return one == site || other == site; }
};

/// Counters that only ever grow.
struct SearchCounters {
  std::int64_t proposals;
  std::int64_t accepted;
  std::int64_t compared;   ///< edges of a parent that were looked for in its mate
  std::int64_t differing;  ///< and not found
};

/// Each array holds `size` entries for each tour.
struct Tours {
  int size;
  int* order;
  int* position;
  Links* links;  ///< valid only while recombining; annealing uses the room
  std::int64_t* lengths;
  SearchCounters* counters;

  KS_PORTABLE std::size_t base(int tour) const { return static_cast<std::size_t>(tour) * size; }
  KS_PORTABLE Chain<int> chain(int tour) const { return {order + base(tour), position + base(tour)}; }

  KS_PORTABLE Links linksAt(int tour, int at) const {
    return {chain(tour).order[wrap(at - 1, size)], chain(tour).order[wrap(at + 1, size)]};
  }

  /// Brings a site's links into line with the tour's order, and returns them.
  KS_PORTABLE Links renewLinks(int tour, int site) const {
    return links[base(tour) + site] = linksAt(tour, chain(tour).position[site]);
  }
};

/// The tours that one launch works on.
struct Batch {
  int first;
  int count;
};

/// A task of the kernels that pass over every site of a batch.
struct Stretch {
  static constexpr int kSites = 1024;

  int tour, first, count;

  KS_PORTABLE static int perTour(int size) { return divideUp(size, kSites); }

  KS_PORTABLE Stretch(int size, Batch batch, int task)
      : tour(batch.first + task / perTour(size)),
        first(task % perTour(size) * kSites),
        count(size - first < kSites ? size - first : kSites) {}
};

/// How many tours use each edge. Near sites have near numbers, so the few edges of a site seldom share a
/// slot.
struct EdgeCounts {
  static constexpr int kSlots = 32;

  int* table;

  KS_PORTABLE int& operator()(int from, int to) const {
    const int low = std::min(from, to);
    return table[static_cast<std::size_t>(low) * kSlots + (from + to - 2 * low) % kSlots];
  }
};

//! @card "deal tours" both
//! Copies a start tour into each member of the population, notes each city's position, and adds up the
//! length. It is one pass over the tours, in stretches of 1,024 cities that need nothing from each other.
/// Copies one of a few `sources` into each tour, inverts it, and adds up its length.
template <class Metric>
struct InitialiseTours {
  using Scratch = NoScratch;

  Metric distance;
  Tours tours;
  Batch batch;
  const int* sources;
  int sourceCount;

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& /*scratch*/) const {
    const Stretch stretch(tours.size, batch, task);
    const int* source = sources + tours.base(stretch.tour % sourceCount);
    const Chain<int> chain = tours.chain(stretch.tour);
    std::int64_t length = 0;
    forLanes(team, stretch.count, [&](int index) {
      const int at = stretch.first + index;
      chain.order[at] = source[at];
      chain.position[source[at]] = at;
      length += distance(source[at], source[wrap(at + 1, tours.size)]);
    });
    length = teamSum(team, length);
    if (team.lane() == 0) addAtomically(tours.lengths[stretch.tour], length);
  }
};

//! @card "survey edges" both
//! Notes each city's two neighbours in each tour, and counts how many tours use each edge. The counts are
//! atomic additions at scattered addresses; crossover reads them to keep the population varied.
/// Writes every site's links, and counts every edge.
struct SurveyEdges {
  using Scratch = NoScratch;

  Tours tours;
  Batch batch;
  EdgeCounts counts;
  int weight;  ///< 1 for tours that join the population, -1 for those that leave it

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& /*scratch*/) const {
    const Stretch stretch(tours.size, batch, task);
    forLanes(team, stretch.count, [&](int index) {
      const int site = stretch.first + index;
      addAtomically(counts(site, tours.renewLinks(stretch.tour, site).other), weight);
    });
  }
};

}  // namespace ks::tour
