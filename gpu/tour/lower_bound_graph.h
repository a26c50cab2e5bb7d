#pragma once

#include <array>
#include <optional>
#include <stop_token>

#include "gpu/tour/lower_bound_tree.h"
#include "gpu/tour/problem.h"

namespace ks::tour::bound {

/// Any problem of two or more cities, restated as the shortest path through all nodes of an undirected graph.
///
/// - A city of an asymmetric problem is two nodes, one to arrive at and one to leave from, with a forced
/// link.
/// - A closed tour is cut open at a forced link, or else at a city, which is then two nodes.
class PathGraph {
 public:
  struct Found {
    double excess = 0;
    double cost = 0;
    int node = -1;
  };

  /// `problem` must outlive the graph. It and `search` throw Cancelled if asked to stop.
  PathGraph(const Problem& problem, std::stop_token stop);

  int size() const { return static_cast<int>(cities_.size()); }

  /// The cost of the link that was cut, which every tour has on top of the path.
  double cutCost() const { return cutCost_; }

  /// The forced links, and enough others to connect the graph.
  std::vector<Link> backbone() const;

  /// The path's two ends: those that are given, or else the cheapest nodes that can be one.
  std::array<int, 2> ends(std::span<const double> prices) const;

  /// Gives each node in turn the `count` links of the whole graph that have the least *excess*, in order; a
  /// place that cannot be filled has no node. The excess is the link's weight, less that of the heaviest link
  /// which it could replace in `tree`, if there is a tree.
  std::vector<Found> search(int count, std::span<const double> prices, const Dendrogram* tree);

 private:
  using Point = std::array<double, 3>;

  /// A node of a k-d tree. Its first child follows it.
  struct Box {
    Point low, high;
    int begin = 0, end = 0;  ///< in `order_`
    int second = 0;          ///< none in a leaf
    int lowRank = 0, highRank = 0;
    double lowPrice = 0;
  };
  class Search;

  void force(int a, int b, double cost);
  void cutOpen();
  void split(int begin, int end);
  double cost(int a, int b) const;

  const Problem& problem_;
  std::stop_token stop_;
  bool directed_;            ///< then even nodes are arrived at, and odd ones left from
  std::vector<int> cities_;  ///< of each node
  std::vector<Link> forced_;
  std::array<std::optional<int>, 2> ends_;
  double cutCost_ = 0;

  std::vector<Point> points_;  ///< none for a matrix
  std::vector<int> order_;
  std::vector<Box> boxes_;
};

}  // namespace ks::tour::bound
