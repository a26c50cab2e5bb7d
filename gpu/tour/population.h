#pragma once

#include "gpu/tour/engine.h"
#include "gpu/tour/kernels/crossover.h"
#include "gpu/tour/kernels/graft.h"

namespace ks::tour {

/// One pass of annealing over a batch: every cell, and then the far moves.
struct Annealing {
  float heat;
  int proposals;     ///< for each site, in its cell
  int farProposals;  ///< for each site, in the whole tour
};

/// One generation of a batch.
struct Generation {
  int mateShift;  ///< tour i mates with tour i + mateShift
  int children;   ///< slices of each tour
  int sliceSites;
  int applied;  ///< the most children that a tour takes in
  Breeding breeding;
};

/// What a population allocates for.
struct PopulationCapacity {
  int tours;
  int patches;  ///< in one batch
  bool breeds;
};

/// Many tours on one device, and what can be done to them. `cells` and `hybrid` decide what is done
/// when. Work may be asynchronous until `collect`.
class Population {
 public:
  Population() = default;
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;
  virtual ~Population() = default;

  /// Gives each tour of the batch a start tour along a Hilbert curve, or a copy of `order`.
  virtual void initialise(Batch batch) = 0;
  virtual void initialise(Batch batch, std::span<const int> order) = 0;

  virtual void anneal(Batch batch, const Annealing& annealing) = 0;

  /// A CPU does better by local search than by annealing. `search` goes on with the first `population` tours
  /// for about `work` moves on each core, and returns how many sweeps over each it has made since it began.
  /// Meanwhile nothing else may change them, and their number may only fall. The first kSettlingSweeps bring
  /// a tour to a local optimum, and are left out for tours that are `settled`; later ones kick it.
  virtual void beginSearch(bool /*settled*/) {}
  virtual double search(int /*population*/, std::int64_t /*work*/) { return kSettlingSweeps; }
  static constexpr int kSettlingSweeps = 2;

  /// Gives that search better edges to try than the nearest, as `Candidates::rank` does.
  virtual void rankEdges(int /*iterations*/, double /*deadline*/) {}

  /// Breeding needs to know how many tours use each edge. A tour's edges must be counted before it breeds,
  /// and uncounted before anything else changes it.
  virtual void countEdges(Batch batch) = 0;
  virtual void uncountEdges(Batch batch) = 0;
  virtual void clearEdgeCounts() = 0;
  virtual void breed(Batch batch, int population, const Generation& generation) = 0;

  /// Waits for all work. Returns what was counted since the last call, and fills in the first tours' lengths.
  virtual SearchCounters collect(std::span<ChainReport> reports) = 0;
  virtual void fetch(int tour, std::span<int> order) = 0;
};

using PopulationFactory = std::unique_ptr<Population>(Context&, const SearchSpace&, std::uint64_t seed,
                                                      const PopulationCapacity&);

/// Picks one of the two below for the context's device.
PopulationFactory makePopulation;
PopulationFactory makeCpuPopulation;
PopulationFactory makeCudaPopulation;

}  // namespace ks::tour
