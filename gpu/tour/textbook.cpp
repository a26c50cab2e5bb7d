#include "gpu/tour/textbook.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "gpu/runtime/random.h"
#include "gpu/tour/parameters.h"

namespace ks::tour {

Textbook::Textbook(Context& context, const SearchSpace& space, const Values& values, Pace pace)
    : Engine(context, space),
      pace_(pace),
      size_(space.size()),
      rounds_(static_cast<int>(*kRounds.in(values))),
      meanSpacing_(space.meanSpacing()) {
  constexpr double kStartPerSpacing = 0.8;
  constexpr double kRange = 16;
  const std::optional<double> start = kStartTemperature.in(values);
  const std::optional<double> final = kFinalTemperature.in(values);
  const double automatic = kStartPerSpacing * space.meanSpacing();
  start_ = start ? *start * space.scale() : std::max(automatic, 2 * final.value_or(0) * space.scale());
  final_ = final ? *final * space.scale() : std::min(automatic, start_) / kRange;
  if (final_ >= start_) {
    throw UsageError(fmt::format("final-temperature ({}) must be below start-temperature ({})",
                                 final.value_or(0), start.value_or(0)));
  }

  const std::optional<double> limit = kIterations.in(values);
  if (const std::optional<double> rate = kCoolingRate.in(values)) {
    rate_ = *rate;
    roundIterations_ =
        std::min(std::ceil(std::log(final_ / start_) / std::log(rate_)), limit.value_or(INFINITY));
  } else if (limit) {
    rate_ = std::pow(final_ / start_, 1 / *limit);
    roundIterations_ = limit;
  }

  std::vector<int> tour(size_);
  std::iota(tour.begin(), tour.end(), 0);
  Random(seedIn(values)).shuffle(std::span(tour));
  space.sites().keepTies(tour);
  if (!space.startTour().empty()) tour.assign(space.startTour().begin(), space.startTour().end());
  offerTour(space.length(tour), std::span(tour));
}

int Textbook::chainsIn(const Values& values, const SearchSpace& space) {
  return checkedChains(*kBlocks.in(values) * *kThreads.in(values), space.size());
}

double Textbook::temperatureAt(double shareOfRound) const {
  return start_ * std::pow(final_ / start_, std::min(1.0, shareOfRound));
}

StepReport Textbook::step(const Slice& slice) {
  const int round = roundIterations_ ? round_ + (round_ < 0 || iterationsDone_ >= *roundIterations_ ? 1 : 0)
                                     : std::min(rounds_ - 1, static_cast<int>(slice.from * rounds_));
  if (round_ < 0 || (round != round_ && !slice.heldHeat)) {
    round_ = round;
    iterationsDone_ = 0;
    swapsPerIteration_ = size_ / 8.0;  // as if every move were accepted
    restartChains();
  }

  // The step's length comes from counted work, not from time, so that runs repeat.
  double iterations =
      std::ceil(slice.effort * pace_.iterations / (1 + swapsPerIteration_ / pace_.swapsPerIteration));
  Cooling cooling{};
  if (slice.heldHeat) {
    cooling = {static_cast<int>(iterations), std::max(1e-6, *slice.heldHeat * meanSpacing_), 1};
  } else if (roundIterations_) {
    iterations = std::min(iterations, *roundIterations_ - iterationsDone_);
    cooling = {static_cast<int>(iterations), start_ * std::pow(rate_, iterationsDone_), rate_};
  } else {
    const double from = temperatureAt(slice.from * rounds_ - round_);
    const double to = temperatureAt(slice.to * rounds_ - round_);
    cooling = {static_cast<int>(iterations), from, std::pow(to / from, 1 / iterations)};
  }
  swapsPerIteration_ =
      std::max(static_cast<double>(annealChains(cooling)) / iterations, swapsPerIteration_ / 4);
  if (!slice.heldHeat) iterationsDone_ += iterations;

  StepReport report = sumReports(reports(), cooling.temperature * std::pow(cooling.rate, iterations));
  if (roundIterations_) report.progress = (round_ + iterationsDone_ / *roundIterations_) / rounds_;
  return report;
}

}  // namespace ks::tour
