#include "app/lvq/stored_values.h"

#include "app/lvq/workbench.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"
#include "gpu/lvq/checks.h"

namespace ks::app {
namespace {

using namespace lvq;

void storeSchema(Fields& f, Schema& schema) {
  f.pooled("schema", "schemas", [&] {
    f("features", schema.features);
    ImageShape& image = schema.image;
    if (f.present("image", schema.isImage())) {
      f.group("image", [&] {
        f("rows", image.rows);
        f("columns", image.columns);
        f("channels", image.channels);
      });
    }
    f("feature_names", schema.featureNames);
    f("class_names", schema.classNames);
    f.checkBy([&] { checkSchema(schema); });
  });
}

/// Images that are only drawn are kept as pixels, whose blank parts cost next to nothing.
void storePrototypes(Fields& f, Model& model) {
  const std::size_t features = model.schema.features;
  if (!f.present("pixels", f.detail >= Detail::Rested && model.schema.isImage()))
    return f("prototypes", model.prototypes, {}, f.from(Detail::Passing, {.bits = 12}));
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
  f("labels", dataset.labels);
  f("test_rows", dataset.testRows);
  if (!withValues) return f.checkBy([&] { checkShape(dataset); });
  if (f.present("bytes", !dataset.bytes.empty())) {
    f("bytes", dataset.bytes);
  } else {
    f("numbers", dataset.numbers);
  }
  f("lines", dataset.lines);
  f("row_names", dataset.rowNames);
  f.checkBy([&] { checkDataset(dataset); });
}

void storeModel(Fields& f, Model& model) {
  storeSchema(f, model.schema);
  storeChoice(f, "algorithm", model.algorithm, algorithms());
  f("offsets", model.scaling.offsets);
  f("factors", model.scaling.factors);
  f.checkBy([&] { checkScaling(model); });
  f("labels", model.labels);
  storePrototypes(f, model);
  f("projection", model.projection, {}, f.from(Detail::Passing, {.levels = 64}));
  f.checkBy([&] { checkModel(model); });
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
