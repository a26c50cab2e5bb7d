// Recall and precision, and cross-validation.

#include <QJsonArray>
#include <numeric>

#include "app/lvq/cli/class_report.h"
#include "gpu/lvq/cross_validator.h"
#include "tests/support/program.h"
#include "tests/support/training.h"
#include "tests/support/vectors.h"

using namespace ks;
using namespace ks::test;

namespace {

/// Of one feature, which counts the rows.
lvq::Dataset classesOf(const std::vector<int>& sizes, const std::vector<std::string>& names) {
  lvq::Dataset dataset{.name = "classes", .schema = {.features = 1, .classNames = names}};
  for (int label = 0; label < std::ssize(sizes); ++label)
    dataset.labels.insert(dataset.labels.end(), sizes[label], label);
  dataset.numbers.resize(dataset.labels.size());
  std::iota(dataset.numbers.begin(), dataset.numbers.end(), 0);
  return dataset;
}

/// Every row is taken for the first class, but the last for the second.
app::ClassReport lazyReport(const lvq::Dataset& dataset) {
  std::vector<lvq::Verdict> verdicts(dataset.rows());
  for (int row = 0; row < dataset.rows(); ++row) verdicts[row] = {row, row + 1 == dataset.rows() ? 1 : 0};
  return app::classReport(dataset, {.labels = {0, 1}}, verdicts, "test samples");
}

}  // namespace

