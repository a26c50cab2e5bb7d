#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "gpu/runtime/parameter.h"
#include "gpu/tour/search_space.h"
#include "gpu/tour/snapshot.h"

namespace ks::tour {

/// The part of a run that one step covers.
struct Slice {
  double from = 0;                 ///< the share of the budget spent before the step
  double to = 1;                   ///< and after it; 1 on the last step
  double effort = 1;               ///< scales the step's work; 1 takes a few milliseconds
  std::optional<float> heldHeat;   ///< the user's hand overrides the schedule
  std::optional<float> startHeat;  ///< where the hand let go, and the budget began again
};

/// What one chain did in a step.
struct ChainReport {
  std::int64_t length;
  std::uint32_t proposals;
  std::uint32_t accepted;
};

/// Lengths and temperature are in search units.
struct StepReport {
  double temperature = 0;
  double proposals = 0;
  double accepted = 0;
  double meanLength = 0;
  std::optional<double> progress;  ///< from an engine whose own schedule sets the run's length; 1 ends it
  Phase phase = Phase::Anneal;
};

/// One way to search for a short tour. All memory is allocated on construction.
class Engine {
 public:
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// The set-up that a held heat does not need, before the first step without one. It is skimped once the
  /// context's clock has passed `deadline`.
  virtual void prepareToCool(double /*deadline*/) {}

  /// The result depends only on the seed and on the slices so far.
  virtual StepReport step(const Slice& slice) = 0;

  /// True if the engine reports its own progress, and so needs no budget.
  virtual bool setsOwnLength() const { return false; }

  /// The chains as the last step left them, and the tour of one of them.
  virtual std::span<const ChainReport> reports() const { return {}; }
  virtual void fetchChain(int /*chain*/, std::span<int> /*order*/) {}

  /// The shortest tour of the sites so far, and its length in search units. There is one from the start.
  std::span<const int> best() const { return best_.view(); }
  std::int64_t bestLength() const { return bestLength_; }

 protected:
  Engine(Context& context, const SearchSpace& space) : best_(context, "best tour", space.size()) {}

  /// If `length` is a record, calls `fetch(span)` to have the tour written there.
  template <class Fetch>
  void offer(std::int64_t length, const Fetch& fetch) {
    if (length >= bestLength_) return;
    fetch(best_.view());
    bestLength_ = length;
  }

  template <class Index>
  void offerTour(std::int64_t length, std::span<Index> order) {
    offer(length, [order](std::span<int> best) { std::copy(order.begin(), order.end(), best.begin()); });
  }

 private:
  HostBuffer<int> best_;
  std::int64_t bestLength_ = std::numeric_limits<std::int64_t>::max();
};

using EngineFactory = std::unique_ptr<Engine>(Context&, const SearchSpace&, const Values&);

/// Builds `EngineOf<Metric>` for the metric of `space`.
template <template <class> class EngineOf>
std::unique_ptr<Engine> makeForMetric(Context& context, const SearchSpace& space, const Values& values) {
  const auto make = [&]<class Metric>(const Metric& metric) -> std::unique_ptr<Engine> {
    return std::make_unique<EngineOf<Metric>>(context, space, metric, values);
  };
  return std::visit(make, space.metric());
}

/// Returns `chains`. Throws UsageError if that many tours of `sites` would be too much to hold.
int checkedChains(double chains, int sites);

/// The totals over all chains.
StepReport sumReports(std::span<const ChainReport> chains, double temperature);

/// The first of the shortest chains.
std::size_t shortestChain(std::span<const ChainReport> chains);

}  // namespace ks::tour
