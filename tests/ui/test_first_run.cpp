// What a new user meets: the start page, the replay bar, the figure dialog, and help and keys for every
// control.

#include <QPushButton>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTextDocumentFragment>

#include "app/warps/workbench.h"
#include "gpu/filter/samples.h"
#include "gpu/lvq/samples.h"
#include "gpu/tour/samples.h"
#include "tests/ui/window_driver.h"
#include "ui/common/keyboard_guide.h"
#include "ui/filter/design_view.h"
#include "ui/teach/figure_dialog.h"
#include "ui/teach/replay_bar.h"
#include "ui/teach/start_page.h"
#include "ui/teach/thumbnails.h"
#include "ui/warps/warps_page.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;
using ui::FigureDialog;

namespace {

template <class Widget = QWidget>
Widget& part(const QWidget& owner, const QString& name) {
  auto* widget = findWidget<Widget>(owner, name);
  if (widget == nullptr) qFatal("there is no '%s'", qPrintable(name));
  return *widget;
}

void clickOn(const QWidget& owner, const QString& name) {
  QTest::mouseClick(&part(owner, name), Qt::LeftButton);
}

QString focused() {
  return QApplication::focusWidget() == nullptr ? "" : QApplication::focusWidget()->objectName();
}

QString plain(const QString& tip) {
  return QTextDocumentFragment::fromHtml(tip).toPlainText();
}

int inkIn(const QImage& image, const QRect& box) {
  int count = 0;
  for (int y = box.top(); y <= box.bottom(); ++y)
    for (int x = box.left(); x <= box.right(); ++x) count += qAlpha(image.pixel(x, y)) > 100 ? 1 : 0;
  return count;
}

bool isField(const QWidget& widget) {
  const bool inner =
      widget.inherits("QScrollBar") || widget.parent()->inherits("QTabBar") || widget.focusProxy() != nullptr;
  return !inner && std::ranges::any_of(std::array{"QAbstractButton", "QComboBox", "QLineEdit",
                                                  "QAbstractSpinBox", "QAbstractSlider"},
                                       [&](const char* kind) { return widget.inherits(kind); });
}

bool isControl(const QWidget& widget) {
  return isField(widget) || (widget.focusPolicy() != Qt::NoFocus && widget.focusProxy() == nullptr &&
                             !widget.inherits("QLabel"));
}

QString helpMissingFrom(const QWidget& control) {
  const auto* button = qobject_cast<const QAbstractButton*>(&control);
  const QString name =
      control.accessibleName().isEmpty() && button != nullptr ? button->text() : control.accessibleName();
  if (name.isEmpty()) return "an accessible name";
  if (const auto* tabs = qobject_cast<const QTabBar*>(&control)) {
    for (int tab = 0; tab < tabs->count(); ++tab)
      if (plain(tabs->tabToolTip(tab)).size() <= tabs->tabText(tab).size()) return "a tooltip on each tab";
    return {};
  }
  if (!isField(control) && !control.accessibleDescription().isEmpty()) return {};
  const bool tile = control.objectName().startsWith("tile.");
  const QString tip = plain(control.toolTip());
  return tip.isEmpty() || (tip == name && !tile) ? "a tooltip" : "";
}

/// Presses Tab until the focus has been all the way round.
QSet<const QWidget*> tabRound(QWidget& window) {
  QSet<const QWidget*> reached;
  QTest::keyClick(window.windowHandle(), Qt::Key_Tab);
  while (!reached.contains(window.focusWidget())) {
    reached << window.focusWidget();
    QTest::keyClick(window.windowHandle(), Qt::Key_Tab);
  }
  return reached;
}

/// Of the controls that are shown.
QStringList faultsIn(QWidget& window) {
  QStringList faults;
  const QSet<const QWidget*> reached = tabRound(window);
  for (const QWidget* control : ui::inReadingOrder(window, isControl)) {
    const QString who = QString("%1 '%2' ").arg(control->metaObject()->className(), control->objectName());
    if (const QString missing = helpMissingFrom(*control); !missing.isEmpty())
      faults << who + "lacks " + missing;
    // The arrows go through a group of buttons, and Tab stops at only one of them.
    const auto* button = qobject_cast<const QAbstractButton*>(control);
    const bool grouped = button != nullptr && button->group() != nullptr &&
                         std::ranges::any_of(button->group()->buttons(),
                                             [&](const QWidget* each) { return reached.contains(each); });
    if (control->isEnabled() && !grouped && !reached.contains(control))
      faults << who + "is out of Tab's reach";
  }
  return faults;
}

}  // namespace

