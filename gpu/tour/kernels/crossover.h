#pragma once

#include "gpu/tour/kernels/subtours.h"

// Edge assembly crossover (Nagata and Kobayashi, INFORMS Journal on Computing 25(2), 2013).
//
// The edges that only one of two tours has form cycles which alternate between the two. A child is the parent
// with its edges of one such cycle exchanged for its mate's. That leaves every site with two edges, but may
// leave several loops, which are then joined. A child is worth its gain, divided by the variety that it costs
// the population.

namespace ks::tour {

/// The alternating cycles of two tours. Where four differing edges meet, a hash says which go together.
struct Cycles {
  /// An edge of the parent, in the direction in which it is walked.
  struct Arc {
    int from, to;

    KS_PORTABLE Arc reversed() const { return {to, from}; }
    KS_PORTABLE bool meets(Arc other) const { return from == other.to && to == other.from; }
  };

  const Links* parent;
  const Links* mate;
  std::uint32_t key;

  /// The edge of `take` that goes on from `site`, for a cycle that came from `from` along an edge of `came`.
  KS_PORTABLE int onward(const Links* came, const Links* take, int from, int site) const {
    const Links old = came[site];
    const Links fresh = take[site];
    const bool atFork = (from == old.one) == (scramble(key, site) % 2 == 0);
    const int unlessShared = old.has(fresh.other) || atFork ? fresh.one : fresh.other;
    return old.has(fresh.one) ? fresh.other : unlessShared;
  }

  /// The parent's next edge on the cycle. One of the mate's lies between the two.
  KS_PORTABLE Arc after(Arc arc) const {
    const int across = onward(parent, mate, arc.from, arc.to);
    return {across, onward(mate, parent, arc.to, across)};
  }

  /// Only the walk from a cycle's lowest edge goes all the way round, so each cycle is found once.
  KS_PORTABLE std::uint32_t heightOf(Arc arc) const {
    return scramble(key + std::max(arc.from, arc.to), std::min(arc.from, arc.to));
  }
};

/// One lane's walk round a cycle. It goes both ways at once, so that it has two reads to wait for together.
struct CycleWalk {
  enum class State { Walking, Closed, Over };

  State state;
  Cycles::Arc ahead, behind;
  std::uint32_t height;  ///< of the edge that it began on
  int edges = 1;         ///< of the parent, so far

  KS_PORTABLE void step(const Cycles& cycles, int mostEdges) {
    const Cycles::Arc wasBehind = behind;
    ahead = cycles.after(ahead);
    behind = cycles.after(behind);
    const int fresh = ahead.meets(wasBehind) ? 0 : (ahead.meets(behind) ? 1 : 2);
    edges += fresh;
    if (fresh < 2) state = State::Closed;
    if (std::min(cycles.heightOf(ahead), cycles.heightOf(behind)) < height || edges > mostEdges)
      state = State::Over;
  }
};

/// Whether a child that is as long as its parent is taken. Such children cross the plateaus of a grid.
enum class Drift { Never, ToVariety, Always };

/// How hard a generation tries.
struct Breeding {
  int longestCycle;  ///< in edges of the parent
  int sample;        ///< see LoopJoiner
  float slack;       ///< a child is dropped once it is longer than its parent by so many spacings
  int tries;         ///< children from one slice, of which the best is handed in
  Drift drift = Drift::Never;
};

/// Each warp searches a slice of the sites for cycles between a tour and its mate, and hands in a child as a
/// patch. The fewer `Cuts` a child has room for, the more warps a multiprocessor holds.
template <class Metric, int Cuts = kMostCuts>
struct BreedChildren {
  using Arc = Cycles::Arc;
  using State = CycleWalk::State;

  static constexpr float kLeastScore = 1e-9F;

