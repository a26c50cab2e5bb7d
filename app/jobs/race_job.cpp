#include "app/jobs/job.h"
#include "gpu/lab/sweep_runner.h"

namespace ks::app {
namespace {

class RaceJob final : public Job {
 public:
  RaceJob(RaceRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    if (raceRunner_) return advance(*raceRunner_, raceRunner_->race(), raceRunner_->race().rungs, "Racing: ");
    if (sweepRunner_)
      return advance(*sweepRunner_, sweepRunner_->sweep(), sweepRunner_->sweep().races, "Sweeping: ");
    setUp();
    return true;
  }

  /// Posts the result whenever it has gained a part.
  template <class Stepper, class Result, class Parts>
  bool advance(Stepper& stepper, const Result& result, const Parts& parts, const char* doing) {
    const std::size_t before = parts.size();
    const bool more = stepper.step();
    postProgress(doing + QString::fromStdString(stepper.stage()), stepper.progress());
    if (parts.size() > before) post(result);
    return more;
  }

  template <class Result>
  void post(const Result& result) {
    auto picture = std::make_shared<const Result>(result);
    tools().mailbox.post([&](Update& update) { update.picture = std::move(picture); });
  }

  void setUp() {
    const DeviceList devices = tools().devices(request_.device);
    const Device& device = request_.device.resolve(devices);
    const lab::Subject& subject = request_.subject;
    lab::RaceOptions rules{.cpu = devices.cpu, .methods = request_.methods};
    if (device.backend == Backend::Cuda) {
      rules.card = device;
    } else {
      rules.whyNoCard =
          request_.device.kind == DeviceChoice::Kind::Cpu ? "the CPU was asked for" : devices.whyNoCard;
    }
    const bool sweeps = request_.knob != nullptr;
    const lab::Contest contest = sweeps ? request_.knob->contest : subject.contest();
    const int usualRepeats =
        contest == lab::Contest::Training ? 1 : (sweeps || contest == lab::Contest::Tours ? 3 : 5);
    rules.repeats = static_cast<int>(lab::kRepeats.in(subject.values).value_or(usualRepeats));
    rules.patienceSeconds = lab::kPatience.in(subject.values).value_or(sweeps ? 0.1 : 0.4);

    Context& context = begin({device}, sweeps ? "sweep" : "race", request_.device, devices);
    if (sweeps) {
      post(sweepRunner_.emplace(context, *request_.knob, request_.knobValues, subject, rules).sweep());
    } else {
      post(raceRunner_.emplace(context, contest, subject, rules).race());
    }
  }

  RaceRequest request_;
  std::optional<lab::RaceRunner> raceRunner_;
  std::optional<lab::SweepRunner> sweepRunner_;
};

}  // namespace

std::unique_ptr<Job> makeJob(RaceRequest request, JobTools tools) {
  return std::make_unique<RaceJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
