#pragma once

#include "gpu/lvq/engine.h"
#include "gpu/lvq/snapshot.h"
#include "gpu/runtime/method.h"

namespace ks::lvq {

/// Times the rungs of the search one after the other, some milliseconds at a time.
class LadderTimer {
 public:
  /// The arguments must outlive it. The CUDA rungs run if `context` is on a card, and else `whyNoCard` says
  /// why not.
  LadderTimer(Context& context, const Dataset& dataset, const Model& model, Device cpu,
              std::string whyNoCard);

  /// Returns false after the last step.
  bool step();
  double progress() const;
  const Ladder& ladder() const { return ladder_; }

 private:
  struct Timed {
    double ms = 0;
    double calls = 0;
  };

  void beginRung();
  void endRung();
  Timed search(int first, int count);

  Context& context_;
  const Model& model_;
  Device cpu_;
  std::string whyNoCard_;
  Space space_;
  std::vector<const Method<EngineFactory>*> methods_;  ///< the reference first
  HostBuffer<Query> queries_;
  HostBuffer<int> winners_;
  std::vector<int> referenceWinners_;
  Ladder ladder_;

  std::unique_ptr<Engine> engine_;
  Rung rung_;
  int piece_ = 0;
  int searched_ = 0;
  Timed pass_;
  std::vector<double> passesMs_;
};

}  // namespace ks::lvq
