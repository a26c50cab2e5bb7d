#pragma once

#include "gpu/tour/population_engine.h"

namespace ks::tour {

/// The sizes of a `hybrid` run, from the problem, the budget and the device.
struct HybridPlan {
  static constexpr double kUsualAnnealShare = 0.2;

  HybridPlan(const Device& device, int sites, const Values& values);

  int children;  ///< slices of a tour in each generation
  int sliceSites;
  int applied;         ///< the most children that a tour takes in at once
  double generations;  ///< that a population is expected to need
  double annealShare;  ///< of a round
  int tours;           ///< in the first round, and the most in any
  int fewestTours;     ///< fewer would not be faster
  int bredAtOnce;
  double firstRound;  ///< the share of the budget that it is expected to take
  double startHeat;
};

}  // namespace ks::tour
