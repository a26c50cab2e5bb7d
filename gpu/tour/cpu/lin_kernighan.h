#pragma once

#include <span>
#include <utility>

#include "gpu/tour/cpu/part.h"

namespace ks::tour {

/// Lin and Kernighan's search, with a 3-opt move as its step. Removing an edge (t1, t2) leaves a path. If no
/// move from its loose end gains, the search takes the one that comes nearest, and goes on from the new end.
///
/// Most searches gain nothing, so the steps are not carried out on the tour. Each is noted as a map from old
/// offsets on the path to new ones, and the few offsets that are needed are passed through the maps.
template <class Metric>
class LinKernighan {
 public:
  static constexpr int kMostDepth = 40;
  static constexpr int kMostReversals = 3 * kMostDepth;

  struct Step {
    Move move;                 ///< in offsets from the loose end
    Cost open = Arc::kFixed;   ///< the gain so far, before closing
    std::array<int, 5> sites;  ///< t2 to t6; a 2-opt move repeats t4
  };

  explicit LinKernighan(Part<Metric>& part) : part_(part) {}

  /// Searches from a site's link, and goes on from each of the best `Breadth` first steps. Returns the gain,
  /// or 0. The tour is left as it was.
  template <int Breadth>
  Cost search(int t1, Arc link) {
    t1_ = t1;
    origin_ = part_.positionOf(link.site());
    forward_ = part_.siteAt(origin_ - 1) == t1;
    depth_ = 0;
    remove(t1, link.site());
    std::array<Step, Breadth> firsts;
    Cost gain = findSteps(link.site(), link.cost(), firsts);
    if (gain > 0) steps_[depth_++] = firsts[0];
    for (int index = 0; index < Breadth && gain == 0; ++index) gain = follow(firsts[index]);
    restore(0);
    return gain;
  }

  /// Those of the last search, if it gained.
  std::span<const Step> steps() const { return std::span(steps_).first(depth_); }

  /// How many moves have been weighed since the last call.
  std::int64_t takeMoves() { return std::exchange(moves_, 0); }

 private:
  /// A site at offset k has the *faces* 2k, towards the loose end, and 2k + 1. A step moves the faces before
  /// `end` in two runs, each of which it may turn round.
  struct Map {
    int middle, end;
    std::array<int, 2> turn, shift;  ///< `turn` is 0 or ~0

    int operator()(int face) const {
      const int moved = face < middle ? (face ^ turn[0]) + shift[0] : (face ^ turn[1]) + shift[1];
      return face < end ? moved : face;
    }
  };

  static Map mapOf(const Move& move) {
    Map map{2 * move.first, 2 * (move.first + move.second), {}, {}};
    const std::array bounds{map.middle, map.middle + map.end};
    for (int run = 0; run < 2; ++run) {
      const int turned = -(move.reversed >> run & 1);
      const bool all = (move.reversed & Move::kRest) != 0;
      map.turn[run] = all ? ~turned : turned;
      map.shift[run] = all ? map.end - (turned & bounds[run]) : turned & bounds[run];
    }
    return map;
  }

  /// The face that `site` turns to the site beside it, after the steps so far.
  int faceOf(int site, int beside) const {
    const auto offsetOf = [this](int of) {
      const int ahead = forward_ ? part_.positionOf(of) - origin_ : origin_ - part_.positionOf(of);
      return ahead < 0 ? ahead + part_.size() : ahead;
    };
    int face = 2 * offsetOf(site) + (offsetOf(beside) > offsetOf(site) ? 1 : 0);
    for (int step = 0; step < depth_; ++step) face = maps_[step](face);
    return face;
  }

  /// Marks an edge as fixed, since whatever has taken its place may not be removed again.
  void remove(int a, int b) {
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      Arc& link = part_[from].linkTo(to);
      marks_[marked_++] = {&link, std::exchange(link, Arc(to, Arc::kFixed))};
    }
  }

  void restore(int kept) {
    for (; marked_ > kept; --marked_) *marks_[marked_ - 1].first = marks_[marked_ - 1].second;
  }

