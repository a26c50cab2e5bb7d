// What goes with cities besides their places: names, the input's other columns, and why a bound is missing.

#include <QXmlStreamReader>

#include "app/io/output_kind.h"
#include "app/io/paths.h"
#include "app/lessons/vocabulary.h"
#include "app/storage/recording.h"
#include "app/storage/workspace.h"
#include "app/tour/formats/city_writer.h"
#include "app/tour/formats/tour_export.h"
#include "app/tour/window/city_edits.h"
#include "app/tour/workbench.h"
#include "tests/support/program.h"
#include "tests/support/takes.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;
using tour::Problem;

namespace {

using Lines = QList<QByteArray>;

/// The cells of each row are parted by bars.
Problem clients(std::vector<std::string> titles, std::vector<std::string> rows) {
  for (std::string& row : rows) std::ranges::replace(row, '|', tour::Attributes::kSeparator);
  Problem problem{"clients", tour::Rule::GreatCircle, {{10, 50}, {11, 50}, {11, 51}}, {"Ada", "Ben", "Cy"}};
  problem.attributes = {std::move(titles), std::move(rows)};
  return problem;
}

Problem usualClients() {
  return clients({"phone", "note"}, {"+44 20 7946|=1+1", "0123|a, \"b\"", "ZqSecret|<b>&é"});
}

QByteArray exported(const char* suffix, const Problem& problem) {
  return QByteArray::fromStdString(tourFormatOf(suffix).write(problem, std::vector{2, 0, 1}));
}

Lines linesIn(QByteArray csv) {
  return csv.replace("\xEF\xBB\xBF", "").split('\n');
}

}  // namespace

