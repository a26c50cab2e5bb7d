#pragma once

#include <limits>

#include "gpu/tour/kernels/splice.h"

// Applying many patches to a tour in one pass over its sites.
//
// Each patch gives one tour on its own, but two together may give two loops. So a block tries them one by
// one, best first, following only the ends of their cuts. What it accepts becomes a plan, by which every site
// then moves once.

namespace ks::tour {

inline constexpr int kMostPatches = 256;
inline constexpr int kMostPlanCuts = 1536;

/// The new position of the site that is now at `position`, when its segment is moved. The segment starts just
/// after `cut`, and its first site moves to `landing`. The others keep their distance from that site: ahead
/// of it, or behind it if the segment is reversed.
///
/// `landing` and the result are packed as `facing` does it: twice the position, plus 1 if reversed.
KS_PORTABLE int land(int position, int cut, int landing, int size) {
  const int along = wrap(position - cut - 1, size);
  return facing(wrap(landing / 2 + (landing % 2 == 0 ? along : -along), size), landing % 2 != 0);
}

/// The accepted patches as one permutation: where the tour is cut, and where each segment goes.
struct GraftPlan {
  int count;
  std::array<int, kMostPlanCuts> cuts;      ///< in order
  std::array<int, kMostPlanCuts> landings;  ///< of the site after each cut
  std::array<int, kMostPlanCuts> befores;   ///< the new position of the site before each cut
};

struct ChoosePatches {
  static constexpr int kRejected = std::numeric_limits<int>::max();

  /// The candidates' cuts lie one after the other.
  struct Scratch {
    std::array<Merit, kMostPatches> merits;
    std::array<Splice::End, kMostPatches> ranking;
    std::array<Splice::End, kMostPatches + 1> firstCut;
    int candidates;

    std::array<int, kMostPlanCuts> cuts;                   ///< in the tour as it was
    std::array<int, std::size_t{2} * kMostPlanCuts> ends;  ///< where they are now, `facing`
    std::array<Splice::End, std::size_t{2} * kMostPlanCuts> joined;

    // The candidate that is being tried.
    Splice splice;
    std::array<int, kMostCuts> unsorted;
    std::array<int, kMostCuts> landings;
    std::array<Splice::End, kMostCuts> renamed;
    std::array<Splice::End, std::size_t{2} * kMostCuts> follower;  ///< of each segment, both `facing`
    int origin;  ///< the cut from which the segments are laid; -1 if they make several loops
  };

  Tours tours;
  Batch batch;
  Patches patches;
  int most;           ///< patches for one tour
  EdgeCounts counts;  ///< null while annealing
  GraftPlan* plans;

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& scratch) const {
    loadCandidates(team, task, scratch);

    int accepted = 0;
    int acceptedCuts = 0;
    int changed = 0;  // those that alter the length
    std::int64_t gain = 0;
    int tried = 0;
    for (; tried < scratch.candidates && accepted < most; ++tried) {
      const int first = scratch.firstCut[tried];
      const int count = scratch.firstCut[tried + 1] - first;
      if (tryPatch(team, first, count, scratch)) {
        ++accepted;
        acceptedCuts += count;
        const int own = scratch.merits[scratch.ranking[tried]].gain;
        gain += own;
        changed += own != 0 ? 1 : 0;
      } else {
        forLanes(team, count, [&](int cut) { scratch.cuts[first + cut] = kRejected; });
      }
      team.sync();
    }

    writePlan(team, batch.first + task, scratch.firstCut[tried], scratch, plans[task]);
    if (team.lane() != 0) return;
    plans[task].count = acceptedCuts;
    tours.lengths[batch.first + task] -= gain;
    addAtomically(tours.counters->accepted, changed);
  }

