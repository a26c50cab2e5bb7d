#include "gpu/jobs/lab_jobs.h"
#include "gpu/lab/calibration.h"

namespace ks {
namespace {

class CalibrateJob final : public Job {
 public:
  CalibrateJob(CalibrateRequest request, JobTools tools) : Job(std::move(tools)), request_(request) {}

 private:
  bool advance() override {
    const DeviceList list = tools().devices(request_.device);
    std::vector<Device> devices{list.cpu};
    if (request_.device.kind == DeviceChoice::Kind::Cuda) devices.push_back(request_.device.resolve(list));
    if (request_.device.kind == DeviceChoice::Kind::Auto)
      devices.insert(devices.end(), list.cards.begin(), list.cards.end());

    postProgress("Calibrating", static_cast<double>(ceilings_.size()) / static_cast<double>(devices.size()));
    Context context(devices[ceilings_.size()], tools().ledger, tools().stop);
    ceilings_.push_back(lab::calibrate(context));
    auto picture = std::make_shared<const std::vector<lab::Ceilings>>(ceilings_);
    postResult(std::move(picture));
    return ceilings_.size() < devices.size();
  }

  CalibrateRequest request_;
  std::vector<lab::Ceilings> ceilings_;
};

}  // namespace

std::unique_ptr<Job> makeJob(CalibrateRequest request, JobTools tools) {
  return std::make_unique<CalibrateJob>(request, std::move(tools));
}

}  // namespace ks
