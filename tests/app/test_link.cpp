// The link to an engine that is slow, killed, hung or of another version, and what a link leaves behind.

#include <sys/wait.h>

#include <QDir>
#include <csignal>
#include <thread>

#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/samples.h"
#include "gpu/wire/channel.h"
#include "gpu/wire/protocol.h"
#include "gpu/wire/server.h"
#include "tests/support/linked.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;
using namespace std::chrono_literals;

namespace {

TourRequest tourOf(int cities, const Values& values) {
  return {share(tour::makeSample("uniform", cities)), {DeviceChoice::parse("cpu"), "auto", values}, true};
}

TourRequest endlessTour() {
  return tourOf(200, {{"seconds", 1e6}, {"bound", 0}});
}

std::unique_ptr<wire::Pipe> shell(const std::string& script) {
  return wire::spawn({{"sh", "-c", script, wire::enginePath().string()}});
}

/// Holds back a direction of a pipe, as a network that stalls.
struct Gates {
  std::atomic<bool> reading = true;
  std::atomic<std::int64_t> bytesToWrite = std::int64_t{1} << 60;
};

class GatedPipe final : public wire::Pipe {
 public:
  explicit GatedPipe(Gates& gates) : gates_(gates) {}

  std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) override {
    while (!gates_.reading && !interrupted_) std::this_thread::sleep_for(1ms);
    return pipe_->read(bytes, patience);
  }
  bool write(std::span<const std::byte> bytes) override {
    while (gates_.bytesToWrite <= 0 && !interrupted_) std::this_thread::sleep_for(1ms);
    gates_.bytesToWrite -= std::ssize(bytes);
    return pipe_->write(bytes);
  }
  void interrupt() override {
    interrupted_ = true;
    pipe_->interrupt();
  }
  std::string close() override { return pipe_->close(); }

 private:
  Gates& gates_;
  std::atomic<bool> interrupted_ = false;
  std::unique_ptr<wire::Pipe> pipe_ = startEngine();
};

qsizetype entriesOf(const QString& folder) {
  return QDir(folder).entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size();
}

bool hasChildren() {
  siginfo_t child{};
  return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool runs(int process) {
  const QByteArray state = readFile(QString("/proc/%1/stat").arg(process));
  return !state.isEmpty() && !state.contains(") Z ");
}

}  // namespace

