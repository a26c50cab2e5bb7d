#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/exercise.h"
#include "gpu/warps/model.h"

namespace ks {
namespace {

/// It has no Context, since the model's own time says nothing of the kernel.
class KernelJob final : public Job {
 public:
  KernelJob(KernelRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    tools().mailbox.post([](Update& update) {
      update.location = {Device::model(), std::string(kModelMethod.name), Device::model()};
    });
    postProgress("Running on the model", 0);
    postResult(share(warps::examine(*request_.kernel, tools().stop)));
    return false;
  }

  KernelRequest request_;
};

class TraceJob final : public Job {
 public:
  TraceJob(TraceRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    warps::Trace trace =
        warps::traceOf(request_.kernel->ptx, request_.result->launch, request_.moment, tools().stop);
    // A result may come from a file, while the trace is always made here.
    const auto unknown = [this](int array) { return array >= std::ssize(request_.result->report.arrays); };
    const auto strays = [&](const warps::Access& access) {
      return std::ranges::any_of(access.arrays, unknown);
    };
    if (std::ranges::any_of(trace.maps, unknown, &warps::ArrayMap::array) ||
        std::ranges::any_of(trace.accesses, strays))
      throw Error("the stored result does not fit this kernel; run it again");
    postResult(share(std::move(trace)));
    return false;
  }

  TraceRequest request_;
};

}  // namespace

std::unique_ptr<Job> makeJob(KernelRequest request, JobTools tools) {
  return std::make_unique<KernelJob>(std::move(request), std::move(tools));
}

std::unique_ptr<Job> makeJob(TraceRequest request, JobTools tools) {
  return std::make_unique<TraceJob>(std::move(request), std::move(tools));
}

}  // namespace ks
