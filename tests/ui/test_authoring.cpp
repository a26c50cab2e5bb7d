#include <QDir>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTextBlock>

#include "tests/support/program.h"
#include "tests/ui/lesson_driver.h"
#include "ui/teach/presenter.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

const QByteArray kQuiz = R"(kernelscope lesson 1
title A quiz

step Run
load sample grid cities 16
set device cpu
set steps 3
run
> How many cities?
answer There are **{cities}**.
note Whisper this.
> How many rows?
answer Four.

step Words alone
> Nothing else.

step A drawing
picture "my drawing.png" "Of {cities} <cities>."
> Beside it.
)";

}  // namespace

class TestAuthoring : public QObject, LessonDriver {
  Q_OBJECT

  void openQuiz() {
    openLesson(kQuiz);
    window->resize(1280, 720);
    QVERIFY(restsAt(0));
  }

  /// Puts the caret after the new text.
  void retype(const QString& from, const QString& to) {
    auto& text = find<QPlainTextEdit>("scriptText");
    text.moveCursor(QTextCursor::Start);
    QVERIFY(text.find(from));
    text.insertPlainText(to);
  }

 private Q_SLOTS:
  void initTestCase() {
    QImage drawing(300, 200, QImage::Format_RGB32);
    drawing.fill(Qt::magenta);
    drawing.setText("Place", "my own street");
    QVERIFY(drawing.save(folder.filePath("my drawing.png")));
  }
  void cleanup() { closeWindow(); }

  void answersStayHiddenUntilAskedAndNotesOffTheSlide() {
    openQuiz();
    QCOMPARE(said(), "How many cities?\nShow the answer\nHow many rows?\nShow the answer");
    Q_EMIT find<QTextBrowser>("lessonText").anchorClicked(QUrl(QString(ui::kAnswerLink) + "#1"));
    QCOMPARE(said(), "How many cities?\nThere are 16.\nHow many rows?\nShow the answer");
    photograph("author-answer");

    find<QAction>("present").trigger();
    auto& presenter = find<ui::Presenter>("presenter");
    QVERIFY(!presenter.accessibleDescription().contains("Four"));
    QTest::keyClick(&presenter, Qt::Key_A);
    QCOMPARE(presenter.accessibleDescription(), "How many cities?\nThere are 16.\nHow many rows?\nFour.");
    QVERIFY(!find<QAction>("showAnswer").isEnabled());
    QTest::keyClick(&presenter, Qt::Key_N);
    const auto& notes = find<QTextBrowser>("speakerNotes");
    QVERIFY(notes.isWindow() && notes.isVisible() && notes.toPlainText().endsWith("Whisper this."));
  }

