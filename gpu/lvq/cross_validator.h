#pragma once

#include <optional>

#include "gpu/lvq/trainer.h"

namespace ks::lvq {

/// Follows a finished run: trains afresh with its settings for each fold, and pools the answers.
class CrossValidator {
 public:
  /// `context` and `method` must outlive the validator.
  CrossValidator(Context& context, const Method<EngineFactory>& method, Values values, Snapshot run);

  /// Does some milliseconds of work. Throws as a Trainer does.
  void step();

  bool betweenFolds() const { return !trainer_; }  ///< the next step sets one up
  int foldsDone() const { return static_cast<int>(pooled_.folds.size()); }
  int folds() const { return folds_; }
  bool finished() const { return foldsDone() == folds_; }
  double progress() const;

  /// The run's snapshot, which has its validation once that is finished.
  const Snapshot& result() const { return run_; }

 private:
  void pool(const Snapshot& fold);

  Context& context_;
  const Method<EngineFactory>& method_;
  Values values_;
  int folds_;
  Snapshot run_;
  CrossValidation pooled_;
  std::optional<Trainer> trainer_;
};

}  // namespace ks::lvq
