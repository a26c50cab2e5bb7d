#pragma once

#include <limits>
#include <utility>

#include "gpu/lvq/evaluator.h"
#include "gpu/lvq/plane_maker.h"
#include "gpu/lvq/planning.h"
#include "gpu/runtime/method.h"

namespace ks::lvq {

/// Takes one engine through the epochs, and scores it on the way. Neither the steps' sizes nor extra scoring
/// change what is learned.
class Trainer {
 public:
  /// `context` must outlive the trainer, and `fold` is layOut's. Throws Error or UsageError.
  Trainer(Context& context, std::shared_ptr<const Dataset> dataset, const Method<EngineFactory>& method,
          const Recipe& recipe, const Values& values, std::optional<int> fold = {});

  /// Does some milliseconds of work: training on about `mostRows` at most, but on a batch at least, or
  /// scoring. Returns a point at the start, after 1, 2, 4 … batches, and after each epoch. Throws Diverged
  /// if the prototypes stray far from the samples.
  std::optional<CurvePoint> step(int mostRows = std::numeric_limits<int>::max());

  /// Scores the prototypes as they are now. Returns nothing if that was done already.
  std::optional<CurvePoint> score();

  const Plan& plan() const { return layout_.plan; }
  std::int64_t seen() const { return seen_; }
  bool learning() const { return seen_ < std::int64_t{plan().epochs} * plan().trainRows; }
  bool finished() const { return finished_; }
  double progress() const;

  /// These two are as of the last scoring, which the first step makes. They need no device.
  const Model& model() const { return model_; }
  Snapshot snapshot(bool withPlane = false);

  /// What the user should know and has not been told.
  std::vector<std::string> takeNotes() { return std::exchange(layout_.notes, {}); }

 private:
  int untilNextPoint() const;
  void learn(int rows);
  std::optional<CurvePoint> scoreAll();
  CurvePoint recordScores();

  Context& context_;
  std::shared_ptr<const Dataset> dataset_;
  Layout layout_;
  Model model_;
  Space space_;
  Model next_;  ///< read from the engine, and not yet scored
  std::unique_ptr<Engine> engine_;
  HostBuffer<Query> order_;
  Evaluator onTrain_;
  Evaluator onTest_;
  int sampledRows_ = 0;  ///< of each evaluation, during the run
  std::optional<PlaneMaker> plane_;

  std::int64_t seen_ = 0;
  std::int64_t scoredAt_ = -1;
  double seconds_ = 0;
  CurvePoint point_;
  std::optional<double> startAccuracy_;
  bool finished_ = false;
};

}  // namespace ks::lvq
