#include "gpu/lvq/checks.h"

#include <fmt/format.h>

#include <algorithm>

namespace ks::lvq {

void checkSchema(const Schema& schema) {
  checkWithin("features", schema.features, {1, kMaxFeatures});
  if (const ImageShape& image = schema.image; image != ImageShape()) {
    checkWithin("image.rows", image.rows, {1, kMaxFeatures});
    checkWithin("image.columns", image.columns, {1, kMaxFeatures});
    checkWithin("image.channels", image.channels, {1, 3});
    checkThat(
        image.channels != 2 && std::int64_t{image.rows} * image.columns * image.channels == schema.features,
        "image", "its size does not match the features");
  }
  if (!schema.featureNames.empty()) checkCount("feature_names", schema.featureNames.size(), schema.features);
  checkThat(schema.classes() >= 1 && schema.classes() <= kMaxClasses, "class_names",
            fmt::format("there must be from 1 to {}", kMaxClasses));
}

void checkShape(const Dataset& dataset) {
  checkPart("schema", [&] { checkSchema(dataset.schema); });
  checkEach("labels", dataset.labels, {kNoLabel, dataset.schema.classes() - 1.0});
  const std::int64_t values = std::ssize(dataset.labels) * dataset.schema.features;
  checkThat(
      values > 0 && dataset.labels.size() <= kMaxSamples && values <= kMaxValueBytes, "labels",
      fmt::format("there must be from 1 to {} rows, with up to {} values", kMaxSamples, kMaxValueBytes));
  checkWithin("test_rows", dataset.testRows, below(dataset.rows()));
}

void checkDataset(const Dataset& dataset) {
  checkShape(dataset);
  const std::int64_t values = std::int64_t{dataset.rows()} * dataset.schema.features;
  if (!dataset.bytes.empty()) checkCount("bytes", dataset.bytes.size(), values);
  checkCount("numbers", dataset.numbers.size(), dataset.bytes.empty() ? values : 0);
  checkEach("numbers", dataset.numbers, {-kMaxMagnitude, kMaxMagnitude});
  checkEach("lines", dataset.lines, kNotNegative);
  if (!dataset.lines.empty()) checkCount("lines", dataset.lines.size(), dataset.rows());
  if (!dataset.rowNames.empty()) checkCount("row_names", dataset.rowNames.size(), dataset.rows());
}

void checkScaling(const Model& model) {
  checkPart("schema", [&] { checkSchema(model.schema); });
  checkEach("offsets", model.scaling.offsets, {-2 * kMaxMagnitude, 2 * kMaxMagnitude});
  checkCount("offsets", model.scaling.offsets.size(), model.schema.features);
  checkEach("factors", model.scaling.factors, {std::numeric_limits<double>::denorm_min()});
  checkCount("factors", model.scaling.factors.size(), model.schema.features);
}

void checkModel(const Model& model) {
  constexpr Limits kScaled{-1e13, 1e13};  // as in a model's file
  checkScaling(model);
  checkWithin("algorithm", model.algorithm, below(std::ssize(algorithms())));
  checkEach("labels", model.labels, below(model.schema.classes()));
  checkThat(model.size() >= 1 && model.size() <= kMaxPrototypes, "labels",
            fmt::format("there must be from 1 to {} prototypes", kMaxPrototypes));
  const std::int64_t features = model.schema.features;
  checkEach("prototypes", model.prototypes, kScaled);
  checkCount("prototypes", model.prototypes.size(), features * model.size());
  checkEach("projection", model.projection, kScaled);
  checkCount("projection", model.projection.size(),
             model.algorithm == Algorithm::Gmlvq ? features * std::clamp(model.rank(), 1, kMaxRank) : 0);
}

}  // namespace ks::lvq
