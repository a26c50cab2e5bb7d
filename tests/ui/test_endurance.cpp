// The window under faults, and under a user who does anything at all.

#include <QApplication>
#include <QFileDialog>
#include <QMenu>
#include <QPushButton>
#include <QSignalSpy>
#include <QSlider>
#include <QToolButton>

#include "app/cli/flags.h"
#include "gpu/runtime/random.h"
#include "gpu/tour/samples.h"
#include "tests/ui/window_driver.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

class TestEndurance : public QObject, WindowDriver {
  Q_OBJECT

  static constexpr const char* kOffer = "Go on with the CPU";

  Random random_{0};
  QStringList files_;

  template <class List>
  auto anyOf(const List& list) {
    return list[random_.below(static_cast<int>(list.size()))];
  }

  QPoint anywhereIn(const QWidget& widget) {
    return {random_.below(std::max(1, widget.width())), random_.below(std::max(1, widget.height()))};
  }

  /// One that a user could reach; null if there is none.
  template <class Widget>
  Widget* anyShown(QWidget& within) {
    QList<Widget*> widgets = within.findChildren<Widget*>();
    widgets.removeIf([](const Widget* widget) { return !widget->isVisible() || !widget->isEnabled(); });
    return widgets.empty() ? nullptr : anyOf(widgets);
  }

  static void note(const char* verb, const QString& what) {
    if (qEnvironmentVariableIsSet("KERNELSCOPE_WALK")) qInfo("%s %s", verb, qPrintable(what));
  }

  void chooseAnyAction() {
    QList<QAction*> actions;
    for (const QMenu* menu : window->findChildren<QMenu*>()) actions += menu->actions();
    actions.removeIf([](const QAction* action) {
      return !action->isEnabled() || !action->isVisible() || action->isSeparator() ||
             action->menu() != nullptr;
    });
    QAction* action = anyOf(actions);
    note("choose", action->text());
    action->trigger();
  }

  void workAnyControl(QWidget& within) {
    const int kind = random_.below(5);
    if (auto* picker = anyShown<QComboBox>(within); kind == 0 && picker != nullptr) {
      note("pick in", picker->objectName());
      QTest::keyClick(picker, anyOf(std::array{Qt::Key_Up, Qt::Key_Down, Qt::Key_End, Qt::Key_Home}));
    } else if (auto* field = anyShown<QLineEdit>(within); kind == 1 && field != nullptr) {
      const QString text = anyOf(std::array{"", "0", "1", "2", "7", "0.5", "-3", "1e99", "abc"});
      note("type", text + " in " + field->objectName());
      field->selectAll();
      QTest::keyClicks(field, text);
      QTest::keyClick(field, Qt::Key_Return);
    } else if (auto* tabs = anyShown<QTabBar>(within); kind == 2 && tabs != nullptr) {
      note("click tabs", tabs->objectName());
      QTest::mouseClick(tabs, Qt::LeftButton, {}, anywhereIn(*tabs));
    } else if (auto* button = anyShown<QAbstractButton>(within)) {
      note("click", button->text() + button->objectName());
      button->click();
    }
  }

  /// Through the window system, so that Qt finds the widget and copes if that goes away.
  void useTheMouse() {
    QWindow* handle = window->windowHandle();
    const QPoint from = anywhereIn(*window);
    const QPoint to = random_.below(2) == 0 ? from : anywhereIn(*window);
    const Qt::MouseButton button = random_.below(5) == 0 ? Qt::RightButton : Qt::LeftButton;
    note("drag", QString("%1,%2 to %3,%4").arg(from.x()).arg(from.y()).arg(to.x()).arg(to.y()));
    QTest::mousePress(handle, button, {}, from);
    QTest::mouseMove(handle, to);
    QTest::mouseRelease(handle, button, {}, to);
  }

  /// Opens one of our files, or saves into our folder.
  void answerFileDialog(QFileDialog& dialog) {
    if (random_.below(4) == 0) return dialog.reject();
    const bool saving = dialog.acceptMode() == QFileDialog::AcceptSave;
    const QString path =
        saving ? folder.filePath(QString("saved%1").arg(random_.below(1'000'000))) : anyOf(files_);
    note("name", path);
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(dialog.fileMode() == QFileDialog::Directory ? folder.path() : path);
    QTest::keyClick(name, Qt::Key_Return);
  }

  /// A dialog that is open comes first. Returns whether there was one.
  bool answerAnyDialog() {
    QWidget* modal = QApplication::activeModalWidget();
    if (auto* files = qobject_cast<QFileDialog*>(modal)) {
      answerFileDialog(*files);
    } else if (modal != nullptr && (modal->objectName() == "serverDialog" || random_.below(4) == 0)) {
      modal->close();  // what the walk types must never become a host or a command
    } else if (modal != nullptr) {
      workAnyControl(*modal);
    }
    return modal != nullptr;
  }

  void doAnything() {
    const int kind = random_.below(100);
    if (kind < 30) {
      chooseAnyAction();
    } else if (kind < 55) {
      workAnyControl(*window);
    } else if (kind < 70) {
      useTheMouse();
    } else if (kind < 85) {
      const Qt::Key key = anyOf(std::array{Qt::Key_F5, Qt::Key_F5, Qt::Key_Escape, Qt::Key_Space, Qt::Key_Tab,
                                           Qt::Key_Delete, Qt::Key_Left, Qt::Key_Right, Qt::Key_PageDown});
      note("press", QKeySequence(key).toString());
      press(key);
    } else if (kind < 96) {
      const QString path = anyOf(files_);
      note("open", path);
      window->files().openFile(path);
    } else if (kind < 98) {
      note("resize", "");
      window->resize(900 + random_.below(900), 560 + random_.below(500));
    } else {
      note("close", "in mid-run");
      reopen();
    }
  }

