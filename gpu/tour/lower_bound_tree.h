#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace ks::tour::bound {

/// An edge without a direction. Its *weight* is its cost plus the prices of its two nodes.
struct Link {
  int a = 0;
  int b = 0;
  double cost = 0;
  bool forced = false;

  double weight(std::span<const double> prices) const { return cost + prices[a] + prices[b]; }
};

/// Borůvka's algorithm, with its scratch space.
class TreeFinder {
 public:
  /// The indices of a lightest spanning tree that has the forced links. Weights are compared to 32 bits. The
  /// links must connect all nodes, and number under a million.
  std::span<const int> find(std::span<const Link> links, std::span<const double> prices);

 private:
  struct Arc {
    std::uint64_t key;  ///< the weight above, the link's index below
    int a, b;
  };

  std::vector<Arc> arcs_;
  std::vector<std::uint64_t> lightest_;
  std::vector<int> slots_;
  std::vector<int> parents_;
  std::vector<int> labels_;
  std::vector<int> tree_;
};

/// The groups that form as a spanning tree's links are added, forced ones first and then lightest first. The
/// nodes are the first groups. They are also given *ranks* in a row in which every group is contiguous.
class Dendrogram {
 public:
  struct Group {
    int parent = -1;  ///< a later group; the last has none
    int size = 1;
    double height = 0;  ///< the weight of the link that formed it; minus infinity for nodes and forced links
  };

  Dendrogram(std::span<const Link> links, std::span<const int> tree, std::span<const double> prices);

  std::span<const Group> groups() const { return groups_; }
  int rank(int node) const { return ranks_[node]; }

  /// The heaviest link, forced ones aside, on the tree's paths between the ranks from `low` to `high`.
  double heaviest(int low, int high) const {
    if (low == high) return groups_.front().height;
    const auto gaps = static_cast<unsigned>(high - low);
    const auto level = std::bit_width(gaps) - 1;
    return std::max(maxima_[level][low], maxima_[level][high - std::bit_floor(gaps)]);
  }

 private:
  std::vector<Group> groups_;
  std::vector<int> ranks_;
  std::vector<std::vector<double>> maxima_;  ///< [level][rank]: over the 2^level gaps that follow that rank
};

}  // namespace ks::tour::bound
