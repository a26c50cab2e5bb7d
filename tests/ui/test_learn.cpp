// The LVQ workbench in the whole window, offscreen, driven by clicks and keys.

#include <QFileDialog>
#include <QPushButton>

#include "app/lvq/formats/model_file.h"
#include "app/lvq/options.h"
#include "gpu/runtime/faults.h"
#include "gpu/runtime/random.h"
#include "tests/support/system.h"
#include "tests/ui/window_driver.h"
#include "ui/common/format.h"
#include "ui/lvq/confusion_view.h"
#include "ui/lvq/digit_pad.h"
#include "ui/lvq/plane_view.h"
#include "ui/lvq/prototype_gallery.h"
#include "ui/lvq/relevance_view.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

/// Two classes that lie far apart in `a`. `batch` is a second column that could be taken for the label.
QByteArray table(int rows, const QByteArray& first = "low", const QByteArray& second = "high") {
  Random random(rows);
  QByteArray csv = "a,b,batch,label\n";
  for (int row = 0; row < rows; ++row) {
    csv += QString("%1.5,%2.25,%3,")
               .arg(100 * (row % 2) + random.below(20))
               .arg(random.below(50))
               .arg(row % 3)
               .toUtf8();
    csv += (row % 2 == 0 ? first : second) + "\n";
  }
  return csv;
}

}  // namespace

class TestLearn : public QObject, WindowDriver {
  Q_OBJECT

  TrainRequest training_;

  ui::LvqPage& page() { return *classifiers().page(); }
  double epoch() { return page().curves().points().empty() ? -1 : page().curves().points().back().epoch; }
  void fullSpeed() { QTest::keyClick(&find("pace"), Qt::Key_End); }
  void slowest() { QTest::keyClick(&find("pace"), Qt::Key_Home); }
  bool complains() {
    return eventually([&] { return find("errorText").isVisible(); });
  }
  bool announces(const QString& part) {
    return eventually([&] { return line("deviceLine").contains(part); });
  }

  /// Waits for the first picture of the run that `act` leads to.
  bool trains(const std::function<void()>& act) {
    const auto before = training_.dataset;
    act();
    return eventually([&] { return training_.dataset != before && page().model() != nullptr; });
  }
  bool openSample(const std::string& name, const Values& values = {}) {
    return trains([&] { window->files().open({.sample = name}, Settings{.values = values}); });
  }
  bool finishSample(const std::string& name, const Values& values = {{"epochs", 3}}) {
    fullSpeed();
    return openSample(name, values) && idleAfter(1);
  }
  bool finishTable(const QString& path) {
    fullSpeed();
    return trains([&] { window->files().open({.path = path, .workbench = lvqWorkbench()}); }) && idleAfter(1);
  }

  /// The second dialog opens as the first one closes.
  void classify(const QString& path, const QString& outPath) {
    press(Qt::Key_E, Qt::ControlModifier);
    const QPointer first = &find<QFileDialog>();
    find<QLineEdit>("fileNameEdit").setText(path);
    QTest::keyClick(&find("fileNameEdit"), Qt::Key_Return);
    QVERIFY(eventually([&] { return first.isNull(); }));
    answerDialog(outPath);
  }

  void photographViews(const QString& name) {
    for (const bool dark : {true, false}) {
      if (qEnvironmentVariableIsEmpty("KERNELSCOPE_SHOTS")) return;
      ui::setDarkTheme(dark);
      photograph(name + (dark ? "-dark" : ""));
    }
  }

 private Q_SLOTS:
  void init() {
    openWindow();
    training_ = {};
    connect(&session->runner, &Runner::started, this, [this](const Request& request) {
      if (const auto* training = request.as<TrainRequest>()) training_ = *training;
    });
  }
  void cleanup() { closeWindow(); }

  void theWorkbenchOpensOnDigitsAtAPaceToWatch() {
    QVERIFY(trains([&] { press(Qt::Key_3, Qt::ControlModifier); }));
    QCOMPARE(label("inputTitle"), "Distorted digits");
    QCOMPARE(state(), State::Running);
    QVERIFY(training_.pace.epochsPerSecond.has_value());
    QVERIFY(find<ui::PrototypeGallery>().isVisible() && find<ui::PlaneView>().isVisible());
    QVERIFY(page().offers(ui::LvqView::Pad) && !page().offers(ui::LvqView::Relevances));
    QCOMPARE(find<QLineEdit>("prototypes").placeholderText(),
             QString("auto: %1").arg(page().model()->size()));
    QCOMPARE(window->size(), QSize(1280, 720));

    const double opening = page().pace().paceAt(0).value();
    QVERIFY(eventually([&] { return epoch() > 2; }));
    QVERIFY(page().pace().epochsPerSecond().value() > opening);
  }

