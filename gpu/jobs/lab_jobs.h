#pragma once

#include "gpu/jobs/job.h"
#include "gpu/lab/ceilings.h"
#include "gpu/lab/subject.h"
#include "gpu/lab/sweep.h"

namespace ks {

/// Run a workbench's rungs on one input. The result is a lab::Race, a rung longer each time; or with a knob,
/// a lab::Sweep, a race longer each time.
struct RaceRequest {
  lab::Subject subject;              ///< its values may hold lab::kRepeats and lab::kPatience
  DeviceChoice device;               ///< which card runs after the CPU, if any does
  std::vector<std::string> methods;  ///< empty for all, or for the knob's
  const lab::Knob* knob = nullptr;
  std::vector<double> knobValues;  ///< empty for the knob's own
};

/// Measure the CPU, and then the chosen card, or on auto every card. The result lists their lab::Ceilings.
struct CalibrateRequest {
  DeviceChoice device;
};

std::unique_ptr<Job> makeJob(RaceRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(CalibrateRequest request, JobTools tools);

}  // namespace ks
