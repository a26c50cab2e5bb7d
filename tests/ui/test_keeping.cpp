// Workspaces, figures, recordings and settings, in the whole window.

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMenu>
#include <QPushButton>
#include <QTabBar>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <QXmlStreamReader>
#include <filesystem>

#include "app/io/scratch_folder.h"
#include "app/lessons/library.h"
#include "app/shell/autosave.h"
#include "tests/support/system.h"
#include "tests/ui/window_driver.h"
#include "ui/profile/race_view.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

/// A tag, a mnemonic and a placeholder.
const QString kHostile = "<u>Zq&b%1";

QString asDrawn(const QString& text, Qt::TextFormat format = Qt::AutoText) {
  const bool rich = format == Qt::AutoText ? Qt::mightBeRichText(text) : format != Qt::PlainText;
  return rich ? QTextDocumentFragment::fromHtml(text).toPlainText() : text;
}

QString withoutMnemonics(QString text) {
  return text.replace(QRegularExpression("&(.)"), "\\1");
}

/// What a user would read on every label, button, tab and menu entry, and in every tooltip.
QStringList wordsOf(QWidget& top) {
  QStringList words;
  for (const QAction* action : top.findChildren<QAction*>()) words << withoutMnemonics(action->text());
  for (QWidget* widget : top.findChildren<QWidget*>()) {
    words << asDrawn(widget->toolTip());
    if (const auto* label = qobject_cast<QLabel*>(widget)) {
      const QString drawn = asDrawn(label->text(), label->textFormat());
      words << (label->buddy() != nullptr ? withoutMnemonics(drawn) : drawn);
    } else if (const auto* button = qobject_cast<QAbstractButton*>(widget)) {
      words << withoutMnemonics(button->text());
    } else if (const auto* tabs = qobject_cast<QTabBar*>(widget)) {
      for (int tab = 0; tab < tabs->count(); ++tab) words << withoutMnemonics(tabs->tabText(tab));
    } else if (const auto* menu = qobject_cast<QMenu*>(widget); menu != nullptr && menu->toolTipsVisible()) {
      for (const QAction* action : menu->actions()) {
        if (action->toolTip() != action->iconText()) words << asDrawn(action->toolTip());
      }
    } else if (widget->isVisible() && widget->height() > 60 && widget->layout() == nullptr) {
      // A painted view makes its tooltips when they are asked for.
      for (int spot = 0; spot < 9; ++spot) {
        const QPoint at(widget->width() * (1 + spot % 3) / 4, widget->height() * (1 + spot / 3) / 4);
        QHelpEvent help(QEvent::ToolTip, at, widget->mapToGlobal(at));
        if (widget->toolTip().isEmpty()) QApplication::sendEvent(widget, &help);
        words << asDrawn(QToolTip::text());
      }
    }
  }
  return words;
}

}  // namespace

class TestKeeping : public QObject, WindowDriver {
  Q_OBJECT

  static Values repeatable(double steps) {
    return {{"steps", steps}, {"bound", 0}, {"chains", 2}, {"seed", 7}};
  }
  WindowStage& stage() { return window->stage(); }
  void trigger(const char* id) { find<QAction>(id).trigger(); }
  bool rested() {
    return eventually(
        [&] { return !window->documents().busy() && state() != State::Running && !stage().busy(); });
  }
  bool solve(double steps = 30) { return openTour(repeatable(steps), 120, "anneal") && rested(); }
  void reopenWindow() {
    closeWindow();
    openWindow();
  }
  bool reopenWith(const QString& path) {
    reopenWindow();
    drop(path);
    return rested();
  }
  bool saveWorkspace(const QString& path) {
    trigger("saveWorkspaceAs");
    answerDialog(path);
    return rested() && QFile::exists(path);
  }
  QImage mapPicture() { return stage().draw("map", {{800, 450}, 1}); }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void aRunPausesAtTheSamePlaceEachTime() {
    QVERIFY(solve(60));
    const std::vector<int> whole = canvas().tour()->order;
    std::vector<std::vector<int>> halves;
    for (int attempt = 0; attempt < 2; ++attempt) {
      session->runner.start(TourRequest(lastRequest), true);
      session->runner.command(Until{Until::Kind::Step, 11});
      session->runner.setPaused(false);
      QVERIFY(eventually([&] { return state() == State::Paused; }));
      QCOMPARE(std::ssize(find<ui::RunCurves>().points()), 11);
      halves.push_back(canvas().tour()->chains.at(0));
    }
    QCOMPARE(halves[0], halves[1]);
    session->runner.setPaused(false);
    QVERIFY(rested());
    QCOMPARE(canvas().tour()->order, whole);
  }

