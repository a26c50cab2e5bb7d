// The lower bound: never above the optimum, and close below it.

#include <numeric>

#include "gpu/runtime/random.h"
#include "gpu/tour/lower_bound.h"
#include "gpu/tour/lower_bound_graph.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;
using namespace ks::tour;

namespace {

constexpr std::array kRules{Rule::Euclidean,
                            Rule::GreatCircle,
                            Rule::RoundedEuclidean,
                            Rule::CeiledEuclidean,
                            Rule::Manhattan,
                            Rule::Maximum,
                            Rule::Att,
                            Rule::Geo,
                            Rule::Explicit};

std::vector<double> boundsOf(const Problem& problem) {
  std::vector<double> bounds;
  findLowerBound(problem, {}, [&](double bound) { bounds.push_back(bound); });
  return bounds;
}

/// Small extents bring out rounding, ties and duplicates. Matrices may have negative entries and fillers.
Problem randomProblem(Rule rule, int size, Random& random) {
  Problem problem{"", rule};
  const double extent = std::array{2, 9, 80}[random.below(3)];
  const bool onGrid = random.below(2) == 0;
  const double depth = problem.isGeographic() ? 0 : random.below(2);
  const auto draw = [&] {
    const double value = extent * (1.5 * random.uniform() - 0.5);
    return onGrid ? std::round(value) : value;
  };
  for (int city = 0; city < size; ++city) problem.cities.push_back({draw(), draw(), depth * draw()});
  if (rule != Rule::Explicit) return problem;

  const bool symmetric = random.below(2) == 0;
  const double offset = std::array{0.0, extent, 1e6}[random.below(3)];
  const bool fillers = random.below(3) == 0;
  std::vector<double> weights;
  for (int from = 0; from < size; ++from) {
    for (int to = 0; to < size; ++to) {
      const double fresh = fillers && random.below(5) == 0 ? 1e8 : offset + draw();
      weights.push_back(symmetric && to < from ? weights[to * size + from] : fresh);
    }
  }
  problem.matrix = std::make_shared<const Matrix>(size, std::move(weights));
  return problem;
}

std::vector<int> identity(int size) {
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

/// Takes them from one random order, so that they can all be met.
void addConstraints(Problem& problem, Random& random) {
  std::vector<int> order = identity(problem.size());
  random.shuffle(std::span(order));
  problem.route.open = random.below(2) == 0;
  if (random.below(2) == 0) problem.route.start = order.front();
  if (random.below(2) == 0 && problem.route.open) problem.route.end = order.back();
  const int quarters = std::array{0, 0, 1, 4}[random.below(4)];
  for (int leg = 0; leg < problem.size() - (problem.route.open ? 1 : 0) && problem.size() > 1; ++leg) {
    if (random.below(4) < quarters)
      problem.fixedEdges.push_back({order[leg], order[(leg + 1) % problem.size()]});
  }
}

bool obeys(const Problem& problem, std::span<const int> order) {
  const auto follows = [&](int from, int to) {
    const auto next = std::find(order.begin(), order.end(), from) + 1;
    return next == order.end() ? !problem.route.open && order.front() == to : *next == to;
  };
  return problem.route.start.value_or(order.front()) == order.front() &&
         problem.route.end.value_or(order.back()) == order.back() &&
         std::all_of(problem.fixedEdges.begin(), problem.fixedEdges.end(), [&](Edge edge) {
           return follows(edge.from, edge.to) || (problem.isSymmetric() && follows(edge.to, edge.from));
         });
}

double optimumOf(const Problem& problem) {
  std::vector<int> order = identity(problem.size());
  double best = INFINITY;
  do {
    if (obeys(problem, order)) best = std::min(best, problem.length(order));
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

}  // namespace

class TestTourBound : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void neverPassesTheOptimumAndMostlyMeetsIt() {
    Random random;
    for (const Rule rule : kRules) {
      const int trials = rule == Rule::Explicit ? 420 : 105;
      int met = 0;
      for (int trial = 0; trial < trials; ++trial) {
        Problem problem = randomProblem(rule, 1 + trial % 7, random);
        addConstraints(problem, random);
        const std::vector<double> bounds = boundsOf(problem);
        const double optimum = optimumOf(problem);
        QVERIFY(!bounds.empty());
        QVERIFY(std::is_sorted(bounds.begin(), bounds.end(), std::less_equal()));
        QVERIFY2(bounds.back() <= optimum,
                 qPrintable(QString("%1, trial %2").arg(describe(rule)).arg(trial)));
        if (problem.hasWholeLengths()) QCOMPARE(bounds.back(), std::round(bounds.back()));
        if (optimum - bounds.back() <= 1e-4 * std::abs(optimum) + 1e-9) ++met;
      }
      QVERIFY2(met >= (rule == Rule::Explicit ? 0.9 : 0.98) * trials,
               qPrintable(QString("%1: %2 of %3").arg(describe(rule)).arg(met).arg(trials)));
    }
  }

  /// The proof rests on this, and problems that brute force can solve are too small to be pruned.
  void thePrunedSearchMissesNoLink() {
    constexpr int kSize = 150;
    Random random;
    for (int trial = 0; trial < 6 * std::ssize(kRules); ++trial) {
      Problem problem = randomProblem(kRules[trial % kRules.size()], kSize, random);
      problem.route.open = true;
      bound::PathGraph graph(problem, {});
      std::vector<double> prices(graph.size());
      for (double& price : prices) price = random.normal() * problem.distance(0, 1) / 5;
      std::vector<bound::Link> links = graph.backbone();
      for (int node = 0; const auto& found : graph.search(1, prices, nullptr))
        links.push_back({node++, found.node, found.cost});
      bound::TreeFinder finder;
      const bound::Dendrogram tree(links, finder.find(links, prices), prices);

      const auto found = graph.search(1, prices, &tree);
      const int split = graph.size() / kSize;
      for (int node = 0; node < graph.size(); ++node) {
        double least = INFINITY;
        for (int other = 0; other < graph.size(); ++other) {
          if (node / split == other / split || (split == 2 && node % 2 == other % 2)) continue;
          const double cost = node % 2 == 1 ? problem.distance(node / split, other / split)
                                            : problem.distance(other / split, node / split);
          const double replaced = tree.heaviest(std::min(tree.rank(node), tree.rank(other)),
                                                std::max(tree.rank(node), tree.rank(other)));
          least = std::min(least, cost + prices[node] + prices[other] - replaced);
        }
        KS_VERIFY_NEAR(found[node].excess, least, 1e-7);
      }
    }
  }

  void crossesTheGapsBetweenClumps() {
    // Four corners of a square with 100 cities on each: a spanning tree has only three sides.
    Problem problem;
    for (int city = 0; city < 400; ++city)
      problem.cities.push_back({1000.0 * (city & 1), 500.0 * (city & 2)});
    const double bound = boundsOf(problem).back();
    QVERIFY2(bound > 3990 && bound <= 4000, qPrintable(QString::number(bound)));
  }

  void liesJustBelowPublishedOptima_data() {
    QTest::addColumn<double>("optimum");
    QTest::addColumn<double>("percent");
    QTest::newRow("si175.tsp") << 21407.0 << 0.2;
    QTest::newRow("ftv170.atsp") << 2755.0 << 1.6;
    QTest::newRow("linhp318.tsp") << 45214.0 << 0.6;
    QTest::newRow("att532.tsp") << 27686.0 << 1.1;
    QTest::newRow("gr666.tsp") << 294358.0 << 0.7;
    QTest::newRow("dsj1000.tsp") << 18660188.0 << 0.7;
    QTest::newRow("pr2392.tsp") << 378032.0 << 1.3;
    QTest::newRow("fl3795.tsp") << 28772.0 << 1.15;
  }

  void liesJustBelowPublishedOptima() {
    QFETCH(double, optimum);
    QFETCH(double, percent);
    const QString path = publicPath(QString("tsplib/") + QTest::currentDataTag());
    if (path.isEmpty()) QSKIP("KERNELSCOPE_DATA does not hold this instance");
    const double bound = boundsOf(*readCities(path)).back();
    QVERIFY2(bound <= optimum && bound > optimum * (1 - percent / 100), qPrintable(QString::number(bound)));
  }

  void returnsWhenStopped() {
    Random random;
    const Problem problem = randomProblem(Rule::Euclidean, 500, random);
    std::stop_source source;
    int reports = 0;
    const auto stopAtOnce = [&](double) {
      ++reports;
      source.request_stop();
    };
    findLowerBound(problem, source.get_token(), stopAtOnce);
    QCOMPARE(reports, 1);
    findLowerBound(problem, source.get_token(), stopAtOnce);
    QCOMPARE(reports, 1);
  }

  void leavesLargeProblemsAlone() {
    Random random;
    QVERIFY(boundsOf(randomProblem(Rule::Euclidean, kMostBoundCities + 1, random)).empty());
  }
};

KS_GUILESS_SUITE(TestTourBound)
#include "test_tour_bound.moc"
