#include "gpu/jobs/card_jobs.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/lab/ladder.h"
#include "gpu/lab/sweep_runner.h"
#include "gpu/lvq/methods.h"

namespace ks {
namespace {

/// A race with a model is the classifier's ladder.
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
    postProgress(doing + stepper.stage(), stepper.progress());
    if (parts.size() > before) post(result);
    return more;
  }

  void post(const lab::Sweep& sweep) { postResult(share(sweep)); }

  void post(const lab::Race& race) {
    if (!request_.subject.model) return postResult(share(race));
    if (!race.rungs.empty()) postResult(share(lab::ladderOf(race, request_.subject)));
  }

  void setUp() {
    const DeviceList devices = tools().devices(request_.device);
    const lab::Subject& subject = request_.subject;
    const Device device =
        subject.model ? lvq::placeRun(*subject.input.as<lvq::Dataset>(), {request_.device}, devices).device
                      : request_.device.resolve(devices);
    lab::RaceOptions rules{.cpu = devices.cpu, .methods = request_.methods};
    if (device.backend == Backend::Cuda) {
      rules.card = device;
    } else if (request_.device.kind == DeviceChoice::Kind::Cpu) {
      rules.whyNoCard = "the CPU was asked for";
    } else {
      rules.whyNoCard = devices.cards.empty() ? devices.whyNoCard : "the samples do not fit on the card";
    }
    const bool sweeps = request_.knob != nullptr;
    const lab::Contest contest = sweeps ? request_.knob->contest : subject.contest();
    const int usualRepeats =
        contest == lab::Contest::Training ? 1 : (sweeps || contest == lab::Contest::Tours ? 3 : 5);
    rules.repeats = static_cast<int>(lab::kRepeats.in(subject.values).value_or(usualRepeats));
    rules.patienceSeconds = lab::kPatience.in(subject.values).value_or(sweeps ? 0.1 : 0.4);

    Context& context =
        begin({device}, sweeps ? "sweep" : (subject.model ? "ladder" : "race"), request_.device, devices);
    rules.raceApart = [&context, card = rules.card, whyNoCard = rules.whyNoCard](const lab::Subject& alone) {
      return raceOnCard(alone, card, whyNoCard, context);
    };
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

std::unique_ptr<Job> makeJob(LadderRequest request, JobTools tools) {
  // People wait for this race, which starts by itself.
  const Values brief{{std::string(lab::kPatience.name), 0.1}};
  return makeJob(RaceRequest{{.input = request.dataset, .values = brief, .model = std::move(request.model)},
                             request.device},
                 std::move(tools));
}

}  // namespace ks
