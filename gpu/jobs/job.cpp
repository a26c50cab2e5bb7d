#include "gpu/jobs/job.h"

namespace ks {

bool Job::step() {
  throwIfStopped(tools_.stop);
  const double startMs = context_ ? context_->nowMs() : 0;
  const std::int64_t before = context_ ? context_->allocations() : 0;
  const bool more = advance();
  if (context_) {
    const std::int64_t allocated = context_->allocations() - before;
    if (std::exchange(settingUp_, false)) {
      postStep("set-up", startMs, {.inSetUp = allocated});
    } else {
      postStep("step", startMs, {.steps = 1, .inSteps = allocated});
    }
    postMemoryIfDue();
  }
  if (more) postLatestIfDue();
  return more;
}

// Pictures come at the screen's pace, or more rarely if making them would take too much of the run. A run on
// the CPU can spare less, since it also pays for the painting. Fewer than six or seven a second are hard to
// follow, so for those any run spares more.
void Job::postLatestIfDue() {
  constexpr double kLongestWait = 0.15;
  constexpr double kMostSpared = 1.0 / 7;
  const double now = age_.seconds();
  if (now < pictureDue_) return;
  const double startMs = context_ ? context_->nowMs() : 0;
  if (!postLatest()) return;
  if (context_) postStep("make picture", startMs, {});
  const bool onCard = context_ && context_->device().backend == Backend::Cuda;
  const double spare = onCard ? 0.08 : 0.04;
  const double frameSeconds = onCard ? 1.0 / 60 : 1.0 / 32;
  // One picture that was interrupted, or that a long step has made late, does not put off the next.
  const double cost = age_.seconds() - now;
  const double usualCost = std::min(cost, std::exchange(pictureCost_, cost).value_or(cost));
  const double wait =
      std::max(std::clamp(usualCost / spare, frameSeconds, kLongestWait), usualCost / kMostSpared);
  pictureDue_ = std::max(pictureDue_, now - frameSeconds / 2) + wait;
}

void Job::flush() {
  postTimings();
  try {
    postAtRest();
  } catch (const std::exception&) {
    // Ignored on purpose: the picture before stands, and if the run goes on, its next step meets the fault.
  }
}

Context& Job::begin(const Placement& placement, std::string_view method, const DeviceChoice& choice,
                    const DeviceList& devices) {
  const bool fellBack = choice.kind == DeviceChoice::Kind::Auto && devices.cards.empty();
  tools_.mailbox.post([&](Update& update) {
    update.location = {placement.device, std::string(method), devices.cpu,
                       fellBack ? devices.fallbackLine() : ""};
  });
  postWarnings(placement.notes);
  postProgress("Setting up", 0);
  countAsSetUp();
  return context_.emplace(placement.device, tools_.ledger, tools_.stop);
}

void Job::postResult(Shared result) const {
  tools_.mailbox.post([&](Update& update) { update.result = std::move(result); });
}

void Job::postProgress(std::string stage, double share) const {
  share = share > 0 ? std::min(share, 1.0) : 0;
  tools_.mailbox.post([&](Update& update) { update.progress = {std::move(stage), share}; });
}

void Job::postWarnings(std::span<const std::string> warnings) const {
  tools_.mailbox.post([&](Update& update) {
    update.warnings.insert(update.warnings.end(), warnings.begin(), warnings.end());
  });
}

void Job::postStep(const Name& name, double startMs, const lab::AllocationCounts& allocations) {
  const Timing step{{name}, Activity::CpuStage, {1, 1}, startMs, context_->nowMs() - startMs, kStepLane};
  postTimings();
  tools_.mailbox.post([&](Update& update) {
    update.steps.push_back(step);
    update.allocations.add(allocations);
  });
}

void Job::postMemoryIfDue() {
  constexpr double kIntervalSeconds = 0.1;
  if (age_.seconds() < memoryDue_) return;
  memoryDue_ = age_.seconds() + kIntervalSeconds;
  lab::MemoryReading reading = lab::readMemory(tools_.ledger, context_->device());
  tools_.mailbox.post([&](Update& update) { update.memory.push_back(std::move(reading)); });
}

void Job::postTimings() {
  if (!context_ || context_->timings().empty()) return;
  const std::span<const Timing> timings = context_->timings();
  tools_.mailbox.post(
      [&](Update& update) { update.timings.insert(update.timings.end(), timings.begin(), timings.end()); });
  context_->clearTimings();
}

}  // namespace ks
