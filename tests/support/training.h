#pragma once

#include "app/lvq/formats/vector_samples.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/trainer.h"
#include "tests/support/fixtures.h"

namespace ks::test {

inline std::shared_ptr<const lvq::Dataset> vectorSample(std::string_view name) {
  app::Reading reading;
  return std::make_shared<const lvq::Dataset>(app::makeVectorSample(name, reading));
}

/// A watched run on the CPU: a snapshot for each point of its curve, from the start to the end.
inline std::vector<std::shared_ptr<const lvq::Snapshot>> watchTraining(
    const std::shared_ptr<const lvq::Dataset>& dataset, const lvq::Recipe& recipe = {},
    const Values& values = {}) {
  Rig rig;
  const auto method =
      std::ranges::find(lvq::methods(), Backend::Cpu, [](const auto& row) { return row.info.backend; });
  lvq::Trainer trainer(rig.context, dataset, *method, recipe, values);
  std::vector<std::shared_ptr<const lvq::Snapshot>> snapshots;
  while (!trainer.finished()) {
    if (trainer.step() || trainer.finished())
      snapshots.push_back(std::make_shared<const lvq::Snapshot>(trainer.snapshot(true)));
  }
  return snapshots;
}

}  // namespace ks::test
