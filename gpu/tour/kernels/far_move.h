#pragma once

#include "gpu/tour/kernels/splice.h"

namespace ks::tour {

/// Proposes the moves that no cell can make: those that reach far along the tour, or remove an edge that is
/// longer than a cell is wide. Each warp sweeps a slice of the sites, and hands in one accepted move as a
/// patch.
template <class Metric>
struct ProposeFarMoves {
  using Scratch = NoScratch;

  static constexpr int kFarPositions = 30;
  static constexpr float kLongSpacings = 2;

  Landscape<Metric, int> land;
  Tours tours;
  Batch batch;
  Patches patches;
  Slices slices;
  int proposals;  ///< in each slice
  float heat;
  std::uint32_t key;

  //! @card "propose far moves" both
  //! Tries the moves that no cell can make: those that reach far along the tour or remove a long edge. Each
  //! slice of the cities hands in its most urgent accepted move as a patch, and changes nothing itself. It
  //! looks cities up in the whole tour, so its reads are more scattered than a cell's.
  //! @move 24 operations: the random allowance and two distances in the plane, which is the least that a move
  //! needs
  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& /*scratch*/) const {
    const Chain<int> chain = tours.chain(batch.first + task / patches.perTour);
    const std::uint32_t sliceKey = scramble(key, task);
    const int first = slices.siteOf(task % patches.perTour, 0, land.size);

    // Each lane keeps its most urgent move: a large gain comes first, and chance ranks the rest.
    Move kept;
    int urgency = 0;
    int index = team.lane() % slices.sites;
    for (int drawn = 0; drawn < proposals; drawn += team.lanes()) {
      const int site = wrap(first + index, land.size);
      index += team.lanes();
      if (index >= slices.sites) index %= slices.sites;
      const std::uint32_t bits = scramble(sliceKey, drawn + team.lane());
      const Move move = propose(land, chain, site, scramble(~sliceKey, drawn / kWarpSize), bits, heat);
      if (move.reversed == 0) continue;
      const Move spared = sparingTheLongest(move, land.size);
      const bool large = static_cast<float>(move.gain) > kLongSpacings * land.spacing[site];
      const int mine = large ? 256 + move.gain : 1 + static_cast<int>(scramble(bits, 0) % 255);
      if (mine > urgency && (large || spared.first + spared.second > kFarPositions)) {
        kept = move;
        urgency = mine;
      }
    }

    const int most = -teamMin(team, -urgency);
    if (team.lane() != firstLane(team.ballot(urgency == most))) return;
    patches.merits[task] = {most == 0 ? 0 : write(kept, patches.splices[task]), kept.gain,
                            static_cast<float>(most)};
    addAtomically(tours.counters->proposals, proposals);
  }

  /// Returns the number of cuts.
  KS_PORTABLE int write(const Move& move, Splice& splice) const {
    splice.cuts[0] = wrap(move.start - 1, land.size);
    if (move.first == 0 || move.second == 0) {
      splice.cuts[1] = wrap(move.start + move.first + move.second - 1, land.size);
      splice.join(0, 2);
      splice.join(1, 3);
      return 2;
    }
    splice.cuts[1] = wrap(move.start + move.first - 1, land.size);
    splice.cuts[2] = wrap(move.start + move.first + move.second - 1, land.size);

    // Segment k has the ends 2k + 1 and 2k + 2, which trade places if it is reversed.
    const auto endOf = [&move](int segment, int back) {
      return (2 * segment + 1 + (back ^ (move.reversed >> segment & 1))) % 6;
    };
    for (int segment = 0; segment < 3; ++segment) splice.join(endOf(segment, 1), endOf((segment + 1) % 3, 0));
    return 3;
  }
};

}  // namespace ks::tour
