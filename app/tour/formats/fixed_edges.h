#pragma once

#include <numeric>

#include "gpu/tour/problem.h"

namespace ks::app {

/// Takes fixed edges one at a time, for as long as some tour has them all.
class FixedEdges {
 public:
  enum class Verdict { Added, Known, FullAtFrom, FullAtTo, ShortCycle };

  FixedEdges(int cities, bool directed)
      : directed_(directed), links_(cities, {kNone, kNone}), otherEnd_(cities) {
    std::iota(otherEnd_.begin(), otherEnd_.end(), 0);
  }

  Verdict add(tour::Edge edge) {
    Links& from = links_[edge.from];
    Links& to = links_[edge.to];
    if (from.out == edge.to || (!directed_ && from.in == edge.to)) return Verdict::Known;
    int& leaving = directed_ || from.out == kNone ? from.out : from.in;
    int& arriving = directed_ || to.in == kNone ? to.in : to.out;
    if (leaving != kNone) return Verdict::FullAtFrom;
    if (arriving != kNone) return Verdict::FullAtTo;
    const int head = otherEnd_[edge.from];
    const int tail = otherEnd_[edge.to];
    if (head == edge.to && count_ + 1 < links_.size()) return Verdict::ShortCycle;

    leaving = edge.to;
    arriving = edge.from;
    otherEnd_[head] = tail;
    otherEnd_[tail] = head;
    ++count_;
    return Verdict::Added;
  }

 private:
  static constexpr int kNone = -1;

  /// Without directions, these are just a city's two neighbours.
  struct Links {
    int in;
    int out;
  };

  bool directed_;
  std::vector<Links> links_;
  std::vector<int> otherEnd_;  ///< for a city at an end of a chain of fixed edges
  std::size_t count_ = 0;
};

}  // namespace ks::app
