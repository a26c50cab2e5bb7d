#include <QDir>
#include <QTextBrowser>

#include "app/lessons/library.h"
#include "tests/support/program.h"
#include "tests/support/system.h"
#include "tests/ui/lesson_driver.h"
#include "ui/common/format.h"
#include "ui/teach/presenter.h"
#include "ui/teach/spotlight.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

const QByteArray kCooling = R"(kernelscope lesson 1
title Cooling <b>down</b>
recording cooling.ksrec

step Hot
load sample uniform cities 80
set device DEVICE
set method anneal
set chains 2
set steps 30
show hot
run until step 5
keep hot = length
point temperature "Warm after {steps} steps"
> After {steps} steps it is {length} long.
figure hot of map size 640x400 scale 1 svg pdf captioned "One chain."

step Cooler
run until step 12
zoom 2
> After {steps} steps, {source}.

step Cold
show best
zoom fit
run
keep cold = length
> After {steps} steps it is {length below hot} shorter.
figure cold of map size 640x400 scale 1
)";

QByteArray coolingOn(const char* device) {
  return QByteArray(kCooling).replace("DEVICE", device);
}

}  // namespace

class TestLessons : public QObject, LessonDriver {
  Q_OBJECT

  Result runTo(const QString& lesson, const QString& out, const QStringList& more = {}) {
    return kernelscope(QStringList{"lesson", lesson, "--out", folder.filePath(out), "--json"} + more);
  }
  QStringList filesIn(const QString& out) {
    return QDir(folder.filePath(out)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
  }

  /// The films of a live run go by the clock.
  void verifySameFiles(const QString& one, const QString& other, bool butForFilms = false) {
    const auto contentOf = [&](const QString& name) {
      QByteArray bytes = readFile(folder.filePath(name));
      for (qsizetype at = 0; butForFilms && name.endsWith(".html") && (at = bytes.indexOf("<template")) >= 0;)
        bytes.remove(at, bytes.indexOf("</template>") + 11 - at);
      return bytes;
    };
    QCOMPARE(filesIn(one), filesIn(other));
    for (const QString& name : filesIn(one))
      QVERIFY2(contentOf(one + '/' + name) == contentOf(other + '/' + name), qPrintable(name));
  }

 private Q_SLOTS:
  void cleanup() { closeWindow(); }

  void aLessonOfVersion1StillRuns() {
    const Result result = runTo(casePath("lessons/all-v1.lesson"), "version1");
    QVERIFY2(result.status == 0, qPrintable(result.err));
    QCOMPARE(filesIn("version1"),
             (QStringList{"handout.html", "handout.pdf", "tour.pdf", "tour.png", "tour.svg"}));
    for (const auto& [fact, value] : {std::pair("split", 2), {"short", 11}, {"placed", 4}})
      QCOMPARE(result.json().value("facts")[fact]["value"].toInt(), value);
  }

  void aNameInALessonsTextIsNotMarkup() {
    const QString name =
        kOnWindows ? "_a_ [b](c) d&amp; `e` www.f.org" : "*a* [b](http:c) <u>d&amp; `e` www.f.org";
    writeFile(folder, name + ".csv", "x,y\n0,0\n4,0\n4,3\n");
    const QByteArray script = "kernelscope lesson 1\ntitle T\nstep S\nload cities \"" + name.toUtf8() +
                              ".csv\"\n> Of {input}.\nfigure f size 200x200 \"Of {input}.\"\n";
    const Result result = runTo(writeFile(folder, "names.lesson", script), "names");
    QVERIFY2(result.status == 0, qPrintable(result.err));
    const QString html =
        QString::fromUtf8(readFile(folder.filePath("names/handout.html"))).section("<body>", 1);
    QCOMPARE(html.count("Of " + name.toHtmlEscaped()), 3);  // the text, the caption and its alt
  }

  void aLiveLessonGivesTheSameBytesTwice() {
    const QString lesson = writeFile(folder, "live.lesson", coolingOn("cpu"));
    const Result result = runTo(lesson, "live");
    QVERIFY2(result.status == 0, qPrintable(result.err));
    QCOMPARE(filesIn("live"),
             (QStringList{"cold.png", "handout.html", "handout.pdf", "hot.pdf", "hot.png", "hot.svg"}));
    QCOMPARE(runTo(lesson, "again").status, 0);
    verifySameFiles("live", "again", true);

    const Result alone = kernelscope({"tour", "--sample", "uniform", "--cities", "80", "--device", "cpu",
                                      "--method", "anneal", "--chains", "2", "--steps", "30", "--json"});
    QCOMPARE(result.json().value("facts")["cold"]["value"].toDouble(), alone.json()["length"].toDouble());
    const QString html =
        QString::fromUtf8(readFile(folder.filePath("live/handout.html"))).section("<body>", 1);
    for (const QString& part : {QString("After 12 steps, live."), QString("Cooling &lt;b&gt;down"),
                                QString::fromStdString(devices().cpu.name).toHtmlEscaped()})
      KS_VERIFY_CONTAINS(html, part);
  }

  void aRecordedLessonGivesTheSameBytesWithItsTimes() {
    const QString lesson = writeFile(
        folder, "played.lesson",
        coolingOn("recorded") + "> It took {seconds}.\nshow lab timings\nfigure times of window screen\n");
    KS_VERIFY_CONTAINS(runTo(lesson, "none").err, "played.lesson: line 12: this needs a recording");
    const Result made =
        runTo(lesson, "made", {"--device", "cpu", "--record", folder.filePath("cooling.ksrec")});
    QVERIFY2(made.status == 0, qPrintable(made.err));
    const Result played = runTo(lesson, "played");
    QCOMPARE(played.json()["facts"], made.json()["facts"]);
    QVERIFY(readFile(folder.filePath("played/handout.html")).contains("After 12 steps, recorded."));
    QCOMPARE(runTo(lesson, "replayed").status, 0);
    verifySameFiles("played", "replayed");

    const QString other =
        writeFile(folder, "other.lesson", coolingOn("recorded").replace("chains 2", "chains 3"));
    KS_VERIFY_CONTAINS(runTo(other, "none").err, "line 12: this needs a recording, and there is no run with");
    const QString card =
        writeFile(folder, "card.lesson", coolingOn("gpu").replace("method anneal", "method warp"));
    KS_VERIFY_CONTAINS(runTo(card, "none", {"--device", "cpu"}).err,
                       "line 12: this needs a card or a recording of one");
  }

  void aLessonWritesOnlyInItsFolderAndOnlyWhenItHasRun() {
    KS_SKIP_ON_WINDOWS("a link needs a privilege there");
    const QString outside = writeFile(folder, "outside.png", "mine");
    QDir(folder.path()).mkdir("linked");
    QVERIFY(QFile::link(outside, folder.filePath("linked/a.png")));
    const QByteArray script =
        "kernelscope lesson 1\ntitle T\nstep S\nload sample grid cities 9\nfigure a of map size 320x240\n";
    const Result failed = runTo(writeFile(folder, "bad.lesson", script + "figure b of nothing\n"), "linked");
    QCOMPARE(failed.status, 1);
    KS_VERIFY_CONTAINS(failed.err, "bad.lesson: line 6: no panel named 'nothing'");
    QCOMPARE(filesIn("linked"), QStringList{"a.png"});

    QCOMPARE(runTo(writeFile(folder, "good.lesson", script), "linked").status, 0);
    QCOMPARE(readFile(outside), "mine");
    QCOMPARE(QImage(folder.filePath("linked/a.png")).size(), QSize(320, 240));
    const QString own =
        writeFile(folder, "own.lesson", QByteArray(script).replace("sample grid", "cities linked/a.png"));
    KS_VERIFY_CONTAINS(runTo(own, "linked").err, "this is the input file");
  }

  void theTourGoesOnAndBackAndLetsOneExplore() {
    openLesson(coolingOn("cpu"));
    QVERIFY(restsAt(0));
    QVERIFY(said().startsWith("After 5 steps") && state() == State::Paused);
    QCOMPARE(line("lessonTitle"), "Cooling <b>down</b>");
    auto* spotlight = static_cast<ui::Spotlight*>(&find("spotlight"));
    const QWidget& target = window->stage().find("temperature");
    QVERIFY(spotlight->isVisible() && spotlight->accessibleName() == "Warm after 5 steps");
    QCOMPARE(spotlight->places().at(0), QRect(target.mapTo(window.get(), QPoint()), target.size()));
    photograph("lesson-tour");
    const QString first = said();
    const QString length = label("Best length");

    const RunId run = session->runner.id();
    press(Qt::Key_Right, Qt::AltModifier);
    QVERIFY(restsAt(1));
    QCOMPARE(said(), "After 12 steps, live.");
    QVERIFY(session->runner.id() == run && !spotlight->isVisible());

    click("previousStepButton");
    QVERIFY(lessons().step() == 0 && !lessons().busy() && session->runner.replaying());
    QCOMPARE(said(), first);
    QCOMPARE(canvas().framing().zoom, 1);

    window->files().open({.sample = "moons"});
    QVERIFY(eventually([&] { return window->stage().capture().shown == lvqWorkbench(); }));
    click("returnToLessonButton");
    QVERIFY(window->stage().capture().shown == tourWorkbench() && problem().size() == 80);
    QVERIFY(eventually([&] { return label("Best length") == length; }));

    click("nextStepButton");
    QVERIFY(openTour({{"steps", 3}}, 40));
    click("nextStepButton");
    QVERIFY(restsAt(2));
    QVERIFY(said().startsWith("After 30 steps") && problem().size() == 80);
    QVERIFY(!find<QAction>("nextStep").isEnabled());
    click("closeLessonButton");
    QVERIFY(!lessons().isOpen() && !lessons().panel()->isVisible());
  }

  void theNextStepAsksBeforeItDropsEditedCities() {
    openLesson(coolingOn("cpu"));
    QVERIFY(restsAt(0));
    Q_EMIT canvas().cityAdded({2, 9});
    click("nextStepButton");
    answerQuestion("Cancel");
    QVERIFY(lessons().step() == 0 && problem().size() == 81);
    click("nextStepButton");
    answerQuestion("Discard");
    QVERIFY(restsAt(1) && problem().size() == 80);
  }

  void aSlowStepCanBeStoppedAndHurried() {
    openLesson(
        "kernelscope lesson 1\ntitle T\nstep Slow\nload sample moons\nset device cpu\nset epochs 4\nset "
        "pace 0.01\n"
        "> Before.\nrun\n> After {epoch}.\nstep Wrong\nload audio missing.wav\n");
    QVERIFY(eventually([&] { return state() == State::Running && said() == "Before."; }));
    press(Qt::Key_F8);
    QVERIFY(restsAt(0));
    KS_VERIFY_CONTAINS(line("lessonPlace"), "Interrupted");
    click("nextStepButton");
    QVERIFY(eventually([&] { return state() == State::Running; }));
    click("nextStepButton");
    QVERIFY(restsAt(0));
    QCOMPARE(said(), "Before.\nAfter 4.");
    click("nextStepButton");
    QVERIFY(restsAt(1));
    KS_VERIFY_CONTAINS(label("errorText"), "tour.lesson: line 12: " + folder.filePath("missing.wav"));
  }

  void thePresenterWorksWithAClicker() {
    openLesson(coolingOn("cpu"));
    QVERIFY(restsAt(0));
    press(Qt::Key_F11);
    const QPointer presenter = window->findChild<ui::Presenter*>();
    QVERIFY(presenter && QTest::qWaitForWindowActive(presenter) && presenter->isFullScreen());
    presenter->showNormal();
    presenter->resize(1280, 720);
    const auto shows = [&] { return pixelsNear(*presenter, ui::theme().warm) > 50; };
    QVERIFY(eventually(shows));
    QVERIFY(presenter->textPixels() >= 24);
    photograph("lesson-presenter", presenter);

    const auto clicker = [&](Qt::Key key) { QTest::keyClick(presenter->windowHandle(), key); };
    clicker(Qt::Key_PageDown);
    QVERIFY(restsAt(1));
    QCOMPARE(presenter->accessibleDescription(), "After 12 steps, live.");
    clicker(Qt::Key_Period);
    QCOMPARE(pixelsNear(*presenter, Qt::black), 1280 * 720);
    clicker(Qt::Key_PageUp);
    QCOMPARE(lessons().step(), 1);
    const RunId run = session->runner.id();
    clicker(Qt::Key_F5);
    QCOMPARE(session->runner.id(), run);
    clicker(Qt::Key_PageUp);
    QVERIFY(restsAt(0) && eventually(shows));
    clicker(Qt::Key_Escape);
    QVERIFY(eventually([&] { return presenter.isNull(); }) && lessons().isOpen());
  }

  void aLessonIsBuiltWithoutTypingAndThenRuns() {
    openWindow();
    const auto addStep = [&] {
      press(Qt::Key_A, Qt::ControlModifier | Qt::ShiftModifier);
      return said();
    };
    QStringList sentences;
    window->files().open({.pastedText = "x,y\n0,0\n5,1\n9,4\n3,8\n7,7\n1,5\n"},
                         Settings{{DeviceChoice::Kind::Cpu}, "anneal", {{"steps", 6}}});
    QVERIFY(idleAfter(1));
    window->stage().setView({{"map", QJsonArray{2, 0.4, 0.6}}});
    sentences << addStep();
    KS_VERIFY_CONTAINS(sentences.back(), "After 6 steps of anneal");

    window->files().open({.sample = "moons"}, Settings{{DeviceChoice::Kind::Cpu}, "auto", {{"epochs", 3}}});
    QVERIFY(idleAfter(2));
    window->setView("plane");
    sentences << addStep();
    KS_VERIFY_CONTAINS(sentences.back(), "At epoch 3 of GLVQ");

    window->files().open({.sample = "impulse"}, Settings{{DeviceChoice::Kind::Cpu}});
    QVERIFY(idleAfter(3));
    window->stage().setView({{"view", "design"},
                             {"band", 2},
                             {"gains", QJsonArray{0, -6}},
                             {"controls", QJsonObject{{"plotImpulse", true}}}});
    sentences << addStep().section('.', 0, 0);
    QVERIFY(lessons().unsaved() && lessons().step() == 2);
    photograph("lesson-builder");

    QDir(folder.path()).mkdir("own course");
    click("saveLessonButton");
    answerDialog(folder.filePath("own course/mine.lesson"));
    QVERIFY(!lessons().unsaved());
    QVERIFY(QDir(folder.path()).rename("own course", "moved"));
    QCOMPARE(filesIn("moved"), (QStringList{"mine-cities-1.csv", "mine.lesson"}));
    const QString script = QString::fromUtf8(readFile(folder.filePath("moved/mine.lesson")));
    for (const char* command :
         {"zoom 2 at 0.4 0.6", "show plane", "gain 2 -6", "band 2", "choose plotImpulse on"})
      KS_VERIFY_CONTAINS(script, command);
    const Result result = runTo(folder.filePath("moved/mine.lesson"), "built", {"--device", "cpu"});
    QVERIFY2(result.status == 0, qPrintable(result.err));
    QTextDocument handout;
    handout.setHtml(
        QString::fromUtf8(readFile(folder.filePath("built/handout.html"))).section("</header>", 1));
    for (const QString& sentence : sentences) KS_VERIFY_CONTAINS(handout.toPlainText(), sentence);
  }

  void aPausedRunAndASweepBecomeSteps() {
    openLesson(
        "kernelscope lesson 1\ntitle T\nstep S\nload sample grid cities 25\nset device cpu\nset method "
        "anneal\n"
        "set steps 9\nsweep chains values 1,2 methods anneal seconds 0.01 repeats 1\nrun until step 4\nshow "
        "lab closed\n");
    QVERIFY(restsAt(0));
    click("addStepButton");
    QCOMPARE(label("lessonHeading"), "Best tour: " + ui::text(problem().name) + ", at step 4");
    window->stage().setView({{"lab", "sweep"}});
    click("addStepButton");
    KS_VERIFY_CONTAINS(said(), "the best value of chains is");
    click("closeLessonButton");
    answerQuestion("Cancel");
    lessons().save(folder.filePath("swept.lesson"));
    const std::vector<Cue> cues = readLesson(folder.filePath("swept.lesson")).steps.at(2).cues;
    QCOMPARE(std::get<cue::Run>(cues.at(1).what).until, (Until{Until::Kind::Step, 4}));
    QCOMPARE(std::get<cue::Race>(cues.at(2).what).knobValues, (std::vector<double>{1, 2}));
    const Result result = runTo(folder.filePath("swept.lesson"), "swept");
    QVERIFY2(result.status == 0, qPrintable(result.err));
  }
};

KS_SUITE(TestLessons)
#include "test_lessons.moc"
