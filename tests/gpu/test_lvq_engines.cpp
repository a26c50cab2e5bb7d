// Every rung, on every device, finds the winners of the definition and learns what the reference learns.

#include <QScopeGuard>

#include "gpu/lvq/classifier.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/trainer.h"
#include "gpu/runtime/instruction_set.h"
#include "tests/support/vectors.h"

using namespace ks;
using namespace ks::lvq;
using namespace ks::test;

namespace {

const Method<EngineFactory>& method() {
  QFETCH_GLOBAL(const int, row);
  return methods()[row];
}

bool isPairwise() {
  return method().info.traits.mostPairs.has_value();
}

Match definedMatch(const Dataset& dataset, const Model& model, const Query& query) {
  const std::vector<double> distances = model.distances(dataset.sample(query.row));
  Match match;
  for (int index = 0; index < model.size(); ++index)
    match.offer(index, model.labels[index] == query.label, distances[index]);
  return match;
}

/// Describes the first row that the engine gets wrong, if there is one.
QString firstWrongMatch(const Dataset& dataset, const Model& model) {
  Rig rig(method().info.backend);
  const Space space(rig.context, dataset, model.scaling);
  const auto engine = method().make(rig.context, {space, model});
  std::vector<Query> queries = queriesOf(dataset);
  std::ranges::reverse(queries);
  if (isPairwise()) queries.resize(std::min<std::size_t>(queries.size(), 1 + 300 / model.size()));
  std::vector<Match> matches(queries.size());
  engine->match(queries, matches);
  std::vector<Query> unlabelled = queries;
  for (Query& query : unlabelled) query.label = kNoLabel;
  std::vector<int> winners(queries.size(), -1);
  engine->search(unlabelled, winners);

  const double tolerance = model.rank() > 0 ? 1e-4 : 1e-12;  // the engines project in single precision
  const auto near = [tolerance](double a, double b) { return a == b || std::abs(a - b) <= tolerance * b; };
  for (std::size_t index = 0; index < queries.size(); ++index) {
    const Match truth = definedMatch(dataset, model, queries[index]);
    const Match& found = matches[index];
    if (found.own != truth.own || found.other != truth.other || winners[index] != truth.winner() ||
        !near(found.ownDistance, truth.ownDistance) || !near(found.otherDistance, truth.otherDistance)) {
      return QString("row %1: %2, %3 and %4, not %5 and %6")
          .arg(queries[index].row)
          .arg(found.own)
          .arg(found.other)
          .arg(winners[index])
          .arg(truth.own)
          .arg(truth.other);
    }
  }
  return {};
}

struct Run {
  Run(const Method<EngineFactory>& rung, const Dataset& dataset, const Recipe& recipe, const Values& values,
      std::size_t sharedBytes = 0)
      : context(deviceOf(rung, sharedBytes), ledger),
        trainer(context, std::make_shared<Dataset>(dataset), rung, recipe, values) {}

  static Device deviceOf(const Method<EngineFactory>& rung, std::size_t sharedBytes) {
    Device device = Rig(rung.info.backend).context.device();
    if (sharedBytes > 0) device.sharedBytes = sharedBytes;
    return device;
  }

  const Model& finish(int mostRows = kMostQueries) {
    for (; !trainer.finished(); context.clearTimings()) trainer.step(mostRows);
    return trainer.model();
  }

  Ledger ledger;
  Context context;
  Trainer trainer;
};

double apart(const std::vector<float>& a, const std::vector<float>& b) {
  double sum = 0;
  for (std::size_t index = 0; index < a.size(); ++index) sum += std::pow(a[index] - b[index], 2);
  return std::sqrt(sum);
}

/// How far the engine ends from the reference, as a share of how far the reference has moved.
double strayOf(const Dataset& dataset, const Recipe& recipe, const Values& values,
               std::size_t sharedBytes = 0) {
  Run reference(methods().back(), dataset, recipe, values);
  const Model start = reference.trainer.model();
  const Model& truth = reference.finish();
  Run run(method(), dataset, recipe, values, sharedBytes);
  const Model& model = run.finish();
  const double stray = apart(model.prototypes, truth.prototypes) / apart(start.prototypes, truth.prototypes);
  return stray + (model.rank() > 0
                      ? apart(model.projection, truth.projection) / apart(start.projection, truth.projection)
                      : 0);
}

void addAlgorithmRows() {
  QTest::addColumn<int>("number");
  for (int index = 0; index < std::ssize(algorithms()); ++index) {
    QTest::newRow(std::string(algorithms()[index].name).c_str()) << index;
  }
}

Algorithm algorithm() {
  QFETCH(const int, number);
  return static_cast<Algorithm>(number);
}

Dataset trainingSet() {
  return isPairwise() ? clusters(60, 5, 3) : clusters(1203, 37, 3);
}

}  // namespace

