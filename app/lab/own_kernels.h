// Users' kernels on their way into a race or a sweep.
#pragma once

#include "gpu/jobs/lab_jobs.h"

namespace ks::app {

using OwnKernels = std::vector<std::shared_ptr<const warps::Kernel>>;

/// Adds it last, under a name that no other has. One with the same source only moves there.
void addVersion(OwnKernels& kernels, const warps::Kernel& kernel);

/// For a sweep of a kernel's knob: settles its values, and compiles the kernels for each. Any other request
/// comes back as it is. Throws UsageError, Error or Cancelled.
RaceRequest withVariants(RaceRequest request, const std::stop_token& stop);

/// The same as a job. The result is a RaceRequest.
struct VariantsRequest {
  RaceRequest sweep;
};

std::unique_ptr<Job> makeJob(VariantsRequest request, JobTools tools);

}  // namespace ks::app
