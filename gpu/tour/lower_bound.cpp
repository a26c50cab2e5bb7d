// The bound of Held and Karp (1970). The problem is restated as a path through a graph's nodes, and a path is
// a spanning tree. Charging each node a price for every link that meets it adds the same to all paths, but
// changes which tree is lightest. So the lightest tree, less that charge, is a bound at any prices, and the
// climb looks for the best: it raises the price where the tree has too many links and lowers it at its
// leaves.
//
// - The climb sees only two to five links a node, so a step is cheap but proves nothing.
// - After each round of steps, one search of the whole graph finds each node's link of least excess over the
//   tree. No tree can be lighter by more than the sum of the negative ones, so that is taken off, and the
//   rest is proved. The links found serve the next round.
// - A cluster's price has to move as one, by as much as the gap around it, which single nodes would take
//   thousands of steps to agree on. So each group of the first tree's dendrogram takes steps of its own.

#include "gpu/tour/lower_bound.h"

#include <cmath>
#include <limits>
#include <utility>

#include "gpu/runtime/error.h"
#include "gpu/tour/lower_bound_graph.h"
#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace bound {
namespace {

using Found = PathGraph::Found;

constexpr int kNearest = 8;
constexpr int kLinksSought = 3;  ///< for each node, in each proof
constexpr int kIdleProofs = 3;   ///< a link that no tree has used for so long is dropped
constexpr int kCoolingRounds = 9;
constexpr int kMostHotRounds = 12;

/// Moves the prices against the nodes' surplus of links, with momentum, for each group at its own scale.
class Stepper {
 public:
  Stepper(const Dendrogram& dendrogram, std::span<const Found> nearest)
      : groups_(dendrogram.groups().size()) {
    const std::span<const Dendrogram::Group> groups = dendrogram.groups();
    const std::size_t nodes = nearest.size() / kNearest;
    const double zero = zeroOf(nearest);
    const auto height = [&](int group) { return std::max(0.0, groups[group].height - zero); };
    const int root = static_cast<int>(groups.size()) - 1;
    for (int group = 0; group < root; ++group) {
      groups_[group].parent = groups[group].parent;
      groups_[group].scale = 0.25 * (height(groups[group].parent) - height(group));
    }
    // A node's scale is the way to its third nearest, unless that is a filler for a missing leg.
    const double most = height(root) > 0 ? 4 * height(root) : std::numeric_limits<double>::max();
    for (std::size_t node = 0; node < nodes; ++node) {
      for (const Found& found : nearest.subspan(node * kNearest, 3)) {
        if (found.node >= 0) groups_[node].scale = std::min(found.cost - zero, most);
      }
    }
  }

  void step(double size, std::span<const int> surplus, std::span<double> prices) {
    for (std::size_t node = 0; node < surplus.size(); ++node) groups_[node].surplus = surplus[node];
    for (Group& group : std::span(groups_).first(groups_.size() - 1)) {
      groups_[group.parent].surplus += group.surplus;
      const double push = std::clamp(std::exchange(group.surplus, 0), -4, 4);
      // A group that keeps going one way has far to go, as along a row of cities, and gathers pace.
      const double agreement = push * group.velocity;
      const double change = 1 + 0.1 * static_cast<int>(agreement > 0) - 0.3 * static_cast<int>(agreement < 0);
      group.pace = std::min(std::max(group.pace * change, 1.0), 30.0);
      group.velocity = 0.9 * group.velocity + 0.1 * push;
    }
    for (auto group = groups_.rbegin() + 1; group != groups_.rend(); ++group)
      group->shift = groups_[group->parent].shift + size * group->scale * group->pace * group->velocity;
    for (std::size_t node = 0; node < prices.size(); ++node) prices[node] += groups_[node].shift;
  }

 private:
  struct Group {
    int parent = 0;
    int surplus = 0;
    double scale = 0;
    double pace = 1;
    double velocity = 0;
    double shift = 0;
  };

  /// Where costs count from: 0, unless a matrix has negative entries or one large amount in all of them.
  static double zeroOf(std::span<const Found> nearest) {
    double least = std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::lowest();
    for (const Found& found : nearest) {
      if (found.node < 0) continue;
      least = std::min(least, found.cost);
      most = std::max(most, found.cost);
    }
    const double floor = std::min(0.0, least);
    return most > least ? std::max(floor, least - 2 * (most - least)) : floor;
  }

  std::vector<Group> groups_;
};

class Climb {
 public:
  Climb(const Problem& problem, const std::stop_token& stop, const std::function<void(double)>& report)
      : stop_(stop),
        report_(report),
        whole_(problem.hasWholeLengths()),
        graph_(problem, stop),
        prices_(graph_.size()),
        surplus_(graph_.size()),
        links_(graph_.backbone()),
        lastUse_(links_.size()) {}

  void run() {
    const std::vector<Found> nearest = graph_.search(kNearest, prices_, nullptr);
    renewLinks(nearest);
    proveClosely(prices_);
    Stepper stepper(Dendrogram(links_, finder_.find(links_, prices_), prices_), nearest);

    // Full steps while they gain much, then ever shorter ones.
    for (int round = 0; round < kMostHotRounds && !optimal_; ++round) {
      const double before = best_;
      const double proved = prove(climb(stepper, 1));
      if (round > 0 && proved - before < 0.005 * std::abs(proved) && unproved_ < 0.05 * std::abs(proved))
        break;
    }
    const double lastStep = 3 / std::pow(halfRound(), 2);
    for (int round = 1; round < kCoolingRounds && !optimal_; ++round)
      prove(climb(stepper, std::pow(lastStep, std::pow(static_cast<double>(round) / kCoolingRounds, 1.6))));
    if (!optimal_) proveClosely(climb(stepper, lastStep));
  }