class TestFirstRun : public QObject, WindowDriver {
  Q_OBJECT

  bool runBriefly(const Workbench* workbench) {
    const int before = finished;
    if (workbench == tourWorkbench())
      window->files().open({.options = citiesOption(100)}, Settings{.values = {{"steps", 4}}});
    if (workbench == filterWorkbench()) window->files().open({.sample = "impulse", .workbench = workbench});
    if (workbench == lvqWorkbench())
      window->files().open({.sample = "blobs", .workbench = workbench}, Settings{.values = {{"epochs", 1}}});
    if (workbench == warpsWorkbench()) window->files().open({.workbench = workbench});
    return idleAfter(before + 1) && eventually([&] { return !window->stage().busy(); });
  }

  bool tabTo(const QString& name) {
    for (int presses = 0; presses < 100 && (presses == 0 || focused() != name); ++presses) press(Qt::Key_Tab);
    return focused() == name;
  }

  QAction* menuEntry(const QString& title) {
    auto& menu = find<QMenu>("controlsMenu");
    Q_EMIT menu.aboutToShow();
    for (QAction* entry : menu.actions())
      if (entry->text() == title) return entry;
    return nullptr;
  }

  void look(const QString& name, QWidget& widget) {
    if (!qEnvironmentVariableIsSet("KERNELSCOPE_SHOTS")) return;
    for (const bool dark : {true, false}) {
      ui::setDarkTheme(dark);
      QTest::qWait(50);
      photograph(name + (dark ? "-dark" : ""), &widget);
    }
  }

  static bool bringUp(QWidget& widget) {
    widget.show();
    widget.activateWindow();
    return QTest::qWaitForWindowActive(&widget);
  }

 private Q_SLOTS:
  void initTestCase() { ui::setDarkTheme(false); }
  void cleanup() { closeWindow(); }

