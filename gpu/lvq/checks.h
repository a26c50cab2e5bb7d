// These throw Flaw for what the engines and the views could not rely on.
#pragma once

#include "gpu/lvq/model.h"
#include "gpu/runtime/checks.h"

namespace ks::lvq {

void checkSchema(const Schema& schema);

/// Only its schema, its labels and its test rows, as for one that was stored without its values.
void checkShape(const Dataset& dataset);
void checkDataset(const Dataset& dataset);

/// Only its schema and its scaling.
void checkScaling(const Model& model);
void checkModel(const Model& model);

}  // namespace ks::lvq