class TestLink : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  std::unique_ptr<wire::Pipe> engineThatTellsItsProcess() {
    return shell("echo $$ >'" + folder_.filePath("pid").toStdString() + "'; exec \"$0\"");
  }
  int engineProcess() { return readFile(folder_.filePath("pid")).trimmed().toInt(); }

 private Q_SLOTS:
  void whatIsNoEngineIsNamed_data() {
    QTest::addColumn<QString>("script");
    QTest::addColumn<QString>("expected");
    QTest::newRow("missing") << "exec no-such-engine"
                             << "did not start (";
    QTest::newRow("silent") << "exit 3"
                            << "status 3";
    QTest::newRow("older") << "echo kernelscope-engine 0.0.1 protocol 0; cat >/dev/null"
                           << "another version";
    QTest::newRow("in a terminal") << R"("$0" --version | sed 's/$/\r/'; cat >/dev/null)"
                                   << "terminal";
    QTest::newRow("endless") << "exec yes"
                             << "not Kernelscope's protocol";
    QTest::newRow("chatty") << R"("$0" --version; echo Welcome; cat >/dev/null)"
                            << "another program's output";
  }

  void whatIsNoEngineIsNamed() {
    QFETCH(const QString, script);
    QFETCH(const QString, expected);
    const wire::Link link(shell(script.toStdString()), {});
    KS_VERIFY_CONTAINS(errorOf([&] { link.awaitDevices({}); }), expected);
    QVERIFY(!hasChildren());
  }

  void anEngineGivesUpAClientThatAsksWithoutReading() {
    auto [near, far] = wire::pipePair();
    std::string trouble;
    std::jthread engine([&trouble, pipe = std::move(far)] {
      trouble = wire::serve(*pipe);
      pipe->close();
    });
    wire::Channel channel(*near, 60s, wire::kMostFromEngine);
    wire::Parts parts(wire::Role::Client);
    const wire::Bytes ping = wire::encode(wire::message::Ping{}, parts, {});
    channel.sendLine(wire::greeting());
    errorOf([&] {
      for (int count = 0; count < 1'000'000; ++count) channel.sendUrgent(ping);
    });
    near->close();
    engine.join();
    QCOMPARE(trouble, "the other end asks for more than it reads");
  }

  void aLoginScriptMayPrint() {
    Watched watched;
    watched.connect(shell(R"(echo Welcome; printf 'no line break'; exec "$0")"));
    QVERIFY(watched.completes(tourOf(20, {{"steps", 2}})));
  }

  void aKilledEngineLeavesTheBestResult() {
    Watched watched;
    watched.connect(engineThatTellsItsProcess());
    const QSignalSpy lost(&watched.session.engines, &Engines::lost);
    watched.session.runner.start(endlessTour());
    QVERIFY(Watched::await([&] { return static_cast<bool>(watched.log.result); }));
    QVERIFY(engineProcess() > 1 && kill(engineProcess(), SIGKILL) == 0);
    QVERIFY(watched.endsAs(Outcome::Kind::Failed));
    QCOMPARE(watched.log.outcome->lost, Outcome::Loss::Link);
    QVERIFY(isPermutation(watched.log.snapshot<tour::Snapshot>()->order, 200));
    QCOMPARE(lost.size(), 1);
    KS_VERIFY_CONTAINS(lost[0][1].toString(), "signal 9");
    QVERIFY(watched.completes(tourOf(20, {{"steps", 2}})) && !watched.log.location->device.remote);
  }

  void aHungEngineIsGivenUpAndEnded() {
    Watched watched;
    watched.use(std::make_shared<wire::Link>(engineThatTellsItsProcess(),
                                             wire::Link::Options{.remote = true, .patience = 3s}));
    watched.session.runner.start(endlessTour());
    QVERIFY(Watched::await([&] { return static_cast<bool>(watched.log.result); }));
    QVERIFY(engineProcess() > 1 && kill(engineProcess(), SIGSTOP) == 0);
    QVERIFY(watched.endsAs(Outcome::Kind::Failed));
    KS_VERIFY_CONTAINS(watched.log.outcome->message.c_str(), "nothing has come over the link for 3 s");
    QVERIFY(!hasChildren());
  }

  /// The engine is no child here, so nothing but the end of its input tells it to go.
  void anEngineEndsWhenItsClientGoes() {
    Watched watched;
    watched.connect(
        shell("exec 3<&0; setsid \"$0\" <&3 & echo $! >'" + folder_.filePath("pid").toStdString() + "'"));
    watched.session.runner.start(endlessTour());
    QVERIFY(Watched::await([&] { return static_cast<bool>(watched.log.result); }));
    QVERIFY(runs(engineProcess()));
    watched.link->close();
    QVERIFY(Watched::await([&] { return !runs(engineProcess()); }));
  }

  void anInputIsSentWithProgressAndCanBeCancelled() {
    Gates gates;
    Watched watched;
    watched.connect(std::make_unique<GatedPipe>(gates));
    const FilterRequest request{share(noise(8000, 1, 500'000)), {DeviceChoice::parse("cpu")}};
    gates.bytesToWrite = 300'000;
    watched.session.runner.start(request);
    QVERIFY(Watched::await([&] { return watched.log.progress.share > 0; }));
    QCOMPARE(watched.log.progress.stage, "Sending the input");
    watched.session.runner.stop();
    gates.bytesToWrite = std::int64_t{1} << 60;
    QVERIFY(watched.endsAs(Outcome::Kind::Cancelled));
    QVERIFY(watched.link->traffic().sentBytes < 500'000);
    QVERIFY(watched.completes(request) && watched.log.snapshot<filter::Snapshot>()->filtered);
  }

  void aStalledLinkCostsPicturesButNoPointAndNoResult() {
    const TourRequest request = tourOf(100, {{"steps", 100}, {"bound", 0}});
    Watched here;
    Gates gates;
    Watched there;
    there.connect(std::make_unique<GatedPipe>(gates));
    gates.reading = false;
    there.session.runner.start(request);
    QVERIFY(here.completes(request) && !there.log.outcome);
    gates.reading = true;
    QVERIFY(there.endsAs(Outcome::Kind::Done));
    QCOMPARE(there.log.curve.as<tour::CurvePoint>().size(), here.log.curve.as<tour::CurvePoint>().size());
    QCOMPARE(there.log.snapshot<tour::Snapshot>()->order, here.log.snapshot<tour::Snapshot>()->order);
  }

  void runsThatReplaceEachOtherDoNotMix() {
    Watched watched;
    watched.connect();
    for (int cities = 20; cities < 80; ++cities) {
      watched.session.runner.start(tourOf(cities, {{"seconds", 1e6}}));
      QTest::qWait(cities % 7);
      const auto best = watched.log.snapshot<tour::Snapshot>();
      QVERIFY(!best || isPermutation(best->order, cities));
    }
    QVERIFY(watched.completes(tourOf(19, {{"steps", 2}})) && watched.link->open());
  }

  /// A third of the links are dropped at once, a third in the midst of a run, and a third after it.
  void aThousandLinksLeaveNothingBehind() {
    Watched watched;
    const TourRequest request = tourOf(12, {{"steps", 1}, {"bound", 0}});
    const auto cycles = [&](int count) {
      for (int cycle = 0; cycle < count; ++cycle) {
        watched.connect();
        QSignalSpy updated(&watched.session.runner, &Runner::updated);
        QSignalSpy finished(&watched.session.runner, &Runner::finished);
        watched.session.runner.start(request, cycle % 3 == 1);
        if (cycle % 3 != 0) QVERIFY((cycle % 3 == 1 ? updated : finished).wait(60'000));
        watched.session.engines.leave();
        QVERIFY(!finished.isEmpty() || finished.wait(60'000));
      }
      QVERIFY(Watched::await([] { return !hasChildren(); }));
      QTest::qWait(100);  // for the last link's thread to say that it has ended
    };
    const auto held = [] { return std::array{entriesOf("/proc/self/fd"), entriesOf("/proc/self/task")}; };
    cycles(30);
    const auto before = held();
    const std::size_t heapBefore = platform::holdings().heapBytes.value();
    cycles(kSanitized ? 60 : 1000);
    QTRY_COMPARE(held(), before);
    QVERIFY2(platform::holdings().heapBytes.value() < heapBefore + 50'000,
             qPrintable(
                 QString("%1 bytes, after %2").arg(platform::holdings().heapBytes.value()).arg(heapBefore)));
  }
};

KS_GUILESS_SUITE(TestLink)
#include "test_link.moc"
