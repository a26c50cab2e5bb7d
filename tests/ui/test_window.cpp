// The whole window, offscreen, driven by clicks and keys.

#include <QCheckBox>
#include <QFontInfo>

#include "gpu/runtime/random.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/samples.h"
#include "tests/support/system.h"
#include "tests/ui/window_driver.h"
#include "ui/common/format.h"
#include "ui/profile/timings_panel.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

QString cell(const QTableView& table, int row, int column) {
  return table.model()->index(row, column).data().toString();
}

}  // namespace

class TestWindow : public QObject, WindowDriver {
  Q_OBJECT

  /// Each step of these methods is one call of one stage.
  bool openAnnealer(const Values& values) {
    return openTour(values, 300, devices().cards.empty() ? "anneal" : "warp");
  }

  QString annealingCalls() {
    const auto& table = find<QTableView>("timingsTable");
    for (int row = 0; row < table.model()->rowCount(); ++row) {
      if (cell(table, row, ui::TimingsPanel::kName).startsWith("anneal"))
        return cell(table, row, ui::TimingsPanel::kCalls);
    }
    return "0";
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void aSampleAnnealsLive() {
    QVERIFY(openAnnealer({{"seconds", 1000}}));
    QCOMPARE(state(), State::Running);
    QCOMPARE(label("inputTitle"), "Clustered cities");
    QCOMPARE(find<QLineEdit>("seconds").text(), "1000");
    QVERIFY(eventually([&] { return annealingCalls().toInt() > 20; }));
    QVERIFY(find<ui::RunCurves>().points().size() > 20);
    QVERIFY(pixelsNear(canvas(), ui::theme().accent) > 2000);
    QVERIFY(pixelsNear(find<ui::RunCurves>(), ui::theme().warm) > 100);
    QVERIFY(
        eventually([&] { return label("Best length") == ui::formatLength(canvas().tour()->length, false); }));
    KS_VERIFY_CONTAINS(find<ui::ElidedLabel>("deviceLine").content(),
                       devices().cards.empty() ? devices().whyNoCard.c_str() : "CUDA");
    QCOMPARE(window->size(), QSize(1280, 720));
    QCOMPARE(QFontInfo(window->font()).family(), "Inter");
  }

  void buttonsPauseStepResumeAndStop() {
    QVERIFY(openAnnealer({{"steps", 1}}) && idleAfter(1));
    QVERIFY(!find("stopButton").isEnabled());
    type("seconds", "1000");
    QCOMPARE(find<QLineEdit>("steps").text(), "");
    for (const char* calls : {"0", "1", "2"}) {
      click("stepButton");
      QCOMPARE(state(), State::Paused);
      QVERIFY(eventually([&] { return canvas().tour() != nullptr && annealingCalls() == calls; }));
    }
    click("runButton");
    QVERIFY(eventually([&] { return annealingCalls().toInt() > 5; }));
    QCOMPARE(finished, 1);
    click("pauseButton");
    QCOMPARE(label("activity"), "Paused");
    click("stopButton");
    QVERIFY(idleAfter(2));
    QCOMPARE(label("activity"), "Stopped");
    QVERIFY(canvas().tour() != nullptr);
  }

  void keysAndCancelDoTheSame() {
    QVERIFY(openTour({{"seconds", 1000}}));
    press(Qt::Key_F6);
    QCOMPARE(state(), State::Paused);
    press(Qt::Key_F6);
    QCOMPARE(state(), State::Running);
    press(Qt::Key_F8);
    QVERIFY(idleAfter(1));
    press(Qt::Key_R, Qt::ControlModifier);
    QCOMPARE(state(), State::Running);
    click("cancelButton");
    QVERIFY(idleAfter(2));
  }

  void textbookIsSetUpInTheWindow() {
    QVERIFY(openTour({{"steps", 1}}, 40) && idleAfter(1));
    QVERIFY(window->findChild<QLineEdit*>("rounds") == nullptr || !find("rounds").isVisible());
    pick("method", "textbook");
    const Values values{{"steps", 3},           {"blocks", 4},
                        {"threads", 2},         {"start-temperature", 80},
                        {"cooling-rate", 0.99}, {"final-temperature", 0.5},
                        {"iterations", 300},    {"rounds", 2}};
    for (const auto& [name, value] : values) type(name.c_str(), QString::number(value));
    Settings sent;
    connect(&session->runner, &Runner::started, this,
            [&sent](const Request& request) { sent = request.as<TourRequest>()->settings; });
    QTest::keyClick(&find("rounds"), Qt::Key_Return);
    QVERIFY(idleAfter(2));
    QCOMPARE(sent.method, "textbook");
    QVERIFY(sent.values == values);
    QVERIFY(label("activity").startsWith("Done"));

    type("rounds", "many");
    click("runButton");
    QCOMPARE(state(), State::Idle);
    KS_VERIFY_CONTAINS(label("errorText"), "rounds must be a whole number");
  }

  void theLowerBoundIsACheckBox() {
    QVERIFY(openTour({{"steps", 1}, {"bound", 0}}, 40) && idleAfter(1));
    auto& box = find<QCheckBox>("bound");
    QVERIFY(!box.isChecked());
    QTest::keyClick(&box, Qt::Key_Space);
    click("runButton");
    QCOMPARE(tour::kBound.in(lastRequest.settings.values), 1);
    QTest::keyClick(&box, Qt::Key_Space);
    click("runButton");
    QCOMPARE(tour::kBound.in(lastRequest.settings.values), 0);
  }

  void theParameterListEndsBetweenRows() {
    QVERIFY(openTour({{"steps", 1}}, 40, "textbook") && idleAfter(1));
    auto& form = find<ui::ParameterForm>();
    for (int height = 700; height < 730; height += 4) {
      window->resize(1280, height);
      QTest::qWait(1);
      for (const QLineEdit* field : form.findChildren<QLineEdit*>()) {
        const int shown = field->visibleRegion().boundingRect().height();
        QVERIFY2(shown == 0 || shown == field->height(), qPrintable(field->objectName()));
      }
    }
  }

  void theTourPansAndZooms() {
    QVERIFY(openTour({{"steps", 1}}) && idleAfter(1));
    const QPointF first = canvas().positionOf(0);
    const QPointF apart = canvas().positionOf(1) - first;
    QWheelEvent wheel(first, first, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&canvas(), &wheel);
    QCOMPARE(canvas().positionOf(0), first);
    QCOMPARE(canvas().positionOf(1), first + 1.5 * apart);

    QTest::mousePress(&canvas(), Qt::LeftButton, {}, {100, 100});
    QTest::mouseMove(&canvas(), {130, 80});
    QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, {130, 80});
    QTest::keyClick(&canvas(), Qt::Key_Left);
    QCOMPARE(canvas().positionOf(0), first + QPointF(90, -20));

    QTest::mouseDClick(&canvas(), Qt::LeftButton);
    QCOMPARE(canvas().positionOf(1), first + apart);
  }

