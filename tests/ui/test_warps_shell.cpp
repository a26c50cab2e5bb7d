// The Warps workbench among the others: devices, the lab, the start page and lessons made from the window.

#include <QComboBox>
#include <QJsonArray>
#include <QLineEdit>
#include <QListWidget>
#include <QTextEdit>
#include <QToolButton>

#include "app/lessons/draft.h"
#include "app/warps/workbench.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/exercise.h"
#include "tests/ui/window_driver.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/kernel_notes.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

class TestWarpsShell : public QObject, WindowDriver {
  Q_OBJECT

  Controller& kernels() { return window->controller(warpsWorkbench()); }
  bool settledAfter(int runs) {
    return idleAfter(runs) && eventually([&] { return !window->stage().busy(); });
  }

  /// Of all the labels in sight.
  QString words() {
    QStringList all;
    for (const QWidget* each : window->findChildren<QWidget*>()) {
      if (!each->isVisible()) continue;
      if (const auto* plain = qobject_cast<const QLabel*>(each)) all << plain->text();
      if (const auto* elided = dynamic_cast<const ui::ElidedLabel*>(each)) all << elided->content();
    }
    return all.join('\n');
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void aDroppedKernelRunsOnTheModelWhateverTheDevice() {
    window->setDevice({DeviceChoice::Kind::Cuda});
    drop(casePath("kernels/stride_2.cu"));
    QVERIFY(settledAfter(1));
    QVERIFY(kernels().log().snapshot<warps::Result>()->passed());
    QCOMPARE(find<QComboBox>("device").currentText(), "Model");
    QCOMPARE(kernels().device().kind, DeviceChoice::Kind::Cuda);
    KS_VERIFY_CONTAINS(words(), "the model of a card, which gives counts and no times");
    QVERIFY2(!words().contains("Done in") && !words().contains("CPU"), qPrintable(words()));
    KS_VERIFY_CONTAINS(window->stage().caption(), "stride_2.cu");
    KS_VERIFY_CONTAINS(window->stage().caption(), "the model of a card");
    QVERIFY(window->minimumSizeHint().width() <= 1200);
    photograph("warps-shell");
  }

  void theLabHasNoTimesAndNoRace() {
    window->files().open({.sample = "sum-atomic"});
    QVERIFY(settledAfter(1));
    window->stage().pin();
    window->files().open({.sample = "sum-shuffle"});
    QVERIFY(settledAfter(2));
    ui::LabPanel& lab = *window->lab().panel();
    QVERIFY(!lab.controls().race->isEnabled() && !lab.controls().sweep->isEnabled());
    for (int view = 0; view < std::ssize(ui::kLabViews); ++view) {
      lab.setView(static_cast<ui::LabView>(view));
      QVERIFY(settledAfter(2));
      QCOMPARE(window->size(), QSize(1280, 720));
      photograph(QString("warps-lab-") + ui::kLabViews[view].name);
    }
    const QAbstractItemModel& table = *find<QTableView>("comparison").model();
    QCOMPARE(table.match(table.index(0, 0), Qt::DisplayRole, "Global atomic requests").size(), 1);
    QVERIFY(table.match(table.index(0, 0), Qt::DisplayRole, "Run time").isEmpty());

    window->files().open({.options = citiesOption(50)}, Settings{.values = {{"steps", 2}}});
    QVERIFY(settledAfter(3));
    QVERIFY(lab.controls().race->isEnabled() && find<QComboBox>("device").currentText().startsWith("Auto"));
  }

  void aCardsRunShowsItsTimeAndItsSource() {
    const auto kernel = share(warps::starters().back().kernel());
    const Device card{.backend = Backend::Cuda, .name = "NVIDIA T4", .limits = {1024, 16, 65536, 65536}};
    warps::Result result = warps::examine(*kernel);
    const Timing launch{
        {warps::timingNameOf(*kernel)}, Activity::Kernel, {64, 128}, 0, 0.25, 0, {}, {24, 0, 0, 8}};
    const auto show = [&](warps::CardRun run) {
      result.card = std::move(run);
      session->runner.startReplay(KernelRequest{kernel}, false);
      session->runner.replay({.result = share(result),
                              .location = RunLocation{card, std::string(kCardMethod), devices().cpu},
                              .timings = {launch}});
    };
    window->files().open({.sample = kernel->name});
    QVERIFY(settledAfter(1));
    KS_VERIFY_CONTAINS(words(), ", recorded");

    show({.device = card, .failure = "it crashed", .line = 9});
    session->runner.endReplay({});
    QVERIFY(settledAfter(2));
    QCOMPARE(label("Verdict"), "Failed");
    QCOMPARE(find<QListWidget>("problems").item(0)->text(), "Line 9, on the card: It crashed.");

    show({.device = card, .sizes = {{"n", 8'000'000}}, .ms = {0.2, 0.25, 0.4}});
    session->runner.endReplay({});
    QVERIFY(settledAfter(3));
    QCOMPARE(label("Time"), "250 µs");
    KS_VERIFY_CONTAINS(words(), "T4, measured");
    window->lab().panel()->setView(ui::LabView::Kernel);
    QVERIFY(settledAfter(3));
    QCOMPARE(window->lab().panel()->card->findChild<QTextEdit*>()->toPlainText().toStdString(),
             kernel->source);
  }

  void myKernelJoinsTheRaceAndItsEarlierVersionsStay() {
    ui::LabPanel& panel = *window->lab().panel();
    const QString audio = writeWav(folder, "noise.wav", noise(8000, 1, 500));
    window->setDevice({DeviceChoice::Kind::Cpu});
    int runs = 0;
    for (const char* sample : {"in[i]", "in[i + k + 1]"}) {
      window->files().open({.path = writeFile(folder, "mine.cu",
                                              QString::fromStdString(std::string(warps::starters()[4].source))
                                                  .replace("in[i + k]", sample)
                                                  .toUtf8())});
      QVERIFY(settledAfter(++runs));
      window->files().open({.path = audio});
      QVERIFY(settledAfter(++runs));
      panel.setView(ui::LabView::Race);
      click("addOwnKernelButton");
      QVERIFY(settledAfter(++runs));
    }
    const QAbstractItemModel& table = *find<QTableView>("raceTable").model();
    const auto cell = [&table](int fromEnd, int column) {
      return table.index(table.rowCount() - fromEnd, column).data().toString();
    };
    QCOMPARE(cell(2, 0), "mine.cu");
    KS_VERIFY_CONTAINS(cell(2, 2), "wrong on the model");
    QCOMPARE(cell(1, 0), "mine.cu (2)");
    KS_VERIFY_CONTAINS(cell(1, 2), "out-of-bounds");
    photograph("race-own-kernels");

    panel.setView(ui::LabView::Sweep);
    auto& question = find<QComboBox>("question");
    question.setCurrentIndex(question.findText("Block size", Qt::MatchStartsWith));
    find<QLineEdit>("sweepValues").setText("64 256");
    std::shared_ptr<const lab::Sweep> sweep;
    const QObject listener;
    connect(&session->runner, &Runner::updated, &listener, [&sweep](const Update& update) {
      if (update.result) sweep = update.result.as<lab::Sweep>();
    });
    panel.controls().sweep->trigger();
    QVERIFY(settledAfter(++runs));
    QVERIFY(sweep && sweep->races.size() == 2 && sweep->races.back().rungs.back().method == "mine.cu (2)");

    panel.setView(ui::LabView::Race);
    click("dropOwnKernelsButton");
    panel.controls().race->trigger();
    QVERIFY(settledAfter(++runs));
    QVERIFY(!cell(1, 0).startsWith("mine"));
  }

  void aKernelsCardOpensItsStarter_data() {
    QTest::addColumn<QString>("kernel");
    QTest::addColumn<QString>("starter");
    QTest::newRow("direct") << "convolve direct"
                            << "fir-direct";
    QTest::newRow("direct on the CPU") << "convolve scalar"
                                       << "fir-direct";
    QTest::newRow("textbook on the CPU") << "textbook chains"
                                         << "tour-lengths-threads";
    QTest::newRow("tiled") << "convolve tiled"
                           << "fir-tiled";
    QTest::newRow("batched") << "Measure pairs"
                             << "nearest-rows";
    QTest::newRow("textbook") << "anneal threads"
                              << "tour-lengths-threads";
  }
  void aKernelsCardOpensItsStarter() {
    QFETCH(QString, kernel);
    QFETCH(QString, starter);
    QVERIFY(std::ranges::count(ui::kernelNotes(), kernel.toStdString(), &ui::KernelNote::name) > 0);
    ui::LabPanel& lab = *window->lab().panel();
    lab.setView(ui::LabView::Kernel);
    QVERIFY(settledAfter(0));
    lab::Kernel shown;
    shown.row.name = "another";
    lab.card->setKernels({shown});
    QVERIFY(!find("openStarterButton").isVisible());
    shown.row.name = kernel.toStdString();
    lab.card->setKernels({shown});
    click("openStarterButton");
    QVERIFY(settledAfter(1));
    QCOMPARE(kernels().input().as<warps::Kernel>()->name, starter.toStdString());
    QVERIFY(kernels().page()->isVisible() && !lab.isVisible());
  }

  void theViewBecomesAStep() {
    window->files().open({.sample = "transpose-tiled"});
    QVERIFY(settledAfter(1));
    window->stage().setView({{"moment", QJsonArray{2, 64, 5}}});
    QVERIFY(settledAfter(1));
    const Draft named = withViewAsStep(nullptr, window->stage(), folder.path());
    KS_VERIFY_CONTAINS(named.lesson.script, "load sample transpose-tiled\n");
    KS_VERIFY_CONTAINS(named.lesson.script, "select block 2 warp 2 step 5\n");
    KS_VERIFY_CONTAINS(named.markdown, "**correct**");

    warps::Kernel mine = *kernels().input().as<warps::Kernel>();
    mine.source += "// edited\n";
    session->runner.start(kernels().request(share(mine)));
    QVERIFY(settledAfter(2));
    const Draft saved = withViewAsStep(nullptr, window->stage(), folder.path());
    QCOMPARE(readFile(saved.lesson.files.at(0).path).toStdString(), mine.source);
  }
};

KS_SUITE(TestWarpsShell)

#include "test_warps_shell.moc"
