#pragma once

#include "gpu/jobs/job.h"
#include "gpu/lvq/dataset.h"
#include "gpu/lvq/model.h"
#include "gpu/lvq/snapshot.h"

namespace ks {

/// Train a classifier. The results are lvq::Snapshots, of which the first shows the start, and the curve has
/// lvq::CurvePoints.
struct TrainRequest {
  std::shared_ptr<const lvq::Dataset> dataset;
  Settings settings;
  bool watched = false;  ///< false: there is a result only when the run pauses or ends, and it has no plane
  Pace pace;

  static constexpr auto kInput = &TrainRequest::dataset;
};

/// The result is an lvq::Classification. `dataset` has the features and the classes of `model`.
struct ClassifyRequest {
  std::shared_ptr<const lvq::Dataset> dataset;
  std::shared_ptr<const lvq::Model> model;
  Settings settings;

  static constexpr auto kInput = &ClassifyRequest::dataset;
};

/// Race the searches for a model's prototypes over the main file's rows. The result is that race as an
/// lvq::Ladder, a rung longer each time.
struct LadderRequest {
  std::shared_ptr<const lvq::Dataset> dataset;
  std::shared_ptr<const lvq::Model> model;
  DeviceChoice device;

  static constexpr auto kInput = &LadderRequest::dataset;
};

std::unique_ptr<Job> makeJob(TrainRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(ClassifyRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(LadderRequest request, JobTools tools);

}  // namespace ks
