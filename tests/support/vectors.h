#pragma once

#include "gpu/lvq/engine.h"
#include "gpu/runtime/random.h"
#include "tests/support/fixtures.h"

namespace ks::test {

inline lvq::Scaling unscaled(int features) {
  return {std::vector<double>(features), std::vector<double>(features, 1)};
}

/// Classes that overlap in any number of dimensions. Row r has class r modulo their number.
inline lvq::Dataset clusters(int rows, int features, int classes) {
  Random random(rows, features);
  lvq::Dataset dataset{.name = "clusters",
                       .schema = {.features = features, .classNames = std::vector<std::string>(classes)}};
  std::vector<double> centres(static_cast<std::size_t>(classes) * features);
  for (double& value : centres) value = 2 * random.normal() / std::sqrt(features);
  dataset.labels.resize(rows);
  dataset.numbers.resize(static_cast<std::size_t>(rows) * features);
  for (int row = 0; row < rows; ++row) dataset.labels[row] = row % classes;
  for (std::size_t index = 0; index < dataset.numbers.size(); ++index) {
    dataset.numbers[index] = centres[index % centres.size()] + random.normal();
  }
  return dataset;
}

/// The same values as the pixels of one-row images.
inline lvq::Dataset asImages(lvq::Dataset dataset) {
  dataset.schema.image = {1, dataset.schema.features, 1};
  dataset.bytes.resize(dataset.numbers.size());
  std::ranges::transform(dataset.numbers, dataset.bytes.begin(), [](double value) {
    return static_cast<std::uint8_t>(std::clamp(128 + 32 * value, 0.0, 255.0));
  });
  dataset.numbers.clear();
  return dataset;
}

/// Prototypes near random rows, whose classes take turns, in the dataset's own units.
inline lvq::Model randomModel(const lvq::Dataset& dataset, int prototypes, int rank = 0) {
  Random random(prototypes, rank);
  const int features = dataset.schema.features;
  lvq::Model model{dataset.schema, rank > 0 ? lvq::Algorithm::Gmlvq : lvq::Algorithm::Glvq,
                   unscaled(features), std::vector<int>(prototypes)};
  for (int index = 0; index < prototypes; ++index) {
    model.labels[index] = index % dataset.schema.classes();
    std::ranges::transform(
        dataset.sample(random.below(dataset.rows())), std::back_inserter(model.prototypes),
        [&random](double value) { return static_cast<float>(value + 0.3 * random.normal()); });
  }
  model.projection.resize(static_cast<std::size_t>(rank) * features);
  for (float& value : model.projection) value = static_cast<float>(random.normal() / std::sqrt(features));
  return model;
}

inline std::vector<lvq::Query> queriesOf(const lvq::Dataset& dataset) {
  std::vector<lvq::Query> queries(dataset.rows());
  for (int row = 0; row < dataset.rows(); ++row) queries[row] = {row, dataset.labels[row]};
  return queries;
}

}  // namespace ks::test
