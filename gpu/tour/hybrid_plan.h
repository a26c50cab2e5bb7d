#pragma once

#include "gpu/tour/population_engine.h"

namespace ks::tour {

/// The sizes of a `hybrid` run, from the problem, the budget and the device.
struct HybridPlan {
  static constexpr double kUsualAnnealShare = 0.2;

  /// A CPU gains more from kicking one tour than from breeding fewer than these.
  static constexpr int kFewestToBreed = 10;

  HybridPlan(const Device& device, int sites, const Values& values);

  bool searches;  ///< locally, as a CPU does
  int ascent;     ///< iterations that rank the edges for that
  int children;   ///< slices of a tour in each generation
  int applied;    ///< the most children that a tour takes in at once
  Generation shortCycles, longCycles, gathering;
  double generations;  ///< that a population is expected to need
  double annealShare;  ///< of a round
  int tours;           ///< in the first round, and the most in any
  int fewestTours;     ///< fewer would not be faster
  int fewestKept;      ///< when breeding turns out slow
  int bredAtOnce;
  int gatherers;      ///< copies of the best tour that it takes to keep the device busy
  double firstRound;  ///< the share of the budget that it is expected to take
  double startHeat;
};

}  // namespace ks::tour
