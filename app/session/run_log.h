#pragma once

#include "gpu/jobs/messages.h"

namespace ks::app {

/// The picture of that type that came with an update, or null.
template <class Value>
std::shared_ptr<const Value> pictureIn(const Update& update) {
  const auto* held = std::get_if<std::shared_ptr<const Value>>(&update.picture);
  return held != nullptr ? *held : nullptr;
}

/// A run's updates, added up.
struct RunLog {
  Picture picture;
  Progress progress;
  std::optional<Venue> venue;
  Findings findings;
  TimingTable timings;
  std::optional<tour::CurvePoint> lastPoint;
  std::int64_t steps = 0;  ///< of a tour run
  std::vector<lvq::CurvePoint> learningCurve;
  std::vector<std::string> warnings;
  std::vector<WrittenAudio> written;
  lab::AllocationCounts allocations;
  std::optional<lab::MemoryReading> memory;  ///< the latest
  std::optional<Outcome> outcome;

  void add(const Update& update);

  /// The newest snapshot of that type, or null.
  template <class Snapshot>
  std::shared_ptr<const Snapshot> snapshot() const {
    const auto* held = std::get_if<std::shared_ptr<const Snapshot>>(&picture);
    return held != nullptr ? *held : nullptr;
  }
};

}  // namespace ks::app
