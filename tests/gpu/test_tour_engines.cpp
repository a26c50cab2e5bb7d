// Every tour method, on every device, passes the same checks.

#include <numeric>

#include "gpu/runtime/random.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/samples.h"
#include "gpu/tour/solver.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;
using namespace ks::tour;

namespace {

const Method<EngineFactory>& method() {
  QFETCH_GLOBAL(const int, row);
  return methods()[row];
}

bool isTextbook() {
  return method().info.name == "textbook";
}

bool isHybrid() {
  return method().info.name == "hybrid";
}

Snapshot solve(const Problem& problem, Values values, std::vector<CurvePoint>* curve = nullptr) {
  values.try_emplace("bound", 0);
  Rig rig(method().info.backend);
  Solver solver(rig.context, problem, *method().make, values);
  while (!solver.finished()) {
    const CurvePoint point = solver.step();
    if (curve != nullptr) curve->push_back(point);
    rig.context.clearTimings();
  }
  return solver.snapshot();
}

bool keepsTheRoute(const Problem& problem, const std::vector<int>& order) {
  const auto follows = [&](int from, int to) {
    const auto next = std::find(order.begin(), order.end(), from) + 1;
    return next == order.end() ? !problem.route.open && order.front() == to : *next == to;
  };
  const auto has = [&](Edge edge) {
    return follows(edge.from, edge.to) || (problem.isSymmetric() && follows(edge.to, edge.from));
  };
  return problem.route.start.value_or(order.front()) == order.front() &&
         problem.route.end.value_or(order.back()) == order.back() &&
         std::all_of(problem.fixedEdges.begin(), problem.fixedEdges.end(), has);
}

double shortestByTryingAll(const Problem& problem) {
  std::vector<int> order(problem.size());
  std::iota(order.begin(), order.end(), 0);
  double shortest = INFINITY;
  do {
    if (keepsTheRoute(problem, order)) shortest = std::min(shortest, problem.length(order));
  } while (std::next_permutation(order.begin() + (problem.route == Route{} ? 1 : 0), order.end()));
  return shortest;
}

/// Random legs, one in eight of them marked as missing by a huge number.
Problem randomMatrix(int cities, bool symmetric, double unit) {
  Problem problem = makeSample("uniform", cities);
  Random random(cities);
  std::vector<double> weights;
  for (int from = 0; from < cities; ++from) {
    for (int to = 0; to < cities; ++to) {
      const double drawn = random.below(8) == 0 ? 1e9 : unit * (20 + random.below(100));
      weights.push_back(symmetric && to < from ? weights[to * cities + from] : drawn);
    }
  }
  problem.rule = Rule::Explicit;
  problem.matrix = std::make_shared<const Matrix>(cities, std::move(weights));
  return problem;
}

/// Whole, small coordinates, on which single precision rounds every edge as double precision does.
Problem smallIntegers(int cities, Rule rule) {
  Problem problem = makeSample("uniform", cities);
  problem.rule = rule;
  for (City& city : problem.cities) city = {std::floor(city.x / 4), std::floor(city.y / 4)};
  return problem;
}

}  // namespace