  void aLargeTourIsDrawnToo() {
    QVERIFY(openTour({{"steps", 1}}, 20'000));
    QVERIFY(pixelsNear(canvas(), ui::theme().accent) > 5000);
  }

  void aLongRunKeepsBoundedCurves() {
    ui::RunCurves curves;
    for (int step = 1; step <= 2000; ++step)
      curves.append(std::vector<tour::CurvePoint>(25, {1.0 * step, 1, 1}));
    QVERIFY(curves.points().size() > 200 && curves.points().size() < 600);
  }

  void aDroppedRecordingFillsTheFilterWorkbench() {
    filter::Signal signal = noise(8000, 1, 20'000);
    for (float& sample : signal.channels[0]) sample = std::copysign(0.5F, sample);
    filters().designer().showBank({.kind = filter::BankSpec::Kind::Classic});
    drop(writeWav(folder, "noise.wav", signal));
    QVERIFY(idleAfter(1));
    press(Qt::Key_5);
    auto& table = find<ui::BandTable>();
    QVERIFY(table.isVisible());
    QCOMPARE(table.model()->rowCount(), 9);
    QCOMPARE(cell(table, 0, ui::BandTable::kLevel), "−6.0");
    QCOMPARE(cell(table, 1, ui::BandTable::kTaps), "9,667");
    QCOMPARE(cell(table, 7, ui::BandTable::kBand), "1.28k – 2.56k");
    for (int column = ui::BandTable::kLevel; column <= ui::BandTable::kLargest; ++column)
      QVERIFY(cell(table, 8, column).size() > 3);
    KS_VERIFY_CONTAINS(find<ui::ElidedLabel>("excerptNote").content(), "excerpt: the loudest 1.00 s");
    KS_VERIFY_CONTAINS(label("noteText"), "Nyquist");
    QVERIFY(pixelsNear(table, ui::theme().band(4, 8)) > 500);

    QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                      table.visualRect(table.model()->index(3, 0)).center());
    QCOMPARE(find<ui::GainFaders>().chosen(), 2);
  }

  void eachWorkbenchKeepsItsOwnResults() {
    QVERIFY(openAnnealer({{"steps", 4}}) && idleAfter(1));
    press(Qt::Key_2, Qt::ControlModifier);
    QVERIFY(eventually([&] { return find<ui::BandTable>().model()->rowCount() == 11; }));
    QCOMPARE(annealingCalls(), "0");
    auto& tabs = find<QTabBar>("workbenches");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(0).center());
    QVERIFY(canvas().isVisible() && canvas().tour() != nullptr);
    QCOMPARE(annealingCalls(), "4");
  }

  void aBadFileLeavesTheRunAloneAndItsNameStaysText() {
    KS_SKIP_ON_WINDOWS("a name cannot hold < there");
    QVERIFY(openTour({{"seconds", 1000}}));
    drop(writeFile(folder, "<b>bad.csv", "x,y\n1,2\n3,oops\n"));
    QVERIFY(eventually([&] { return find("errorText").isVisible(); }));
    KS_VERIFY_CONTAINS(label("errorText"), "<b>bad.csv: line 3");
    QCOMPARE(find<QLabel>("errorText").textFormat(), Qt::PlainText);
    QCOMPARE(ui::tooltip("<b>"), "<p>&lt;b&gt;</p>");
    QCOMPARE(state(), State::Running);
    QCOMPARE(finished, 0);
  }

  void filesOpenAndSaveThroughTheMenus() {
    press(Qt::Key_O, Qt::ControlModifier);
    answerDialog(writeFile(folder, "square.csv", "x,y\n0,0\n5,5\n0,5\n5,0\n"));
    QVERIFY(idleAfter(1));
    QCOMPARE(label("Best length"), "20.0000");

    press(Qt::Key_E, Qt::ControlModifier);
    answerDialog(folder.filePath("square"));
    QVERIFY(readFile(folder.filePath("square.tour")).contains("Length 20\n"));

    press(Qt::Key_D, Qt::ControlModifier);
    press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
    answerDialog(folder.filePath("dark.png"));
    const QImage picture(folder.filePath("dark.png"));
    QCOMPARE(picture.size(), window->size());
    QVERIFY(ui::theme().dark);
    QCOMPARE(picture.pixelColor(3, 300), ui::theme().window);
  }

  void switchingTheDeviceRestartsTheRunThere() {
    QVERIFY(openTour({{"seconds", 1000}}));
    pick("device", "CPU");
    QCOMPARE(finished, 1);
    QVERIFY(lastRequest.settings.device == DeviceChoice::parse("cpu"));
    QVERIFY(eventually([&] { return find<QTableView>("timingsTable").model()->rowCount() > 0; }));
    QCOMPARE(cell(find<QTableView>("timingsTable"), 0, ui::TimingsPanel::kDevice), "CPU");
  }

  void onlyAFailureOfTheDeviceResetsItsPicker() {
    QVERIFY(openTour({{"steps", 1}}) && idleAfter(1));
    const auto problem = std::make_shared<const tour::Problem>(tour::makeSample("uniform", 20));
    session->runner.start(TourRequest{
        problem, {DeviceChoice::parse("cpu"), "auto", {{"start-heat", 0.1}, {"final-heat", 0.5}}}});
    QVERIFY(idleAfter(2));
    QCOMPARE(label("activity"), "Failed");
    QCOMPARE(find<QComboBox>("device").currentText(), "CPU");

    session->runner.start(TourRequest{problem, {DeviceChoice::parse("cuda:63")}});
    QVERIFY(idleAfter(3));
    QCOMPARE(label("activity"), "Failed");
    click("runButton");
    QVERIFY(idleAfter(4));
    QVERIFY(label("activity").startsWith("Done"));
  }

  void noLateResultIsDrawnOverANewerRun() {
    QVERIFY(openTour({{"seconds", 1000}}));
    std::size_t cities = 300;
    int wrong = 0;
    connect(&session->runner, &Runner::started, this,
            [&](const Request& request) { cities = request.as<TourRequest>()->problem->cities.size(); });
    connect(&session->runner, &Runner::updated, this,
            [&] { wrong += canvas().tour() != nullptr && canvas().tour()->order.size() != cities ? 1 : 0; });
    Random random;
    for (int cycle = 0; cycle < 200; ++cycle) {
      window->files().open({.options = citiesOption(100 + cycle)});
      QTest::qWait(random.below(25));
      click(std::array{"runButton", "stopButton", "pauseButton", "stepButton"}[random.below(4)]);
      if (cycle % 7 == 0) pick("device", find<QComboBox>("device").itemText(cycle % 2));
    }
    window->files().open({.options = citiesOption(77)}, Settings{.values = {{"steps", 2}}});
    QVERIFY(eventually([&] { return cities == 77 && state() == State::Idle; }));
    QCOMPARE(wrong, 0);
    QVERIFY(finished > 50);
    QCOMPARE(canvas().tour()->order.size(), 77UL);
    QVERIFY(session->ledger.entries().empty());
  }
};

KS_SUITE(TestWindow)
#include "test_window.moc"
