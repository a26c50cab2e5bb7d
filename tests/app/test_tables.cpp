#include <QStringEncoder>
#include <complex>
#include <numeric>

#include "app/filter/formats/bank_file.h"
#include "app/session/input_reader.h"
#include "app/tour/workbench.h"
#include "gpu/lvq/model.h"
#include "gpu/tour/problem.h"
#include "tests/support/program.h"
#include "tests/support/system.h"
#include "tests/support/vector_reading.h"

using namespace ks;
using namespace ks::test;

namespace {

using Options = decltype(app::LoadRequest::options);

/// A load of cities, whether it succeeded or not.
struct Cities {
  explicit Cities(const QString& path, const Options& options = {}) {
    app::Reading reading{path};
    app::Loaded loaded;
    error = errorOf([&] {
      app::load({.path = path, .workbench = app::tourWorkbench(), .options = options}, reading, loaded);
    });
    if (loaded.input) problem = *loaded.input.as<tour::Problem>();
    understood = QString::fromStdString(loaded.understood);
    for (const std::string& warning : app::inTerminalWords(loaded.warnings))
      warnings += QString::fromStdString(warning) + '\n';
  }

  QString places() const {
    QStringList all;
    for (int city = 0; city < problem.size(); ++city)
      all << QString("%1 %2 %3")
                 .arg(problem.label(city).c_str())
                 .arg(problem.cities[city].x)
                 .arg(problem.cities[city].y);
    return error + all.join('|');
  }

  QString legs() const {
    QStringList all;
    for (int leg = 0; problem.matrix && leg < problem.size() * problem.size(); ++leg)
      all << QString::number(problem.distance(leg / problem.size(), leg % problem.size()));
    return error + all.join(' ');
  }

  tour::Problem problem;
  QString error;
  QString warnings;
  QString understood;
};

double shortestTour(const tour::Problem& problem) {
  std::vector<int> order(problem.size());
  std::iota(order.begin(), order.end(), 0);
  double best = problem.length(order);
  while (std::next_permutation(order.begin() + 1, order.end())) best = std::min(best, problem.length(order));
  return best;
}

QByteArray rowsOf(const char* header, int count, const std::function<QString(int)>& row) {
  QByteArray text = header;
  for (int index = 0; index < count; ++index) text += row(index).toUtf8() + '\n';
  return text;
}

/// Thirty samples, which take the three `labels` in turn.
QByteArray labelled(const QByteArray& labels) {
  QByteArray text = "x,label\n";
  for (int row = 0; row < 30; ++row)
    text += QByteArray::number(row) + ".5," + labels.split(' ').at(row % 3) + '\n';
  return text;
}

}  // namespace

