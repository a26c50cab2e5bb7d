#pragma once

#include "app/storage/fields.h"
#include "gpu/jobs/lvq_jobs.h"

namespace ks::app {

void storeLearningCurve(Fields& f, std::vector<lvq::CurvePoint>& curve);
void storeLvqSnapshot(Fields& f, lvq::Snapshot& snapshot, const TrainRequest& request);
void storeClassification(Fields& f, lvq::Classification& answers, const ClassifyRequest& request);
void storeLadder(Fields& f, lvq::Ladder& ladder, const LadderRequest& request);

}  // namespace ks::app
