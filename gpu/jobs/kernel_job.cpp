#include "gpu/jobs/card_jobs.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/exercise.h"
#include "gpu/warps/model.h"

namespace ks {
namespace {

/// It has no Context, since the model's own time says nothing of the kernel, and the card is a child's.
class KernelJob final : public Job {
 public:
  KernelJob(KernelRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    if (!result_) return runOnModel();
    postProgress("Starting an engine for the card", 0);
    result_->card = timeOnCard(request_.kernel, *result_, location_.device,
                               kDeadline.in(request_.settings.values).value(), tools());
    postResult(share(*std::move(result_)));
    return false;
  }

  /// Returns whether it goes on to a card.
  bool runOnModel() {
    const bool toCard = request_.wantsCard();
    if (toCard) {
      const DeviceChoice choice{DeviceChoice::Kind::Cuda, request_.settings.device.index};
      const DeviceList devices = tools().devices(choice);
      location_ = {choice.resolve(devices), std::string(kCardMethod), devices.cpu};
    }
    tools().mailbox.post([this](Update& update) { update.location = location_; });
    postProgress("Running on the model", 0);
    warps::Result result = warps::examine(*request_.kernel, tools().stop);
    if (toCard && result.ran()) result_ = result;
    postResult(share(std::move(result)));
    return result_.has_value();
  }

  KernelRequest request_;
  RunLocation location_{Device::model(), std::string(kModelMethod.name), Device::model()};
  std::optional<warps::Result> result_;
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