  void reopen() {
    window.reset();
    session->runner.abandon();
    session->loader.abandon();
    QVERIFY(eventually([&] { return session->ledger.entries().empty(); }));
    openWindow();
  }

  bool failsOnce() {
    const Fault fault(Operation::Launch, 1);
    const int before = finished;
    if (state() == State::Idle) press(Qt::Key_F5);
    return idleAfter(before + 1) && fault.struck();
  }

 private Q_SLOTS:
  /// The walk presses Play too, which nobody should have to hear.
  void initTestCase() { qputenv("PULSE_SERVER", "unix:" + folder.filePath("silence").toUtf8()); }
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void aTourGoesOnFromItsBestAfterTheDeviceFails() {
    QVERIFY(openTour({{"seconds", 1000}, {"bound", 0}}));
    const auto cities = lastRequest.problem;
    QVERIFY(failsOnce());
    KS_VERIFY_CONTAINS(label("errorText"), "the device failed");
    const std::vector<int> best = canvas().tour()->order;
    photograph("device_failed");

    click(kOffer);
    QCOMPARE(state(), State::Running);
    QCOMPARE(lastRequest.problem, cities);
    QCOMPARE(lastRequest.startOrder, best);
    QCOMPARE(lastRequest.settings.device.kind, DeviceChoice::Kind::Cpu);
    QCOMPARE(label("errorText"), "");
  }

  void theOtherWorkbenchesStartAgainOnTheCpu() {
    for (const LoadRequest& source :
         {LoadRequest{writeWav(folder, "noise.wav", noise(8000, 1, 8000))}, LoadRequest{.sample = "moons"}}) {
      window->files().open(source);
      QVERIFY(idleAfter(finished + 1));
      QVERIFY(eventually([&] { return !window->stage().busy(); }));
      QVERIFY(failsOnce());
      std::optional<Outcome> outcome;
      const QObject listener;
      connect(&session->runner, &Runner::finished, &listener, [&](const Outcome& end) { outcome = end; });
      click(kOffer);
      QVERIFY(eventually([&] { return outcome.has_value(); }));
      QCOMPARE(outcome->kind, Outcome::Kind::Done);
    }
  }

  void aRaceIsRunAgainAfterTheCardIsLost() {
    QVERIFY(openTour({{"steps", 2}, {"bound", 0}}, 50) && idleAfter(1));
    const QSignalSpy started(&session->runner, &Runner::started);
    const Fault fault(Operation::Launch, 1, Fault::Kind::DeviceLost);
    window->lab().panel()->controls().race->trigger();
    QVERIFY(eventually([&] { return started.size() == 2; }));
    QVERIFY(started[1][0].value<Request>().as<RaceRequest>() != nullptr);
  }

  void aRandomWalkNeitherCrashesNorHangs() {
    // KERNELSCOPE_WALK=SEED,STEPS takes another walk, and lists its steps.
    const QStringList walk = qEnvironmentVariable("KERNELSCOPE_WALK", "1,150").split(',');
    random_ = Random(walk.value(0).toULongLong());
    files_ = {writeFile(folder, "towns.csv", "name,lat,lon\nA,1,2\nB,3,1\nC,5,5\nD,2,7\nE,0,4\n"),
              writeFile(folder, "one.csv", "x,y\n1,2\n"),
              writeFile(folder, "labelled.dat", "2\n0 0 a\n0 1 a\n1 0 a\n5 5 b\n5 6 b\n6 5 b\n"),
              writeFile(folder, "broken.tsp", "DIMENSION: 5\nNODE_COORD_SECTION\n1 x"),
              writeWav(folder, "noise.wav", noise(16'000, 2, 20'000)),
              folder.filePath("missing")};
    QTimer closer;  // menus, and a file dialog's complaints, wait in event loops of their own
    connect(&closer, &QTimer::timeout, this, [] {
      if (QWidget* popup = QApplication::activePopupWidget()) popup->close();
      QWidget* modal = QApplication::activeModalWidget();
      if (modal != nullptr && qobject_cast<QFileDialog*>(modal->parentWidget()) != nullptr) modal->close();
    });
    closer.start(20);

    window->files().open({.options = citiesOption(200)});
    for (int step = 0; step < walk.value(1).toInt() && !QTest::currentTestFailed(); ++step) {
      if (!window->isVisible()) reopen();
      if (!answerAnyDialog()) doAnything();
      QTest::qWait(anyOf(std::array{0, 0, 1, 10, 40}));
    }

    // After all that, the same threads still do a job, and have let go of everything else.
    window.reset();
    std::optional<Outcome> outcome;
    const RunId last = session->runner.start(TourRequest{
        std::make_shared<const tour::Problem>(tour::makeSample("uniform", 30)), {.values = {{"steps", 2}}}});
    connect(&session->runner, &Runner::finished, &closer, [&](const Outcome& end) { outcome = end; });
    QVERIFY(eventually([&] { return outcome && session->ledger.entries().empty(); }));
    QCOMPARE(outcome->id, last);
    QCOMPARE(outcome->kind, Outcome::Kind::Done);
  }
};

KS_SUITE(TestEndurance)
#include "test_endurance.moc"