  void theStartPageAnswersMouseAndKeys() {
    QMainWindow frame;
    auto* page = new ui::StartPage;
    frame.setCentralWidget(page);
    std::vector<ui::StartPage::Tile> lessons;
    for (const QString name : {"annealing", "cooling", "warps", "filters", "fft", "launches"})
      lessons.push_back({"lesson." + name, "A lesson with a long title on " + name,
                         "What it shows, in some <b>words</b>."});
    std::vector<ui::StartPage::Tile> recordings;
    for (const QString name : {"tours", "filter", "lvq"})
      recordings.push_back({"recording." + name, name, "A run and a race."});
    page->setTiles(
        lessons,
        {{"grid", "Grid", {}, "Tours"}, {"moons", "Moons", {}, "LVQ"}, {"circle", "Circle", {}, "Tours"}},
        recordings);
    page->setRecent({"/old.csv"});
    page->setRecent({"/data/R&D <i>.csv", "/data/song.wav"});
    frame.resize(1260, 600);
    QVERIFY(bringUp(frame));
    look("start", frame);
    QCOMPARE(frame.size(), QSize(1260, 600));
    QCOMPARE(faultsIn(frame), QStringList());
    QVERIFY(plain(part(*page, "tile.lesson.fft").toolTip()).contains("<b>words</b>"));
    QCOMPARE(part<QPushButton>(*page, "recent1").text(), "R&&D <i>.csv");

    QSignalSpy chosen(page, &ui::StartPage::chosen);
    QSignalSpy recent(page, &ui::StartPage::recentChosen);
    QSignalSpy open(page, &ui::StartPage::openWanted);
    clickOn(*page, "tile.recording.lvq");
    clickOn(*page, "recent2");
    QCOMPARE(chosen.takeFirst().front(), "recording.lvq");
    QCOMPARE(recent.takeFirst().front(), "/data/song.wav");

    page->setFocus();
    QTest::keyClick(frame.windowHandle(), Qt::Key_Return);
    QCOMPARE(open.size(), 1);
    for (const Qt::Key key :
         {Qt::Key_Down, Qt::Key_Down, Qt::Key_Down, Qt::Key_Down, Qt::Key_Right, Qt::Key_Return})
      QTest::keyClick(frame.windowHandle(), key);
    QCOMPARE(chosen.takeFirst().front(), "circle");
    QWidget& tile = part(*page, "tile.circle");
    QCOMPARE(tile.visibleRegion().boundingRect(), tile.rect());

    QImage picture(320, 200, QImage::Format_RGB32);
    picture.fill(Qt::green);
    QCOMPARE(pixelsNear(tile, Qt::green), 0);
    page->setPicture("circle", picture);
    QVERIFY(pixelsNear(tile, Qt::green) > 10'000);
    for (const auto& drawn : {lessons, recordings})
      for (const ui::StartPage::Tile& each : drawn) QVERIFY(QFile::exists(":/icons/" + each.id + ".svg"));
  }

  void thumbnailsShowTheData() {
    const QImage ring = ui::thumbnailOf(tour::makeSample("circle", 200), {});
    QVERIFY(inkIn(ring, ring.rect()) > 1000);
    QCOMPARE(inkIn(ring, {270, 150, 100, 100}), 0);
    const tour::Problem cross{.cities = {{0, 0}, {1, 1}, {1, 0}, {0, 1}}};
    QVERIFY(inkIn(ui::thumbnailOf(cross, std::array{0, 1, 2, 3}), {310, 190, 20, 20}) > 0);
    QCOMPARE(inkIn(ui::thumbnailOf(cross, std::array{0, 2, 1, 3}), {310, 190, 20, 20}), 0);

    const QImage sweep = ui::thumbnailOf(filter::makeSample("sweep"));
    QCOMPARE(inkIn(sweep, {0, 0, 250, 120}), 0);
    QVERIFY(inkIn(sweep, {390, 0, 250, 120}) > 200);
    const QImage moons = ui::thumbnailOf(lvq::makeMoons());
    QVERIFY(inkIn(moons, moons.rect()) > 5000);
    for (const QImage& empty : {ui::thumbnailOf(tour::Problem(), {}), ui::thumbnailOf(filter::Signal()),
                                ui::thumbnailOf(lvq::Dataset())})
      QCOMPARE(inkIn(empty, empty.rect()), 0);
  }

  void theReplayBarReportsOnlyTheUser() {
    ui::ReplayBar bar;
    QSignalSpy sought(&bar, &ui::ReplayBar::sought);
    QSignalSpy speed(&bar, &ui::ReplayBar::speedChosen);
    QSignalSpy take(&bar, &ui::ReplayBar::takeChosen);
    QSignalSpy toggled(&bar, &ui::ReplayBar::playToggled);
    QSignalSpy closed(&bar, &ui::ReplayBar::closed);
    bar.setRecording("tours", "A fast card", "1 May 2026");
    bar.setTakes({"One run"}, 0);
    QVERIFY(part(bar, "take").isHidden());
    bar.setTakes({"One run", "A race"}, 0);
    bar.setPosition(2, 8, true);
    bar.setSpeed(0.7);
    bar.resize(1260, 30);
    QVERIFY(bringUp(bar));
    look("replay", bar);
    QCOMPARE(faultsIn(bar), QStringList());
    QCOMPARE(part<QLabel>(bar, "replayClock").text(), "0:02.00 / 0:08.00");
    QVERIFY(part<QLabel>(bar, "replaySource").text().contains("A fast card"));
    QCOMPARE(part<QComboBox>(bar, "replaySpeed").currentText(), "0.7×");
    QCOMPARE(sought.size() + speed.size() + take.size() + toggled.size(), 0);

    clickOn(bar, "replayPosition");
    QVERIFY(std::abs(sought.takeLast().front().toDouble() - 4) < 0.1);
    QTest::keyClick(&part(bar, "replaySpeed"), Qt::Key_Down);
    QCOMPARE(speed.takeFirst().front(), 1.0);
    QTest::keyClick(&part(bar, "take"), Qt::Key_Down);
    QCOMPARE(take.takeFirst().front(), 1);
    clickOn(bar, "replayPlay");
    clickOn(bar, "replayClose");
    QVERIFY(toggled.size() == 1 && closed.size() == 1);
  }

  void theFigureDialogPreviewsItsChoice() {
    std::vector<FigureDialog::Choice> asked;
    FigureDialog dialog(nullptr, FigureDialog::Purpose::Figure, {{"window", "Window"}, {"map", "Map"}},
                        {.panel = "map", .style = {.caption = "Seed 1"}, .preset = "paper"}, false,
                        [&](const FigureDialog::Choice& choice) {
                          asked.push_back(choice);
                          QImage picture(choice.style.size, QImage::Format_RGB32);
                          picture.fill(Qt::green);
                          return picture;
                        });
    QVERIFY(bringUp(dialog));
    QVERIFY(eventually([&] { return pixelsNear(part(dialog, "figurePreview"), Qt::green) > 10'000; }));
    QVERIFY(dialog.width() <= 1200 && dialog.height() <= 640);
    QCOMPARE(dialog.choice().panel, "map");
    QCOMPARE(dialog.choice().style.size, ui::kFigurePresets[1].size);
    QCOMPARE(dialog.choice().style.caption, "");

    clickOn(dialog, "figureCaptioned");
    look("figure", dialog);
    QCOMPARE(faultsIn(dialog), QStringList());
    asked.clear();
    clickOn(dialog, "format.pdf");
    for (const int width : {3000, 4000, 8400}) part<QSpinBox>(dialog, "figureWidth").setValue(width);
    QVERIFY(eventually([&] { return !asked.empty(); }));
    QCOMPARE(asked.size(), 1);
    QCOMPARE(asked[0].style.size, QSize(2100, 350));
    QCOMPARE(asked[0].style.scale, 0.75);
    const FigureDialog::Choice choice = dialog.choice();
    QVERIFY(choice.format == ui::FigureFormat::Pdf && !part(dialog, "figureSettings").isEnabled());
    QCOMPARE(choice.preset, "custom");
    QCOMPARE(choice.style.size, QSize(8400, 1400));
    QCOMPARE(choice.style.caption, "Seed 1");

    QSignalSpy copied(&dialog, &FigureDialog::copyWanted);
    clickOn(dialog, "figureCopy");
    QCOMPARE(copied.size(), 1);
    QTest::keyClick(&part(dialog, "format.pdf"), Qt::Key_Return);
    QCOMPARE(dialog.result(), QDialog::Accepted);
  }

  void videoNeedsFfmpeg() {
    for (const bool hasFfmpeg : {true, false}) {
      FigureDialog dialog(nullptr, FigureDialog::Purpose::Animation, {{"map", "Map"}},
                          {.animationFormat = "gif", .seconds = 4, .framesPerSecond = 25}, hasFfmpeg,
                          [](const FigureDialog::Choice&) { return QImage(); });
      QVERIFY(bringUp(dialog));
      look("animation", dialog);
      QCOMPARE(faultsIn(dialog), QStringList());
      QCOMPARE(dialog.choice().animationFormat, hasFfmpeg ? "gif" : "frames");
      QCOMPARE(part(dialog, "format.mp4").toolTip().contains("ffmpeg"), !hasFfmpeg);
      QVERIFY(part<QLabel>(dialog, "figureSummary").text().startsWith("100 frames"));
    }
  }

  void anyTabLeavesTheStartPage() {
    QMenu samples;
    QAction action("Pause");
    ui::ControlBar bar({"Tours", "Filter bank", "LVQ"},
                       {&action, &samples, &action, &action, &action, &action});
    QVERIFY(bringUp(bar));
    QSignalSpy chosen(&bar, &ui::ControlBar::workbenchChosen);
    auto& tabs = part<QTabBar>(bar, "workbenches");
    QVERIFY(pixelsNear(tabs, ui::theme().accent) > 0);
    for (const int tab : {0, 2}) {
      bar.setWorkbench(-1);
      QCOMPARE(pixelsNear(tabs, ui::theme().accent), 0);
      QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
      QCOMPARE(chosen.size(), 1);
      QCOMPARE(chosen.takeFirst().front(), tab);
    }
  }

  void everyControlHasHelpAndIsInReach() {
    openWindow();
    window->showStartPage(true);
    QStringList faults = faultsIn(*window);
    const auto inspect = [&](const QList<QAction*>& views) {
      for (QAction* view : views) {
        view->trigger();
        QVERIFY(eventually([&] { return !window->stage().busy(); }));
        photograph("audit-" + view->objectName());
        faults << faultsIn(*window);
        QCOMPARE(window->size(), QSize(1280, 720));
      }
    };
    QVERIFY(runBriefly(filterWorkbench()));
    inspect(filters().page()->controls().views->actions());
    find<ui::PaceControl>().setFullSpeed();
    QVERIFY(runBriefly(lvqWorkbench()));
    inspect(classifiers().page()->controls().views->actions().mid(0, static_cast<int>(ui::LvqView::Ladder)));
    QVERIFY(runBriefly(warpsWorkbench()));
    inspect(find<ui::WarpsPage>().controls().views->actions());
    QVERIFY(!window->files().wouldLoseWork());
    QVERIFY(runBriefly(tourWorkbench()));
    window->lab().panel()->controls().pin->trigger();
    inspect(window->lab().panel()->controls().views->actions());
    QVERIFY(find("controlBar").minimumSizeHint().width() <= 1200);

    // Some are shown only after a race, or for other data.
    for (const QWidget* control : find("controlBar").parentWidget()->findChildren<QWidget*>()) {
      const bool inPopup = control->window() != window.get() || control->inherits("QTableCornerButton");
      if (!inPopup && isField(*control) && !helpMissingFrom(*control).isEmpty())
        faults << control->objectName() + " lacks help";
    }
    faults.removeDuplicates();
    QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
  }

  void viewControlsAndPanelsHaveNames() {
    openWindow();
    QStringList names;
    for (const QWidget* widget : window->findChildren<QWidget*>()) {
      if (widget->objectName() == "card") QVERIFY(!widget->accessibleName().isEmpty());
      if (!widget->property("viewControl").toBool()) continue;
      QVERIFY(widget->objectName().contains(QRegularExpression("^[a-z][A-Za-z]*$")));
      names << widget->objectName();
    }
    QCOMPARE(names.removeDuplicates(), 0);
    QVERIFY(names.contains("plotImpulse") && names.contains("raceChart") && !names.contains("weighting"));
  }

  void citiesCanBeEditedWithoutAMouse() {
    openWindow();
    QVERIFY(runBriefly(tourWorkbench()));
    QVERIFY(tabTo("view"));
    press(Qt::Key_Tab);
    QCOMPARE(focused(), "route");
    QVERIFY(tabTo("editButton"));
    press(Qt::Key_Return);
    QVERIFY(canvas().hasFocus());
    for (int presses = 0; presses < 60; ++presses) press(Qt::Key_Left, Qt::ControlModifier);
    QVERIFY(find("focusMark").isVisible());
    photograph("pointer");
    press(Qt::Key_Return);
    QVERIFY(eventually([&] { return problem().size() == 101; }));
    QVERIFY(at(100).x() < 5);
  }

  void keysAndTheMenuReachTheFiltersButtons() {
    openWindow();
    QVERIFY(runBriefly(filterWorkbench()));
    QVERIFY(tabTo("muteButton"));
    press(Qt::Key_Space);
    QVERIFY(find<QToolButton>("muteButton").isChecked());

    QVERIFY(tabTo(findWidget<ui::InputWave>(*filters().page())->objectName()));
    press(Qt::Key_Left, Qt::ControlModifier);
    press(Qt::Key_Return, Qt::ShiftModifier);
    for (int presses = 0; presses < 5; ++presses) press(Qt::Key_Right, Qt::ControlModifier);
    press(Qt::Key_Return);
    QVERIFY(filters().page()->timeline().selection().has_value());

    QVERIFY(menuEntry("Phase") == nullptr);
    window->setView("design");
    const ui::DesignView& design = find<ui::DesignView>("card");
    QVERIFY(tabTo("plotMagnitude"));
    press(Qt::Key_Right);
    QCOMPARE(design.options().kind, ui::ResponseOptions::Kind::Phase);
    QVERIFY(menuEntry("Phase")->isChecked());
    menuEntry("Sum")->trigger();
    QCOMPARE(design.options().kind, ui::ResponseOptions::Kind::Sum);
    menuEntry("Zoom")->menu()->actions()[1]->trigger();
    QCOMPARE(design.options().zoom, ui::ResponseOptions::Zoom::Band);
  }

  void noPickerIsCutInAShortWindow() {
    ui::RecipePanel panel;
    panel.setFixedWidth(220);
    QVERIFY(bringUp(panel));
    for (int height = 90; height < 220; height += 5) {
      panel.setFixedHeight(height);
      QCoreApplication::processEvents();
      for (const QComboBox* picker : panel.findChildren<QComboBox*>()) {
        const int shown = picker->visibleRegion().boundingRect().height();
        QVERIFY2(shown == 0 || shown == picker->height(), qPrintable(QString::number(height)));
      }
    }
  }
};

KS_SUITE(TestFirstRun)
#include "test_first_run.moc"
