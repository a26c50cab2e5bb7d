#include "gpu/tour/population_engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/runtime/residency.h"
#include "gpu/tour/kernels/cell.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/partitions.h"

namespace ks::tour {
namespace {

/// Loading a cell costs as much as a dozen proposals for each site, so a pass makes many more, unless it
/// would then take too long.
Annealing annealingFor(const Pace& pace, int sites, bool breeds) {
  constexpr double kLongestPass = 0.03;
  const int proposals =
      static_cast<int>(std::clamp(kLongestPass * pace.proposals / sites, 4.0, breeds ? 64.0 : 128.0));
  // Crossover does much of what far moves would.
  return {0, proposals, divideUp(proposals, breeds ? 32 : 8)};
}

PopulationCapacity withFarMoves(PopulationCapacity capacity, int annealedAtOnce, int sites) {
  capacity.patches = std::max(capacity.patches, std::min(capacity.tours, annealedAtOnce) * farSlices(sites));
  return capacity;
}

template <class Kernel>
int residentWarps(const Device& card) {
  return WarpPacking(card.limits, sizeof(typename Kernel::Scratch)).resident;
}

}  // namespace

Pace::Pace(const Device& device) {
  if (device.backend != Backend::Cuda) {
    teams = threadCount();
    proposals = teams * 1.5e7;
    children = teams * 1e5;
    searchMoves = 4e7;
    leastSeconds = 1e-4;
    return;
  }
  // A warp mostly waits, so a multiprocessor's speed grows with the warps that it holds. The figures are an
  // H100's, held to 10, 16 and 28 of them.
  const int annealers = residentWarps<AnnealCells<PlaneMetric>>(device);
  const int breeders = residentWarps<BreedChildren<PlaneMetric>>(device);
  teams = device.processors * annealers;
  proposals = device.processors * std::min(annealers * 2.6e7, 5e8);
  children = device.processors * 7.4e4 * std::sqrt(breeders);
  searchMoves = 0;
  leastSeconds = 5e-4;
}

double startHeatFor(double proposalsPerSite) {
  return std::clamp(0.7 * std::cbrt(proposalsPerSite / 4000), 0.15, 0.7);
}

double PopulationEngine::plannedSeconds(const Values& values) {
  if (const auto steps = kSteps.in(values)) return *steps * kStepSeconds;
  return kSeconds.in(values).value_or(1);
}

PopulationEngine::PopulationEngine(Context& context, const SearchSpace& space, const Values& values,
                                   PopulationCapacity capacity)
    : Engine(context, space),
      pace_(context.device()),
      size_(space.size()),
      meanSpacing_(space.meanSpacing()),
      annealing_(annealingFor(pace_, size_, capacity.breeds)),
      annealedAtOnce_(
          static_cast<int>(std::max(1.0, kStepSeconds * pace_.proposals / annealing_.proposals / size_))),
      populationSize_(capacity.tours),
      reports_(context, "chain reports", capacity.tours),
      population_(
          makePopulation(context, space, seedIn(values), withFarMoves(capacity, annealedAtOnce_, size_))) {
  if (space.startTour().empty()) {
    population_->initialise({0, populationSize_});
  } else {
    population_->initialise({0, populationSize_}, space.startTour());
  }
  finishStep(Phase::SetUp, 0);
}

Batch PopulationEngine::nextBatch(int most) {
  if (allHadTheirTurn()) turn_ = 0;
  const int left = populationSize_ - turn_;
  const Batch batch{turn_, divideUp(left, divideUp(left, most))};
  turn_ += batch.count;
  return batch;
}

int PopulationEngine::passesPerStep(double seconds, double effort) const {
  constexpr double kMostPasses = 32;
  return static_cast<int>(
      std::clamp(effort * kStepSeconds / std::max(seconds, pace_.leastSeconds), 1.0, kMostPasses));
}

int PopulationEngine::anneal(float heat, double effort) {
  annealing_.heat = heat;
  const double proposals = 1.0 * std::min(populationSize_, annealedAtOnce_) * size_ * annealing_.proposals;
  int tours = 0;
  for (int pass = passesPerStep(proposals / pace_.proposals, effort); pass > 0; --pass) {
    const Batch batch = nextBatch(annealedAtOnce_);
    population_->anneal(batch, annealing_);
    tours += batch.count;
  }
  return tours;
}

SearchCounters PopulationEngine::collect() {
  const SearchCounters counters = population_->collect(reports_.view(0, populationSize_));
  step_.proposals += counters.proposals;
  step_.accepted += counters.accepted;
  return counters;
}

void PopulationEngine::offerShortest() {
  const auto shortest = static_cast<int>(shortestChain(reports()));
  offer(reports_[shortest].length, [&](std::span<int> best) { population_->fetch(shortest, best); });
}

StepReport PopulationEngine::finishStep(Phase phase, float heat) {
  collect();
  offerShortest();
  StepReport report = sumReports(reports(), heat * meanSpacing_);
  const SearchCounters counters = std::exchange(step_, {});
  report.proposals = static_cast<double>(counters.proposals);
  report.accepted = static_cast<double>(counters.accepted);
  report.phase = phase;
  return report;
}

}  // namespace ks::tour