  Cost follow(const Step& first) {
    for (std::array next{first}; next[0].open != Arc::kFixed && depth_ + 1 < kMostDepth;) {
      const Step& step = steps_[depth_] = next[0];
      maps_[depth_++] = mapOf(step.move);
      remove(step.sites[1], step.sites[2]);
      remove(step.sites[3], step.sites[4]);
      if (const Cost gain = findSteps(step.sites[4], step.open, next); gain > 0) {
        steps_[depth_++] = next[0];
        return gain;
      }
    }
    depth_ = 0;
    restore(2);
    return 0;
  }

  /// Calls `visit(site, link, gain)` for each edge to add at `end` that `open` pays for, and each edge to
  /// remove after it, until a call returns true.
  template <class Visit>
  bool forEachExchange(int end, Cost open, const Visit& visit) {
    for (const Arc added : part_[end].candidates) {
      if (added.cost() >= open) break;
      if (added.site() == t1_ || part_[end].linksTo(added.site())) continue;
      moves_ += 2;
      for (const Arc removed : part_[added.site()].links) {
        if (removed.removable() && visit(added.site(), removed.site(), open - added.cost() + removed.cost()))
          return true;
      }
    }
    return false;
  }

  //! @card "search locally" cpu
  //! Each core copies some thousands of near cities out of a tour, and improves that part by Lin and
  //! Kernighan's search, which chains 3-opt moves from an edge until the tour is shorter. Then it kicks the
  //! part out of shape, searches again, and keeps the result unless it is longer. A part fits the cache, but
  //! each step depends on the last and branches often, so the vector units have little to do.
  //! @move 7 operations: one distance in the plane, which is the least that a move needs
  /// Returns the gain of the first move that has one, and puts it first in `best`. Failing that, `best` has
  /// the moves that leave the most gain open. The sites are named as in `Bearing`.
  template <std::size_t Breadth>
  Cost findSteps(int t2, Cost open, std::array<Step, Breadth>& best) {
    const Bearing<int> path{{}, part_.size(), 0, true};
    for (Step& step : best) step.open = Arc::kFixed;
    Cost gain = 0;
    const bool gains = forEachExchange(t2, open, [&](int t3, int t4, Cost afterT4) {
      const int third = faceOf(t3, t4);
      const int a = third / 2;
      const bool t4Before = third % 2 == 0;
      if (a < 2) return false;
      gain = t4Before ? afterT4 - part_.cost(t4, t1_) : 0;
      if (gain > 0) {
        best[0] = {path.twoOpt(a, 0), 0, {t2, t3, t4, t4, t4}};
        return true;
      }
      return forEachExchange(t4, afterT4, [&](int t5, int t6, Cost afterT6) {
        gain = afterT6 - part_.cost(t6, t1_);
        if (gain <= 0 && afterT6 <= std::max(best.back().open, part_[t6].candidates[0].cost())) return false;
        const int fifth = faceOf(t5, t6);
        const int b = fifth / 2;
        const bool t6After = fifth % 2 == 1;
        if ((t4Before && t6After != (b < a)) || !path.closes(a, t4Before, b, t6After)) return false;
        std::size_t rank = gain > 0 ? 0 : Breadth - 1;
        for (; rank > 0 && best[rank - 1].open < afterT6; --rank) best[rank] = best[rank - 1];
        best[rank] = {path.threeOpt(a, t4Before, b, t6After, 0), afterT6, {t2, t3, t4, t5, t6}};
        return gain > 0;
      });
    });
    return gains ? gain : 0;
  }

  Part<Metric>& part_;
  int t1_ = 0;
  int origin_ = 0;  ///< the position of the first t2
  bool forward_ = true;
  int depth_ = 0;
  int marked_ = 0;
  std::int64_t moves_ = 0;
  std::array<Step, kMostDepth> steps_;
  std::array<Map, kMostDepth> maps_;
  std::array<std::pair<Arc*, Arc>, std::size_t{4} * kMostDepth> marks_;
};

}  // namespace ks::tour
