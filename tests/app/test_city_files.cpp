#include <QFileInfo>

#include "app/formats/tsplib.h"
#include "gpu/tour/factories.h"
#include "gpu/tour/solver.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;

namespace {

/// The cases that use a part of their format that the readers refuse, and the word that says so.
QString unsupportedPart(const QString& path) {
  const QByteArray content = readFile(path);
  if (path.endsWith(".geojson")) return "JSON";
  if (content.contains("ATSP")) return "ATSP";
  if (content.contains("FIXED_EDGES_SECTION")) return "FIXED_EDGES_SECTION";
  return content.contains("EXPLICIT") ? "is not supported" : "";
}

std::vector<int> readTour(const QByteArray& file) {
  std::vector<int> order;
  for (const QByteArray& word : file.mid(file.indexOf("TOUR_SECTION")).simplified().split(' ')) {
    if (word.toInt() > 0) order.push_back(word.toInt() - 1);
  }
  return order;
}

}  // namespace

class TestCityFiles : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void cases_data() { addCaseRows("cities"); }
  void cases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    const QString unsupported = unsupportedPart(path);
    if (expected.contains("error") || !unsupported.isEmpty()) {
      const QString error = errorOf([&] { readCities(path); });
      KS_VERIFY_CONTAINS(error, QFileInfo(path).fileName());
      KS_VERIFY_CONTAINS(error, unsupported.isEmpty() ? expected["error"].toString() : unsupported);
      return;
    }
    const auto problem = readCities(path);
    QCOMPARE(problem->size(), expected["cities"].toInt());
    Rig rig;
    tour::Solver solver(rig.context, *problem, tour::makeCpuAnnealer, {{"steps", 5}});
    while (!solver.finished()) solver.step();
    const double optimum = expected["optimum"].toDouble();
    KS_VERIFY_NEAR(solver.snapshot().length, optimum, problem->hasWholeLengths() ? 0 : 1e-6 * optimum);
  }

  void waysOfSavingOneTable_data() {
    QTest::addColumn<QByteArray>("content");
    const auto add = [](const char* name, const char* content) {
      QTest::newRow(name) << QByteArray(content);
    };
    add("plain", "x,y\n1234.5,-2\n3,4.25\n");
    add("old Mac line ends", "x,y\r1234.5,-2\r3,4.25");
    add("swapped, with units", "Y (m),Name,X (m)\n-2,a,1234.5\n4.25,b,3\n");
    add("separator hint", "sep=;\nx;y\n1234,5;-2\n3;4,25\n");
    add("grouped English", "x,y\n\"1,234.5\",-2\n3,4.25\n");
    add("grouped German", "x;y\n1.234,5;-2\n3;4,25\n");
    add("grouped French", "x;y\n1\u202F234,5;\u22122\n3;4,25\n");
    add("spaces and decimal commas", "1234,5 -2\n3 4,25\n");
    add("numpy header", "# x y\n1.2345e3 -2\n3 +4.25\n");
    add("title naming x and y", "The x and y of two depots\n\nx y\n1234.5 -2\n3 4.25\n");
    add("numbered, no header", "1,1234.5,-2\n2,3,4.25\n");
    add("named, no header", "\"Mill, old\",1234.5,-2\n#2 Quay,3,4.25\n");
    add("line end in a name", "name,x,y\n\"two\nlines\",1234.5,-2\n5\" nail,3,4.25\n");
    add("comment and repeated header", "x,y,\n1234.5,-2,\n# page 2\nx,y,\n3,4.25,\n,,\n");
    add("pasted from Markdown", "```csv\nx,y\n1234.5,-2\n3,4.25\n```\n");
    add("commented-out row", "# 9 9\n1234.5 -2\n3 4.25\n");
    add("pandas index", ",x,y\n0,1234.5,-2\n1,3,4.25\n");
    add("TSPLIB in lower case",
        "edge_weight_type: euc_2d\nnode_coord_section\n7\t1234.5\t-2\n\n2 3 4.25\n-1\n");
  }
  void waysOfSavingOneTable() {
    QFETCH(const QByteArray, content);
    std::vector<std::string> warnings;
    QVERIFY((readCities(writeFile(folder_, "two.csv", content), &warnings)->cities ==
             std::vector<tour::City>{{1234.5, -2}, {3, 4.25}}));
    QVERIFY(warnings.empty());
  }

  void unknownHeadingsAreUsedWithAWarning() {
    std::vector<std::string> warnings;
    QCOMPARE(readCities(writeFile(folder_, "two.csv", "Ort,Rechts,Hoch\na,1,2\nb,3,4\n"), &warnings)->size(),
             2);
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "columns 2 and 3");
  }

  void unitsAndTotalsAreNotCities() {
    std::vector<std::string> warnings;
    QCOMPARE(
        readCities(writeFile(folder_, "two.csv", "id,x,y\n,m,m\n1,1,2\n2,3,4\nTotal,4,6\n,,\n"), &warnings)
            ->size(),
        2);
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "line 2 was taken for a row of units");
    KS_VERIFY_CONTAINS(warnings.at(1).c_str(), "line 5 was taken for a row of totals");
  }

  void refusals_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("message");
    const auto add = [](const char* name, const QByteArray& content, const char* message) {
      QTest::newRow(name) << content << message;
    };
    const QByteArray tsplib = "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n";
    add("thousands or decimals", "x\ty\n1,234\t5\n", "line 2: '1,234' could be 1234 or 1.234");
    add("unquoted decimal commas", "x,y\n1,5,2,5\n", "line 2: found 4 columns");
    add("three columns of numbers", "5,1,2\n9,3,4\n", "line 1: 3 columns");
    add("two x columns", "x,y,X\n1,2,3\n", "line 1: columns 'x' and 'X'");
    add("half a header", "lat,people\n1,2\n", "line 1: the header names only one");
    add("damaged first row", "4O.5,41\n1,2\n3,4\n", "line 1: '4O.5' is not a number");
    add("spreadsheet error first", "#DIV/0!,41\n1,2\n3,4\n", "line 1: '#DIV/0!'");
    add("spreadsheet errors", "x,y\n1,2\n#N/A,#N/A\n", "line 3: '#N/A'");
    add("not finite", "x,y\n1,2\nnan,3\n", "line 3: 'nan'");
    add("too far", "x,y\n1e200,3\n", "line 2: a coordinate is beyond");
    add("header alone", "x,y\n", "no cities");
    add("only spaces", " \n\n", "empty");
    add("spreadsheet", QByteArray("PK\x03\x04\x14\0\0\0", 8), "save the sheet as CSV");
    add("huge dimension", "DIMENSION: 99999999999\n" + tsplib,
        "line 1: DIMENSION 99999999999 is past the limit");
    add("city twice", tsplib + "1 0 0\n2 1 1\n1 2 2\n", "line 5: city 1 is listed twice");
    add("coordinate missing", tsplib + "1 0 0\n2 1\n", "line 4: expected a city's number and 2");
    add("words among cities", tsplib + "1 0 0\nl2 1 1\n", "line 4: expected a city's number");
    add("no rule", "NODE_COORD_SECTION\n1 0 0\n", "EDGE_WEIGHT_TYPE is missing");
    add("a tour", "TYPE: TOUR\nTOUR_SECTION\n1\n", "this is a tour");
  }
  void refusals() {
    QFETCH(const QByteArray, content);
    QFETCH(const QString, message);
    KS_VERIFY_CONTAINS(errorOf([&] { readCities(writeFile(folder_, "bad.txt", content)); }), message);
  }

  void missingFilesAndFoldersAreNamed() {
    KS_VERIFY_CONTAINS(errorOf([&] { readCities(folder_.filePath("gone.tsp")); }),
                       "gone.tsp: there is no such file");
    KS_VERIFY_CONTAINS(errorOf([&] { readCities(folder_.path()); }), "folder");
  }

  void aWrittenTourReadsBack() {
    const tour::Problem problem{"two\nlines", tour::Rule::Euclidean, {{0, 0}, {1, 0}, {1, 1}}};
    const QByteArray file = app::tsplibTour(problem, {{0, 2, 1}, 3.5}).c_str();
    QVERIFY(file.startsWith("NAME : two lines\n"));
    QCOMPARE(readTour(file), (std::vector{0, 2, 1}));
  }

  void publishedOptimalToursHaveTheirLengths() {
    const QString optima = publicPath("tsplib/optima.csv");
    if (optima.isEmpty()) QSKIP("KERNELSCOPE_DATA does not hold tsplib/optima.csv");
    int checked = 0;
    for (const QByteArray& line : readFile(optima).split('\n')) {
      const QList<QByteArray> cells = line.trimmed().split(',');
      const QString tourPath = publicPath("tsplib/" + cells[0] + ".opt.tour");
      if (tourPath.isEmpty() || cells[2] == "EXPLICIT") continue;
      QCOMPARE(readCities(publicPath("tsplib/" + cells[0] + ".tsp"))->length(readTour(readFile(tourPath))),
               cells[3].toDouble());
      ++checked;
    }
    QVERIFY(checked > 0);
  }
};

QTEST_GUILESS_MAIN(TestCityFiles)
#include "test_city_files.moc"
