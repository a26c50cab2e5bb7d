// What the algorithms mean, checked on the reference and on the arithmetic that all engines share.

#include "gpu/lvq/reference.h"
#include "gpu/lvq/screen.h"
#include "tests/support/vectors.h"

using namespace ks;
using namespace ks::lvq;
using namespace ks::test;

namespace {

using Points = std::vector<float>;

/// Trains prototypes on a line, one sample after the other, and returns where they end.
Points learnOnLine(Algorithm algorithm, const Points& prototypes, const std::vector<int>& classes,
                   const std::vector<double>& samples, const std::vector<int>& labels) {
  const Dataset dataset{
      .schema = {.features = 1, .classNames = {"a", "b"}}, .numbers = samples, .labels = labels};
  Model model{dataset.schema, algorithm, unscaled(1), classes, prototypes};
  Rig rig;
  const Space space(rig.context, dataset, model.scaling);
  const Plan plan{.recipe = {algorithm},
                  .epochs = 1,
                  .rate = 0.25,
                  .window = 0.2,
                  .epsilon = 0.5,
                  .trainRows = dataset.rows()};
  Reference reference(rig.context, {space, model, plan});
  reference.train(queriesOf(dataset), 0);
  reference.read(model);
  return model.prototypes;
}

}  // namespace

class TestLvqRules : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void lvq1PullsOrPushesTheNearestAtAFallingRate() {
    QCOMPARE(learnOnLine(Algorithm::Lvq1, {0, 8}, {0, 1}, {2}, {0}), (Points{0.5, 8}));
    QCOMPARE(learnOnLine(Algorithm::Lvq1, {0, 8}, {0, 1}, {2}, {1}), (Points{-0.5, 8}));
    // 4.25 is nearer to the first prototype only because the sample before has moved it, to 0.75.
    QCOMPARE(learnOnLine(Algorithm::Lvq1, {0, 8}, {0, 1}, {3, 4.25}, {0, 0}), (Points{0.75 + 3.5 / 8, 8}));
  }

  void olvq1KeepsARateForEachPrototype() {
    // The first prototype's rate goes 1/4, 1/5, back up to 1/4, and no higher. The second's is still 1/4.
    const Points end = learnOnLine(Algorithm::Olvq1, {0, 64}, {0, 1}, {4, 6, 4, 3, 60}, {0, 1, 1, 0, 1});
    KS_VERIFY_NEAR(end[0], 0.0, 1e-6);
    QCOMPARE(end[1], 63.0F);
  }

  void lvq21MovesBothOnlyInsideTheWindow() {
    // With a window of 0.2 the distances' ratio must pass 2/3, which it does from 4 to 6.
    QCOMPARE(learnOnLine(Algorithm::Lvq21, {0, 10}, {0, 1}, {4.5}, {0}), (Points{1.125, 11.375}));
    QCOMPARE(learnOnLine(Algorithm::Lvq21, {0, 10}, {0, 1}, {4.5}, {1}), (Points{-1.125, 8.625}));
    QCOMPARE(learnOnLine(Algorithm::Lvq21, {0, 10}, {0, 1}, {3.9}, {1}), (Points{0, 10}));
    QCOMPARE(learnOnLine(Algorithm::Lvq21, {0, 10, 30}, {0, 0, 1}, {5}, {0}), (Points{0, 10, 30}));
  }

  void lvq3AlsoPullsTwoRightOnes() {
    QCOMPARE(learnOnLine(Algorithm::Lvq3, {0, 10, 30}, {0, 0, 1}, {2}, {0}), (Points{0.25, 9, 30}));
    QCOMPARE(learnOnLine(Algorithm::Lvq3, {0, 10, 30}, {0, 0, 1}, {5}, {1}), (Points{0, 10, 30}));
    QCOMPARE(learnOnLine(Algorithm::Lvq3, {0, 10}, {0, 1}, {4.5}, {0}), (Points{1.125, 11.375}));
  }

  void gradientsMatchFiniteDifferences_data() {
    QTest::addColumn<int>("rank");
    QTest::newRow("GLVQ") << 0;
    QTest::newRow("GMLVQ") << 3;
  }

  void gradientsMatchFiniteDifferences() {
    QFETCH(const int, rank);
    const Dataset dataset = clusters(40, 7, 3);
    const Model model = randomModel(dataset, 6, rank);
    Rig rig;
    const Space space(rig.context, dataset, model.scaling);
    Reference reference(rig.context, {space, model, {.steepness = 4}});
    const std::vector<Query> batch = queriesOf(dataset);
    for (const Reference::Weights* weights : {&reference.prototypes(), &reference.projection()}) {
      reference.differentiate(batch);
      const std::vector<double> gradient(weights->gradient.all().begin(), weights->gradient.all().end());
      QVERIFY(gradient.empty() || std::ranges::max(gradient) > 1e-3);
      for (std::size_t index = 0; index < gradient.size(); ++index) {
        constexpr double kStep = 1e-6;
        double& value = weights->values.all()[index];
        value += kStep;
        const double above = reference.differentiate(batch);
        value -= 2 * kStep;
        const double below = reference.differentiate(batch);
        value += kStep;
        KS_VERIFY_NEAR(gradient[index], (above - below) / (2 * kStep), 1e-8);
      }
    }
  }

  void aSampleOnBothPrototypesCostsAHalfAndPullsNothing() {
    QCOMPARE(cost(0.0, 0.0, 30.0), 0.5);
    QCOMPARE(slopes(0.0F, 0.0F, 30.0F).own, 0.0F);
    QCOMPARE(slopes(HUGE_VALF, 1.0F, 30.0F).other, 0.0F);
    QCOMPARE(relativeDistance(HUGE_VAL, 1.0), 1.0);
  }

  void distancesAloneGiveTheDistanceAfterAMove() {
    // w = (0, 0), x = (4, 0) and y = (1, 3). The prototype goes to (1, 0), or to (−2, 0).
    QCOMPARE(distanceAfterMove(10.0, 16.0, 18.0, 0.25), 9.0);
    QCOMPARE(distanceAfterMove(10.0, 16.0, 18.0, -0.5), 18.0);
  }

  void anIntervalHoldsTheScoreHoweverTheVectorsAreRounded() {
    Random random;
    constexpr int kSize = 5;
    int beyondHalf = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      Extent x;
      Extent w;
      float product = 0;
      double score = 0;
      for (int k = 0; k < kSize; ++k) {
        const auto a = static_cast<float>(4 * random.normal());
        const auto b = static_cast<float>(4 * random.normal());
        product += std::round(a) * std::round(b);
        score += b * (b - 2.0 * a);
        x = {x.square + a * a, std::hypot(x.length, a), std::hypot(x.rounding, a - std::round(a))};
        w = {w.square + b * b, std::hypot(w.length, b), std::hypot(w.rounding, b - std::round(b))};
      }
      const Interval interval = screen(product, x, w, summingError(kSize));
      QVERIFY(interval.low <= score && score <= interval.high);
      beyondHalf +=
          std::abs(score - (interval.low + interval.high) / 2) > (interval.high - interval.low) / 4 ? 1 : 0;
    }
    QVERIFY(beyondHalf > 0);  // so it is not needlessly wide
  }
};

KS_GUILESS_SUITE(TestLvqRules)
#include "test_lvq_rules.moc"
