#pragma once

#include "gpu/tour/kernels/subtours.h"

// Edge assembly crossover (Nagata and Kobayashi, INFORMS RunRecorder on Computing 25(2), 2013).
//
// The edges that only one of two tours has form cycles which alternate between the two. A child is the parent
// with its edges of one such cycle exchanged for its mate's. That leaves every site with two edges, but may
// leave several loops, which are then joined. A child is worth its gain, divided by the variety that it costs
// the population.

namespace ks::tour {

/// The alternating cycles of two tours. Where four differing edges meet, a hash says which go together.
struct Cycles {
  const Links* parent;
  const Links* mate;
  std::uint32_t key;

  /// The edge of `take` that goes on from `site`, for a cycle that came from `from` along an edge of `came`.
  KS_PORTABLE int onward(const Links* came, const Links* take, int from, int site) const {
    const Links old = came[site];
    const Links fresh = take[site];
    if (old.has(fresh.one)) return fresh.other;
    if (old.has(fresh.other)) return fresh.one;
    return (from == old.one) == (scramble(key, site) % 2 == 0) ? fresh.one : fresh.other;
  }

  /// Goes round the cycle through the parent's edge (first, second), calling `visit(a, b, c)` for each edge
  /// (a, b) of the parent and the mate's (b, c) after it. Returns false if a visit does.
  template <class Visit>
  KS_PORTABLE bool walk(int first, int second, const Visit& visit) const {
    int a = first;
    int b = second;
    do {
      const int c = onward(parent, mate, a, b);
      if (!visit(a, b, c)) return false;
      const int d = onward(mate, parent, b, c);
      a = c;
      b = d;
    } while (a != first || b != second);
    return true;
  }

  /// Only the walk from a cycle's lowest edge goes all the way round, so each cycle is found once.
  KS_PORTABLE std::uint32_t heightOf(int a, int b) const {
    return scramble(key + std::max(a, b), std::min(a, b));
  }
};

/// How hard a generation tries.
struct Breeding {
  int longestCycle;  ///< in edges of the parent
  int sample;        ///< see LoopJoiner
  float slack;       ///< a child is dropped once it is longer than its parent by so many spacings
  int tries;         ///< children from one slice, of which the best is handed in
  bool drifts;  ///< a child as long as its parent is taken if it adds variety, which crosses the plateaus of
                ///< a grid
};

/// Each warp searches a slice of the sites for cycles between a tour and its mate, and hands in a child as a
/// patch.
template <class Metric>
struct BreedChildren {
  static constexpr float kLeastScore = 1e-9F;

  struct Scratch {
    Child child;
    std::array<int, std::size_t{3} * kWarpSize> starts;  ///< sites `facing` an edge that the mate lacks
  };

  Landscape<Metric, int> land;
  Tours tours;
  Batch batch;
  int population;
  int mateShift;
  Patches patches;
  Slices slices;
  Breeding breeding;
  EdgeCounts counts;
  const int* crowding;  ///< by an edge's count: the entropy lost if one more tour takes it up
  std::uint32_t key;

  //! @card "breed children" cuda slices
  //! Edge assembly crossover: each warp searches a slice of the cities for a cycle of edges that alternate
  //! between two tours, and exchanges them to make a child. The child is only a list of cuts in shared
  //! memory, so its cost does not grow with the tour. Each lane follows a cycle of its own, one dependent
  //! read after another, so the kernel waits for memory far more than it computes.
  //! @card "breed children" cpu slices
  //! Edge assembly crossover: a slice of the cities is searched for a cycle of edges that alternate between
  //! two tours, and exchanging them makes a child. The child is only a list of cuts, so its cost does not
  //! grow with the tour. Following a cycle is one dependent read after another, with branches that are hard
  //! to predict.
  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& scratch) const {
    const int tour = batch.first + task / patches.perTour;
    const Cycles cycles{tours.links + tours.base(tour),
                        tours.links + tours.base((tour + mateShift) % population), scramble(key, tour)};
    const int firstSite = slices.siteOf(task % patches.perTour, 0, land.size);

    Merit best{};
    int children = 0;
    int scanned = 0;
    int differing = 0;
    while (scanned < slices.sites && children < breeding.tries) {
      const int found = gatherStarts(team, cycles, firstSite, scanned, scratch);
      differing += found;
      for (int base = 0; base < found && children < breeding.tries; base += team.lanes()) {
        // Each lane walks from an edge of its own. The cycles that they find are then bred by all lanes
        // together.
        const int mine = base + team.lane() < found ? scratch.starts[base + team.lane()] : -1;
        int gain = 0;
        const int edges = mine >= 0 ? measureCycle(cycles, mine, gain) : 0;
        for (unsigned mask = team.ballot(edges > 0); mask != 0 && children < breeding.tries;
             mask &= mask - 1) {
          const int lane = firstLane(mask);
          const Merit merit = breed(team, tour, cycles, team.shuffle(mine, lane), team.shuffle(edges, lane),
                                    team.shuffle(gain, lane), scratch.child);
          if (merit.score > best.score) {
            best = merit;
            handIn(team, scratch.child.splice, patches.splices[task]);
          }
          team.sync();
          ++children;
        }
      }
      team.sync();
    }

    if (team.lane() != 0) return;
    patches.merits[task] = best;
    addAtomically(tours.counters->proposals, children);
    addAtomically(tours.counters->compared, std::min(scanned, slices.sites));
    addAtomically(tours.counters->differing, differing);
  }