  struct Scratch {
    Child<Cuts> child;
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
  //! memory, so its cost does not grow with the tour. Each lane follows a cycle of its own, both ways at
  //! once. That is one dependent read after another, so the kernel waits for memory more than it computes.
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
        const bool walks = base + team.lane() < found;
        const Arc mine = arcOf(cycles, scratch.starts[walks ? base + team.lane() : base]);
        CycleWalk walk{walks ? State::Walking : State::Over, mine, mine.reversed(), cycles.heightOf(mine)};
        while (children < breeding.tries) {
          const int lane = nextCycle(team, cycles, walk);
          if (lane < 0) break;
          const int start = scratch.starts[base + lane];
          const int edges = team.shuffle(walk.edges, lane);
          const std::int64_t gain = noteCycle(team, cycles, start, edges, scratch.child);
          if (gain < floorAt(start / 2) || gain >= SpaceMetric::kBarrier) continue;

          const Merit merit = breed(team, tour, start, edges, static_cast<int>(gain), scratch.child);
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

  KS_PORTABLE static Arc arcOf(const Cycles& cycles, int start) {
    const Links links = cycles.parent[start / 2];
    return {start / 2, start % 2 == 0 ? links.one : links.other};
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

  /// The first lane whose walk closes, or -1 if none does. The lanes walk only until that is known.
  template <class Team>
  KS_PORTABLE int nextCycle(const Team& team, const Cycles& cycles, CycleWalk& walk) const {
    for (;;) {
      const unsigned left = team.ballot(walk.state != State::Over);
      if (left == 0) return -1;
      const int first = firstLane(left);
      if ((team.ballot(walk.state == State::Closed) >> first & 1) != 0) {
        if (team.lane() == first) walk.state = State::Over;
        return first;
      }
      if (walk.state == State::Walking) walk.step(cycles, breeding.longestCycle);
    }
  }

  /// Notes the two sites of each of the parent's edges, in arrays that the child does not need yet. Returns
  /// what the exchange for the mate's edges gains.
  template <class Team>
  KS_PORTABLE std::int64_t noteCycle(const Team& team, const Cycles& cycles, int start, int edges,
                                     Child<Cuts>& child) const {
    int* froms = child.loopSites.data();
    int* tos = child.splice.cuts.data();
    forLanes(team, 2, [&](int way) {  // two lanes go half way round each
      const bool back = way == 1;
      Arc arc = arcOf(cycles, start);
      if (back) {
        arc = arc.reversed();
      } else {
        froms[0] = arc.from;
        tos[0] = arc.to;
      }
      KS_NO_UNROLL
      for (int steps = 1; 2 * steps + way <= edges; ++steps) {
        arc = cycles.after(arc);
        const int edge = back ? edges - steps : steps;
        froms[edge] = back ? arc.to : arc.from;
        tos[edge] = back ? arc.from : arc.to;
      }
    });
    team.sync();
    std::int64_t gain = 0;
    forLanes(team, edges, [&](int edge) {
      gain += land.distance(froms[edge], tos[edge]) - land.distance(tos[edge], froms[wrap(edge + 1, edges)]);
    });
    team.sync();
    return teamSum(team, gain);
  }

  /// Makes a child of the cycle that has just been noted.
  template <class Team>
  KS_PORTABLE Merit breed(const Team& team, int tour, int start, int edges, int gain,
                          Child<Cuts>& child) const {
    const Chain<int> chain = tours.chain(tour);
    auto& splice = child.splice;

    int* unsorted = child.loopSites.data();
    forLanes(team, edges, [&](int edge) {
      unsorted[edge] =
          cutBetween(chain.position[unsorted[edge]], chain.position[splice.cuts[edge]], land.size);
    });
    team.sync();
    const auto nextOnCycle = [edges](int end) { return wrap(((end - 1) ^ 1) + 1, 2 * edges); };
    sortCuts(team, unsorted, edges, nextOnCycle, child.loopOf.data(), splice);

    const LoopJoiner<Metric, Cuts> joiner{
        land, chain.order, chain.position, breeding.sample, scramble(key, start), child};
    if (!joiner.joinAll(team, floorAt(start / 2), gain) || gain < (breeding.drift == Drift::Never ? 1 : 0))
      return {};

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
    if (gain == 0)
      return loss < 0 || breeding.drift == Drift::Always ? Merit{splice.count, 0, kLeastScore} : Merit{};
    return {splice.count, gain, static_cast<float>(gain) / static_cast<float>(std::max(loss, 1))};
  }

  template <class Team>
  KS_PORTABLE static void handIn(const Team& team, const SpliceOf<Cuts>& splice, Splice& patch) {
    forLanes(team, splice.count, [&](int cut) { patch.cuts[cut] = splice.cuts[cut]; });
    forLanes(team, 2 * splice.count, [&](int end) { patch.joined[end] = splice.joined[end]; });
  }
};

}  // namespace ks::tour
