#include "gpu/tour/solver.h"

#include <algorithm>
#include <utility>

#include "gpu/tour/chain_watch.h"
#include "gpu/tour/lower_bound.h"
#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace {

constexpr double kFirstEffort = 1.0 / 16;  ///< until a step has been timed

/// The values with the time limit that an engine may plan for.
Values withBudget(Values values, const Problem& problem) {
  if (!kSteps.in(values)) values.try_emplace(std::string(kSeconds.name), defaultSeconds(problem.size()));
  return values;
}

}  // namespace

double defaultSeconds(int cities) {
  return std::clamp(cities / 150.0, 0.2, 30.0);
}

Solver::Solver(Context& context, const Problem& problem, EngineFactory& make, const Values& values,
               std::span<const int> startOrder, std::optional<double> heat)
    : context_(context),
      problem_(problem),
      space_(context, problem, startOrder, 0.7 * kSeconds.in(values).value_or(INFINITY)),
      engine_(make(context, space_, withBudget(values, problem))),
      seconds_(kSeconds.in(engine_->setsOwnLength() ? values : withBudget(values, problem))),
      stepBudget_(kSteps.in(values)),
      endSeconds_(seconds_.value_or(0)),
      effort_(seconds_ ? kFirstEffort : 1) {
  phases_.reserve(static_cast<std::size_t>(Phase::Recombine) + 1);
  account(Phase::SetUp, context.clock().seconds(), 0);
  holdHeat(heat);
  if (!heldHeat_) prepareToCool();
  if (space_.magnified()) space_.anchor(problem, engine_->best());
  if (kBound.in(values) == 1 && problem.size() <= kMostBoundCities) {
    boundSearch_ = std::jthread([this](const std::stop_token& stop) {
      try {
        findLowerBound(problem_, stop, [this](double bound) { lowerBound_ = bound; });
      } catch (const std::bad_alloc&) {
        // Ignored on purpose: the run is worth having without a better bound.
      }
    });
  }
}

void Solver::holdHeat(std::optional<double> heat) {
  if (!heat && !heldHeat_) return;
  startHeat_ = heldHeat_;
  heldHeat_.reset();
  if (heat) heldHeat_ = static_cast<float>(std::clamp(*heat, 0.0, kStartHeat.max));
  startSeconds_ = context_.clock().seconds();
  endSeconds_ = startSeconds_ + seconds_.value_or(0);
  startStep_ = steps_;
  progress_ = 0;
}

void Solver::prepareToCool() {
  if (std::exchange(preparedToCool_, true)) return;
  const Stopwatch watch;
  engine_->prepareToCool(seconds_ ? endSeconds_ - *seconds_ / 2 : INFINITY);
  account(Phase::SetUp, watch.seconds(), 0);
  startSeconds_ = context_.clock().seconds();
}

Slice Solver::nextSlice() const {
  Slice slice{.effort = effort_, .heldHeat = heldHeat_, .startHeat = startHeat_};
  if (heldHeat_) {
    slice.to = 0;
  } else if (stepBudget_) {
    const auto done = static_cast<double>(steps_ - startStep_);
    slice.from = done / *stepBudget_;
    slice.to = (done + 1) / *stepBudget_;
  } else if (seconds_) {
    // The last step is the one after which another might not fit.
    const double span = std::max(endSeconds_ - startSeconds_, 1e-9);
    const double length = usualStepSeconds_ / span;
    slice.from = std::min(1.0, (context_.clock().seconds() - startSeconds_) / span);
    slice.to = slice.from + 2 * length < 1 ? slice.from + length : 1;
  }
  return slice;
}

// Under a time limit, steps are sized by the clock: short enough for a smooth schedule and a prompt stop on
// any device, and long enough to hide the cost of a launch.
void Solver::adaptEffort(double stepSeconds, bool newPhase) {
  constexpr double kFewestSteps = 200;
  constexpr double kLongest = 0.006;
  constexpr double kLeastEffort = 1.0 / 32;  // on a busy machine a step is slow however little it does
  const double aim = std::clamp(*seconds_ / kFewestSteps, 0.0005, kLongest);
  effort_ = std::clamp(effort_ * std::clamp(aim / stepSeconds, 0.25, 2.0), kLeastEffort, 16.0);
  if (newPhase)
    effort_ = std::min(effort_, aim / kLongest);  // the last phase's speed says nothing of this one's
  usualStepSeconds_ = std::min(stepSeconds, std::exchange(lastStepSeconds_, stepSeconds));
}

void Solver::account(Phase phase, double seconds, double gain) {
  phase_ = phase;
  auto total = std::find_if(phases_.begin(), phases_.end(),
                            [phase](const PhaseTotal& row) { return row.phase == phase; });
  if (total == phases_.end()) total = phases_.insert(total, {phase});
  total->seconds += seconds;
  total->gain += gain;
}

CurvePoint Solver::step() {
  if (!heldHeat_) prepareToCool();
  const Slice slice = nextSlice();
  const std::int64_t before = engine_->bestLength();
  const double lengthBefore = space_.problemLength(static_cast<double>(before));
  const Stopwatch watch;
  chainsAreWhole_ = false;
  const StepReport report = engine_->step(slice);
  chainsAreWhole_ = true;
  if (seconds_) adaptEffort(watch.seconds(), report.phase != phase_);
  double gain = static_cast<double>(before - engine_->bestLength()) / space_.scale();
  if (space_.magnified() && gain != 0) {
    space_.anchor(problem_, engine_->best());
    gain = lengthBefore - space_.problemLength(static_cast<double>(engine_->bestLength()));
  }
  account(report.phase, watch.seconds(), gain);
  ++steps_;
  proposals_ += report.proposals;

  // With only one tour to find, there is nothing to wait for.
  const double spent = space_.size() <= 3 ? 1 : (seconds_ || stepBudget_ ? slice.to : 0);
  progress_ = heldHeat_ ? 0 : std::max(spent, report.progress.value_or(0));

  return {.seconds = context_.clock().seconds(),
          .bestLength = space_.problemLength(static_cast<double>(engine_->bestLength())),
          .meanLength = space_.problemLength(report.meanLength),
          .temperature = report.temperature / space_.scale(),
          .acceptance = report.accepted / std::max(report.proposals, 1.0),
          .proposals = proposals_,
          .heat = report.temperature / space_.meanSpacing(),
          .phase = report.phase};
}

std::optional<double> Solver::lowerBound() const {
  const double bound = lowerBound_;
  return std::isfinite(bound) ? std::optional(bound) : std::nullopt;
}

Snapshot Solver::snapshot(const Watch& watch) const {
  Snapshot snapshot{.order = space_.cityOrder(engine_->best()),
                    .lowerBound = lowerBound(),
                    .phase = phase_,
                    .phases = phases_};
  snapshot.length = problem_.length(snapshot.order);
  if (chainsAreWhole_) watchChains(*engine_, space_, problem_, watch, snapshot);
  return snapshot;
}

}  // namespace ks::tour
