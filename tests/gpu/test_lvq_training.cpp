// What surrounds the engines: the split, the start, the defaults, the curve, the plane and the ladder.

#include <numeric>
#include <set>

#include "app/lvq/formats/vector_file.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/samples.h"
#include "gpu/lvq/trainer.h"
#include "tests/support/takes.h"
#include "tests/support/vectors.h"

using namespace ks;
using namespace ks::lvq;
using namespace ks::test;

namespace {

const Method<EngineFactory>& onCpu() {
  return methods()[placeRun({}, {DeviceChoice::parse("cpu")}, devices()).row];
}

struct Trained {
  Trained(const Dataset& dataset, const Recipe& recipe, const Values& values = {}) {
    Rig rig;
    Trainer trainer(rig.context, std::make_shared<Dataset>(dataset), onCpu(), recipe, values);
    for (; !trainer.finished(); rig.context.clearTimings()) {
      if (const auto point = trainer.step()) curve.push_back(*point);
    }
    last = trainer.snapshot(true);
    notes = trainer.takeNotes();
  }
  double accuracy() const { return last.point.test.value_or(Score()).accuracy; }

  std::vector<CurvePoint> curve;
  Snapshot last;
  std::vector<std::string> notes;
};

Dataset withSizes(const std::vector<int>& sizes) {
  Dataset dataset =
      clusters(std::accumulate(sizes.begin(), sizes.end(), 0), 3, static_cast<int>(sizes.size()));
  auto next = dataset.labels.begin();
  for (int label = 0; label < std::ssize(sizes); ++label) next = std::fill_n(next, sizes[label], label);
  return dataset;
}

std::vector<int> countsOf(const std::vector<int>& rows, const std::vector<int>& labels) {
  std::vector<int> counts(3);
  for (const int row : rows) ++counts[labels[row]];
  return counts;
}

}  // namespace

