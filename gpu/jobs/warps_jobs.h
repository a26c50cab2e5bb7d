#pragma once

#include "gpu/jobs/job.h"
#include "gpu/warps/kernel_version.h"
#include "gpu/warps/trace.h"

namespace ks {

/// The one way in which a user's kernel is run. It is there whichever device is chosen.
inline constexpr MethodInfo kModelMethod{
    .name = "simt",
    .summary = "Runs the PTX a warp at a time, counts what a card would do, and checks each access."};

/// Run a kernel on the model, whatever device the settings name. The result is a warps::Result, also if the
/// kernel has not compiled, has faults or is wrong.
struct KernelRequest {
  std::shared_ptr<const warps::Kernel> kernel;
  Settings settings;
  std::optional<KernelVersion> pinned;  ///< to compare with; it is only carried along, and so is stored

  static constexpr auto kInput = &KernelRequest::kernel;
};

/// Follow the warp of `moment` through a kernel that has run. The result is a warps::Trace.
struct TraceRequest {
  std::shared_ptr<const warps::Kernel> kernel;
  std::shared_ptr<const warps::Result> result;
  warps::Moment moment;
};

std::unique_ptr<Job> makeJob(KernelRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(TraceRequest request, JobTools tools);

}  // namespace ks
