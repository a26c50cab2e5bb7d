// Tours in and out of files, and routes as users word them.

#include <QJsonArray>
#include <QJsonDocument>
#include <QXmlStreamReader>

#include "app/io/text.h"
#include "app/io/wording.h"
#include "app/tour/formats/city_file.h"
#include "app/tour/formats/route_choice.h"
#include "app/tour/formats/tour_export.h"
#include "app/tour/formats/tour_file.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;
using tour::Problem;
using tour::Rule;

namespace {

const Problem kSquare{"square", Rule::RoundedEuclidean, {{0, 0}, {3, 0}, {3, 4}, {0, 4}}};
const Problem kIslands{
    "<islands>", Rule::GreatCircle, {{170, 10}, {190, 20}, {175, -5}}, {"=1+1", "A, \"B\"", "<b>&é"}};
const std::vector kInOrder{0, 1, 2};

QByteArray written(const char* suffix, const Problem& problem, const std::vector<int>& order) {
  return QByteArray::fromStdString(app::tourFormatOf(suffix, problem).write(problem, order));
}

/// An attribute of each such element, or its text. Empty if the XML is not valid.
QStringList xmlValues(const QByteArray& file, const QString& element, const QString& attribute = {}) {
  QStringList values;
  QXmlStreamReader xml(file);
  while (!xml.atEnd()) {
    if (xml.readNext() != QXmlStreamReader::StartElement || xml.name() != element) continue;
    values.append(attribute.isEmpty() ? xml.readElementText() : xml.attributes().value(attribute).toString());
  }
  return xml.hasError() ? QStringList() : values;
}

Problem opened(Problem problem) {
  problem.route.open = true;
  return problem;
}

}  // namespace

