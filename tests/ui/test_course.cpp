// The built-in lessons. Their scripts say what their texts expect of the facts; this has what the pictures
// must show.

#include <QAbstractItemView>
#include <QComboBox>
#include <QJsonArray>
#include <QScreen>
#include <QScrollBar>
#include <QTextBlock>

#include "app/lab/window/lab_bench.h"
#include "app/lessons/library.h"
#include "app/lessons/script.h"
#include "tests/support/program.h"
#include "tests/support/takes.h"
#include "tests/ui/lesson_driver.h"
#include "ui/common/theme.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/roofline_scene.h"
#include "ui/teach/presenter.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

void addLessonRows() {
  QTest::addColumn<QString>("name");
  QCOMPARE(builtInLessons().size(), 10U);
  // Under the sanitizers, one for each workbench.
  const QStringList few{"warps", "fft", "launches", "crashes"};
  for (const LessonInfo& lesson : builtInLessons()) {
    if (!kSanitized || few.contains(lesson.name)) QTest::newRow(qPrintable(lesson.name)) << lesson.name;
  }
}

RunRecordPointer raceIn(const QString& recording) {
  Reading reading{builtInRecordingPath(recording)};
  for (const RunRecordPointer& take : readRecording(reading).takes) {
    if (slotOf(take->request) == Slot::Race) return take;
  }
  throw Error("there is no race");
}

}  // namespace

class TestCourse : public QObject, LessonDriver {
  Q_OBJECT

  static constexpr QSize kProjector{1280, 720};

 private Q_SLOTS:
  void cleanup() { closeWindow(); }

  void eachMakesItsHandoutsAndBearsOutItsClaims_data() { addLessonRows(); }
  void eachMakesItsHandoutsAndBearsOutItsClaims() {
    QFETCH(QString, name);
    const Result result =
        kernelscope({"lesson", name, "--out", folder.filePath(name), "--json", "--device", "cpu"});
    QVERIFY2(result.status == 0, qPrintable(result.err));
    QVERIFY2(!result.out.contains(".lesson: line"), result.out);
    const QByteArray html = readFile(folder.filePath(name + "/handout.html"));
    int claims = 0;
    for (const LessonStep& step : readLesson(name).steps) {
      QVERIFY(html.contains(step.heading.toHtmlEscaped().toUtf8()));
      for (const Cue& each : step.cues) {
        claims += std::holds_alternative<cue::Expect>(each.what) ? 1 : 0;
        const auto* figure = std::get_if<cue::Figure>(&each.what);
        if (figure == nullptr) continue;
        const QByteArray png = readFile(folder.filePath(name + '/' + figure->name + ".png"));
        QCOMPARE(QImage::fromData(png).size(), figure->style.size);
        QVERIFY(html.contains(png.toBase64()));
      }
    }
    QVERIFY(claims >= 5 && html.contains("<details>"));
    const QByteArray pdf = readFile(folder.filePath(name + "/handout.pdf"));
    QVERIFY(pdf.contains("/Subtype /Image") &&
            readFile(folder.filePath(name + "/handout.answers.pdf")).size() > pdf.size());
  }

  void everyStepFitsAProjector_data() { addLessonRows(); }
  void everyStepFitsAProjector() {
    QFETCH(QString, name);
    openWindow();
    window->resize(kProjector);
    window->setDevice({DeviceChoice::Kind::Cpu});
    window->files().openLesson(name);
    const std::vector<LessonStep> steps = readLesson(name).steps;
    for (int step = 0; step < std::ssize(steps); ++step) {
      if (step > 0) find<QAction>("nextStep").trigger();
      if (lessons().busy()) find<QAction>("nextStep").trigger();  // hurries it
      QVERIFY(restsAt(step));
      QCoreApplication::processEvents();
      photograph(QString("course-%1-%2").arg(name).arg(step + 1, 2, 10, QChar('0')));
      const QByteArray place = "step " + QByteArray::number(step + 1);
      QVERIFY2(window->size() == kProjector &&
                   window->minimumSizeHint().boundedTo(kProjector) == window->minimumSizeHint(),
               place);
      QVERIFY2(!find("errorText").isVisible(), place + label("errorText").toUtf8());
      const auto& sheet = find<QTextBrowser>("lessonSheet");
      QCOMPARE(sheet.isVisible(), steps[step].needsNoWorkbench());
      QVERIFY2(!sheet.isVisible() || sheet.verticalScrollBar()->maximum() == 0, place);
    }

    find<QAction>("present").trigger();
    auto& presenter = find<ui::Presenter>("presenter");
    presenter.showNormal();
    presenter.resize(kProjector);
    for (auto step = std::ssize(steps); step > 0; --step, find<QAction>("previousStep").trigger()) {
      if (qEnvironmentVariableIsSet("KERNELSCOPE_SHOTS")) QTest::qWait(150);
      photograph(QString("slide-%1-%2").arg(name).arg(step, 2, 10, QChar('0')), &presenter);
      QVERIFY2(presenter.textPixels() >= 18, QByteArray::number(step));
    }
  }

  void whatNeedsMoreThanTheScreenIsSqueezed() {
    openWindow();
    window->resize(kProjector);
    window->notices().errors()->setMinimumHeight(2000);
    window->notices().complain("A very tall message");
    QVERIFY(eventually([&] { return window->minimumHeight() >= kProjector.height(); }));
    QVERIFY(window->height() <= std::max(kProjector.height(), window->screen()->availableSize().height()));
  }

