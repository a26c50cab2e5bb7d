#include "gpu/tour/lower_bound_tree.h"

#include <limits>
#include <numeric>

namespace ks::tour::bound {
namespace {

constexpr std::uint64_t kIndexMask = (1U << 20) - 1;
constexpr double kLowest = -std::numeric_limits<double>::infinity();

/// Bits that sort as the numbers do.
std::uint64_t sortable(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value);
  return static_cast<std::uint64_t>(bits ^ ((bits >> 63) | std::numeric_limits<std::int64_t>::min()));
}

int rootOf(std::span<int> parents, int node) {
  while (parents[node] != node) node = parents[node] = parents[parents[node]];
  return node;
}

}  // namespace

std::span<const int> TreeFinder::find(std::span<const Link> links, std::span<const double> prices) {
  arcs_.resize(links.size());
  slots_.resize(links.size());
  parents_.resize(prices.size());
  labels_.resize(prices.size());
  tree_.resize(prices.size());
  lightest_.assign(prices.size(), ~std::uint64_t{0});
  const auto offer = [this](const Arc& arc) {
    lightest_[arc.a] = std::min(lightest_[arc.a], arc.key);
    lightest_[arc.b] = std::min(lightest_[arc.b], arc.key);
  };
  int arcs = static_cast<int>(links.size());
  for (int index = 0; index < arcs; ++index) {
    const Link& link = links[index];
    const std::uint64_t order = link.forced ? 0 : sortable(link.weight(prices)) & ~kIndexMask;
    arcs_[index] = {order | index, link.a, link.b};
    slots_[index] = index;
    offer(arcs_[index]);
  }

  // The loops count and select in place of branching, which would be unpredictable.
  int taken = 0;
  for (int parts = static_cast<int>(prices.size()); parts > 1;) {
    // Each part hangs from the far end of its lightest arc. Of two that chose the same, the first is the
    // root.
    int roots = 0;
    for (int part = 0; part < parts; ++part) {
      const auto index = static_cast<int>(lightest_[part] & kIndexMask);
      const int other = arcs_[slots_[index]].a ^ arcs_[slots_[index]].b ^ part;
      const int root = static_cast<int>(lightest_[other] == lightest_[part]) & static_cast<int>(part < other);
      parents_[part] = other + root * (part - other);
      labels_[part] = roots;
      tree_[taken] = index;
      roots += root;
      taken += 1 - root;
    }
    for (int part = 0; part < parts; ++part) parents_[part] = parents_[parents_[parents_[part]]];
    for (int part = 0; part < parts; ++part) labels_[part] = labels_[rootOf(parents_, parents_[part])];

    // Keep the arcs that still join different parts.
    int kept = 0;
    for (int slot = 0; slot < arcs; ++slot) {
      const Arc arc{arcs_[slot].key, labels_[arcs_[slot].a], labels_[arcs_[slot].b]};
      arcs_[kept] = arc;
      kept += static_cast<int>(arc.a != arc.b);
    }
    arcs = kept;
    parts = roots;
    std::fill_n(lightest_.begin(), parts, ~std::uint64_t{0});
    for (int slot = 0; slot < arcs; ++slot) {
      slots_[arcs_[slot].key & kIndexMask] = slot;
      offer(arcs_[slot]);
    }
  }
  return std::span(tree_).first(taken);
}

Dendrogram::Dendrogram(std::span<const Link> links, std::span<const int> tree, std::span<const double> prices)
    : groups_(prices.size(), {-1, 1, kLowest}), ranks_(2 * prices.size() - 1) {
  std::vector<std::pair<double, int>> sorted;
  sorted.reserve(tree.size());
  for (const int index : tree)
    sorted.emplace_back(links[index].forced ? kLowest : links[index].weight(prices), index);
  std::sort(sorted.begin(), sorted.end());

  std::vector<int> tops(ranks_.size());
  std::iota(tops.begin(), tops.end(), 0);
  for (const auto& [height, index] : sorted) {
    const int left = rootOf(tops, links[index].a);
    const int right = rootOf(tops, links[index].b);
    const auto group = static_cast<int>(groups_.size());
    tops[left] = tops[right] = groups_[left].parent = groups_[right].parent = group;
    ranks_[right] = groups_[left].size;  // within the new group, for now
    groups_.push_back({-1, groups_[left].size + groups_[right].size, height});
  }

  maxima_.emplace_back(tree.size());
  for (int group = static_cast<int>(groups_.size()) - 2; group >= 0; --group) {
    const int parent = groups_[group].parent;
    const bool isRight = ranks_[group] > 0;
    ranks_[group] += ranks_[parent];
    if (isRight) maxima_[0][ranks_[group] - 1] = groups_[parent].height;
  }
  for (std::size_t span = 1; 2 * span <= tree.size(); span *= 2) {
    std::vector<double> level(maxima_.back().size() - span);
    for (std::size_t first = 0; first < level.size(); ++first)
      level[first] = std::max(maxima_.back()[first], maxima_.back()[first + span]);
    maxima_.push_back(std::move(level));
  }
}

}  // namespace ks::tour::bound
