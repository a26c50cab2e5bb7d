#pragma once

#include <optional>
#include <vector>

namespace ks::tour {

/// The kinds of work that a run is made of. A run may come back to one.
enum class Phase {
  SetUp,      ///< neighbour lists and start tours
  Anneal,     ///< random moves under the Metropolis rule
  Descend,    ///< Lin-Kernighan moves, kept only if they gain
  Recombine,  ///< edge assembly crossover
};

/// A word for a phase, such as "recombination".
constexpr const char* describe(Phase phase) {
  if (phase == Phase::SetUp) return "set-up";
  if (phase == Phase::Anneal) return "annealing";
  return phase == Phase::Descend ? "local search" : "recombination";
}

/// All the time spent in one phase, and by how much it shortened the best tour.
struct PhaseTotal {
  Phase phase = Phase::SetUp;
  double seconds = 0;
  double gain = 0;
};

/// What a snapshot is to hold besides the best tour. Each part costs the solver time.
struct Watch {
  int chains = 0;  ///< this many of the chains' tours, as far as there are so many
  bool consensus = false;

  bool operator==(const Watch&) const = default;
};

struct SharedEdge {
  int from = 0;
  int to = 0;
  float share = 0;  ///< of the chains that were counted
};

/// A run at one moment. Cities are positions in the file, from 0.
struct Snapshot {
  std::vector<int> order;  ///< the shortest tour so far; a path runs from its start to its end
  double length = 0;       ///< recomputed from `order` under the problem's own rule

  std::optional<double> lowerBound;  ///< no tour is shorter; none until one has been proved
  Phase phase = Phase::SetUp;        ///< the one that is running
  std::vector<PhaseTotal> phases;    ///< in order of first appearance

  std::vector<double> chainLengths;      ///< of every chain as it is now
  std::vector<std::vector<int>> chains;  ///< the first few, hot as they are; see Watch
  std::vector<SharedEdge> consensus;     ///< see Watch
  int consensusChains = 0;               ///< how many were counted: a sample, if all would take too long
};

/// One step of a run, for the curves. Lengths and temperature are in the problem's units.
struct CurvePoint {
  double seconds = 0;
  double bestLength = 0;  ///< by the search's single-precision measure, like `meanLength`
  double meanLength = 0;  ///< over the chains as they are now
  double temperature = 0;
  double acceptance = 0;  ///< the share of this step's proposals that were accepted
  double proposals = 0;   ///< since the run began
  double heat = 0;        ///< the temperature as a multiple of the distance between near cities
  Phase phase = Phase::Anneal;
};

}  // namespace ks::tour