  void theHeadlineGivesTheLastScoresAndTheirRows() {
    QVERIFY(finishSample("blobs"));
    const auto last = classifiers().log().snapshot<lvq::Snapshot>();
    QCOMPARE(label("Test accuracy"), ui::formatAccuracy(last->point.test->accuracy));
    QCOMPARE(label("Train accuracy"), ui::formatAccuracy(last->point.train.accuracy));
    QCOMPARE(label("Epoch"), "3 of 3");
    QCOMPARE(label("Training time"), ui::formatDuration(1e3 * last->point.seconds));
    KS_VERIFY_CONTAINS(line("scoreRemark"), "held out, a stratified 20%");
    QVERIFY(pixelsNear(*page().curves().accuracyCard(), ui::theme().warm) > 100);
    QVERIFY(find<ui::PlaneView>().isVisible() && find<ui::PlaneView>().width() > window->width() / 3);

    lvq::Snapshot slow = *last;
    slow.plan.subset = true;
    slow.extrapolatedEpochSeconds = 48;
    slow.point.test->looked = 7;
    page().advanceRun({}, std::make_shared<const lvq::Snapshot>(slow), {});
    page().endRun();
    for (const char* part : {"a subset of", "48.0 s (extrapolated)", "only a part: 7 test rows"})
      KS_VERIFY_CONTAINS(line("scoreRemark"), part);
    QVERIFY(label("Test accuracy").startsWith("≈"));
  }

  void buttonsPauseStepResumeAndStop() {
    slowest();
    QVERIFY(openSample("moons", {{"epochs", 1000}}));
    click("pauseButton");
    QCOMPARE(label("activity"), "Paused");
    for (int step = 0; step < 3; ++step) {
      const double before = epoch();
      click("stepButton");
      QVERIFY(eventually([&] { return epoch() > before; }));
      QCOMPARE(state(), State::Paused);
    }
    QVERIFY(epoch() < 2);
    click("runButton");
    QCOMPARE(state(), State::Running);
    click("stopButton");
    QVERIFY(idleAfter(1));
    QCOMPARE(label("activity"), "Stopped");

    press(Qt::Key_S, Qt::ControlModifier);
    answerDialog(folder.filePath("stopped"));
    Reading reading{folder.filePath("stopped.ksmodel")};
    QVERIFY(readModel(reading) == *page().model());
  }

  void thePaceChangesLiveAndChangesNoResult() {
    slowest();  // this run would take hours
    QVERIFY(openSample("moons", {{"epochs", 300}}));
    QVERIFY(!find<QToolButton>("automaticPace").isChecked());
    KS_VERIFY_CONTAINS(line("paceReadout"), "a second");
    QVERIFY(eventually([&] { return epoch() > 0; }));
    fullSpeed();
    QCOMPARE(line("paceReadout"), "Full speed");
    QVERIFY(idleAfter(1));
    QCOMPARE(finished, 1);
    const lvq::Model paced = *page().model();
    click("runButton");
    QVERIFY(idleAfter(2));
    QVERIFY(!training_.pace.epochsPerSecond && *page().model() == paced);
  }

  void thePickersChooseTheRecipeAndItsFields() {
    slowest();
    QVERIFY(openSample("fruit"));
    QVERIFY(!find("rank").isVisible());
    pick("algorithm", "GMLVQ");
    pick("start", "Class means");
    QCOMPARE(finished, 2);
    QVERIFY(
        (lvq::recipeIn(training_.settings.values) == lvq::Recipe{lvq::Algorithm::Gmlvq, lvq::Start::Means}));
    fullSpeed();
    type("rank", "2");
    QTest::keyClick(&find("rank"), Qt::Key_Return);
    QVERIFY(idleAfter(4));
    QCOMPARE(page().model()->rank(), 2);
    QCOMPARE(find<QComboBox>("scale").currentText(), "Auto: each column");
    find("pace").setFocus();
    press(Qt::Key_5);
    QVERIFY(find<ui::RelevanceView>().isVisible());
    auto& tabs = find<QTabBar>("lvqViews");
    QVERIFY(eventually([&] { return tabs.rect().contains(tabs.tabRect(tabs.count() - 1).center()); }));

    pick("algorithm", "LVQ1");  // the rank is not one of its parameters
    click("runButton");
    QVERIFY(idleAfter(5));
    QVERIFY(label("activity").startsWith("Done"));
    QCOMPARE(page().view(), ui::LvqView::Overview);

    const auto kept = page().model();
    type("prototypes", "2");
    click("runButton");
    QVERIFY(idleAfter(6) && complains());
    QCOMPARE(page().model(), kept);
    QVERIFY(epoch() > 0);
  }