class TestTables : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  QString file(const QByteArray& content, const char* name = "table.csv") {
    return writeFile(folder_, name, content);
  }

 private Q_SLOTS:
  void cityCases_data() { addCaseRows("more/cities"); }
  void cityCases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    QCOMPARE(app::identify({path}), app::tourWorkbench());
    const Cities cities(path);
    KS_VERIFY_CONTAINS(cities.error, expected["error"].toString());
    if (expected.contains("error")) return;
    QCOMPARE(cities.error, "");
    QCOMPARE(cities.problem.size(), expected["cities"].toInt());
    KS_VERIFY_NEAR(shortestTour(cities.problem), expected["optimum"].toDouble(), 1e-5);
    KS_VERIFY_CONTAINS(cities.warnings, expected["warning"].toString());
    QCOMPARE(cities.warnings.isEmpty(), !expected.contains("warning"));
    QVERIFY(!cities.understood.isEmpty());
  }

  void vectorCases_data() { addCaseRows("more/vectors"); }
  void vectorCases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    const Vectors vectors(path);
    KS_VERIFY_CONTAINS(vectors.error, expected["error"].toString());
    if (expected.contains("error")) return;
    QCOMPARE(vectors.error, "");
    QCOMPARE(app::identify({path})->name, "lvq");
    QCOMPARE(vectors.set.rows(), expected["samples"].toInt());
    QCOMPARE(vectors.set.schema.features, expected["features"].toInt());
    QCOMPARE(vectors.set.schema.classes(), expected["classes"].toInt());
    KS_VERIFY_CONTAINS(vectors.warnings, expected["warning"].toString());
  }

  void hexadecimalTapsAreRead() {
    const QJsonObject expected =
        QJsonDocument::fromJson(readFile(casePath("more/audio/expected-taps.json")))["taps_hexadecimal.fcf"]
            .toObject();
    app::Reading reading{casePath("more/audio/taps_hexadecimal.fcf")};
    const std::vector<double> taps = app::readBank(reading).taps->bands.at(0).taps;
    QCOMPARE(std::ssize(taps), expected["taps"].toInt());
    std::complex<double> gain;
    for (int tap = 0; tap < std::ssize(taps); ++tap) gain += taps[tap] * std::polar(1.0, 2 * M_PI * tap / 48);
    KS_VERIFY_NEAR(20 * std::log10(std::abs(gain)), expected["gain_db_at_1000_hz"].toDouble(), 1e-3);
    reading.path = file("% Coefficient Format: Hexadecimal\nNumerator:\nf000\n2000\nf000\n");
    KS_VERIFY_CONTAINS(errorOf([&] { app::readBank(reading); }), "hexadecimal");
  }

  void waysOfWritingPositions_data() {
    QTest::addColumn<QByteArray>("content");
    for (const char* content :
         {"name,lat,lon\nA,48º 30’ 0’’N,2º 15’ 0’’W\nB,0˚45´0”S,151°0'0\"E\n",
          "name;lat;lon\nA;N48 30,0;W002 15,0\nB;S00 45,0;E151 00,0\n",
          "name,lat,lon\nA,48:30:00,-2:15:00\nB,-0:45:00,151:00:00\n",
          "name,lat,lon\nA,48 30 00 N,2 15 00 W\nB,0 45 00 S,151 00 00 E\n",
          "A\t48°30'N\t2°15'W\nB\t0°45'S\t151°E\n",
          "name,lat,NS,lon,EW\nA,48.5,N,2.25,W\nB,0.75,s,151,e\n",
          "name,lat,lon,lat_ref,lon_ref\nA,48.5,2.25,North,West\nB,-0.75,151,South,East\n",
          "name,lat_hem,lat,lon_hem,lon\nA,N,48.5,W,2.25\nB,S,0.75,E,151\n",
          "name,lat_deg,lat_min,lon_deg,lon_min\nA,48,30,-2,15\nB,-0,45,151,0\n",
          "name,LatD,LatM,LatS,NS,LonD,LonM,LonS,EW\nA,48,29,60,N,2,15,0,W\nB,0,45,0,S,151,0,0,E\n",
          "name,Latitude,Min,Sec,Dir,Longitude,Min,Sec,Dir\nA,48,30,0,N,2,15,0,W\nB,0,45,0,S,151,0,0,E\n",
          "name,lat,lon,minutes,region\nA,48.5,-2.25,10,S\nB,-0.75,151,20,N\n",
          "name,lon,lat,region\nA,-2.25,48.5,S\nB,151,-0.75,N\n",
          "name;where\nA;48.5, -2.25\nB;-0.75, 151.0\n",
          "A,\"(48.5,-2.25)\"\nB,\"(-0.75,151)\"\n",
          "name,lng_lat\nA,\"[-2.25, 48.5]\"\nB,\"[151, -0.75]\"\n",
          "name,lat,NS,lon,EO\nA,48.5,N,2.25,O\nB,0.75,S,151,E\n",
          "name,lat,NS,lon,OW\nA,48.5,N,2.25,W\nB,0.75,S,151,O\n",
          "name,geometry\nA,\"c(-2.25, 48.5)\"\nB,\"c(151, -0.75)\"\n",
          "name,WKT\nA,MULTIPOINT ((-2.25 48.5))\nB,MULTIPOINT (151 -0.75)\n",
          "name;GPSLatitude;GPSLongitude\nA;48 deg 30' N;2 deg 15' W\nB;0 deg 45' 0.00\" S;151 deg E\n",
          "name,gps\nA,48°30'N 2°15'W\nB,0°45'S 151°0'E\n",
          "geom,name\nPOINT(-2.25 48.5),A\nSRID=4326;Point Z (151 -0.75 12),B\n",
          "name,latitude,longitude,shape\nA,48.5,-2.25,POINT (1 2)\nB,-0.75,151,POINT (3 4)\n"})
      QTest::newRow(QByteArray(content).left(48).replace('\n', ' ')) << QByteArray(content);
  }
  void waysOfWritingPositions() {
    QFETCH(const QByteArray, content);
    const Cities cities(file(content));
    QCOMPARE(cities.places(), "A -2.25 48.5|B 151 -0.75");
    QVERIFY(cities.problem.isGeographic());
  }

  void waysOfWritingAMatrix_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("legs");
    QTest::addColumn<QString>("second");
    const auto add = [](const char* name, const char* content, const char* second,
                        const char* legs = "0 5 7 9 5 0 4 6.5 7 4 0 3 9 6.5 3 0") {
      QTest::newRow(name) << QByteArray(content) << legs << second;
    };
    add("bare", "0,5,7,9\n5,0,4,6.5\n7,4,0,3\n9,6.5,3,0\n", "2");
    add("spaces", " 999 5 7 9\n5 999 4 6.5\n7 4 999 3\n9 6.5 3 999\n", "2");
    add("titles only", "A;B;C;D\n0;5;7;9\n5;0;4;6,5\n7;4;0;3\n9;6,5;3;0\n", "B");
    add("names only", "A,-,5,7,9\nB,5,-,4,6.5\nC,7,4,-,3\nD,9,6.5,3,-\n", "B");
    add("numbers for names", "km,11,25,30,47\n11,0,5,7,9\n25,5,0,4,6.5\n30,7,4,0,3\n47,9,6.5,3,0\n", "25");
    add("pandas", ",0,1,2,3\n0,0,5,7,9\n1,5,0,4,6.5\n2,7,4,0,3\n3,9,6.5,3,0\n", "1");
    add("R", "\"A\" \"B\" \"C\" \"D\"\n\"A\" 0 5 7 9\n\"B\" 5 0 4 6.5\n\"C\" 7 4 0 3\n\"D\" 9 6.5 3 0\n",
        "B");
    add("sorted rows", ",A,B,C,D\nD,9,6.5,3,0\nB,5,0,4,6.5\nA,0,5,7,9\nC,7,4,0,3\n", "B");
    add("lower triangle", ",A,B,C,D\nA,,,,\nB,5,,,\nC,7,4,,\nD,9,6.5,3,\n", "B");
    add("upper triangle", "0,5,7,9\n0,0,4,6.5\n0,0,0,3\n0,0,0,0\n", "2");
    add("triangle without a diagonal", ",A,B,C,D\nB,1,,,\nC,2,3,,\nD,4,5,6,\nE,7,8,9,10\n", "B",
        "0 1 2 4 7 1 0 3 5 8 2 3 0 6 9 4 5 6 0 10 7 8 9 10 0");
    add("totals", ",A,B,C,Total\nA,0,1,2,3\nB,3,0,4,7\nC,5,6,0,11\nTotal,8,7,6,21\n", "B",
        "0 1 2 3 0 4 5 6 0");
    add("units", ",A,B,C\nA,0 km,1 km,2 km\nB,3 km,0 km,4 km\nC,5 km,6 km,0 km\n", "B", "0 1 2 3 0 4 5 6 0");
    add("hours", ",A,B,C\nA,0:00,1:05,0:02\nB,0:03,0:00,0:04\nC,0:05,0:06,0:00\n", "B", "0 65 2 3 0 4 5 6 0");
    add("one way", "from\\to,A,B,C\nA,,1,2\nB,3,,4\nC,5,6,\n", "B", "0 1 2 3 0 4 5 6 0");
  }
  void waysOfWritingAMatrix() {
    QFETCH(const QByteArray, content);
    QFETCH(const QString, legs);
    QFETCH(const QString, second);
    QCOMPARE(app::identify({file(content)}), app::tourWorkbench());
    const Cities cities(file(content));
    QCOMPARE(cities.legs(), legs);
    QCOMPARE(cities.problem.label(1), second.toStdString());
    QVERIFY2(!cities.warnings.contains("units"), qPrintable(cities.warnings));
  }

  void aLargeMatrixIsKnownByItsStart() {
    constexpr int kSize = 700;
    const QString path = file(rowsOf("", kSize, [](int from) {
      QStringList cells;
      for (int to = 0; to < kSize; ++to) cells << QString::number(1000.5 * std::abs(from - to));
      return cells.join(',');
    }));
    QCOMPARE(app::identify({path}), app::tourWorkbench());
    QCOMPARE(Cities(path).problem.distance(kSize - 1, 1), 1000.5 * (kSize - 2));
  }

  void refusals_data() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("message");
    const auto add = [](const char* content, const char* message) {
      QTest::newRow(message) << QByteArray(content) << message;
    };
    add(",A,B,C\nA,0,1,2\nB,3,0,\nC,5,6,0\n", "no distance from 'B' to 'C'");
    add(",A,B,C\nA,0,1,2\nB,3,0,-4\nC,5,6,0\n", "line 3: '-4' in column 'C' is not a distance");
    add(",A,B,C\nA,0 km,1 km,2 km\nB,3 km,0 km,400 m\nC,5 km,6 km,0 km\n", "line 3: '400 m' in column 'C'");
    add(",A,B,C\nA,0,1,2\nB,3,0,far\nC,5,6,0\n", "line 3: 'far' in column 'C'");
    add("0,1,2,3,4\n1,0,2,3,4\n1,2,0,3,4\n1,2,3,0,4\n", "5 columns of distances, but 4 rows");
    add("from,to,km,min\nA,B,1.5,2.5\nA,C,2.5,3.5\nB,A,1.5,2.5\nB,C,4.5,5.5\nC,A,2.5,3.5\nC,B,4.5,5.5\n",
        "matrix in long form");
    add("name,lat,NS,lon,EW\nA,1,N,2,E\nB,3,N,4,E\nC,-5,N,6,E\n",
        "line 4: 'N' in column 'NS' is not the hemisphere of -5");
    add("lat_deg,lat_min,lon_deg,lon_min\n1,2,3,4\n5,75,6,7\n", "line 3: '75' in column 'lat_min'");
    add("WKT\nPOINT (1 2)\nPOINT (3 4)\nPOINT EMPTY\n",
        "line 4: 'POINT EMPTY' in column 'WKT' is not a point");
    add("x,name,y\n1,\"B,2\n3,C\",4\n5,D,6\n", "line 2: a quote opens here");
    add("x\ty\n1.250\t300\n2.500\t1.125\n", "'1.125' could be 1.125 or 1125");
    add("name,x,y\nA,,\nB,1,2\nC,3,4\n",
        "line 2: column 'x' is blank; leave out that row with --skip-lines 2");
  }
  void refusals() {
    QFETCH(const QByteArray, content);
    QFETCH(const QString, message);
    KS_VERIFY_CONTAINS(Cities(file(content)).error, message);
  }

  void everyRowAndColumnIsAccountedFor() {
    const Cities cities(
        file("Round of May\n# draft\nname;tel;lat;lon;note\nA;555;48,5;2,25;\"a \"\"b\"\"\"\n# B is "
             "shut\nC;556;50;3;\nTotal;;;;\n"));
    QCOMPARE(cities.understood,
             "2 cities in degrees, latitude from column 'lat' and longitude from 'lon', names from 'name'; "
             "columns 'tel', 'note' not used; "
             "lines 1, 2, 5 and 1 more left out; titles on line 3, semicolons");
    QCOMPARE(cities.problem.attributes.titles, (std::vector<std::string>{"tel", "note"}));
    QCOMPARE(cities.problem.attributes.rows, (std::vector<std::string>{"555\037a \"b\"", "556\037"}));
    QCOMPARE(Cities(file("Stops,May,2020\nname,x,y\nA,1,2\nB,3,4\n")).places(), "A 1 2|B 3 4");
    KS_VERIFY_CONTAINS(Cities(casePath("more/cities/name_with_hash.csv")).understood, "line 3 kept");
    KS_VERIFY_CONTAINS(Cities(file("5\n1 2\n3 4\n5 7\n")).warnings, "line 1 was taken for a caption");
    QCOMPARE(
        Cities(file("Depot,depot,1,2\n" + QByteArray("Shop,customer,3,4\nMill,supplier,5,6\n").repeated(20)))
            .problem.size(),
        41);
  }

  void titlesAndBracketsTellTheSideAndTheOrder() {
    QCOMPARE(Cities(file("Latitude (S),Longitude (°W)\n12.5,77.25\n")).places(), "1 -77.25 -12.5");
    const Cities listed(file("name,coordinates\nA,\"[6.5, 50.5]\"\nB,\"[7.5, 51.5]\"\n"));
    QCOMPARE(listed.places(), "A 6.5 50.5|B 7.5 51.5");
    KS_VERIFY_CONTAINS(listed.warnings, "--columns latlon=2");
    QVERIFY(!Cities(file("name,at\nA,\"(10, 20)\"\nB,\"(30, 5)\"\n")).problem.isGeographic());
  }

  void datesAndPricesAreNoCategories() {
    const Vectors table(file(rowsOf("size,day,price,dose,class\n", 200, [](int row) {
      return QString("%1.5,2020-01-%2,$%2,%3 mg,c%4").arg(row).arg(10 + row % 20).arg(row % 3).arg(row % 7);
    })));
    QCOMPARE(table.set.schema.featureNames,
             (std::vector<std::string>{"size", "dose=0 mg", "dose=1 mg", "dose=2 mg"}));
    KS_VERIFY_CONTAINS(table.warnings, "'day' was left out");
    QCOMPARE(Vectors(file(QByteArray("weight,dose,kind\n") +
                          QByteArray("0.73,0 mg,elm\n0.5,5 mg,oak\n").repeated(3)))
                 .classes(),
             "elm|oak");
  }

  void bareDegreesAreOfferedLatitudeFirst() {
    KS_VERIFY_CONTAINS(Cities(file("48.13743,11.57549\n52.52437,13.41053\n")).warnings,
                       "--columns lat=1,lon=2");
    KS_VERIFY_CONTAINS(Cities(file("139.69171,35.68951\n135.50218,34.69374\n")).warnings,
                       "--columns lat=2,lon=1");
    QCOMPARE(Cities(file("0.13743,0.57549\n0.52437,0.41053\n")).warnings, "");
  }

  void optionsCorrectTheReading() {
    QCOMPARE(
        Cities(casePath("more/cities/thousands_dot.csv"), {{"decimal", {"comma"}}}).problem.cities.at(0).x,
        1200.0);
    QCOMPARE(Cities(casePath("more/cities/thousands_dot.csv"), {{"decimal", {"."}}}).problem.cities.at(0).x,
             1.2);
    QCOMPARE(Cities(file("7,9\n1,2\n3,4\n"), {{"header", {"yes"}}}).places(), "1 1 2|2 3 4");
    KS_VERIFY_CONTAINS(Cities(file("x,y\n1,2\n3,4\n"), {{"header", {"no"}}}).error, "line 1: 'x'");
    const Cities fewer(file("x,y\noops,2\n1,2\n3,?\n5,6\n"), {{"skip-lines", {"4,2"}}});
    QCOMPARE(fewer.places(), "1 1 2|2 5 6");
    KS_VERIFY_CONTAINS(fewer.understood, "lines 2, 4 left out");
    QCOMPARE(Cities(casePath("more/cities/unplaced_at_zero.geojson"), {{"keep-origin", {""}}}).problem.size(),
             8);
    QCOMPARE(Cities(file("1,5 2,5\n"), {{"separator", {"space"}}}).places(), "1 1.5 2.5");
    QCOMPARE(Cities(file("p\n\"10.5, 20.5\"\n"), {{"columns", {"lonlat=p"}}}).places(), "1 10.5 20.5");
    QCOMPARE(Cities(file("p\n\"10.5, 20.5\"\n"), {{"columns", {"latlon=1"}}}).places(), "1 20.5 10.5");
    QCOMPARE(Cities(file("9,1,2\n3,8,4\n5,6,7\n"), {{"columns", {"matrix"}}}).legs(), "0 1 2 3 0 4 5 6 0");
    KS_VERIFY_CONTAINS(Cities(file("1,2\n"), {{"decimal", {"dot"}}}).error, "--decimal must be point|comma");
    KS_VERIFY_CONTAINS(Cities(file("1,2\n"), {{"encoding", {"klingon"}}}).error, "not a known encoding");
  }

  void projectedCoordinatesBecomeDegrees() {
    const Cities cities(file("easting,northing\n500000,0\n500000,5000000\n"),
                        {{"columns", {"x=1,y=2,crs=EPSG:32633"}}});
    QCOMPARE(cities.error, "");
    KS_VERIFY_NEAR(cities.problem.cities.at(1).x, 15, 1e-9);
    KS_VERIFY_NEAR(cities.problem.cities.at(1).y, 45.1535, 1e-4);
  }

  void encodingsAreDetected_data() {
    QTest::addColumn<QString>("names");
    QTest::newRow("windows-1251") << "Москва Казань Самара";
    QTest::newRow("windows-1252") << "Besançon Nîmes Orléans";
    QTest::newRow("cp1252") << "Cantù Forlì Cefalù";
    QTest::newRow("windows-1250") << "Kraków Łódź Gdańsk";
    QTest::newRow("windows-1253") << "Αθήνα Πάτρα Λάρισα";
    QTest::newRow("Shift_JIS") << "東京 大阪 名古屋";
    QTest::newRow("GBK") << "北京 上海 广州";
    QTest::newRow("EUC-KR") << "서울 부산 대구 인천";
  }
  void encodingsAreDetected() {
    KS_SKIP_ON_WINDOWS("its Qt cannot write these encodings; .ci/try-windows reads some");
    QFETCH(const QString, names);
    const QString text = "name;x;y\n" + names.split(' ').join(";1,5;2\n") + ";3;4\n";
    const Cities cities(file(QStringEncoder(QTest::currentDataTag())(text)));
    QCOMPARE(cities.problem.label(1), names.split(' ').at(1).toStdString());
    KS_VERIFY_CONTAINS(cities.warnings, "--encoding");
  }

  void labelsStayApartWhateverEncodingIsGuessed_data() {
    QTest::addColumn<QByteArray>("labels");
    QTest::newRow("GBK") << QByteArray("\xB1\xB1\xBE\xA9 \xB9\xE3\xD6\xDD \xC9\xEE\xDB\xDA");
    QTest::newRow("Shift_JIS in the gaps of 1252") << QByteArray("\x8F\xAC \x90\xAC \x8D\xAC");
  }
  void labelsStayApartWhateverEncodingIsGuessed() {
    QFETCH(const QByteArray, labels);
    const Vectors vectors(file(labelled(labels)));
    QCOMPARE(vectors.set.schema.classNames.size(), 3U);
    KS_VERIFY_CONTAINS(vectors.warnings, "--encoding");
  }

  void aLineThatDoesNotFitTheGuessIsAskedAbout() {
    const QString error =
        Vectors(file(labelled("\xC3\xA8 \xB9\xB7 \xC4\xF1"))).error;  // GBK that begins like UTF-8
    KS_VERIFY_CONTAINS(error, "line 3: the file seems to be UTF-8, but this line is not");
    KS_VERIFY_CONTAINS(error, "--encoding windows-1252");

    const QString stray = file("\uFEFFname,x,y\nŁódź,1,2\nN\xEEmes,5,2\n東京,3,4\n");
    KS_VERIFY_CONTAINS(Cities(stray).error, "line 3: the file seems to be UTF-8");
    QVERIFY(!Cities(stray).error.contains("1252"));
    const Cities told(stray, {{"encoding", {"UTF-8"}}});
    QCOMPARE(told.places(), "Łódź 1 2|N\uFFFDmes 5 2|東京 3 4");
    KS_VERIFY_CONTAINS(told.warnings, "line 3 is not valid UTF-8");
  }

  void onlyALineWithABadByteLosesLetters() {
    const Cities cities(file("name,x,y\nWho?,1,2\n\xB1\xB1,5,2\n\x81 b,3,4\n"), {{"encoding", {"GBK"}}});
    QCOMPARE(cities.problem.label(0), "Who?");
    QCOMPARE(cities.problem.label(1), "北");
    KS_VERIFY_CONTAINS(cities.warnings, "line 4 is not valid GBK");

    const Cities own(file("name,x,y\na\uFFFD,1,2\nb,5,2\n"));
    QCOMPARE(own.places() + own.warnings, "a\uFFFD 1 2|b 5 2");
  }

  void aJapaneseFileMayEndAsInDos() {
    QCOMPARE(Cities(file("name,x,y\r\n\x93\x8C\x8B\x9E,1,2\r\n\x1A"), {{"encoding", {"Shift_JIS"}}}).places(),
             "東京 1 2");
  }

  void wordsAreFeaturesInTestFilesAndForModels() {
    const auto row = [](int index) {
      return QString("%1.5,%2,%3")
          .arg(index)
          .arg(index % 3 == 0 ? "clay" : "loam", index % 2 == 0 ? "oak" : "elm");
    };
    const QString training = file(rowsOf("size,soil,class\n", 12, row));
    const Vectors both(training, {.testPath = file("class,soil,size\nelm,loam,7\noak,peat,8\n", "test.csv")});
    QCOMPARE(both.set.schema.featureNames, (std::vector<std::string>{"size", "soil=clay", "soil=loam"}));
    QVERIFY2(both.rows().startsWith("0.5 1 0=oak|1.5 0 1=elm") && both.rows().endsWith("7 0 1=elm|8 0 0=oak"),
             qPrintable(both.rows()));
    KS_VERIFY_CONTAINS(both.warnings, "line 3: the training data has no 'peat'");

    for (const char* header : {"size,soil,class\n", ""}) {
      const auto model = share(lvq::Model{Vectors(file(rowsOf(header, 12, row))).set.schema});
      QCOMPARE(Vectors(file("7,loam\n8,clay\n"), {.model = model}).rows(), "7 0 1=|8 1 0=");
    }
    const Vectors words(file(rowsOf("cap,smell,edible\n", 12, [](int index) {
      return QString("%1,%2,%3")
          .arg(index % 3 == 0 ? "flat" : "bell", index < 6 ? "mild" : "foul", index % 2 == 0 ? "yes" : "no");
    })));
    QCOMPARE(words.set.schema.featureName(3), "smell=mild");
    QCOMPARE(words.set.rows(), 12);
  }

  void aLabelDoesNotLeakIntoTheFeatures() {
    const auto oneHot = [](int index) {
      return QString("%1,%2,%3").arg(int{index % 3 == 0}).arg(int{index % 3 == 1}).arg(int{index % 3 == 2});
    };
    const auto last = [&](int index) { return QString("%1.5,0,%2").arg(index).arg(oneHot(index)); };
    const auto first = [&](int index) { return QString("%2,%1.5,0").arg(index).arg(oneHot(index)); };
    for (const QByteArray& content :
         {rowsOf("u,v,y_a,y_b,y_c\n", 12, last), rowsOf("u,v,a,b,c\n", 12, last),
          rowsOf("is a,is b,is c,u,v\n", 12, first),
          rowsOf("u,v,y_a,y_b,y_c\n", 12, last).replace(",1", ",True").replace(",0,", ",False,")}) {
      const Vectors table(file(content), {.testPath = file(content, "test.csv")});
      QVERIFY2(table.rows().startsWith("0.5 0=a|1.5 0=b|2.5 0=c") && table.rows().endsWith("11.5 0=c"),
               qPrintable(table.rows()));
    }
    QCOMPARE(Vectors(file(rowsOf("", 12, last))).classes(), "0|1|2");
    QCOMPARE(Vectors(file(rowsOf("u,v,y_a,y_b,y_c\n", 12, last)), {.labelColumn = "y"}).classes(), "a|b|c");
    KS_VERIFY_CONTAINS(Vectors(file(rowsOf("u,v,y_a,y_b,y_c\n", 30, last) + "9.5,0,0,0,0\n")).error,
                       "line 32: the label");
    const Vectors both(file(rowsOf("u,y,y_a,y_b,y_c\n", 12, [&](int index) {
      return QString("%1.5,%2,%3").arg(index).arg(QChar('a' + index % 3)).arg(oneHot(index));
    })));
    QVERIFY2(both.rows().startsWith("0.5=a|1.5=b"), qPrintable(both.rows()));
    const Vectors named(file(rowsOf("u,label,label name,label_0,label_1\n", 12, [](int index) {
      return QString("%1.5,%2,%3,%4,%2")
          .arg(index)
          .arg(index % 2)
          .arg(index % 2 == 0 ? "oak" : "elm")
          .arg(1 - index % 2);
    })));
    QCOMPARE(named.set.schema.featureNames, std::vector<std::string>{"u"});
    KS_VERIFY_CONTAINS(named.warnings, "repeats the label");
  }

  void measurementsAreNotTakenForLabels() {
    const QString path = file(rowsOf(
        "u,v,target\n", 442, [](int row) { return QString("%1.5,0.25,%2").arg(row).arg(row * 5 % 214); }));
    KS_VERIFY_CONTAINS(Vectors(path).error, "column 'target' has 214 different values in 442 rows");
    QCOMPARE(Vectors(path, {.labelColumn = "target"}).set.schema.classes(), 214);
    QCOMPARE(Vectors(file(rowsOf("", 400, [](int row) { return QString("%1.5,%2").arg(row).arg(row % 40); })))
                 .set.schema.classes(),
             40);
  }

  void aFigureDoesNotNameTheOtherColumns() {
    const QString figure = folder_.filePath("window.svg");
    const QString path = file("name,x,y,diagnosis\nAsh,1,2,a\nElm,3,4,b\nOak,5,1,c\n");
    QCOMPARE(kernelscope({"tour", path, "--steps", "2", "--figure", figure}).status, 0);
    QVERIFY(readFile(figure).contains("Elm") && !readFile(figure).contains("diagnosis"));
  }

  void theReportAndAWorkspaceKeepTheReading() {
    const QString path = file("name;x;y\nA;1.200;3.400\nB;1.500;9.800\nC;870;3.900\nD;2.100;150\n");
    const Result refused = kernelscope({"tour", path});
    QCOMPARE(refused.status, 1);
    KS_VERIFY_CONTAINS(refused.err, "--decimal comma");
    const QString workspace = folder_.filePath("kept.kswork");
    const QStringList call{"tour", path, "--decimal", "comma", "--steps", "2"};
    KS_VERIFY_CONTAINS(kernelscope(call).out, "Read: 4 cities on a plane");
    const QJsonObject json = kernelscope(call + QStringList{"--json", "--workspace", workspace}).json();
    KS_VERIFY_CONTAINS(json["reading"].toString(), "semicolons, decimal comma");
    QCOMPARE(kernelscope({workspace, "--screenshot", folder_.filePath("kept.png")}).err, "");

    const QString taps = file("h;\n1,024;\n2,288;\n1,024;\n");
    KS_VERIFY_CONTAINS(
        filterJson({casePath("audio/rate_8k.wav"), "--bank", taps, "--decimal", "comma"})["bank_reading"]
            .toString(),
        "taps in 1 column");
  }
};

KS_GUILESS_SUITE(TestTables)
#include "test_tables.moc"