  template <class Team>
  KS_PORTABLE void loadCandidates(const Team& team, int task, Scratch& scratch) const {
    const int firstPatch = task * patches.perTour;
    forLanes(team, patches.perTour,
             [&](int patch) { scratch.merits[patch] = patches.merits[firstPatch + patch]; });
    team.sync();

    // Empty patches have a score of 0, and so come last.
    forLanes(team, patches.perTour, [&](int patch) {
      const float mine = scratch.merits[patch].score;
      int before = 0;
      for (int other = 0; other < patch; ++other) before += scratch.merits[other].score >= mine ? 1 : 0;
      for (int other = patch; other < patches.perTour; ++other)
        before += scratch.merits[other].score > mine ? 1 : 0;
      scratch.ranking[before] = static_cast<Splice::End>(patch);
    });
    team.sync();

    if (team.lane() == 0) {
      int count = 0;
      scratch.firstCut[0] = 0;
      for (; count < std::min(patches.perTour, 2 * most + 2); ++count) {
        const int cuts = scratch.merits[scratch.ranking[count]].cuts;
        if (cuts == 0 || scratch.firstCut[count] + cuts > kMostPlanCuts) break;
        scratch.firstCut[count + 1] = static_cast<Splice::End>(scratch.firstCut[count] + cuts);
      }
      scratch.candidates = count;
    }
    team.sync();

    int candidate = 0;
    forLanes(team, 2 * scratch.firstCut[scratch.candidates], [&](int end) {
      while (2 * scratch.firstCut[candidate + 1] <= end) ++candidate;
      const int firstEnd = 2 * scratch.firstCut[candidate];
      const Splice& splice = patches.splices[firstPatch + scratch.ranking[candidate]];
      const int position = splice.positionOf(end - firstEnd, tours.size);
      if (end % 2 == 0) scratch.cuts[end / 2] = position;
      scratch.ends[end] = facing(position, false);
      scratch.joined[end] = static_cast<Splice::End>(firstEnd + splice.joined[end - firstEnd]);
    });
    team.sync();
  }

  //! @card "choose patches" cuda
  //! One block for each tour tries the proposed patches, best first, and keeps those that still leave a
  //! single loop. It follows only the ends of their cuts, in shared memory, so the tour's size does not
  //! matter. The patches must be tried in turn, with barriers between them and a part that one thread does
  //! alone.
  //! @card "choose patches" cpu
  //! Tries each tour's proposed patches, best first, and keeps those that still leave a single loop. It
  //! follows only the ends of their cuts, so the tour's size does not matter. One tour's patches must be
  //! tried in turn, so only different tours can go to different cores.
  /// If the patch still leaves one tour, moves the ends of all candidates as it says.
  template <class Team>
  KS_PORTABLE bool tryPatch(const Team& team, int first, int count, Scratch& scratch) const {
    const int size = tours.size;
    Splice& splice = scratch.splice;

    // An edge that an earlier patch has removed no longer has its ends side by side.
    forLanes(team, count, [&](int index) {
      const int end = 2 * (first + index);
      const int from = scratch.ends[end] / 2;
      const int to = scratch.ends[end + 1] / 2;
      const bool intact = wrap(from + 1, size) == to || wrap(to + 1, size) == from;
      scratch.unsorted[index] = intact ? cutBetween(from, to, size) : -1;
    });
    team.sync();
    int least = 0;
    for (int index = 0; index < count; ++index) least = std::min(least, scratch.unsorted[index]);
    if (least < 0) return false;
    const auto partner = [&](int end) { return scratch.joined[2 * first + end] - 2 * first; };
    sortCuts(team, scratch.unsorted.data(), count, partner, scratch.renamed.data(), splice);

    if (!layOut(team, count, scratch)) return false;

    forLanes(team, 2 * scratch.firstCut[scratch.candidates], [&](int end) {
      const int was = scratch.ends[end];
      const int segment = splice.segmentAt(was / 2);
      scratch.ends[end] = land(was / 2, splice.cuts[segment], scratch.landings[segment], size) ^ was % 2;
    });
    return true;
  }

  /// Lays the segments end to end, and returns whether that took in all of them. The longest stays where it
  /// is. Only one lane can follow the joins, so the others do all that they can before and after.
  template <class Team>
  KS_PORTABLE bool layOut(const Team& team, int count, Scratch& scratch) const {
    const Splice& splice = scratch.splice;
    int* lengths = scratch.unsorted.data();
    forLanes(team, count, [&](int segment) { lengths[segment] = splice.lengthOf(segment, tours.size); });
    forLanes(team, 2 * count, [&](int side) {
      const int entered = splice.joined[wrap((side ^ 1) + 1, 2 * count)];
      scratch.follower[side] = static_cast<Splice::End>(wrap(entered - 1, 2 * count));
    });
    team.sync();

    if (team.lane() == 0) {
      int longest = 0;
      int itsLength = 0;
      for (int segment = 0; segment < count; ++segment) {
        longest = lengths[segment] > itsLength ? segment : longest;
        itsLength = std::max(itsLength, lengths[segment]);
      }
      int laid = 0;
      int side = 2 * longest;
      do {
        const int length = lengths[side >> 1];
        const int next = scratch.follower[side];
        scratch.landings[side >> 1] = 2 * laid + (side & 1);
        laid += length;
        side = next;
      } while (side != 2 * longest);
      scratch.origin = laid == tours.size ? splice.cuts[longest] : -1;
    }
    team.sync();
    if (scratch.origin < 0) return false;

    forLanes(team, count, [&](int segment) {
      const int laid = scratch.landings[segment] / 2;
      const bool backwards = scratch.landings[segment] % 2 == 1;
      scratch.landings[segment] =
          facing(wrap(scratch.origin + laid + (backwards ? lengths[segment] : 1), tours.size), backwards);
    });
    team.sync();
    return true;
  }

