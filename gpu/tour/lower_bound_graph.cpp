#include "gpu/tour/lower_bound_graph.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "gpu/runtime/error.h"

namespace ks::tour::bound {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Geographic cities lie on a sphere, where a chord is never longer than its arc.
std::array<double, 3> pointOf(const Problem& problem, int city) {
  if (!problem.isGeographic())
    return {problem.cities[city].x, problem.cities[city].y, problem.cities[city].z};
  const double radius = problem.rule == Rule::Geo ? kGeoRadiusKm : kEarthRadiusKm;
  const auto [east, north] = problem.radians(city);
  return {radius * std::cos(north) * std::cos(east), radius * std::cos(north) * std::sin(east),
          radius * std::sin(north)};
}

/// No two points that are at least so far apart on each axis have a shorter leg.
inline double leastCost(Rule rule, double dx, double dy, double dz) {
  if (rule == Rule::Manhattan) return std::max(0.0, dx + dy + dz - 0.5);
  if (rule == Rule::Maximum) return std::max(0.0, std::max({dx, dy, dz}) - 0.5);
  const double squared = dx * dx + dy * dy + dz * dz;
  if (rule == Rule::Att) return std::sqrt(squared / 10);
  const double straight = std::sqrt(squared);
  if (rule == Rule::RoundedEuclidean) return std::max(0.0, straight - 0.5);
  if (rule == Rule::GreatCircle) return std::max(0.0, straight - 1e-9);
  return rule == Rule::Geo ? std::max(1.0, straight - 1e-3) : straight;
}

}  // namespace

/// One node's search, which leaves out each box that cannot hold a link of less excess than those found.
class PathGraph::Search {
 public:
  Search(const PathGraph& graph, int node, std::span<const double> prices, const Dendrogram* tree,
         std::span<Found> found)
      : graph_(graph),
        node_(node),
        rank_(tree == nullptr ? 0 : tree->rank(node)),
        prices_(prices),
        tree_(tree),
        found_(found) {}

  void scanMatrix() {
    // Starting from the node itself spreads the links that tie.
    const int stride = graph_.directed_ ? 2 : 1;
    const double most = replaced(0, graph_.size() - 1);
    const auto scan = [&](int first, int end) {
      for (int other = first; other < end; other += stride) {
        const double cost = graph_.cost(node_, other);
        if (cost + prices_[node_] + prices_[other] - most < limit()) offer(other, cost, replacedBy(other));
      }
    };
    scan(node_ + 1, graph_.size());
    scan(graph_.directed_ ? 1 - node_ % 2 : 0, node_);
  }

  void descend(int index, int position) {
    const Box& box = graph_.boxes_[index];
    if (box.second == 0) return scanLeaf(box);
    int near = index + 1;
    int far = box.second;
    if (position >= box.begin && position < box.end) {
      if (position >= graph_.boxes_[far].begin) std::swap(near, far);
      descend(near, position);
      if (leastExcess(graph_.boxes_[far]) < limit()) descend(far, position);
      return;
    }
    double nearExcess = leastExcess(graph_.boxes_[near]);
    double farExcess = leastExcess(graph_.boxes_[far]);
    if (farExcess < nearExcess) {
      std::swap(near, far);
      std::swap(nearExcess, farExcess);
    }
    if (nearExcess < limit()) descend(near, position);
    if (farExcess < limit()) descend(far, position);
  }

 private:
  double limit() const { return found_.back().excess; }

  double replaced(int lowRank, int highRank) const {
    return tree_ == nullptr ? 0 : tree_->heaviest(std::min(rank_, lowRank), std::max(rank_, highRank));
  }
  double replacedBy(int other) const {
    return tree_ == nullptr ? 0 : replaced(tree_->rank(other), tree_->rank(other));
  }

  double leastCostTo(const Point& low, const Point& high) const {
    const Point& point = graph_.points_[node_];
    const auto gap = [&](int axis) {
      return std::abs(std::min(std::max(point[axis], low[axis]), high[axis]) - point[axis]);
    };
    return leastCost(graph_.problem_.rule, gap(0), gap(1), gap(2));
  }

  double leastExcess(const Box& box) const {
    return leastCostTo(box.low, box.high) + prices_[node_] + box.lowPrice -
           replaced(box.lowRank, box.highRank);
  }

  void scanLeaf(const Box& box) {
    for (int position = box.begin; position < box.end; ++position) {
      const int other = graph_.order_[position];
      const Point& point = graph_.points_[other];
      const double saved = replacedBy(other);
      if (other != node_ && leastCostTo(point, point) + prices_[node_] + prices_[other] - saved < limit())
        offer(other, graph_.cost(node_, other), saved);
    }
  }

  void offer(int other, double cost, double saved) {
    const double excess = cost + prices_[node_] + prices_[other] - saved;
    if (excess >= limit() || graph_.cities_[other] == graph_.cities_[node_]) return;
    auto place = found_.end() - 1;
    for (; place != found_.begin() && place[-1].excess > excess; --place) *place = place[-1];
    *place = {excess, cost, other};
  }

  const PathGraph& graph_;
  int node_;
  int rank_;
  std::span<const double> prices_;
  const Dendrogram* tree_;
  std::span<Found> found_;
};