 private:
  /// Finds the lightest tree among the known links, and each node's surplus in it.
  std::span<const int> growTree(std::span<const double> prices) {
    throwIfStopped(stop_);
    const std::span<const int> tree = finder_.find(links_, prices);
    std::fill(surplus_.begin(), surplus_.end(), -2);
    for (const int end : graph_.ends(prices)) ++surplus_[end];
    for (const int index : tree) {
      ++surplus_[links_[index].a];
      ++surplus_[links_[index].b];
      lastUse_[index] = proofs_;
    }
    return tree;
  }

  /// In steps. A small problem can afford more of them, and so finer ones.
  int halfRound() const { return std::clamp(15'000 / graph_.size(), 30, 150); }

  bool treeIsPath() const {
    return std::all_of(surplus_.begin(), surplus_.end(), [](int surplus) { return surplus == 0; });
  }

  /// One round. The steps circle the summit, so it returns the mean of their second half.
  std::vector<double> climb(Stepper& stepper, double stepSize) {
    const int half = halfRound();
    std::vector<double> mean(prices_.size());
    for (int step = 0; step < 2 * half; ++step) {
      growTree(prices_);
      if (treeIsPath()) return prices_;
      stepper.step(stepSize, surplus_, prices_);
      if (step < half) continue;
      for (std::size_t node = 0; node < mean.size(); ++node) mean[node] += prices_[node] / half;
    }
    return mean;
  }

  /// Returns what holds for the whole graph at these prices, and reports it if it is the best so far.
  double prove(std::span<const double> prices) {
    const std::span<const int> tree = growTree(prices);
    const Dendrogram dendrogram(links_, tree, prices);
    const std::vector<Found> found = graph_.search(kLinksSought, prices, &dendrogram);

    double value = graph_.cutCost();
    double magnitude = std::abs(value);
    for (const int index : tree) {
      value += links_[index].cost;
      magnitude += std::abs(links_[index].cost);
    }
    unproved_ = 0;
    for (std::size_t node = 0; node < prices.size(); ++node) {
      value += surplus_[node] * prices[node];
      magnitude += (surplus_[node] + 2) * std::abs(prices[node]);
      unproved_ -= std::min(0.0, found[node * kLinksSought].excess);
    }
    // More than rounding can have cost, here and in adding up a tour.
    const double margin =
        8 * std::numeric_limits<double>::epsilon() * graph_.size() * (magnitude + unproved_);
    value -= unproved_ + margin;
    optimal_ = treeIsPath() && unproved_ <= margin;

    const double bound = whole_ ? std::ceil(value) + 0.0 : value;  // the sum turns -0 into 0
    if (bound > best_) report_(best_ = bound);
    renewLinks(found);
    return value;
  }

  /// Proves again with the links that were missing, until they hardly matter.
  void proveClosely(std::span<const double> prices) {
    for (int attempt = 0; attempt < 6; ++attempt) {
      const double proved = prove(prices);
      if (unproved_ <= 1e-5 * std::abs(proved)) return;
    }
  }

  void renewLinks(std::span<const Found> found) {
    ++proofs_;
    const std::vector<Link> old = std::exchange(links_, {});
    const std::vector<int> oldUse = std::exchange(lastUse_, {});
    std::vector<int> firstAt(prices_.size(), -1);
    std::vector<int> next;
    const auto add = [&](const Link& link, int lastUse) {
      for (int index = firstAt[link.b]; index >= 0; index = next[index]) {
        if (links_[index].a == link.a) return;
      }
      next.push_back(std::exchange(firstAt[link.b], static_cast<int>(links_.size())));
      links_.push_back(link);
      lastUse_.push_back(lastUse);
    };
    for (std::size_t index = 0; index < old.size(); ++index) {
      if (proofs_ - oldUse[index] <= kIdleProofs) add(old[index], oldUse[index]);
    }
    throwIfStopped(stop_);
    const std::size_t each = found.size() / prices_.size();
    for (std::size_t place = 0; place < found.size(); ++place) {
      const auto node = static_cast<int>(place / each);
      const int other = found[place].node;
      if (other >= 0)
        add({std::min(node, other), std::max(node, other), found[place].cost}, proofs_ - kIdleProofs);
    }
  }

  const std::stop_token& stop_;
  const std::function<void(double)>& report_;
  bool whole_;
  PathGraph graph_;
  TreeFinder finder_;
  std::vector<double> prices_;
  std::vector<int> surplus_;  ///< of links over the two that a path has at each node, counting an end as one
  std::vector<Link> links_;
  std::vector<int> lastUse_;  ///< of each link, in proofs
  int proofs_ = 0;
  double unproved_ = 0;  ///< what the last proof had to take off
  double best_ = -std::numeric_limits<double>::infinity();
  bool optimal_ = false;  ///< the lightest tree of all was a path
};

}  // namespace
}  // namespace bound

MissingBound missingBound(const Problem& problem, const Values& values) {
  static_assert(kMostBoundCities == 10'000);
  if (problem.size() > kMostBoundCities) return {"too_many_cities", "over 10,000 cities", true};
  if (kBound.in(values) != 1) return {"off", "turned off", true};
  return {"run_too_short", "run too short", false};
}

void findLowerBound(const Problem& problem, const std::stop_token& stop,
                    const std::function<void(double)>& report) {
  if (problem.size() > kMostBoundCities) return;
  if (problem.size() < 2) return report(0);
  try {
    bound::Climb(problem, stop, report).run();
  } catch (const Cancelled&) {
    // Ignored on purpose: what has been reported stands.
  }
}

}  // namespace ks::tour
