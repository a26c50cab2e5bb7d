// `kernelscope kernel`, as a user runs it.

#include <QRegularExpression>
#include <QStringEncoder>
#include <cstring>

#include "app/io/paths.h"
#include "gpu/platform/platform.h"
#include "gpu/warps/counts.h"
#include "gpu/warps/kernel.h"
#include "tests/support/program.h"

using namespace ks;
using namespace ks::test;

namespace {

const QByteArray kFreeHead = "__global__ void kernel(const float* in, float* out, int n) {\n";

/// Its body begins on line 4.
QByteArray freeKernel(const QByteArray& body) {
  return "// kernelscope: grid 2, block 32, n 64\n" + kFreeHead +
         "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n" + body + "}\n";
}

QByteArray firKernel(const QByteArray& tap) {
  return "// kernelscope: exercise fir, grid (n + 127) / 128, block 128\n"
         "__global__ void kernel(const float* in, const float* taps, float* out, int n, int tapCount) {\n"
         "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "  float sum = 0;\n"
         "  for (int k = 0; i < n && k < tapCount; ++k) sum += " +
         tap + " * in[i + k];\n  if (i < n) out[i] = sum;\n}\n";
}

}  // namespace

class TestKernelCommand : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  Result run(const QByteArray& source, const QStringList& flags = {"--json"}) {
    writeFile(folder_, "mine.cu", source);
    return kernelscope(QStringList{"kernel", "mine.cu"} + flags, folder_.path());
  }

 private Q_SLOTS:
  void theJsonHasTheCountsOfEachLine() {
    const Result result =
        kernelscope({"kernel", casePath("kernels/transpose.cu"), "--device", "model", "--json"});
    QCOMPARE(result.status, 0);
    const QJsonObject json = result.json();
    const QJsonObject expected =
        QJsonDocument::fromJson(readFile(casePath("kernels/expected.json")))["transpose.cu"]["counts"]
            .toObject();
    QVERIFY(!expected.isEmpty());
    for (const QString& key : expected.keys()) {
      qint64 sum = 0;
      for (const auto& line : json["lines"].toArray())
        sum += line.toObject()["counts"].toObject()[key].toInteger();
      QCOMPARE(json["counts"][key], expected[key]);
      QCOMPARE(sum, expected[key].toInteger());
    }
    QCOMPARE(json["counts"].toObject().size(), std::ssize(warps::kCounters) + 1);
    QVERIFY(json["correct"].isNull() && json["faults"] == QJsonArray() && json["verdict"] == "clean");
    QCOMPARE(json["device_id"], "model");
    QVERIFY(!json.contains("seconds") && !json.contains("kernels"));
  }

  void whatFailsStillHasEveryKey_data() {
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QString>("verdict");
    QTest::addColumn<QString>("finding");
    QTest::newRow("compile error") << freeKernel("  out[i] = nothing;\n") << "refused"
                                   << "mine.cu:4:12: error: ";
    QTest::newRow("no such exercise")
        << QByteArray("// kernelscope: exercise fur\n" + kFreeHead + "}\n") << "refused"
        << "mine.cu:1: error: ";
    QTest::newRow("fault") << freeKernel("  out[i] = in[i + 1];\n") << "faulty"
                           << "mine.cu:4: out-of-bounds: ";
    QTest::newRow("wrong") << firKernel("-taps[k]") << "wrong"
                           << "The output is wrong in ";
  }
  void whatFailsStillHasEveryKey() {
    QFETCH(QByteArray, source);
    QFETCH(QString, verdict);
    QFETCH(QString, finding);
    const QJsonObject right = run(firKernel("taps[k]")).json();
    QCOMPARE(right["correct"], true);
    const Result result = run(source);
    QCOMPARE(result.status, 1);
    QJsonObject json = result.json();
    KS_VERIFY_CONTAINS(json.take("failure").toString(), "mine.cu");
    QCOMPARE(json.keys(), right.keys());
    QCOMPARE(json["counts"].toObject().keys(), right["counts"].toObject().keys());
    QCOMPARE(json["verdict"].toString(), verdict);
    QCOMPARE(json["faults"].toArray().size(), verdict == "faulty" ? 1 : 0);
    QVERIFY(verdict == "wrong" ? json["correct"] == false : json["correct"].isNull());
    const Result report = run(source, {});
    QCOMPARE(report.status, 1);
    KS_VERIFY_CONTAINS(report.out, finding);
  }

  void theReportListsTheSource() {
    const QString report = run(freeKernel("\tout[i] = in[2 * (i / 2)];\n"), {}).out;
    QVERIFY2(report.contains(QRegularExpression("\\n +4 +16 +32 +4      out.i. = in")), qPrintable(report));
    KS_VERIFY_CONTAINS(report, "mine.cu: exercise free, grid 2, block 32, n = 64");
    KS_VERIFY_CONTAINS(report, "the model of a card, which gives no times");
  }

  void whatIsPrintedStaysText() {
    const QByteArray source =
        freeKernel("  if (i == 0) printf(\"\\\"}\\n\\033[2J\\302\\233x\\377%c\\nNo faults.\\n\", 7);\n");
    const Result json = run(source);
    KS_VERIFY_CONTAINS(json.json()["printed"].toString(), "\"}\n\033[2J x");
    const Result text = run(source, {});
    KS_VERIFY_CONTAINS(text.out, "\n| No faults.\n");
    for (const Result& each : {json, text})
      QVERIFY(each.out.isValidUtf8() && !QString(each.out).contains(QRegularExpression("[^\\n\\P{Cc}]")));
  }

  void aFileAsItIsSavedReadsLikeACleanOne() {
    const QByteArray clean = freeKernel("  out[i] = in[i];  // größer\n");
    const QJsonValue lines = run(clean).json()["lines"];
    QVERIFY(!lines.toArray().isEmpty());
    const QString windows = QString(clean).replace("\n", "\r\n");
    QStringEncoder wide(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
    for (const QByteArray& bytes :
         {QByteArray("\xEF\xBB\xBF" + windows.toUtf8()), windows.toLatin1(), QByteArray(wide(windows))})
      QCOMPARE(run(bytes).json()["lines"], lines);
    for (const char* name : {"plain.cu", "pasted.txt"})
      QCOMPARE(kernelscope({writeFile(folder_, name, clean), "--json"}).json()["lines"], lines);
  }

  void whatIsNoSourceIsRefused() {
    KS_VERIFY_CONTAINS(run(QByteArray(warps::kMaxSourceBytes + 1, ' ')).err,
                       "mine.cu: a kernel's source is limited to 256 KiB");
    KS_VERIFY_CONTAINS(run(readFile(KS_PROGRAM).left(2000)).err, "mine.cu: this is not text");
    KS_VERIFY_CONTAINS(run("").err, "mine.cu: the file is empty");
  }

  void theOutputReplacesOnlyAnEarlierOne() {
    const QByteArray source = freeKernel("  out[i] = in[i] + 0.5f;\n");
    for (const char* name : {"out.f32", "out.f32", "out.bin", "out.bin"}) {
      QCOMPARE(run(source, {"--out", name}).status, 0);
      const QByteArray bytes = readFile(folder_.filePath(name));
      std::array<float, 64> floats{};
      QCOMPARE(bytes.size(), qsizetype{sizeof floats});
      std::memcpy(floats.data(), bytes.data(), sizeof floats);
      QCOMPARE(floats[20], 3.5F);
    }
    const QByteArray before = readFile(folder_.filePath("out.f32"));
    QCOMPARE(run(freeKernel("  nonsense\n"), {"--out", "out.f32"}).status, 1);
    QCOMPARE(readFile(folder_.filePath("out.f32")), before);

    const QString sound = writeWav(folder_, "song.wav", noise(8000, 1, 100));
    for (const QString& path : {sound, writeFile(folder_, "notes.f32", "text"),
                                writeFile(folder_, "other.cu", QByteArray(256, ';')),
                                writeFile(folder_, "measured.f32", QByteArray(400, '\xfe')),
                                writeFile(folder_, "as-long.f32", QByteArray(before.size(), '\xfe'))}) {
      const QByteArray kept = readFile(path);
      QCOMPARE(run(source, {"--out", path}).status, 2);
      QCOMPARE(readFile(path), kept);
    }
    QCOMPARE(run(source, {"--out", sound, "--force"}).status, 0);
    QCOMPARE(run(source, {"--out", "mine.cu", "--force"}).status, 2);
    QCOMPARE(readFile(folder_.filePath("mine.cu")), source);
    QCOMPARE(run(source, {"--out", "both", "--record", "./both"}).status, 2);
  }

  void anEditedKernelReplacesItsOutputUntilThatIsChanged() {
    const QString path = writeFile(folder_, "edited.f32", "");
    platform::noteChecksum(app::nativePath(path), "0");
    if (platform::notedChecksum(app::nativePath(path)).empty())
      QSKIP("this file system stores nothing beside a file's content");
    QCOMPARE(run(freeKernel("  out[i] = 1;\n"), {"--out", path}).status, 0);
    const QByteArray first = readFile(path);
    QCOMPARE(run(freeKernel("  out[i] = 2;\n"), {"--out", path}).status, 0);
    QVERIFY(readFile(path) != first);

    // In place, which keeps the attribute.
    QFile file(path);
    QVERIFY(file.open(QIODevice::ReadWrite) && file.write("mine") == 4 && file.flush());
    QCOMPARE(run(freeKernel("  out[i] = 2;\n"), {"--out", path}).status, 2);
    QVERIFY(readFile(path).startsWith("mine"));
  }

  void knobsAreTurned() {
    const QByteArray source = "constexpr int kStride = 1;  // kernelscope: knob 1, 8\n" +
                              freeKernel("  out[i] = in[i * kStride % n];\n");
    QCOMPARE(run(source).json().value("counts")["global_load_sectors"], 8);
    const QJsonObject turned = run(source, {"--knob", "kStride=8", "--knob", "block=64", "--json"}).json();
    QCOMPARE(turned["counts"]["global_load_sectors"], 16);
    QCOMPARE(turned["launch"]["block"], (QJsonArray{64, 1, 1}));
    QCOMPARE(readFile(folder_.filePath("mine.cu")), source);
    KS_VERIFY_CONTAINS(run(source, {"--knob", "kStride=3"}).err, "one of 1, 8");
    KS_VERIFY_CONTAINS(run(source, {"--knob", "stride=8"}).err, "kStride");
  }

  void eachWorkbenchLendsAPiece_data() {
    QTest::addColumn<QString>("starter");
    QTest::addColumn<QString>("path");
    QTest::addColumn<QString>("piece");
    QTest::newRow("audio") << "fir-direct" << writeWav(folder_, "hiss.wav", noise(8000, 2, 500))
                           << "500 samples of hiss";
    const QString table =
        writeFile(folder_, "both.csv", "name,x,y\na,0,0\nb,3,0\na,3,4\nb,0,4\na,1,9\nb,7,2\n");
    QTest::newRow("vectors") << "nearest-rows" << table << "6 vectors of both";
    QTest::newRow("cities") << "tour-lengths-threads" << table << "6 cities of both";
  }
  void eachWorkbenchLendsAPiece() {
    QFETCH(QString, starter);
    QFETCH(QString, path);
    QFETCH(QString, piece);
    const Result result = kernelscope({"kernel", "--sample", starter, "--piece", path, "--json"});
    QVERIFY2(result.status == 0, qPrintable(result.err));
    KS_VERIFY_CONTAINS(result.json()["piece"].toString(), piece);
    QCOMPARE(result.json()["correct"], true);
    KS_VERIFY_CONTAINS(kernelscope({"kernel", "--sample", "sum-atomic", "--piece", path}).err,
                       "takes no piece");
  }

  void whatTheModelCannotDoIsWrongUsage_data() {
    QTest::addColumn<QStringList>("arguments");
    QTest::addColumn<QString>("message");
    QTest::newRow("a tour") << QStringList{"tour", "--device", "model"} << "unknown device";
    QTest::newRow("a race") << QStringList{"race"} << "tour, filter or lvq";
    QTest::newRow("its sweep") << QStringList{"sweep", "kernel", "mine.cu"} << "no race and no sweep";
    QTest::newRow("a starter") << QStringList{"kernel", "--sample", "fir"} << "fir-tiled";
    QTest::newRow("a method") << QStringList{"kernel", "--method", "tiled"} << "simt";
    QTest::newRow("a line") << QStringList{"kernel", "--line", "3"} << "--line needs";
  }
  void whatTheModelCannotDoIsWrongUsage() {
    QFETCH(QStringList, arguments);
    QFETCH(QString, message);
    const Result result = kernelscope(arguments);
    QCOMPARE(result.status, 2);
    KS_VERIFY_CONTAINS(result.err, message);
  }
};

KS_GUILESS_SUITE(TestKernelCommand)
#include "test_kernel_command.moc"
