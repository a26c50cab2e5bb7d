#include <QStringEncoder>

#include "gpu/lvq/model.h"
#include "gpu/runtime/random.h"
#include "tests/support/gzip.h"
#include "tests/support/vector_reading.h"

using namespace ks;
using namespace ks::test;

namespace {

/// `count` lines, each made from its position.
QByteArray linesOf(int count, const std::function<QString(int)>& line) {
  QByteArray text;
  for (int index = 0; index < count; ++index) text += line(index).toUtf8() + '\n';
  return text;
}

/// A label and 144 values, each made from its place and from two numbers of the row's own between 0 and 1.
QByteArray squareTable(const std::function<double(int, double, double)>& value) {
  Random random(1);
  return linesOf(120, [&](int row) {
    QString line = QString::number(row % 3);
    const double one = random.uniform();
    const double other = random.uniform();
    for (int at = 0; at < 144; ++at) line += ',' + QString::number(std::lround(255 * value(at, one, other)));
    return line;
  });
}

}  // namespace

class TestVectorTables : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  Vectors read(const QByteArray& content, const app::VectorOptions& options = {}) {
    return Vectors(writeFile(folder_, "table.csv", content), options);
  }

 private Q_SLOTS:
  void waysOfSavingOneTable_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("warning");
    const auto add = [](const char* name, const QByteArray& content, const char* warning = "") {
      QTest::newRow(name) << content << warning;
    };
    const QByteArray plain = "1.5,-2,oak\n3,4.25,elm\n5.5,6,oak\n";
    add("plain", plain);
    add("label first", "oak,1.5,-2\nelm,3,4.25\noak,5.5,6");
    add("label in the middle", "u,Class,v\n1.5,oak,-2\n3,elm,4.25\n5.5,oak,6\n");
    add("titles", "u,v,tree\n" + plain);
    add("numbers for titles", "900,950,label\n" + plain);
    add("pandas' titles", "0,1,2\n1.5,-2.0,oak\n3.0,4.25,elm\n5.5,6.0,oak\n",
        "line 1 was taken for the titles");
    add("NumPy's titles", "# u,v,tree\n" + plain);
    add("titles again", "u,v,tree\n1.5,-2,oak\nu,v,tree\n3,4.25,elm\n5.5,6,oak\n");
    add("quotes", "\"u, cm\",\"v\",\"t\"\n\"1.5\",\"-2\",\"oak\"\n3,4.25,elm\n5.5, 6 , oak \n");
    add("tabs", QByteArray(plain).replace(',', '\t'));
    add("spaces", "  1.5   -2 oak \n 3 4.25 elm\n5.5 6 oak\n");
    add("decimal commas", "sep=;\nu;v;t\n1,5;-2;oak\n3;4,250;elm\n5,5;6;oak\n");
    add("quoted decimal commas", "\"1,5\",-2,oak\n3,\"4,25\",elm\n\"5,5\",6,oak\n");
    add("empty edges", ",u,v,t,,\n,1.5,-2,oak,,\n,,,,,\n,3,4.25,elm,,\n,5.5,6,oak,,\n");
    add("comments", "# three trees, measured\n1.5,-2,oak\n#later\n3,4.25,elm\n5.5,6,oak\n");
    add("UTF-16", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(plain)));
    add("gzip", gzipped(plain));
    add("empty column", "1.5,,-2,oak\n3,NaN,4.25,elm\n5.5,,6,oak\n", "column 2 has no title and no values");
    add("caption", "Trees in 2020,,\n\nu,v,t\n" + plain, "line 1 was taken");
    add("units", "u,v,t\ncm,kg,\n" + plain, "line 2 was taken");
    add("totals", "u,v,t\n" + plain + "10,8.25,Total\n", "row of totals");
    add("pandas' index", ",u,v,t\n7,1.5,-2,oak\n2,3,4.25,elm\n5,5.5,6,oak\n",
        "column 1 was taken for the names");
    add("index saved twice", ",Unnamed: 0,u,v,t\n0,7,1.5,-2,oak\n1,2,3,4.25,elm\n2,5,5.5,6,oak\n",
        "'Unnamed: 0'");
    add("identifier", "u,treeID,v,t\n1.5,9,-2,oak\n3,9,4.25,elm\n5.5,4,6,oak\n", "'treeID'");
    add("R's row names",
        "\"u\" \"v\" \"t\"\n\"1\" 1.5 -2 \"oak\"\n\"2\" 3 4.25 \"elm\"\n\"3\" 5.5 6 \"oak\"\n", "column 1");
    add("remarks", "u,v,class,Remarks\n1.5,-2,oak,checked\n3,4.25,elm,\n5.5,6,oak,old\n",
        "'Remarks' was left out");
    add("many remarks",
        "u,v,class,a,b,c,d,e,f\n1.5,-2,oak,x,x,x,x,x,x\n3,4.25,elm,y,y,y,y,y,y\n5.5,6,oak,z,z,z,z,z,z\n",
        "2 more columns were left out");
    add("unused column", "u,age,v,species\n1.5,,-2,oak\n3,,4.25,elm\n5.5,,6,oak\n", "'age' was left out");
    add("names", "name,u,v,t\nAda,1.5,-2,oak\nBo,3,4.25,elm\nCy,5.5,6,oak\n", "'name'");
  }
  void waysOfSavingOneTable() {
    QFETCH(const QByteArray, content);
    QFETCH(const QString, warning);
    const Vectors table = read(content);
    QCOMPARE(table.rows(), "1.5 -2=oak|3 4.25=elm|5.5 6=oak");
    QCOMPARE(table.classes(), "elm|oak");
    KS_VERIFY_CONTAINS(table.warnings, warning);
    QVERIFY2(!warning.isEmpty() || table.warnings.isEmpty(), qPrintable(table.warnings));
  }

  void faults_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("message");
    QTest::addColumn<bool>("skippable");
    const auto add = [](const char* message, const QByteArray& content, bool skippable = false) {
      QTest::newRow(message) << content << message << skippable;
    };
    const QByteArray sound = "1.5,2.5,a\n3.5,4.5,b\n5.5,6.5,a\n";
    add("line 1: the value in column 1 is missing ('?')", "?,1.5,a\n" + sound, true);
    add("line 5: the value in column 'v' is missing ('NA')", "u,v,t\n" + sound + "1,NA,b\n", true);
    add("line 4: the label, in column 3, is missing", sound + "1,2,\n", true);
    add("line 4: found 2 columns where 3", sound + "1,2", true);
    add("line 4: found 4 columns where 3", sound + "1,2,3,a\n");
    add("line 1: '1.5x' in column 1 is not", "1.5x,2.5,a\n" + sound);
    add("line 4: 'inf' in column 2 is not a finite", sound + "1,inf,a\n");
    add("'1e200' in column 1 is past the limit", sound + "1e200,1,a\n");
    add("does not have the decimal mark", QByteArray("1,5;2,5;a\n").repeated(4) + "3.5;4,5;b\n");
    add("line 1: '1,234' could be 1234 or 1.234", "\"1,234\",2,a\n\"3,456\",4,b\n");
    add("column 'colour' holds text, such as 'red'", "u,colour,t\n1,red,a\n2,tan,b\n");
    add("--ignore 'v'", "u,v,t\n1,,a\n2,,b\n");
    add("name the column of the labels", "1.5,2.5\n3.5,4.5\n");
    add("could both hold the labels", "label,u,class\n1,2.5,a\n2,3.5,b\n");
    add("there are 4 titles", "u,v,w,t\n" + sound);
    add("more classes than the limit", linesOf(1100, [](int row) { return QString("0.5,c%1").arg(row); }));
    add("more features than the limit", (QByteArray("1,").repeated(70'000) + "a\n").repeated(2));
    add("spreadsheet", QByteArray("PK\x03\x04\0\0", 6));
  }
  void faults() {
    QFETCH(const QByteArray, content);
    QFETCH(const QString, message);
    QFETCH(const bool, skippable);
    const Vectors table = read(content);
    KS_VERIFY_CONTAINS(table.error, message);
    KS_VERIFY_CONTAINS(table.error, "table.csv: ");
    QCOMPARE(table.missingValues, skippable);
    const Vectors skipping = read(content, {.skipMissing = true});
    QCOMPARE(skipping.rows(), skippable ? "1.5 2.5=a|3.5 4.5=b|5.5 6.5=a" : table.error);
    QCOMPARE(skipping.warnings.contains("1 incomplete sample"), skippable);
  }

  void columnsCanBeChosen() {
    const QByteArray content = "kind,u,size,note\n1,2.5,7,x\n2,3.5,8,x\n";
    QCOMPARE(read(content, {.labelColumn = "SIZE", .ignoredColumns = {"note"}}).rows(), "1 2.5=7|2 3.5=8");
    QCOMPARE(read(content, {.labelColumn = "size"}).rows(), "1 2.5=7|2 3.5=8");
    QCOMPARE(read(content, {.labelColumn = "first", .ignoredColumns = {"4", "u"}}).rows(), "7=1|8=2");
    KS_VERIFY_CONTAINS(read(content, {.labelColumn = "5"}).error,
                       "no column '5'; the columns are 'kind', 'u'");
    KS_VERIFY_CONTAINS(read(content, {.labelColumn = "none"}).error, "needs labels");
  }

  void betweenTwoColumnsOfWholeNumbersTheOneLikeClassesWins() {
    // Sorted by class, and longer than the first rows that are looked at.
    const auto table = [this](const std::function<int(int)>& last) {
      return read(
          linesOf(3000, [&](int row) { return QString("%1,0.5,%2").arg(row / 1000).arg(last(row)); }));
    };
    QCOMPARE(table([](int) { return 0; }).classes(), "0|1|2");
    QCOMPARE(table([](int row) { return 7 * row; }).classes(), "0|1|2");
    const QString pixels = QString(",9").repeated(70);
    const auto image = [&pixels](int row) {
      return QString("%1%2,%3").arg(row % 3).arg(pixels).arg(row < 6 ? 1 : 0);
    };
    QCOMPARE(read(linesOf(200, image)).classes(), "0|1|2");
    const Vectors both = table([](int row) { return 5 + row % 2; });
    QCOMPARE(both.classes(), "5|6");
    KS_VERIFY_CONTAINS(both.warnings, "column 3 was taken for the labels");
  }

  void anUntitledColumnThatCountsTheRowsIsNoFeature() {
    const Vectors table =
        read(linesOf(10, [](int row) { return QString("%1,0.5,%2").arg(row + 1).arg(row % 2); }));
    QCOMPARE(table.set.schema.features, 1);
    QCOMPARE(table.set.rowNames.at(9), "10");
    KS_VERIFY_CONTAINS(table.warnings, "column 1");
  }

  void classesAreInNaturalOrder() {
    QCOMPARE(read("v,label\n1,10\n1,b10\n1,9.0\n1,-1\n1,B2\n1,+9\n1,a\n1,0.5\n").classes(),
             "-1|0.5|9|10|a|B2|b10");
    QCOMPARE(read("1,e\u0301\n2,\u00E9\n3,a\n").classes(), "a|\u00E9");
    KS_VERIFY_CONTAINS(read(QByteArray("1,oak\n2,elm\n").repeated(9) + "3,oka\n").warnings,
                       "line 19: the class 'oka' has only one");
    QCOMPARE(read("0.5,1.5,A\n2.5,3.5,7\n4.5,5.5,B\n6.5,7.5,8\n").classes(), "7|8|A|B");
    KS_VERIFY_CONTAINS(read("1,oak\n2,Oak\n").warnings, "two classes");
    QCOMPARE(read("#,1.5,2\n%,3,4.5\n#,5,6\n").rows(), "1.5 2=#|3 4.5=%|5 6=#");
  }

  void valuesAreBytesOnlyIfAllFit() {
    const Vectors bytes = read("u,v,class\n0,255,a\nTrue,false,b\n");
    QCOMPARE(bytes.set.bytes, (std::vector<std::uint8_t>{0, 255, 1, 0}));
    QCOMPARE(bytes.set.lines, (std::vector<std::int64_t>{2, 3}));
    const Vectors numbers = read("0,255,a\n1,256,b\n");
    QVERIFY(numbers.set.bytes.empty());
    QCOMPARE(numbers.set.numbers, (std::vector<double>{0, 255, 1, 256}));
  }

  void onlyPixelsAreImages() {
    QCOMPARE(Vectors(casePath("vectors/label-first-pixels.csv")).set.schema.image,
             (lvq::ImageShape{4, 4, 1}));
    QCOMPARE(read("label,1x1,1x2,1x3,2x1,2x2,2x3\n1,0,0,0,0,0,0\n2,9,9,9,9,9,9\n").set.schema.image,
             (lvq::ImageShape{2, 3, 1}));
    QVERIFY(!Vectors(casePath("vectors/label-last.csv")).set.schema.isImage());

    const auto spot = [](int at, double x, double y) {
      return std::exp(-(std::pow(at % 12 - 3 - 6 * x, 2) + std::pow(std::floor(at / 12.0) - 3 - 6 * y, 2)) /
                      4);
    };
    QCOMPARE(read(squareTable(spot)).set.schema.image, (lvq::ImageShape{12, 12, 1}));
    const auto spectrum = [](int at, double height, double place) {
      return height * std::exp(-std::pow(at / 144.0 - place, 2) * 20);
    };
    Random random(2);
    for (const QByteArray& content :
         {squareTable(spectrum), squareTable([&random](int, double, double) { return random.uniform(); })}) {
      const Vectors table = read(content, {.labelColumn = "1"});
      QCOMPARE(table.set.schema.features, 144);
      QVERIFY(!table.set.schema.isImage());
    }
  }

  void aTestFileIsMatchedByTitleAndClassName() {
    const auto with = [this](const QByteArray& test) {
      return read("u,v,class\n1,2,oak\n3,4,elm\n", {.testPath = writeFile(folder_, "test.csv", test)});
    };
    const Vectors both = with("class;V;u\nash;6,5;5\noak;8;7\n");
    QCOMPARE(both.rows(), "1 2=oak|3 4=elm|5 6.5=ash|7 8=oak");
    QCOMPARE(both.classes(), "elm|oak|ash");
    QCOMPARE(both.set.testRows, 2);
    QCOMPARE(both.set.testName, "test.csv");
    KS_VERIFY_CONTAINS(both.warnings, "test.csv: the training data has no class 'ash'");
    QCOMPARE(with("5,6,elm\n").rows(), "1 2=oak|3 4=elm|5 6=elm");
    KS_VERIFY_CONTAINS(with("u,w,class\n5,6,elm\n").error, "test.csv: there is no column 'v'");
    KS_VERIFY_CONTAINS(with("5,6,7,elm\n").error, "3 features, but the training data has 2");
    QVERIFY(with("u,v,class\n5,,elm\n6,7,oak\n").missingValues);
  }

  void columnsChosenByPositionAreThoseOfTheTrainingTable() {
    const auto with = [this](const char* label, const QByteArray& test) {
      return read("lot,u,v,tree\n8,1,2,oak\n9,3,4,elm\n", {.testPath = writeFile(folder_, "test.csv", test),
                                                           .labelColumn = label,
                                                           .ignoredColumns = {"1"}})
          .rows();
    };
    for (const char* label : {"last", "4", "tree"}) {
      for (const char* test : {"tree,lot,v,u\nelm,7,6,5\n", "u,tree,v,lot\n5,elm,6,7\n", "7,5,6,elm\n"})
        QCOMPARE(with(label, test), "1 2=oak|3 4=elm|5 6=elm");
    }
    KS_VERIFY_CONTAINS(with("tree", "u,v,kind\n5,6,elm\n"), "test.csv: there is no column 'tree'");
  }

  void titlesMayBeNumbers() {
    const QByteArray few = "1.5,2,3,oak\n4,5.5,6,elm\n";
    const QByteArray many = few.repeated(5) + "900,900,900,elm\n";
    const auto samples = [this](const QByteArray& content, const app::VectorOptions& options = {}) {
      return read(content, options).set.rows();
    };
    QCOMPARE(samples("450,550,650,cultivar\n" + few, {.labelColumn = "Cultivar"}), 2);
    QCOMPARE(samples("450,550,650,cultivar\n" + many), 11);
    QCOMPARE(samples("1200,1450,1940,cultivar\n" + many, {.labelColumn = "last"}), 11);
    KS_VERIFY_CONTAINS(read("450,550,650,cultivar\n" + many).warnings, "line 1 was taken for the titles");
    QCOMPARE(samples("450,550,650,oak\n" + many), 12);
    QCOMPARE(samples("4,3,5,ash\n" + many), 12);
    QCOMPARE(samples("3,4,6,ash\n" + many), 11);
    KS_VERIFY_CONTAINS(read(many, {.labelColumn = "oak"}).error, "no column 'oak'");

    const QString test = writeFile(folder_, "test.csv", "650,450,550,label\n9,7,8,elm\n");
    QCOMPARE(read("450,550,650,label\n" + few, {.testPath = test}).rows(),
             "1.5 2 3=oak|4 5.5 6=elm|7 8 9=elm");
  }

  void aModelKnowsItsTitlesAmongNumbers() {
    const auto rows = [this](const std::vector<std::string>& titles, const QByteArray& content) {
      const auto model = std::make_shared<const lvq::Model>(lvq::Model{{3, {}, titles, {"elm", "oak"}}});
      return read(content, {.model = model}).rows();
    };
    const std::vector<std::string> years{"2019", "2020", "2021"};
    QCOMPARE(rows(years, "2021,2019,2020\n3,1,2\n"), "1 2 3=");
    QCOMPARE(rows(years, "2021,2019,2020,tree\n3,1,2,oak\n"), "1 2 3=oak");
    KS_VERIFY_CONTAINS(rows(years, "2020,2021,2022\n1,2,3\n"), "there is no column '2019'");
    QCOMPARE(rows({"0", "1", "2"}, "1,0,2\n2,2,0\n"), "1 0 2=|2 2 0=");
    QCOMPARE(rows({"0", "1", "2"}, "1,0,2,oak\n7,8,9,elm\n"), "1 0 2=oak|7 8 9=elm");
  }

  void loneClassesAreCounted() {
    KS_VERIFY_CONTAINS(read(QByteArray("1,oak\n2,elm\n").repeated(10) + "3,oka\n4,lem\n").warnings,
                       "line 21: the class 'oka' and 1 more have only one");
    const QByteArray lengths = linesOf(30, [](int row) { return QString("%1.5,0.5").arg(std::max(row, 1)); });
    KS_VERIFY_CONTAINS(read(lengths, {.labelColumn = "1"}).warnings, "28 of the 29 classes have only one");
  }

  void forAModelLabelsAreOptional() {
    const auto model = std::make_shared<const lvq::Model>(lvq::Model{{2, {}, {"u", "v"}, {"1", "2"}}});
    const auto rows = [&](const QByteArray& content) { return read(content, {.model = model}).rows(); };
    QCOMPARE(rows("5,6\n7,8\n"), "5 6=|7 8=");
    QCOMPARE(rows("2,5,6\n"), "5 6=2");
    QCOMPARE(rows("v,note,u,age\n6,fine,5,40\n"), "5 6=");
    QCOMPARE(rows("u,v,truth\n5,6,2\n7,8,\n"), "5 6=2|7 8=");
    QCOMPARE(read("id,u,v\nk7,5,6\n", {.model = model}).set.rowNames, std::vector<std::string>{"k7"});
    KS_VERIFY_CONTAINS(rows("5\n6\n"), "1 feature, but the model has 2");
  }
};

KS_GUILESS_SUITE(TestVectorTables)
#include "test_vector_tables.moc"
