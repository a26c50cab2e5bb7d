#pragma once

#include "gpu/tour/kernels/tours.h"

// Annealing one tour in many places at once.
//
// A *cell* is a few hundred sites that follow each other on a Hilbert curve. The tour passes through it
// several times, and each pass is a *fragment*. A warp strings the fragments together in tour order and
// anneals them in shared memory. As long as every fragment keeps its two ends, all cells can do so at the
// same time and the whole is still one tour. Fragments change their lengths, so a prefix sum then gives every
// site its new position.

namespace ks::tour {

inline constexpr int kCellSites = 256;

/// Within a cell each number of a move fits a byte, so one shuffle can broadcast it. The gain is left behind.
KS_PORTABLE int packMove(const Move& move) {
  return move.reversed << 24 | move.start << 16 | move.first << 8 | move.second;
}

KS_PORTABLE Move unpackMove(int packed) {
  return {packed >> 24, packed >> 16 & 0xFF, packed >> 8 & 0xFF, packed & 0xFF};
}

/// A Hilbert order of the sites and its inverse. Cells are cut from it, starting at `offset`.
struct Partition {
  const int* order;
  const int* rank;
  int offset;
};

template <class Metric>
struct AnnealCells {
  using Index = std::uint8_t;

  /// By a site's number within the cell.
  struct Scratch {
    std::array<typename Metric::Point, kCellSites> points;
    std::array<float, kCellSites> spacing;
    union {                                // the less a cell takes, the more of them a multiprocessor holds
      std::array<int, kCellSites> inTour;  ///< its position in the tour, until the sites are sorted
      std::array<Index, std::size_t{kCellSites} * kNeighbours> neighbours;
    };
    std::array<Index, kCellSites> order, position;
    std::array<Index, kCellSites> head;  ///< the first site of its fragment
  };

  Landscape<Metric, int> whole;
  Tours tours;
  Batch batch;
  Partition partition;
  int* fragmentLengths;  ///< at the old position of each fragment's last site; 0 elsewhere
  int proposals;         ///< in each cell
  float heat;
  std::uint32_t key;

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& cell) const {
    const int tour = batch.first + task % batch.count;
    const std::int64_t number = task / batch.count;
    const int cells = divideUp(tours.size, kCellSites);
    const auto from = static_cast<int>(number * tours.size / cells);
    const int size = static_cast<int>((number + 1) * tours.size / cells) - from;
    const int first = wrap(from + partition.offset, tours.size);

    findFragments(team, tour, first, size, cell);
    load(team, first, size, cell);
    anneal(team, tour, size, scramble(key, task), cell);

    // Each site notes where its fragment began, and how far along it the site now lies.
    const int* inTour = tours.chain(tour).position;
    forLanes(team, size, [&](int local) {
      const int at = cell.position[local];
      const int head = cell.head[local];
      const int along = at - cell.position[head];
      const bool last = at + 1 == size || cell.head[cell.order[at + 1]] != head;
      const int site = siteOf(first, local);
      tours.links[tours.base(tour) + site] = {inTour[siteOf(first, head)], along};
      fragmentLengths[tours.base(tour) + inTour[site]] = last ? along + 1 : 0;
    });
  }

  KS_PORTABLE int siteOf(int first, int local) const {
    return partition.order[wrap(first + local, tours.size)];
  }

  template <class Team>
  KS_PORTABLE void load(const Team& team, int first, int size, Scratch& cell) const {
    // A neighbour outside the cell is replaced by the site itself, which `propose` rejects.
    forLanes(team, size, [&](int local) {
      const int site = siteOf(first, local);
      cell.points[local] = whole.distance.points[site];
      cell.spacing[local] = whole.spacing[site];
      for (int slot = 0; slot < kNeighbours; ++slot) {
        const int other =
            wrap(partition.rank[whole.neighbours[site * kNeighbours + slot]] - first, tours.size);
        cell.neighbours[local * kNeighbours + slot] = static_cast<Index>(other < size ? other : local);
      }
    });
    team.sync();
  }

