#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "gpu/runtime/buffer.h"
#include "gpu/tour/metric.h"
#include "gpu/tour/neighbours.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

/// A problem in the form that engines search. Its *sites* are the distinct positions of the cities, numbered
/// along a Hilbert curve: near sites are then near in memory, and the file's order gives no hint.
class SearchSpace {
 public:
  using Metric = std::variant<PlaneMetric, SpaceMetric>;

  /// Throws Error for a problem without cities.
  SearchSpace(Context& context, const Problem& problem);

  int size() const { return static_cast<int>(map_.size()); }
  const Metric& metric() const { return metric_; }
  std::span<const MapPoint> map() const { return map_; }
  std::span<const int> neighbours() const { return neighbours_->view(); }  ///< kNeighbours for each site
  std::span<const float> spacing() const { return spacing_->view(); }  ///< the local distance between sites
  double meanSpacing() const { return meanSpacing_; }

  /// Search units in one unit of the problem's lengths.
  double scale() const { return scale_; }

  /// The length of a tour of the sites, in search units.
  std::int64_t length(std::span<const int> siteOrder) const;

  /// The tour of all cities that a tour of the sites stands for, starting at the file's first city.
  std::vector<int> cityOrder(std::span<const int> siteOrder) const;

  /// The size of one point of `problem`'s metric.
  static std::size_t pointBytes(const Problem& problem);

 private:
  void groupCities(const Context& context, const Problem& problem);
  std::vector<City> embedSites(const Problem& problem);
  void buildMetric(Context& context, const Problem& problem, std::span<const City> sites);
  void smoothSpacing(std::span<const float> raw);

  std::vector<int> cities_;     ///< grouped by site
  std::vector<int> firstCity_;  ///< where each site's group starts in `cities_`, and then the end
  std::vector<MapPoint> map_;
  std::optional<HostBuffer<PlaneMetric::Point>> planePoints_;
  std::optional<HostBuffer<SpaceMetric::Point>> spacePoints_;
  std::optional<HostBuffer<int>> neighbours_;
  std::optional<HostBuffer<float>> spacing_;
  Metric metric_;
  double scale_ = 1;
  double meanSpacing_ = 0;
};

}  // namespace ks::tour
