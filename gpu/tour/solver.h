#pragma once

#include <atomic>
#include <thread>

#include "gpu/tour/engine.h"
#include "gpu/tour/snapshot.h"

namespace ks::tour {

/// The time limit of a run that was given no budget.
double defaultSeconds(int cities);

/// Spends a budget of time or steps on one engine. Time is the context's clock, so it includes the set-up
/// here.
class Solver {
 public:
  /// `context` and `problem` must outlive the solver. `startOrder` is a route to go on from, or empty. `heat`
  /// is held from the start, as by `holdHeat`.
  Solver(Context& context, const Problem& problem, EngineFactory& make, const Values& values,
         std::span<const int> startOrder = {}, std::optional<double> heat = {});

  CurvePoint step();
  bool finished() const { return progress_ >= 1; }
  double progress() const { return progress_; }
  std::int64_t steps() const { return steps_; }
  Phase phase() const { return phase_; }

  /// Keeps the chains at `heat`, for as long as it takes. Without a value, lets them cool from there, on a
  /// fresh budget.
  void holdHeat(std::optional<double> heat);

  /// Falls whenever `snapshot()` has a new tour to give.
  std::int64_t searchLength() const { return engine_->bestLength(); }
  std::optional<double> lowerBound() const;
  Snapshot snapshot(const Watch& watch = {}) const;

 private:
  void prepareToCool();
  Slice nextSlice() const;
  void adaptEffort(double stepSeconds, bool newPhase);
  void account(Phase phase, double seconds, double gain);

  Context& context_;
  const Problem& problem_;
  SearchSpace space_;
  std::unique_ptr<Engine> engine_;
  std::optional<double> seconds_;
  std::optional<double> stepBudget_;

  double startSeconds_ = 0;  ///< the budget covers the clock from here to `endSeconds_`
  double endSeconds_;
  std::int64_t startStep_ = 0;
  std::optional<float> heldHeat_;
  std::optional<float> startHeat_;
  bool preparedToCool_ = false;

  double lastStepSeconds_ = 0;
  double usualStepSeconds_ = 0;  ///< the shorter of the last two, so that one hiccup does not end the run
  bool chainsAreWhole_ = false;  ///< not before the first step, nor after one that was cut short
  double effort_ = 1;
  double progress_ = 0;
  double proposals_ = 0;
  std::int64_t steps_ = 0;
  Phase phase_ = Phase::SetUp;
  std::vector<PhaseTotal> phases_;

  std::atomic<double> lowerBound_ = -std::numeric_limits<double>::infinity();
  std::jthread boundSearch_;
};

}  // namespace ks::tour
