#include "gpu/lab/race_runner.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "gpu/lab/own_rungs.h"

namespace ks::lab {
namespace {

/// A kept mark is this much later than the one before, so a lap of any length has a few thousand at most.
constexpr double kMarkSpacing = 1.005;
constexpr double kFrameSpacing = 1.15;
constexpr int kMostFramedCities = 50'000;

/// From the start of a step's first stage or kernel to the end of its last, with all that lies between them.
void addResidentTime(Lap& lap, std::span<const Timing> step) {
  while (!step.empty() && step.front().activity == Activity::Copy) step = step.subspan(1);
  while (!step.empty() && step.back().activity == Activity::Copy) step = step.first(step.size() - 1);
  if (step.empty()) return;
  lap.residentMs += step.back().startMs + step.back().durationMs - step.front().startMs;
  lap.calls += static_cast<double>(step.size());
}

}  // namespace

RaceRunner::RaceRunner(Context& context, Contest contest, const Subject& subject, RaceOptions options)
    : context_(context),
      subject_(subject),
      options_(std::move(options)),
      workload_(makeWorkload(context, contest, subject)),
      variants_(workload_->variants()),
      race_{.cpu = options_.cpu, .card = options_.card, .whyNoCard = options_.whyNoCard} {
  std::erase_if(variants_, [this](const MethodVariant& variant) {
    const bool asked =
        options_.methods.empty() || std::ranges::count(options_.methods, variant.info.name) > 0;
    return !asked || options_.kernelsOnly || (variant.info.backend == Backend::Cuda && !options_.card);
  });
  if (std::ssize(subject.kernels) > kMostOwnKernels)
    throw UsageError(fmt::format("a race takes at most {} kernels of your own", kMostOwnKernels));
  for (const auto& kernel : subject.kernels) checkEntrant(*kernel, subject.model ? Contest::None : contest);
  if (variants_.empty() && subject.kernels.empty())
    throw Error("those methods need a CUDA device, and " + options_.whyNoCard);
  workload_->describe(race_);
  race_.entrants = static_cast<int>(variants_.size() + subject.kernels.size());
}

bool RaceRunner::step() {
  try {
    stepRung();
  } catch (const DeviceLost&) {
    throw;
  } catch (const Error& error) {
    rung_ = {rung_.method, rung_.oneThread, rung_.summary, rung_.device, error.what()};
    endRung();
  }
  return !race_.complete();
}

template <class Body>
void RaceRunner::onTheClock(const Body& body) {
  Context& own = *rungContext_;
  own.clearTimings();
  const double offset = context_.nowMs() - own.nowMs();
  own.clock().resume();
  body();
  own.clock().pause();
  for (Timing timing : own.timings()) {
    timing.startMs += offset;
    context_.record(timing);
  }
}

void RaceRunner::stepRung() {
  if (!trial_) return beginRung();
  if (lapNumber_ <= options_.repeats) return stride();
  onTheClock([this] { rung_.difference = trial_->difference(); });
  if (ownKernel() != nullptr && !(rung_.difference.value_or(0) <= workload_->tolerance())) {
    throw Error(race_.contest == Contest::Search
                    ? fmt::format("on this input {:.3g}% of its winners are wrong", 100 * *rung_.difference)
                    : fmt::format("on this input its output is wrong by {:.2g}", *rung_.difference));
  }
  endRung();
}

const warps::Kernel* RaceRunner::ownKernel() const {
  const std::size_t place = std::min<std::size_t>(race_.rungs.size(), race_.entrants - 1);
  return place < variants_.size() ? nullptr : subject_.kernels[place - variants_.size()].get();
}

void RaceRunner::raceApart() {
  Subject alone = subject_;
  alone.kernels = {subject_.kernels[race_.rungs.size() - variants_.size()]};
  alone.values[std::string(kRepeats.name)] = options_.repeats;
  alone.values[std::string(kPatience.name)] = options_.patienceSeconds;
  rung_ = options_.raceApart(alone);
  endRung();
}

void RaceRunner::beginRung() {
  const warps::Kernel* kernel = ownKernel();
  if (kernel != nullptr) {
    rung_ = {kernel->name, false, "A kernel of your own.", options_.card.value_or(options_.cpu)};
    if (!options_.kernelsOnly) return raceApart();
  } else {
    const MethodVariant& variant = variants_[race_.rungs.size()];
    rung_ = {std::string(variant.info.name), variant.oneThread, std::string(variant.info.summary),
             variant.info.backend == Backend::Cuda ? *options_.card : options_.cpu};
  }
  Context& own = rungContext_.emplace(rung_.device, context_.ledger(), context_.stopToken());
  if (rung_.oneThread) own.keepToOneThread();
  onTheClock([&] {
    trial_ = kernel != nullptr ? workload_->makeOwnTrial(own, *kernel)
                               : workload_->makeTrial(own, variants_[race_.rungs.size()]);
  });
  rung_.setUpMs = own.nowMs();
  for (const Timing& timing : own.timings()) {
    if (timing.transfer == Transfer::ToCard) rung_.setUpCopyMs += timing.durationMs;
  }
  lapNumber_ = 0;
  beginLap();
}

void RaceRunner::beginLap() {
  onTheClock([this] { trial_->start(lapNumber_); });
  rungContext_->clock() = Stopwatch();
  rungContext_->clock().pause();
  lap_ = {};
  if (lapNumber_ > 0) lapFrames_.emplace_back();
  kernelMs_ = done_ = 0;
}

// The first timed lap finds out how much of the job the rung can do in time, and the others do just as much.
void RaceRunner::stride() {
  onTheClock([this] { done_ = std::min(1.0, trial_->step()); });
  const bool onCard = rung_.device.backend == Backend::Cuda;
  for (const Timing& timing : rungContext_->timings()) {
    const bool stage = timing.activity == Activity::CpuStage;
    if (onCard ? !stage && timing.activity != Activity::Copy : stage) kernelMs_ += timing.durationMs;
  }
  if (lapNumber_ > 0) rung_.kernels.add(rungContext_->timings());
  addResidentTime(lap_, rungContext_->timings());

  const Mark mark{rungContext_->nowMs(), kernelMs_, trial_->length().value_or(done_)};
  std::vector<Mark>& marks = lap_.marks;
  if (marks.size() > 1 && mark.ms < kMarkSpacing * marks[marks.size() - 2].ms) marks.pop_back();
  marks.push_back(mark);

  const bool divisible = race_.contest == Contest::Filtering || race_.contest == Contest::Search;
  const double patienceMs = 1e3 * options_.patienceSeconds;
  if (lapNumber_ == 1 && divisible && mark.ms > patienceMs) rung_.share = done_;
  const bool ended = done_ >= rung_.share || (lapNumber_ == 0 && mark.ms > patienceMs / 3);
  if (lapNumber_ > 0 && race_.contest == Contest::Tours) keepFrame(ended);
  if (!ended) return;

  if (lapNumber_ > 0) {
    trial_->annotate(lap_);
    rung_.laps.push_back(std::move(lap_));
  }
  if (++lapNumber_ <= options_.repeats) beginLap();
}

void RaceRunner::keepFrame(bool last) {
  const Mark& now = lap_.marks.back();
  std::vector<Frame>& frames = lapFrames_.back();
  if (race_.problem->size() > kMostFramedCities) return;
  if (!frames.empty() && (now.value >= framedLength_ || (!last && now.ms < kFrameSpacing * frames.back().ms)))
    return;
  framedLength_ = now.value;
  frames.push_back({now.ms, std::make_shared<const std::vector<int>>(trial_->order())});
}

/// So that the maps and the curves end at the length that the table gives.
void RaceRunner::putMedianLapFirst() {
  std::vector<std::size_t> ranks(rung_.laps.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::stable_sort(ranks, {}, [this](std::size_t lap) { return rung_.laps[lap].quality; });
  const std::size_t median = ranks[(ranks.size() - 1) / 2];
  std::swap(rung_.laps.front(), rung_.laps[median]);
  rung_.frames = std::move(lapFrames_[median]);
}

void RaceRunner::endRung() {
  if (race_.contest == Contest::Tours && !rung_.laps.empty()) putMedianLapFirst();
  lapFrames_.clear();
  trial_.reset();
  rungContext_.reset();
  race_.rungs.push_back(std::exchange(rung_, {}));
  score(race_);
}

double RaceRunner::progress() const {
  const double laps = trial_ ? std::min(1.0, (lapNumber_ + done_ / rung_.share) / (options_.repeats + 1)) : 0;
  return (static_cast<double>(race_.rungs.size()) + laps) / race_.entrants;
}

std::string RaceRunner::stage() const {
  if (const warps::Kernel* kernel = ownKernel()) return kernel->name + " on the card";
  const MethodVariant& variant = variants_[std::min(race_.rungs.size(), variants_.size() - 1)];
  return fmt::format("{} on the {}", variant.info.name,
                     variant.info.backend == Backend::Cuda ? "card" : "CPU");
}

}  // namespace ks::lab