class TestLvqEngines : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() { addMethodRows(infosOf(methods())); }
  void init() { KS_SKIP_WITHOUT(method().info.backend); }

  void winnersAreThoseOfTheDefinition_data() {
    for (const char* column : {"rows", "features", "prototypes", "rank"}) QTest::addColumn<int>(column);
    QTest::newRow("one") << 1 << 1 << 1 << 0;
    QTest::newRow("plane") << 203 << 2 << 7 << 0;
    QTest::newRow("odd") << 77 << 133 << 65 << 0;
    QTest::newRow("wide") << 19 << 1100 << 5 << 0;
    QTest::newRow("crowded") << 35 << 40 << 600 << 0;
    QTest::newRow("long") << 9001 << 33 << 70 << 0;
    QTest::newRow("long, with few prototypes") << 8500 << 130 << 41 << 0;
    QTest::newRow("long and crowded") << 8500 << 130 << 260 << 0;
    QTest::newRow("crowded and projected") << 90 << 30 << 45 << 5;
    QTest::newRow("projected") << 90 << 150 << 11 << 5;
    QTest::newRow("high rank") << 50 << 70 << 9 << 41;
  }

  void winnersAreThoseOfTheDefinition() {
    QFETCH(const int, rows);
    QFETCH(const int, features);
    QFETCH(const int, prototypes);
    QFETCH(const int, rank);
    const Dataset dataset = clusters(rows, features, 3);
    QCOMPARE(firstWrongMatch(dataset, randomModel(dataset, prototypes, rank)), QString());
  }

  void bytesAreReadAsTheyAre() {
    const Dataset dataset = asImages(clusters(100, 45, 3));
    Model model = randomModel(dataset, 12);
    model.scaling.factors.assign(45, Space::kByteFactor);
    for (float& value : model.prototypes) value *= Space::kByteFactor;
    QCOMPARE(firstWrongMatch(dataset, model), QString());
  }

  void roundingNeverPicksTheWinner_data() {
    for (const char* column : {"offset", "scale"}) QTest::addColumn<double>(column);
    QTest::addColumn<int>("rows");
    for (const int rows : {40, 8500}) {  // few and many rows take different ways, on either device
      QTest::addRow("far from the origin, %d", rows) << 1000.0 << 0.01 << rows;
      QTest::addRow("beyond half precision, %d", rows) << 0.0 << 1e7 << rows;
      QTest::addRow("below half precision, %d", rows) << 0.0 << 1e-9 << rows;
      QTest::addRow("all in one point, %d", rows) << 1.0 << 0.0 << rows;
    }
    QTest::newRow("as close as the rounding") << 30.0 << 0.3 << 8500;
    QTest::newRow("below a step") << 0.0 << 1e-17 << 100;
    QTest::newRow("all at the origin") << 0.0 << 0.0 << 100;
  }

  void roundingNeverPicksTheWinner() {
    QFETCH(const double, offset);
    QFETCH(const double, scale);
    QFETCH(const int, rows);
    Dataset dataset = clusters(rows, 20, 3);
    Model model = randomModel(dataset, 140);
    // The later prototypes repeat the earlier ones, under other labels and under the same: the first must
    // win.
    constexpr int kDistinct = 70 * 20;
    for (int index = 0; index < kDistinct; ++index)
      model.prototypes[kDistinct + index] = model.prototypes[index % (kDistinct / 2)];
    for (double& value : dataset.numbers) value = offset + scale * value;
    for (float& value : model.prototypes) value = static_cast<float>(offset + scale * value);
    QCOMPARE(firstWrongMatch(dataset, model), QString());
  }

  void sparseAndLopsidedVectorsAreSearchedExactly() {
    // Most values are zero, and so are some whole rows. A row with one value is the most that 16 bits hold.
    constexpr int kFeatures = 61;
    Dataset dataset = clusters(200, kFeatures, 3);
    Model model = randomModel(dataset, 90);
    Random random;
    const auto thin = [&random](auto& values) {
      for (std::size_t index = 0; index < values.size(); ++index) {
        const double size = std::pow(10.0, static_cast<double>(index / kFeatures % 7) - 3);
        values[index] *= static_cast<float>(random.normal() > 1.9 ? size : 0);
      }
    };
    thin(dataset.numbers);
    thin(model.prototypes);
    QCOMPARE(firstWrongMatch(dataset, model), QString());
  }

  void theCpuCountsOnlyWhatItsLanesMultiply() {
    if (method().info.backend != Backend::Cpu || method().info.name != "fused") QSKIP("it skips nothing");
    Dataset dataset = clusters(100, 32, 3);
    const Model model = randomModel(dataset, 50);
    for (std::size_t index = 0; index < dataset.numbers.size(); ++index) {
      if (index % 32 >= 10) dataset.numbers[index] = 0;
    }
    Rig rig(Backend::Cpu);
    const Space space(rig.context, dataset, model.scaling);
    std::vector<int> winners(100);
    method().make(rig.context, {space, model})->search(queriesOf(dataset), winners);
    QCOMPARE(rig.context.timings().back().work.operations,
             2.0 * 100 * 50 * 5);  // ten features are five pairs
  }

  void learnsWhatTheReferenceLearns_data() { addAlgorithmRows(); }
  void learnsWhatTheReferenceLearns() {
    Values values{{"prototypes", 8}, {"epochs", 2}, {"window", 0.3}, {"rank", 4}};
    KS_VERIFY_NEAR(strayOf(trainingSet(), {algorithm()}, values), 0, 1e-3);
    if (isPairwise()) return;
    values.insert_or_assign("prototypes", 35);
    values.insert_or_assign("rank", 34);
    // With so few rows, k-means leaves centres a rounding error away from a sample. That error is then their
    // whole gradient, and Adam makes a full step of it.
    KS_VERIFY_NEAR(strayOf(asImages(clusters(150, 1030, 2)), {algorithm(), Start::Samples}, values), 0, 1e-3);
  }

  void roundedPrototypesFollowTheTraining() {
    if (isPairwise()) QSKIP("it rounds nothing");
    const Values values{{"prototypes", 48}, {"epochs", 2}, {"batch", 128}};
    KS_VERIFY_NEAR(strayOf(trainingSet(), {Algorithm::Glvq, Start::Samples}, values), 0, 1e-3);
  }

  void longRoundsAndSmallCardsLearnTheSame() {
    if (isPairwise()) QSKIP("it has no rounds");
    const Dataset dataset = clusters(25'001, 6, 3);
    KS_VERIFY_NEAR(strayOf(dataset, {Algorithm::Lvq1}, {{"prototypes", 6}, {"epochs", 1}, {"holdout", 0}}), 0,
                   1e-3);
    const Values crowded{{"prototypes", 1500}, {"epochs", 1}};
    KS_VERIFY_NEAR(strayOf(clusters(4000, 6, 3), {Algorithm::Lvq3}, crowded, 48UL * 1024), 0, 1e-3);
    KS_VERIFY_NEAR(
        strayOf(dataset, {Algorithm::Glvq}, {{"prototypes", 3}, {"epochs", 1}, {"batch", kMaxBatch}}), 0,
        1e-3);
  }

  void everyWidthOfVectorAgrees() {
    if (method().info.backend != Backend::Cpu || method().info.name != "fused")
      QSKIP("it has no vector code");
    const auto restore = qScopeGuard([] { usedInstructionSet = bestInstructionSet(); });
    const Dataset dataset = asImages(clusters(300, 75, 3));
    for (int set = 0; set <= static_cast<int>(bestInstructionSet()); ++set) {
      usedInstructionSet = static_cast<InstructionSet>(set);
      QCOMPARE(firstWrongMatch(dataset, randomModel(dataset, 14)), QString());
      QCOMPARE(firstWrongMatch(dataset, randomModel(dataset, 75)), QString());  // enough to be rounded
      for (const Algorithm each : {Algorithm::Gmlvq, Algorithm::Lvq1}) {
        KS_VERIFY_NEAR(strayOf(dataset, {each}, {{"epochs", 1}, {"rank", 5}}), 0, 1e-3);
      }
    }
  }

  void aSeedRepeatsToTheBitAtAnyPace_data() { addAlgorithmRows(); }
  void aSeedRepeatsToTheBitAtAnyPace() {
    const Dataset dataset = trainingSet();
    const Values values{{"prototypes", 6}, {"epochs", 2}, {"seed", 7}};
    Run fast(method(), dataset, {algorithm()}, values);
    Run slow(method(), dataset, {algorithm()}, values);
    for (int step = 0; step < 5; ++step) {
      slow.trainer.step(1);
      slow.trainer.score();
      slow.trainer.snapshot(true);
    }
    QVERIFY(fast.finish() == slow.finish(40));
    QVERIFY(fast.finish() !=
            Run(method(), dataset, {algorithm()}, {{"prototypes", 6}, {"epochs", 2}}).finish());
  }

  void memoryIsFlatFromTheSecondEpochToTheHundredth_data() { addAlgorithmRows(); }
  void memoryIsFlatFromTheSecondEpochToTheHundredth() {
    Run run(method(), clusters(isPairwise() ? 5 : 300, 9, 2), {algorithm()}, {{"epochs", 100}});
    for (; run.trainer.seen() < run.trainer.plan().trainRows; run.context.clearTimings()) run.trainer.step();
    const std::size_t bytes = run.ledger.liveBytes();
    const std::uint64_t entered = run.ledger.allocationsEver();
    const std::uint64_t news = newCalls();
    for (; run.trainer.learning(); run.context.clearTimings()) run.trainer.step();
    const std::uint64_t newsSince = newCalls() - news;
    QCOMPARE(run.ledger.liveBytes(), bytes);
    QCOMPARE(run.ledger.allocationsEver() > entered, isPairwise());  // allocating is that rung's lesson
    QVERIFY(isPairwise() || newsSince == 0);
  }

  void aModelClassifiesAsItsDistancesSay() {
    auto dataset = std::make_shared<Dataset>(clusters(50, 4, 3));
    dataset->labels[0] = kNoLabel;
    const auto model = std::make_shared<Model>(randomModel(*dataset, 5));
    Rig rig(method().info.backend);
    Classifier classifier(rig.context, dataset, model, *method().make);
    while (classifier.step()) rig.context.clearTimings();
    QCOMPARE(classifier.result().verdicts.size(), 50U);
    double right = 0;
    for (const Verdict& verdict : classifier.result().verdicts) {
      const Match truth = definedMatch(*dataset, *model, {verdict.row, model->labels[verdict.winner]});
      QCOMPARE(verdict.winner, truth.winner());
      KS_VERIFY_NEAR(verdict.margin,
                     (truth.otherDistance - truth.ownDistance) / (truth.otherDistance + truth.ownDistance),
                     1e-6);
      right += model->labels[verdict.winner] == dataset->labels[verdict.row] ? 1 : 0;
    }
    QCOMPARE(classifier.result().accuracy.value_or(-1), right / 49);
  }

  void prototypesThatFlyOffEndTheRunWithAdvice() {
    // Every sample's nearest prototype is more often wrong than right, so all are pushed ever further.
    Dataset dataset = clusters(200, 2, 10);
    Random().shuffle(std::span(dataset.labels));
    Run run(method(), dataset, {Algorithm::Lvq1}, {{"rate", 1}, {"epochs", 100}});
    KS_VERIFY_CONTAINS(errorOf([&] { run.finish(); }), "diverged");
    QVERIFY(std::ranges::all_of(run.trainer.snapshot().model.prototypes,
                                [](float value) { return std::isfinite(value); }));
  }
};

KS_GUILESS_SUITE(TestLvqEngines)
#include "test_lvq_engines.moc"
