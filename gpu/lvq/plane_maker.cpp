#include "gpu/lvq/plane_maker.h"

#include "gpu/lvq/cpu/vectors.h"

namespace ks::lvq {
namespace {

constexpr int kMostRows = 2'000;  // that centredSamples gives; there are fewer classes and axes

Plane::Axes axesFor(const Model& model) {
  if (model.schema.features <= 2) return Plane::Axes::Features;
  return model.rank() > 0 ? Plane::Axes::Learned : Plane::Axes::Principal;
}

}  // namespace

PlaneMaker::PlaneMaker(Context& context, const Dataset& dataset, const Space& space, const Model& start,
                       std::span<const int> rows)
    : dataset_(dataset),
      space_(space),
      axes_(axesFor(start)),
      directions_(context, 2, space.features(), kMostRows, 0),
      projection_(context, "Projection for the plane", start.rank(), space.features()),
      vector_(context, "Vector for the plane", 1, space.features()) {
  if (axes_ == Plane::Axes::Principal) partClasses(context, rows);
  if (axes_ == Plane::Axes::Learned) {
    // At the start all of the projection's directions are equally strong, and its first two show the most.
    const std::size_t features = space.features();
    directions_.vectors().assign(std::span(start.projection).first(std::min(2, start.rank()) * features),
                                 features);
  }
}

void PlaneMaker::partClasses(Context& context, std::span<const int> rows) {
  constexpr int kRounds = 20;
  const HostRows samples = centredSamples(context, space_, rows);
  const HostRows means(context, "Class means", dataset_.schema.classes(), space_.features());
  std::vector<float> counts(means.count);
  for (int index = 0; index < samples.count; ++index) {
    const int label = dataset_.labels[rows[index]];
    addDifference(means[label], 1 / ++counts[label], samples[index], means[label], means.stride);
  }
  directions_.turnTowards(means, kRounds);

  // Two classes are parted by one direction, and equal ones by none.
  const auto classes = static_cast<int>(std::ranges::count_if(counts, [](float count) { return count > 0; }));
  const Rows& found = directions_.vectors();
  int fixed = 0;
  while (fixed < std::min(2, classes - 1) && product(found[fixed], found[fixed], found.stride) > 0) ++fixed;
  if (fixed == 2) return;
  directions_.scatter(fixed);
  directions_.turnTowards(samples, kRounds, fixed);
}

void PlaneMaker::followProjection(const Model& model) {
  constexpr int kRounds = 30;
  projection_.assign(model.projection, space_.features());
  directions_.turnTowards(projection_, kRounds);
  const auto strength = [this](const float* direction) {
    float square = 0;
    for (int axis = 0; axis < projection_.count; ++axis) {
      const float shadow = product(projection_[axis], direction, projection_.stride);
      square += shadow * shadow;
    }
    return std::sqrt(square);
  };
  stretch_ = {strength(directions_.vectors()[0]), strength(directions_.vectors()[1])};
}

PlanePoint PlaneMaker::locate(const Scaling& scaling) const {
  const float* vector = vector_[0];
  if (axes_ == Plane::Axes::Features) {
    return {static_cast<float>(scaling.undo(0, vector[0])),
            space_.features() == 2 ? static_cast<float>(scaling.undo(1, vector[1])) : 0};
  }
  const Rows& along = directions_.vectors();
  return {stretch_.x * product(vector, along[0], along.stride),
          stretch_.y * product(vector, along[1], along.stride)};
}

Plane PlaneMaker::make(const Model& model, std::vector<Verdict> verdicts) {
  if (axes_ == Plane::Axes::Learned) followProjection(model);
  Plane plane{axes_, std::move(verdicts)};
  plane.samples.reserve(plane.verdicts.size());
  for (const Verdict& verdict : plane.verdicts) {
    space_.load(verdict.row, vector_[0]);
    plane.samples.push_back(locate(model.scaling));
  }
  const std::size_t features = space_.features();
  plane.prototypes.reserve(model.labels.size());
  for (std::size_t index = 0; index < model.labels.size(); ++index) {
    vector_.assign(std::span(model.prototypes).subspan(index * features, features), features);
    plane.prototypes.push_back(locate(model.scaling));
  }
  return plane;
}

}  // namespace ks::lvq