  void theLadderKeepsTheModelAndTheCurves() {
    QVERIFY(finishSample("blobs"));
    const auto model = page().model();
    const std::size_t points = page().curves().points().size();
    const std::size_t kernels = classifiers().log().timings.rows().size();
    const QString done = label("activity");
    press(Qt::Key_7);
    QVERIFY(idleAfter(2));
    QCOMPARE(label("activity"), done);
    const auto& rows = page().ladder().rows();
    QCOMPARE(rows.size(), 5UL);
    for (const ui::LadderView::Row& row : rows) {
      if (row.onCard && devices().cards.empty()) {
        KS_VERIFY_CONTAINS(row.remark, devices().whyNoCard.c_str());
      } else {
        QVERIFY(row.milliseconds > 0 && row.winners.figure == "agree");
      }
    }
    QVERIFY(pixelsNear(page().ladder(), ui::theme().accent) > 1000);
    QCOMPARE(page().model(), model);
    QCOMPARE(page().curves().points().size(), points);
    QCOMPARE(classifiers().log().timings.rows().size(), kernels);

    slowest();
    click("runButton");
    QVERIFY(eventually([&] { return rows.empty(); }));  // they were of the last model
    click("timeLadderButton");
    pick("device", "CPU");  // which must not train again
    QVERIFY(idleAfter(4));
    QCOMPARE(finished, 4);
    QCOMPARE(rows.size(), 5UL);
  }

