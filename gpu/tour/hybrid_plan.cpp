#include "gpu/tour/hybrid_plan.h"

#include <algorithm>

#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace {

constexpr int kSitesPerChild = 330;
constexpr int kFewestChildren = 32;
constexpr int kChildrenPerApplied = 8;
constexpr int kGatheringTasksPerTeam = 4;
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
  searches = pace.searchMoves > 0;
  const double seconds = PopulationEngine::plannedSeconds(values);
  // Better penalties are worth a twentieth of the time, up to a point.
  constexpr double kMovesPerIteration = 4;
  const double movesPerSite = seconds * pace.teams * pace.searchMoves / sites;
  ascent = static_cast<int>(std::clamp(movesPerSite / 20 / kMovesPerIteration, 8.0, 80.0));

  // Local search gains more than annealing, but from the same few start tours a small problem ends up the
  // same.
  const double forVariety = sites <= kMostSitesToShake ? kUsualAnnealShare / 2 : 0;
  annealShare = kAnnealShare.in(values).value_or(
      !searches || kStartHeat.in(values) || kFinalHeat.in(values) ? kUsualAnnealShare : forVariety);

  // A tour too large for its slices to cover takes in twice the share of its children.
  children = static_cast<int>(kChildren.in(values).value_or(
      std::clamp(sites / kSitesPerChild, std::clamp(sites / 8, 1, kFewestChildren), kMostPatches)));
  const int sliceSites = std::min(divideUp(sites, children), 2 * kSitesPerChild);
  applied = divideUp(children * sliceSites < sites ? 2 * children : children, kChildrenPerApplied);

  // A warp that has scanned its slice can try more children of it cheaply. A CPU has few tours, whose variety
  // is soon spent if they take in many children at once. A quarter of a child's cuts are left to join its
  // loops.
  shortCycles = {0,
                 children,
                 sliceSites,
                 applied,
                 {.longestCycle = 64,
                  .sample = searches ? 16 : 32,
                  .slack = searches ? 2.0F : 4.0F,
                  .tries = searches ? 1 : 3}};
  longCycles = {0,
                children,
                sliceSites,
                searches && applied > 8 ? applied / 2 : applied,
                {.longestCycle = kMostCuts / 4 * 3,
                 .sample = searches ? 32 : 96,
                 .slack = 5,
                 .tries = searches ? 3 : 8}};
  // Only one tour is left to improve, so variety is worth nothing and a careful joining of loops much.
  gathering = {0,
               children,
               sliceSites,
               applied,
               {.longestCycle = longCycles.breeding.longestCycle,
                .sample = 128,
                .slack = 4,
                .tries = 4,
                .drift = Drift::Always}};
  gatherers = divideUp(kGatheringTasksPerTeam * pace.teams, children);

  // Hastily annealed tours need about one place for a child for every 4 sites, and searched tours one for
  // every 12.
  generations = 60 + sites / (searches ? 12.0 : 4.0) / applied;
  const double searching = searches ? sites * kSearchMovesPerSite / pace.searchMoves / pace.teams : 0;
  const double perChild = std::max(1.0, 0.6 * (1 + 1.0 * sliceSites / kSitesPerChild)) / pace.children;
  const double perTour = (searching + generations * children * perChild) / (1 - annealShare);
  fewestTours = std::max(2, pace.teams / children);
  fewestKept = std::max(fewestTours, searches ? 3 * kFewestToBreed : 0);
  const double inTime = seconds / perTour;
  const double affordable = std::min(std::max({4.0, 1.0 * fewestTours, inTime}), mostTours(device, sites));
  tours = checkedChains(
      kChains.in(values).value_or(searches && inTime < kFewestToBreed ? 1 : std::max(2.0, affordable)),
      sites);

  bredAtOnce =
      std::min(tours, std::max(static_cast<int>(PopulationEngine::kStepSeconds * pace.children / children),
                               std::min(pace.teams, 4)));
  firstRound = searches && tours == 1
                   ? 1
                   : std::min(1.0, std::max(tours * perTour, generations * pace.leastSeconds) / seconds);
  startHeat = startHeatFor(annealShare * firstRound * seconds * pace.proposals / tours / sites);
}

}  // namespace ks::tour