  template <class Team>
  KS_PORTABLE void findFragments(const Team& team, int tour, int first, int size, Scratch& cell) const {
    forLanes(team, size,
             [&](int local) { cell.inTour[local] = tours.chain(tour).position[siteOf(first, local)]; });
    team.sync();

    // Sort by position in the tour: each site counts those before it.
    forLanes(team, size, [&](int local) {
      const int mine = cell.inTour[local];
      int before = 0;
      for (int other = 0; other < size; ++other) before += cell.inTour[other] < mine ? 1 : 0;
      cell.position[local] = static_cast<Index>(before);
      cell.order[before] = static_cast<Index>(local);
    });
    team.sync();

    // A fragment begins wherever the positions jump.
    int latestHead = 0;
    for (int base = 0; base < size; base += team.lanes()) {
      const int at = base + team.lane();
      const unsigned heads = team.ballot(at > 0 && at < size &&
                                         cell.inTour[cell.order[at - 1]] + 1 != cell.inTour[cell.order[at]]);
      const unsigned behind = heads & ((2U << team.lane()) - 1);
      if (at < size)
        cell.head[cell.order[at]] = cell.order[behind != 0 ? base + lastLane(behind) : latestHead];
      if (heads != 0) latestHead = base + lastLane(heads);
    }
    team.sync();
  }

  //! @card "anneal cells" cuda
  //! Each warp loads a cell of up to 256 near cities into shared memory and anneals the pieces of the tour
  //! that cross it. The pieces keep their ends, so all cells can change at once and still make one tour. The
  //! 32 lanes try 32 moves together, and carry out the first that is accepted. A city's number within a cell
  //! fits in a byte, which lets many cells share a multiprocessor.
  //! @move 24 operations: the random allowance and two distances in the plane, which is the least that a move
  //! needs
  //! @card "anneal cells" cpu
  //! The card's kernel, run with one lane in place of 32. A core copies a cell of up to 256 near cities into
  //! a few kilobytes, and anneals the pieces of the tour that cross it. That fits the first-level cache
  //! however large the tour is, and no reversal is longer than a cell. Look-ups and branches set the pace,
  //! not arithmetic.
  //! @move 24 operations: the random allowance and two distances in the plane, which is the least that a move
  //! needs
  /// As in the `warp` kernel, the lanes try the next sites at once, and all carry out the first move
  /// accepted.
  template <class Team>
  KS_PORTABLE void anneal(const Team& team, int tour, int size, std::uint32_t cellKey, Scratch& cell) const {
    Landscape<Metric, Index> land{whole.distance, cell.neighbours.data(), cell.spacing.data(), size};
    land.distance.points = cell.points.data();
    const Chain<Index> chain{cell.order.data(), cell.position.data()};

    std::int64_t gain = 0;
    int tried = 0;
    int accepted = 0;
    int site = static_cast<int>((cellKey % size + team.lane()) % size);
    for (int drawn = 0; drawn < proposals; drawn += team.lanes()) {
      const std::uint32_t sides = scramble(~cellKey, drawn / kWarpSize);
      Move mine = propose(land, chain, site, sides, scramble(cellKey, drawn + team.lane()), heat);
      if (mine.reversed != 0) mine = keepingFragments(mine, size, cell);
      const unsigned passed = team.ballot(mine.reversed != 0);
      const int advance = passed == 0 ? team.lanes() : firstLane(passed) + 1;
      if (passed != 0) {
        const int packed = team.shuffle(packMove(mine), advance - 1);
        if (team.lane() == advance - 1) gain += mine.gain;
        carryOut(team, unpackMove(packed), size, cell);
        ++accepted;
      }
      tried += advance;
      site += advance;
      if (site >= size) site %= size;
    }

    gain = teamSum(team, gain);
    if (team.lane() != 0) return;
    addAtomically(tours.lengths[tour], -gain);
    addAtomically(tours.counters->proposals, tried);
    addAtomically(tours.counters->accepted, accepted);
  }

  KS_PORTABLE static int headAt(const Scratch& cell, int at) { return cell.head[cell.order[at]]; }

