#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "gpu/runtime/buffer.h"
#include "gpu/tour/matrix_table.h"
#include "gpu/tour/metric.h"
#include "gpu/tour/neighbours.h"
#include "gpu/tour/problem.h"
#include "gpu/tour/sites.h"

namespace ks::tour {

/// A problem in the form that engines search: its `Sites`, their distances and their neighbours.
class SearchSpace {
 public:
  using Metric = std::variant<PlaneMetric, SpaceMetric>;

  /// `startOrder` is a route for the engines to go on from, or empty. Once the context's clock has passed
  /// `deadline`, the rest of the work is skimped. Throws Error for a problem without a route.
  SearchSpace(Context& context, const Problem& problem, std::span<const int> startOrder = {},
              double deadline = INFINITY);

  int size() const { return sites_->size(); }
  const Sites& sites() const { return *sites_; }
  const Metric& metric() const { return metric_; }
  std::span<const MapPoint> map() const { return sites_->map(); }
  std::span<const int> neighbours() const { return neighbours_->view(); }  ///< kNeighbours for each site
  std::span<const float> spacing() const { return spacing_->view(); }  ///< the local distance between sites
  double meanSpacing() const { return meanSpacing_; }
  std::span<const int> startTour() const { return startTour_; }  ///< `startOrder` as sites

  /// Search units in one unit of the problem's lengths, where most of the sites are.
  double scale() const { return scale_ * magnification_.value_or(1); }

  /// Whether the scale differs from place to place; see magnifier.h. `problemLength` then holds only for
  /// tours that are much like the one that `anchor` was last given.
  bool magnified() const { return magnification_.has_value(); }
  void anchor(const Problem& problem, std::span<const int> siteOrder);

  /// The length of a tour of the sites, in search units.
  std::int64_t length(std::span<const int> siteOrder) const;

  /// What a whole tour's length in search units comes to in the problem's.
  double problemLength(double searchLength) const { return searchLength / scale() + offset_; }

  std::vector<int> cityOrder(std::span<const int> siteOrder) const { return sites_->cityOrder(siteOrder); }

  /// The size of one point of `problem`'s metric.
  static std::size_t pointBytes(const Problem& problem);

 private:
  std::vector<City> embedSites(const Context& context, const Problem& problem);
  void buildMetric(Context& context, const Problem& problem, std::span<const City> sites);
  void countTies();
  void connectGap(std::span<float> spacing);
  void smoothSpacing(std::span<const float> raw);

  std::optional<Sites> sites_;
  std::optional<MatrixTable> table_;
  std::optional<HostBuffer<PlaneMetric::Point>> planePoints_;
  std::optional<HostBuffer<SpaceMetric::Point>> spacePoints_;
  std::optional<HostBuffer<int>> neighbours_;
  std::optional<HostBuffer<float>> spacing_;
  std::vector<int> startTour_;
  Metric metric_;
  double scale_ = 1;
  std::optional<double> magnification_;
  double offset_ = 0;
  double meanSpacing_ = 0;
};

}  // namespace ks::tour
