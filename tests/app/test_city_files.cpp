#include <QBuffer>
#include <QFileInfo>
#include <QImage>
#include <QScopeGuard>

#include "app/io/table_preview.h"
#include "app/session/input_reader.h"
#include "app/tour/formats/city_file.h"
#include "app/tour/formats/geojson.h"
#include "app/tour/workbench.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/samples.h"
#include "gpu/tour/solver.h"
#include "tests/support/fixtures.h"
#include "tests/support/gzip.h"

using namespace ks;
using namespace ks::test;

namespace {

const QByteArray kSquare = "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\n4 0 4\n";
const QByteArray kOneWay = "TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_SECTION\n1e30 1 2\n3 -1 4\n5 6 0\n";

tour::Problem paste(app::Reading& reading, const QString& text, const char* columns = nullptr) {
  app::CityOptions options{text};
  if (columns != nullptr) options.columns = app::ColumnChoice::parse(columns);
  return app::readCityFile(reading, options).value();
}

/// White, with the top left quarter in `corner`.
QImage cornerPicture(QSize size, QColor corner, QColor ground = Qt::white) {
  QImage image(size, QImage::Format_ARGB32);
  image.fill(ground);
  for (int y = 0; y < size.height() / 2; ++y) {
    for (int x = 0; x < size.width() / 2; ++x) image.setPixelColor(x, y, corner);
  }
  return image;
}

QByteArray encoded(const QImage& image, const char* format) {
  QBuffer buffer;
  image.save(&buffer, format);
  return buffer.data();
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
    if (expected.contains("error")) {
      const QString error = errorOf([&] { readCities(path); });
      KS_VERIFY_CONTAINS(error, QFileInfo(path).fileName());
      KS_VERIFY_CONTAINS(error, expected["error"].toString());
      return;
    }
    const auto problem = readCities(path);
    QCOMPARE(problem->size(), expected["cities"].toInt());
    const auto packed = readCities(writeFile(folder_, "packed.gz", gzipped(readFile(path))));
    QVERIFY(packed->cities == problem->cities && packed->names == problem->names);
    Rig rig;
    tour::Solver solver(rig.context, *problem, *tour::methods().find("hybrid", Backend::Cpu)->make,
                        {{"steps", 10}});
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
    add("commented-out row of a CSV", "x,y\n1234.5,-2\n# 9,9\n3,4.25\n");
    add("one name like a comment", "name,x,y\n#2,1234.5,-2\n7,3,4.25\n");
    add("pandas index", ",x,y\n0,1234.5,-2\n1,3,4.25\n");
    add("years among the headings", "x,y,2019,2020\n1234.5,-2,7,8\n3,4.25,9,9\n");
    add("longer headings", "depot_x,depotY,load\n1234.5,-2,7\n3,4.25,9\n");
    add("thousands settled by a later row", "x\ty\n1.234,5\t-2,000\n3\t4,25\n");
    add("a name like a bitmap's mark", "BMW,1234.5,-2\nP5,3,4.25\n");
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
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "--columns x=2,y=3,name=1");
    readCities(writeFile(folder_, "two.csv", "e,n,size_x,size_y\n1,2,3,4\n"), &warnings);
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "'size_x' and 'size_y' were read as x and y");
  }

  void waysOfSavingTwoPlaces_data() {
    QTest::addColumn<QByteArray>("content");
    const auto add = [](const char* name, const char* content) {
      QTest::newRow(name) << QByteArray(content);
    };
    add("name last", "id,country,lat,lon,Name\n7,X,48.5,-2.25,Åsvik\n9,X,-33.75,151,\"The \"\"Quay\"\"\"\n");
    add("Windows-1252", "ville;latitude;longitude\r\n\xC5svik;48,5\xB0;-2,25\r\nThe \"Quay\";-33,75;151\r\n");
    add("transit stops",
        "stop_id,stop_name,stop_lat,stop_lon\nA1,Åsvik,48.5,-2.25\nB2,\"The\n\"\"Quay\"\"\",-33.75,151\n");
    add("hemispheres", "wo\tlat\tlon\nÅsvik\t48°30'00\"N\tW 2° 15′\nThe \"Quay\"\t33.75 S\t151°E\n");
    add("GeoJSON features",
        R"([{"type":"Feature","properties":{"NAME":"Åsvik"},)"
        R"("geometry":{"type":"MultiPoint","coordinates":[[-2.25,48.5,9]]}},)"
        R"({"type":"Feature","id":"The \u0022Quay\u0022","geometry":{"type":"GeometryCollection",)"
        R"("geometries":[{"type":"Point","coordinates":["151","-33.75"]}]}}])");
    add("GPX waypoints before all else",
        "\n"
        "<?xml version='1.0' encoding='ISO-8859-1'?><gpx xmlns='http://www.topografix.com/GPX/1/1'>"
        "<metadata><name>Trip</name></metadata><trk><trkseg><trkpt lat='1' lon='1'/></trkseg></trk>"
        "<wpt lon='-2.25' "
        "lat='48.5'><ele>3</ele><name>Åsvik</name><extensions><name>no</name></extensions></wpt>"
        "<rte><rtept lat='2' lon='2'/></rte><wpt lat='-33.75' lon='151'><name>The "
        "&quot;Quay\"</name></wpt></gpx>");
    add("fenced GPX",
        "```xml\n<gpx><wpt lat='48.5' lon='-2.25'><name>Åsvik</name></wpt>"
        "<wpt lat='-33.75' lon='151'><name>The \"Quay\"</name></wpt></gpx>\n```\n");
    add("GPX round trip",
        "<gpx><rte><rtept lat='48.5' lon='-2.25'><name><![CDATA[Åsvik]]></name></rtept>"
        "<rtept lat='-33.75' lon='151'><name>The \"Quay\"</name></rtept><rtept lat='48.5' "
        "lon='-2.25'/></rte></gpx>");
  }
  void waysOfSavingTwoPlaces() {
    QFETCH(const QByteArray, content);
    const auto problem = readCities(writeFile(folder_, "two.txt", content));
    QCOMPARE(problem->rule, tour::Rule::GreatCircle);
    QVERIFY((problem->cities == std::vector<tour::City>{{-2.25, 48.5}, {151, -33.75}}));
    QCOMPARE(problem->names, (std::vector<std::string>{"Åsvik", "The \"Quay\""}));
  }

  void numbersAreNamesUnlessTheyCountTheRows() {
    app::Reading reading{"Pasted text"};
    QVERIFY(paste(reading, "id\tx\ty\r\n1\t5\t6\r\n2\t7\t8").names.empty());
    QCOMPARE(paste(reading, "id\tx\ty\r\n41\t5\t6\r\n17\t7\t8").label(1), "17");
    QCOMPARE(paste(reading, "id,x,y,state\n41,5,6,done\n17,7,8,done").label(1), "17");
    QVERIFY(paste(reading, kSquare).names.empty());
    QCOMPARE(readCities(casePath("cities/zero_based.tsp"))->label(0), "0");
  }

  void ambiguousColumnsComeWithAPreviewAndCanBeChosen() {
    const QString table = "Shops\nshop\tstaff\tup\tacross\nMill\t12\t48.5\t2.25\nQuay\t7\t50.5\t3\n";
    app::Reading reading{"Pasted text"};
    KS_VERIFY_CONTAINS(
        errorOf([&] { paste(reading, table); }),
        "line 2: 3 columns hold numbers; take columns 'up' and 'across' with --columns x=3,y=4,name=1");
    const app::TablePreview preview = *reading.attachments.get<app::TablePreview>();
    QCOMPARE(preview.doubt, "3 columns hold numbers");
    QCOMPARE(preview.titles, (std::vector<std::string>{"shop", "staff", "up", "across"}));
    QCOMPARE(preview.rows.at(1), (std::vector<std::string>{"Quay", "7", "50.5", "3"}));

    for (const char* columns : {"lat=3,lon=4", "LON=Across, lat=up, name=shop", "lat=up,lon=4"}) {
      const tour::Problem problem = paste(reading, table, columns);
      QVERIFY((problem.isGeographic() && problem.cities == std::vector<tour::City>{{2.25, 48.5}, {3, 50.5}}));
      QCOMPARE(problem.label(1), "Quay");
    }
    QVERIFY(paste(reading, table, "x=2,y=3,name=0").names.empty());
    QCOMPARE(paste(reading, "a,b,2019,2020\n1,2,3,4\n", "x=2,y=1").cities.at(0).x, 2.0);
    QCOMPARE(paste(reading, "x,y,X\n1,2,3\n", "x=X,y=y").cities.at(0).x, 3.0);
    QVERIFY(reading.warnings.empty());

    KS_VERIFY_CONTAINS(errorOf([&] { paste(reading, table, "x=east,y=up"); }),
                       "no column 'east'; the columns are 'shop', 'staff'");
    KS_VERIFY_CONTAINS(errorOf([&] { paste(reading, "x,y\n1,2\n", "x=1,y=3"); }), "no column 3");
    KS_VERIFY_CONTAINS(errorOf([&] { paste(reading, table, "x=3,y=up"); }), "two columns");
    KS_VERIFY_CONTAINS(errorOf([&] { paste(reading, kSquare, "x=1,y=2"); }), "is for a table");
    for (const char* wrong : {"", "2,3", "x=1", "x=1,lat=2", "x=0,y=1", "x=1,y=2,x=3", "x=1,y=2,z=3"})
      KS_VERIFY_CONTAINS(errorOf([&] { app::ColumnChoice::parse(wrong); }), "--columns takes");
  }

  void everyMatrixFormatGivesTheSameMatrix_data() {
    QTest::addColumn<QString>("numbers");
    QTest::newRow("FULL_MATRIX") << "0 12 13 14 12 0 23 24 13 23 0 34 14 24 34 0";
    QTest::newRow("UPPER_ROW") << "12 13 14 23 24 34";
    QTest::newRow("LOWER_ROW") << "12 13 23 14 24 34";
    QTest::newRow("UPPER_DIAG_ROW") << "0 12 13 14 0 23 24 0 34 0";
    QTest::newRow("LOWER_DIAG_ROW") << "0 12 0 13 23 0 14 24 34 0";
    QTest::newRow("UPPER_COL") << "12 13 23 14 24 34";
    QTest::newRow("LOWER_COL") << "12 13 14 23 24 34";
    QTest::newRow("UPPER_DIAG_COL") << "0 12 0 13 23 0 14 24 34 0";
    QTest::newRow("LOWER_DIAG_COL") << "0 12 13 14 0 23 24 0 34 0";
  }
  void everyMatrixFormatGivesTheSameMatrix() {
    QFETCH(const QString, numbers);
    app::Reading reading;
    const tour::Problem problem = paste(
        reading,
        QString("DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: %1\nEDGE_WEIGHT_SECTION\n%2")
            .arg(QTest::currentDataTag(), numbers));
    for (int from = 0; from < 4; ++from) {
      for (int to = from + 1; to < 4; ++to) {
        QCOMPARE(problem.distance(from, to), 10.0 * from + to + 11);
        QCOMPARE(problem.distance(to, from), problem.distance(from, to));
        QVERIFY(problem.cities.at(from) != problem.cities.at(to));
      }
    }
  }

  void displayDataAndFixedEdgesGoByTheCitiesNumbers() {
    app::Reading reading;
    const tour::Problem oneWay =
        paste(reading,
              kOneWay + "DISPLAY_DATA_SECTION\n3 30 0\n1 10 0\n2 20 0\nFIXED_EDGES_SECTION\n3 1\n3 1\n-1\n");
    QVERIFY((oneWay.cities == std::vector<tour::City>{{10, 0}, {20, 0}, {30, 0}}));
    QVERIFY((oneWay.fixedEdges == std::vector<tour::Edge>{{2, 0}}));
    QCOMPARE(oneWay.distance(2, 0), 5.0);
    const tour::Problem solid = paste(
        reading,
        "EDGE_WEIGHT_TYPE: MAN_3D\nFIXED_EDGES :\n4 7\nNODE_COORD_SECTION\n7 0 0 0\n9 1 1 1\n4 1 2 3\n");
    QVERIFY((solid.fixedEdges == std::vector<tour::Edge>{{2, 0}}));
    QCOMPARE(solid.distance(2, 0), 6.0);
    QCOMPARE(paste(reading, kSquare + "FIXED_EDGES_SECTION\n1 3\n2 4\n3 2\n3 1\n1 4\n").fixedEdges.size(),
             4U);
    QVERIFY(reading.warnings.empty());
  }

  void linesAloneAreAnOutlineWhereOneIsWelcome() {
    const QString rings =
        R"({"type":"MultiPolygon","coordinates":[[[[0,0],[1,0],[0,1],[0,0]]],[[[5,6],[7,8]]]]})";
    app::Reading reading;
    KS_VERIFY_CONTAINS(errorOf([&] { paste(reading, rings); }), "no cities");
    QVERIFY(!app::readCityFile(reading, {.pastedText = rings, .takesOverlays = true}));
    QCOMPARE(reading.attachments.get<app::Outline>()->size(), 2U);
    QCOMPARE(reading.attachments.get<app::Outline>()->back().back().y, 8.0);
    reading.path = casePath("cities/points.geojson");
    KS_VERIFY_CONTAINS(errorOf([&] { app::readOutline(reading); }), "no outline");
  }

  void picturesAreStippledUprightOnWhite_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QRectF>("inked");
    const QRectF topLeft(0, 20, 40, 20);
    const QImage plain = cornerPicture({80, 40}, Qt::black);
    QTest::newRow("PNG") << encoded(plain, "png") << topLeft;
    QTest::newRow("BMP") << encoded(plain, "bmp") << topLeft;
    QTest::newRow("black on nothing")
        << encoded(cornerPicture({80, 40}, Qt::black, Qt::transparent), "png") << topLeft;
    QTest::newRow("white on nothing")
        << encoded(cornerPicture({80, 40}, Qt::white, Qt::transparent), "png") << topLeft;
    QTest::newRow("scaled down") << encoded(cornerPicture({8192, 160}, Qt::black), "png")
                                 << QRectF(0, 20, 1024, 20);
    const QByteArray turnRight =
        QByteArray::fromHex("ffe10022 457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000");
    QTest::newRow("JPEG turned by its EXIF tag")
        << encoded(cornerPicture({64, 32}, Qt::black), "jpeg").insert(2, turnRight) << QRectF(16, 32, 16, 32);
  }
  void picturesAreStippledUprightOnWhite() {
    QFETCH(const QByteArray, content);
    QFETCH(const QRectF, inked);
    app::Reading reading{writeFile(folder_, "picture", content)};
    QCOMPARE(app::identify(reading), app::tourWorkbench());
    const tour::Problem problem = app::readCityFile(reading, {.pictureCities = 200}).value();
    QCOMPARE(problem.size(), 200);
    for (const tour::City& city : problem.cities)
      QVERIFY(inked.adjusted(-2, -2, 2, 2).contains(city.x, city.y));
  }

  void theWorldSampleComesFromTheTimeZones() {
    const auto restore = qScopeGuard([before = qgetenv("TZDIR")] { qputenv("TZDIR", before); });
    qputenv("TZDIR", QFile::encodeName(folder_.path()));
    KS_VERIFY_CONTAINS(errorOf([] { tour::makeSample("world"); }), "install the tzdata package");
    writeFile(folder_, "zone1970.tab", "# remark\nAA,BB\t-0030-1201530\tLand/Shire/Old_Mill\tsome words\n");
    const tour::Problem world = tour::makeSample("world");
    QCOMPARE(world.names, std::vector<std::string>{"Old Mill"});
    QVERIFY(world.isGeographic());
    QCOMPARE(world.cities[0].y, -0.5);
    QCOMPARE(world.cities[0].x, -120 - 15.5 / 60);
    KS_VERIFY_CONTAINS(errorOf([] { tour::makeSample("world", 2); }), "has only 1");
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
    add("damaged first row", "4O.5,41\n1,2\n3,4\n", "line 1: '4O.5' in column 1 is not a finite number");
    add("spreadsheet error first", "#DIV/0!,41\n1,2\n3,4\n", "line 1: '#DIV/0!'");
    add("spreadsheet errors", "x,y\n1,2\n#N/A,#N/A\n", "line 3: '#N/A'");
    add("not finite", "x,y\n1,2\nnan,3\n", "line 3: 'nan'");
    add("too far", "x,y\n1e200,3\n", "line 2: a coordinate is beyond");
    add("header alone", "x,y\n", "no cities");
    add("only spaces", " \n\n", "empty");
    add("spreadsheet", QByteArray("PK\x03\x04\x14\0\0\0", 8), "this ZIP archive is damaged");
    add("huge dimension", "DIMENSION: 99999999999\n" + tsplib,
        "line 1: DIMENSION 99999999999 is past the limit");
    add("city twice", tsplib + "1 0 0\n2 1 1\n1 2 2\n", "line 5: city 1 is listed twice");
    add("coordinate missing", tsplib + "1 0 0\n2 1\n", "line 4: expected a city's number and 2");
    add("words among cities", tsplib + "1 0 0\nl2 1 1\n", "line 4: expected a city's number");
    add("no rule", "NODE_COORD_SECTION\n1 0 0\n", "EDGE_WEIGHT_TYPE is missing");
    add("a tour", "TYPE: TOUR\nTOUR_SECTION\n1\n", "this is a tour");
    const QByteArray fixed = "FIXED_EDGES_SECTION\n";
    add("three fixed edges at a city", kSquare + fixed + "1 2\n3 1\n4 1\n",
        "line 10: the fixed edge 4 1 is the third at city 1");
    add("fixed loop", kSquare + fixed + "1 2\n3 2\n1 3\n", "line 10: the fixed edge 1 3 closes a loop");
    add("fixed edge to itself", kSquare + fixed + "2 2\n", "joins a city to itself");
    add("fixed edge to nowhere", kSquare + fixed + "2 5\n", "line 8: a fixed edge has city 5");
    add("half a fixed edge", kSquare + fixed + "2\n-1\n", "line 8: a fixed edge needs two");
    add("two ways out", kOneWay + fixed + "1 2\n1 3\n", "second out of city 1");
    add("two ways in", kOneWay + fixed + "1 2\n3 2\n", "second into city 2");
    add("there and back", kOneWay + fixed + "1 2\n2 1\n", "closes a loop");
    const QByteArray weights = "DIMENSION: 2\nEDGE_WEIGHT_SECTION\n";
    add("long matrix", "EDGE_WEIGHT_FORMAT: UPPER_ROW\n" + weights + "1 2",
        "has 2 numbers, but UPPER_ROW with DIMENSION 2 needs 1");
    add("triangle without a format", weights + "1", "EDGE_WEIGHT_FORMAT is missing");
    add("negative leg", weights + "0 1 -3 0", "from city 2 to 1 is -3");
    add("word in a matrix", weights + "0 1\ninf 0", "line 4: expected numbers");
    add("matrix without a size", "EDGE_WEIGHT_SECTION\n0", "DIMENSION is missing");
    add("huge matrix", "DIMENSION: 5001\nEDGE_WEIGHT_SECTION\n0", "limit for a matrix is 5000");
    add("matrix and a rule", kSquare + "EDGE_WEIGHT_SECTION\n1", "not EXPLICIT");
    add("gzip cut short", gzipped(kSquare).chopped(6), "cut short");
    add("gzip damaged", gzipped(kSquare).chopped(8) + "checksum", "damaged");
    add("gzip bomb", gzipped(QByteArray(1 << 20, '\n')).repeated(513), "limit for a text file");
    add("wrong hemisphere", "lat,lon\n1,2\n3 E,4 N\n", "line 3: '4 N' in column 'lon'");
    add("latitude first", R"({"type":"Point","coordinates":[35,139]})", "longitude first");
    add("projected", R"({"crs":{"properties":{"name":"Local grid"}},"type":"Point","coordinates":[1,2]})",
        "'Local grid' is not the code");
    add("position missing",
        R"([{"type":"Point","coordinates":[1,2]},{"type":"Point","coordinates":[1,null]}])",
        "feature 2: a position");
    add("JSON under a comment", "// mine\n{}", "line 1: this is not valid JSON");
    add("other JSON", R"([{"x":1,"y":2}])", "not GeoJSON");
    add("GPX without a longitude", "\n<gpx>\n<wpt lat='1'/></gpx>", "line 3: a point has no lon");
    add("GPX cut short", "<gpx><wpt lat='1' lon='2'/>\n<wpt la", "line 2: the GPX is not valid XML");
    add("empty GPX", "<gpx/>", "no cities");
    add("KML", "<kml/>", "cannot read it as KML");
    add("blank picture", encoded(cornerPicture({8, 8}, Qt::white), "png"), "blank");
    add("picture cut short", encoded(cornerPicture({80, 80}, Qt::black), "png").left(70),
        "damaged or cut short");
    add("huge picture",
        encoded(cornerPicture({8, 8}, Qt::black), "bmp")
            .replace(18, 8, QByteArray::fromHex("803e0000803e0000")),
        "16000 by 16000 pixels");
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
};

KS_GUILESS_SUITE(TestCityFiles)
#include "test_city_files.moc"