  void theLadderLabelsWhatIsExtrapolated() {
    QVERIFY(finishSample("blobs"));
    press(Qt::Key_7);
    QVERIFY(idleAfter(2));
    const Device cpu;
    const Device card{.backend = Backend::Cuda};
    const lvq::Ladder invented{
        60'000,
        784,
        50,
        {{"reference", "Plain loops.", cpu, "", 6000, 200, 2000, 10, 6000, 0},
         {"fused", "Vectors and threads.", cpu, "", 60'000, 40, 40, 1, 6000, 0},
         {"pairwise", "A round trip for each pair.", card, "", 60, 200, 200'000, 3e7, 60, 0},
         {"batched", "A thread for each pair.", card, "", 60'000, 10, 10, 2, 6000, 3},
         {"fused", "One pass.", card, "", 60'000, 0.12, 0.12, 1, 6000, 0}}};
    page().ladder().setLadder(&invented);
    const auto& rows = page().ladder().rows();
    QCOMPARE(rows[2].time.figure + " " + rows[2].time.note, "200 s extrapolated");
    QCOMPARE(rows[4].time.note, "measured");
    QCOMPARE(rows[4].speedUp.figure + " " + rows[4].speedUp.note, "1,670,000× extrapolated");
    QCOMPARE(rows[3].winners.figure, "3 differ");
    photographViews("ladder");
  }

  void aRunGoesOnOutOfSightUntilAnotherStarts() {
    fullSpeed();
    QVERIFY(openTour({{"steps", 1}}) && idleAfter(1));
    QVERIFY(openSample("moons", {{"epochs", 100'000}}));
    press(Qt::Key_1, Qt::ControlModifier);
    const double before = epoch();
    QVERIFY(eventually([&] { return epoch() > before; }));
    QVERIFY(canvas().isVisible() && !page().controls().saveModel->isVisible());
    click("runButton");
    QVERIFY(idleAfter(3));
    press(Qt::Key_3, Qt::ControlModifier);
    QCOMPARE(label("activity"), "Stopped");
    QVERIFY(page().model() != nullptr && label("Test accuracy").endsWith('%'));
  }

  void aTableIsReadAsVectorsHereAndABadOneLeavesTheRunAlone() {
    slowest();
    QVERIFY(openSample("moons"));
    QByteArray points = "x,y,z\n";  // cities, anywhere else
    for (int row = 0; row < 40; ++row)
      points += QString("%1.5,%2.5,%3\n").arg(row).arg(row % 7).arg(row / 20).toUtf8();
    QVERIFY(trains([&] { drop(writeFile(folder, "points.csv", points)); }));
    QCOMPARE(page().model()->schema.classes(), 2);
  }

  void aButtonSkipsRowsWithMissingValues() {
    drop(writeFile(folder, "gaps.csv", table(60) + "3.5,,1,low\n"));
    QVERIFY(complains());
    KS_VERIFY_CONTAINS(label("errorText"), "line 62");
    QVERIFY(trains([&] { click("Skip those rows"); }));
    QCOMPARE(training_.dataset->rows(), 60);
    QVERIFY(!find("errorText").isVisible() && find("noteText").isVisible());
  }

  void theTestFileCanBeChosen() {
    QVERIFY(finishTable(writeFile(folder, "train.csv", table(90))));
    type("holdout", "0.3");  // which the test file replaces
    press(Qt::Key_T, Qt::ControlModifier);
    QVERIFY(trains([&] { answerDialog(writeFile(folder, "more.csv", table(30))); }) && idleAfter(2));
    KS_VERIFY_CONTAINS(line("scoreRemark"), "tested on 30 from more");
  }

  void aFileIsClassifiedOnTheCpuAfterTheDeviceFails() {
    QVERIFY(finishTable(writeFile(folder, "known.csv", table(60))));
    QVERIFY(eventually([&] { return !window->stage().busy(); }));
    const QString answers = folder.filePath("rescued.csv");
    {
      const Fault fault(Operation::Launch, 1);
      classify(writeFile(folder, "unknown.csv", table(20)), answers);
      QVERIFY(complains() && fault.struck());
    }
    QVERIFY(!QFile::exists(answers));
    click("Go on with the CPU");
    QVERIFY(announces("answers for 20 rows"));
    QCOMPARE(readFile(answers).count('\n'), 21);
  }

  void aFieldDoesNotSwallowTheKeysOfTheMenus() {
    /// As a text field is under X11; offscreen it has no use for Ctrl+E.
    struct Greedy : QLineEdit {
      using QLineEdit::QLineEdit;
      bool event(QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride) return QLineEdit::event(event);
        event->accept();
        return true;
      }
    };
    QVERIFY(finishSample("blobs"));
    Greedy field(&page());
    field.show();
    field.setFocus();
    QVERIFY(eventually([&] { return field.hasFocus(); }));
    press(Qt::Key_E, Qt::ControlModifier);
    QVERIFY(window->findChild<QFileDialog*>() != nullptr);
  }

  void aModelIsSavedOpenedAndUsed() {
    const QString rows = writeFile(folder, "rows.csv", table(80));
    QVERIFY(finishTable(rows));
    click("saveModelButton");
    answerDialog(folder.filePath("kept.cod"));
    KS_VERIFY_CONTAINS(label("errorText"), "for a .cod file, train again");
    QVERIFY(find("Train with one scale for all").isVisible());
    QVERIFY(!QFile::exists(folder.filePath("kept.cod")));

    pick("scale", "One for all");
    click("runButton");
    QVERIFY(eventually([&] { return state() == State::Idle; }));
    const lvq::Model trained = *page().model();
    for (const char* name : {"kept.ksmodel", "kept.cod"}) {
      click("saveModelButton");
      answerDialog(folder.filePath(name));
      QVERIFY(announces(name));
    }
    slowest();
    QVERIFY(openSample("moons"));
    drop(folder.filePath("kept.ksmodel"));
    QVERIFY(eventually([&] { return *page().model() == trained && state() == State::Idle; }));
    QCOMPARE(label("inputTitle"), "kept.ksmodel");
    QVERIFY(find<ui::PrototypeGallery>().isVisible() && !find("runButton").isEnabled());
    QVERIFY(!page().offers(ui::LvqView::Confusion) && !page().offers(ui::LvqView::Ladder));

    classify(writeFile(folder, "new.csv", table(20) + "4.5,,0,low\n"), folder.filePath("answers"));
    QVERIFY(complains());
    click("Skip those rows");
    QVERIFY(announces("answers for 20 rows"));
    QCOMPARE(readFile(folder.filePath("answers.csv")).count('\n'), 21);
    QVERIFY(find<ui::ConfusionView>().isVisible());
    photographViews("classified");

    QVERIFY(trains([&] { drop(rows); }));
    QVERIFY(find("runButton").isEnabled() && find("pace").isVisible());
    const int runs = finished;
    classify(writeFile(folder, "live.csv", table(10)), folder.filePath("live-answers.csv"));
    QVERIFY(announces("answers for 10 rows"));
    QCOMPARE(finished, runs);

    drop(folder.filePath("kept.cod"));
    QVERIFY(eventually([&] { return label("inputTitle") == "kept.cod"; }));
    QCOMPARE(page().model()->size(), trained.size());
  }

  void aModelOfImagesOpensOnItsPad() {
    QVERIFY(finishSample("digits", {{"epochs", 1}}));
    click("saveModelButton");
    answerDialog(folder.filePath("digits.ksmodel"));
    closeWindow();
    openWindow();
    window->files().open({folder.filePath("digits.ksmodel")});
    QVERIFY(eventually([&] { return find<ui::DigitPad>().isVisible(); }));
    QCOMPARE(finished, 0);
    QVERIFY(!session->loader.active() && state() == State::Idle);
    photographViews("model");
  }

  void namesStayText() {
    KS_SKIP_ON_WINDOWS("a name cannot hold < there");
    QVERIFY(finishTable(writeFile(folder, "<b>%1.csv", table(60, "<img src=x>", "<h1>%2&amp;"))));
    press(Qt::Key_T, Qt::ControlModifier);
    QVERIFY(trains(
        [&] { answerDialog(writeFile(folder, "<i>%2.csv", table(20, "<img src=x>", "<h1>%2&amp;"))); }));
    QVERIFY(idleAfter(2));
    KS_VERIFY_CONTAINS(label("inputTitle"), "<b>%1");
    KS_VERIFY_CONTAINS(line("scoreRemark"), "<i>%2");
    for (const Qt::Key key : {Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_1}) {
      press(key);
      window->grab();
      for (const QWidget* widget : page().findChildren<QWidget*>()) {
        const auto* text = qobject_cast<const QLabel*>(widget);
        QVERIFY(text == nullptr || text->textFormat() == Qt::PlainText);
        QVERIFY2(!widget->toolTip().contains(QRegularExpression("<(img|h1|b|i)\\b")),
                 qPrintable(widget->toolTip()));
      }
    }
  }

  void aLongRunKeepsBoundedCurvesAndItsFirstEpoch() {
    QVERIFY(finishSample("blobs"));
    QCOMPARE(classifiers().log().curve.size(), 1U);
    ui::LearningCurves curves;
    const std::unique_ptr<QWidget> owners[]{std::unique_ptr<QWidget>(curves.accuracyCard()),
                                            std::unique_ptr<QWidget>(curves.lossCard())};
    for (int step = 0; step <= 100'000; ++step)
      curves.append(std::array{lvq::CurvePoint{.epoch = step / 1000.0}});
    QVERIFY(curves.points().size() > 200 && curves.points().size() <= 512);
    QCOMPARE(curves.points().front().epoch, 0);
    QCOMPARE(curves.points().back().epoch, 100);
    QVERIFY(std::ranges::count_if(curves.points(), [](const auto& point) { return point.epoch < 1; }) > 15);
  }

  void manyRunsLeaveTheLedgerAtZero() {
    QVERIFY(openSample("blobs"));
    int wrong = 0;
    connect(&session->runner, &Runner::updated, this,
            [&] { wrong += page().model() && page().model()->schema != training_.dataset->schema ? 1 : 0; });
    Random random;
    for (int cycle = 0; cycle < 150; ++cycle) {
      if (cycle % 10 == 0)
        window->files().open({.sample = std::array{"blobs", "moons", "fruit"}[random.below(3)]});
      click(std::array{"runButton", "runButton", "stopButton", "pauseButton", "stepButton"}[random.below(5)]);
      press(static_cast<Qt::Key>(Qt::Key_1 + random.below(8)));
      QTest::qWait(random.below(25));
    }
    press(Qt::Key_1);
    QVERIFY(finishSample("spirals"));
    QVERIFY(eventually([&] { return !window->stage().busy(); }));
    QCOMPARE(wrong, 0);
    QVERIFY(finished > 30);
    QVERIFY(session->ledger.allocationsEver() > 30 && session->ledger.entries().empty());
  }
};

KS_SUITE(TestLearn)
#include "test_learn.moc"
