// `hybrid`: a population of good tours, recombined until they agree. See kernels/crossover.h.
//
// A run is a series of rounds. Each makes a population (a card anneals it, a CPU searches locally) and breeds
// it, first with short cycles and then with long ones. As children grow scarce, only the best tour of the
// whole run goes on, and gathers what the others still have to offer. If time is left, the next
// round is sized by the speed of the last. Where a CPU has time for too few tours to breed well, all of its
// cores polish the best one.

#include <algorithm>
#include <utility>

#include "gpu/runtime/random.h"
#include "gpu/tour/annealing.h"
#include "gpu/tour/hybrid_plan.h"
#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace {

// A search's speed is judged early in its first sweep, which may take so much of the time that is left: more
// in a small population, which can spare no tour.
constexpr double kSweepsToJudgePace = 0.15;
constexpr double kShareOfFirstSweep = 0.23;
constexpr double kMostShareOfFirstSweep = 0.42;

// Fertility is the number of children that tours take in, as a share of the most that they may.
constexpr int kGenerationsPerReview = 4;
constexpr double kFertilityOfShortCycles = 0.1;
constexpr double kFertilityToDrift = 0.03;
constexpr double kFertilityOfLongCycles = 0.004;

// Gathering ends when the best tour has met each of the others so many times in vain.
constexpr int kVainMeetings = 32;
constexpr int kFewestToursPerGatherer = 4;

// Whatever the fertility, these begin at such a share of the time that there is for breeding.
constexpr double kLatestLongCycles = 0.7;
constexpr double kLatestGathering = 0.85;

class Hybrid final : public PopulationEngine {
 public:
  Hybrid(Context& context, const SearchSpace& space, const Values& values, const HybridPlan& plan)
      : PopulationEngine(context, space, values, {plan.tours, plan.bredAtOnce * plan.children, true}),
        plan_(plan),
        schedule_(space, values, plan.startHeat),
        fixedPopulation_(kChains.in(values).has_value()),
        random_(seedIn(values), 2) {
    if (space.startTour().empty()) {
      beginRound(0, plan_.firstRound, plan_.annealShare);
    } else {  // a tour that was given gets a quick repair first
      setPopulationSize(1);
      round_.typical = false;
      enter(Stage::Settle, 0);
    }
  }

  void prepareToCool(double deadline) override { population().rankEdges(plan_.ascent, deadline); }

  StepReport step(const Slice& slice) override {
    if (slice.heldHeat) return hold(slice);
    if (stage_ == Stage::Held) {
      beginRound(0, 1, std::max(plan_.annealShare, HybridPlan::kUsualAnnealShare));
      round_.startHeat = slice.startHeat;
      round_.typical = false;
    }
    if (stage_ == Stage::Spent) nextRound(slice.from);
    if (stage_ == Stage::Anneal && (slice.from >= round_.annealUntil || slice.to >= 1))
      enter(Stage::Settle, slice.from);

    // The effort was fitted to the stage before, so a stage's first step is a small one.
    const double effort = stageSteps_++ == 0 ? std::min(slice.effort, 0.1) : slice.effort;
    if (stage_ == Stage::Anneal) return cool(slice.from, effort);
    if (stage_ == Stage::Polish) {
      search(effort);
      return finishStep(Phase::Descend, 0);
    }
    if (stage_ == Stage::Settle) return plan_.searches ? descend(slice.to, effort) : quench(slice.to);
    return stage_ == Stage::Gather ? gather(slice.to, effort) : breed(slice.to, effort);
  }

 private:
  /// To settle, a card anneals without heat and a CPU searches locally.
  enum class Stage { Held, Anneal, Settle, ShortCycles, LongCycles, Gather, Spent, Polish };

  /// Times are shares of the budget.
  struct Round {
    double began = 0;
    double annealUntil = 0;
    std::optional<float> startHeat;
    bool typical = true;  ///< its speed says how large the next can be
    int quenched = 0;
    bool searchFitted = false;

    double breedingBegan = 0;
    int generations = 0;
    int mateShift = 1;
    double toursBred = 0;
    std::int64_t recentChildren = 0;  ///< taken in since the last review
    double fertility = 1;             ///< at the last review
    int vainMatings = 0;              ///< of gatherers, since the best tour last changed
  };