  KS_PORTABLE static int farSite(const Cycles& cycles, int start) {
    return start % 2 == 0 ? cycles.parent[start / 2].one : cycles.parent[start / 2].other;
  }

  KS_PORTABLE int floorAt(int site) const { return -static_cast<int>(breeding.slack * land.spacing[site]); }

  /// Scans on until there is an edge for each lane, or the slice ends.
  template <class Team>
  KS_PORTABLE int gatherStarts(const Team& team, const Cycles& cycles, int firstSite, int& scanned,
                               Scratch& scratch) const {
    int found = 0;
    for (; scanned < slices.sites && found < team.lanes(); scanned += team.lanes()) {
      const bool inside = scanned + team.lane() < slices.sites;
      const int site = inside ? wrap(firstSite + scanned + team.lane(), land.size) : 0;
      const Links own = cycles.parent[site];
      const Links theirs = cycles.mate[site];
      for (int side = 0; side < 2; ++side) {
        const int other = side == 0 ? own.one : own.other;
        const bool starts = inside && site < other && !theirs.has(other);
        const unsigned mask = team.ballot(starts);
        if (starts)
          scratch.starts[found + countLanes(mask & ((1U << team.lane()) - 1))] = facing(site, side == 1);
        found += countLanes(mask);
      }
    }
    team.sync();
    return found;
  }

  /// The number of the parent's edges on the cycle, or 0 if it is another start's, too long, or too dear.
  KS_PORTABLE int measureCycle(const Cycles& cycles, int start, int& gain) const {
    const int second = farSite(cycles, start);
    const std::uint32_t height = cycles.heightOf(start / 2, second);
    int edges = 0;
    std::int64_t sum = 0;
    const bool closed = cycles.walk(start / 2, second, [&](int a, int b, int c) {
      sum += land.distance(a, b) - land.distance(b, c);
      return ++edges <= breeding.longestCycle && cycles.heightOf(a, b) >= height;
    });
    gain = static_cast<int>(sum);
    return closed && sum >= floorAt(start / 2) && sum < SpaceMetric::kBarrier ? edges : 0;
  }

  template <class Team>
  KS_PORTABLE Merit breed(const Team& team, int tour, const Cycles& cycles, int start, int edges, int gain,
                          Child& child) const {
    const Chain<int> chain = tours.chain(tour);
    Splice& splice = child.splice;

    // The walk is repeated to note the parent's edges. The child's arrays are free to hold them meanwhile.
    int* unsorted = child.loopSites.data();
    if (team.lane() == 0) {
      int edge = 0;
      cycles.walk(start / 2, farSite(cycles, start), [&](int a, int b, int /*c*/) {
        unsorted[edge] = a;
        splice.cuts[edge++] = b;
        return true;
      });
    }
    team.sync();
    forLanes(team, edges, [&](int edge) {
      unsorted[edge] =
          cutBetween(chain.position[unsorted[edge]], chain.position[splice.cuts[edge]], land.size);
    });
    team.sync();
    const auto nextOnCycle = [edges](int end) { return wrap(end % 2 == 1 ? end + 1 : end - 1, 2 * edges); };
    sortCuts(team, unsorted, edges, nextOnCycle, child.loopOf.data(), splice);

    const LoopJoiner<Metric> joiner{land, chain.order, chain.position, breeding.sample, scramble(key, start),
                                    child};
    if (!joiner.joinAll(team, floorAt(start / 2), gain) || gain < (breeding.drifts ? 0 : 1)) return {};

    // The entropy of the population's edges falls when common edges replace rare ones.
    int loss = 0;
    const auto siteOf = [&](int end) { return chain.order[splice.positionOf(end, land.size)]; };
    forLanes(team, 2 * splice.count, [&](int end) {
      const int partner = splice.joined[end];
      if (partner == (end ^ 1)) return;
      if (end % 2 == 0) loss -= crowding[std::min(counts(siteOf(end), siteOf(end + 1)), population) - 1];
      if (end < partner) loss += crowding[std::min(counts(siteOf(end), siteOf(partner)), population)];
    });
    loss = teamSum(team, loss);
    if (gain == 0) return loss < 0 ? Merit{splice.count, 0, kLeastScore} : Merit{};
    return {splice.count, gain, static_cast<float>(gain) / static_cast<float>(std::max(loss, 1))};
  }

  template <class Team>
  KS_PORTABLE static void handIn(const Team& team, const Splice& splice, Splice& patch) {
    forLanes(team, splice.count, [&](int cut) { patch.cuts[cut] = splice.cuts[cut]; });
    forLanes(team, 2 * splice.count, [&](int end) { patch.joined[end] = splice.joined[end]; });
  }
};

}  // namespace ks::tour
