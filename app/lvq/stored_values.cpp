#include <fmt/format.h>

#include "app/lvq/workbench.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

using namespace lvq;

constexpr Limits kScaled{-1e13, 1e13};  // as in a model's file

void storeSchema(Fields& f, Schema& schema) {
  f.pooled("schema", "schemas", [&] {
    f("features", schema.features, {1, kMaxFeatures});
    ImageShape& image = schema.image;
    if (f.present("image", schema.isImage())) {
      f.group("image", [&] {
        f("rows", image.rows, {1, kMaxFeatures});
        f("columns", image.columns, {1, kMaxFeatures});
        f("channels", image.channels, {1, 3});
        f.check(image.channels != 2 &&
                    std::int64_t{image.rows} * image.columns * image.channels == schema.features,
                "", "its size does not match the features");
      });
    }
    f("feature_names", schema.featureNames);
    if (!schema.featureNames.empty())
      f.checkSize("feature_names", schema.featureNames.size(), schema.features);
    f("class_names", schema.classNames);
    f.check(schema.classes() >= 1 && schema.classes() <= kMaxClasses, "class_names",
            fmt::format("there must be from 1 to {}", kMaxClasses));
  });
}

/// Images that are only drawn are kept as pixels, whose blank parts cost next to nothing.
void storePrototypes(Fields& f, Model& model) {
  const std::size_t features = model.schema.features;
  if (!f.present("pixels", f.detail >= Detail::Rested && model.schema.isImage()))
    return f("prototypes", model.prototypes, kScaled, f.from(Detail::Passing, {.bits = 12}));
  std::vector<double> pixels(model.prototypes.size());
  for (std::size_t index = 0; index < pixels.size(); ++index)
    pixels[index] = model.scaling.undo(static_cast<int>(index % features), model.prototypes[index]);
  f("pixels", pixels, {}, {.levels = f.detail == Detail::Rested ? 64 : 20});
  for (std::size_t index = 0; f.reading() && index < pixels.size(); ++index)
    model.prototypes.push_back(model.scaling.apply(static_cast<int>(index % features), pixels[index]));
}

void storeModelFor(Fields& f, std::shared_ptr<const Model>& model,
                   const std::shared_ptr<const Dataset>& dataset) {
  f.shared("model", "models", model, storeModel);
  f.check(model != nullptr, "model", "it is missing");
  const Schema& schema = dataset->schema;
  const bool fits = model->schema.features == schema.features && model->schema.classes() <= schema.classes();
  if (!fits && f.inputs().changed(dataset)) throw InputLost();
  f.check(fits, "model", "it does not have the features and classes of the samples");
}

}  // namespace

void storeDataset(Fields& f, Dataset& dataset, bool withValues) {
  f("name", dataset.name);
  f("test_name", dataset.testName);
  storeSchema(f, dataset.schema);
  f("labels", dataset.labels, {kNoLabel, dataset.schema.classes() - 1.0});
  const std::int64_t values = std::ssize(dataset.labels) * dataset.schema.features;
  f.check(values > 0 && dataset.labels.size() <= kMaxSamples && values <= kMaxValueBytes, "labels",
          fmt::format("there must be from 1 to {} rows, with up to {} values", kMaxSamples, kMaxValueBytes));
  f("test_rows", dataset.testRows, below(dataset.rows()));
  if (!withValues) return;
  if (f.present("bytes", !dataset.bytes.empty())) {
    f("bytes", dataset.bytes);
    f.checkSize("bytes", dataset.bytes.size(), values);
  } else {
    f("numbers", dataset.numbers, {-kMaxMagnitude, kMaxMagnitude});
    f.checkSize("numbers", dataset.numbers.size(), values);
  }
  f("lines", dataset.lines, kNotNegative);
  if (!dataset.lines.empty()) f.checkSize("lines", dataset.lines.size(), dataset.rows());
  f("row_names", dataset.rowNames);
  if (!dataset.rowNames.empty()) f.checkSize("row_names", dataset.rowNames.size(), dataset.rows());
}

void storeModel(Fields& f, Model& model) {
  storeSchema(f, model.schema);
  const std::int64_t features = model.schema.features;
  storeChoice(f, "algorithm", model.algorithm, algorithms());
  f("offsets", model.scaling.offsets, {-2 * kMaxMagnitude, 2 * kMaxMagnitude});
  f.checkSize("offsets", model.scaling.offsets.size(), features);
  f("factors", model.scaling.factors, {std::numeric_limits<double>::denorm_min()});
  f.checkSize("factors", model.scaling.factors.size(), features);
  f("labels", model.labels, below(model.schema.classes()));
  f.check(model.size() >= 1 && model.size() <= kMaxPrototypes, "labels",
          fmt::format("there must be from 1 to {} prototypes", kMaxPrototypes));
  storePrototypes(f, model);
  f.checkSize("prototypes", model.prototypes.size(), features * model.size());
  f("projection", model.projection, kScaled, f.from(Detail::Passing, {.levels = 64}));
  f.checkSize("projection", model.projection.size(),
              model.algorithm == Algorithm::Gmlvq ? features * std::clamp(model.rank(), 1, kMaxRank) : 0);
}

void storeRecipe(Fields& f, Recipe& recipe) {
  storeChoice(f, "algorithm", recipe.algorithm, algorithms());
  storeChoice(f, "start", recipe.start, starts());
  storeChoice(f, "scale", recipe.scale, scales());
}

void storeTraining(Fields& f, TrainRequest& request) {
  f.inputs().store(f, "dataset", request.dataset);
  storeSettings(f, request.settings, *lvqWorkbench());

  f("watched", request.watched);
  f("epochs_per_second", request.pace.epochsPerSecond, {1e-9, 1e9});
}

void storeClassifying(Fields& f, ClassifyRequest& request) {
  f.inputs().store(f, "dataset", request.dataset);
  storeModelFor(f, request.model, request.dataset);
  storeSettings(f, request.settings, *lvqWorkbench());
}

void storeLadderRequest(Fields& f, LadderRequest& request) {
  f.inputs().store(f, "dataset", request.dataset);
  storeModelFor(f, request.model, request.dataset);
  storeDeviceChoice(f, request.device);
}

}  // namespace ks::app
