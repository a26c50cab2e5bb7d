#include "gpu/tour/neighbours.h"

#include <nanoflann.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "gpu/runtime/team.h"

namespace ks::tour {
namespace {

constexpr int kSitesPerLeaf = 16;
constexpr int kAlwaysKept = 3;
constexpr int kSpacingNeighbours = 5;

/// The names of these members are nanoflann's.
struct Cloud {
  const Context& context;
  std::span<const City> sites;

  // NOLINTBEGIN(readability-identifier-naming)
  std::size_t kdtree_get_point_count() const { return sites.size(); }
  double kdtree_get_pt(std::size_t site, std::size_t axis) const {
    if (site % 1024 == 0)
      context.checkStop();  // the one place from which building a large tree can be interrupted
    return axis == 0 ? sites[site].x : (axis == 1 ? sites[site].y : sites[site].z);
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
  // NOLINTEND(readability-identifier-naming)
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3>;

struct Candidate {
  double squared = std::numeric_limits<double>::max();
  int site = -1;

  bool operator<(const Candidate& other) const {
    return squared < other.squared || (squared == other.squared && site < other.site);
  }
};

/// Adds a candidate to a list whose first `count` are in order.
void insert(const Candidate& candidate, int count, std::array<Candidate, kNeighbours>& list) {
  for (; count > 0 && candidate < list[count - 1]; --count) list[count] = list[count - 1];
  list[count] = candidate;
}

/// A nanoflann result set that gathers the nearest sites and the nearest in each quadrant in one search.
class NeighbourSet {
 public:
  using DistanceType = double;
  using IndexType = std::uint32_t;

  /// Quadrants are searched to `reach` times the distance of the last of the nearest.
  NeighbourSet(std::span<const MapPoint> map, int centre, double reach = 1)
      : map_(map), centre_(centre), squaredReach_(reach * reach) {}

  bool addPoint(double squared, IndexType index) {
    const Candidate found{squared, static_cast<int>(index)};
    if (found.site == centre_) return true;
    if (found < nearest_.back()) insert(found, kNeighbours - 1, nearest_);
    if (map_.empty()) return true;
    Candidate& quadrant = quadrants_[quadrantOf(found.site)];
    quadrant = std::min(quadrant, found);
    --patience_;
    return true;
  }

  /// On the hull a quadrant is empty and would cost a visit to every site, so patience for quadrants runs
  /// out.
  double worstDist() const {
    const double nearest = nearest_.back().squared;
    if (patience_ <= 0 || nearest_.back().site < 0) return nearest;
    return std::clamp(farthestQuadrant(), nearest, squaredReach_ * nearest);
  }
  bool foundAll() const { return farthestQuadrant() <= worstDist() || patience_ <= 0; }
  static bool full() { return true; }
  static void sort() {}

  void writeNeighbours(std::span<int> list) const {
    std::array<Candidate, kNeighbours> chosen;
    int count = 0;
    const auto choose = [&](const Candidate& candidate) {
      const bool known = std::any_of(chosen.begin(), chosen.end(),
                                     [&](const Candidate& other) { return other.site == candidate.site; });
      if (candidate.site >= 0 && !known && count < kNeighbours) insert(candidate, count++, chosen);
    };
    std::for_each_n(nearest_.begin(), kAlwaysKept, choose);
    std::for_each(quadrants_.begin(), quadrants_.end(), choose);
    std::for_each(nearest_.begin(), nearest_.end(), choose);

    for (int slot = 0; slot < kNeighbours; ++slot)
      list[slot] = count == 0 ? centre_ : chosen[slot % count].site;
  }

  double spacing() const {
    double sum = 0;
    int count = 0;
    for (; count < kSpacingNeighbours && nearest_[count].site >= 0; ++count)
      sum += std::sqrt(nearest_[count].squared);
    return count == 0 ? 0 : sum / count;
  }

 private:
  double farthestQuadrant() const { return std::max_element(quadrants_.begin(), quadrants_.end())->squared; }

  /// Each quadrant owns one half-axis, so that on a grid the four nearest fall in four quadrants.
  int quadrantOf(int site) const {
    const double dx = map_[site].x - map_[centre_].x;
    const double dy = map_[site].y - map_[centre_].y;
    if (dx > 0 && dy >= 0) return 0;
    if (dx <= 0 && dy > 0) return 1;
    return dx < 0 ? 2 : 3;
  }

  std::span<const MapPoint> map_;
  int centre_;
  double squaredReach_;
  int patience_ = 400;
  std::array<Candidate, kNeighbours> nearest_;
  std::array<Candidate, 4> quadrants_;
};

}  // namespace

//! @card "find neighbours" cpu aside
//! Lists eight near cities for each city, from the k-d tree or, for a matrix, from its whole row. Moves join
//! a city only to these, which spares the search nearly all hopeless ones. The cities do not depend on each
//! other, so all cores share them.
void findNeighbours(Context& context, std::span<const City> sites, std::span<const MapPoint> map,
                    std::span<int> neighbours, std::span<float> spacing, double deadline) {
  const auto late = [&] { return context.clock().seconds() > deadline; };
  const Cloud cloud{context, sites};
  std::optional<Tree> tree;
  //! @card "build k-d tree" cpu aside
  //! Splits the cities in two again and again, on one thread, until each leaf has 16 at most. A search for
  //! neighbours then visits a few leaves and not every city.
  if (!late())
    context.stage({"build k-d tree", static_cast<double>(sites.size_bytes())},
                  [&] { tree.emplace(3, cloud, nanoflann::KDTreeSingleIndexAdaptorParams(kSitesPerLeaf)); });

  constexpr int kSitesPerTask = 256;
  const auto size = static_cast<int>(sites.size());
  const Work work{"find neighbours", static_cast<double>(sites.size_bytes() + neighbours.size_bytes())};
  context.parallelStage(work, divideUp(size, kSitesPerTask), [&](std::int64_t task, int) {
    const bool thorough = tree && !late();
    const auto first = static_cast<int>(task) * kSitesPerTask;
    for (int site = first; site < std::min(size, first + kSitesPerTask); ++site) {
      NeighbourSet neighbourSet(map, site);
      const std::array query{sites[site].x, sites[site].y, sites[site].z};
      if (thorough) {
        // A search without a limit would wander far for a site that lies at the edge of its leaf.
        for (const double reach : {1.5, 8.0, 1e6}) {
          neighbourSet = NeighbourSet(map, site, reach);
          tree->findNeighbors(neighbourSet, query.data(), {});
          if (neighbourSet.foundAll()) break;
        }
      } else {
        for (int other = std::max(0, site - kNeighbours / 2);
             other < std::min(size, site + kNeighbours / 2 + 1); ++other) {
          const City apart{sites[other].x - query[0], sites[other].y - query[1], sites[other].z - query[2]};
          neighbourSet.addPoint(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z, other);
        }
      }
      neighbourSet.writeNeighbours(neighbours.subspan(std::size_t{kNeighbours} * site, kNeighbours));
      spacing[site] = static_cast<float>(neighbourSet.spacing());
    }
  });
}

void rankNeighbours(Context& context, const SpaceMetric& distance, std::span<int> neighbours,
                    std::span<float> spacing) {
  const auto size = static_cast<int>(spacing.size());
  context.parallelStage({"find neighbours", 4.0 * size * size}, size, [&](std::int64_t task, int) {
    const auto site = static_cast<int>(task);
    NeighbourSet neighbourSet({}, site);
    for (int other = 0; other < size; ++other) {
      // Equal entries are ranked by chance, or all sites would list the same few.
      const int entry = distance(site, other);
      const double length = entry + 0x1p-40 * scramble(std::min(site, other), std::max(site, other));
      if (std::abs(entry) < SpaceMetric::kBarrier) neighbourSet.addPoint(length * length, other);
    }
    neighbourSet.writeNeighbours(neighbours.subspan(task * kNeighbours, kNeighbours));
    spacing[site] = static_cast<float>(neighbourSet.spacing());
  });
}

}  // namespace ks::tour
