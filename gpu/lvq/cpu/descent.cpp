#include "gpu/lvq/cpu/descent.h"

#include <numeric>

#include "gpu/lvq/cpu/stage.h"
#include "gpu/lvq/cpu/vectors.h"

namespace ks::lvq {

Descent::Moments::Moments(Context& context, int rows, int featureCount)
    : features(featureCount),
      gradient(context, "Gradient", rows, features),
      first(context, "First moments", rows, features),
      second(context, "Second moments", rows, 1) {}

void Descent::Moments::descend(float* values, int row, const AdamStep& step) const {
  const float* slopes = gradient[row];
  float* moments = first[row];
  const float meanSquare = product(slopes, slopes, gradient.stride) / static_cast<float>(features);
  const float gain = step.gain(*second[row], meanSquare);
  const int size = features;
#pragma omp simd
  for (int k = 0; k < size; ++k) {
    moments[k] = AdamStep::first(moments[k], slopes[k]);
    values[k] += gain * moments[k];
  }
}

Descent::Descent(Context& context, const Task& task, const Rows& prototypes, const Rows& projection,
                 Searcher& searcher)
    : context_(context),
      space_(task.space),
      plan_(task.plan),
      prototypes_(prototypes),
      projection_(projection),
      searcher_(searcher),
      ofPrototypes_(context, prototypes.count, space_.features()),
      ofProjection_(context, roundUp(projection.count, kRowAlignment), space_.features()),
      pulls_(context, "Pulls", 2 * static_cast<std::size_t>(plan_.batch)),
      sorted_(context, "Pulls by prototype", pulls_.size()),
      ends_(context, "Ends of pulls", prototypes.count + 1),
      loaded_(context, "Loaded samples", threadCount(), space_.features()),
      samples_(context, "Batch", projection.count > 0 ? plan_.batch : 0, space_.features()),
      projected_(context, "Projected batch", samples_.count, projection.count),
      bySamples_(context, "Gradient by samples", samples_.count, projection.count),
      byPrototypes_(context, "Gradient by prototypes", prototypes.count, projection.count) {}

void Descent::learn(std::span<const Query> batch, std::int64_t seen) {
  findPulls(batch);
  sortPulls(pulls_.view(0, 2 * batch.size()));
  const Steps steps = stepsAt(plan_, seen, space_.spread(), space_.features());
  if (projection_.count == 0) {
    movePrototypes(batch, steps.prototypes);
  } else {
    moveBoth(static_cast<int>(batch.size()), steps);
  }
  searcher_.refresh();
}

//! @card "Search and weigh" cpu
//! Each task finds the nearest right and wrong prototypes for a tile of the batch, and works out how hard
//! each sample pulls on them. The search is a matrix product in vector registers, where each loaded vector
//! feeds several multiply-adds. A small batch stays on one thread, because it is done before another would
//! wake up.
void Descent::findPulls(std::span<const Query> batch) {
  const auto count = static_cast<int>(batch.size());
  const Rows& prototypes = searcher_.embedded();
  searcher_.forEachTile("Search and weigh", batch, [&](const Searcher::Tile& tile, int first) {
    for (int index = 0; index < tile.samples.count; ++index) {
      const int sample = first + index;
      const float* vector = tile.embedded[index];
      const Match& match = tile.matches[index];
      const Slopes<float> slope = slopes(distance(vector, prototypes[match.own], prototypes.stride),
                                         distance(vector, prototypes[match.other], prototypes.stride),
                                         static_cast<float>(plan_.steepness));
      const std::span<Pull> pulls = pulls_.view(2 * static_cast<std::size_t>(sample), 2);
      pulls[0] = {match.own, sample, 2 * slope.own / static_cast<float>(count)};
      pulls[1] = {match.other, sample, 2 * slope.other / static_cast<float>(count)};
      if (projection_.count == 0) continue;
      std::copy_n(tile.samples[index], samples_.stride, samples_[sample]);
      std::copy_n(vector, projected_.stride, projected_[sample]);
      bySamples_.part(sample, 1).clear();
      for (const Pull& pull : pulls) {
        addDifference(bySamples_[sample], pull.weight, vector, prototypes[pull.prototype], prototypes.stride);
      }
    }
  });
}

// A counting sort, which keeps the samples' order.
void Descent::sortPulls(std::span<const Pull> pulls) {
  const std::span<int> ends = ends_.view();
  std::ranges::fill(ends, 0);
  for (const Pull& pull : pulls) ++ends[pull.prototype + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (const Pull& pull : pulls) sorted_[ends[pull.prototype]++] = pull;
}

std::span<const Descent::Pull> Descent::pullsOn(int prototype) const {
  const int first = prototype == 0 ? 0 : ends_[prototype - 1];
  return sorted_.view(first, ends_[prototype] - first);
}

//! @card "Move prototypes" cpu
//! Each task sums one prototype's gradient and takes Adam's step; for GMLVQ the gradient comes back through
//! the projection. No two tasks write the same prototype, so they need no locks. Each loaded value is used
//! once, so loads set the pace more than arithmetic does.
void Descent::movePrototypes(std::span<const Query> batch, const AdamStep& step) {
  const double rows = 2 * static_cast<double>(batch.size()) + 2 * prototypes_.count;
  const Work work{"Move prototypes", rows * space_.rowBytes(), 3 * rows * space_.features()};
  shareStage(context_, work, prototypes_.count, [&](int prototype, int thread) {
    const Rows gradient = ofPrototypes_.gradient.part(prototype, 1);
    gradient.clear();
    for (const Pull& pull : pullsOn(prototype)) {
      space_.load(batch[pull.sample].row, loaded_[thread]);
      addDifference(gradient.data, pull.weight, prototypes_[prototype], loaded_[thread], gradient.stride);
    }
    ofPrototypes_.descend(prototypes_[prototype], prototype, step);
  });
}

// The chain rule through y = Ωx and v = Ωw: Ω's gradient is Σ (∂/∂y) xᵀ + Σ (∂/∂v) wᵀ, and w's is Ωᵀ (∂/∂v).
void Descent::moveBoth(int samples, const Steps& steps) {
  const Rows& embedded = searcher_.embedded();
  byPrototypes_.clear();
  for (const Pull& pull : pulls_.view(0, 2 * static_cast<std::size_t>(samples))) {
    addDifference(byPrototypes_[pull.prototype], pull.weight, embedded[pull.prototype],
                  projected_[pull.sample], embedded.stride);
  }

  const double rowBytes = space_.features() * static_cast<double>(sizeof(float));
  const double rowWork = 2.0 * projection_.count * space_.features();
  const double rows = samples + prototypes_.count;
  constexpr int kColumns = 8 * kRowAlignment;
  ofProjection_.gradient.clear();
  shareStage(context_, {"Projection's gradient", rows * rowBytes, rows * rowWork},
             divideUp(prototypes_.stride, kColumns), [&](int task, int) {
               const int first = task * kColumns;
               const int size = std::min(kColumns, prototypes_.stride - first);
               addWeighted(bySamples_, samples_.part(0, samples), ofProjection_.gradient, first, size);
               addWeighted(byPrototypes_, prototypes_, ofProjection_.gradient, first, size);
             });

  const Work work{"Move prototypes", 4 * prototypes_.count * rowBytes, prototypes_.count * rowWork};
  shareStage(context_, work, prototypes_.count, [&](int prototype, int) {
    const Rows gradient = ofPrototypes_.gradient.part(prototype, 1);
    gradient.clear();
    for (int axis = 0; axis < projection_.count; ++axis) {
      addScaled(gradient.data, byPrototypes_[prototype][axis], projection_[axis], gradient.stride);
    }
    ofPrototypes_.descend(prototypes_[prototype], prototype, steps.prototypes);
  });

  //! @card "Move projection" cpu
  //! Takes Adam's step for each row of the projection and scales the rows back to a mean square length of 1,
  //! on one thread.
  context_.stage({"Move projection", 4 * projection_.count * rowBytes, 4 * rowWork}, [&] {
    float square = 0;
    for (int axis = 0; axis < projection_.count; ++axis) {
      ofProjection_.descend(projection_[axis], axis, steps.projection);
      square += product(projection_[axis], projection_[axis], projection_.stride);
    }
    const float factor = square > 0 ? std::sqrt(static_cast<float>(projection_.count) / square) : 1;
    for (float& value : std::span(projection_.data, projection_[projection_.count])) value *= factor;
  });
}

}  // namespace ks::lvq
