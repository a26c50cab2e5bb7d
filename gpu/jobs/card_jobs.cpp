#include "gpu/jobs/card_jobs.h"

#include "gpu/jobs/warps_jobs.h"
#include "gpu/lab/race_runner.h"
#include "gpu/warps/card/card_timer.h"

namespace ks {
namespace {

/// The card is lost only to this process, which is about to end.
class UserCodeJob : public Job {
 protected:
  using Job::Job;

  virtual bool proceed() = 0;

  Context& beginOn(const DeviceChoice& choice) {
    const DeviceList devices = tools().devices(choice);
    cpu_ = devices.cpu;
    return begin({choice.resolve(devices)}, kCardMethod, choice, devices);
  }

  const Device& cpu() const { return cpu_; }

 private:
  bool advance() final {
    try {
      return proceed();
    } catch (const DeviceLost& error) {
      const std::string_view said = error.what();
      const std::size_t cause = said.rfind("): ");
      throw Error(
          std::string("it crashed: ").append(said.substr(cause == std::string_view::npos ? 0 : cause + 3)));
    }
  }

  Device cpu_;
};

class CardJob final : public UserCodeJob {
 public:
  CardJob(CardRequest request, JobTools tools)
      : UserCodeJob(std::move(tools)), request_(std::move(request)) {}

 private:
  bool proceed() override {
    if (!timer_) {
      timer_.emplace(beginOn(request_.device), *request_.kernel, request_.operationsPerTerm);
    } else {
      if (!timer_->launching()) countAsSetUp();  // of the reference
      if (!timer_->step()) {
        postResult(share(timer_->run()));
        return false;
      }
    }
    postProgress(std::string(timer_->launching() ? kUserCodeStage : "Checking its output"),
                 timer_->progress());
    return true;
  }

  CardRequest request_;
  std::optional<warps::CardTimer> timer_;
};

class RungJob final : public UserCodeJob {
 public:
  RungJob(RungRequest request, JobTools tools)
      : UserCodeJob(std::move(tools)), request_(std::move(request)) {}

 private:
  bool proceed() override {
    if (!runner_) {
      const lab::Subject& subject = request_.subject;
      Context& context = beginOn(request_.device);
      runner_.emplace(
          context, subject.contest(), subject,
          lab::RaceOptions{.cpu = cpu(),
                           .card = context.device(),
                           .repeats = static_cast<int>(lab::kRepeats.in(subject.values).value_or(1)),
                           .patienceSeconds = lab::kPatience.in(subject.values).value_or(1),
                           .kernelsOnly = true});
    } else if (!runner_->step()) {
      postResult(share(runner_->race()));
      return false;
    }
    postProgress(std::string(runner_->settingUp() ? "Setting up" : kUserCodeStage), runner_->progress());
    return true;
  }

  RungRequest request_;
  std::optional<lab::RaceRunner> runner_;
};

}  // namespace

std::unique_ptr<Job> makeJob(CardRequest request, JobTools tools) {
  return std::make_unique<CardJob>(std::move(request), std::move(tools));
}

std::unique_ptr<Job> makeJob(RungRequest request, JobTools tools) {
  return std::make_unique<RungJob>(std::move(request), std::move(tools));
}

}  // namespace ks
