// The model against what a card measured, and the exercises against right and wrong kernels.

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <algorithm>
#include <cmath>

#include "app/warps/formats/compiler.h"
#include "gpu/runtime/random.h"
#include "gpu/warps/annotations.h"
#include "gpu/warps/cost.h"
#include "gpu/warps/exercise.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::warps;

namespace {

Result examined(const std::string& source) {
  return examine(app::compileKernel("test", source));
}

const Starter& starterNamed(const QString& name) {
  return *std::ranges::find(starters(), name.toStdString(), &Starter::name);
}

Result examinedWith(const QString& starter, const QString& old, const QString& replacement) {
  return examined(
      QString(std::string(starterNamed(starter).source).c_str()).replace(old, replacement).toStdString());
}

/// Empty if the kernel passes, with no warning.
QString troubleOf(const Result& result) {
  if (!result.diagnostics.empty()) return result.diagnostics[0].message.c_str();
  if (!result.report.faults.empty()) return result.report.faults[0].message.c_str();
  return result.passed() ? "" : "wrong";
}

QByteArray digestOf(QByteArrayView bytes) {
  return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

void addStarterRows() {
  QTest::addColumn<QString>("name");
  for (const Starter& starter : starters())
    QTest::newRow(std::string(starter.name).c_str()) << std::string(starter.name).c_str();
}

}  // namespace

class TestKernelCases : public QObject {
  Q_OBJECT

 private slots:
  void casesGiveTheCardsCountsOrTheirFault_data() { test::addCaseRows("kernels"); }

  void casesGiveTheCardsCountsOrTheirFault() {
    QFETCH(QString, path);
    QFETCH(QJsonObject, expected);
    const Result result = examined(test::readFile(path).toStdString());
    QVERIFY2(result.ran(), qPrintable(troubleOf(result)));
    if (expected.contains("fault")) {
      QVERIFY(!result.report.faults.empty());
      QCOMPARE(nameOf(result.report.faults[0].kind), expected["fault"].toString());
      QVERIFY(expected["lines"].toArray().contains(result.report.faults[0].line));
      return;
    }
    QCOMPARE(troubleOf(result), "");
    QJsonObject counts;
    for (const Counter& counter : std::span(kCounters).first(8))
      counts[counter.key] = qint64{result.report.counts.*counter.member};
    QCOMPARE(counts, expected["counts"].toObject());
    const Buffer& out = result.report.buffers[result.output];
    double checksum = 0;
    for (int i = 0; i < std::ssize(out.words); ++i) checksum += out[i] * (i % 251 + 1);
    QCOMPARE(checksum, expected["checksum"].toDouble());
  }

  void patternsCostWhatTheyCostACard() {
    const QByteArrayList lines = test::readFile(test::casePath("card/patterns.txt")).trimmed().split('\n');
    QVERIFY(lines.size() > 100);
    for (const QByteArray& line : lines) {
      const QByteArrayList words = line.split(' ');
      Offsets offsets{};
      Mask lanes = 0;
      for (int lane = 0; lane < kLanes; ++lane) {
        offsets[lane] = words.at(4 + lane).toInt();
        lanes |= static_cast<Mask>(offsets[lane] >= 0) << lane;
      }
      const bool shared = words[0] == "shared";
      const bool store = words[1] == "store";
      const int bytes = words[2].toInt();
      const Cost cost = (shared ? sharedCost : globalCost)(offsets, lanes, bytes, store);
      QVERIFY2(cost.actual == words[3].toInt(), line);
      QVERIFY2(cost.ideal >= 1 && cost.ideal <= cost.actual, line);
      if (shared)
        QVERIFY2(std::ranges::max(wavefrontsOf(offsets, lanes, bytes, store)) + 1 == cost.actual, line);
    }
  }

  void randomKernelsGiveACardsOutput() {
    const QJsonObject kernels =
        QJsonDocument::fromJson(test::readFile(test::casePath("card/kernels.json"))).object();
    QVERIFY(!kernels.isEmpty());
    for (const QString& name : kernels.keys()) {
      const Result result =
          examined(kernels[name]["source"].toVariant().toStringList().join('\n').toStdString());
      QCOMPARE(troubleOf(result), "");
      const std::span words(result.report.buffers[result.output].words);
      QVERIFY2(digestOf(std::as_bytes(words)) == kernels[name]["sha256"].toString(), qPrintable(name));
    }
  }

