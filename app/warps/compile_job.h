#pragma once

#include "gpu/jobs/job.h"
#include "gpu/warps/kernel.h"

namespace ks::app {

/// The kernel with the PTX and the diagnostics of its `source`; its name, piece and exercise stay. A
/// starter's own text needs no compiler. Throws Cancelled, or Error if the compiler cannot be started.
warps::Kernel compiled(warps::Kernel kernel, const std::stop_token& stop);

/// The same as a job, for a Runner beside the run. The result is a warps::Kernel.
struct CompileRequest {
  warps::Kernel kernel;
};

std::unique_ptr<Job> makeJob(CompileRequest request, JobTools tools);

}  // namespace ks::app