class TestClassScores : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void findingOnePositiveIn27IsNoSuccess() {
    const app::ClassReport report = lazyReport(classesOf({513, 27, 0}, {"well", "ill", "other"}));
    QCOMPARE(report.json["commonest_class_share"].toDouble(), 0.95);
    QCOMPARE(report.json["recall"].toArray(), (QJsonArray{1, 1.0 / 27, QJsonValue()}));
    QCOMPARE(report.json["precision"].toArray(), (QJsonArray{513.0 / 539, 1, QJsonValue()}));
    QCOMPARE(report.json["balanced_accuracy"].toDouble(), (1 + 1.0 / 27) / 2);
    KS_VERIFY_CONTAINS(report.baseline.c_str(), "'well', is 95.00%");
    KS_VERIFY_CONTAINS(report.baseline.c_str(), "'ill' is missed: 1 of 27 found");
    KS_VERIFY_CONTAINS(app::textOf(report.table).simplified(),
                       "well ill other Recall Precision well 513 0 0 100% 95.2% ill 26 1 0 3.7% 100%");
  }

  void headingsDiffer() {
    const auto table = [](const std::string& one, const std::string& other) {
      return app::textOf(lazyReport(classesOf({2, 2}, {one, other})).table).simplified();
    };
    KS_VERIFY_CONTAINS(table("Iris-versicolor", "Iris-virginica"),
                       "across Iris-versicolor Iris-virginica Recall");
    const std::string side(40, 'w');
    KS_VERIFY_CONTAINS(table(side + "1" + side, side + "2" + side), "across A B Recall Precision A www");
  }

  void foldsAreStratifiedSeededAndLeaveTheTestRowsAlone() {
    const lvq::Dataset dataset = classesOf({53, 11, 3}, {"a", "b", "c"});
    const Values values{{"folds", 5}, {"holdout", 0.2}};
    lvq::Layout whole = lvq::layOut(dataset, {}, values);
    std::ranges::sort(whole.trainRows);
    KS_VERIFY_CONTAINS(whole.notes.at(0).c_str(), "'c' has 2 training samples, so only 2 of the 5 folds");
    std::vector<int> tested;
    for (int fold = 0; fold < 5; ++fold) {
      lvq::Layout part = lvq::layOut(dataset, {}, values, {}, fold);
      for (const auto& [label, size] : {std::pair(0, 42), {1, 9}, {2, 2}}) {
        const auto count =
            std::ranges::count(part.testRows, label, [&](int row) { return dataset.labels[row]; });
        QVERIFY(count == size / 5 || count == size / 5 + 1);
      }
      for (std::vector<int>* rows : {&tested, &part.trainRows})
        rows->insert(rows->end(), part.testRows.begin(), part.testRows.end());
      std::ranges::sort(part.trainRows);
      QCOMPARE(part.trainRows, whole.trainRows);
    }
    std::ranges::sort(tested);
    QCOMPARE(tested, whole.trainRows);

    const auto firstFold = [&](double seed) {
      return lvq::layOut(dataset, {}, {{"folds", 5}, {"seed", seed}}, {}, 0).testRows;
    };
    QVERIFY(firstFold(1) == firstFold(1) && firstFold(1) != firstFold(2));
    KS_VERIFY_CONTAINS(errorOf([&] { lvq::layOut(dataset, {}, {{"folds", 68}}); }), "at most 67");
    KS_VERIFY_CONTAINS(errorOf([] {
                         lvq::layOut(classesOf({9, 1}, {"a", "b"}), {}, {{"folds", 2}});
                       }),
                       "two classes of two");
  }

  void eachFoldIsScaledByItsOwnTrainingRowsAndPooledAsItAnswered() {
    const auto dataset = std::make_shared<const lvq::Dataset>(clusters(90, 3, 3));
    const Values values{{"folds", 3}, {"epochs", 2}, {"prototypes", 6}};
    const auto& method = lvq::methods().back();
    Rig rig;
    lvq::CrossValidator validator(rig.context, method, values, *watchTraining(dataset, {}, values).back());
    while (!validator.finished()) validator.step();
    const lvq::Snapshot& run = validator.result();
    QCOMPARE(run.judged().size(), 90U);
    for (int fold = 0; fold < 3; ++fold) {
      lvq::Trainer trainer(rig.context, dataset, method, {}, values, fold);
      while (!trainer.finished()) trainer.step();
      double sum = 0;
      for (const int row : lvq::layOut(*dataset, {}, values, {}, fold).trainRows)
        sum += dataset->value(row, 0);
      KS_VERIFY_NEAR(trainer.model().scaling.offsets[0], sum / 60, 1e-12);
      const lvq::Snapshot own = trainer.snapshot();
      for (int at = 30 * fold; const lvq::Verdict& verdict : own.verdicts) {
        const lvq::Verdict& pooled = run.judged()[at++];
        QCOMPARE(std::pair(pooled.row, run.model.labels[pooled.winner]),
                 std::pair(verdict.row, own.model.labels[verdict.winner]));
      }
    }
    const lvq::CrossValidation figures{{{.accuracy = 0.5}, {.accuracy = 0.6}, {.accuracy = 1}}};
    KS_VERIFY_NEAR(figures.meanAccuracy(), 0.7, 1e-12);
    KS_VERIFY_NEAR(figures.deviation(), std::sqrt(0.07), 1e-12);
  }

  void theCommandCrossValidatesAndSavesAModelOfAllRows() {
    const QString path = casePath("vectors/string-labels.csv");
    const QString model = folder_.filePath("folds.ksmodel");
    const QString plain = folder_.filePath("plain.ksmodel");
    const QJsonObject json = kernelscope({"lvq", path, "--json", "--folds", "4", "--out", model}).json();
    const QJsonObject validation = json["cross_validation"].toObject();
    QCOMPARE(validation["folds"].toArray().size(), 4);
    QCOMPARE(validation["folds"][0]["samples"].toInt(), 9);
    QCOMPARE(validation["confusion"][0][0].toInt(), 12);
    QCOMPARE(validation["mean_accuracy"].toDouble(), 1.0);
    QVERIFY(json["test_accuracy"].isNull());
    QVERIFY(kernelscope({"lvq", path, "--json", "--holdout", "0", "--out", plain})
                .json()["cross_validation"]
                .isNull());
    QCOMPARE(readFile(model), readFile(plain));

    const QString both = kernelscope({"lvq", path, "--folds", "3", "--test", path}).out;
    for (const char* part :
         {"Test accuracy 100.00% on 36", "of 3 folds) on 36 samples", "The samples of all folds"})
      KS_VERIFY_CONTAINS(both, part);
    KS_VERIFY_CONTAINS(kernelscope({"lvq", path, "--folds", "1"}).err, "at least 2");
    KS_VERIFY_CONTAINS(kernelscope({"lvq", path, "--folds", "3", "--model", model}).err,
                       "--folds is for training");
  }
};

KS_GUILESS_SUITE(TestClassScores)
#include "test_class_scores.moc"
