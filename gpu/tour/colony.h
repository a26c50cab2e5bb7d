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

/// What a colony allocates for.
struct ColonyRoom {
  int tours;
  int patches;  ///< in one batch
  bool breeds;
};

/// A population of tours on one device, and what can be done to it. `cells` and `hybrid` decide what is done
/// when. Work may be asynchronous until `collect`.
class Colony {
 public:
  Colony() = default;
  Colony(const Colony&) = delete;
  Colony& operator=(const Colony&) = delete;
  virtual ~Colony() = default;

  /// Gives each tour of the batch a start tour along a Hilbert curve, or a copy of `order`.
  virtual void deal(Batch batch) = 0;
  virtual void deal(Batch batch, std::span<const int> order) = 0;

  virtual void anneal(Batch batch, const Annealing& annealing) = 0;

  /// A CPU does better by local search than by annealing. Searches on, for about `work` moves on each core,
  /// among the first `population` tours. Returns how many, from the first, have been finished since `fresh`
  /// was last true.
  virtual int descend(int population, bool /*fresh*/, int /*depth*/, std::int64_t /*work*/) {
    return population;
  }

  /// Tours must be enrolled to breed, and withdrawn before anything else changes them.
  virtual void enrol(Batch batch) = 0;
  virtual void withdraw(Batch batch) = 0;
  virtual void withdrawAll() = 0;
  virtual void breed(Batch batch, int population, const Generation& generation) = 0;

  /// Waits for all work. Returns what was counted since the last call, and fills in the first tours' lengths.
  virtual Tally collect(std::span<ChainReport> reports) = 0;
  virtual void fetch(int tour, std::span<int> order) = 0;
};

using ColonyFactory = std::unique_ptr<Colony>(Context&, const SearchSpace&, std::uint64_t seed,
                                              const ColonyRoom&);

/// Picks one of the two below for the context's device.
ColonyFactory makeColony;
ColonyFactory makeCpuColony;
ColonyFactory makeCudaColony;

}  // namespace ks::tour
