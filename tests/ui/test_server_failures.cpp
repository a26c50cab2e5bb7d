// What the window does when it loses a server or a card, and what its files say of either.

#include <QDirIterator>
#include <thread>

#include "app/storage/recording.h"
#include "gpu/runtime/faults.h"
#include "gpu/wire/server.h"
#include "tests/support/program.h"
#include "tests/ui/server_driver.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

/// Ends the stream both ways in place of a write, once `left` more have been made. A frame is one write.
class CutPipe final : public wire::Pipe {
 public:
  CutPipe(std::unique_ptr<wire::Pipe> pipe, std::atomic<int>& left) : pipe_(std::move(pipe)), left_(left) {}

  std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) override {
    return pipe_->read(bytes, patience);
  }
  bool write(std::span<const std::byte> bytes) override {
    if (left_-- > 0) return pipe_->write(bytes);
    pipe_->interrupt();
    return false;
  }
  void interrupt() override { pipe_->interrupt(); }
  std::string close() override { return pipe_->close(); }

 private:
  std::unique_ptr<wire::Pipe> pipe_;
  std::atomic<int>& left_;
};

const Values kEndless{{"seconds", 1000}, {"bound", 0}};

}  // namespace

class TestServerFailures : public QObject, ServerDriver {
  Q_OBJECT

  std::atomic<int> writesLeft_;
  std::jthread engine_;

  void connectThroughCut(bool enginesEnd) {
    writesLeft_ = 1 << 30;
    auto [near, far] = wire::pipePair();
    std::unique_ptr<wire::Pipe>& cut = enginesEnd ? far : near;
    cut = std::make_unique<CutPipe>(std::move(cut), writesLeft_);
    engine_ = std::jthread([pipe = std::move(far)] {
      wire::serve(*pipe);
      pipe->close();
    });
    const auto link = session->engines.link(std::move(near));
    link->awaitDevices({});
    session->engines.use({kName}, link);
  }

