// The arithmetic that the kernels share with the CPU: distances, neighbours, moves and schedules.

#include <numeric>
#include <set>

#include "gpu/runtime/random.h"
#include "gpu/tour/annealing.h"
#include "gpu/tour/move.h"
#include "gpu/tour/samples.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;
using namespace ks::tour;

namespace {

std::vector<int> identity(int size) {
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

class TestTourMoves : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void rulesMeasureAsDefined() {
    const auto distance = [](Rule rule, City to) { return Problem{"", rule, {{}, to}}.distance(0, 1); };
    QCOMPARE(distance(Rule::Euclidean, {1.5, 2}), 2.5);
    QCOMPARE(distance(Rule::RoundedEuclidean, {1.5, 2}), 3.0);
    QCOMPARE(distance(Rule::RoundedEuclidean, {2, 3, 6}), 7.0);
    QCOMPARE(distance(Rule::CeiledEuclidean, {3, 4.01}), 6.0);
    QCOMPARE(distance(Rule::Manhattan, {-1.2, 2.2, 1.2}), 5.0);
    QCOMPARE(distance(Rule::Maximum, {-1, 2, -7.4}), 7.0);
    QCOMPARE(distance(Rule::Att, {10, 0}), 4.0);
    QCOMPARE(distance(Rule::GreatCircle, {90, 0}), kEarthRadiusKm * std::numbers::pi / 2);
    QCOMPARE(distance(Rule::Geo, {0, -0.30}), 56.0);
  }

  void theSearchMeasuresLikeTheRule() {
    for (const Rule rule : {Rule::Euclidean, Rule::GreatCircle, Rule::RoundedEuclidean, Rule::CeiledEuclidean,
                            Rule::Manhattan, Rule::Maximum, Rule::Att, Rule::Geo}) {
      Problem problem = makeSample("uniform", 300);
      problem.rule = rule;
      for (City& city : problem.cities) city = {city.x / 8 - 80, city.y / 8 - 60};
      Rig rig;
      const SearchSpace space(rig.context, problem);
      const std::vector<int> sites = identity(space.size());
      const double exact = problem.length(space.cityOrder(sites));
      KS_VERIFY_NEAR(static_cast<double>(space.length(sites)) / space.scale(), exact,
                     problem.hasWholeLengths() ? 2 : 1e-5 * exact);
    }
  }

  void neighboursHoldTheNearestAndBridgeClusters() {
    Problem problem = makeSample("uniform", 60);
    for (int city = 0; city < 30; ++city) problem.cities[city].x += 1e5;
    Rig rig;
    const SearchSpace space(rig.context, problem);
    const auto distance = std::get<PlaneMetric>(space.metric());
    int bridges = 0;
    for (int site = 0; site < space.size(); ++site) {
      const auto list = space.neighbours().subspan(std::size_t{kNeighbours} * site, kNeighbours);
      QCOMPARE(std::set(list.begin(), list.end()).size(), std::size_t{kNeighbours});
      std::vector<int> all;
      all.reserve(space.size());
      for (int other = 0; other < space.size(); ++other) all.push_back(distance(site, other));
      std::sort(all.begin(), all.end());
      for (int rank = 0; rank < 3; ++rank) QCOMPARE(distance(site, list[rank]), all[rank + 1]);
      bridges += distance(site, list.back()) > 9e4 * space.scale() ? 1 : 0;
    }
    QVERIFY(bridges >= 2);
  }

  void citiesAtOnePlaceShareASite() {
    Problem problem;
    for (int copy = 0; copy < 20; ++copy)
      problem.cities.insert(problem.cities.end(), {{0, 0}, {5, 0}, {5, 5}});
    Rig rig;
    const SearchSpace space(rig.context, problem);
    QCOMPARE(space.size(), 3);
    const std::vector<int> order = space.cityOrder(identity(3));
    QVERIFY(isPermutation(order, 60));
    QCOMPARE(order.front(), 0);
    QCOMPARE(problem.length(order), 10 + std::sqrt(50.0));
  }

  void theExponentialDrawIsClose() {
    for (std::uint32_t bits = 0; bits < 65536; ++bits) {
      KS_VERIFY_NEAR(double{exponentialDraw(bits)}, -std::log((bits + 0.5) / 65536), 0.006);
    }
  }

  void everyMoveGainsWhatItClaims_data() {
    QTest::addColumn<int>("size");
    for (const int size : {4, 5, 6, 9, 33, 200}) QTest::addRow("%d", size) << size;
  }

  /// The reversals are split among 32 lanes, as in the kernel.
  void everyMoveGainsWhatItClaims() {
    QFETCH(const int, size);
    Rig rig;
    const SearchSpace space(rig.context, makeSample("uniform", size));
    const Landscape<PlaneMetric, int> land{std::get<PlaneMetric>(space.metric()), space.neighbours().data(),
                                           space.spacing().data(), size};
    std::vector<int> order = identity(size);
    std::vector<int> position = order;
    const Chain<int> chain{order.data(), position.data()};
    Random random(size);
    std::set<int> kinds;
    for (int proposal = 0; proposal < 30'000; ++proposal) {
      const std::int64_t before = space.length(order);
      const float heat = proposal % 2 == 0 ? 3 : 0;
      const Move move = propose(land, chain, proposal / 2 % size, random.below(8),
                                static_cast<std::uint32_t>(random.bits()), heat);
      if (move.reversed == 0) continue;
      kinds.insert(move.reversed);
      forEachReversal(move, size, [&](int start, int length) {
        QVERIFY(3 * length <= 2 * size);
        for (int lane = 0; lane < kWarpSize; ++lane)
          reverseShare(chain, size, start, length, lane, kWarpSize);
      });
      QCOMPARE(before - space.length(order), move.gain);
      QVERIFY(heat > 0 || move.gain >= 0);
      for (int at = 0; at < size; ++at) QCOMPARE(position[order[at]], at);
    }
    QVERIFY(kinds.size() >= (size >= 9 ? 6U : 2U));
  }

  void heatFallsGeometricallyAndEndsInAQuench() {
    Rig rig;
    const SearchSpace space(rig.context, makeSample("grid", 50));
    const HeatSchedule schedule(space, {{"start-heat", 0.8}, {"final-heat", 0.2}});
    QCOMPARE(schedule.heat({0, 0.01}), 0.8F);
    QCOMPARE(schedule.heat({0.49, 0.5}), 0.4F);
    QCOMPARE(schedule.heat({0.985, 0.99}), 0.0F);
    QCOMPARE(schedule.heat({0.5, 1}), 0.0F);
    KS_VERIFY_CONTAINS(errorOf([&] {
                         HeatSchedule(space, {{"start-heat", 0.1}, {"final-heat", 0.2}});
                       }),
                       "final-heat");
  }

  void selectionCopiesTheBestOverTheWorst() {
    Rig rig;
    Selection selection(rig.context, 4);
    const std::vector<ChainReport> chains{{30, 0, 0}, {90, 0, 0}, {10, 0, 0}, {20, 0, 0}};
    QVERIFY(!selection.choose({0, 0.001}, chains));
    QVERIFY(selection.choose({0.5, 0.501}, chains));
    QCOMPARE(std::vector(selection.parents().begin(), selection.parents().end()), (std::vector{0, 2, 2, 3}));
    QVERIFY(!selection.choose({0.501, 0.502}, chains));
  }
};

KS_GUILESS_SUITE(TestTourMoves)
#include "test_tour_moves.moc"