class TestTourEngines : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() { addMethodRows(infosOf(methods())); }
  void init() { KS_SKIP_WITHOUT(method().info.backend); }

  /// Light enough to run under compute-sanitizer, and it reaches every kernel.
  void stepsAgreeWithTheHostsMeasure() {
    for (const auto& [cities, rule] : {std::pair(1, Rule::RoundedEuclidean),
                                       {5, Rule::Maximum},
                                       {100, Rule::RoundedEuclidean},
                                       {333, Rule::RoundedEuclidean},
                                       {200, Rule::Manhattan}}) {
      const Problem problem = smallIntegers(cities, rule);
      Rig rig(method().info.backend);
      const SearchSpace space(rig.context, problem);
      const auto engine =
          method().make(rig.context, space, {{"chains", 269}, {"blocks", 3}, {"threads", 40}, {"rounds", 2}});
      const std::int64_t start = engine->bestLength();
      for (int step = 0; step < 4; ++step) {
        const std::int64_t before = engine->bestLength();
        const StepReport report =
            engine->step({step / 4.0, (step + 1) / 4.0, method().info.backend == Backend::Cpu ? 1 : 0.04});
        QVERIFY(isPermutation(engine->best(), space.size()));
        QCOMPARE(static_cast<double>(engine->bestLength()), problem.length(space.cityOrder(engine->best())));
        QVERIFY(engine->bestLength() <= before &&
                report.meanLength + 1e-6 >= static_cast<double>(engine->bestLength()));
        QVERIFY((report.proposals > 0 || cities < 100) && report.accepted <= report.proposals);
      }
      QVERIFY(cities < 100 || engine->bestLength() < start);
    }
  }

  void findsTheOptimumOfSmallProblemsUnderEveryRule() {
    for (const Rule rule : {Rule::Euclidean, Rule::GreatCircle, Rule::RoundedEuclidean, Rule::CeiledEuclidean,
                            Rule::Manhattan, Rule::Maximum, Rule::Att, Rule::Geo}) {
      Problem problem{"", rule};
      Random random(static_cast<int>(rule));
      for (int city = 0; city < 9; ++city) {
        problem.cities.push_back({360 * random.uniform() - 180, 160 * random.uniform() - 80,
                                  rule == Rule::Maximum ? 99 * random.uniform() : 0});
      }
      QCOMPARE(solve(problem, {{"steps", 15}}).length, shortestByTryingAll(problem));
    }
  }

  void findsTheOptimumOfEveryKindOfRoute() {
    Problem twins = makeSample("uniform", 8);
    twins.cities[5] = twins.cities[2];
    for (Problem problem :
         {twins, randomMatrix(8, true, 1), randomMatrix(8, false, 1), randomMatrix(7, false, 0.37)}) {
      if (isTextbook() && !problem.isSymmetric()) continue;
      for (const Route& route :
           {Route{}, Route{false, 4}, Route{true}, Route{true, 2}, Route{true, {}, 6}, Route{true, 5, 2}}) {
        for (const std::vector<Edge>& fixed : {std::vector<Edge>{}, {{3, 0}, {0, 1}}}) {
          problem.route = route;
          problem.fixedEdges = fixed;
          std::vector<CurvePoint> curve;
          const Snapshot best = solve(problem, {{"steps", 15}, {"chains", 16}, {"blocks", 4}}, &curve);
          QVERIFY(isPermutation(best.order, problem.size()) && keepsTheRoute(problem, best.order));
          const double shortest = shortestByTryingAll(problem);
          KS_VERIFY_NEAR(best.length, shortest, 1e-6);
          if (shortest < 1e9) KS_VERIFY_NEAR(curve.back().bestLength, shortest, 1e-3 * shortest);
        }
      }
    }
  }

  /// No single move turns a tour round, so the start tour's direction must not decide the result.
  void goesRoundAOneWayRingTheRightWay() {
    for (int cities = 3; cities <= 7 && isHybrid(); ++cities) {
      for (const int ahead : {1, cities - 1}) {
        Problem problem = makeSample("circle", cities);
        std::vector<double> weights(problem.cities.size() * cities, 50);
        for (int from = 0; from < cities; ++from) {
          weights[from * cities + (from + ahead) % cities] = 10;
          weights[((from + ahead) % cities) * cities + from] = 20;
        }
        problem.rule = Rule::Explicit;
        problem.matrix = std::make_shared<const Matrix>(cities, std::move(weights));
        QCOMPARE(solve(problem, {{"steps", 20}}).length, 10.0 * cities);
      }
    }
  }

  void keepsFixedEdgesAndEndsAcrossALargeProblem() {
    Problem problem = makeSample("uniform", 900);
    problem.route = {true, 17, 400};
    for (int city = 0; city < 60; ++city)
      problem.fixedEdges.push_back({500 + city + city / 3, 501 + city + city / 3});
    const Snapshot best = solve(problem, {{"steps", 20}, {"start-heat", 10}, {"blocks", 2}});
    QVERIFY(isPermutation(best.order, problem.size()) && keepsTheRoute(problem, best.order));
  }

  void refusesARouteThatCannotBe() {
    Problem problem = makeSample("uniform", 5);
    for (const std::vector<Edge>& fixed :
         {std::vector<Edge>{{0, 1}, {0, 2}, {0, 3}}, {{0, 1}, {1, 2}, {2, 0}}}) {
      problem.fixedEdges = fixed;
      KS_VERIFY_CONTAINS(errorOf([&] { solve(problem, {{"steps", 1}}); }), "no route can have");
    }
    problem.fixedEdges = {{0, 2}, {2, 4}, {4, 1}, {1, 3}, {3, 0}};
    QVERIFY(keepsTheRoute(problem, solve(problem, {{"steps", 2}}).order));
  }

  void goesOnFromAGivenTour() {
    const Problem problem = smallIntegers(300, Rule::RoundedEuclidean);
    const Snapshot first = solve(problem, {{"steps", 20}});
    Rig rig(method().info.backend);
    Solver solver(rig.context, problem, *method().make, {{"steps", 3}}, first.order);
    QCOMPARE(solver.snapshot().length, first.length);
    while (!solver.finished()) solver.step();
    QVERIFY(solver.snapshot().length <= first.length);

    const std::vector<int> twice(300, 7);
    KS_VERIFY_CONTAINS(errorOf([&] { Solver(rig.context, problem, *method().make, {}, twice).step(); }),
                       "every city once");
  }

  void aHeldHeatOutlastsTheBudgetAndThenCools() {
    const Problem problem = makeSample("uniform", 200);
    Rig rig(method().info.backend);
    Solver solver(rig.context, problem, *method().make, {{"steps", 30}, {"blocks", 2}});
    solver.step();
    solver.holdHeat(2);
    CurvePoint hot;
    for (int step = 0; step < 35; ++step, rig.context.clearTimings()) hot = solver.step();
    QVERIFY(!solver.finished());
    KS_VERIFY_NEAR(hot.heat, 2, 1e-5);

    solver.holdHeat({});
    double coolest = hot.meanLength;
    for (; !solver.finished(); rig.context.clearTimings())
      coolest = std::min(coolest, solver.step().meanLength);
    QCOMPARE(solver.steps(), 66);
    QVERIFY(coolest < 0.7 * hot.meanLength);
  }

  void aSnapshotShowsTheChainsAndThePhases() {
    const Problem problem = makeSample("uniform", 120);
    Rig rig(method().info.backend);
    Solver solver(rig.context, problem, *method().make,
                  {{"steps", 6}, {"chains", 5}, {"blocks", 1}, {"threads", 5}});
    const double start = solver.snapshot().length;
    while (!solver.finished()) solver.step();
    const Snapshot snapshot = solver.snapshot({.chains = 3, .consensus = true});

    QCOMPARE(snapshot.chainLengths.size(), 5UL);
    QCOMPARE(snapshot.chains.size(), 3UL);
    for (int chain = 0; chain < 3; ++chain)
      KS_VERIFY_NEAR(problem.length(snapshot.chains[chain]), snapshot.chainLengths[chain], 1e-5 * start);
    double edges = 0;
    for (const SharedEdge& edge : snapshot.consensus) edges += edge.share;
    KS_VERIFY_NEAR(edges, 120, 1e-3);
    double gain = 0;
    for (const PhaseTotal& phase : snapshot.phases) gain += phase.gain;
    KS_VERIFY_NEAR(gain, start - snapshot.length, 1e-5 * start);
  }

  void solvesDegenerateProblems() {
    const std::vector<std::pair<std::vector<City>, double>> cases{
        {{{7, 7}}, 0},
        {{{0, 0}, {3, 4}}, 10},
        {{{0, 0}, {3, 0}, {3, 4}}, 12},
        {{{0, 0}, {1, 1}, {1, 0}, {0, 1}}, 4},
        {std::vector<City>(50, {2, 2}), 0},
        {{{3, 1}, {9, 1}, {1, 1}, {7, 1}, {5, 1}, {2, 1}}, 16}};
    for (const auto& [cities, length] : cases) {
      const Problem problem{"", Rule::Euclidean, cities};
      const Snapshot best = solve(problem, {{"steps", 5}});
      QVERIFY(isPermutation(best.order, problem.size()));
      QCOMPARE(best.length, length);
    }
  }

  void aFarOutlierLeavesTheRestAsShort() {
    constexpr int kCities = 200;
    Problem square{"", Rule::Euclidean};
    Random random(1);
    for (int city = 0; city < kCities; ++city) square.cities.push_back({random.uniform(), random.uniform()});
    const auto squareLength = [&](City corner, double side, const std::vector<City>& outliers) {
      Problem problem = square;
      for (City& city : problem.cities) city = {corner.x + side * city.x, corner.y + side * city.y};
      problem.cities.insert(problem.cities.end(), outliers.begin(), outliers.end());
      const Snapshot best = solve(problem, {{"steps", 40}, {"blocks", 2}});
      std::vector<int> order = best.order;
      std::erase_if(order, [](int city) { return city >= kCities; });
      // Each detour leaves the square at two places of its choice, which may be its side apart.
      return best.length == problem.length(best.order)
                 ? square.length(order) - static_cast<double>(outliers.size())
                 : NAN;
    };

    const double most = (isTextbook() ? 1.15 : 1.02) * squareLength({}, 1, {});
    for (const double length :
         {squareLength({}, 1, {{1e9, 1e9}}), squareLength({}, 1, {{1e4, 0}, {-1e9, 1e9}}),
          squareLength({5e5, 5.4e6}, 20, {{0, 0}})})
      QVERIFY2(length < most, qPrintable(QString("%1 is not below %2").arg(length).arg(most)));
  }

  /// The shortest tour of a full grid of even size keeps to the grid's edges.
  void annealsAGridToItsOptimum() {
    const int cities = isTextbook() ? 48 : 130;
    KS_VERIFY_NEAR(solve(makeSample("grid", cities), {{"steps", 100}, {"blocks", 2}}).length, 10.0 * cities,
                   1e-6);
  }

  void aSeedAndAStepCountRepeatExactly() {
    const Problem problem = makeSample("clustered", 2000);
    const Snapshot first = solve(problem, {{"steps", 6}, {"seed", 5}});
    QCOMPARE(solve(problem, {{"steps", 6}, {"seed", 5}}).order, first.order);
    QVERIFY(solve(problem, {{"steps", 6}, {"seed", 6}}).order != first.order);
  }

  void steppingAllocatesNothingAndTimesEverything() {
    const Problem problem = makeSample("uniform", 300);
    const Activity activity = method().info.backend == Backend::Cpu ? Activity::CpuStage : Activity::Kernel;
    const auto isTheSearch = [activity](const Timing& timing) {
      // A local search may go on with parts that are in the cache already.
      const bool hasBytes = timing.work.bytes > 0 || timing.work.name.view() == "search locally";
      return timing.activity == activity && timing.work.operations > 0 && hasBytes && timing.durationMs > 0 &&
             timing.shape.threads > 0;
    };
    int timedSteps = 0;
    Rig rig(method().info.backend);
    {
      Solver solver(rig.context, problem, *method().make, {{"steps", 12}, {"bound", 0}});
      solver.step();
      const std::uint64_t entered = rig.ledger.allocationsEver();
      const std::uint64_t news = newCalls();
      while (!solver.finished()) {
        rig.context.clearTimings();
        solver.step();
        const auto timings = rig.context.timings();
        timedSteps += std::any_of(timings.begin(), timings.end(), isTheSearch) ? 1 : 0;
      }
      QCOMPARE(newCalls(), news);
      QCOMPARE(rig.ledger.allocationsEver(), entered);
      QVERIFY(rig.ledger.liveBytes() > 0);
    }
    QVERIFY(rig.ledger.entries().empty());
    QCOMPARE(timedSteps, 11);
  }

  void aTimeLimitEndsTheRunNoSoonerThanItShould() {
    std::vector<CurvePoint> curve;
    solve(makeSample("uniform", 200), {{"seconds", 0.2}}, &curve);
    QVERIFY(curve.back().seconds > 0.1);
  }

  void twoEnginesCanLiveSideBySide() {
    Rig rig(method().info.backend);
    const std::array problems{smallIntegers(40, Rule::RoundedEuclidean), smallIntegers(90, Rule::Manhattan)};
    Solver first(rig.context, problems[0], *method().make, {{"steps", 2}});
    Solver second(rig.context, problems[1], *method().make, {{"steps", 2}});
    for (Solver* solver : {&first, &second, &first, &second}) {
      solver->step();
      QCOMPARE(static_cast<double>(solver->searchLength()), solver->snapshot().length);
    }
  }

  void aSetScheduleIsFollowed() {
    const Problem problem = makeSample("uniform", 50);
    std::vector<CurvePoint> curve;
    if (isHybrid()) {
      solve(makeSample("uniform", 2000),
            {{"steps", 40}, {"anneal-share", 0.5}, {"start-heat", 0.6}, {"final-heat", 0.6}}, &curve);
      KS_VERIFY_NEAR(curve[0].heat, 0.6, 1e-6);
      KS_VERIFY_NEAR(curve[10].heat, 0.6, 1e-6);
      QVERIFY(
          std::any_of(curve.begin(), curve.end(), [](const CurvePoint& point) { return point.heat == 0; }));
      return;
    }
    if (!isTextbook()) {
      solve(problem, {{"steps", 4}, {"start-heat", 0.6}, {"final-heat", 0.6}}, &curve);
      QCOMPARE(curve.size(), 4UL);
      QCOMPARE(curve[2].temperature, curve[0].temperature);
      QVERIFY(curve[2].acceptance > 10 * curve[3].acceptance);
      return;
    }
    // 100 · 0.99^n falls below 1 at n = 459.
    Values values{
        {"blocks", 2},          {"threads", 3}, {"start-temperature", 100}, {"final-temperature", 1},
        {"cooling-rate", 0.99}, {"rounds", 3}};
    solve(problem, values, &curve);
    QCOMPARE(curve.back().proposals, 459.0 * 6 * 3);
    KS_VERIFY_NEAR(curve.back().temperature, 100 * std::pow(0.99, 459), 1e-9);

    values["iterations"] = 100;
    solve(problem, values, &curve);
    QCOMPARE(curve.back().proposals, 100.0 * 6 * 3);

    values["final-temperature"] = 200;
    KS_VERIFY_CONTAINS(errorOf([&] { solve(problem, values); }), "must be below");
  }

  void aColdRoundGoesOnFromTheShortestTour() {
    const Problem problem = makeSample("uniform", 400);
    std::vector<CurvePoint> curve;
    solve(problem, {{"steps", 6}, {"rounds", 6}, {"start-temperature", 1e-9}, {"start-heat", 0.001}}, &curve);
    for (std::size_t step = 1; step < curve.size(); ++step) {
      QVERIFY(curve[step].meanLength <=
              1.0001 * (isTextbook() ? curve[step - 1].bestLength : curve[step - 1].meanLength));
    }
  }
};

KS_GUILESS_SUITE(TestTourEngines)
#include "test_tour_engines.moc"
