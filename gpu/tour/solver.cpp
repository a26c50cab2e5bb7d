#include "gpu/tour/solver.h"

#include <algorithm>

#include "gpu/tour/parameters.h"
#include "gpu/tour/textbook.h"

namespace ks::tour {

double defaultSeconds(int cities) {
  return std::clamp(cities / 150.0, 0.2, 30.0);
}

Solver::Solver(Context& context, const Problem& problem, EngineFactory& make, const Values& values)
    : context_(context),
      problem_(problem),
      space_(context, problem),
      engine_(make(context, space_, values)),
      seconds_(kSeconds.in(values)),
      stepBudget_(kSteps.in(values)),
      setUpSeconds_(context.clock().seconds()) {
  if (!seconds_ && !stepBudget_ && !Textbook::setsOwnLength(values))
    seconds_ = defaultSeconds(problem.size());
  if (seconds_) effort_ = 1.0 / 16;  // until a step has been timed
}

Slice Solver::nextSlice() const {
  const auto done = static_cast<double>(steps_);
  if (stepBudget_) return {done / *stepBudget_, (done + 1) / *stepBudget_};
  if (!seconds_) return {};
  const double span = std::max(*seconds_ - setUpSeconds_, 1e-9);
  const double from = std::min(1.0, (context_.clock().seconds() - setUpSeconds_) / span);
  return {from, std::min(1.0, from + lastStepSeconds_ / span), effort_};
}

// Under a time limit, steps are sized by the clock: short enough for a smooth schedule and a prompt stop on
// any device, and long enough to hide the cost of a launch.
void Solver::adaptEffort(double stepSeconds) {
  constexpr double kFewestSteps = 200;
  const double aim = std::clamp(*seconds_ / kFewestSteps, 0.0005, 0.006);
  effort_ = std::clamp(effort_ * std::clamp(aim / stepSeconds, 0.25, 2.0), 1e-3, 16.0);
  lastStepSeconds_ = stepSeconds;
}

CurvePoint Solver::step() {
  const Slice slice = nextSlice();
  const Stopwatch watch;
  const StepReport report = engine_->step(slice);
  if (seconds_) adaptEffort(watch.seconds());
  ++steps_;
  proposals_ += report.proposals;

  // With only one tour to find, there is nothing to wait for.
  const double spent = space_.size() <= 3 ? 1 : (seconds_ || stepBudget_ ? slice.to : 0);
  progress_ = std::max(spent, report.progress.value_or(0));

  return {.seconds = context_.clock().seconds(),
          .bestLength = static_cast<double>(engine_->bestLength()) / space_.scale(),
          .meanLength = report.meanLength / space_.scale(),
          .temperature = report.temperature / space_.scale(),
          .acceptance = report.accepted / report.proposals,
          .proposals = proposals_};
}

Snapshot Solver::snapshot() const {
  Snapshot snapshot{space_.cityOrder(engine_->best())};
  snapshot.length = problem_.length(snapshot.order);
  return snapshot;
}

}  // namespace ks::tour
