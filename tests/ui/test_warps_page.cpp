// The Warps page: its editor, and the views beside it.

#include <QPlainTextEdit>
#include <QScrollBar>

#include "tests/ui/warps_driver.h"
#include "ui/common/bar_table.h"
#include "ui/common/track.h"
#include "ui/warps/count_wording.h"
#include "ui/warps/output_pictures.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

class TestWarpsPage : public QObject, WarpsDriver {
  Q_OBJECT

  QStringList rowOf(const char* table, const QString& start) {
    const QAbstractItemModel& model = *find<QTableView>(table).model();
    for (int row = 0; row < model.rowCount(); ++row) {
      QStringList cells;
      for (int column = 0; column < model.columnCount(); ++column)
        cells << model.index(row, column).data().toString();
      if (cells.join('|').startsWith(start)) return cells;
    }
    return QStringList(model.columnCount());
  }

  void showView(ui::WarpsView view) {
    auto& tabs = find<QTabBar>("warpsViews");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(static_cast<int>(view)).center());
    QVERIFY(calm() && page().view() == view);
  }

  void clickProblem(int row) {
    auto& list = find<QListWidget>("problems");
    QVERIFY(list.isVisible());
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                      list.visualItemRect(list.item(row)).topLeft() + QPoint(30, 6));
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void linesAreMatchedThroughEdits() {
    const ui::LineMatch lines("a\nb\nc\nd\ne", "new\na\nc\nD\ne\ne");
    QCOMPARE((QList{lines.after(1), lines.after(2), lines.after(3), lines.after(4), lines.after(6)}),
             (QList{2, 0, 3, 0, 0}));
    QCOMPARE((QList{lines.before(1), lines.before(3), lines.removed(), lines.added()}), (QList{0, 3, 2, 3}));
    QVERIFY(ui::LineMatch("a\n", "a\n").same() && !ui::LineMatch("a\n", "a").same());
  }

  void aShareIsRoundOnlyIfItIsExact() {
    QCOMPARE(ui::formatWholePercent(0.999) + ui::formatWholePercent(1) + ui::formatWholePercent(0.001),
             "99%100%1%");
  }

  void typingRunsAgainAndNoShortcutTakesAKey() {
    QVERIFY(openStarter("free-coalescing"));
    QCOMPARE(figureAt("in[i *"), "3× sectors");
    KS_VERIFY_CONTAINS(editor().markAt(lineWith("in[i *")).account,
                       "96 sectors for 8 requests, where 32 would do");
    QCOMPARE(editor().stepLine(), lineWith("in[i *"));

    retype("i * kStride", "i * 2 + 0 * 1345");
    QVERIFY(calm());
    KS_VERIFY_CONTAINS(editor().source(), "in[i * 2 + 0 * 1345 + kOffset]");
    QCOMPARE(page().view(), ui::WarpsView::Lanes);
    QCOMPARE(figureAt("in[i *"), "2× sectors");
    QCOMPARE(label("Sectors a request"), "6");
    KS_VERIFY_CONTAINS(line("inputTitle"), "(edited)");

    press(Qt::Key_Escape);
    press(Qt::Key_3);
    QCOMPARE(page().view(), ui::WarpsView::Output);
  }

  void theEditorIndentsAndComments() {
    QVERIFY(openStarter("free-coalescing"));
    retype("out[i] = 2 * value;", "if (i < n) {\nout[i] = value;\n}");
    KS_VERIFY_CONTAINS(editor().source(), "\n  if (i < n) {\n    out[i] = value;\n  }\n}");
    selectWords("out[i]");
    press(Qt::Key_Tab);
    press(Qt::Key_Slash, Qt::ControlModifier);
    KS_VERIFY_CONTAINS(editor().source(), "\n      // out[i] = value;");
    press(Qt::Key_Slash, Qt::ControlModifier);
    press(Qt::Key_Backtab, Qt::ShiftModifier);
    KS_VERIFY_CONTAINS(editor().source(), "{\n    out[i] = value;");
    QVERIFY(calm() && result().passed());
  }

  void anErrorKeepsThePicturesAndCountsStayWithTheirLines() {
    QVERIFY(openStarter("free-coalescing"));
    const auto good = page().run();
    const int load = lineWith("in[i *");
    retype("const int i", "oops;\nconst int i");
    retype("2 * value", "3 * value");
    QVERIFY(calm() && page().outdated() && page().run() == good);
    photograph("warps-error");
    QCOMPARE(label("Verdict"), "1 error");
    KS_VERIFY_CONTAINS(line("remark"), "out of date");
    QCOMPARE(figureAt("oops"), "error");
    QCOMPARE(lineWith("in[i *"), load + 1);
    QCOMPARE(figureAt("in[i *"), "3× sectors");
    QCOMPARE(editor().stepLine(), load + 1);
    QCOMPARE(figureAt("3 * value"), "");

    KS_VERIFY_CONTAINS(problemAt(0), "undeclared identifier 'oops'");
    clickProblem(0);
    QCOMPARE(editor().caretLine(), lineWith("oops"));
    retype("oops;", "");
    QVERIFY(calm() && !page().outdated());
    QCOMPARE(page().source().details().tab(), ui::DetailPanel::Tab::Ptx);
  }

  void aSliderRewritesTheSourceAndCanBeUndone() {
    QVERIFY(openStarter("transpose-tiled"));
    const QString before = editor().source();
    QCOMPARE(figureAt("= tile[x][y]"), "26× banks");
    auto& slider = find<ui::Track>("knobKpad");
    QTest::mouseClick(&slider, Qt::LeftButton, {}, slider.pointOf(0.25));
    QVERIFY(calm());
    KS_VERIFY_CONTAINS(editor().source(), "kPad = 1;");
    QCOMPARE(figureAt("= tile[x][y]"), "19% idle");
    QCOMPARE(label("Wavefronts a request"), "1");

    showView(ui::WarpsView::Compare);
    photograph("warps-compare-knob");
    QCOMPARE(page().versions().source().source(), before);
    QCOMPARE(line("changeCaption"), "1 line gone, 1 new; kPad from 0 to 1");
    QCOMPARE(rowOf("changes", "Shared load wavefronts")[3], "26.0× fewer");

    press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(calm() && editor().source() == before && slider.share() == 0);
    QVERIFY(!kernels().files().wouldLoseEdits());
    QCOMPARE(figureAt("= tile[x][y]"), "26× banks");
    press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
    KS_VERIFY_CONTAINS(editor().source(), "kPad = 1;");
  }

  void comparingScrollsToTheChange() {
    QVERIFY(openStarter("fir-tiled"));
    const int last = static_cast<int>(editor().source().count('\n'));
    editor().rewrite(editor().source().chopped(2) + "  if (n < 0) out[0] = 0;\n}  // changed\n");
    QVERIFY(calm());
    editor().verticalScrollBar()->setValue(0);
    showView(ui::WarpsView::Compare);
    photograph("warps-compare-scrolled");
    for (const ui::KernelEditor* code : {&editor(), &page().versions().source()})
      QVERIFY(code->boxOf(last).top() >= 0 && code->boxOf(last).bottom() <= code->viewport()->height());
  }

  void theGutterAndTheCountsLeadToTheLanes() {
    QVERIFY(openStarter("free-coalescing"));
    const int store = lineWith("out[i] =");
    QTest::mouseClick(editor().findChild<QWidget*>("gutter"), Qt::LeftButton, {},
                      {10, qRound(editor().boxOf(store).center().y())});
    QVERIFY(calm());
    QCOMPARE(editor().stepLine(), store);
    QVERIFY(find<ui::BarTable>("ptx").chosenRow() >= 0);
    const QModelIndex step = find<QTableView>("ptx").model()->index(find<ui::BarTable>("ptx").chosenRow(), 1);
    KS_VERIFY_CONTAINS(step.data().toString(), "st.global");

    showView(ui::WarpsView::Counts);
    QCOMPARE(rowOf("lineCounts", "|All lines").mid(2, 2), (QStringList{"16", "128"}));
    QCOMPARE(rowOf("lineCounts", QString::number(store - 1)).mid(2, 2), (QStringList{"8", "96"}));
    auto& table = find<ui::BarTable>("lineCounts");
    QTest::mouseDClick(table.viewport(), Qt::LeftButton, {}, table.rowBox(1).center());
    QVERIFY(calm() && page().view() == ui::WarpsView::Lanes);
    QCOMPARE(editor().stepLine(), store - 1);
  }

  void aFaultOpensAtItsMoment() {
    QVERIFY(openStarter("fir-shared"));
    retype("__syncthreads();", "");
    QVERIFY(calm() && !result().report.faults.empty());
    photograph("warps-fault");
    const warps::Fault& fault = result().report.faults.front();
    QCOMPARE(editor().markAt(fault.line).tone, ui::KernelEditor::Mark::Tone::Error);
    KS_VERIFY_CONTAINS(problemAt(0), QString::fromStdString(fault.message));

    page().inspector().goTo({.block = 1});
    showView(ui::WarpsView::Counts);
    clickProblem(0);
    QVERIFY(calm() && page().view() == ui::WarpsView::Lanes);
    QVERIFY(page().inspector().moment() == fault.moment);
    QCOMPARE(editor().stepLine(), fault.line);
  }

  void wrongElementsAreMarkedAndLeadToTheirWrite() {
    QVERIFY(openStarter("fir-direct"));
    showView(ui::WarpsView::Output);
    QCOMPARE(label("Verdict"), "Correct");
    QVERIFY(find("responsePlot").isVisible());
    retype("out[i] = sum;", "out[i] = i == 700 ? 0.25f : sum;");
    QVERIFY(calm());
    photograph("warps-wrong");
    QCOMPARE(line("outputCaption"), "1 of 2,000 elements is wrong");
    QCOMPARE(find<ui::Plot>("outputPlot").graph(2)->data()->at(0)->key, 700);
    QCOMPARE(rowOf("elements", "out[700]")[1], "0.25");
    auto& table = find<ui::BarTable>("elements");
    QTest::mouseDClick(table.viewport(), Qt::LeftButton, {}, table.rowBox(0).center());
    QVERIFY(calm());
    const warps::Moment moment = page().inspector().moment();
    QCOMPARE(128 * moment.block + moment.thread, 700);
  }

  void aMatrixIsAPicture() {
    QVERIFY(openStarter("transpose-padded"));
    showView(ui::WarpsView::Output);
    const int before = pixelsNear(find("matrices"), ui::theme().rose);
    retype("= tile[x][y]", "= x < y ? 0 : tile[x][y]");
    QVERIFY(calm());
    photograph("warps-matrix");
    QVERIFY(pixelsNear(find("matrices"), ui::theme().rose) > before + 1000);
  }

  void whatIsPrintedAppearsAsText() {
    QVERIFY(openStarter("free-coalescing"));
    retype("out[i] =", R"(if (i == 5) printf("<b>%d\n", i); out[i] =)");
    QVERIFY(calm() && find("printed").isVisible());
    QCOMPARE(find<QPlainTextEdit>("printed").toPlainText(), "<b>5\n");
  }

  void aPinnedVersionOrAStarterStandsBeside() {
    QVERIFY(openStarter("transpose-naive"));
    const QString naive = editor().source();
    press(Qt::Key_B, Qt::ControlModifier);
    pick("starter", "Shared tile");
    QVERIFY(calm());
    pick("starter", "Padded tile");
    QVERIFY(calm() && page().view() == ui::WarpsView::Compare);
    QCOMPARE(page().versions().source().source(), naive);
    KS_VERIFY_CONTAINS(rowOf("changes", "Global store sectors")[3], "fewer");

    const QString path = folder.filePath("pinned.kswork");
    window->documents().saveTo(path);
    QVERIFY(calm());
    pick("against", "Shared tile");
    QVERIFY(calm());
    QCOMPARE(rowOf("changes", "Shared load wavefronts")[3], "26.0× fewer");

    closeWindow();
    openWindow();
    drop(path);
    QVERIFY(calm() && page().view() == ui::WarpsView::Compare);
    QCOMPARE(page().versions().source().source(), naive);
    KS_VERIFY_CONTAINS(editor().source(), "kPad = 1;");
  }

  void anExerciseTakesAPieceOfWhatIsLoaded() {
    QVERIFY(openStarter("tour-lengths-threads"));
    click("ownDataButton");
    QVERIFY(!label("errorText").isEmpty() && !page().controls().ownData->isChecked());

    QVERIFY(openText("square.csv", "x,y\n0,0\n4,0\n4,3\n0,3\n2,5\n", {{"steps", 5}}) && calm());
    press(Qt::Key_4, Qt::ControlModifier);
    click("ownDataButton");
    QVERIFY(calm() && result().passed());
    QCOMPARE(result().launch.buffers[0].words.size(), 5);
    pick("starter", "A warp for each tour");
    QVERIFY(calm() && result().passed() && !kernels().files().wouldLoseEdits());
    QCOMPARE(result().launch.buffers[0].words.size(), 5);
    click("ownDataButton");
    QVERIFY(calm() && result().launch.buffers[0].words.size() > 5);
  }

  void thePageFitsAboveALesson() {
    const QByteArray script =
        "kernelscope lesson 1\ntitle Banks\nstep Tiled\nload sample transpose-tiled\nrun\n> " +
        QByteArray("A long paragraph. ").repeated(40) + "\n";
    drop(writeFile(folder, "banks.lesson", script));
    QVERIFY(eventually([&] { return static_cast<bool>(page().run()); }) && calm());
    for (int index = 0; const ui::WarpsViewInfo& view : ui::kWarpsViews) {
      showView(static_cast<ui::WarpsView>(index++));
      photograph(QString("warps-lesson-") + view.name);
      QCOMPARE(window->size(), QSize(1280, 720));
    }
    QVERIFY(editor().viewport()->rect().contains(editor().boxOf(editor().stepLine()).center().toPoint()));
  }

  void everyViewFitsAndHasItsFigures() {
    for (const char* starter : {"fir-tiled", "transpose-tiled"}) {
      QVERIFY(openStarter(starter));
      press(Qt::Key_D, Qt::ControlModifier);
      for (int index = 0; const ui::WarpsViewInfo& view : ui::kWarpsViews) {
        showView(static_cast<ui::WarpsView>(index++));
        photograph(QString("warps-%1-%2").arg(starter, view.name));
        QCOMPARE(window->size(), QSize(1280, 720));
        QVERIFY(!window->lab().panel()->isVisible());
      }
    }
    showView(ui::WarpsView::Counts);
    KS_VERIFY_CONTAINS(window->stage().figure({"source", ui::FigureFormat::Svg}), "26× banks");
    KS_VERIFY_CONTAINS(window->stage().figure({"by-line", ui::FigureFormat::Svg}), "All lines");
  }
};

KS_SUITE(TestWarpsPage)
#include "test_warps_page.moc"