class TestTourFiles : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void waysOfSavingOneTour_data() {
    QTest::addColumn<QString>("text");
    QTest::newRow("TSPLIB") << "NAME : 7\nTYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n1\n3\n2\n4\n-1\nEOF\n";
    QTest::newRow("on one line, without an end") << "tour_section: 1 3 2 4";
    QTest::newRow("with the way home") << "TOUR_SECTION\r\n1 3 2 4 1\r\nEOF";
    QTest::newRow("the first of two") << "TOUR_SECTION\n1 3 2 4 -1\n1 2 3 4 -1\n-1\n";
    QTest::newRow("a bare list") << "1\n3\n2\n4\n";
    QTest::newRow("counted, from zero") << "4\n0 2 1 3\n";
  }
  void waysOfSavingOneTour() {
    QFETCH(const QString, text);
    app::Reading reading{"best.tour"};
    QVERIFY(!app::readCityFile(reading, {.pastedText = text, .takesOverlays = true, .shown = &kSquare}));
    QCOMPARE(reading.attachments.get<app::KnownTour>()->order, (std::vector{0, 2, 1, 3}));
    QCOMPARE(reading.attachments.get<app::KnownTour>()->length, 18.0);
    QVERIFY(reading.warnings.empty());
  }

  void wrongToursAreRefusedOrRemarkedOn() {
    app::Reading reading{"best.tour"};
    const auto errorFor = [&](const char* text) {
      return errorOf([&] { app::readTourFile(reading, text, kSquare); });
    };
    KS_VERIFY_CONTAINS(errorFor("1 2 3"), "has 3 cities, but square has 4");
    KS_VERIFY_CONTAINS(errorFor("1 2 3\n2"), "line 2: city 2 is visited twice");
    KS_VERIFY_CONTAINS(errorFor("1 2 3 5"), "no city 5");
    KS_VERIFY_CONTAINS(errorFor("1 2 3 4.5"), "'4.5' is not");
    KS_VERIFY_CONTAINS(errorFor("TOUR_SECTION\n-1"), "no tour");

    Problem path = kSquare;
    path.route = {true, 1};
    path.fixedEdges = {{3, 0}};
    QCOMPARE(app::readTourFile(reading, "3 4 1 2", path).length, 10.0);
    QVERIFY(reading.warnings.empty());
    app::readTourFile(reading, "1 2 3 4", path);
    KS_VERIFY_CONTAINS(app::inTerminalWords(reading.warnings.at(0)).c_str(), "start or end");
    KS_VERIFY_CONTAINS(app::inTerminalWords(reading.warnings.at(1)).c_str(), "fixed edge from 4 to 1");
  }

  void aTourUsesTheNumbersOfAShuffledTsplibFile() {
    Problem problem = kSquare;
    problem.name = "two\nlines";
    problem.names = {"3", "1", "4", "2"};
    const std::vector order{0, 2, 1, 3};
    const QByteArray file = written(".tour", problem, order);
    QCOMPARE(file,
             "NAME : two lines\nCOMMENT : Length 18\nTYPE : TOUR\nDIMENSION : "
             "4\nTOUR_SECTION\n3\n4\n1\n2\n-1\nEOF\n");
    app::Reading reading;
    QCOMPARE(app::readTourFile(reading, file.toStdString(), problem).order, order);
  }

  void publishedOptimalToursHaveTheirLengths() {
    const QString optima = publicPath("tsplib/optima.csv");
    if (optima.isEmpty()) QSKIP("KERNELSCOPE_DATA does not hold tsplib/optima.csv");
    int checked = 0;
    for (const QByteArray& line : readFile(optima).trimmed().split('\n').mid(1)) {
      const QList<QByteArray> cells = line.trimmed().split(',');
      const QString stem = "tsplib/" + cells[0];
      const auto problem = readCities(publicPath(stem + ".tsp") + publicPath(stem + ".atsp"));
      QCOMPARE(problem->size(), cells[1].toInt());
      app::Reading reading{publicPath(stem + ".opt.tour")};
      if (reading.path.isEmpty()) continue;
      QCOMPARE(app::readTourFile(reading, app::readText(reading), *problem).length, cells[3].toDouble());
      ++checked;
    }
    QVERIFY(checked > 0);
    QCOMPARE(checked, QFileInfo(optima).dir().entryList({"*.opt.tour"}).size());
  }

  void csvHasLegsAndKeepsNamesAsText() {
    QCOMPARE(
        written(".csv", kSquare, {0, 2, 1, 3}),
        "order,position,name,x,y,leg,total\n1,1,1,0,0,5,5\n2,3,3,3,4,4,9\n3,2,2,3,0,5,14\n4,4,4,0,4,4,18\n");
    QVERIFY(written(".csv", opened(kSquare), {0, 2, 1, 3}).endsWith("\n4,4,4,0,4,0,14\n"));
    const QByteArray file = written(".csv", kIslands, kInOrder);
    QVERIFY(file.startsWith("\uFEFForder,position,name,lat,lon,leg_km,total_km\n1,1,'=1+1,10,170,"));
    QVERIFY(file.contains("\n2,2,\"A, \"\"B\"\"\",20,-170,"));
  }

  void exportsReadBackInTourOrder() {
    const Problem minutes{"minutes", Rule::Geo, {{-2.30, 48.45}}};
    for (const char* name : {"out.csv", "out.GeoJSON", "out.gpx"}) {
      const QString path = folder_.filePath(name);
      app::exportTour(path, kIslands, std::vector{2, 1, 0});
      const auto problem = readCities(path);
      QVERIFY((problem->cities == std::vector<tour::City>{{175, -5}, {-170, 20}, {170, 10}}));
      QCOMPARE(problem->label(0), kIslands.label(2));
      QCOMPARE(problem->label(1), kIslands.label(1));
      app::exportTour(path, minutes, std::vector{0});
      QVERIFY((readCities(path)->cities == std::vector<tour::City>{{-2.5, 48.75}}));
    }
  }

  void geoJsonCutsLegsAtTheDateLine() {
    const auto linesOf = [](const Problem& problem) {
      const QJsonValue route = QJsonDocument::fromJson(written(".geojson", problem, kInOrder))["features"][0];
      return QJsonDocument(route["geometry"]["coordinates"].toArray()).toJson(QJsonDocument::Compact);
    };
    Problem problem = kIslands;
    problem.cities[2].x = 170;
    QCOMPARE(linesOf(problem),
             "[[[170,10],[180,15]],[[-180,15],[-170,20],[-180,7.5]],[[180,7.5],[170,-5],[170,10]]]");
    problem.cities[1].x = 160;
    QCOMPARE(linesOf(opened(problem)), "[[170,10],[160,20],[170,-5]]");
  }

  void onlyClosedRoutesHaveALegHome() {
    QCOMPARE(xmlValues(written(".gpx", kIslands, kInOrder), "rtept", "lat").size(), 4);
    QCOMPARE(xmlValues(written(".gpx", opened(kIslands), kInOrder), "rtept", "lat").size(), 3);
    const QString path = "30.00,1030.00 780.00,1030.00 780.00,30.00 30.00,30.00";
    QCOMPARE(xmlValues(written(".svg", opened(kSquare), {0, 1, 2, 3}), "polyline", "points"),
             QStringList{path});
    QCOMPARE(xmlValues(written(".svg", kSquare, {0, 1, 2, 3}), "polyline", "points"),
             QStringList{path + " 30.00,1030.00"});
  }

  void svgKeepsNamesAsTextAndThePacificWhole() {
    const QByteArray file = written(".svg", kIslands, kInOrder);
    QCOMPARE(xmlValues(file, "text"), (QStringList{"=1+1", "A, \"B\"", "<b>&é"}));
    QCOMPARE(xmlValues(file, "polyline", "points").size(), 1);
    QCOMPARE(xmlValues(written(".svg", {"one", Rule::Euclidean, {{5, 5}}}, {0}), "circle", "cx"),
             QStringList{"30.00"});
  }

  void aRefusedExportLeavesTheFileAlone() {
    const QString path = writeFile(folder_, "kept.gpx", "before");
    KS_VERIFY_CONTAINS(errorOf([&] {
                         app::exportTour(path, kSquare, std::vector{0, 1, 2, 3});
                       }),
                       "needs latitudes");
    QCOMPARE(readFile(path), "before");
  }

  void citiesAreFoundByPositionOrName() {
    Problem problem = kSquare;
    problem.names = {"São Roque", "Mill", "Mill", "2"};
    std::vector<std::string> warnings;
    const auto find = [&](const app::RouteChoice& choice) {
      return app::findRoute(problem, choice, warnings);
    };
    QVERIFY((find({false, "sao roque"}) == tour::Route{false, 0}));
    QVERIFY((find({false, "", "3"}) == tour::Route{true, {}, 2}));
    QVERIFY((find({false, "1", "São Roque"}) == tour::Route{false, 0}));
    QVERIFY(warnings.empty());
    QVERIFY((find({true, "2"}) == tour::Route{true, 1}));
    KS_VERIFY_CONTAINS(warnings.at(0).c_str(), "at position 4");
    KS_VERIFY_CONTAINS(errorOf([&] { find({false, "Mill"}); }), "give the position of one: 2, 3");
    KS_VERIFY_CONTAINS(errorOf([&] { find({false, "", "0"}); }), "--end: there is no city '0'");
  }

  /// Against all 24 paths, for every start and end.
  void aRouteIsRefusedExactlyWhenNoPathHasTheFixedEdges() {
    using Edges = std::vector<tour::Edge>;
    for (const bool directed : {false, true}) {
      for (const Edges& edges : {Edges{{0, 1}}, Edges{{0, 1}, {1, 2}}, Edges{{1, 0}, {2, 3}},
                                 Edges{{2, 3}, {0, 1}, {1, 2}}, Edges{{0, 1}, {1, 2}, {2, 3}, {3, 0}}}) {
        Problem problem = kSquare;
        problem.fixedEdges = edges;
        std::vector<double> weights(16, 1);
        weights[1] = directed ? 2 : 1;
        problem.matrix = std::make_shared<const tour::Matrix>(4, weights);
        for (int ends = 0; ends < 25; ++ends) {
          const auto cityOrNone = [](int city) { return city < 4 ? std::optional(city) : std::nullopt; };
          const tour::Route route{true, cityOrNone(ends / 5), cityOrNone(ends % 5)};
          bool possible = false;
          std::vector place{0, 1, 2, 3};  // of each city in the path
          const auto used = [&](tour::Edge edge) {
            const int step = place[edge.to] - place[edge.from];
            return step == 1 || (step == -1 && !directed);
          };
          do {
            possible = possible || ((!route.start || place[*route.start] == 0) &&
                                    (!route.end || place[*route.end] == 3) &&
                                    std::all_of(edges.begin(), edges.end(), used));
          } while (std::next_permutation(place.begin(), place.end()));
          QCOMPARE(errorOf([&] { app::checkRoute(problem, route); }).isEmpty(), possible);
        }
      }
    }
  }
};

KS_GUILESS_SUITE(TestTourFiles)
#include "test_tour_files.moc"
