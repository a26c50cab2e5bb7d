// Connecting from the window, and working there.

#include <QJsonArray>
#include <QMenu>
#include <QPushButton>
#include <QSignalSpy>

#include "app/shell/autosave.h"
#include "gpu/runtime/faults.h"
#include "tests/support/ssh_server.h"
#include "tests/support/system.h"
#include "tests/ui/server_driver.h"
#include "ui/common/track.h"
#include "ui/profile/memory_view.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

class TestServerWindow : public QObject, ServerDriver {
  Q_OBJECT

  ui::LabPanel& lab() { return *window->lab().panel(); }
  bool isDefault(const char* button) { return find<QPushButton>(button).isDefault(); }

  QStringList ceilingsShown() {
    lab().setView(ui::LabView::Roofline);
    settled();
    QStringList labels;
    const RunRecordPointer run = window->stage().recorder().take(tourWorkbench(), Slot::Run);
    for (const lab::Ceilings& each : run->ceilings) labels << QString::fromStdString(each.device.label());
    return labels;
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void aTourMovesToTheServerAndBack() {
    QVERIFY(openTour({{"seconds", 1000}, {"bound", 0}}) && runsOn(false));
    const auto cities = lastRequest.problem;
    QVERIFY(!find<QAction>("disconnectServer").isEnabled() && !find("serverLine").isVisible());

    QVERIFY(connectToEngine() && runsOn(true));
    QCOMPARE(state(), State::Running);
    QCOMPARE(lastRequest.problem, cities);
    QVERIFY(isPermutation(lastRequest.startOrder, 300));
    QVERIFY(
        eventually([&] { return label("serverLine").contains(QRegularExpression("zqserver.* · .* ms$")); }));
    QVERIFY(line("deviceLine").contains("remote"));
    QVERIFY(!ui::Throttle::thrifty());
    QVERIFY(eventually([&] { return window->lab().heldBytes() > 0 && session->ledger.liveBytes() == 0; }));
    lab().setView(ui::LabView::Memory);
    photographBoth("server-running");

    click("pauseButton");
    choose("disconnectServer");
    QVERIFY(eventually([&] { return state() == State::Paused; }));
    click("pauseButton");
    QVERIFY(runsOn(false));
    QVERIFY(!find("serverLine").isVisible() && !find("serverText").isVisible());
    QCOMPARE(label("errorText"), "");
  }

  void citiesAreEditedAndReheatedThere() {
    QVERIFY(connectToEngine() && finish({.options = citiesOption(40)}, {{"steps", 20}}));
    const double cold = canvas().tour()->length;
    auto& heat = find<ui::Track>("heat");
    QTest::mousePress(&heat, Qt::LeftButton, {}, heat.pointOf(1));
    QVERIFY(eventually([&] {
      const std::vector<double>& chains = canvas().tour()->chainLengths;
      return !chains.empty() && chains.front() > 1.2 * cold;
    }));
    QTest::mouseRelease(&heat, Qt::LeftButton, {}, heat.pointOf(1));
    QVERIFY(idleAfter(2));

    click("editButton");
    clickMap(at(0), Qt::RightButton);
    QVERIFY(idleAfter(3) && runsOn(true));
    QVERIFY(isPermutation(canvas().tour()->order, 39));
  }

  void audioIsFilteredAndExportedThere() {
    const QString path = writeWav(folder, "noise.wav", noise(8000, 2, 20'000));
    const auto exportTo = [this](const QString& name) {
      click("exportAudioButton");
      click("exportDither");
      click("startExport");
      answerDialog(folder.filePath(name));
      QVERIFY(eventually([&] { return label("exportReport").startsWith("Wrote"); }));
      click("exportDither");
      click("closeExport");
    };
    QVERIFY(finish({path}));
    exportTo("here");
    QVERIFY(connectToEngine() && finish({path}) && runsOn(true));
    {
      const Fault nothingRunsHere(Operation::Launch, 1, Fault::Kind::DeviceLost);
      exportTo("there");
    }
    QVERIFY(readFile(folder.filePath("there.wav")) == readFile(folder.filePath("here.wav")));
  }

  void trainingKeepsItsPaceThere() {
    QVERIFY(connectToEngine() && finish({.sample = "blobs"}, {{"epochs", 2}}));
    auto& pace = find<ui::Track>("pace");
    QTest::keyClick(&pace, Qt::Key_Home);
    type("epochs", "50");
    click("runButton");
    QVERIFY(runsOn(true));
    QCOMPARE(state(), State::Running);
    QTest::keyClick(&pace, Qt::Key_End);
    QVERIFY(idleAfter(2));
    QCOMPARE(log().outcome->kind, Outcome::Kind::Done);
    choose("timeLadder");
    QVERIFY(idleAfter(3));
    QVERIFY(classifiers().latest().snapshot<lvq::Ladder>()->rungs.front().device.remote);
    photographBoth("server-ladder");
  }

  void aRaceRunsThere() {
    QVERIFY(connectToEngine() && finish({writeWav(folder, "short.wav", noise(8000, 1, 2000))}));
    lab().controls().race->trigger();
    QVERIFY(idleAfter(2));
    const RunRecordPointer race = window->stage().recorder().take(filterWorkbench(), Slot::Race);
    QVERIFY(race->location()->cpu.remote && race->outcome->kind == Outcome::Kind::Done);
    photographBoth("server-race");
  }

  void eachMachineHasItsOwnCeilings() {
    QVERIFY(connectToEngine() && finish({.options = citiesOption(40)}, {{"steps", 2}}));
    const QStringList there = ceilingsShown();
    KS_VERIFY_CONTAINS(there.value(0), "remote");
    choose("disconnectServer");
    QCOMPARE(ceilingsShown(), there);
    lab().controls().close->trigger();
    QVERIFY(finish({.options = citiesOption(41)}, {{"steps", 2}}));
    QVERIFY(window->stage().recorder().take(tourWorkbench(), Slot::Run)->ceilings.empty());
  }

  void aLessonRunsThere() {
    QVERIFY(connectToEngine());
    window->files().openLesson(writeFile(folder, "my.lesson",
                                         "kernelscope lesson 1\ntitle T\nstep One\nload sample moons\n"
                                         "set epochs 3\nrun until epoch 1\n"));
    QVERIFY(eventually([&] { return !window->lessons().busy(); }) && runsOn(true));
    QCOMPARE(label("errorText"), "");
    QCOMPARE(state(), State::Paused);
  }

  void aFailureStaysInTheDialogAsPlainText() {
    KS_SKIP_ON_WINDOWS("its command is for sh");
    enter("Command", "echo '<b>no</b> such queue' >&2; exit 1");
    QVERIFY(asks("<b>no</b> such queue"));
    QVERIFY(find("serverName").isEnabled() && isDefault("serverNext"));
    photographBoth("dialog-failed", &find("serverDialog"));
    click("serverCancel");
    QVERIFY(!session->engines.server() && window->servers().recent().isEmpty());
  }

  void aWaitInAQueueIsCancelledWhileTheRunGoesOn() {
    QVERIFY(openTour({{"seconds", 1000}, {"bound", 0}}, 50));
    enter("Command", "exec sleep 600");
    QVERIFY(eventually([&] { return line("serverStage") == "Waiting for the engine"; }));
    photographBoth("dialog-waiting", &find("serverDialog"));
    click("serverCancel");
    QVERIFY(!find("serverDialog").isVisible() && !session->engines.server());
    QVERIFY(finished == 0 && state() == State::Running);
  }

  void serversAreRememberedButNotConnectedTo() {
    const QString settings = folder.filePath("settings");
    {
      const Autosave autosave(*window, settings, false, false);
      QVERIFY(connectToEngine());
    }
    closeWindow();
    openWindow();
    const Autosave autosave(*window, settings, false, false);
    QVERIFY(window->findChild<QDialog*>("serverDialog") == nullptr && !session->engines.server());
    find<QMenu>("recentServers").actions().front()->trigger();
    QVERIFY(connected());
    QCOMPARE(session->engines.server()->command, engineCommand());
    QCOMPARE(window->servers().recent().size(), 1);
    find<QMenu>("recentServers").actions().back()->trigger();
    QVERIFY(!readFile(settings + "/settings.json").contains(kName));
  }

  void sshsQuestionsAreAskedInTheDialog() {
#ifdef Q_OS_WIN
    QSKIP("the tests' sshd is for Linux; .ci/try-windows answers a question");
#else
    KS_SKIP_WITHOUT_SSHD();
    SshServer server;
    server.reset();
    const QByteArray knownHosts = readFile(server.path("known_hosts"));
    choose("connectServer");
    photographBoth("dialog-empty", &find("serverDialog"));
    enter("Host", "stranger");
    QVERIFY(asks("SHA256:") && isDefault("serverCancel"));
    photographBoth("dialog-key", &find("serverDialog"));
    QTest::keyClick(&find("serverDialog"), Qt::Key_Return);
    QVERIFY(!find("serverDialog").isVisible());
    QCOMPARE(readFile(server.path("known_hosts")), knownHosts);

    enter("Host", "guarded");
    QVERIFY(asks("password"));
    QCOMPARE(find<QLineEdit>("serverSecret").echoMode(), QLineEdit::Password);
    type("serverSecret", SshServer::kSecret);
    photographBoth("dialog-password", &find("serverDialog"));
    QTest::keyClick(&find("serverSecret"), Qt::Key_Return);
    QCOMPARE(find<QLineEdit>("serverSecret").text(), "");
    QVERIFY(asks("copied") && isDefault("serverCancel") && server.cached().isEmpty());
    photographBoth("dialog-copy", &find("serverDialog"));
    click("serverNext");
    QVERIFY(connected() && finish({.options = citiesOption(40)}, {{"steps", 2}}) && runsOn(true));
    QVERIFY(label("serverLine").startsWith("guarded · "));
    photographBoth("server-ssh");
    choose("disconnectServer");
#endif
  }
};

KS_SUITE(TestServerWindow)
#include "test_server_window.moc"
