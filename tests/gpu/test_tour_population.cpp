// The team kernels behind `cells` and `hybrid`: alone on the CPU, as emulated warps, and on a card.

#include <numeric>
#include <set>

#include "gpu/lab/occupancy.h"
#include "gpu/runtime/probe.h"
#include "gpu/runtime/residency.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/population_engine.h"
#include "gpu/tour/population_on.h"
#include "gpu/tour/samples.h"
#include "gpu/tour/solver.h"
#include "tests/support/emulated_machine.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;
using namespace ks::tour;

namespace {

template <class Metric>
using EmulatedPopulation = PopulationOn<EmulatedMachine, Metric>;

/// Whole, small coordinates, on which a card's quick square root rounds every edge as the CPU's does.
Problem wholeCities(const char* sample, int cities, bool tied) {
  Problem problem = makeSample(sample, cities);
  problem.rule = Rule::RoundedEuclidean;
  for (City& city : problem.cities) city = {std::floor(city.x / 4), std::floor(city.y / 4)};
  if (tied) {
    problem.route = {true, 3};
    problem.fixedEdges = {{0, 1}, {1, 2}};
  }
  return problem;
}

/// Every tour after every operation, with its length and the counters.
struct Trace {
  std::vector<std::vector<int>> tours;
  std::vector<std::int64_t> numbers;
  std::int64_t children = 0;
  int faults = 0;  ///< tours that are not tours, or not as long as the population says
};

Trace exercise(Backend backend, PopulationFactory& make, const Problem& problem, int generations) {
  constexpr int kTours = 4;
  constexpr int kChildren = 12;
  Rig rig(backend);
  const SearchSpace space(rig.context, problem);
  const auto population =
      make(rig.context, space, 7, {kTours, kTours * std::max(kChildren, farSlices(space.size())), true});

  Trace trace;
  const auto record = [&] {
    std::array<ChainReport, kTours> reports{};
    const SearchCounters counters = population->collect(reports);
    trace.numbers.insert(trace.numbers.end(), {counters.proposals, counters.accepted});
    for (int tour = 0; tour < kTours; ++tour) {
      std::vector<int>& order = trace.tours.emplace_back(space.size());
      population->fetch(tour, order);
      trace.numbers.push_back(reports[tour].length);
      if (!isPermutation(order, space.size()) || space.length(order) != reports[tour].length) ++trace.faults;
    }
    rig.context.clearTimings();
    return counters.accepted;
  };

  population->initialise({0, kTours});
  record();
  for (const float heat : {1.5F, 0.3F, 0.0F}) {
    population->anneal({0, 1}, {heat, 12, 3});
    population->anneal({1, kTours - 1}, {heat, 12, 3});
    record();
  }
  population->clearEdgeCounts();
  population->countEdges({0, kTours});
  for (int number = 0; number < generations; ++number) {
    const Generation generation{1 + number % (kTours - 1),
                                kChildren,
                                divideUp(space.size(), kChildren),
                                kChildren,
                                {number % 2 == 0 ? 8 : 280, 16, 10, 2, static_cast<Drift>(number % 3)}};
    population->breed({0, 2}, kTours, generation);
    population->breed({2, kTours - 2}, kTours, generation);
    trace.children += record();
    if (number != 2) continue;
    population->uncountEdges({1, 1});
    population->initialise({1, 1}, trace.tours.back());
    population->countEdges({1, 1});
  }
  return trace;
}

const Method<EngineFactory>& hybridOn(Backend backend) {
  return *std::find_if(methods().begin(), methods().end(),
                       [backend](const auto& method) { return method.info.backend == backend; });
}

}  // namespace

