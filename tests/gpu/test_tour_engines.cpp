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

Snapshot solve(const Problem& problem, const Values& values, std::vector<CurvePoint>* curve = nullptr) {
  Rig rig(method().info.backend);
  Solver solver(rig.context, problem, *method().make, values);
  while (!solver.finished()) {
    const CurvePoint point = solver.step();
    if (curve != nullptr) curve->push_back(point);
    rig.context.clearTimings();
  }
  return solver.snapshot();
}

double shortestByTryingAll(const Problem& problem) {
  std::vector<int> order(problem.size());
  std::iota(order.begin(), order.end(), 0);
  double shortest = problem.length(order);
  while (std::next_permutation(order.begin() + 1, order.end()))
    shortest = std::min(shortest, problem.length(order));
  return shortest;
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
        QVERIFY(report.proposals > 0 && report.accepted <= report.proposals);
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
    Rig rig(method().info.backend);
    {
      Solver solver(rig.context, problem, *method().make, {{"steps", 12}});
      solver.step();
      const std::uint64_t entered = rig.ledger.allocationsEver();
      const std::uint64_t news = newCalls();
      while (!solver.finished()) solver.step();
      QCOMPARE(newCalls(), news);
      QCOMPARE(rig.ledger.allocationsEver(), entered);
      QVERIFY(rig.ledger.liveBytes() > 0);
    }
    QVERIFY(rig.ledger.entries().empty());

    const Activity activity = method().info.backend == Backend::Cpu ? Activity::CpuStage : Activity::Kernel;
    const auto timings = rig.context.timings();
    const auto annealing = std::count_if(timings.begin(), timings.end(), [activity](const Timing& timing) {
      return timing.activity == activity && timing.work.operations > 0 && timing.work.bytes > 0 &&
             timing.durationMs > 0 && timing.shape.threads > 0;
    });
    QCOMPARE(annealing, 12);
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

QTEST_GUILESS_MAIN(TestTourEngines)
#include "test_tour_engines.moc"
