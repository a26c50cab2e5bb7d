// How a kernel's source comes into the editor and leaves it, and that no edit is lost on the way.

#include <QComboBox>
#include <QScopeGuard>
#include <QStringEncoder>

#include "app/io/file.h"
#include "app/shell/animation.h"
#include "app/shell/autosave.h"
#include "tests/ui/warps_driver.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

class TestWarpsFiles : public QObject, WarpsDriver {
  Q_OBJECT

  static QByteArray scaling(int factor) {
    return "// kernelscope: grid 1, block 32\n__global__ void kernel(const float* in, float* out, int n) {\n"
           "  out[threadIdx.x] = " +
           QByteArray::number(factor) + " * in[threadIdx.x];\n}\n";
  }

  /// The input's second element is 1.
  double factor() const { return page().run() ? page().run().result->report.buffers[1][1] : 0; }
  bool comesTo(int wanted) {
    return eventually([&] { return factor() == wanted; }) && calm();
  }

  QString openScaling(const QByteArray& bytes = scaling(2)) {
    QString path = writeFile(folder, "mine.cu", bytes);
    drop(path);
    return comesTo(2) ? path : QString();
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void savingKeepsTheFormOfTheFile_data() {
    QTest::addColumn<QByteArray>("before");
    QTest::addColumn<QByteArray>("after");
    const auto add = [](const char* name, const std::function<QByteArray(QByteArray)>& form) {
      QTest::newRow(name) << form(scaling(2) + "// \u00A0é\t \n") << form(scaling(7) + "// \u00A0é\t \n");
    };
    add("plain", std::identity());
    add("windows", [](QByteArray bytes) { return "\xEF\xBB\xBF" + bytes.replace('\n', "\r\n"); });
    add("utf-16", [](QByteArray bytes) -> QByteArray {
      return QStringEncoder(QStringConverter::Utf16LE,
                            QStringConverter::Flag::WriteBom)(QString(bytes.replace('\n', "\r\n")));
    });
  }

  void savingKeepsTheFormOfTheFile() {
    QFETCH(const QByteArray, before);
    QFETCH(const QByteArray, after);
    const QString path = openScaling(before);
    retype("2 *", "7 *");
    press(Qt::Key_S, Qt::ControlModifier);
    QCOMPARE(readFile(path), after);
    QVERIFY(comesTo(7) && !kernels().files().wouldLoseEdits());
    QCOMPARE(line("inputTitle"), "mine.cu");
  }

  void anotherEditorsSavingRunsAndCanBeUndone() {
    const QString path = openScaling();
    writeFile(folder, "mine.cu", scaling(3));
    QVERIFY(comesTo(3));
    for (const int next : {4, 5}) {
      saveFile(path, scaling(next));  // by renaming
      QVERIFY(comesTo(next) && !kernels().files().wouldLoseEdits());
    }
    press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(comesTo(4) && kernels().files().wouldLoseEdits());
  }

  void aChangedFileWaitsUntilThePageIsInSight() {
    const QString path = openScaling();
    press(Qt::Key_1, Qt::ControlModifier);
    QVERIFY(openTour({{"steps", 5}}, 20) && calm());
    saveFile(path, scaling(3));
    QVERIFY(calm() && !page().isVisible());
    press(Qt::Key_4, Qt::ControlModifier);
    QVERIFY(comesTo(3));
  }

  void anotherEditorNeverReplacesEditsUnasked() {
    const QString path = openScaling();
    retype("2 *", "7 *");
    saveFile(path, scaling(3));
    answerQuestion("Keep my edits");
    QVERIFY(comesTo(7) && kernels().files().wouldLoseEdits());
    saveFile(path, scaling(4));
    answerQuestion("Load the file");
    QVERIFY(comesTo(4) && !kernels().files().wouldLoseEdits());

    retype("4 *", "8 *");
    const QByteArray binary(
        "\x7F"
        "ELF\0\0\0\1",
        8);
    saveFile(path, binary);
    QVERIFY(eventually([&] { return label("errorText").contains("no longer text"); }));
    press(Qt::Key_S, Qt::ControlModifier);
    answerQuestion("Cancel");
    QCOMPARE(readFile(path), binary);
  }

  void editsAreProtected() {
    QVERIFY(openStarter("free-coalescing"));
    retype("2 * value", "9 * value");
    const QString edited = editor().source();
    window->close();
    answerQuestion("Cancel");
    pick("starter", "Bank conflicts");
    answerQuestion("Cancel");
    drop(writeFile(folder, "other.cu", scaling(2)));
    answerQuestion("Cancel");
    QVERIFY(calm() && window->isVisible() && editor().source() == edited);
    QCOMPARE(find<QComboBox>("starter").currentText(), "Coalescing");

    press(Qt::Key_N, Qt::ControlModifier);
    answerQuestion("Save");
    answerDialog(folder.filePath("kept.cu"));
    QCOMPARE(readFile(folder.filePath("kept.cu")), edited.toUtf8());
    QVERIFY(calm() && line("inputTitle") == "Untitled" && result().ran());
    photograph("warps-new");
    editor().setFocus();
    typeKeys("out[i] = 6 * in[i];");
    QVERIFY(comesTo(6));
    QCOMPARE(readFile(folder.filePath("kept.cu")), edited.toUtf8());
  }

  void aNewKernelRunsInEachExercise() {
    for (const warps::Task& task : warps::tasks()) {
      QVERIFY(openStarter(
          std::ranges::find(warps::starters(), task.exercise, &warps::Starter::exercise)->name.data()));
      press(Qt::Key_N, Qt::ControlModifier);
      QVERIFY2(calm() && result().ran(), qPrintable(problemAt(0)));
      QCOMPARE(result().exercise, task.exercise);
    }
  }

  void aTeachersExerciseStaysThroughEditsAndWorkspaces() {
    const QByteArray text = readFile(casePath("../../examples/exercise/column-means.exercise"));
    const QString path = writeFile(folder, "week3.exercise", text);
    drop(path);
    QVERIFY(calm() && page().run() && result().passed());
    photograph("warps-exercise");
    QCOMPARE(page().source().task().title, "Column means");
    KS_VERIFY_CONTAINS(problemAt(0), "allows at most 4");
    retype("sum / rows", "sum");
    QVERIFY(calm() && result().correct() == false);

    // Saving must not put the kernel in place of the exercise.
    press(Qt::Key_S, Qt::ControlModifier);
    QVERIFY(calm());
    QCOMPARE(readFile(path), text);
    QVERIFY(QApplication::activeModalWidget() != nullptr && QApplication::activeModalWidget()->close());

    window->documents().saveTo(folder.filePath("stored.kswork"));
    QVERIFY(calm() && QFile::remove(path));
    closeWindow();
    openWindow();
    drop(folder.filePath("stored.kswork"));
    QVERIFY(calm() && page().run());
    retype("= sum;", "= sum / rows;");
    QVERIFY(calm() && result().correct() == true);
    while (editor().document()->isUndoAvailable()) press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(calm() && openStarter("sum-atomic"));
    QCOMPARE(page().source().task().title, "Sum");
  }

  void anAnimationLeavesTheEditsAndTheirFile() {
    const QString path = openScaling();
    retype("2 *", "7 *");
    QVERIFY(comesTo(7));
    const warps::Moment moment = page().inspector().moment();
    Animation animation(window->stage(), {folder.filePath("frames"), "lanes", 1, 2});
    animation.start({});
    QVERIFY(eventually([&] { return animation.written(); }) && calm());
    const QFileInfoList frames = QDir(folder.filePath("frames")).entryInfoList(QDir::Files);
    QVERIFY(frames.size() == 2 && QImage(frames[0].filePath()) != QImage(frames[1].filePath()));
    QVERIFY(page().inspector().moment() == moment && kernels().files().wouldLoseEdits());
    press(Qt::Key_S, Qt::ControlModifier);
    QCOMPARE(readFile(path), scaling(7));
  }

  void unsavedCodeSurvivesACrash() {
    const QDir home(folder.filePath("home"));
    const QDir crashed(folder.filePath("crashed"));
    QString edited;
    {
      const Autosave autosave(*window, home.path(), false, false);
      QVERIFY(openStarter("free-coalescing"));
      retype("2 * value;", "half a thought");
      edited = editor().source();
      QVERIFY(calm() && eventually([&] { return !home.entryList({"*.kswork"}).isEmpty(); }) && calm());
      const QString name = home.entryList({"*.kswork"}).front();
      QVERIFY(crashed.mkpath(".") && QFile::copy(home.filePath(name), crashed.filePath(name)));
    }
    closeWindow();
    openWindow();
    Autosave autosave(*window, crashed.path(), false, false);
    autosave.recover(true);
    QVERIFY(calm());
    photograph("warps-recovered");
    QCOMPARE(editor().source(), edited);
    QVERIFY(kernels().files().wouldLoseEdits());
    KS_VERIFY_CONTAINS(problemAt(0), "Line 11, error");
  }

  void withoutClangStartersAndStoredKernelsStillShow() {
    QVERIFY(!openScaling().isEmpty());
    window->documents().saveTo(folder.filePath("stored.kswork"));
    QVERIFY(calm());
    closeWindow();
    const QByteArray path = qgetenv("PATH");
    const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
    qputenv("PATH", folder.path().toUtf8());
    openWindow();
    drop(folder.filePath("stored.kswork"));
    QVERIFY(comesTo(2) && result().passed());
    QCOMPARE(editor().source(), scaling(2));

    QVERIFY(openStarter("transpose-tiled"));
    retype("= 0;", "= 1;");
    QVERIFY(calm() && page().outdated());
    photograph("warps-no-clang");
    KS_VERIFY_CONTAINS(problemAt(0), "install");
    while (editor().document()->isUndoAvailable()) press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(calm() && !page().outdated() && result().passed());
  }
};

KS_SUITE(TestWarpsFiles)
#include "test_warps_files.moc"