class TestLvqTraining : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theHeldOutShareIsStratified() {
    const Dataset dataset = withSizes({100, 20, 1});
    const Layout layout = layOut(dataset, {}, {{"holdout", 0.6}});
    QVERIFY(layout.plan.heldOut);
    QCOMPARE(countsOf(layout.testRows, dataset.labels), (std::vector{60, 12, 0}));
    std::vector<int> all = layout.trainRows;
    std::ranges::copy(layout.testRows, std::back_inserter(all));
    QVERIFY(isPermutation(all, 121));
    QCOMPARE(layOut(dataset, {}, {}).plan.testRows, 24);
    QVERIFY(!Trained(dataset, {}, {{"holdout", 0}}).last.point.test);
  }

  void testRowsTeachNothing() {
    Dataset dataset = clusters(300, 4, 3);
    dataset.testRows = 100;
    const Trained first(dataset, {Algorithm::Gmlvq});
    QVERIFY(!first.last.plan.heldOut);
    QCOMPARE(first.last.point.test.value_or(Score()).looked, 100);
    std::fill(dataset.numbers.begin() + 800, dataset.numbers.end(), 1e90);
    const Trained second(dataset, {Algorithm::Gmlvq});
    QVERIFY(first.last.model == second.last.model);
    QVERIFY(std::isfinite(second.last.point.test.value_or(Score{.loss = NAN}).loss));
    // A share that is asked for is a validation split: the test file stays unseen.
    QVERIFY(std::ranges::max(layOut(dataset, {}, {{"holdout", 0.1}}).testRows) < 200);
  }

  void prototypesAreSharedAmongTheClasses() {
    const Dataset dataset = withSizes({10, 30, 2});
    QCOMPARE(layOut(dataset, {}, {{"prototypes", 9}, {"holdout", 0}}).labels,
             (std::vector{0, 0, 0, 1, 1, 1, 1, 2, 2}));
    const Layout tooMany = layOut(dataset, {}, {{"prototypes", 99}, {"holdout", 0}});
    QCOMPARE(tooMany.plan.prototypes, 42);
    QCOMPARE(tooMany.notes.size(), 1U);
    KS_VERIFY_CONTAINS(errorOf([&] { layOut(dataset, {}, {{"prototypes", 2}}); }), "3 classes");
    KS_VERIFY_CONTAINS(errorOf([] { layOut(withSizes({9}), {}, {}); }), "two classes");
    KS_VERIFY_CONTAINS(errorOf([] { validateSettings({.values = {{"rank", 2}}}, {}); }), "gmlvq");
  }

  void aSlowMethodGetsASubsetAndSaysSo() {
    const Layout layout = layOut(clusters(1000, 3, 2), {}, {{"prototypes", 10}}, 500);
    QVERIFY(layout.plan.subset);
    QCOMPARE(layout.plan.trainRows, 50);
    KS_VERIFY_CONTAINS(QString::fromStdString(layout.notes.at(0)), "50 of 800");
  }

  void eachStartIsWhatItSays() {
    // Class 0 has tight clusters at 0 and 10, and class 1 at 20 and 40.
    Dataset dataset{.schema = {.features = 1, .classNames = {"a", "b"}}};
    dataset.numbers = {-0.1, 0.1, 9.9, 10.1, 19.9, 20.1, 39.9, 40.1};
    dataset.labels = {0, 0, 0, 0, 1, 1, 1, 1};
    const auto places = [&dataset](Start start, int prototypes) {
      const Model model =
          Trained(dataset, {.start = start}, {{"prototypes", prototypes}, {"epochs", 0}, {"holdout", 0}})
              .last.model;
      std::set<long> tenths;
      for (int index = 0; index < model.size(); ++index)
        tenths.insert(std::lround(10 * model.prototype(index)[0]));
      return tenths;
    };
    QCOMPARE(places(Start::Means, 2), (std::set<long>{50, 300}));
    QCOMPARE(places(Start::KMeans, 4), (std::set<long>{0, 100, 200, 400}));
    QCOMPARE(places(Start::Samples, 8), (std::set<long>{-1, 1, 99, 101, 199, 201, 399, 401}));
  }

  void theDefaultsLearnFromEveryStart() {
    for (const Dataset& dataset : {makeMoons(), makeSpirals()}) {
      for (int index = 0; index < std::ssize(algorithms()); ++index) {
        const Trained trained(dataset, {static_cast<Algorithm>(index)});
        QVERIFY2(trained.accuracy() > 0.9, qPrintable(QString("%1: %2").arg(index).arg(trained.accuracy())));
        QVERIFY(trained.notes.empty());
      }
    }
    for (const Start start : {Start::Means, Start::Samples})
      QVERIFY(Trained(makeMoons(), {.start = start}).accuracy() > 0.9);
  }

  void theDefaultsDoNotShakeAGoodStart() {
    const std::vector<CurvePoint> curve = Trained(makeSpirals(), {}).curve;
    for (const CurvePoint& point : curve) QVERIFY(point.train.loss < 1.1 * curve.front().train.loss);
    QVERIFY(curve.back().train.loss < 0.9 * curve.front().train.loss);
  }

  void aColumnsUnitDoesNotMatter() {
    const Dataset dataset = clusters(600, 3, 3);
    Dataset other = dataset;
    for (std::size_t index = 0; index < other.numbers.size(); index += 3) {
      other.numbers[index] *= 1e-30;
      other.numbers[index + 1] = 1.7e9 + other.numbers[index + 1];
    }
    KS_VERIFY_NEAR(Trained(other, {}).last.point.train.loss, Trained(dataset, {}).last.point.train.loss,
                   1e-3);
  }

  void gmlvqFindsTheColumnThatMatters() {
    Dataset dataset = clusters(800, 6, 1);
    dataset.schema.classNames.resize(2);
    for (int row = 0; row < dataset.rows(); ++row)
      dataset.labels[row] = dataset.value(row, 4) > dataset.value(0, 4) ? 1 : 0;
    const Trained trained(dataset, {Algorithm::Gmlvq}, {{"prototypes", 2}});
    QVERIFY(trained.last.model.relevances()[4] > 0.9);
    // The plane's first axis is then that column, and the second hardly matters.
    const Plane& plane = trained.last.plane;
    QCOMPARE(plane.axes, Plane::Axes::Learned);
    QVERIFY(std::abs(plane.prototypes[0].x - plane.prototypes[1].x) >
            10 * std::abs(plane.prototypes[0].y - plane.prototypes[1].y));
  }

  void theCurveIsDenseAtFirstAndEndsOnAllRows() {
    const Trained trained(clusters(320, 5, 3), {}, {{"epochs", 3}, {"batch", 40}, {"holdout", 0}});
    std::vector<double> epochs(trained.curve.size());
    std::ranges::transform(trained.curve, epochs.begin(), &CurvePoint::epoch);
    QCOMPARE(epochs, (std::vector<double>{0, 0.125, 0.25, 0.5, 1, 2, 3}));
    QVERIFY(trained.curve.back().train.loss < trained.curve.front().train.loss);
    const Snapshot& last = trained.last;
    QVERIFY(last.complete);
    QCOMPARE(std::accumulate(last.wins.begin(), last.wins.end(), 0), 320);
    const auto isRight = [&last](const Verdict& verdict) {
      return last.model.labels[verdict.winner] == last.dataset->labels[verdict.row];
    };
    QCOMPARE(static_cast<double>(std::ranges::count_if(last.verdicts, isRight)) / 320,
             last.point.train.accuracy);
  }

  void thePlanePartsTwoClassesThatDifferLittle() {
    // The first three columns are one, which has the most variance. The class is in the last.
    Dataset dataset = clusters(400, 4, 2);
    for (std::size_t row = 0; row < 400; ++row) {
      dataset.numbers[4 * row] = dataset.numbers[4 * row + 1] = dataset.numbers[4 * row + 2] =
          std::sin(static_cast<double>(row));
      dataset.numbers[4 * row + 3] = dataset.labels[row];
    }
    const Plane plane = Trained(dataset, {}, {{"epochs", 0}}).last.plane;
    QCOMPARE(plane.samples.size(), 400U);
    float reach = 0;
    for (std::size_t index = 0; index < 400; ++index) {
      const bool sameClass =
          dataset.labels[plane.verdicts[index].row] == dataset.labels[plane.verdicts[0].row];
      QCOMPARE(plane.samples[index].x * plane.samples[0].x > 0, sameClass);
      reach = std::max(reach, std::abs(plane.samples[index].y));
    }
    QVERIFY(reach > 2);
  }

  void aStopKeepsTheLastScoring() {
    Ledger ledger;
    const std::stop_source stop;
    Context context(devices().cpu, ledger, stop.get_token());
    Trainer trainer(context, std::make_shared<Dataset>(clusters(500, 4, 2)), onCpu(), {}, {});
    for (int step = 0; step < 4; ++step) trainer.step();
    const Snapshot before = trainer.snapshot();
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, trainer.step());
    QVERIFY(trainer.snapshot(true).model == before.model);
    QCOMPARE(trainer.snapshot().verdicts.size(), 100U);
  }

  void theLadderTimesEveryRungAndMarksWhatItExtrapolates() {
    const Dataset dataset = clusters(3000, 300, 3);
    const Model model = randomModel(dataset, 400);
    const app::RunRecordPointer run = takeOf(LadderRequest{share(dataset), share(model)});
    const std::vector<Rung>& rungs = lastOf<Ladder>(run).rungs;
    QCOMPARE(rungs.size(), methods().size());
    QCOMPARE(rungs[0].method, "reference");
    QVERIFY(rungs[0].rowsTimed < 3000 && rungs[1].rowsTimed == 3000);
    for (const Rung& rung : rungs) {
      QCOMPARE(rung.unavailable.empty(), rung.device.backend == Backend::Cpu || !devices().cards.empty());
      if (!rung.unavailable.empty()) continue;
      QVERIFY(rung.measuredMs > 0 && rung.compared > 0);
      QCOMPARE(rung.fullMs, rung.measuredMs * 3000 / rung.rowsTimed);
      QCOMPARE(rung.differing, 0);
    }
  }

  void theDefaultsLearnMnist() {
    app::Reading reading{publicPath("mnist/train-images-idx3-ubyte.gz")};
    if (reading.path.isEmpty()) QSKIP("KERNELSCOPE_DATA has no mnist folder");
    const Dataset mnist = app::readVectors(reading, {});
    QVERIFY(Trained(mnist, {Algorithm::Glvq}).accuracy() >= 0.958);
    QVERIFY(Trained(mnist, {Algorithm::Lvq1}).accuracy() >= 0.90);
  }
};

KS_GUILESS_SUITE(TestLvqTraining)
#include "test_lvq_training.moc"
