#include "ui/tour/run_history.h"

#include <algorithm>

namespace ks::ui {
namespace {

std::size_t bytesOf(const tour::Snapshot& snapshot) {
  return (1 + snapshot.chains.size()) * snapshot.order.size() * sizeof(int) +
         snapshot.consensus.size() * sizeof(tour::SharedEdge) + snapshot.chainLengths.size() * sizeof(double);
}

}  // namespace

void RunHistory::add(Moment moment) {
  constexpr std::size_t kMostMoments = 300;
  constexpr std::size_t kFewestMoments = 4;
  // A run that stands still may be looked at again, in more detail.
  if (!moments_.empty() && moments_.back().seconds >= moment.seconds) {
    bytes_ -= bytesOf(*moments_.back().snapshot);
    moments_.pop_back();
  }
  bytes_ += bytesOf(*moment.snapshot);
  moments_.push_back(std::move(moment));
  while (moments_.size() > (bytes_ > mostBytes_ ? kFewestMoments : kMostMoments)) {
    const auto gapWithout = [](auto inner) { return inner[1].seconds - inner[-1].seconds; };
    auto spare = moments_.begin() + 1;
    for (auto inner = spare; inner + 1 != moments_.end(); ++inner) {
      if (gapWithout(inner) < gapWithout(spare)) spare = inner;
    }
    bytes_ -= bytesOf(*spare->snapshot);
    moments_.erase(spare);
  }
}

const Moment& RunHistory::at(double seconds) const {
  return *(std::partition_point(moments_.begin() + 1, moments_.end(),
                                [seconds](const Moment& moment) { return moment.seconds <= seconds; }) -
           1);
}

const Moment& RunHistory::before(const Moment& moment) const {
  const Moment* earlier = &at(moment.seconds - std::min(1.0, moment.seconds / 10));
  while (earlier != moments_.data() && earlier->snapshot->length == moment.snapshot->length) --earlier;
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