  /// The move with the array's two ends in its rest, or none if a fragment would lose an end. All cuts must
  /// lie within fragments, and a segment that holds the end of one may only make way for a segment that holds
  /// none.
  KS_PORTABLE static Move keepingFragments(Move move, int size, const Scratch& cell) {
    const auto within = [&](int at) { return at != 0 && headAt(cell, at - 1) == headAt(cell, at); };
    if (!within(move.start) || !within(wrap(move.start + move.first, size)) ||
        !within(wrap(move.start + move.first + move.second, size)))
      return {};
    KS_NO_UNROLL
    while (move.start + move.first + move.second >= size) move = renameSegments(move, size);

    const int middle = headAt(cell, move.start + move.first);
    const int holding = (headAt(cell, move.start) != middle ? Move::kFirst : 0) |
                        (headAt(cell, move.start + move.first + move.second) != middle ? Move::kSecond : 0);
    const int turned = (move.reversed & Move::kRest) != 0 ? ~move.reversed : move.reversed;
    return (holding & turned) != 0 || holding == (Move::kFirst | Move::kSecond) ? Move{} : move;
  }

  template <class Team>
  KS_PORTABLE static void carryOut(const Team& team, const Move& move, int size, Scratch& cell) {
    const int before = headAt(cell, move.start - 1);
    const int after = headAt(cell, move.start + move.first + move.second);
    const bool secondMoves = before != headAt(cell, move.start + move.first);
    team.sync();

    // A segment that crosses into another fragment takes that one's head.
    if (before != after && (move.reversed & Move::kRest) != 0) {
      const int from = move.start + (secondMoves ? move.first : 0);
      forLanes(team, secondMoves ? move.second : move.first, [&](int index) {
        cell.head[cell.order[from + index]] = static_cast<Index>(secondMoves ? before : after);
      });
      team.sync();
    }
    reverseSegments(move, size, [&](int start, int length) {
      reverseShare<Index>({cell.order.data(), cell.position.data()}, size, start, length, team.lane(),
                          team.lanes());
      team.sync();
    });
  }
};

//! @card "sum fragments" both
//! Annealing changes the lengths of the tour's pieces, and this prefix sum finds where each now begins. It
//! runs twice: within stretches of 1,024 values, and then over their totals. There is one whole-number
//! addition for each value that it moves.
/// An exclusive prefix sum within each stretch of `stretchSize` values, which also gives the stretch's total.
/// Run again on the totals, it finishes a prefix sum over each whole row.
struct SumStretches {
  using Scratch = NoScratch;

  int* values;
  int rowSize;
  int stretchSize;
  int* totals;  ///< or null

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& /*scratch*/) const {
    const int perRow = divideUp(rowSize, stretchSize);
    const int first = task % perRow * stretchSize;
    const int end = first + stretchSize < rowSize ? first + stretchSize : rowSize;
    int* row = values + static_cast<std::size_t>(task / perRow) * rowSize;
    int total = 0;
    for (int base = first; base < end; base += team.lanes()) {
      const int index = base + team.lane();
      const int value = index < end ? row[index] : 0;
      const int sum = teamScan(team, value);
      if (index < end) row[index] = total + sum - value;
      total += team.shuffle(sum, team.lanes() - 1);
    }
    if (totals != nullptr && team.lane() == 0) totals[task] = total;
  }
};

//! @card "rebuild tours" both
//! Puts each city where its piece of the tour now begins, plus its place in the piece. No city waits for
//! another, but the writes to the tour are scattered.
/// Puts each site where its fragment now begins, plus its place in the fragment.
struct RebuildTours {
  using Scratch = NoScratch;

  Tours tours;
  Batch batch;
  const int* fragmentStarts;  ///< within their stretch
  const int* stretchStarts;   ///< for the batch's tours only
  int turn;                   ///< moves position 0, where a fragment always ends

  template <class Team>
  KS_PORTABLE void operator()(const Team& team, int task, Scratch& /*scratch*/) const {
    const Stretch stretch(tours.size, batch, task);
    const Chain<int> chain = tours.chain(stretch.tour);
    const int* stretches = stretchStarts + (task - stretch.first / Stretch::kSites);
    forLanes(team, stretch.count, [&](int index) {
      const int site = stretch.first + index;
      const auto [began, along] = tours.links[tours.base(stretch.tour) + site];
      const int start = stretches[began / Stretch::kSites] + fragmentStarts[tours.base(stretch.tour) + began];
      const int at = wrap(start + along + turn, tours.size);
      chain.position[site] = at;
      chain.order[at] = site;
    });
  }
};

}  // namespace ks::tour