  void theRooflineAgreesWithTheLessonOnTransforms() {
    const RunRecordPointer take = raceIn("filter");
    const auto& race = lastOf<lab::Race>(take);
    const auto scene = ui::RooflineScene::of(race.card.value(), kernelsOf(race), take->ceilings);
    const auto of = [&scene](const QString& title) {
      return scene.entries
          .at(std::ranges::find(scene.entries, title, &ui::RooflineScene::Entry::title) -
              scene.entries.begin())
          .standing;
    };
    const ui::Standing direct = of("direct: convolve direct");
    const ui::Standing tiled = of("tiled: convolve tiled");
    QVERIFY(direct.holder() == ui::Standing::Bound::FirstCache && direct.share > 0.5);
    QVERIFY(tiled.intensity() > 4 * direct.intensity() &&
            tiled.operationsPerSecond > direct.operationsPerSecond);
    QVERIFY(of("direct: download summaries").tooBrief);
    for (const auto& entry : scene.entries) QVERIFY(entry.standing.share <= 1);
  }

  void aRacesMapsEndAtTheLengthsOfItsTable() {
    const RunRecordPointer take = raceIn("chains");
    const auto& race = lastOf<lab::Race>(take);
    for (const lab::Rung& rung : race.rungs) {
      QCOMPARE(rung.laps.size(), 3U);
      QCOMPARE(valueAt(race, rung, INFINITY), rung.quality.value().median);
    }
  }

  void aMethodIsChosenAmongARecordingsRuns() {
    openWindow();
    window->files().openFile(builtInRecordingPath("chains"));
    const Replay& replay = window->stage().replay();
    const auto played = [&replay] { return replay.take() ? replay.take()->location().value().method : ""; };
    QVERIFY(eventually([&] { return played() == "hybrid"; }));
    auto& picker = find<QComboBox>("method");
    const auto choose = [&picker](const QString& method) {
      picker.showPopup();
      picker.view()->setCurrentIndex(picker.model()->index(picker.findData(method), 0));
      QTest::keyClick(picker.view(), Qt::Key_Return);
    };
    choose("warp");
    QCOMPARE(played(), std::string("warp"));
    choose("cells");
    KS_VERIFY_CONTAINS(label("errorText"), "no run of ‘cells’, only of hybrid, textbook, warp");
    QVERIFY(played() == "warp" && picker.currentText().contains("warp"));
  }

  void theKernelTabOpensOnTheMethodsOwnWork() {
    const Device cpu = devices().cpu;
    const auto shownOf = [&cpu](const std::string& method, const std::string& own) {
      ui::KernelCard card;
      card.setKernels({{{.name = "reference (double)", .totalMs = 50}, cpu, method},
                       {{.name = "input spectrum", .totalMs = 60}, cpu, method},
                       {{.name = own, .totalMs = 2}, cpu, method}});
      return card.current()->row.name;
    };
    QCOMPARE(shownOf("fused", "product, inverse FFT, levels"), "product, inverse FFT, levels");
    QCOMPARE(shownOf("reference", "summarise bands"), "reference (double)");
  }

  void aKernelThatDoesNotRunIsReportedAndOldAnswersGo() {
    writeFile(folder, "bad.cu", "// kernelscope: exercise fft\n__global__ void kernel() {}\n");
    const auto make = [this](const QByteArray& ending) {
      const QByteArray script =
          "kernelscope lesson 1\ntitle T\nstep A\nload kernel bad.cu\nrun\n> Why?\n" + ending;
      return kernelscope({"lesson", writeFile(folder, "a.lesson", script), "--out", folder.filePath("own")});
    };
    KS_VERIFY_CONTAINS(make("answer Because.\n").err, "line 5: the kernel has not run; its line ");
    const QByteArray answers = readFile(folder.filePath("own/handout.answers.pdf"));
    QCOMPARE(make("").status, 0);
    QVERIFY(readFile(folder.filePath("own/handout.answers.pdf")) != answers);
  }

  void anUnknownKernelIsAnError() {
    const Result result =
        kernelscope({"tour", "--sample", "grid", "--steps", "2", "--device", "cpu", "--method", "anneal",
                     "--kernel", "aneal", "--screenshot", folder.filePath("a.png")});
    QCOMPARE(result.status, 1);
    KS_VERIFY_CONTAINS(result.err, "no kernel or stage named 'aneal' has run; there are ");
    KS_VERIFY_CONTAINS(result.err, "anneal chains");
  }

  void helpHasTheManualAndTheKeys() {
    openWindow();
    window->resize(kProjector);
    find<QAction>("showManual").trigger();
    auto& text = find<QTextBrowser>("manualText");
    QVERIFY(text.isVisible() && text.toPlainText().startsWith("A guide to Kernelscope"));
    photograph("manual", text.window());
    Q_EMIT text.anchorClicked(QUrl("reference/warps.md#exercises"));
    QVERIFY(text.toPlainText().startsWith("Warps"));
    QCOMPARE(text.cursorForPosition({8, 8}).block().text(), "Exercises");
    QCOMPARE(text.document()->find("Marking").charFormat().foreground().color(), ui::theme().accent);
    photograph("manual-warps", text.window());
    find<QAction>("showKeys").trigger();
    for (const char* part : {"Alt+Right", "Next Step", "Ctrl+B", "F11"})
      KS_VERIFY_CONTAINS(text.toPlainText(), part);
    photograph("manual-keys", text.window());
  }
};

KS_SUITE(TestCourse)
#include "test_course.moc"
