#pragma once

#include "gpu/tour/kernels/tours.h"

namespace ks::tour {

inline constexpr int kMostCuts = 768;
inline constexpr int kFewCuts = 160;  ///< enough for a child of a short cycle

/// The last of `count` sorted cuts that lies before `position`, going round the tour.
KS_PORTABLE int lastCutBefore(const int* cuts, int count, int position) {
  int low = 0;
  KS_NO_UNROLL
  for (int left = count; left > 1;) {
    const int half = left >> 1;
    low += cuts[low + half] < position ? half : 0;
    left -= half;
  }
  return cuts[low] < position ? low : count - 1;
}

/// A change to a tour that costs nothing for the sites it leaves alone: where the tour is cut, and which
/// loose ends are then joined.
///
/// Cut k lies between position `cuts[k]`, which is end 2k, and the next position, which is end 2k + 1.
/// Segment k runs from there to the next cut. The members that speak of segments need the cuts in order.
template <int Cuts>
struct SpliceOf {
  using End = std::uint16_t;

  int count;
  std::array<int, Cuts> cuts;
  std::array<End, std::size_t{2} * Cuts> joined;

  KS_PORTABLE int positionOf(int end, int size) const {
    const int position = cuts[end >> 1] + (end & 1);
    return position < size ? position : 0;
  }
  KS_PORTABLE int segmentAt(int position) const { return lastCutBefore(cuts.data(), count, position); }
  KS_PORTABLE int segmentOf(int end) const { return end == 0 ? count - 1 : (end - 1) >> 1; }
  KS_PORTABLE int lastEndOf(int segment) const { return segment + 1 < count ? 2 * segment + 2 : 0; }

  KS_PORTABLE int otherEnd(int end) const {
    return (end & 1) != 0 ? lastEndOf(end >> 1) : 2 * segmentOf(end) + 1;
  }

  KS_PORTABLE int lengthOf(int segment, int size) const {
    return (segment + 1 < count ? cuts[segment + 1] : cuts[0] + size) - cuts[segment];
  }

  KS_PORTABLE void join(int end, int other) {
    joined[end] = static_cast<End>(other);
    joined[other] = static_cast<End>(end);
  }
};

using Splice = SpliceOf<kMostCuts>;

/// A position and one bit: whether something there faces backwards.
KS_PORTABLE int facing(int position, bool backwards) {
  return 2 * position + (backwards ? 1 : 0);
}

/// The cut between two adjacent positions, facing backwards if `from` is the later one.
KS_PORTABLE int cutBetween(int from, int to, int size) {
  return wrap(from + 1, size) == to ? facing(from, false) : facing(to, true);
}

/// Builds a splice from `count` results of `cutBetween` in any order, whose ends are joined as `partner(end)`
/// says. `renamed` is room for `count` values.
template <class Team, class Partner, int Cuts>
KS_PORTABLE void sortCuts(const Team& team, const int* unsorted, int count, const Partner& partner,
                          Splice::End* renamed, SpliceOf<Cuts>& splice) {
  forLanes(team, count, [&](int cut) {
    const int mine = unsorted[cut];
    int before = 0;
    for (int other = 0; other < count; ++other) before += unsorted[other] < mine ? 1 : 0;
    splice.cuts[before] = mine / 2;
    renamed[cut] = static_cast<Splice::End>(2 * before + mine % 2);
  });
  if (team.lane() == 0) splice.count = count;
  team.sync();
  const auto rename = [renamed](int end) { return static_cast<Splice::End>(renamed[end >> 1] ^ (end & 1)); };
  forLanes(team, 2 * count, [&](int end) { splice.joined[rename(end)] = rename(partner(end)); });
  team.sync();
}

/// What a patch is worth.
struct Merit {
  int cuts;  ///< 0: there is no patch
  int gain;
  float score;  ///< the highest is tried first
};

/// The patches that one launch proposes: `perTour` for each tour of its batch. Their cuts need not be in
/// order.
struct Patches {
  Splice* splices;
  Merit* merits;
  int perTour;
};

/// The sites that each of a tour's patches starts from: slices of `sites`, one after the other from `offset`.
struct Slices {
  int offset;
  int sites;

  KS_PORTABLE int siteOf(int slice, int index, int size) const {
    return (offset + slice * sites + index) % size;
  }
};

}  // namespace ks::tour
