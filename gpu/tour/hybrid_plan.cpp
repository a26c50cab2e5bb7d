#include "gpu/tour/hybrid_plan.h"

#include <algorithm>

#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace {

constexpr int kSitesPerChild = 330;
constexpr int kFewestChildren = 32;
constexpr int kChildrenPerApplied = 8;
constexpr int kMostSitesToShake = 5000;
constexpr double kSearchMovesPerSite = 250;
constexpr double kBytesPerSite = 20;

/// Past this many tours, another round does more good than a larger one.
double mostTours(const Device& device, int sites) {
  const bool card = device.backend == Backend::Cuda;
  const double bytes = card ? std::min(1e10, static_cast<double>(device.memoryBytes) / 4) : 1e9;
  return std::min({card ? 4096.0 : 512.0, 8.0 + sites, bytes / kBytesPerSite / sites});
}

}  // namespace

HybridPlan::HybridPlan(const Device& device, int sites, const Values& values) {
  const Pace pace(device);
  const bool searches = pace.searchMoves > 0;
  const double seconds = PopulationEngine::plannedSeconds(values);
  // Local search gains more than annealing, but from the same few start tours a small problem ends up the
  // same.
  const double forVariety = sites <= kMostSitesToShake ? kUsualAnnealShare / 2 : 0;
  annealShare = kAnnealShare.in(values).value_or(
      !searches || kStartHeat.in(values) || kFinalHeat.in(values) ? kUsualAnnealShare : forVariety);

  // A tour too large for its slices to cover takes in twice the share of its children.
  children = static_cast<int>(kChildren.in(values).value_or(
      std::clamp(sites / kSitesPerChild, std::clamp(sites / 8, 1, kFewestChildren), kMostPatches)));
  sliceSites = std::min(divideUp(sites, children), 2 * kSitesPerChild);
  applied = divideUp(children * sliceSites < sites ? 2 * children : children, kChildrenPerApplied);

  // Hastily annealed tours need about one place for a child for every 4 sites, and searched tours one for
  // every 12.
  generations = 60 + sites / (searches ? 12.0 : 4.0) / applied;
  const double searching = searches ? sites * kSearchMovesPerSite / pace.searchMoves / pace.teams : 0;
  const double perTour = (searching + generations * children / pace.children) / (1 - annealShare);
  fewestTours = std::max(2, pace.teams / children);
  const double affordable = std::max({4.0, 1.0 * fewestTours, seconds / perTour});
  tours = checkedChains(
      kChains.in(values).value_or(std::max(2.0, std::min(affordable, mostTours(device, sites)))), sites);

  bredAtOnce =
      std::min(tours, std::max(static_cast<int>(PopulationEngine::kStepSeconds * pace.children / children),
                               std::min(pace.teams, 4)));
  firstRound = std::min(1.0, std::max(tours * perTour, generations * pace.leastSeconds) / seconds);
  startHeat = startHeatFor(annealShare * firstRound * seconds * pace.proposals / tours / sites);
}

}  // namespace ks::tour