PathGraph::PathGraph(const Problem& problem, std::stop_token stop)
    : problem_(problem), stop_(std::move(stop)), directed_(!problem.isSymmetric()) {
  const auto arrival = [this](int city) { return directed_ ? 2 * city : city; };
  const auto departure = [this](int city) { return directed_ ? 2 * city + 1 : city; };
  for (int city = 0; city < problem.size(); ++city) {
    cities_.insert(cities_.end(), directed_ ? 2 : 1, city);
    if (directed_) force(arrival(city), departure(city), 0);
  }
  for (const auto [from, to] : problem.fixedEdges) {
    if (from != to) force(departure(from), arrival(to), problem.distance(from, to));
  }
  const Route& route = problem.route;
  if (!route.open) cutOpen();
  if (route.open && route.start) ends_[0] = arrival(*route.start);
  if (route.open && route.end && route.end != route.start) ends_[1] = departure(*route.end);

  order_.resize(cities_.size());
  std::iota(order_.begin(), order_.end(), 0);
  if (problem.rule == Rule::Explicit) return;
  for (const int city : cities_) points_.push_back(pointOf(problem, city));
  split(0, size());
}

void PathGraph::force(int a, int b, double cost) {
  forced_.push_back({std::min(a, b), std::max(a, b), cost, true});
}

void PathGraph::cutOpen() {
  if (forced_.empty()) {
    ends_ = {0, size()};
    cities_.push_back(0);
    return;
  }
  const Link cut = forced_.front();
  std::erase_if(forced_, [&cut](const Link& link) { return link.a == cut.a && link.b == cut.b; });
  ends_ = {cut.a, cut.b};
  cutCost_ = cut.cost;
}

void PathGraph::split(int begin, int end) {
  constexpr int kLeafNodes = 8;
  throwIfStopped(stop_);
  Box box{points_[order_[begin]], points_[order_[begin]], begin, end};
  int widest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (int position = begin; position < end; ++position) {
      box.low[axis] = std::min(box.low[axis], points_[order_[position]][axis]);
      box.high[axis] = std::max(box.high[axis], points_[order_[position]][axis]);
    }
    if (box.high[axis] - box.low[axis] > box.high[widest] - box.low[widest]) widest = axis;
  }
  const std::size_t index = boxes_.size();
  boxes_.push_back(box);
  if (end - begin <= kLeafNodes) return;
  const int middle = (begin + end) / 2;
  std::nth_element(order_.begin() + begin, order_.begin() + middle, order_.begin() + end,
                   [&](int a, int b) { return points_[a][widest] < points_[b][widest]; });
  split(begin, middle);
  boxes_[index].second = static_cast<int>(boxes_.size());
  split(middle, end);
}

double PathGraph::cost(int a, int b) const {
  if (directed_ && a % 2 == 0) std::swap(a, b);
  return points_.empty() ? (*problem_.matrix)(cities_[a], cities_[b])
                         : problem_.distance(cities_[a], cities_[b]);
}

std::vector<Link> PathGraph::backbone() const {
  std::vector<Link> links = forced_;
  const int stride = directed_ ? 2 : 1;
  for (int position = stride - 1; position < size(); position += stride) {
    const auto [a, b] = std::minmax(order_[position], order_[(position + 1) % size()]);
    if (cities_[a] != cities_[b]) links.push_back({a, b, cost(a, b)});
  }
  return links;
}

std::array<int, 2> PathGraph::ends(std::span<const double> prices) const {
  std::array ends{ends_[0].value_or(-1), ends_[1].value_or(-1)};
  for (const int side : {0, 1}) {
    if (ends_[side]) continue;
    for (int node = directed_ ? side : 0; node < size(); node += directed_ ? 2 : 1) {
      if (node != ends[1 - side] && (ends[side] < 0 || prices[node] < prices[ends[side]])) ends[side] = node;
    }
  }
  return ends;
}

std::vector<PathGraph::Found> PathGraph::search(int count, std::span<const double> prices,
                                                const Dendrogram* tree) {
  for (int index = static_cast<int>(boxes_.size()) - 1; index >= 0; --index) {
    Box& box = boxes_[index];
    box.lowRank = size();
    box.highRank = 0;
    box.lowPrice = kInfinity;
    const auto include = [&box](int lowRank, int highRank, double price) {
      box.lowRank = std::min(box.lowRank, lowRank);
      box.highRank = std::max(box.highRank, highRank);
      box.lowPrice = std::min(box.lowPrice, price);
    };
    if (box.second != 0) {
      for (const int child : {index + 1, box.second})
        include(boxes_[child].lowRank, boxes_[child].highRank, boxes_[child].lowPrice);
      continue;
    }
    for (int position = box.begin; position < box.end; ++position) {
      const int rank = tree == nullptr ? 0 : tree->rank(order_[position]);
      include(rank, rank, prices[order_[position]]);
    }
  }

  std::vector<Found> found(cities_.size() * count, {kInfinity});
  for (int position = 0; position < size(); ++position) {
    throwIfStopped(stop_);
    const int node = order_[position];
    Search search(*this, node, prices, tree,
                  std::span(found).subspan(static_cast<std::size_t>(node) * count, count));
    if (boxes_.empty()) {
      search.scanMatrix();
    } else {
      search.descend(0, position);
    }
  }
  return found;
}

}  // namespace ks::tour::bound
