// Runs the real program, without a display.

#include "app/cli/report.h"
#include "app/lvq/cli/lvq_report.h"
#include "tests/support/program.h"

using namespace ks;
using namespace ks::test;

namespace {

Result runLvq(const QString& path, const QString& flags = {}, const QStringList& more = {}) {
  return kernelscope(QStringList{"lvq", path} + flags.split(' ', Qt::SkipEmptyParts) + more);
}

int sumOf(const QJsonValue& counts) {
  int sum = counts.toInt();
  for (const auto count : counts.toArray()) sum += sumOf(count);
  return sum;
}

}  // namespace

class TestLvqCommand : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  const QString trees_ = casePath("vectors/string-labels.csv");

 private Q_SLOTS:
  void cases_data() { addCaseRows("vectors"); }
  void cases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    const Result result = runLvq(path, "--json");
    if (expected.contains("error")) {
      QCOMPARE(result.status, 1);
      KS_VERIFY_CONTAINS(result.err, expected["error"].toString());
      return;
    }
    QVERIFY2(result.status == 0, qPrintable(result.err));
    const QJsonObject json = result.json();
    checkCommonKeys(json);
    for (const char* key : {"samples", "features", "classes"}) QCOMPARE(json[key], expected[key]);
    if (!path.contains("identical-across")) QCOMPARE(json["train_accuracy"].toDouble(), 1.0);
  }

  void hardCasesTrainWithEveryAlgorithm_data() {
    QTest::addColumn<QString>("algorithm");
    for (const char* name : {"glvq", "gmlvq", "lvq1", "olvq1", "lvq2.1", "lvq3"}) QTest::newRow(name) << name;
  }
  void hardCasesTrainWithEveryAlgorithm() {
    QFETCH(const QString, algorithm);
    const QString model = folder_.filePath("hard.ksmodel");
    const std::map<QString, double> best{{"small-class", 1},
                                         {"identical-in-class", 1},
                                         {"exponents", 1},
                                         {"identical-across-classes", 30.0 / 36}};
    for (const auto& [name, accuracy] : best) {
      const QString path = casePath("vectors/" + name + ".csv");
      const Result result =
          runLvq(path, "--json --holdout 0 --prototypes 15 --algorithm " + algorithm, {"--out", model});
      QVERIFY2(result.status == 0, qPrintable(result.err));
      const QJsonObject json = result.json();
      KS_VERIFY_NEAR(json["train_accuracy"].toDouble(), accuracy, 1e-9);
      QVERIFY(json["test_accuracy"].isNull() && json["curve"].toArray().last()["train_loss"].isDouble());
      // A model with a number that is not finite would be refused.
      KS_VERIFY_NEAR(runLvq(path, "--json", {"--model", model}).json()["test_accuracy"].toDouble(), accuracy,
                     1e-9);
    }
  }

  void theReportGivesThePlanAndSaysWhereTheTestSamplesCameFrom() {
    const QString flags =
        "--algorithm LVQ3 --prototypes 6 --epochs 4 --seed 7 --window 0.25 --start means --holdout 0.25";
    const QJsonObject json = runLvq(trees_, flags + " --json").json();
    const QJsonObject plan = json["plan"].toObject();
    const QJsonObject asked{{"prototypes", 6},  {"epochs", 4},         {"seed", 7},
                            {"window", 0.25},   {"start", "means"},    {"scale", "columns"},
                            {"held_out", true}, {"train_samples", 27}, {"test_samples", 9}};
    for (const QString& key : asked.keys()) QCOMPARE(plan[key], asked[key]);
    QCOMPARE(json["algorithm"].toString(), "lvq3");
    QVERIFY(json["class_names"].toArray().contains("oak"));
    QCOMPARE(sumOf(json["confusion"]), 9);
    QCOMPARE(json["curve"].toArray().last()["epoch"].toDouble(), 4.0);

    const QString text = runLvq(trees_, flags).out;
    KS_VERIFY_CONTAINS(text, "Test accuracy 100.00% on 9 samples held out");
    KS_VERIFY_CONTAINS(text, json["device"].toString());
    KS_VERIFY_CONTAINS(runLvq(trees_, "", {"--test", trees_}).out, "on 36 samples from string-labels.csv");
    KS_VERIFY_CONTAINS(
        runLvq(trees_, "--holdout 0.3 --json", {"--test", trees_}).json()["warnings"][0].toString(),
        "(string-labels.csv) are not used");
  }

  void aSeedRepeatsTheModelToTheByte() {
    const auto modelWith = [this](const char* seed) {
      runLvq(trees_, "--start samples --seed", {seed, "--out", folder_.filePath("seeded")});
      return readFile(folder_.filePath("seeded"));
    };
    QCOMPARE(modelWith("3"), modelWith("3"));
    QVERIFY(modelWith("3") != modelWith("4"));
  }

  void aSavedModelClassifiesNewRows() {
    const QString known =
        writeFile(folder_, "known.csv", "u,v,class\n0,0,=low\n0,1,=low\n9,9,high\n9,8,high\n");
    const QString fresh = writeFile(folder_, "fresh.csv", "id,u,v\nk1,8,8\n\nk2,1,0\n");
    const QString answers = folder_.filePath("answers.csv");
    for (const char* name : {"model.ksmodel", "model.cod"}) {
      QCOMPARE(runLvq(known, "--holdout 0 --prototypes 2 --scale common", {"--out", folder_.filePath(name)})
                   .status,
               0);
      const QJsonObject json =
          runLvq(fresh, "--json", {"--model", folder_.filePath(name), "--out", answers}).json();
      QVERIFY(json["test_accuracy"].isNull() && json["train_accuracy"].isNull());
      QCOMPARE(json["answer_counts"].toArray(), (QJsonArray{1, 1}));
      const QByteArrayList lines = readFile(answers).split('\n');
      QCOMPARE(lines[0], "row,line,name,predicted,margin,distance,prototype");
      QVERIFY(lines[1].startsWith("1,2,k1,high,") && lines[2].startsWith("2,4,k2,'=low,"));
      QVERIFY(QFile::remove(answers));
    }
    KS_VERIFY_CONTAINS(runLvq(folder_.filePath("model.ksmodel")).err, "this is a model");
    KS_VERIFY_CONTAINS(runLvq(trees_, "", {"--model", folder_.filePath("model.cod")}).err,
                       "but the model has 2");
  }

  void aCodebookScoresWhatWasReported() {
    // Only the small column tells the classes apart, so it matters how the columns are scaled.
    QString table = "small,large,class\n";
    for (int row = 0; row < 90; ++row)
      table += QString("%1,%2,Pinot %3\n").arg(row % 3 + 0.01 * (row % 7)).arg(row * 37 % 101).arg(row % 3);
    const QString wines = writeFile(folder_, "wines.csv", table.toUtf8());
    const QString codebook = folder_.filePath("wines.cod");
    const QJsonObject trained = runLvq(wines, "--holdout 0 --json", {"--out", codebook}).json();
    const QJsonObject used = runLvq(wines, "--json", {"--model", codebook}).json();
    QCOMPARE(trained["plan"]["scale"].toString(), "common");
    QCOMPARE(used["test_accuracy"].toDouble(-1), trained["train_accuracy"].toDouble());
    QCOMPARE(used["confusion"], trained["confusion"]);
  }

  void withoutACommandVectorsAreTrainedOn() {
    QCOMPARE(kernelscope({trees_, "--json", "--seed", "5"}).json().value("plan")["seed"].toInt(), 5);
    QCOMPARE(kernelscope({"--sample", "moons", "--json"}).json()["classes"].toInt(), 2);
    const QString gap = casePath("vectors/missing-nan.csv");
    KS_VERIFY_CONTAINS(kernelscope({gap, "--json"}).err, "--skip-missing");
    KS_VERIFY_CONTAINS(kernelscope({gap, "--json", "--skip-missing"}).json()["warnings"][0].toString(),
                       "line 14");
    QCOMPARE(kernelscope({trees_, "--json", "--columns", "x=1,y=2"}).json()["cities"].toInt(), 36);
  }

  void theLadderLabelsWhatIsExtrapolated() {
    const QJsonObject ladder =
        kernelscope({"lvq", "--sample", "moons", "--epochs", "1", "--ladder", "--json"})
            .json()["ladder"]
            .toObject();
    int ran = 0;
    for (const auto entry : ladder["rungs"].toArray()) {
      const QJsonObject rung = entry.toObject();
      if (rung["unavailable"].isString()) continue;
      ++ran;
      QCOMPARE(rung["extrapolated"].toBool(), rung["samples_timed"].toInt() < ladder["samples"].toInt());
      QVERIFY(rung["total_ms"].toDouble() > 0 && rung["compared"].toInt() > 0 && rung["differing"] == 0);
    }
    QVERIFY(ran >= 2);

    app::Report report;
    app::addLadder(report,
                   {1000, 2, 5, {{.method = "slow", .rowsTimed = 10, .measuredMs = 3, .fullMs = 300}}});
    KS_VERIFY_CONTAINS(report.text.c_str(), "extrapolated from 10 samples in 3.000 ms");
    QVERIFY(report.json.value("ladder")["rungs"][0]["extrapolated"].toBool());
  }

  void failures_data() {
    QTest::addColumn<QString>("flags");
    QTest::addColumn<int>("status");
    QTest::addColumn<QString>("message");
    const auto add = [](const char* flags, int status, const char* message) {
      QTest::newRow(flags) << flags << status << message;
    };
    add("--algorithm som", 2, "glvq, gmlvq");
    add("--prototypes 1", 2, "from 2");
    add("--prototypes 2", 2, "at least 3, not 2");
    add("--rank 2", 2, "gmlvq");
    add("--method warp", 2, "unknown method");
    add("--label 9", 2, "no column '9'");
    add("--test missing.csv", 1, "missing.csv: there is no such file");
    add("--model missing.ksmodel", 1, "missing.ksmodel: there is no such file");
    add("--model m --epochs 3", 2, "--epochs is for training");
    add("--model m --test t", 2, "excludes");
    add("--model m --out x.ksmodel", 2, "answers as CSV");
    add("--out x.csv", 2, "saves the model");
    add("--algorithm gmlvq --out x.cod", 2, "projection");
    add("--scale columns --out x.cod", 2, "a scale for each column");
    add("--out x.png --screenshot ./x.png", 2, "same file");
    add("--epochs 100000 --out no/such/folder/x.ksmodel", 1, "cannot write");
  }
  void failures() {
    QFETCH(const QString, flags);
    QFETCH(const QString, message);
    const Result result = runLvq(trees_, flags);
    QTEST(result.status, "status");
    KS_VERIFY_CONTAINS(result.err, message);
    QCOMPARE(result.out, "");
  }

  void anOutputNeverReplacesAnInput() {
    const auto copy = [this](const QString& name) {
      return writeFile(folder_, name, readFile(casePath("vectors/" + name)));
    };
    const QString images = copy("plain-images-idx3-ubyte");
    const QString labels = copy("plain-labels-idx1-ubyte");
    const QString other = copy("lvqpak.dat");
    for (const QStringList& flags : {QStringList{"--out", images},
                                     {"--out", labels},
                                     {"--test", other, "--out", other},
                                     {"--model", other, "--out", other}}) {
      KS_VERIFY_CONTAINS(runLvq(images, "", flags).err, "would replace the input file");
    }
    QCOMPARE(readFile(labels), readFile(casePath("vectors/plain-labels-idx1-ubyte")));
  }
};

KS_GUILESS_SUITE(TestLvqCommand)
#include "test_lvq_command.moc"
