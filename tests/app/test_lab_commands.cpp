// race, sweep, soak, --trace and --lab, as a user types them.

#include <QImage>
#include <QTimer>
#include <deque>

#include "app/cli/soak.h"
#include "gpu/jobs/task_queue.h"
#include "gpu/platform/platform.h"
#include "gpu/runtime/buffer.h"
#include "tests/support/program.h"
#include "tests/support/system.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

Result run(const QString& line, const QStringList& more = {}) {
  return kernelscope(line.split(' ') + more);
}

/// A short soak in this process, which calls `leak` after each cycle.
Report soakWith(Session& session, const std::function<void()>& leak) {
  Terminal terminal(session);
  const std::array words{"kernelscope", "soak", "--device", "cpu"};
  Invocation call = parseCommandLine(words.size(), words.data()).value();
  call.cycles = 4;
  return runSoak(terminal, session.ledger, call, leak);
}

}  // namespace

class TestLabCommands : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void aRaceReportsEveryRung() {
    const Result result = run("race filter --taps 65 --frames 5000 --repeats 2 --patience 100 --json");
    QCOMPARE(result.status, 0);
    const QJsonArray rungs = result.json()["rungs"].toArray();
    QCOMPARE(rungs.size(), devices().cards.empty() ? 6 : 10);
    QCOMPARE(result.json()["why_no_cuda"].isString(), devices().cards.empty());
    double slowest = 0;
    for (const QJsonValue rung : rungs) slowest = std::max(slowest, rung["ms"]["median"].toDouble());
    for (const QJsonValue rung : rungs) {
      const double median = rung["ms"]["median"].toDouble();
      QVERIFY(rung["ms"]["low"].toDouble() <= median && median <= rung["ms"]["high"].toDouble());
      QCOMPARE(rung["speedup"].toDouble(), slowest / median);
      QCOMPARE(rung["repeats"], 2);
      QCOMPARE(rung["extrapolated"], false);
      QVERIFY(rung["difference"].toDouble(1) < 1e-5);
      QVERIFY(!rung["device"].toString().isEmpty() && !rung["kernels"].toArray().isEmpty());
    }
  }

  void aPartIsLabelled() {
    const Result result = run("race filter --method scalar --patience 0.001 --repeats 1");
    QCOMPARE(result.status, 0);
    KS_VERIFY_CONTAINS(result.out, "(ran on ");
    KS_VERIFY_CONTAINS(result.out, "its time is extrapolated");
  }

  void aTourRaceGivesLengthAgainstTime() {
    const Result result =
        run("race tour --cities 100 --seconds 0.02 --repeats 1 --device cpu --method anneal,hybrid --json");
    QCOMPARE(result.status, 0);
    QCOMPARE(result.json()["rungs"].toArray().size(), 2);
    for (const QJsonValue rung : result.json()["rungs"].toArray())
      QCOMPARE(rung["curve"].toArray().last()[1], rung["length"]["median"]);
  }

  void aRaceRunsOnTheUsersFile() {
    const QString path =
        writeFile(folder_, "pets.csv", "a,b,kind\n" + QByteArray("1,2,cat\n8,9,dog\n").repeated(20));
    const Result result = run("race lvq --repeats 1 --json", {path});
    QCOMPARE(result.status, 0);
    KS_VERIFY_CONTAINS(result.json()["job"].toString(), "40 samples of 2 features");
  }

  void aSweepReportsEveryValue() {
    const Result result = run("sweep filter --values 65,9 --frames 4000 --repeats 1 --json");
    QCOMPARE(result.status, 0);
    QCOMPARE(result.json()["parameter"], "taps");
    const QJsonValue points = result.json()["points"];
    QCOMPARE(points.toArray().size(), 2);
    QCOMPARE(points[0]["value"], 9);
    KS_VERIFY_CONTAINS(points[1]["job"].toString(), "65 taps");
    KS_VERIFY_CONTAINS(run("sweep lvq --sample blobs --vary epochs --values 1,2").out, "Accuracy in %");
  }

  void wrongUsageIsNamed_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("message");
    QTest::newRow("no workbench") << "race"
                                  << "needs a workbench";
    QTest::newRow("method") << "race tour --method anneal,fft"
                            << "unknown method 'fft'";
    QTest::newRow("knob") << "sweep tour --vary taps"
                          << "cooling-rate";
    QTest::newRow("value") << "sweep filter --values 9,many"
                           << "many";
    QTest::newRow("twice") << "sweep filter --taps 9"
                           << "--values";
    QTest::newRow("beyond the input") << "sweep tour --cities 50 --vary chains --values 0"
                                      << "chains";
    QTest::newRow("trace") << "tour --trace run.txt"
                           << ".json or .csv";
    QTest::newRow("view") << "tour --lab nothing"
                          << "roofline";
    QTest::newRow("cycles") << "soak --cycles 0"
                            << "cycles";
  }
  void wrongUsageIsNamed() {
    QFETCH(const QString, line);
    QFETCH(const QString, message);
    const Result result = run(line);
    QCOMPARE(result.status, 2);
    KS_VERIFY_CONTAINS(result.err, message);
  }

  void aTraceHoldsEveryCallThatTheReportCounts_data() {
    QTest::addColumn<QString>("line");
    QTest::newRow("tour") << "tour --cities 100 --steps 5";
    QTest::newRow("filter") << "filter --sample impulse";
    QTest::newRow("lvq") << "lvq --sample blobs --epochs 2";
  }
  void aTraceHoldsEveryCallThatTheReportCounts() {
    QFETCH(const QString, line);
    const QString path = folder_.filePath("trace.json");
    const Result result = run(line + " --json --trace", {path});
    QCOMPARE(result.status, 0);
    QHash<QString, int> calls;
    QHash<QString, double> microseconds;
    for (const QJsonValue event : QJsonDocument::fromJson(readFile(path))["traceEvents"].toArray()) {
      ++calls[event["name"].toString()];
      microseconds[event["name"].toString()] += event["dur"].toDouble();
    }
    QVERIFY(calls["step"] > 0);
    for (const QJsonValue kernel : result.json()["kernels"].toArray()) {
      const QString name = kernel["name"].toString();
      QCOMPARE(calls[name], kernel["calls"].toInt());
      KS_VERIFY_NEAR(microseconds[name], 1e3 * kernel["total_ms"].toDouble(), 1.1 * calls[name]);
    }
  }

  void aTraceNeverOverwritesItsInput() {
    const QByteArray cities = "x,y\n0,0\n0,1\n1,1\n1,0\n";
    const QString path = writeFile(folder_, "cities.csv", cities);
    QVERIFY(kernelscope({"tour", path, "--trace", path}).status != 0);
    QVERIFY(kernelscope({"race", "tour", path, "--trace", path}).status != 0);
    QCOMPARE(readFile(path), cities);

    const QString trace = folder_.filePath("trace.csv");
    QCOMPARE(kernelscope({"tour", path, "--steps", "2", "--trace", trace}).status, 0);
    QVERIFY(readFile(trace).startsWith("name,activity,device,lane,start_ms,duration_ms,"));
  }

  void devicesAreCalibratedOnRequest() {
    QVERIFY(run("devices --json").json()["devices"].toArray().first()["ceilings"].isUndefined());
    const QJsonArray all = run("devices --calibrate --json").json()["devices"].toArray();
    QCOMPARE(all.size(), 1 + std::ssize(devices().cards));
    for (const QJsonValue device : all) QVERIFY(device["ceilings"]["memory_bytes"].toDouble() > 0);
  }

  void aRaceCanBePhotographed() {
    const QString path = folder_.filePath("race.png");
    QCOMPARE(run("race lvq --sample blobs --repeats 1 --size 1280x720 --screenshot", {path}).status, 0);
    QCOMPARE(QImage(path).size(), QSize(1280, 720));
  }

  // Wine starts a thread for as long as a precise timer runs.
  void onlyTheProgramsOwnThreadsAreCounted() {
    const TaskQueue first;  // a sanitizer may start a thread along with it
    const std::size_t before = platform::holdings().threads.value();
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    timer.start(10);
    const TaskQueue second;
    QCOMPARE(platform::holdings().threads.value(), before + 1);
  }

  void theSoakPasses() {
    if (kSanitized) QSKIP("AddressSanitizer holds freed memory back, and looks for leaks itself");
    const Result result = run("soak --cycles 12 --json");
    QVERIFY2(result.status == 0, result.out);
    QVERIFY2(!result.err.contains("warning"), qPrintable(result.err));
    QCOMPARE(result.json()["passed"], true);
    QCOMPARE(result.json().value("gauges")["ledger_bytes"]["last"], 0);
    // If glibc's thread caches were counted, they alone would add 5 to 10 kB.
    const QJsonValue growth = result.json().value("gauges")["heap_bytes"]["growth"];
    QCOMPARE(growth.isDouble(), !kOnWindows);
    QVERIFY2(growth.toDouble() < 4096, result.out);
  }

  void theSoakFailsForEachKindOfLeak() {
    if (kSanitized) QSKIP("AddressSanitizer holds freed memory back, and looks for leaks itself");
    Session session;
    Context context(devices().cpu, session.ledger);
    std::deque<HostBuffer<char>> buffers;
    std::deque<QFile> files;
    std::deque<std::string> heap;
    const Report report = soakWith(session, [&] {
      buffers.emplace_back(context, "leak", 1);
      QVERIFY(files.emplace_back(KS_PROGRAM).open(QIODevice::ReadOnly));
      heap.emplace_back(3 << 20, 'x');
    });
    QCOMPARE(report.json["passed"], false);
    for (const QString& key : report.json["gauges"].toObject().keys())
      QCOMPARE(QString::fromStdString(report.failure).contains(key), key != "threads");
  }

  void whatComesAndGoesIsNoGrowth() {
    QVERIFY(!(Gauge{"", "", 0, {5, 9, 5, 5, 20, 5}}.grew()));
    QCOMPARE((Gauge{"", "", 0, {1, 2, 3, 4, 5, 6}}.growth()), 3.0);
  }
};

KS_GUILESS_SUITE(TestLabCommands)
#include "test_lab_commands.moc"