class TestTourColumns : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  QString saved(const Problem& problem) {
    const QString path = folder_.filePath(QString("cities") + citySuffix(problem));
    writeCities(path, problem);
    return path;
  }

 private Q_SLOTS:
  void aTableHasThemAfterOurOwn() {
    const Lines lines = linesIn(exported(".csv", usualClients()));
    QCOMPARE(lines[0], "order,position,name,lat,lon,leg_km,total_km,phone,note");
    QVERIFY(lines[1].startsWith("1,3,Cy,") && lines[1].endsWith(",ZqSecret,<b>&é"));
    QVERIFY(lines[2].endsWith(",'+44 20 7946,'=1+1"));
    QCOMPARE(linesIn(readFile(saved(usualClients())))[2], R"(Ben,50,11,0123,"a, ""b""")");
  }

  void aTableThatWasAddedToIsKept_data() {
    QTest::addColumn<QString>("line");
    for (const char* line :
         {"tour in.csv --steps 1 --out", "tour --cities 9 --steps 1 --out", "filter in.wav --levels",
          "filter in.wav --history", "filter in.wav --calibration 94 --history", "filter in.wav --save-taps",
          "lvq samples.csv --model samples.cod --out", "tour in.csv --steps 1 --trace"})
      QTest::newRow(line) << line;
  }

  void aTableThatWasAddedToIsKept() {
    QFETCH(const QString, line);
    const QTemporaryDir folder;
    writeFile(folder, "in.csv",
              "name,x,y,\"tél, \"\"home\"\"\",=sum\nA,0,0,\"0, 1\",\nB,4,0,,\nC,4,3,\"x\ny\",z\n");
    writeFile(folder, "in.wav", readFile(casePath("audio/rate_8k.wav")));
    writeFile(folder, "samples.csv", "u,v,class\n0,0,low\n9,9,high\n");
    writeFile(folder, "samples.cod", "2\n0 0 low\n9 9 high\n");
    const auto run = [&](const QStringList& more = {}) {
      return kernelscope(line.split(' ') + QStringList{"out.csv", "--device", "cpu"} + more, folder.path());
    };
    QCOMPARE(run().status, 0);
    const QByteArray ours = readFile(folder.filePath("out.csv"));
    writeFile(folder, "out.csv", QByteArray(ours).replace("\n", "\r\n"));
    QCOMPARE(run().err.count("would be lost"), 0);
    for (const QByteArray& edited :
         {QByteArray(ours).replace("\n", ",notes\n"), ours.chopped(1) + ",no title\n", ours + "a remark\n"}) {
      const QString path = writeFile(folder, "out.csv", edited);
      const Result refused = run();
      KS_VERIFY_CONTAINS(refused.err, "would be lost");
      QVERIFY(refused.status == 2 && readFile(path) == edited);
    }
    QCOMPARE(run({"--force"}).status, 0);
  }

  void anExportMayGainColumnsButNotLoseThem() {
    const Problem fewer = clients({"note"}, {"a", "b", "c"});
    const QString path = writeFile(folder_, "best.csv", exported(".csv", fewer));
    QCOMPARE(whyNotReplaced(path, Output::Tour, tourTitles(usualClients())), "");
    writeFile(folder_, "best.csv", exported(".csv", usualClients()));
    QCOMPARE(whyNotReplaced(path, Output::Tour, tourTitles(fewer)), "the new table has no column 'phone'");
    QCOMPARE(whyNotReplaced(casePath("banks/version1_export.csv"), Output::Taps), "");
  }

  void geoJsonAndKmlHaveThemAsText() {
    const QJsonArray features =
        QJsonDocument::fromJson(exported(".geojson", usualClients()))["features"].toArray();
    QCOMPARE(features[3]["properties"].toObject(),
             (QJsonObject{
                 {"name", "Ben"}, {"order", 3}, {"position", 2}, {"phone", "0123"}, {"note", "a, \"b\""}}));

    QStringList said;
    QXmlStreamReader xml(exported(".kml", usualClients()));
    while (!xml.atEnd()) {
      if (xml.readNext() == QXmlStreamReader::Characters && !xml.isWhitespace())
        said << xml.text().toString().simplified();
      if (xml.isStartElement() && xml.name() == u"Data") said << xml.attributes().value("name").toString();
    }
    QVERIFY(!xml.hasError());
    QCOMPARE(said.mid(1, 10).join('|'),
             "Cy|order|1|position|3|phone|ZqSecret|note|<b>&é|11.00000000,51.00000000");
    QCOMPARE(
        said.back(),
        "11.00000000,51.00000000 10.00000000,50.00000000 11.00000000,50.00000000 11.00000000,51.00000000");
  }

  void titlesThatCollideAreRenamed() {
    const Problem problem = clients({"Latitude", "NAME", "order", "position", "total", "a", "a", "a", ""},
                                    {"1|p|70|1|9|||", "2|q|71|1|8", "3|r|72|2|7"});
    QCOMPARE(
        linesIn(exported(".csv", problem))[0],
        "order,position,name,lat,lon,leg_km,total_km,input Latitude,input NAME,input order,input position,"
        "input total,a,input a,input a 2,column 9");
    const auto back = readCities(saved(problem));
    QVERIFY(back->cities == problem.cities && back->names == problem.names);
    QCOMPARE(readCities(writeFile(folder_, "tour.csv", exported(".csv", problem)))->cities[0],
             problem.cities[2]);
  }

  void anEarlierExportsLegsAreLeftOut() {
    const Problem problem =
        clients({"order", "position", "leg_km", "total_km", "phone"}, {"1|3|5|5|07", "", "3|1|6|11|08"});
    QCOMPARE(linesIn(readFile(saved(problem))),
             (Lines{"name,lat,lon,phone", "Ada,50,10,07", "Ben,50,11,", "Cy,51,11,08", ""}));
    QCOMPARE(linesIn(exported(".csv", problem))[0], "order,position,name,lat,lon,leg_km,total_km,phone");
  }

  void editsKeepThemInStepAndAreUndone() {
    Problem start = usualClients();
    start.names = {"Ada", "", ""};
    Problem problem = start;
    std::vector<int> order{0, 1, 2};
    std::vector<Edit> undo;
    for (const Edit& edit : {Edit(RemoveCity{0}), Edit(InsertCity{1, {12, 52}}), Edit(NameCity{2, "Di"})})
      undo.push_back(applyEdit(problem, order, edit));
    QCOMPARE(problem.names, (std::vector<std::string>{"", "", "Di"}));
    QCOMPARE(problem.attributes.rows,
             (std::vector<std::string>{start.attributes.rows[1], "", start.attributes.rows[2]}));
    for (; !undo.empty(); undo.pop_back()) applyEdit(problem, order, undo.back());
    QVERIFY(problem.names == start.names && problem.attributes.rows == start.attributes.rows);
  }

  void tsplibKeepsNamesAndMatrices() {
    Problem problem{
        "roads", tour::Rule::RoundedEuclidean, {{0, 0}, {3, 0}, {3, 4}}, {"Le Havre: port", "", "7"}};
    QCOMPARE(readCities(saved(problem))->names, problem.names);
    problem.rule = tour::Rule::Explicit;
    problem.matrix =
        std::make_shared<const tour::Matrix>(3, std::vector<double>{0, 1.5, 2, 3, 0, 4, 5, 6, 0});
    std::vector<std::string> warnings;
    const auto back = readCities(saved(problem), &warnings);
    QVERIFY(back->names == problem.names && back->cities == problem.cities && warnings.empty());
    QVERIFY(back->distance(0, 1) == 1.5 && back->distance(1, 0) == 3);
  }

  void onlyAWorkspaceCarriesThem() {
    const Problem problem = usualClients();
    const RunRecordPointer take = tourOf({std::make_shared<const Problem>(problem)});
    Workspace workspace;
    workspace.bench(tourWorkbench()).request = take->request;
    workspace.bench(tourWorkbench())[Slot::Run] = take;
    for (const Samples samples : {Samples::Whole, Samples::ByName}) {
      Reading reading{writeFile(folder_, "a.kswork", writeWorkspace(workspace, "a.kswork", samples))};
      const auto back = readWorkspace(reading).bench(tourWorkbench()).request.input().as<Problem>();
      QVERIFY(back->attributes.titles == problem.attributes.titles &&
              back->attributes.rows == problem.attributes.rows);
    }

    const Result drawn = kernelscope({"a.kswork", "--figure", "a.png", "--with-data"}, folder_.path());
    QVERIFY2(drawn.status == 0, qPrintable(drawn.err));
    Reading figure{folder_.filePath("a.png")};
    Reading recording{folder_.filePath("a.ksrec")};
    RecordingWriter writer(recording.path);
    writer.begin(take->request, nullptr);
    for (const TimedUpdate& moment : take->moments) writer.add(moment);
    writer.end(Outcome());
    writer.finish();
    for (const Request& request :
         {readWorkspace(figure).bench(tourWorkbench()).request, readRecording(recording).takes[0]->request}) {
      const auto back = request.input().as<Problem>();
      QVERIFY(back->names == problem.names && back->attributes.titles.empty() &&
              back->attributes.rows.empty());
    }
    QVERIFY(!tourWorkbench()
                 ->vocabulary.lineOfEditedInput(take->request.input(), folder_.filePath("spare"))
                 .isEmpty());
    const QStringList spare = filesBelow(folder_.filePath("spare"), false, {});
    QCOMPARE(linesIn(readFile(folder_.filePath("spare/" + spare.at(0))))[0], "name,lat,lon");
  }

  void aMissingBoundSaysWhy() {
    const QStringList tour{"tour", "--device", "cpu", "--method", "anneal", "--steps", "1", "--cities"};
    QCOMPARE(kernelscope(tour + QStringList{"10001", "--json"}).json()["no_bound_reason"], "too_many_cities");
    QCOMPARE(kernelscope(tour + QStringList{"20", "--bound", "0", "--json"}).json()["no_bound_reason"],
             "off");
    KS_VERIFY_CONTAINS(kernelscope(tour + QStringList{"20", "--bound", "0"}).out,
                       "No lower bound: turned off");
    const QJsonObject json = kernelscope(tour + QStringList{"9000", "--json"}).json();
    QCOMPARE(json["no_bound_reason"],
             json["lower_bound"].isNull() ? QJsonValue("run_too_short") : QJsonValue());
  }
};

KS_GUILESS_SUITE(TestTourColumns)
#include "test_tour_columns.moc"
