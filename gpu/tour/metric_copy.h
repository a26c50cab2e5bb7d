#pragma once

#include "gpu/runtime/buffer.h"
#include "gpu/tour/metric.h"

namespace ks::tour {

/// Room for a metric's points and table in another kind of memory.
template <class Metric, Memory Kind>
class MetricCopy {
 public:
  MetricCopy(Context& context, const Metric& metric, std::size_t sites)
      : points_(context, "sites", sites),
        table_(context, "distance matrix", tableOf(metric).size()),
        view_(metric) {
    view_.points = points_.data();
    if constexpr (kHasTable) view_.table = metric.table != nullptr ? table_.data() : nullptr;
  }

  //! @card "upload problem" cuda
  //! Copies the cities and the search's tables to the card, once for the whole run.
  template <class Stream>
  void upload(Stream& stream, const Metric& metric) const {
    stream.upload("upload problem", std::span(metric.points, points_.size()), points_.view());
    stream.upload("upload problem", tableOf(metric), table_.view());
  }

  const Metric& view() const { return view_; }

 private:
  static constexpr bool kHasTable = std::is_same_v<Metric, SpaceMetric>;

  static std::span<const int> tableOf(const PlaneMetric& /*metric*/) { return {}; }
  static std::span<const int> tableOf(const SpaceMetric& metric) {
    return {metric.table, static_cast<std::size_t>(metric.tableSize) * metric.tableSize};
  }

  Buffer<typename Metric::Point, Kind> points_;
  Buffer<int, Kind> table_;
  Metric view_;
};

}  // namespace ks::tour
