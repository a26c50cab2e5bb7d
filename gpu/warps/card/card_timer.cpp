#include "gpu/warps/card/card_timer.h"

#include <fmt/format.h>

#include "gpu/warps/exercise.h"

namespace ks::warps {
namespace {

constexpr double kStepMs = 10;
constexpr double kWarmUpMs = 30;
constexpr double kTimedMs = 100;
constexpr int kLeastRepeats = 5;
constexpr int kMostLaunches = 100;

}  // namespace

double termsOf(const std::vector<Size>& sizes) {
  double product = 1;
  for (const Size& size : sizes) product *= size.value;
  return product;
}

CardTimer::CardTimer(Context& context, const Kernel& kernel, double operationsPerTerm,
                     CardLaunchFactory& make)
    : context_(context),
      kernel_(kernel),
      make_(make),
      launch_(realLaunchOf(kernel)),
      output_(launch_.buffers.back()),
      card_(make(context, kernel.ptx, launch_)),
      run_{.device = context.device(),
           .sizes = launch_.sizes,
           .operations = operationsPerTerm * termsOf(launch_.sizes)} {
  for (const Buffer& buffer : launch_.buffers)
    run_.bytes += static_cast<double>(std::span(buffer.words).size_bytes());
}

bool CardTimer::step() {
  if (phase_ == Phase::Check) return check();
  if (phase_ == Phase::Timed) {
    const int left = repeats_ - static_cast<int>(run_.ms.size());
    for (const double ms : launch(std::min(left, launchesIn(kStepMs, 1)))) run_.ms.push_back(ms);
    std::ranges::sort(run_.ms);
    return std::ssize(run_.ms) < repeats_;
  }

  // An output may accumulate, so it is that of the first launch which is checked.
  const std::vector<double> times = launch(phase_ == Phase::First ? 1 : launchesIn(kStepMs, 1));
  context_.clearTimings();
  if (phase_ == Phase::First) {
    card_->download(launch_.buffers.size() - 1, output_);
    phase_ = Phase::Check;
    return true;
  }
  for (const double ms : times) warmMs_ += std::max(ms, kStepMs / kMostLaunches);
  repeats_ = launchesIn(kTimedMs, kLeastRepeats);
  if (warmMs_ >= kWarmUpMs) phase_ = Phase::Timed;
  return true;
}

bool CardTimer::check() {
  const auto execute = [this](std::string_view ptx, const Launch& launch) {
    Context aside(context_.device(), context_.ledger(), context_.stopToken());
    aside.stopTiming();
    const std::unique_ptr<CardLaunch> reference = make_(aside, ptx, launch);
    reference->run({}, 1);
    std::vector<Buffer> buffers = launch.buffers;
    for (std::size_t index = 0; index < buffers.size(); ++index) reference->download(index, buffers[index]);
    return buffers;
  };
  const std::optional<Comparison> comparison = compare(kernel_, launch_, output_, execute);
  phase_ = Phase::WarmUp;
  if (!comparison || comparison->wrong.empty()) return true;
  const int first = comparison->wrong.front();
  run_.failure = fmt::format("its output is wrong in {} of {} elements with {}: {}[{}] is {:.7g}, not {:.7g}",
                             comparison->wrong.size(), output_.words.size(), sizesText(run_.sizes),
                             output_.name, first, output_[first], comparison->reference[first]);
  return false;
}

std::vector<double> CardTimer::launch(int times) {
  const std::size_t before = context_.timings().size();
  card_->run({timingNameOf(kernel_), run_.bytes, run_.operations}, times);
  std::vector<double> each;
  for (const Timing& timing : context_.timings().subspan(before)) {
    each.push_back(timing.durationMs);
    lastMs_ = timing.durationMs;
    run_.registers = timing.footprint.registers;
  }
  return each;
}

int CardTimer::launchesIn(double ms, int least) const {
  return static_cast<int>(std::clamp<double>(ms / std::max(lastMs_, 1e-6), least, kMostLaunches));
}

double CardTimer::progress() const {
  const double timed = phase_ == Phase::Timed ? static_cast<double>(run_.ms.size()) / repeats_ : 0;
  return (static_cast<int>(phase_) + timed) / 4;
}

}  // namespace ks::warps