  /// The window's run loses its device, once the engine has been set up.
  bool loseCard() {
    const Fault fault(Operation::Launch, 1, Fault::Kind::DeviceLost);
    const int before = finished;
    return eventually([&] { return finished > before; }) && fault.struck();
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() {
    closeWindow();
    engine_ = {};
  }

  void aTourGoesOnFromItsBest_data() {
    QTest::addColumn<QString>("button");
    for (const char* button : {"Reconnect", "Go On Here"}) QTest::newRow(button) << button;
  }

  void aTourGoesOnFromItsBest() {
    QFETCH(const QString, button);
    QVERIFY(connectToEngine() && openTour(kEndless) && runsOn(true));
    const auto cities = lastRequest.problem;
    killEngine();
    QVERIFY(toldOfLoss());
    KS_VERIFY_CONTAINS(label("serverText"), "Connection to zqserver closed");
    QVERIFY(!find("errorText").isVisible() && !find("serverLine").isVisible());
    const std::vector<int> best = canvas().tour()->order;
    photographBoth("server-lost");

    click(button);
    QVERIFY(eventually([&] { return state() == State::Running; }) && runsOn(button == "Reconnect"));
    QCOMPARE(lastRequest.problem, cities);
    QCOMPARE(lastRequest.startOrder, best);
    QVERIFY(!find("serverText").isVisible());
  }

  void aLossWhileIdleStartsNothing() {
    QVERIFY(connectToEngine() && finish({.sample = "moons"}, {{"epochs", 2}}));
    killEngine();
    QVERIFY(toldOfLoss() && classifiers().page()->model());
    click("Reconnect");
    QVERIFY(connected() && settled());
    QCOMPARE(finished, 1);
    click("runButton");
    QVERIFY(runsOn(true));
  }

  void theStreamIsCutAtEveryMessage_data() {
    QTest::addColumn<bool>("enginesEnd");
    QTest::newRow("the client's") << false;
    QTest::newRow("the engine's") << true;
  }

  void theStreamIsCutAtEveryMessage() {
    QFETCH(const bool, enginesEnd);
    QVERIFY(finish({.options = citiesOption(20)}, {{"steps", 3}, {"bound", 0}}));
    int cuts = 0;
    for (bool whole = false; !whole; ++cuts) {
      connectThroughCut(enginesEnd);
      QVERIFY(eventually([&] { return window->stage().devices() != nullptr; }));
      const int before = finished;
      writesLeft_ = cuts;
      click("runButton");
      QVERIFY(idleAfter(before + 1));
      whole = log().outcome->kind == Outcome::Kind::Done;
      if (whole) {
        choose("disconnectServer");
      } else {
        QVERIFY(toldOfLoss());
        KS_VERIFY_CONTAINS(label("serverText"), "The link to zqserver was lost. ");
        QCOMPARE(problem().size(), 20);
        click("Go On Here");
        QVERIFY(idleAfter(before + 2) && runsOn(false));
        QCOMPARE(log().outcome->kind, Outcome::Kind::Done);
      }
      QVERIFY(isPermutation(canvas().tour()->order, 20));
    }
    QVERIFY2(cuts > 2, qPrintable(QString::number(cuts)));
  }

  void aLostCardIsTakenUpInAChildEngine() {
    QVERIFY(openTour(kEndless));
    const auto cities = lastRequest.problem;
    QVERIFY(loseCard());
    QVERIFY(eventually([&] { return state() == State::Running; }) && runsOn(false));
    QCOMPARE(lastRequest.problem, cities);
    QVERIFY(isPermutation(lastRequest.startOrder, 300));
    KS_VERIFY_CONTAINS(label("errorText"), "run has gone on");
    QVERIFY(eventually([&] { return window->lab().heldBytes() > 0 && session->ledger.liveBytes() == 0; }));
    photographBoth("card-lost");
  }

  /// Runs on the CPU stay in this process, where the fault strikes again.
  void aSecondLossOffersTheCpu() {
    pick("device", "CPU");
    QVERIFY(finish({.sample = "moons"}, {{"epochs", 2}}));
    pick("device", "CPU");
    {
      const Fault fault(Operation::Launch, 1, Fault::Kind::DeviceLost);
      click("runButton");
      QVERIFY(idleAfter(3));
    }
    QVERIFY(find("Go on with the CPU").isVisible());
    QCOMPARE(finished, 3);
  }

  void noFileNamesTheServer() {
    const auto inFigure = [this](const QString& panel = "window") {
      return window->stage().figure(
          {panel, ui::FigureFormat::Svg, {{1280, 720}, 1, window->stage().caption()}});
    };
    QVERIFY(connectToEngine());
    const QString recording = folder.filePath("run.ksrec");
    window->stage().recorder().startRecording(recording);
    QVERIFY(openTour(kEndless, 30) && runsOn(true));
    QVERIFY(label("serverLine").contains(kName));
    QByteArray all = inFigure();
    QVERIFY(all.contains("remote") && all.contains("Engine memory"));
    KS_VERIFY_CONTAINS(errorOf([&] { inFigure("serverLine"); }), "kept out of figures");
    KS_VERIFY_CONTAINS(errorOf([&] { window->stage().draw("serverLine", {}); }), "kept out of figures");

    killEngine();
    QVERIFY(toldOfLoss() && label("serverText").contains(kName));
    KS_VERIFY_CONTAINS(errorOf([&] { inFigure("serverText"); }), "kept out of figures");
    all += inFigure() + Documents::bytesOf(window->stage().capture(), folder.filePath("w"), Samples::Whole);
    const QByteArray png =
        window->stage().figure({.style = {{1280, 720}, 1}, .cargo = FigureOrder::Cargo::Data});
    all += QImage::fromData(png).text().toUtf8();
    window->stage().recorder().finishRecording({});
    Reading reading{recording};
    Workspace recorded;
    recorded.bench(tourWorkbench())[Slot::Run] = readRecording(reading).takes.front();
    all += writeWorkspace(recorded, folder.filePath("w"), Samples::Whole);
    choose("addStep");
    window->lessons().save(folder.filePath("mine.lesson"));
    all += readFile(folder.filePath("mine.lesson"));
    QVERIFY(all.contains("the link to the server was lost") && all.contains("kernelscope lesson 1"));
    QVERIFY(!all.contains(kName));
  }

  void noCommandsOutputNamesTheServer() {
    const QTemporaryDir out;
    const QString lesson =
        writeFile(folder, "my.lesson",
                  "kernelscope lesson 1\ntitle T\nstep One\nload sample moons\nset epochs 2\n"
                  "run\n> On {device}.\nfigure whole of window\n");
    for (const QStringList& call :
         {QStringList{"lesson", lesson, "--out", "handout"},
          QString("tour --cities 30 --steps 2 --trace t.json --workspace w.kswork --figure f.svg")
              .split(' ')}) {
      const Result result = kernelscope(call + QStringList{"--engine", engineCommand()}, out.path());
      QVERIFY2(result.status == 0, qPrintable(result.err));
    }
    for (const char* name : {"t.json", "w.kswork", "f.svg"})
      QVERIFY(readFile(out.filePath(name)).contains("remote"));
    for (QDirIterator files(out.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
      const QString path = files.next();
      QVERIFY2(!readFile(path).contains(kName) && !QImage(path).text().contains(kName), qPrintable(path));
    }
  }

  void aWorkspaceCannotAskForAServer() {
    QVERIFY(finish({.options = citiesOption(20)}, {{"steps", 2}}));
    Workspace workspace = window->stage().capture();
    const QJsonArray servers{QJsonObject{{"command", engineCommand()}}};
    workspace.layout["servers"] = servers;
    workspace.bench(tourWorkbench()).view["controls"] =
        QJsonObject{{"connectServer", true}, {"serverRoute", "Command"}};
    window->stage().restore(workspace);
    QVERIFY(settled());
    QVERIFY(window->findChild<QDialog*>("serverDialog") == nullptr && window->servers().recent().isEmpty());
  }
};

KS_SUITE(TestServerFailures)
#include "test_server_failures.moc"
