#pragma once

#include <limits>

#include "gpu/tour/kernels/splice.h"

namespace ks::tour {

/// A child of a tour that is never built: a splice, and the loops that it falls into.
template <int Cuts>
struct Child {
  static constexpr Splice::End kNoLoop = 0xFFFF;

  SpliceOf<Cuts> splice;
  std::array<Splice::End, Cuts> loopOf;  ///< by segment
  std::array<int, Cuts> loopSites;       ///< by loop; 0 once it has been joined to another
};

/// Each lane brings `count` items, and all are dealt out evenly. The lanes call `body(owner, index, real)`
/// together, each for item `index` of lane `owner`; `real` is false for a lane that has none this time.
template <class Team, class Body>
KS_PORTABLE void dealOut(const Team& team, int count, const Body& body) {
  if (team.ballot(count > 0) == 0) return;
  const int end = teamScan(team, count);
  const int total = team.shuffle(end, team.lanes() - 1);
  for (int base = 0; base < total; base += team.lanes()) {
    const int item = base + team.lane();
    int owner = 0;
    for (int reach = team.lanes() / 2; reach > 0; reach /= 2)
      owner += team.shuffle(end, owner + reach - 1) <= item ? reach : 0;
    body(owner, item - team.shuffle(end - count, owner), item < total);
  }
}

/// Joins a child's loops into one tour: again and again the smallest to another, by the cheapest exchange of
/// two edges between near sites.
template <class Metric, int Cuts>
struct LoopJoiner {
  static constexpr int kNone = std::numeric_limits<int>::max();

  /// Removes an edge on one side of each of two positions, and joins the two.
  struct Exchange {
    int cost = kNone;
    int inside = 0;  ///< both are `facing` their edge
    int outside = 0;
  };

  const Landscape<Metric, int>& land;
  const int* order;
  const int* position;
  int sample;  ///< a larger loop is searched at so many of its sites
  std::uint32_t key;
  Child<Cuts>& child;

  /// Takes the cost off `gain`. Gives up, and returns false, once that has fallen below `floor`.
  template <class Team>
  KS_PORTABLE bool joinAll(const Team& team, int floor, int& gain) const {
    const int loops = findLoops(team);
    for (int left = loops; left > 1; --left) {
      if (child.splice.count + 2 > Cuts) return false;
      std::int64_t least = std::numeric_limits<std::int64_t>::max();
      forLanes(team, loops, [&](int loop) {
        if (child.loopSites[loop] > 0)
          least = std::min(least, std::int64_t{child.loopSites[loop]} << 16 | loop);
      });
      const auto smallest = static_cast<int>(teamMin(team, least) & 0xFFFF);

      const Exchange exchange = cheapestExchange(team, smallest);
      if (exchange.cost > gain - floor) return false;
      gain -= exchange.cost;
      carryOut(team, smallest, exchange);
    }
    return true;
  }

  template <class Team>
  KS_PORTABLE int findLoops(const Team& team) const {
    const auto& splice = child.splice;
    forLanes(team, splice.count, [&](int segment) { child.loopOf[segment] = Child<Cuts>::kNoLoop; });
    team.sync();
    int loops = 0;
    KS_NO_UNROLL
    for (int first = 0; first < splice.count && team.lane() == 0; ++first) {
      if (child.loopOf[first] != Child<Cuts>::kNoLoop) continue;
      int sites = 0;
      int end = 2 * first + 1;
      do {
        child.loopOf[splice.segmentOf(end)] = static_cast<Splice::End>(loops);
        sites += splice.lengthOf(splice.segmentOf(end), land.size);
        end = splice.joined[splice.otherEnd(end)];
      } while (end != 2 * first + 1);
      child.loopSites[loops++] = sites;
    }
    team.sync();
    return team.shuffle(loops, 0);
  }

  /// The loose end on that side of a position in `segment`, or -1 if the tour is not cut there.
  KS_PORTABLE int endAt(int at, bool backwards, int segment) const {
    const int end = backwards ? 2 * segment + 1 : child.splice.lastEndOf(segment);
    return child.splice.positionOf(end, land.size) == at ? end : -1;
  }

  KS_PORTABLE int siteBeside(int at, bool backwards, int segment) const {
    const int end = endAt(at, backwards, segment);
    return order[end >= 0 ? child.splice.positionOf(child.splice.joined[end], land.size)
                          : wrap(backwards ? at - 1 : at + 1, land.size)];
  }

  template <class Team>
  KS_PORTABLE Exchange cheapestExchange(const Team& team, int loop) const {
    const auto& splice = child.splice;
    const int stride = divideUp(child.loopSites[loop], sample);
    const int phase = static_cast<int>(scramble(key, splice.count) % stride);
    Exchange best;
    for (int base = 0; base < splice.count; base += team.lanes()) {
      // Both ends of a segment are always tried, and every stride-th site between them.
      const int mine = base + team.lane();
      const int sites =
          mine < splice.count && child.loopOf[mine] == loop ? splice.lengthOf(mine, land.size) : 0;
      const int picks = stride == 1 || sites == 0 ? sites : 2 + (sites + stride - 1 - phase) / stride;
      dealOut(team, picks, [&](int owner, int pick, bool real) {
        const int segment = base + owner;
        const int length = team.shuffle(sites, owner);
        const int along = stride == 1 ? pick : (pick < 2 ? pick * (length - 1) : phase + (pick - 2) * stride);
        tryNeighbours(team, segment, real ? along : -1, length, best);
      });
    }
    const int cost = teamMin(team, best.cost);
    const int lane = firstLane(team.ballot(best.cost == cost));
    return {cost, team.shuffle(best.inside, lane), team.shuffle(best.outside, lane)};
  }

