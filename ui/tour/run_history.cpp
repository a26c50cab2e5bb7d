#include "ui/tour/run_history.h"

#include <algorithm>

namespace ks::ui {
namespace {

std::size_t bytesOf(const tour::Snapshot& snapshot) {
  return (1 + snapshot.chains.size()) * snapshot.order.size() * sizeof(int) +
         snapshot.consensus.size() * sizeof(tour::SharedEdge) + snapshot.chainLengths.size() * sizeof(double);
}

}  // namespace

void RunHistory::add(TimedSnapshot timed) {
  constexpr std::size_t kMostSnapshots = 300;
  constexpr std::size_t kFewestSnapshots = 4;
  // A run that stands still may be looked at again, in more detail.
  if (!snapshots_.empty() && snapshots_.back().seconds >= timed.seconds) {
    bytes_ -= bytesOf(*snapshots_.back().snapshot);
    snapshots_.pop_back();
  }
  bytes_ += bytesOf(*timed.snapshot);
  snapshots_.push_back(std::move(timed));
  while (snapshots_.size() > (bytes_ > mostBytes_ ? kFewestSnapshots : kMostSnapshots)) {
    const auto gapWithout = [](auto inner) { return inner[1].seconds - inner[-1].seconds; };
    auto spare = snapshots_.begin() + 1;
    for (auto inner = spare; inner + 1 != snapshots_.end(); ++inner) {
      if (gapWithout(inner) < gapWithout(spare)) spare = inner;
    }
    bytes_ -= bytesOf(*spare->snapshot);
    snapshots_.erase(spare);
  }
}

const TimedSnapshot& RunHistory::at(double seconds) const {
  return *(std::partition_point(snapshots_.begin() + 1, snapshots_.end(),
                                [seconds](const TimedSnapshot& timed) { return timed.seconds <= seconds; }) -
           1);
}

const TimedSnapshot& RunHistory::before(const TimedSnapshot& timed) const {
  const TimedSnapshot* earlier = &at(timed.seconds - std::min(1.0, timed.seconds / 10));
  while (earlier != snapshots_.data() && earlier->snapshot->length == timed.snapshot->length) --earlier;
  return *earlier;
}

std::vector<tour::SharedEdge> edgesNotIn(std::span<const int> order, std::span<const int> other, bool closed,
                                         bool directed) {
  std::vector<tour::SharedEdge> edges;
  if (order.size() < 2) return edges;
  std::vector<int> next(other.size(), -1);
  for (std::size_t leg = 1; leg < other.size(); ++leg) next[other[leg - 1]] = other[leg];
  if (closed) next[other.back()] = other.front();
  const auto check = [&](int from, int to) {
    if (next[from] != to && (directed || next[to] != from)) edges.push_back({from, to, 1});
  };
  for (std::size_t leg = 1; leg < order.size(); ++leg) check(order[leg - 1], order[leg]);
  if (closed) check(order.back(), order.front());
  return edges;
}

}  // namespace ks::ui