  void aStartersPtxIsThatOfItsSource_data() { addStarterRows(); }

  void aStartersPtxIsThatOfItsSource() {
    QFETCH(QString, name);
    const Kernel stored = starterNamed(name).kernel();
    const char* advice = "run gpu/warps/starters/compile";
    QVERIFY2(stored.ptx.find(digestOf(stored.source).toStdString()) != std::string::npos, advice);
    const Result result = examine(stored);
    QCOMPARE(troubleOf(result), "");
    QCOMPARE(result.exercise, starterNamed(name).exercise);

    const Kernel fresh = app::compileKernel(stored.name, stored.source);
    const Result again = examine(fresh);
    QCOMPARE(troubleOf(again), "");
    if (fresh.compiler == stored.compiler) QVERIFY2(again.report.counts == result.report.counts, advice);
  }

  void aStarterIsRightAtEveryKnobValue_data() { addStarterRows(); }

  void aStarterIsRightAtEveryKnobValue() {
    QFETCH(QString, name);
    const Kernel stored = starterNamed(name).kernel();
    for (const Knob& knob : knobsOf(stored.source)) {
      for (const int value : knob.choices) {
        if (value == knob.value) continue;
        Kernel kernel = stored;
        kernel.source = withKnob(stored.source, knob.name, value);
        QVERIFY(kernel.source != stored.source);
        if (knob.name != "block") kernel = app::compileKernel(kernel.name, kernel.source);
        const QString trouble = troubleOf(examine(kernel));
        QVERIFY2(trouble.isEmpty(),
                 qPrintable(QString("%1 %2: ").arg(knob.name.c_str()).arg(value) + trouble));
      }
    }
  }

  void startersAreRightOnPiecesOfAnySizeAndScale() {
    for (const auto& [count, scale] : {std::pair{1, 1.0}, {45, 1e30}, {131, 1e-30}}) {
      Random random(count);
      std::vector<float> values(std::size_t{3} * count);
      for (float& value : values) value = static_cast<float>(scale * random.below(4));  // with many ties
      const std::span all(values);
      for (const Piece& piece : {audioPiece("a", all), vectorsPiece("v", all, 3),
                                 citiesPiece("c", all.first(count), all.last(count))}) {
        for (const Starter& starter : starters()) {
          if (starter.exercise != piece.exercise) continue;
          Kernel kernel = starter.kernel();
          kernel.piece = std::make_shared<const Piece>(piece);
          const Result result = examine(kernel);
          QVERIFY2(result.passed(), (kernel.name + ", " + piece.origin).c_str());
          QCOMPARE(result.launch.buffers[0].words[0], piece.buffers[0].words[0]);
        }
      }
    }
  }

  void theStartersShowWhatTheyClaim() {
    const auto counts = [](const char* name) { return examine(starterNamed(name).kernel()).report.counts; };
    QVERIFY(counts("fir-direct").sectors() > 10 * counts("fir-shared").sectors());
    QVERIFY(counts("fir-shared").wavefronts() > 2 * counts("fir-tiled").wavefronts());
    QCOMPARE(counts("fir-tiled").conflicts(), 0);
    QVERIFY(counts("nearest-rows").excessSectors() > 0.8);
    QCOMPARE(counts("nearest-warp").excessSectors(), 0);
    QCOMPARE(counts("nearest-tiled").conflicts(), 0);
    QVERIFY(counts("tour-lengths-threads").sectors() > 1.5 * counts("tour-lengths-warp").sectors());
    QVERIFY(counts("tour-lengths-warp").sectors() > 3 * counts("tour-lengths-shared").sectors());
    QVERIFY(counts("transpose-naive").excessSectors() > 0.7);
    QCOMPARE(counts("transpose-tiled").excessSectors(), 0);
    QVERIFY(counts("transpose-tiled").conflicts() > 0.9);
    QCOMPARE(counts("transpose-padded").conflicts(), 0);
    QVERIFY(counts("sum-interleaved").divergentBranches > 4 * counts("sum-sequential").divergentBranches);
  }

