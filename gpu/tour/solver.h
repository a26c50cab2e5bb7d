#pragma once

#include "gpu/tour/engine.h"
#include "gpu/tour/snapshot.h"

namespace ks::tour {

/// The time limit of a run that was given no budget.
double defaultSeconds(int cities);

/// Spends a budget of time or steps on one engine. Time is the context's clock, so it includes the set-up
/// here.
class Solver {
 public:
  /// `context` and `problem` must outlive the solver.
  Solver(Context& context, const Problem& problem, EngineFactory& make, const Values& values);

  CurvePoint step();
  bool finished() const { return progress_ >= 1; }
  double progress() const { return progress_; }
  std::int64_t steps() const { return steps_; }

  /// Falls whenever `snapshot()` has a new tour to give.
  std::int64_t searchLength() const { return engine_->bestLength(); }
  Snapshot snapshot() const;

 private:
  Slice nextSlice() const;
  void adaptEffort(double stepSeconds);

  Context& context_;
  const Problem& problem_;
  SearchSpace space_;
  std::unique_ptr<Engine> engine_;
  std::optional<double> seconds_;
  std::optional<double> stepBudget_;

  double setUpSeconds_;
  double lastStepSeconds_ = 0;
  double effort_ = 1;
  double progress_ = 0;
  double proposals_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace ks::tour