  template <class Team>
  KS_PORTABLE void writePlan(const Team& team, int tour, int cuts, const Scratch& scratch,
                             GraftPlan& plan) const {
    const auto siteOf = [&](int end) {
      return tours.chain(tour).order[wrap(scratch.cuts[end / 2] + end % 2, tours.size)];
    };
    forLanes(team, cuts, [&](int cut) {
      const int mine = scratch.cuts[cut];
      if (mine == kRejected) return;
      int before = 0;
      for (int other = 0; other < cut; ++other) before += scratch.cuts[other] <= mine ? 1 : 0;
      for (int other = cut; other < cuts; ++other) before += scratch.cuts[other] < mine ? 1 : 0;
      const int left = 2 * cut;
      plan.cuts[before] = mine;
      plan.befores[before] = scratch.ends[left] / 2;
      plan.landings[before] = scratch.ends[left + 1];

      if (counts.table == nullptr) return;
      addAtomically(counts(siteOf(left), siteOf(left + 1)), -1);
      for (int end = left; end < left + 2; ++end) {
        if (end < scratch.joined[end]) addAtomically(counts(siteOf(end), siteOf(scratch.joined[end])), 1);
      }
    });
  }
};

//! @card "move sites" both
//! Moves every city to the position that the chosen patches give it. One pass applies all of a tour's
//! patches, where a reversal for each could go over the tour many times. Near cities mostly lie on one
//! segment, so the search for it can usually be skipped.
/// Moves every site by its tour's plan. It reads only positions, so it can work in place.
struct FollowPlans {
  using Scratch = NoScratch;

  Tours tours;
  Batch batch;
  const GraftPlan* plans;

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& /*scratch*/) const {
    const Stretch stretch(tours.size, batch, task);
    const GraftPlan& plan = plans[stretch.tour - batch.first];
    const Chain<int> chain = tours.chain(stretch.tour);
    const int count = plan.count;
    if (count == 0) return;

    // Near sites mostly lie on one segment, so the last one found is tried first.
    int cut = 0;
    int nextCut = 0;
    int landing = 0;
    forLanes(team, stretch.count, [&](int index) {
      const int site = stretch.first + index;
      const int was = chain.position[site];
      if (was <= cut || was > nextCut) {
        const int segment = lastCutBefore(plan.cuts.data(), count, was);
        const int round = plan.cuts[segment] < was ? 0 : tours.size;
        cut = plan.cuts[segment] - round;
        nextCut = (segment + 1 < count ? plan.cuts[segment + 1] : plan.cuts[0] + tours.size) - round;
        landing = plan.landings[segment];
      }
      const int now = land(was, cut, landing, tours.size) / 2;
      if (now == was) return;
      chain.position[site] = now;
      chain.order[now] = site;
    });
  }
};

//! @card "mend links" both
//! Renews the two neighbours of each city beside a cut. No other city's have changed, so there is very little
//! to do.
/// Renews the links of the sites beside a plan's cuts.
struct MendLinks {
  using Scratch = NoScratch;

  Tours tours;
  Batch batch;
  const GraftPlan* plans;

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& /*scratch*/) const {
    const int tour = batch.first + task;
    const GraftPlan& plan = plans[task];
    forLanes(team, 2 * plan.count, [&](int end) {
      const int at = end % 2 == 0 ? plan.befores[end / 2] : plan.landings[end / 2] / 2;
      tours.links[tours.base(tour) + tours.chain(tour).order[at]] = tours.linksAt(tour, at);
    });
  }
};

}  // namespace ks::tour