  void aSmallMistakeIsWrong_data() {
    QTest::addColumn<QString>("starter");
    QTest::addColumn<QString>("old");
    QTest::addColumn<QString>("replacement");
    QTest::addColumn<bool>("right");
    const auto row = [](const char* what, const char* starter, const char* old, const char* replacement,
                        bool right = false) {
      QTest::newRow(what) << starter << old << replacement << right;
    };
    row("no first tap", "fir-direct", "int k = 0", "int k = 1");
    row("no last tap", "fir-direct", "k < tapCount; ++k) {", "k < tapCount - 1; ++k) {");
    row("no last tap of many", "fir-direct", "k < tapCount; ++k) {",
        "k < tapCount - 1; ++k) {  // kernelscope: tapCount 1024, n 40");
    row("taps reversed", "fir-direct", "taps[k]", "taps[tapCount - 1 - k]");
    row("last output unwritten", "fir-direct", "i >= n", "i >= n - 1");
    row("NaN", "fir-direct", "= sum;", "= i == 7 ? NAN : sum;");
    row("summed backwards", "fir-direct", "k = 0; k < tapCount; ++k", "k = tapCount - 1; k >= 0; --k", true);
    row("no last dimension", "nearest-rows", "k < dimensions", "k < dimensions - 1");
    row("no last prototype", "nearest-rows", "p < prototypeCount", "p < prototypeCount - 1");
    row("no such prototype", "nearest-rows", "= nearest;", "= i == 7 ? 1 << 30 : nearest;");
    row("no way back", "tour-lengths-threads", "k < cityCount", "k < cityCount - 1");
    row("a fast root", "tour-lengths-threads", "sqrtf(", "1 / rsqrtf(", true);
    row("a copy", "transpose-naive", "out[c * rows + r]", "out[r * columns + c]");
    row("first element unwritten", "transpose-naive", "r >= rows", "r + c == 0 || r >= rows");
    row("no last element", "sum-atomic", "i < n", "i < n - 1");
  }

  void aSmallMistakeIsWrong() {
    QFETCH(QString, starter);
    QFETCH(QString, old);
    QFETCH(QString, replacement);
    QFETCH(bool, right);
    QVERIFY(starterNamed(starter).source.find(old.toStdString()) != std::string::npos);
    QCOMPARE(troubleOf(examinedWith(starter, old, replacement)), right ? "" : "wrong");
  }

  void eitherOfTwoEqualPrototypesWins() {
    const std::vector<float> rows{1, 2, 1, 2, 5, 5};
    for (const char* comparison : {"sum < least", "sum <= least"}) {
      QString source = std::string(starterNamed("nearest-rows").source).c_str();
      Kernel kernel = app::compileKernel("test", source.replace("sum < least", comparison).toStdString());
      kernel.piece = std::make_shared<const Piece>(vectorsPiece("twins", rows, 2));
      QCOMPARE(troubleOf(examine(kernel)), "");
    }
  }

  void theResponseIsTheKernels() {
    const Response right = examine(starterNamed("fir-tiled").kernel()).response.value();
    const Response halved = examinedWith("fir-direct", "= sum;", "= sum / 2;").response.value();
    KS_VERIFY_NEAR(right.wanted.front(), 0, 1e-4);
    QVERIFY(right.wanted.back() < -40);
    for (std::size_t i = 0; i < right.wanted.size(); ++i) {
      KS_VERIFY_NEAR(right.measured[i], right.wanted[i], 1e-3);
      KS_VERIFY_NEAR(halved.measured[i], right.wanted[i] - 6.0206, 1e-3);
    }
  }

  void aWrongSignatureIsToldTheRightOne() {
    for (const Task& task : tasks()) {
      const std::string comment = "// kernelscope: exercise " + std::string(task.exercise) + "\n";
      const Result wrong = examined(comment + "__global__ void kernel(float* out) {}");
      KS_VERIFY_CONTAINS(troubleOf(wrong), std::string(task.signature).c_str());
      QVERIFY(!wrong.correct());
      QCOMPARE(troubleOf(examined(comment + std::string(task.signature) + " {}")),
               task.exercise == "free" ? "" : "wrong");
    }
  }
};

KS_GUILESS_SUITE(TestKernelCases)
#include "test_kernel_cases.moc"