  /// Each lane brings the site that lies `along` a segment, or -1. Most of its neighbours lie on the same
  /// segment and cannot help, so those that do not are dealt out afresh.
  template <class Team>
  KS_PORTABLE void tryNeighbours(const Team& team, int segment, int along, int length, Exchange& best) const {
    int at = 0;
    int site = 0;
    unsigned elsewhere = 0;
    if (along >= 0) {
      const int first = wrap(child.splice.cuts[segment] + 1, land.size);
      at = wrap(first + along, land.size);
      site = order[at];
      for (int slot = 0; slot < kNeighbours; ++slot) {
        const int nearAt = position[land.neighbours[site * kNeighbours + slot]];
        elsewhere |= (wrap(nearAt - first, land.size) >= length ? 1U : 0U) << slot;
      }
    }
    dealOut(team, countLanes(elsewhere), [&](int owner, int index, bool real) {
      unsigned left = team.shuffle(elsewhere, owner);
      const int ownersSite = team.shuffle(site, owner);
      const int ownersAt = team.shuffle(at, owner);
      const int ownersSegment = team.shuffle(segment, owner);
      if (!real) return;
      KS_NO_UNROLL
      for (int skipped = 0; skipped < index; ++skipped) left &= left - 1;
      tryPair(ownersSite, ownersAt, ownersSegment,
              land.neighbours[ownersSite * kNeighbours + firstLane(left)], best);
    });
  }

  KS_PORTABLE void tryPair(int site, int at, int segment, int near, Exchange& best) const {
    const int nearAt = position[near];
    const int nearSegment = child.splice.segmentAt(nearAt);
    if (child.loopOf[nearSegment] == child.loopOf[segment]) return;

    const std::array own{siteBeside(at, false, segment), siteBeside(at, true, segment)};
    const std::array theirs{siteBeside(nearAt, false, nearSegment), siteBeside(nearAt, true, nearSegment)};
    const std::array theirLengths{land.distance(near, theirs[0]), land.distance(near, theirs[1])};
    const int bridge = land.distance(site, near);
    for (int side = 0; side < 2; ++side) {
      const int opened = bridge - land.distance(site, own[side]);
      for (int nearSide = 0; nearSide < 2; ++nearSide) {
        const int cost = opened - theirLengths[nearSide] + land.distance(own[side], theirs[nearSide]);
        if (cost < best.cost) best = {cost, facing(at, side == 1), facing(nearAt, nearSide == 1)};
      }
    }
  }

  template <class Team>
  KS_PORTABLE void carryOut(const Team& team, int loop, const Exchange& exchange) const {
    auto& splice = child.splice;
    // The second cut may renumber the first one's ends.
    int inside = 0;
    int outside = 0;
    KS_NO_UNROLL
    for (int turn = 0; turn < 2; ++turn) {
      const int before = splice.count;
      outside = cutOpen(team, turn == 0 ? exchange.inside : exchange.outside);
      inside = turn == 0 ? outside : inside + (splice.count > before && inside >> 1 >= outside >> 1 ? 2 : 0);
    }
    const Splice::End into = child.loopOf[splice.segmentOf(outside)];
    team.sync();

    forLanes(team, splice.count, [&](int segment) {
      if (child.loopOf[segment] == loop) child.loopOf[segment] = into;
    });
    if (team.lane() == 0) {
      splice.join(splice.joined[inside], splice.joined[outside]);
      splice.join(inside, outside);
      child.loopSites[into] += child.loopSites[loop];
      child.loopSites[loop] = 0;
    }
    team.sync();
  }

  /// Makes sure that there is a cut at the edge which a position faces, and returns the loose end at that
  /// position. A new cut is joined to itself.
  template <class Team>
  KS_PORTABLE int cutOpen(const Team& team, int edge) const {
    auto& splice = child.splice;
    const int segment = splice.segmentAt(edge / 2);
    if (const int end = endAt(edge / 2, edge % 2 == 1, segment); end >= 0) return end;
    const int cut = wrap(edge / 2 - edge % 2, land.size);
    const int count = splice.count;
    const int slot = cut < splice.cuts[0] ? 0 : segment + 1;
    const Splice::End loop = child.loopOf[segment];

    // The later cuts move up by one, starting from the top.
    KS_NO_UNROLL
    for (int top = count - 1; top >= 0; top -= team.lanes()) {
      const int from = std::max(top - team.lane(), 0);
      const int to = from + (from >= slot ? 1 : 0);
      const auto renamed = [slot](int end) {
        return static_cast<Splice::End>(end + (end >= 2 * slot ? 2 : 0));
      };
      const int moved = splice.cuts[from];
      const int fromEnd = 2 * from;
      const int toEnd = 2 * to;
      const std::array kept{renamed(splice.joined[fromEnd]), renamed(splice.joined[fromEnd + 1]),
                            child.loopOf[from]};
      team.sync();
      if (top >= team.lane()) {
        splice.cuts[to] = moved;
        splice.joined[toEnd] = kept[0];
        splice.joined[toEnd + 1] = kept[1];
        child.loopOf[to] = kept[2];
      }
      team.sync();
    }
    if (team.lane() == 0) {
      splice.count = count + 1;
      splice.cuts[slot] = cut;
      splice.join(2 * slot, 2 * slot + 1);
      child.loopOf[slot] = loop;
    }
    team.sync();
    return 2 * slot + edge % 2;
  }
};

}  // namespace ks::tour
