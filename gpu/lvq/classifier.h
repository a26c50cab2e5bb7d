#pragma once

#include "gpu/lvq/engine.h"
#include "gpu/lvq/snapshot.h"

namespace ks::lvq {

/// The model's scaling. Throws Error unless the dataset has as many features.
const Scaling& scalingFor(const Dataset& dataset, const Model& model);

/// Finds a model's answer for every row of a dataset, some milliseconds at a time.
class Classifier {
 public:
  /// `context` must outlive it. Throws Error.
  Classifier(Context& context, std::shared_ptr<const Dataset> dataset, std::shared_ptr<const Model> model,
             EngineFactory& make);

  /// Returns false after the last step.
  bool step();
  double progress() const;
  const Classification& result() const { return result_; }

 private:
  Classification result_;
  Space space_;
  std::unique_ptr<Engine> engine_;
  HostBuffer<Query> queries_;
  HostBuffer<int> winners_;
  HostBuffer<Match> matches_;
  int labelled_ = 0;
  int right_ = 0;
};

}  // namespace ks::lvq
