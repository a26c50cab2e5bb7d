#include "gpu/filter/design.h"
#include "gpu/filter/spectrum.h"
#include "gpu/jobs/filter_jobs.h"

namespace ks {
namespace {

class MixResponseJob final : public Job {
 public:
  MixResponseJob(MixResponseRequest request, JobTools tools)
      : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    const DeviceChoice cpu{DeviceChoice::Kind::Cpu};
    const DeviceList devices = tools().devices(cpu);
    Context& context = begin({devices.cpu}, "", cpu, devices);
    auto response = std::make_shared<MixResponse>();
    response->equaliser = request_.equaliser
                              ? request_.equaliser
                              : std::make_shared<const filter::Equaliser>(filter::designEqualiser(
                                    request_.bank, request_.sampleRate, tools().stop));
    response->powerGains =
        filter::powerGains(context, filter::mixFilter(*response->equaliser, request_.gains), request_.bins);
    postResult(std::move(response));
    return false;
  }

  MixResponseRequest request_;
};

}  // namespace

std::unique_ptr<Job> makeJob(MixResponseRequest request, JobTools tools) {
  return std::make_unique<MixResponseJob>(std::move(request), std::move(tools));
}

}  // namespace ks
