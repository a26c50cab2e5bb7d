#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "gpu/tour/move.h"

namespace ks::tour {

/// The sites that a local search has yet to look at, each at most once.
class SiteQueue {
 public:
  SiteQueue() = default;
  SiteQueue(std::span<int> ring, std::span<bool> waiting) : ring_(ring), waiting_(waiting) {
    std::fill(waiting.begin(), waiting.end(), false);
  }

  bool empty() const { return count_ == 0; }

  void push(int site) {
    if (std::exchange(waiting_[site], true)) return;
    ring_[wrap(first_ + count_++, static_cast<int>(ring_.size()))] = site;
  }

  int pop() {
    const int site = ring_[first_];
    first_ = wrap(first_ + 1, static_cast<int>(ring_.size()));
    --count_;
    waiting_[site] = false;
    return site;
  }

 private:
  std::span<int> ring_;
  std::span<bool> waiting_;
  int first_ = 0;
  int count_ = 0;
};

/// Lin and Kernighan's search, with a 3-opt move as its step. If no move from an edge gains, it makes the one
/// that comes nearest, and searches on from the edge that closed it. A sequence that never gains is undone.
template <class Metric>
class Descent {
 public:
  static constexpr int kMostDepth = 50;

  Descent(const Landscape<Metric, int>& land, const Chain<int>& chain, int depth)
      : land_(land), chain_(chain), depth_(depth) {}

  /// Searches from both edges of a site. Returns the gain, and queues the sites whose edges changed.
  int improve(int site, SiteQueue& queue) {
    for (const int side : {-1, 1}) {
      const int gain = searchFrom(chain_.order[wrap(chain_.position[site] + side, land_.size)], site);
      if (gain <= 0) continue;
      for (int step = 0; step < steps_; ++step) {
        for (const int changed : made_[step].sites) queue.push(changed);
      }
      return gain;
    }
    return 0;
  }

  /// The moves that were weighed, with reversed sites counted as the moves that take as long.
  std::int64_t work() const { return moves_ + reversedSites_ / kReversedSitesPerMove; }
  std::int64_t moves() const { return moves_; }

 private:
  static constexpr int kReversedSitesPerMove = 12;
  static constexpr int kLongestTrial = 1000;  ///< sites that a move may shift before it is known to gain
  static constexpr int kChoices = 6;

  struct Step {
    Move move;     ///< its gain is that of the whole sequence, once closed
    int open = 0;  ///< the gain before closing
    std::array<int, 6> sites{};
  };

  //! @card "search locally" cpu
  //! Lin and Kernighan's search: it chains 3-opt moves from an edge until the tour is shorter, and undoes a
  //! chain that never gains. A queue holds only the cities whose edges have changed, so settled parts cost
  //! nothing. Each step depends on the last and branches often, so a core takes a whole tour, and its vector
  //! units have little to do.
  //! @move 7 operations: one distance in the plane, which is the least that a move needs
  int searchFrom(int t1, int t2) {
    int open = land_.distance(t1, t2);
    for (steps_ = 0; steps_ < depth_;) {
      const Step step = bestStep(t1, t2, open, steps_ + 1 < depth_);
      if (step.move.reversed == 0) break;
      made_[steps_++] = step;
      reverseSegments(step.move, land_.size, [this](int start, int length) { reverse(start, length); });
      if (step.move.gain > 0) return step.move.gain;
      t2 = step.sites.back();
      open = step.open;
    }
    while (steps_ > 0) {
      const Move& move = made_[--steps_].move;
      if ((move.reversed & Move::kRest) != 0) reverse(move.start, move.first + move.second);
      reverseSegments({move.reversed & ~Move::kRest, move.start, move.first, move.second}, land_.size,
                      [this](int start, int length) { reverse(start, length); });
    }
    return 0;
  }

  void reverse(int start, int length) {
    reverseShare(chain_, land_.size, start, length, 0, 1);
    reversedSites_ += length;
  }

  bool wasAdded(int a, int b) const {
    const auto is = [a, b](int from, int to) { return (from == a && to == b) || (from == b && to == a); };
    return std::any_of(made_.begin(), made_.begin() + steps_, [&](const Step& step) {
      return is(step.sites[1], step.sites[2]) || is(step.sites[3], step.sites[4]);
    });
  }

  /// The first move that gains; failing that, and if `mayGoOn`, the one with the most gain left open.
  Step bestStep(int t1, int t2, int open, bool mayGoOn) {
    const int origin = chain_.position[t2];
    const Bearing<int> bearing{chain_, land_.size, origin, chain_.order[wrap(origin - 1, land_.size)] == t1};
    Step best;
    for (const int t3 : std::span(land_.neighbours + std::size_t{kNeighbours} * t2, kNeighbours)) {
      const int afterT3 = open - land_.distance(t2, t3);
      if (afterT3 <= 0) break;
      const int a = bearing.offsetOf(t3);
      if (a < 2 || a > land_.size - 2) continue;
      for (const bool t4Before : {true, false}) {
        const int t4 = bearing.siteAt(t4Before ? a - 1 : a + 1);
        const int afterT4 = afterT3 + land_.distance(t3, t4);
        const int closed = t4Before ? afterT4 - land_.distance(t4, t1) : 0;
        ++moves_;
        if (closed > 0)
          return {sparingTheLongest(bearing.twoOpt(a, closed), land_.size), 0, {t1, t2, t3, t4, t4, t4}};
        if (tryThirdEdges(bearing, {t1, t2, t3, t4}, a, t4Before, afterT4, mayGoOn, best)) return best;
      }
    }
    return best;
  }

  /// Returns true as soon as `best` gains.
  bool tryThirdEdges(const Bearing<int>& bearing, const std::array<int, 4>& sites, int a, bool t4Before,
                     int open, bool mayGoOn, Step& best) {
    const auto [t1, t2, t3, t4] = sites;
    for (const int t5 : std::span(land_.neighbours + std::size_t{kNeighbours} * t4, kChoices)) {
      const int afterT5 = open - land_.distance(t4, t5);
      if (afterT5 <= 0) break;
      const int b = bearing.offsetOf(t5);
      for (const bool t6After : {true, false}) {
        if ((t4Before && t6After != (b < a)) || !bearing.closes(a, t4Before, b, t6After)) continue;
        const int t6 = bearing.siteAt(t6After ? b + 1 : b - 1);
        const int afterT6 = afterT5 + land_.distance(t5, t6);
        const int closed = afterT6 - land_.distance(t6, t1);
        ++moves_;
        if (closed <= 0 && (!mayGoOn || afterT6 <= best.open || closed < -SpaceMetric::kBarrier / 2))
          continue;
        const Move move = sparingTheLongest(bearing.threeOpt(a, t4Before, b, t6After, closed), land_.size);
        if (closed <= 0 && (move.first + move.second > kLongestTrial || wasAdded(t5, t6) || wasAdded(t3, t4)))
          continue;
        best = {move, afterT6, {t1, t2, t3, t4, t5, t6}};
        if (closed > 0) return true;
      }
    }
    return false;
  }

  Landscape<Metric, int> land_;
  Chain<int> chain_;
  int depth_;
  int steps_ = 0;
  std::array<Step, kMostDepth> made_;
  std::int64_t moves_ = 0;
  std::int64_t reversedSites_ = 0;
};

}  // namespace ks::tour
