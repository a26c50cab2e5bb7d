#pragma once

#include "gpu/jobs/messages.h"

namespace ks::app {

/// A run's updates, added up.
struct RunLog {
  Shared result;
  Progress progress;
  std::optional<RunLocation> location;
  TimingTable timings;
  Series curve;  ///< only its last point, unless `wholeCurve`
  bool wholeCurve = false;
  std::int64_t points = 0;  ///< that the curve has had
  std::vector<std::string> warnings;
  lab::AllocationCounts allocations;
  std::optional<lab::MemoryReading> memory;  ///< the latest
  std::optional<Outcome> outcome;

  void add(const Update& update);

  /// The newest result, if it is of that type; else null.
  template <class Snapshot>
  std::shared_ptr<const Snapshot> snapshot() const {
    return result.as<Snapshot>();
  }

  template <class Point>
  std::optional<Point> lastPoint() const {
    const std::span<const Point> all = curve.as<Point>();
    return all.empty() ? std::nullopt : std::optional(all.back());
  }
};

}  // namespace ks::app
