// The team kernels behind `cells` and `hybrid`: alone on the CPU, as emulated warps, and on a card.

#include "gpu/tour/methods.h"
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
                                {number % 2 == 0 ? 8 : 280, 16, 10, 2, number % 2 == 1}};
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
