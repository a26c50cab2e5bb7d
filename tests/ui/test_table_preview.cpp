#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QMessageBox>
#include <QTableWidget>

#include "app/lvq/options.h"
#include "tests/ui/window_driver.h"
#include "ui/common/theme.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

QByteArray samples() {
  QByteArray csv = "id,a,\"b, in \"\"cm\"\"\",batch,kind\n";
  for (int row = 0; row < 60; ++row)
    csv += QString("%1,%2.5,%3.25,%4,%5\n")
               .arg(row)
               .arg(row % 2 * 9 + row % 5)
               .arg(row % 7)
               .arg(row % 3)
               .arg(row % 2 == 0 ? "low" : "high")
               .toUtf8();
  return csv;
}

}  // namespace

class TestTablePreview : public QObject, WindowDriver {
  Q_OBJECT

  /// Waits for the preview to have read the file.
  bool says(const QString& part) {
    return eventually([&] {
      return window->findChild<QDialog*>("tableDialog") != nullptr && label("tableVerdict").contains(part);
    });
  }
  bool lineSays(const QString& part) {
    return eventually([&] { return find("readingLine").isVisible() && line("readingLine").contains(part); });
  }
  void choose(const QString& name, const QString& item) {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    auto& picker = find<QComboBox>(name);
    QVERIFY(picker.findText(item) >= 0);
    picker.setCurrentText(item);
    Q_EMIT picker.activated(picker.currentIndex());
    Q_EMIT picker.textActivated(item);
  }
  bool accept() {
    click("tableOpen");
    return eventually([&] { return window->findChild<QDialog*>("tableDialog") == nullptr; });
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void ambiguousColumnsAreAskedAbout() {
    drop(writeFile(folder, "vague.csv", "site,alpha,beta,gamma\nA,5,1,20\nB,9,7,10\nC,2,4,60\nD,7,3,30\n"));
    QVERIFY(says("3 columns hold numbers"));
    QVERIFY(!find("errorText").isVisible() && !find("tableOpen").isEnabled());
    photograph("asked", &find("tableDialog"));
    choose("role4", "Longitude");
    QVERIFY(says("Choose one column for x") && !find("tableOpen").isEnabled());
    choose("role4", "x");
    QVERIFY(says("x from column 'gamma' and y from 'beta'"));
    QVERIFY(accept() && idleAfter(1));
    QVERIFY(problem().cities[1] == tour::City({10, 7}));
    QVERIFY(
        lineSays("4 cities on a plane, x from column 'gamma' and y from 'beta', names from 'site'; column "
                 "'alpha' not used"));
    photograph("line");
  }

  void degreesUnderXAndYAreAskedAbout_data() {
    QTest::addColumn<bool>("degrees");
    QTest::newRow("degrees") << true;
    QTest::newRow("plane") << false;
  }
  void degreesUnderXAndYAreAskedAbout() {
    QFETCH(const bool, degrees);
    drop(casePath("more/cities/degrees_headed_x_y.csv"));
    QVERIFY(says("look like degrees"));
    QCOMPARE(finished, 0);
    photograph("degrees", &find("tableDialog"));
    if (degrees) click("offer1");
    QVERIFY(says(degrees ? "latitude from column 'Y'" : "on a plane"));
    QVERIFY(accept() && idleAfter(1));
    QCOMPARE(problem().isGeographic(), degrees);
    QVERIFY(!find("noteText").isVisible());
  }

  void theDecimalMarkIsAskedAbout() {
    drop(casePath("more/cities/thousands_dot.csv"));
    QVERIFY(says("'1.200' could be 1.2 or 1200"));
    click("offer2");
    QVERIFY(says("decimal comma"));
    QCOMPARE(find<QComboBox>("decimalMark").currentText(), "comma");
    QVERIFY(accept() && idleAfter(1));
    QVERIFY(problem().cities[0] == tour::City({1200, 3400}));
  }

  void theLineLeadsToThePreviewOfVectors() {
    drop(writeFile(folder, "samples.csv", samples()));
    QVERIFY(lineSays("60 samples of 3 features, labels from column 'kind'; column 'id' left out"));
    photograph("vectors_line");
    click("readingButton");
    QVERIFY(says("60 samples"));
    photograph("vectors", &find("tableDialog"));
    choose("role3", "Left out");
    QVERIFY(says("of 2 features"));
    choose("role1", "Feature");
    QVERIFY(says("of 3 features"));
    choose("role4", "Label");
    QVERIFY(says("of 4 features, labels from column 'batch'"));
    QVERIFY(accept() && lineSays("a feature for each word of 'kind'"));
    QVERIFY(eventually([&] { return classifiers().page()->dataset()->schema.classes() == 3; }));
    QCOMPARE(classifiers().page()->dataset()->schema.featureNames,
             (std::vector<std::string>{"id", "a", "kind=high", "kind=low"}));

    reactivate();
    press(Qt::Key_I, Qt::ControlModifier);
    QVERIFY(says("labels from column 'batch'"));
    choose("role3", "Feature");
    QVERIFY(says("of 5 features"));
  }

  void aWorkspaceSaysHowItsTableWasRead() {
    window->files().openFile(casePath("runs/tables-v1/words.kswork"));
    QVERIFY(lineSays("column 'soil' left out"));
    click("readingButton");
    QVERIFY(says("16 samples of 1 feature"));
  }

  void aTableCanBeReadAsSomethingElse() {
    window->files().open(
        {.path = writeFile(folder, "square.csv", "x,y\n0.1,0.2\n5.3,5.4\n0.5,5.6\n5.7,0.8\n"),
         .workbench = lvqWorkbench()});
    QVERIFY(says("name the column of the labels"));
    QVERIFY(!label("tableVerdict").contains("--"));
    choose("readAs", "cities");
    QVERIFY(says("4 cities"));
    QVERIFY(accept() && idleAfter(1));
    QCOMPARE(problem().size(), 4);
  }

  void aFailureLeadsToThePreview() {
    window->files().open({.path = writeFile(folder, "t.csv", "u,my note,v,t\n1.5,x,2.5,a\n2.5,y,1.5,b\n"),
                          .workbench = lvqWorkbench()});
    QVERIFY(eventually([&] { return find("errorText").isVisible(); }));
    QVERIFY2(label("errorText").endsWith("leave it out, or make it the label"),
             qPrintable(label("errorText")));
    photograph("failure");
    click(kCheckTheReading);
    QVERIFY(says("holds text"));
    click("offer1");
    QVERIFY(says("column 'my note' left out"));
  }

  void theEncodingCanBeCorrected() {
    drop(writeFile(folder, "towns.csv",
                   "name,x,y\n\xA3\xF3"
                   "d\x9F,1,2\nGda\xF1sk,3,4\nKrak\xF3w,5,1\n"));
    QVERIFY(lineSays("3 cities"));
    click(kCheckTheReading);
    QVERIFY(says("3 cities"));
    choose("encoding", "windows-1252");
    QVERIFY(says("windows-1252"));
    QCOMPARE(find<QTableWidget>("tablePreview").item(1, 0)->text(), "£ódŸ");
    QVERIFY(accept() && lineSays("windows-1252"));
  }

  void aLineThatDoesNotFitTheEncodingIsAskedAbout() {
    drop(writeFile(folder, "towns.csv", "name,x,y\nŁódź,1,2\nN\xEEmes,3,4\nΑθήνα,5,1\n"));
    QVERIFY(says("Line 3: the file seems to be UTF-8") && !find("tableOpen").isEnabled());
    photograph("encoding", &find("tableDialog"));
    click("offer2");
    QVERIFY(says("3 cities"));
    photograph("encoding-chosen", &find("tableDialog"));
    QVERIFY(accept() && idleAfter(1));
    QCOMPARE(problem().label(0), "Łódź");
  }

  void tapsHaveThePreviewToo() {
    window->files().open({.workbench = filterWorkbench()});
    QVERIFY(eventually([&] { return filters().hasInput(); }));
    QVERIFY(!find("readingLine").isVisible());
    for (QAction* action : filters().designer().fileActions()) {
      if (action->objectName() == "importTaps") action->trigger();
    }
    answerDialog(writeFile(folder, "taps.csv", "h;\n1,024;\n2,288;\n1,024;\n"));
    QVERIFY(says("could be 1024 or 1.024"));
    photograph("taps", &find("tableDialog"));
    click("offer1");
    QVERIFY(says("taps in 1 column"));
    QVERIFY(accept() && lineSays("decimal comma"));
    QCOMPARE(filters().designer().bank().taps->bands.at(0).taps, (std::vector{1.024, 2.288, 1.024}));
  }

  void tapsCanBeTurnedAndTheirColumnsChosen() {
    ui::setDarkTheme(true);
    window->files().open(
        {.path = writeFile(folder, "bank.csv", "n,low,high\n0,0.1,-0.2\n1,0.3,0.7\n2,0.3,-0.2\n3,0.1,0.1\n"),
         .workbench = filterWorkbench(),
         .readFor = share(filter::BankSpec())});
    QVERIFY(lineSays("taps in 2 columns; the first column, an index or a time, left out"));
    click("readingButton");
    QVERIFY(says("taps in 2 columns"));
    QCOMPARE(find<QComboBox>("role1").currentText(), "Left out");
    photograph("taps_dark", &find("tableDialog"));
    choose("role1", "Taps");
    QVERIFY(says("taps in 3 columns"));
    choose("role1", "Left out");
    QVERIFY(says("column 'n' left out"));
    choose("tapsIn", "rows");
    QVERIFY(says("taps in 4 rows"));
    QVERIFY(accept() && lineSays("taps in 4 rows; column 'n' left out"));
    QCOMPARE(filters().designer().bank().taps->size(), 4);
    ui::setDarkTheme(false);
  }

  void theLabelOfAnArffFileCanBeChosen() {
    drop(writeFile(folder, "soil.arff",
                   "@relation r\n@attribute soil {clay,sand}\n@attribute kind {a,b}\n@attribute depth "
                   "real\n@data\nclay,a,1.5\n{0 sand,2 2.5}\nclay,b,3\nsand,b,4\n"));
    QVERIFY(eventually([&] { return find("errorText").isVisible(); }));
    click(kCheckTheReading);
    QVERIFY(says("is not nominal") && !find("separator").isEnabled());
    QCOMPARE(find<QTableWidget>("tablePreview").item(2, 2)->text(), "2.5");
    choose("role1", "Label");
    QVERIFY(says("labels in 'soil'"));
    choose("role2", "Left out");
    QVERIFY(says("'kind' left out"));
    photograph("arff", &find("tableDialog"));
    QVERIFY(accept() && lineSays("labels in 'soil'; 'kind' left out"));
  }

  void theLabelsOfNumpyCanBeAnotherArrayOrAColumn() {
    const auto save = [this](const QString& name, const QByteArray& shape, const QByteArray& bytes) {
      const QByteArray header = "{'descr': '|u1', 'fortran_order': False, 'shape': (" + shape + "), }";
      return writeFile(folder, name,
                       QByteArray("\x93NUMPY\1\0\x76\0", 10) + header.leftJustified(117) + '\n' + bytes);
    };
    save("y.npy", "4,", "\1\1\2\2");
    save("site.npy", "4,", "\3\4\3\4");
    drop(save("x.npy", "4, 2", "\1\5\2\6\3\6\4\5"));
    QVERIFY(lineSays("labels in 'y.npy'"));
    click("readingButton");
    QVERIFY(says("labels in 'y.npy'"));
    photograph("numpy", &find("tableDialog"));
    click("offer1");
    QVERIFY(says("labels in 'site.npy'"));
    choose("role2", "Label");
    QVERIFY(says("labels in column 2"));
    QVERIFY(accept() && lineSays("labels in column 2"));
  }

  void aLessonsLoadSaysHowItWasRead() {
    writeFile(folder, "towns.csv", "name;x;y\nA;0;0\nB;4;0\nC;4;3\n");
    window->files().openLesson(writeFile(folder, "towns.lesson",
                                         "kernelscope lesson 1\ntitle T\nstep One\nload cities "
                                         "towns.csv\nstep Two\nsay Still.\nstep Three\nload sample world\n"));
    const auto reaches = [this](int step, const char* action = nullptr) {
      if (action != nullptr) find<QAction>(action).trigger();
      return eventually([&] { return window->lessons().step() == step && !window->lessons().busy(); });
    };
    QVERIFY(lineSays("3 cities on a plane") && reaches(0));
    photograph("lesson");
    QVERIFY(reaches(1, "nextStep") && reaches(2, "nextStep") && !find("readingLine").isVisible());
    QVERIFY(reaches(1, "previousStep") && lineSays("semicolons"));
    click("readingButton");
    QVERIFY(says("3 cities"));
  }

  void anExportWithNotesIsReplacedOnlyAfterAQuestion() {
    QVERIFY(openText("calls.csv", "name,x,y,tel\nA,0,0,p\nB,4,0,q\nC,4,3,r\n", {{"steps", 2}}) &&
            idleAfter(1));
    const auto exportTo = [this](const QString& path) {
      find<QAction>("exportTour").trigger();
      Q_EMIT find<QFileDialog>().fileSelected(path);
      delete &find<QFileDialog>();
    };
    const QString path = folder.filePath("best.csv");
    exportTo(path);
    exportTo(path);
    QVERIFY(window->findChild<QMessageBox*>() == nullptr);
    const QByteArray noted = readFile(path).replace("\n", ",notes\n");
    exportTo(writeFile(folder, "best.csv", noted));
    KS_VERIFY_CONTAINS(find<QMessageBox>().text(), "the new table has no column 'notes'");
    QCOMPARE(readFile(path), noted);
  }
};

KS_SUITE(TestTablePreview)
#include "test_table_preview.moc"
