#pragma once

#include "gpu/lvq/engine.h"

namespace ks::lvq {

/// Sample-by-sample training on the CPU. The cores share the distances from a short block of samples to all
/// prototypes. One core then takes the samples in order, and measures again only from a prototype that moved.
class OnlineLearner {
 public:
  /// The view stays valid.
  OnlineLearner(Context& context, const Task& task, const Rows& prototypes);

  void learn(std::span<const Query> queries, std::int64_t seen);

 private:
  void measureBlock(std::span<const Query> block);
  void walkBlock(std::span<const Query> block, std::int64_t seen);

  Context& context_;
  const Space& space_;
  int batch_;
  OnlineRule<float> rule_;
  std::vector<int> labels_;
  Rows prototypes_;
  int parts_;  ///< into which the prototypes are divided among the cores
  HostRows samples_;
  HostRows table_;
  HostBuffer<float> rates_;
};

}  // namespace ks::lvq
