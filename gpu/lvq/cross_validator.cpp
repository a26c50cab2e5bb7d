#include "gpu/lvq/cross_validator.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace ks::lvq {
namespace {

/// The nearest prototype of `model`, in a class, to a point in the file's units.
int nearestInClass(const Model& model, int label, std::span<const double> point) {
  const int features = model.schema.features;
  std::vector<float> scaled(features);
  for (int feature = 0; feature < features; ++feature)
    scaled[feature] = model.scaling.apply(feature, point[feature]);
  std::pair best{std::numeric_limits<double>::infinity(), model.size()};
  for (int index = 0; index < model.size(); ++index) {
    if (model.labels[index] != label) continue;
    const float* prototype = &model.prototypes[static_cast<std::size_t>(index) * features];
    double sum = 0;
    for (int feature = 0; feature < features; ++feature) {
      const double gap = scaled[feature] - prototype[feature];
      sum += gap * gap;
    }
    best = std::min(best, {sum, index});
  }
  return best.second;
}

}  // namespace

CrossValidator::CrossValidator(Context& context, const Method<EngineFactory>& method, Values values,
                               Snapshot run)
    : context_(context),
      method_(method),
      values_(std::move(values)),
      folds_(static_cast<int>(kFolds.in(values_).value_or(0))),
      run_(std::move(run)) {}

void CrossValidator::step() {
  if (!trainer_) {
    trainer_.emplace(context_, run_.dataset, method_, recipeIn(values_), values_, foldsDone());
    return;
  }
  trainer_->step();
  if (!trainer_->finished()) return;
  pool(trainer_->snapshot());
  trainer_.reset();
  if (finished()) run_.validation = pooled_;
}

void CrossValidator::pool(const Snapshot& fold) {
  std::vector<int> alike(fold.model.size());
  for (int index = 0; index < fold.model.size(); ++index) {
    context_.checkStop();
    alike[index] = nearestInClass(run_.model, fold.model.labels[index], fold.model.prototype(index));
  }
  for (const Verdict& verdict : fold.verdicts)
    pooled_.verdicts.push_back({verdict.row, alike[verdict.winner], verdict.distance, verdict.margin});
  pooled_.folds.push_back(fold.point.test.value_or(Score()));
}

double CrossValidator::progress() const {
  return (foldsDone() + (trainer_ ? trainer_->progress() : 0)) / folds_;
}

}  // namespace ks::lvq
