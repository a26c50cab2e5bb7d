#pragma once

#include "app/storage/fields.h"
#include "gpu/jobs/lvq_jobs.h"

namespace ks::app {

/// A dataset that is read without its values has none.
void storeDataset(Fields& f, lvq::Dataset& dataset, bool withValues);
void storeModel(Fields& f, lvq::Model& model);
void storeRecipe(Fields& f, lvq::Recipe& recipe);
void storeTraining(Fields& f, TrainRequest& request);
void storeClassifying(Fields& f, ClassifyRequest& request);
void storeLadderRequest(Fields& f, LadderRequest& request);

}  // namespace ks::app
