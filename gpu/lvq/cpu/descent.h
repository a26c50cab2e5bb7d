#pragma once

#include "gpu/lvq/cpu/searcher.h"

namespace ks::lvq {

/// GLVQ and GMLVQ on the CPU. Every sum runs in the samples' order, so the number of threads changes no
/// result.
class Descent {
 public:
  /// The views and the searcher stay valid.
  Descent(Context& context, const Task& task, const Rows& prototypes, const Rows& projection,
          Searcher& searcher);

  /// Needs a refreshed searcher, and leaves it so.
  void learn(std::span<const Query> batch, std::int64_t seen);

 private:
  /// One sample's term in a prototype's gradient.
  struct Pull {
    int prototype;
    int sample;
    float weight;  ///< the derivative of the batch's mean cost by their distance, times 2
  };

  struct Moments {
    Moments(Context& context, int rows, int featureCount);
    void descend(float* values, int row, const AdamStep& step) const;

    int features;
    HostRows gradient;
    HostRows first;
    HostRows second;
  };

  void findPulls(std::span<const Query> batch);
  void sortPulls(std::span<const Pull> pulls);
  std::span<const Pull> pullsOn(int prototype) const;
  void movePrototypes(std::span<const Query> batch, const AdamStep& step);
  void moveBoth(int samples, const Steps& steps);

  Context& context_;
  const Space& space_;
  Plan plan_;
  Rows prototypes_;
  Rows projection_;
  Searcher& searcher_;
  Moments ofPrototypes_;
  Moments ofProjection_;
  HostBuffer<Pull> pulls_;
  HostBuffer<Pull> sorted_;
  HostBuffer<int> ends_;  ///< of each prototype's sorted pulls
  HostRows loaded_;       ///< a sample for each thread

  // GMLVQ only: the batch, its projection, and the cost's gradient by each projected vector.
  HostRows samples_;
  HostRows projected_;
  HostRows bySamples_;
  HostRows byPrototypes_;
};

}  // namespace ks::lvq
