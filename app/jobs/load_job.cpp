#include "app/jobs/job.h"
#include "gpu/filter/samples.h"

namespace ks::app {
namespace {

class LoadJob final : public Job {
 public:
  LoadJob(LoadRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    const Input input = request_.path.isEmpty() ? generate() : read();
    tools().mailbox.post([&](Update& update) { update.picture = input; });
    return false;
  }

  Input read() const {
    Reading reading{request_.path, tools().stop, [this](double share) { postProgress("Reading", share); }};
    Input input = readInput(reading, request_.workbench ? *request_.workbench : identify(reading));
    postWarnings(reading.warnings);
    return input;
  }

  Input generate() const {
    const auto nameAmong = [this](std::span<const SampleInfo> samples) {
      return request_.sample.empty() ? samples.front().name : std::string_view(request_.sample);
    };
    if (request_.workbench ? request_.workbench == Workbench::Filter : namesAudioSample()) {
      return std::make_shared<const filter::Signal>(filter::makeSample(nameAmong(filter::samples())));
    }
    return std::make_shared<const tour::Problem>(tour::makeSample(
        nameAmong(tour::samples()), request_.sampleCities.value_or(tour::kDefaultSampleCities)));
  }

  bool namesAudioSample() const {
    if (request_.sample.empty()) return false;
    std::vector<SampleInfo> all(tour::samples().begin(), tour::samples().end());
    all.insert(all.end(), filter::samples().begin(), filter::samples().end());
    return findSample(all, request_.sample) >= tour::samples().size();
  }

  LoadRequest request_;
};

}  // namespace

std::unique_ptr<Job> makeJob(LoadRequest request, JobTools tools) {
  return std::make_unique<LoadJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