  void anAbridgedTakeKeepsItsSumsAndItsLandmarks() {
    RunRecord take{TourRequest()};
    for (int index = 0; index < 1000; ++index) {
      take.moments.push_back(
          {0.01 * index,
           {.result = std::make_shared<const tour::Snapshot>(tour::Snapshot{.length = 1.0 * index}),
            .timings = std::vector(3, Timing{.work = {"work"}, .durationMs = 2})}});
    }
    take.moments[333].reached = Until();
    const RunRecord brief = abridged(take, take.seconds(), 5, 100);
    RunLog log;
    std::vector<double> lengths;
    std::size_t singles = 0;
    for (const TimedUpdate& moment : brief.moments) {
      log.add(moment.update);
      singles += moment.update.timings.size();
      if (moment.update.result) lengths.push_back(log.snapshot<tour::Snapshot>()->length);
    }
    QCOMPARE(lengths, (std::vector<double>{0, 250, 333, 500, 750, 999}));
    QCOMPARE(singles, 100U);
    QCOMPARE(log.timings.rows().at(0).calls, 3000);
    QCOMPARE(log.timings.rows().at(0).totalMs, 6000);
  }

  void aWorkspaceBringsBackEveryWorkbench() {
    window->files().open({.sample = "blobs"}, Settings{.values = {{"epochs", 2}}});
    QVERIFY(idleAfter(1) && rested());
    const lvq::Model model = *classifiers().page()->model();
    window->files().open({writeWav(folder, "hiss.wav", noise(8000, 1, 16'000))});
    QVERIFY(idleAfter(2) && rested());
    stage().setView({{"view", "waveforms"},
                     {"gains", QJsonArray{0, -6}},
                     {"muted", QJsonArray{3}},
                     {"span", QJsonArray{0.5, 1}}});
    const QJsonObject heard = stage().view();
    QVERIFY(solve());
    stage().pin();
    QVERIFY(solve(10));
    stage().setView({{"view", "hot"}, {"map", QJsonArray{2, 0.25, 0.5}}, {"lab", "compare"}});
    const QImage picture = mapPicture();
    const QString time = label("Run time");
    const QString path = folder.filePath("all.kswork");
    QVERIFY(saveWorkspace(path));

    QVERIFY(reopenWith(path));
    QCOMPARE(label("errorText") + label("noteText"), "");
    QCOMPARE(mapPicture(), picture);
    QCOMPARE(label("Run time"), time);
    QCOMPARE(find<QLineEdit>("steps").text(), "10");
    QCOMPARE(stage().view()["lab"], "compare");
    QVERIFY(find<QAction>("unpin").isEnabled());
    QVERIFY(!find("replayBar").isVisible());
    photograph("workspace");
    trigger("filterBank");
    for (const char* key : {"view", "gains", "muted", "span"}) QCOMPARE(stage().view()[key], heard[key]);
    QVERIFY(*classifiers().page()->model() == model);

    // And it can be worked on.
    trigger("tours");
    const int before = finished;
    trigger("run");
    QVERIFY(idleAfter(before + 1) && !session->runner.replaying());
    QCOMPARE(lastRequest.settings.values, repeatable(10));
  }

  void aFigureIsSavedInThreeStepsAndCarriesTheDataIfAsked() {
    QVERIFY(openText("towns.csv", "name,x,y\n<b>A</b>,0,0\nB,4,0\nC,4,3\nD,0,3\nE,2,5\n", {{"steps", 5}}) &&
            rested());
    const QImage picture = mapPicture();
    const QString path = folder.filePath("towns.png");
    press(Qt::Key_P, Qt::ControlModifier);
    QVERIFY(eventually([&] { return window->findChild<ui::FigureDialog*>() != nullptr; }));
    const ui::FigureDialog::Choice choice = find<ui::FigureDialog>().choice();
    QCOMPARE(choice.panel, "map");
    for (const char* part : {"towns", "5 cities", "steps 5", "seed 1"})
      KS_VERIFY_CONTAINS(choice.style.caption, part);
    KS_VERIFY_CONTAINS(
        choice.style.caption,
        QString::fromStdString(stage().capture().benches[0][Slot::Run]->location()->device.label()));
    photograph("figure-dialog", &find<ui::FigureDialog>());
    find<ui::FigureDialog>().accept();
    const QString plain = folder.filePath("plain.png");
    answerDialog(plain);
    QCOMPARE(QImage(plain).size(), QSize(1920, 1080));

    for (const bool again : {false, true}) {
      QVERIFY(eventually([&] { return window->findChild<QDialog*>() == nullptr; }));
      press(Qt::Key_P, Qt::ControlModifier);
      QVERIFY(!find<QCheckBox>("figureData").isChecked());  // the tick is not remembered
      find<QCheckBox>("figureData").setChecked(true);
      find<ui::FigureDialog>().done(again ? QDialog::Rejected : QDialog::Accepted);
      if (!again) answerDialog(path);
    }

    trigger("copyFigure");
    QCOMPARE(QApplication::clipboard()->image().size(), QSize(1920, 1080));

    QVERIFY(reopenWith(plain));
    QVERIFY(canvas().map() == nullptr);
    QCOMPARE(find<QLineEdit>("steps").text(), "5");
    KS_VERIFY_CONTAINS(label("noteText"), "does not carry its input");
    photograph("figure-without-data");

    QVERIFY(reopenWith(path));
    QCOMPARE(problem().names.at(0), "<b>A</b>");
    QCOMPARE(mapPicture(), picture);
  }

  void aRecordingPlaysPausesAndScrubs() {
    QVERIFY(solve(150));
    const std::vector<int> best = canvas().tour()->order;
    const QString path = folder.filePath("class.ksrec");
    trigger("record");
    answerDialog(path);
    QVERIFY(find<QAction>("record").isChecked());
    const int before = finished;
    session->runner.start(RaceRequest{{lastRequest.problem, {{"seconds", 0.02}, {"repeats", 1}}}});
    QVERIFY(idleAfter(before + 1));
    trigger("record");
    QVERIFY(eventually([&] { return !find<QAction>("record").isChecked(); }));

    QVERIFY(reopenWith(path));
    QVERIFY(find("replayBar").isVisible() && session->runner.replaying());
    KS_VERIFY_CONTAINS(line("replaySource"), "class.ksrec");
    QCOMPARE(find<QComboBox>("take").count(), 2);
    QCOMPARE(canvas().tour()->order, best);
    QCOMPARE(std::ssize(find<ui::RunCurves>().points()), 150);
    QVERIFY(stage().capture().benches[0][Slot::Race] != nullptr);

    Replay& replay = stage().replay();
    replay.seek(replay.take()->seconds() / 2);
    QCOMPARE(state(), State::Paused);
    const auto halfway = std::ssize(find<ui::RunCurves>().points());
    QVERIFY(halfway < 150);
    photograph("recording");
    trigger("step");
    QVERIFY(std::ssize(find<ui::RunCurves>().points()) >= halfway &&
            replay.seconds() > replay.take()->seconds() / 2);
    click("replayPlay");
    QVERIFY(eventually([&] { return state() == State::Idle; }));
    QCOMPARE(canvas().tour()->order, best);

    // Its roofline is that of the device that it was made on, and nothing is measured here.
    stage().setView({{"lab", "roofline"}});
    QVERIFY(!window->lab().busy() && !replay.take()->ceilings.empty());

    click("replayClose");
    QVERIFY(!find("replayBar").isVisible());
    trigger("run");
    QVERIFY(!session->runner.replaying());
  }

  void theBuiltInRecordingsAreOfACard() {
    for (const BuiltInRecording& each : builtInRecordings()) {
      window->files().openFile(each.path());
      QVERIFY(eventually([&] { return !window->documents().busy(); }));
      QCOMPARE(label("errorText") + label("noteText"), "");
      stage().replay().seek(std::nullopt);
      KS_VERIFY_CONTAINS(line("replaySource"), "CUDA");
      const Workspace shown = stage().capture();
      QVERIFY(shown.bench(shown.shown)[Slot::Run] && shown.bench(shown.shown)[Slot::Race]);
      for (const ui::LabViewInfo& view : ui::kLabViews) {
        stage().setView({{"lab", view.name}});
        QVERIFY(rested() && session->runner.replaying());
        photograph(QString("recording-%1-%2").arg(each.name, view.name));
      }
    }
    qint64 bytes = 0;
    for (const BuiltInRecording& each : builtInRecordings()) bytes += QFileInfo(each.path()).size();
    QVERIFY(bytes < 3'000'000);
  }

  void editsSurviveACrashAndSettingsARestart() {
    const QString home = folder.filePath("home");
    const QString crashed = folder.filePath("crashed");
    const auto rescued = [](const QString& place) { return QDir(place).entryList({"*.kswork"}); };
    {
      const Autosave autosave(*window, home, true, false);
      QVERIFY(openText("mine.csv", "x,y\n0,0\n4,0\n4,3\n0,3\n", {{"steps", 5}}) && rested());
      trigger("darkTheme");
      Q_EMIT canvas().cityAdded({2, 9});
      QVERIFY(eventually([&] { return !rescued(home).isEmpty(); }) && rested());
      // What a crash leaves behind: the file, and nobody to hold its lock.
      QVERIFY(QDir().mkpath(crashed) &&
              QFile::copy(home + "/" + rescued(home)[0], crashed + "/" + rescued(home)[0]));
      Q_EMIT window->closing();
    }
    QVERIFY(rescued(home).isEmpty());

    reopenWindow();
    {
      const Autosave autosave(*window, home, true, false);
      QVERIFY(find<QAction>("darkTheme").isChecked());
      QCOMPARE(find<QMenu>("recent").actions().at(0)->text(), "mine.csv");
    }
    Autosave autosave(*window, crashed, true, false);
    autosave.recover(true);
    QVERIFY(eventually([&] { return canvas().map() != nullptr; }) && rested());
    QCOMPARE(problem().size(), 5);
    KS_VERIFY_CONTAINS(label("noteText"), "not saved");
    QVERIFY(window->edits().at(positionOf(tourWorkbench())));
    QCOMPARE(rescued(crashed).size(), 1);
  }

  void whatAKilledWindowLeftIsCleared() {
    const char* variable = kOnWindows ? "TMP" : "TMPDIR";
    const QByteArray temporary = qgetenv(variable);
    const auto restore = qScopeGuard([&] { qputenv(variable, temporary); });
    qputenv(variable, folder.path().toUtf8());
    const ScratchFolder inUse;
    // A lock names its process in its first line, and none has this number.
    QByteArray stale = readFile(inUse.path() + "/kernelscope.lock");
    stale.replace(0, stale.indexOf('\n'), "2000000000");
    QVERIFY(QDir(folder.path()).mkdir("kernelscope-scratch-killed") && QDir(folder.path()).mkdir("killed"));
    writeFile(folder, "kernelscope-scratch-killed/kernelscope.lock", stale);
    writeFile(folder, "kernelscope-scratch-killed/frame-0001.png", "frame");
    const QString lock = writeFile(folder, "killed/unsaved-1.kswork.lock", stale);

    const Autosave autosave(*window, folder.filePath("killed"), true, false);
    QVERIFY(!QFile::exists(lock) && !QFile::exists(folder.filePath("kernelscope-scratch-killed")));
    QVERIFY(QFile::exists(inUse.path()));
  }

  void whatVersion1KeptComesBack() {
    const QString home = folder.filePath("version1");
    std::filesystem::copy(casePath("settings/v1").toStdString(), home.toStdString(),
                          std::filesystem::copy_options::recursive);
    Autosave autosave(*window, home, true, true);
    const QJsonObject stored = QJsonDocument::fromJson(readFile(home + "/settings.json")).object();
    QCOMPARE(stored["recent"].toArray().size(), 2);
    for (const char* key : {"theme", "recent", "figure"}) QCOMPARE(window->settings()[key], stored[key]);
    autosave.recover(true);
    QVERIFY(eventually([&] { return canvas().map() != nullptr; }) && rested());
    QCOMPARE(problem().size(), 5);
    QCOMPARE(problem().cities.back().y, 9);
    const Lesson steps = readLesson(home + "/unsaved-1.kswork.steps/unsaved.lesson");
    QCOMPARE(readCities(steps.files.at(0).path)->cities, problem().cities);
  }

  void aFigureOfVersion1OpensAsItsWorkspace() {
    drop(casePath("runs/figure-v1.png"));
    QVERIFY(eventually([&] { return canvas().tour() != nullptr; }) && rested());
    QCOMPARE(label("errorText") + label("noteText"), "");
    QVERIFY(isPermutation(canvas().tour()->order, 12));
    KS_VERIFY_CONTAINS(stage().caption(), "steps 5, seed 3");
  }

  void nothingThatIsSavedReplacesAFileInUse() {
    KS_SKIP_ON_WINDOWS("a link needs a privilege there");
    const QByteArray cities = "x,y,remark\n0,0,a\n4,0,b\n4,3,c\n0,3,d\n";
    QVERIFY(openText("cities.csv", cities, {{"steps", 5}}) && rested());
    drop(writeFile(folder, "rival.tour", "TYPE : TOUR\nTOUR_SECTION\n1\n3\n2\n4\n-1\n"));
    QVERIFY(eventually([&] { return !session->loader.active(); }));
    for (const char* link : {"link.png", "link.ksrec", "link.kswork"})
      QVERIFY(QFile::link(folder.filePath("cities.csv"), folder.filePath(link)));
    for (const auto& [action, name] : {std::pair("exportTour", "cities.csv"),
                                       {"exportTour", "rival.tour"},
                                       {"saveCities", "cities.csv"},
                                       {"exportTrace", "cities.csv"},
                                       {"saveScreenshot", "link.png"},
                                       {"record", "link.ksrec"},
                                       {"saveWorkspaceAs", "link.kswork"}}) {
      const QByteArray before = readFile(folder.filePath(name));
      trigger(action);
      find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
      answerDialog(folder.filePath(name));
      QVERIFY(rested());
      KS_VERIFY_CONTAINS(label("errorText"), name + QString(": this file is in use"));
      QCOMPARE(readFile(folder.filePath(name)), before);
    }

    // A document may be saved over itself.
    const QString own = folder.filePath("own.kswork");
    QVERIFY(saveWorkspace(own) && reopenWith(own));
    trigger("saveWorkspaceAs");
    find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
    answerDialog(own);
    QVERIFY(rested());
    QCOMPARE(label("errorText"), "");
  }

  void aFileOfAnotherKindIsReplacedOnlyAfterASecondQuestion() {
    QVERIFY(solve(2));
    const QByteArray cities = "x,y\n0,0\n4,0\n4,3\n";
    const QString path = writeFile(folder, "towns.csv", cities);
    const auto exportTour = [&] {
      trigger("exportTour");
      find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
      find<QLineEdit>("fileNameEdit").setText(path);
      QTest::keyClick(&find("fileNameEdit"), Qt::Key_Return);
      return eventually([&] { return window->findChild<QFileDialog*>() == nullptr; });
    };
    QVERIFY(exportTour());
    answerQuestion("Cancel");
    QCOMPARE(readFile(path), cities);
    QVERIFY(exportTour());
    answerQuestion("Replace");
    QVERIFY(readFile(path).startsWith("order,"));
    QVERIFY(exportTour() && window->findChild<QDialog*>() == nullptr);  // it is a tour now
  }

  void aRemedyIsAButtonInTheWindow() {
    window->files().open({.path = writeFile(folder, "gaps.csv", "a,b,class\n1,2,x\n3,,y\n5,6,x\n7,8,y\n"),
                          .workbench = lvqWorkbench()});
    QVERIFY(eventually([&] { return !label("errorText").isEmpty(); }));
    QVERIFY(label("errorText").endsWith("is empty; leave such samples out"));
    QVERIFY(find<QPushButton>("Skip those rows").isVisible());
    QVERIFY(!label("errorText").contains("--"));
  }

  void namesStayText_data() {
    QTest::addColumn<QString>("kind");
    for (const char* kind : {"cities", "audio", "vectors", "recording"}) QTest::newRow(kind) << kind;
  }

  void namesStayText() {
    KS_SKIP_ON_WINDOWS("a name cannot hold < there");
    QFETCH(const QString, kind);
    const QByteArray name = kHostile.toUtf8();
    std::vector<const char*> views;
    const auto takeViews = [&views](const auto& table) {
      for (const auto& view : table) views.push_back(view.name);
    };
    if (kind == "cities") {
      QVERIFY(openText(kHostile + ".csv",
                       "name,x,y\n" + name + ",0,0\n" + name + "2,4,0\n" + name + "3,4,3\n", {{"steps", 5}}));
      drop(writeFile(folder, kHostile + ".tour", "TYPE : TOUR\nTOUR_SECTION\n1\n3\n2\n-1\n"));
      views = {"best"};
    } else if (kind == "audio") {
      const filter::Bank taps{"", 8000, {{100, 200, 400, {0.25, 0.5, 0.25}, name.toStdString()}}};
      filters().designer().showBank({.kind = filter::BankSpec::Kind::Taps,
                                     .title = name.toStdString(),
                                     .taps = std::make_shared<const filter::Bank>(taps)});
      drop(writeWav(folder, kHostile + ".wav", noise(8000, 1, 4000)));
      takeViews(ui::kFilterViews);
    } else if (kind == "vectors") {
      QByteArray table = name + "a," + name + "b,class\n";
      for (int row = 0; row < 30; ++row)
        table += QString("%1.5,%2.5,").arg(row % 2 * 9 + row % 7).arg(row % 5).toUtf8() + name +
                 (row % 2 == 0 ? "x\n" : "y\n");
      window->files().open({.path = writeFile(folder, kHostile + ".csv", table), .workbench = lvqWorkbench()},
                           Settings{.values = {{"epochs", 1}}});
      takeViews(ui::kLvqViews);
    } else {
      Reading reading{casePath("runs/all-v1.ksrec")};
      RunRecord take = *readRecording(reading).takes.at(0);
      for (TimedUpdate& moment : take.moments) {
        if (auto& location = moment.update.location)
          location->method = location->device.name = location->cpu.name = name.toStdString();
      }
      window->recordings().open({name.toStdString(), {}, {std::make_shared<const RunRecord>(take)}});
      stage().replay().seek(std::nullopt);
    }
    QVERIFY(eventually([&] { return finished > 0 && !session->loader.active(); }) && rested());
    QCOMPARE(label("errorText"), "");

    QStringList shown;
    for (const char* view : views) {
      window->setView(view);
      QVERIFY(rested());
      shown << wordsOf(*window);
      photograph("names-" + kind + "-" + view);
    }
    window->lab().pin();
    for (const char* tab :
         {"timings", "timeline", "memory", "compare", kind == "recording" ? "kernel" : "race"}) {
      stage().setView({{"lab", tab}});
      shown << wordsOf(*window->lab().panel());
    }
    drop(writeFile(folder, kHostile + ".kswork", "{"));
    QVERIFY(rested());
    Q_EMIT find<QMenu>("controlsMenu").aboutToShow();
    shown << wordsOf(*window);
    shown = shown.filter("Zq");
    shown.removeDuplicates();
    QVERIFY(shown.size() > 3);
    // A name may be shortened, but nothing inside it may be lost or filled in.
    static const QRegularExpression kAltered("(?<!<u>|…|…>|…u>)Zq|Zq(?!&b%1|&?b?%?…)");
    QVERIFY(asDrawn(kHostile).contains(kAltered) && withoutMnemonics(kHostile).contains(kAltered));
    for (const QString& words : shown) QVERIFY2(!words.contains(kAltered), qPrintable(words));

    QXmlStreamReader svg(
        stage().figure({"window", ui::FigureFormat::Svg, {{1280, 720}, 1, stage().caption()}}));
    QString lettering;
    while (!svg.atEnd())
      lettering += svg.readNext() == QXmlStreamReader::Characters ? svg.text() : QStringView();
    QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
    KS_VERIFY_CONTAINS(lettering, kHostile);
  }

  void aBadDocumentLeavesTheWindowAsItWas() {
    QVERIFY(solve());
    const std::vector<int> best = canvas().tour()->order;
    for (const char* name : {"bad.kswork", "bad.ksrec", "bad.lesson"}) {
      drop(writeFile(folder, name, "{ nothing of the kind"));
      QVERIFY(rested());
      KS_VERIFY_CONTAINS(label("errorText"), name);
      QCOMPARE(canvas().tour()->order, best);
    }
  }

  void theStartPageOpensASample() {
    window->showStartPage(true);
    QVERIFY(find("startPage").isVisible() && !find("pages").isVisible());
    click("tile.sample.circle");
    QVERIFY(eventually([&] { return canvas().tour() != nullptr; }));
    QVERIFY(!find("startPage").isVisible() && find("pages").isVisible());
  }
};

KS_SUITE(TestKeeping)
#include "test_keeping.moc"