  void enter(Stage stage, double now) {
    stage_ = stage;
    stageBegan_ = now;
    stageSteps_ = 0;
    restartTurns();
  }

  void beginRound(double now, double expected, double annealShare) {
    round_ = {.began = now, .annealUntil = now + annealShare * expected};
    enter(Stage::Anneal, now);
  }

  void nextRound(double now) {
    // The cost is shared among the tours that were left at the end, which errs on the side of a smaller
    // round.
    const double perTour =
        round_.typical ? (now - round_.began) / populationSize() : plan_.firstRound / plan_.tours;
    const double inTime = 0.9 * (1 - now) / std::max(perTour, 1e-12);
    const bool tooFew = !fixedPopulation_ && inTime < std::min(plan_.tours, HybridPlan::kFewestToBreed);
    if (plan_.searches && (plan_.tours == 1 || tooFew)) {
      setPopulationSize(1);
      population().initialise({0, 1}, best());
      population().beginSearch(true);
      return enter(Stage::Polish, now);
    }
    const double affordable = std::max({4.0, 1.0 * plan_.fewestTours, inTime});
    setPopulationSize(fixedPopulation_ || affordable > plan_.tours ? plan_.tours
                                                                   : static_cast<int>(affordable));
    population().initialise({0, populationSize()});
    beginRound(now, std::min(1 - now, perTour * populationSize()), plan_.annealShare);
  }

  /// Keeps only as many tours as one pass can take, so that each answers the hand at once.
  StepReport hold(const Slice& slice) {
    if (!fixedPopulation_) setPopulationSize(std::min(populationSize(), std::max(annealedAtOnce(), 4)));
    stage_ = Stage::Held;
    anneal(*slice.heldHeat, slice.effort);
    return finishStep(Phase::Anneal, *slice.heldHeat);
  }

  StepReport cool(double now, double effort) {
    const double share = (now - round_.began) / (round_.annealUntil - round_.began);
    const float heat = schedule_.heat({.from = share, .to = 0, .startHeat = round_.startHeat});
    anneal(heat, effort);
    return finishStep(Phase::Anneal, heat);
  }

  StepReport quench(double now) {
    round_.quenched += anneal(0, 0);
    if (round_.quenched >= populationSize()) beginBreeding(now);
    return finishStep(Phase::Anneal, 0);
  }

  double search(double effort) {
    return population().search(populationSize(),
                               static_cast<std::int64_t>(1 + effort * kStepSeconds * pace().searchMoves));
  }

  StepReport descend(double now, double effort) {
    if (stageSteps_ == 1) population().beginSearch(false);
    const double sweeps = search(effort);
    if (sweeps > kSweepsToJudgePace && !fixedPopulation_ && !std::exchange(round_.searchFitted, true))
      shrinkSearch(now, sweeps);
    if (sweeps >= Population::kSettlingSweeps) beginBreeding(now);
    return finishStep(Phase::Descend, 0);
  }

  /// Drops the tours whose search, at the measured speed, would take the time that breeding needs.
  void shrinkSearch(double now, double sweeps) {
    const double firstSweep = std::max(now - stageBegan_, 1e-12) / sweeps;
    const double inTime = populationSize() * (1 - stageBegan_) / firstSweep;
    const double kept =
        std::clamp<double>(plan_.fewestKept, kShareOfFirstSweep * inTime, kMostShareOfFirstSweep * inTime);
    if (kept < populationSize())
      setPopulationSize(kept < HybridPlan::kFewestToBreed * 0.8 ? 1 : static_cast<int>(kept));
  }

  void beginBreeding(double now) {
    if (populationSize() == 1) return enter(Stage::Spent, now);
    population().clearEdgeCounts();
    population().countEdges({0, populationSize()});
    round_.breedingBegan = now;
    enter(Stage::ShortCycles, now);
  }

