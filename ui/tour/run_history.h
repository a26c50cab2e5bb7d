#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gpu/tour/snapshot.h"

namespace ks::ui {

struct TimedSnapshot {
  double seconds = 0;
  std::shared_ptr<const tour::Snapshot> snapshot;
};

/// A run's snapshots, in bounded memory. The first and the newest are always kept, and those between them
/// are thinned so that they stay about evenly spread in time.
class RunHistory {
 public:
  explicit RunHistory(std::size_t mostBytes = 128 << 20) : mostBytes_(mostBytes) {}

  void add(TimedSnapshot timed);
  std::span<const TimedSnapshot> snapshots() const { return snapshots_; }
  std::size_t bytes() const { return bytes_; }

  /// The last one that is no later than `seconds`, or else the first. There must be one.
  const TimedSnapshot& at(double seconds) const;

  /// What to compare `timed` with to see what has changed lately: the last one that had another best tour
  /// and is a little while earlier, or else the first.
  const TimedSnapshot& before(const TimedSnapshot& timed) const;

 private:
  std::vector<TimedSnapshot> snapshots_;
  std::size_t mostBytes_;
  std::size_t bytes_ = 0;
};

/// The legs of `order` that `other` lacks. Both are tours of the same cities.
std::vector<tour::SharedEdge> edgesNotIn(std::span<const int> order, std::span<const int> other, bool closed,
                                         bool directed);

}  // namespace ks::ui
