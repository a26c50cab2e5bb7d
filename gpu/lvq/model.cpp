#include "gpu/lvq/model.h"

#include <algorithm>
#include <numeric>

namespace ks::lvq {
namespace {

std::vector<double> project(const Model& model, std::span<const float> scaled) {
  if (model.projection.empty()) return {scaled.begin(), scaled.end()};
  std::vector<double> projected(model.rank());
  const float* weight = model.projection.data();
  for (double& sum : projected) {
    for (const double value : scaled) sum += value * *weight++;
  }
  return projected;
}

}  // namespace

float Scaling::apply(int feature, double value) const {
  constexpr double kFar = 1e12;  // an outlier in a test file stays one, and its square still fits a float
  return static_cast<float>(std::clamp((value - offsets[feature]) * factors[feature], -kFar, kFar));
}

std::vector<double> Model::prototype(int index) const {
  std::vector<double> values(schema.features);
  const float* scaled = &prototypes[static_cast<std::size_t>(index) * schema.features];
  for (int feature = 0; feature < schema.features; ++feature) {
    values[feature] = scaling.undo(feature, scaled[feature]);
  }
  return values;
}

std::vector<double> Model::relevances() const {
  if (projection.empty()) return {};
  std::vector<double> shares(schema.features);
  for (std::size_t index = 0; index < projection.size(); ++index) {
    shares[index % shares.size()] += static_cast<double>(projection[index]) * projection[index];
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = total > 0 ? share / total : 0;
  return shares;
}

std::vector<double> Model::embed(std::span<const double> sample) const {
  std::vector<float> scaled(schema.features);
  for (int feature = 0; feature < schema.features; ++feature) {
    scaled[feature] = scaling.apply(feature, sample[feature]);
  }
  return project(*this, scaled);
}

std::vector<double> Model::distances(std::span<const double> sample) const {
  const std::vector<double> from = embed(sample);
  const auto features = static_cast<std::size_t>(schema.features);
  std::vector<double> squares(labels.size());
  for (std::size_t index = 0; index < squares.size(); ++index) {
    const std::vector<double> to = project(*this, std::span(prototypes).subspan(index * features, features));
    for (std::size_t axis = 0; axis < to.size(); ++axis) {
      squares[index] += (from[axis] - to[axis]) * (from[axis] - to[axis]);
    }
  }
  return squares;
}

}  // namespace ks::lvq