class TestTourPopulation : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyOperationLeavesWholeToursOfTheRightLength() {
    for (const int cities : {4, 5, 9, 255, 257, 3000}) {
      for (const bool tied : {false, true}) {
        for (const char* sample : {"clustered", "grid"}) {
          const Trace trace =
              exercise(Backend::Cpu, makeCpuPopulation, wholeCities(sample, cities, tied), 40);
          QCOMPARE(trace.faults, 0);
          QVERIFY(cities < 255 || trace.children > 10);
        }
      }
    }
  }

  void warpsDoSoTooAndACardAgreesToTheBit_data() {
    QTest::addColumn<int>("cities");
    QTest::addColumn<bool>("tied");
    QTest::addColumn<bool>("onCard");
    for (const bool onCard : {false, true}) {
      QTest::addRow("%s, a few cities", onCard ? "card" : "emulated") << 7 << false << onCard;
      QTest::addRow("%s, tied", onCard ? "card" : "emulated") << 300 << true << onCard;
      QTest::addRow("%s, two stretches", onCard ? "card" : "emulated") << 1200 << false << onCard;
    }
  }

  /// Light enough to run under compute-sanitizer, and it reaches every team kernel.
  void warpsDoSoTooAndACardAgreesToTheBit() {
    QFETCH(const int, cities);
    QFETCH(const bool, tied);
    QFETCH(const bool, onCard);
    if (onCard) KS_SKIP_WITHOUT(Backend::Cuda);
    const Problem problem = wholeCities("uniform", cities, tied);
    const Trace emulated = exercise(Backend::Cpu, makePopulationForMetric<EmulatedPopulation>, problem, 5);
    QCOMPARE(emulated.faults, 0);
    QVERIFY(cities < 100 || emulated.children > 10);
#ifdef KS_WITH_CUDA
    if (!onCard) return;
    const Trace card = exercise(Backend::Cuda, makeCudaPopulation, problem, 5);
    QCOMPARE(card.numbers, emulated.numbers);
    QVERIFY(card.tours == emulated.tours);
#endif
  }

  void eachCycleIsClosedFromItsLowestEdgeAlone() {
    constexpr int kSites = 400;
    Random random(5, 0);
    std::vector<int> order(kSites);
    std::iota(order.begin(), order.end(), 0);
    const auto linksOf = [&order] {
      std::vector<Links> links(kSites);
      for (int at = 0; at < kSites; ++at)
        links[order[at]] = {order[wrap(at - 1, kSites)], order[wrap(at + 1, kSites)]};
      return links;
    };
    const std::vector<Links> parent = linksOf();
    for (int reversal = 0; reversal < 150; ++reversal) {
      const auto from = order.begin() + random.below(kSites - 10);
      std::reverse(from, from + 2 + random.below(8));
    }
    const std::vector<Links> mate = linksOf();
    const Cycles cycles{parent.data(), mate.data(), 77};

    std::set<int> lengths;
    for (int site = 0; site + 1 < kSites; ++site) {
      if (mate[site].has(site + 1)) continue;
      const Cycles::Arc start{site, site + 1};
      int edges = 1;
      bool lowest = true;
      for (Cycles::Arc arc = cycles.after(start); !arc.meets(start.reversed()); arc = cycles.after(arc)) {
        ++edges;
        lowest = lowest && cycles.heightOf(arc) > cycles.heightOf(start);
      }
      for (const int most : {edges - 1, edges}) {
        CycleWalk walk{CycleWalk::State::Walking, start, start.reversed(), cycles.heightOf(start)};
        while (walk.state == CycleWalk::State::Walking) walk.step(cycles, most);
        QCOMPARE(walk.state == CycleWalk::State::Closed, lowest && most == edges);
        if (walk.state == CycleWalk::State::Closed) QCOMPARE(walk.edges, edges);
      }
      lengths.insert(edges);
    }
    QVERIFY(lengths.contains(2) && lengths.contains(3) && *lengths.rbegin() > 8);
  }

  void aChildAsLongAsItsParentIsTakenOnlyToDrift() {
    constexpr int kTours = 6;
    constexpr int kChildren = 12;
    const auto driftsOf = [](Drift drift) {
      Rig rig(Backend::Cpu);
      const SearchSpace space(rig.context, wholeCities("grid", 900, false));
      const auto population = makeCpuPopulation(rig.context, space, 7, {kTours, kTours * kMostPatches, true});
      population->initialise({0, kTours});
      for (const float heat : {0.5F, 0.2F, 0.0F}) population->anneal({0, kTours}, {heat, 50, 5});
      population->clearEdgeCounts();
      population->countEdges({0, kTours});

      int drifts = 0;
      std::vector<int> before(space.size());
      std::vector<int> after(space.size());
      for (int number = 0; number < 300; ++number) {
        population->fetch(0, before);
        population->breed({0, 1}, kTours,
                          {1 + number % (kTours - 1), kChildren, 75, kChildren, {64, 16, 4, 4, drift}});
        population->fetch(0, after);
        drifts += after != before && space.length(after) == space.length(before) ? 1 : 0;
      }
      return drifts;
    };
    QCOMPARE(driftsOf(Drift::Never), 0);
    const int toVariety = driftsOf(Drift::ToVariety);
    QVERIFY(toVariety > 0);
    QVERIFY(driftsOf(Drift::Always) > 2 * toVariety);
  }

  void lateInARunTheBestTourGathersFromOthersThatStayAsTheyAre() {
    for (const Backend backend : {Backend::Cpu, Backend::Cuda}) {
      KS_SKIP_WITHOUT(backend);
      Rig rig(backend);
      const SearchSpace space(rig.context, wholeCities("uniform", 6000, false));
      const auto engine = hybridOn(backend).make(rig.context, space, {{"steps", 100}, {"chains", 8}});
      const auto stepAt = [&](double share) { return engine->step({share, share, 0.01}).phase; };
      const auto others = [&engine] {
        std::vector<std::int64_t> lengths;
        for (const ChainReport& chain : engine->reports().subspan(2)) lengths.push_back(chain.length);
        return lengths;
      };
      while (stepAt(0.3) != Phase::Recombine) rig.context.clearTimings();
      for (int step = 0; step < 20; ++step) stepAt(0.99);

      const std::vector<std::int64_t> lengths = others();
      const std::int64_t best = engine->bestLength();
      for (int step = 0; step < 20; ++step) QCOMPARE(stepAt(0.99), Phase::Recombine);
      QCOMPARE(others(), lengths);
      QVERIFY(engine->bestLength() < best);
      QCOMPARE(space.length(engine->best()), engine->bestLength());

      for (int step = 0; step < 100'000 && stepAt(0.99) == Phase::Recombine; ++step)
        rig.context.clearTimings();
      QVERIFY(others() != lengths);  // once nothing is left to gather, a new round begins
    }
  }

  void aPlanFollowsTheWarpsThatACardHolds() {
    const ProcessorLimits turing{1024, 16, 65'536, 64 << 10, 0};
    const ProcessorLimits ampere{1536, 16, 65'536, 100 << 10, 1024};
    const ProcessorLimits hopper{2048, 32, 65'536, 228 << 10, 1024};
    const auto packed = [](const ProcessorLimits& limits, std::size_t bytes) {
      const WarpPacking packing(limits, bytes);
      return std::pair(packing.perBlock, packing.resident);
    };
    QCOMPARE(packed(turing, 5800), std::pair(1, 11));
    QCOMPARE(packed(ampere, 5800), std::pair(2, 16));
    QCOMPARE(packed(hopper, 5800), std::pair(1, 28));
    QCOMPARE(packed(turing, 100), std::pair(2, 28));

    const tour::Pace slow(Device{.backend = Backend::Cuda, .processors = 10, .limits = turing});
    const tour::Pace fast(Device{.backend = Backend::Cuda, .processors = 10, .limits = hopper});
    QCOMPARE(slow.teams, 110);
    QCOMPARE(fast.teams, 280);
    QVERIFY(slow.proposals < 0.7 * fast.proposals && slow.children < 0.7 * fast.children);
  }

  void aLimitedCardHoldsNoMoreBlocksThanItsDescription() {
    KS_SKIP_WITHOUT(Backend::Cuda);
    const Problem problem = makeSample("uniform", 2000);
    for (const char* limits : {"14,4096,64,1024,16", "24,8192,99,1536,24"}) {
      Ledger ledger;
      Context context(limited(devices().cards.front(), limits).value(), ledger);
      Solver solver(context, problem, *hybridOn(Backend::Cuda).make, {{"steps", 10}, {"bound", 0}});
      while (!solver.finished()) solver.step();
      QCOMPARE(solver.phase(), Phase::Recombine);
      for (const Timing& timing : context.timings()) {
        if (timing.activity != Activity::Kernel) continue;
        QCOMPARE(timing.footprint.residentBlocks,
                 lab::occupancyOf(context.device(), timing.shape, timing.footprint).blocks);
      }
    }
  }

  void theEmulatorNoticesLanesThatPartWays() {
    const auto uneven = [](const EmulatedTeam& team) {
      if (team.lane() == 3) team.sync();
    };
    QVERIFY_THROWS_EXCEPTION(std::logic_error, EmulatedTeam::run(kWarpSize, true, uneven));
  }

  /// The bound is about 0.7% below the optimum of uniform cities, and local search alone ends 1% above it.
  void recombinationComesCloseToTheLowerBound() {
    const Problem problem = makeSample("uniform", 600);
    for (const Backend backend : {Backend::Cpu, Backend::Cuda}) {
      KS_SKIP_WITHOUT(backend);
      Rig rig(backend);
      QCOMPARE(hybridOn(backend).info.name, "hybrid");
      Solver solver(rig.context, problem, *hybridOn(backend).make, {{"steps", 300}, {"chains", 40}});
      for (; !solver.finished(); rig.context.clearTimings()) solver.step();
      const Snapshot best = solver.snapshot();
      QVERIFY(best.phases.back().phase == Phase::Recombine && best.phases.back().gain > 0);
      QTRY_VERIFY_WITH_TIMEOUT(solver.lowerBound().value_or(0) > best.length / 1.01, 60'000);
      QVERIFY(solver.lowerBound() <= best.length);
    }
  }
};

KS_GUILESS_SUITE(TestTourPopulation)
#include "test_tour_population.moc"
