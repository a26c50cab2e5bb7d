#pragma once

#include "gpu/tour/population.h"

namespace ks::tour {

/// A first guess at a device's speed. It sizes buffers and steps; what a run can afford is then measured.
struct Pace {
  double proposals;     ///< a second, in cells
  double children;      ///< a second
  double searchMoves;   ///< a second on each core; 0 where there is no local search
  double leastSeconds;  ///< of a pass, however little it does
  int teams;            ///< that work at once

  explicit Pace(const Device& device);
};

/// What `cells` and `hybrid` share: a population, and annealing it in passes of a bounded size.
class PopulationEngine : public Engine {
 public:
  std::span<const ChainReport> reports() const final { return reports_.view(0, populationSize_); }
  void fetchChain(int chain, std::span<int> order) final { population_->fetch(chain, order); }

  /// How long a step of effort 1 should take.
  static constexpr double kStepSeconds = 0.005;

  /// The run's budget, with steps counted at that length.
  static double plannedSeconds(const Values& values);

 protected:
  /// Initialises the population with start tours.
  PopulationEngine(Context& context, const SearchSpace& space, const Values& values,
                   PopulationCapacity capacity);

  const Pace& pace() const { return pace_; }
  Population& population() const { return *population_; }
  int populationSize() const { return populationSize_; }
  void setPopulationSize(int tours) { populationSize_ = tours; }

  /// How many tours one pass anneals, at most.
  int annealedAtOnce() const { return annealedAtOnce_; }

  /// Anneals the tours in turn, for one step. Returns how many had a turn.
  int anneal(float heat, double effort);

  /// The next tours in turn, at most `most`, and none beyond the last.
  Batch nextBatch(int most);
  bool allHadTheirTurn() const { return turn_ >= populationSize_; }
  void restartTurns() { turn_ = 0; }

  /// How many passes of about `seconds` make a step.
  int passesPerStep(double seconds, double effort) const;

  /// Waits for the work so far, and brings `reports()` up to date. Returns what was counted since the last
  /// call.
  SearchCounters collect();
  void offerShortest();

  /// Offers the shortest tour, and sums the step up.
  StepReport finishStep(Phase phase, float heat);

 private:
  Pace pace_;
  int size_;
  double meanSpacing_;
  Annealing annealing_;
  int annealedAtOnce_;
  int populationSize_;
  int turn_ = 0;
  SearchCounters step_{};
  HostBuffer<ChainReport> reports_;
  std::unique_ptr<Population> population_;
};

/// The heat to start from if each site will get that many proposals: a hurried tour cannot recover from
/// melting.
double startHeatFor(double proposalsPerSite);

}  // namespace ks::tour