  StepReport breed(double now, double effort) {
    const double children = 1.0 * std::min(populationSize(), plan_.bredAtOnce) * plan_.children;
    const Stage stage = stage_;
    for (int pass = passesPerStep(children / pace().children, effort); pass > 0 && stage_ == stage; --pass) {
      const Batch batch = nextBatch(plan_.bredAtOnce);
      if (batch.first == 0) round_.mateShift = 1 + random_.below(populationSize() - 1);
      Generation generation = stage == Stage::ShortCycles ? plan_.shortCycles : plan_.longCycles;
      generation.mateShift = round_.mateShift;
      if (round_.fertility < kFertilityToDrift && stage == Stage::LongCycles)
        generation.breeding.drift = Drift::ToVariety;
      population().breed(batch, populationSize(), generation);
      round_.toursBred += batch.count;
      if (allHadTheirTurn() && ++round_.generations % kGenerationsPerReview == 0) review(now);
    }
    round_.recentChildren += collect().accepted;
    return finishStep(Phase::Recombine, 0);
  }

  void review(double now) {
    const auto taken = static_cast<double>(std::exchange(round_.recentChildren, 0) + collect().accepted);
    const double fertility = round_.fertility =
        taken / (kGenerationsPerReview * populationSize() * plan_.applied);
    const double elapsed = (now - round_.breedingBegan) / std::max(1 - round_.breedingBegan, 1e-12);
    if (stage_ == Stage::ShortCycles) {
      if (!fixedPopulation_) shrinkToFit(now, fertility);
      if (fertility < kFertilityOfShortCycles || elapsed > kLatestLongCycles) enter(Stage::LongCycles, now);
    } else if (fertility < kFertilityOfLongCycles || elapsed > kLatestGathering) {
      enter(Stage::Gather, now);
    }
  }

  /// Drops the tours that, at the measured speed, would keep the others from their generations. A population
  /// that is still fertile has far to go, whatever the plan said.
  void shrinkToFit(double now, double fertility) {
    const double perTour = (now - round_.breedingBegan) / round_.toursBred;
    const double needed =
        std::max(plan_.generations - round_.generations, plan_.generations * (0.2 + 0.4 * fertility));
    const double affordable = (1 - now) / (perTour * needed + 1e-12);
    const int kept =
        static_cast<int>(std::clamp<double>(affordable, 0.8 * populationSize(), populationSize()));
    if (kept == populationSize() || kept < plan_.fewestKept) return;
    population().uncountEdges({kept, populationSize() - kept});
    setPopulationSize(kept);
  }

  /// At the end only the best tour matters. The first few tours become copies of it and mate with the others,
  /// which stay as they are. The copies drift apart until one of them gains, and then all become that one.
  StepReport gather(double now, double effort) {
    const Batch copies{0, std::clamp(populationSize() / kFewestToursPerGatherer, 1, plan_.gatherers)};
    const std::int64_t before = bestLength();
    const auto lags = [before](const ChainReport& copy) { return copy.length > before; };
    if (std::ranges::any_of(reports().first(copies.count), lags)) {
      population().uncountEdges(copies);
      population().initialise(copies, best());
      population().countEdges(copies);
    }
    Generation generation = plan_.gathering;
    for (int pass = passesPerStep(1.0 * copies.count * plan_.children / pace().children, effort); pass > 0;
         --pass) {
      generation.mateShift = copies.count + random_.below(populationSize() - 2 * copies.count + 1);
      population().breed(copies, populationSize(), generation);
      round_.vainMatings += copies.count;
    }
    const StepReport report = finishStep(Phase::Recombine, 0);
    if (bestLength() < before) round_.vainMatings = 0;
    if (round_.vainMatings >= kVainMeetings * populationSize()) enter(Stage::Spent, now);
    return report;
  }

  HybridPlan plan_;
  HeatSchedule schedule_;
  bool fixedPopulation_;
  Random random_;
  Round round_;
  Stage stage_ = Stage::Anneal;
  double stageBegan_ = 0;
  std::int64_t stageSteps_ = 0;
};

}  // namespace

std::unique_ptr<Engine> makeHybrid(Context& context, const SearchSpace& space, const Values& values) {
  return std::make_unique<Hybrid>(context, space, values, HybridPlan(context.device(), space.size(), values));
}

}  // namespace ks::tour