  void wordsAloneAndPicturesGetThePage() {
    openQuiz();
    auto& sheet = find<QTextBrowser>("lessonSheet");
    QVERIFY(!sheet.isVisible());
    click("nextStepButton");
    QVERIFY(restsAt(1));
    QVERIFY(sheet.isVisible() && sheet.toPlainText() == "Words alone\nNothing else." && sheet.height() > 350);
    click("showWorkbench");
    QVERIFY(!sheet.isVisible() && find("lessonText").isVisible());
    click("returnToLessonButton");
    QVERIFY(sheet.isVisible());

    click("nextStepButton");
    QVERIFY(restsAt(2));
    KS_VERIFY_CONTAINS(sheet.toPlainText(), "Of 16 <cities>.");
    QVERIFY(pixelsNear(sheet, Qt::magenta) > 40'000);
    photograph("author-picture");
    find<QAction>("present").trigger();
    auto& presenter = find<ui::Presenter>("presenter");
    QVERIFY(eventually([&] { return pixelsNear(presenter, Qt::magenta) > 40'000; }));
    presenter.close();
    click("closeLessonButton");
    QVERIFY(!sheet.isVisible());
  }

  void handoutsHaveThePictureAndTheAnswersButNoNotes() {
    const Result result =
        kernelscope({"lesson", writeFile(folder, "quiz.lesson", kQuiz), "--out", folder.filePath("quiz")});
    QVERIFY2(result.status == 0, qPrintable(result.err));
    const QByteArray html = readFile(folder.filePath("quiz/handout.html"));
    QVERIFY(
        html.contains(R"(<details><summary>Answer</summary><div class="answer"><p>There are <b>16</b>.)"));
    QVERIFY(!html.contains("Whisper") && html.contains(R"(alt="Of 16 &lt;cities&gt;.")"));
    const QByteArray data = html.mid(html.indexOf("image/png;base64,") + 17);
    const QByteArray png = QByteArray::fromBase64(data.left(data.indexOf('"')));
    QCOMPARE(QImage::fromData(png).pixelColor(9, 9), QColor(Qt::magenta));
    QVERIFY(!png.contains("my own street"));
  }

  void aRunReportsAllThatItCannotShowAndWarnsOfAFalseClaim() {
    const auto run = [this](const QByteArray& more) {
      return kernelscope(
          {"lesson", writeFile(folder, "bad.lesson", kQuiz + more), "--out", folder.filePath("bad")});
    };
    const Result failed =
        run("point nothing\npicture gone.png\nstep More\npicture bad.lesson\nfigure f of nowhere\n");
    QCOMPARE(failed.status, 1);
    for (const char* part :
         {"line 21: no panel", "line 22: ", "line 24: ", "not a picture", "line 25: no panel"})
      KS_VERIFY_CONTAINS(failed.err, part);
    QVERIFY(QDir(folder.filePath("bad")).isEmpty());
    KS_VERIFY_CONTAINS(run("expect cities > 20\n").err,
                       "line 21: the text expects cities > 20, and here that is not so: 16 > 20");
  }

  void theEditorPreviewsTheStepAtTheCaretAndListsMistakes() {
    openQuiz();
    const RunId run = session->runner.id();
    find<QAction>("editLesson").trigger();
    auto& slide = find<ui::Presenter>("slidePreview");
    KS_VERIFY_CONTAINS(slide.accessibleDescription(), "Four.");
    QVERIFY(!lessons().unsaved());

    retype("Beside it.", "Near {cities}.");
    QVERIFY(eventually([&] { return slide.accessibleDescription().startsWith("Near 16."); }));
    QVERIFY(lessons().step() == 2 && lessons().unsaved());
    QCOMPARE(session->runner.id(), run);  // the steps before the change have not run again

    retype("cities 16", "cities 25");
    QVERIFY(eventually([&] { return slide.accessibleDescription().contains("There are 25."); }));
    QTest::qWait(50);
    photograph("author-editor", slide.window());

    retype("set steps", "set steeps");
    retype("{cities}.", "{citties}.");
    const auto& mistakes = find<QListWidget>("scriptMistakes");
    QVERIFY(eventually([&] { return mistakes.count() == 2; }));
    QVERIFY(mistakes.item(0)->text().startsWith("Line 7: ") &&
            mistakes.item(1)->text().startsWith("Line 20: "));
    photograph("author-mistakes", slide.window());

    retype("A quiz", "Typed last");
    lessons().save(folder.filePath("half.lesson"));
    const QByteArray saved = readFile(folder.filePath("half.lesson"));
    QVERIFY(saved.contains("steeps") && saved.contains("Typed last") && !lessons().unsaved());
  }

  void aLessonWithMistakesOpensInTheEditor() {
    openLesson(QByteArray(kQuiz).replace("run\n", "rnu\n"));
    QVERIFY(!lessons().isOpen());
    KS_VERIFY_CONTAINS(label("errorText"), "tour.lesson: line 8: ");
    click("Edit the script");
    QCOMPARE(find<QPlainTextEdit>("scriptText").textCursor().block().text(), "rnu");
    retype("rnu", "run");
    QVERIFY(eventually([&] { return said().startsWith("How many cities?"); }));
  }

  void theEditorBeginsALessonIfNoneIsOpen() {
    openWindow();
    window->showStartPage(true);
    find<QAction>("editLesson").trigger();
    QVERIFY(restsAt(0));
    QVERIFY(said().startsWith("The best tour of these") && !find("startPage").isVisible());
  }

  void theMenuExportsEachHandout() {
    openQuiz();
    window->files().program = programPath();
    for (const auto& [action, name] : {std::pair("exportWebHandout", "class.html"),
                                       {"exportHandout", "class.pdf"},
                                       {"exportAnswers", "mine.pdf"}}) {
      find<QAction>(action).trigger();
      answerDialog(folder.filePath(name));
      const QString news = QString("Saved ") + name;
      QVERIFY2(eventually([&] { return window->notices().news() == news; }), qPrintable(label("errorText")));
    }
    QVERIFY(readFile(folder.filePath("class.html")).contains("There are <b>16</b>"));
    const QByteArray pdf = readFile(folder.filePath("class.pdf"));
    QVERIFY(pdf.startsWith("%PDF") && readFile(folder.filePath("mine.pdf")).size() > pdf.size());
    QCOMPARE(lessons().step(), 0);
  }
};

KS_SUITE(TestAuthoring)
#include "test_authoring.moc"
