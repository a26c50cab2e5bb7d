// The kernel lab in the whole window.

#include <QJsonArray>
#include <QJsonDocument>
#include <QMenu>

#include "gpu/filter/samples.h"
#include "gpu/lvq/samples.h"
#include "gpu/tour/samples.h"
#include "tests/ui/window_driver.h"
#include "ui/common/bar_table.h"
#include "ui/profile/compare_view.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/line_chart.h"
#include "ui/profile/race_lanes.h"
#include "ui/profile/race_view.h"
#include "ui/profile/roofline_chart.h"
#include "ui/profile/timeline_panel.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;
using ui::LabView;

class TestLabWindow : public QObject, WindowDriver {
  Q_OBJECT

  ui::LabPanel& lab() { return *window->lab().panel(); }
  const ui::Chart& chart(const char* name) { return dynamic_cast<ui::LineChart&>(find(name)).chart(); }
  void turnTo(LabView view) {
    press(static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(view)), Qt::AltModifier);
  }

  bool runBriefly(const Workbench* workbench) {
    const int before = finished;
    if (workbench == tourWorkbench())
      window->files().open({.options = citiesOption(300)}, Settings{.values = {{"steps", 40}}});
    if (workbench == filterWorkbench()) window->files().open({.sample = "sweep", .workbench = workbench});
    if (workbench == lvqWorkbench())
      window->files().open({.sample = "blobs", .workbench = workbench}, Settings{.values = {{"epochs", 2}}});
    return idleAfter(before + 1) && eventually([&] { return !window->stage().busy(); });
  }

  /// By the first column's text.
  QString cell(const char* table, const QString& row, int column) {
    const QAbstractItemModel& model = *find<QTableView>(table).model();
    const QModelIndexList found = model.match(model.index(0, 0), Qt::DisplayRole, row);
    return found.isEmpty() ? QString() : found.front().siblingAtColumn(column).data().toString();
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void everyViewFitsUnderEveryWorkbench() {
    for (const Workbench* workbench : {tourWorkbench(), filterWorkbench(), lvqWorkbench()}) {
      QVERIFY(runBriefly(workbench));
      for (int view = 0; view < std::ssize(ui::kLabViews); ++view) {
        turnTo(static_cast<LabView>(view));
        QVERIFY(eventually([&] { return !window->stage().busy(); }));
        QTest::qWait(20);
        QVERIFY(lab().isVisible() && lab().view() == static_cast<LabView>(view));
        QCOMPARE(window->size(), QSize(1280, 720));
        photograph(QString("lab-%1-%2").arg(positionOf(workbench)).arg(ui::kLabViews[view].name));
      }
      press(Qt::Key_0, Qt::AltModifier);
      QCOMPARE(lab().isVisible(), workbench == tourWorkbench());
    }
  }

  void noTwoActionsShareAKey() {
    for (const Qt::Key workbench : {Qt::Key_1, Qt::Key_2, Qt::Key_3}) {
      press(workbench, Qt::ControlModifier);
      QHash<QKeySequence, QAction*> owners;
      for (const QMenu* menu : window->findChildren<QMenu*>()) {
        for (QAction* action : menu->actions()) {
          for (const QKeySequence& key : action->isVisible() ? action->shortcuts() : QList<QKeySequence>()) {
            QVERIFY2(owners.value(key, action) == action, qPrintable(key.toString()));
            owners[key] = action;
          }
        }
      }
      QVERIFY(owners.size() > 20);
    }
  }

  void eachWorkbenchKeepsItsTraceAndExportsIt() {
    QVERIFY(runBriefly(tourWorkbench()));
    const std::int64_t events = window->lab().trace().size();
    QVERIFY(events > 40);
    QVERIFY(runBriefly(lvqWorkbench()));
    QVERIFY(window->lab().trace().size() != events);
    press(Qt::Key_1, Qt::ControlModifier);
    QCOMPARE(window->lab().trace().size(), events);

    const QString path = folder.filePath("run.json");
    lab().controls().exportTrace->trigger();
    answerDialog(path);
    QVERIFY(eventually([&] { return QFile::exists(path); }));
    const QJsonArray written = QJsonDocument::fromJson(readFile(path))["traceEvents"].toArray();
    QCOMPARE(std::count_if(written.begin(), written.end(),
                           [](const QJsonValue& event) { return event["ph"] == "X"; }),
             events);
  }

  void aRowOfTheTimingsOpensItsCard() {
    QVERIFY(runBriefly(tourWorkbench()));
    auto& table = *lab().findChild<QTableView*>("timingsTable");
    const QModelIndex row = table.model()->index(1, 0);
    const QString name = row.data().toString();
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(row).center());
    QTest::mouseDClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(row).center());
    QCOMPARE(lab().view(), LabView::Kernel);
    QCOMPARE(QString::fromStdString(lab().card->current()->row.name), name);
  }

  void calibrationHoldsTheRunAndLetsItGoOn() {
    QVERIFY(openTour({{"seconds", 1000}}));
    turnTo(LabView::Roofline);
    QVERIFY(window->lab().busy());
    QCOMPARE(state(), State::Paused);
    QVERIFY(eventually([&] { return !window->lab().busy() && state() == State::Running; }));
    turnTo(LabView::Kernel);
    QVERIFY(!window->lab().busy());  // the ceilings are kept
  }

  void aRaceIsPlayedBackOnOneClock() {
    QVERIFY(runBriefly(lvqWorkbench()));
    const int before = finished;
    press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
    QVERIFY(idleAfter(before + 1));
    QCOMPARE(lab().view(), LabView::Race);
    KS_VERIFY_CONTAINS(line("labCaption"), devices().cpu.name.c_str());
    auto& table = find<ui::BarTable>("raceTable");
    constexpr int kSpeedUp = 6;
    QCOMPARE(table.model()->headerData(kSpeedUp, Qt::Horizontal).toString(), "Speed-up");
    KS_VERIFY_CONTAINS(table.model()->index(0, kSpeedUp).data().toString(), "×");
    photograph("lab-race");

    QWidget& clock = find("raceClock");
    const auto& lanes = dynamic_cast<ui::RaceLanes&>(find("raceLanes"));
    QTest::keyClick(&clock, Qt::Key_Home);
    const double first = lab().race->momentMs();
    KS_VERIFY_CONTAINS(lanes.standing(0), "%");
    click("playRace");
    QVERIFY(eventually([&] { return lab().race->momentMs() > first; }));
    QTest::keyClick(&clock, Qt::Key_End);
    QVERIFY(!lanes.standing(0).contains("%"));

    QTest::mouseDClick(table.viewport(), Qt::LeftButton, {}, table.rowBox(0).center());
    QCOMPARE(lab().view(), LabView::Kernel);
    QCOMPARE(lab().card->current()->method, "reference");
  }

  void aRaceCanBeStoppedAndLeavesTheTourAlone() {
    QVERIFY(runBriefly(tourWorkbench()));
    const auto* shown = canvas().tour();
    turnTo(LabView::Race);
    pick("timeForEachRun", "10 s each");
    lab().controls().race->trigger();
    QVERIFY(eventually([&] { return session->ledger.liveBytes() > 0; }));
    find<QAction>("stop").trigger();
    QVERIFY(idleAfter(2));
    QCOMPARE(session->ledger.liveBytes(), 0U);
    QCOMPARE(canvas().tour(), shown);
  }

  void aCommandsRaceLeavesItsInputReadyToRun() {
    const Input inputs[] = {
        std::make_shared<const tour::Problem>(tour::makeSample(tour::samples()[0].name, 50)),
        std::make_shared<const filter::Signal>(filter::makeSample("sweep")),
        std::make_shared<const lvq::Dataset>(lvq::makeBlobs())};
    for (const Input& input : inputs) {
      const int before = finished;
      const bool tours = workbenchOf(input) == tourWorkbench();
      session->runner.start(RaceRequest{.subject = {input, tours ? Values{{"seconds", 0.05}} : Values()},
                                        .device = {DeviceChoice::Kind::Cpu},
                                        .methods = {tours ? "anneal" : "fused"}});
      QVERIFY(idleAfter(before + 1) && eventually([&] { return !window->stage().busy(); }));
      QCOMPARE(finished, before + 1);
      QVERIFY(label("errorText").isEmpty());
      QVERIFY(find<QAction>("run").isEnabled() && lab().controls().race->isEnabled());
    }
  }

  void aSweepPlotsTheValuesThatWereTyped() {
    QVERIFY(runBriefly(filterWorkbench()));
    const int before = finished;
    turnTo(LabView::Sweep);
    type("sweepValues", "9, lots");
    QTest::keyClick(&find("sweepValues"), Qt::Key_Return);
    KS_VERIFY_CONTAINS(label("errorText"), "lots");

    type("sweepValues", "9, 33");
    QTest::keyClick(&find("sweepValues"), Qt::Key_Return);
    QVERIFY(idleAfter(before + 1));
    QVERIFY(chart("sweepChart").series.size() >= 5);
    for (const ui::Chart::Series& series : chart("sweepChart").series) {
      QCOMPARE(series.points.size(), 2U);
      QCOMPARE(series.points.back().x, 33.0);
    }
    photograph("lab-sweep");
  }

  void aCommandsSweepShowsItsValues() {
    const int before = finished;
    session->runner.start(
        RaceRequest{.subject = {std::make_shared<const filter::Signal>(filter::makeSample("sweep"))},
                    .device = {DeviceChoice::Kind::Cpu},
                    .methods = {"fused"},
                    .knob = lab::knobsFor(lab::Contest::Filtering).front(),
                    .knobValues = {9, 33}});
    QVERIFY(idleAfter(before + 1));
    QCOMPARE(find<QLineEdit>("sweepValues").text(), "9, 33");
  }

  void theLedgerIsLiveAndStepsAllocateNothing() {
    turnTo(LabView::Memory);
    window->files().open({.options = citiesOption(300)}, Settings{.values = {{"seconds", 1000}}});
    QVERIFY(eventually([&] { return label("Allocations a step") == "0"; }));
    QVERIFY(eventually([&] {
      return find<QTableView>("buffers").model()->rowCount() == std::ssize(session->ledger.entries());
    }));
    QVERIFY(label("In buffers") != "0 B");
    find<QAction>("stop").trigger();
    QVERIFY(eventually([&] { return label("In buffers") == "0 B"; }));
  }

  void aPinnedRunStaysBesideTheNext() {
    QVERIFY(runBriefly(tourWorkbench()));
    press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(lab().view(), LabView::Compare);
    window->files().open({.options = citiesOption(300)},
                         Settings{.method = "textbook", .values = {{"steps", 10}}});
    QVERIFY(idleAfter(2));
    QVERIFY(eventually(
        [&] { return line("latestRun").contains("textbook") && chart("compareChart").series.size() == 2; }));
    KS_VERIFY_CONTAINS(line("pinnedRun"), "hybrid");
    QVERIFY(eventually([&] {
      return cell("comparison", "Best length", ui::CompareView::kChange)
          .contains(QRegularExpression("more|\\+"));
    }));
    photograph("lab-compare");

    lab().controls().unpin->trigger();
    QVERIFY(eventually([&] { return chart("compareChart").series.size() == 1; }));
  }

  void theWindowCanCloseDuringAnyOfIt() {
    QVERIFY(runBriefly(filterWorkbench()));
    lab().controls().sweep->trigger();
    QVERIFY(eventually([&] { return !window->lab().trace().empty(); }));
    turnTo(LabView::Roofline);
    window.reset();
    session->runner.stop();
    QVERIFY(eventually([&] { return session->ledger.liveBytes() == 0; }));
  }
};

KS_SUITE(TestLabWindow)
#include "test_lab_window.moc"
