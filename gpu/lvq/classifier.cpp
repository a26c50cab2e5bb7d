#include "gpu/lvq/classifier.h"

#include <fmt/format.h>

#include "gpu/lvq/evaluator.h"

namespace ks::lvq {

const Scaling& scalingFor(const Dataset& dataset, const Model& model) {
  if (dataset.schema.features != model.schema.features) {
    throw Error(fmt::format("{}: it has {} features, and the model has {}", dataset.name,
                            dataset.schema.features, model.schema.features));
  }
  return model.scaling;
}

Classifier::Classifier(Context& context, std::shared_ptr<const Dataset> dataset,
                       std::shared_ptr<const Model> model, EngineFactory& make)
    : result_{std::move(dataset), std::move(model)},
      space_(context, *result_.dataset, scalingFor(*result_.dataset, *result_.model)),
      engine_(make(context, {space_, *result_.model})),
      queries_(context, "Rows to classify",
               std::min(space_.rows(), rowsForCall(engine_->rowsPerSearch() / 2))),
      winners_(context, "Winners", queries_.size()),
      matches_(context, "Matches", queries_.size()) {
  result_.verdicts.reserve(space_.rows());
}

// The margin is taken from the winner's class, so it needs a second search, once that class is known.
bool Classifier::step() {
  const auto first = static_cast<int>(result_.verdicts.size());
  const int count = std::min(static_cast<int>(queries_.size()), space_.rows() - first);
  if (count == 0) return false;
  const std::span<Query> queries = queries_.view(0, count);
  for (int index = 0; index < count; ++index) queries[index] = {first + index};
  engine_->search(queries, winners_.view(0, count));
  for (int index = 0; index < count; ++index) queries[index].label = result_.model->labels[winners_[index]];
  engine_->match(queries, matches_.view(0, count));

  for (int index = 0; index < count; ++index) {
    result_.verdicts.push_back(verdictOf(queries[index], matches_[index]));
    const int label = result_.dataset->labels[first + index];
    labelled_ += label != kNoLabel ? 1 : 0;
    right_ += label == queries[index].label ? 1 : 0;
  }
  if (labelled_ > 0) result_.accuracy = static_cast<double>(right_) / labelled_;
  return first + count < space_.rows();
}

double Classifier::progress() const {
  return static_cast<double>(result_.verdicts.size()) / std::max(1, space_.rows());
}

}  // namespace ks::lvq
