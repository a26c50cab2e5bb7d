#include "gpu/tour/chain_watch.h"

#include <algorithm>
#include <utility>

namespace ks::tour {
namespace {

/// Counts the tours that use each edge, in a linked list for each city. The lists stay a few edges long.
class EdgeFrequencies {
 public:
  explicit EdgeFrequencies(int cities) : first_(cities, -1) {}

  void add(int from, int to) {
    if (from > to) std::swap(from, to);
    int index = first_[from];
    while (index >= 0 && edges_[index].to != to) index = next_[index];
    if (index < 0) {
      index = static_cast<int>(edges_.size());
      edges_.push_back({from, to});
      next_.push_back(std::exchange(first_[from], index));
    }
    ++edges_[index].share;
  }

  std::vector<SharedEdge> shares(int tours) const {
    std::vector<SharedEdge> all;
    all.reserve(edges_.size());
    for (const int first : first_) {
      const std::size_t before = all.size();
      for (int index = first; index >= 0; index = next_[index]) all.push_back(edges_[index]);
      putInOrder(std::span(all).subspan(before));
    }
    for (SharedEdge& edge : all) edge.share = std::min(1.0F, edge.share / static_cast<float>(tours));
    return all;
  }

 private:
  std::vector<int> first_;
  std::vector<int> next_;
  std::vector<SharedEdge> edges_;
};

}  // namespace

void putInOrder(std::span<SharedEdge> edges) {
  for (SharedEdge& edge : edges) {
    if (edge.from > edge.to) std::swap(edge.from, edge.to);
  }
  std::ranges::sort(edges, {}, [](const SharedEdge& edge) { return std::pair(edge.from, edge.to); });
}

void watchChains(Engine& engine, const SearchSpace& space, const Problem& problem, const Watch& watch,
                 Snapshot& snapshot) {
  for (const ChainReport& chain : engine.reports())
    snapshot.chainLengths.push_back(space.problemLength(static_cast<double>(chain.length)));

  constexpr int kCitiesToCount = 1'000'000;
  const auto chains = static_cast<int>(engine.reports().size());
  const int shown = std::min(chains, watch.chains);
  const int counted =
      watch.consensus ? std::min(chains, std::clamp(kCitiesToCount / problem.size(), 4, 64)) : 0;
  if (shown + counted == 0) return;

  std::vector<int> sites(space.size());
  EdgeFrequencies counters(counted > 0 ? problem.size() : 0);
  for (int chain = 0; chain < std::max(shown, counted); ++chain) {
    engine.fetchChain(chain, sites);
    std::vector<int> order = space.cityOrder(sites);
    if (chain < counted) {
      for (std::size_t index = 1; index < order.size(); ++index) counters.add(order[index - 1], order[index]);
      if (!problem.route.open) counters.add(order.back(), order.front());
    }
    if (chain < shown) snapshot.chains.push_back(std::move(order));
  }
  snapshot.consensus = counters.shares(counted);
  snapshot.consensusChains = counted;
}

}  // namespace ks::tour
