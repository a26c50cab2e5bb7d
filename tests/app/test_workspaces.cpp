#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStringEncoder>

#include "app/storage/workspace.h"
#include "tests/support/takes.h"
#include "app/tour/formats/column_choice.h"
#include "app/tour/formats/overlays.h"
#include "app/filter/workbench.h"
#include "app/lvq/workbench.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

RunRecordPointer brief(const RunRecordPointer& take) {
  return std::make_shared<const RunRecord>(abridged(*take, take->seconds(), 1, 30));
}

/// `path` is of keys and positions, where -1 is the last.
QJsonValue withValue(const QJsonValue& tree, QStringList path, const QJsonValue& value) {
  if (path.isEmpty()) return value;
  const QString key = path.takeFirst();
  if (tree.isArray()) {
    QJsonArray array = tree.toArray();
    const qsizetype index = (key.toInt() + array.size()) % array.size();
    array[index] = withValue(array[index], path, value);
    return array;
  }
  QJsonObject object = tree.toObject();
  object[key] = withValue(object.value(key), path, value);
  return object;
}

Workspace holding(const Origin& origin, const RunRecordPointer& run) {
  Workspace workspace{.origins = {origin}};
  workspace.bench(workbenchOf(origin.input)) = {.request = run->request, .run = brief(run)};
  return workspace;
}

}  // namespace

class TestWorkspaces : public QObject {
  Q_OBJECT

  Workspace everything() const {
    Workspace workspace{.shown = lvqWorkbench(), .layout = {{"theme", "dark"}}, .origins = runs_->origins()};
    const RunRecordPointer tour = brief(runs_->tour);
    TourRequest request = *tour->request.as<TourRequest>();
    request.outPath = "never.tour";
    workspace.benches = {
        BenchState{.request = request,
                   .run = tour,
                   .pinned = tour,
                   .race = brief(runs_->race),
                   .reference = std::make_shared<const KnownTour>(
                       KnownTour{"best", lastOf<tour::Snapshot>(tour).order, 7}),
                   .outline = std::make_shared<const Outline>(Outline{{{1, 2}, {3, 4.5}}, {{5, 6}}}),
                   .view = {{"zoom", 1.5}}},
        BenchState{.request = runs_->filtering->request,
                   .run = brief(runs_->filtering),
                   .sweep = brief(runs_->sweep),
                   .bank = runs_->filtering->request.as<FilterRequest>()->bank},
        BenchState{.request = runs_->training->request,
                   .run = brief(runs_->training),
                   .pinned = brief(runs_->answers),
                   .ladder = brief(runs_->ladder),
                   .model = runs_->model,
                   .modelName = "früit"}};
    return workspace;
  }

  Workspace read(const QString& path) {
    Reading reading{path};
    Workspace workspace = readWorkspace(reading);
    warnings_.clear();
    for (const std::string& warning : reading.warnings) warnings_ += QString::fromStdString(warning);
    return workspace;
  }

  QString save(const Workspace& workspace, const QString& name, Samples samples = Samples::Whole) {
    return writeFile(folder_, name, writeWorkspace(workspace, folder_.filePath(name), samples));
  }

  QByteArray bytesOf(const Workspace& workspace) const {
    return writeWorkspace(workspace, folder_.filePath("any.kswork"), Samples::Whole);
  }

  QTemporaryDir folder_;
  std::optional<EveryRun> runs_;
  QByteArray json_;
  QString warnings_;

 private Q_SLOTS:
  void initTestCase() {
    runs_.emplace();
    json_ = bytesOf(everything());
  }

  void everythingComesBackExactly() {
    const Workspace back = read(save(everything(), "all.kswork"));
    QCOMPARE(warnings_, "");
    QVERIFY(bytesOf(back) == json_);
    QVERIFY(!json_.contains("never.tour"));
    QCOMPARE(back.shown, lvqWorkbench());
    QCOMPARE(back.layout["theme"], "dark");

    const BenchState& tours = back.bench(tourWorkbench());
    const auto& request = std::get<TourRequest>(tours.request.value());
    QVERIFY(request.problem->cities == std::get<0>(runs_->cities.input)->cities);
    QCOMPARE(request.settings.values, runs_->tour->request.as<TourRequest>()->settings.values);
    QCOMPARE(tours.run->request.as<TourRequest>()->problem, request.problem);
    QCOMPARE(lastOf<lab::Race>(tours.race).problem, request.problem);
    QCOMPARE(originOf(back.origins, request.problem)->source.sampleCities, 40);
    QCOMPARE(tours.pinned, tours.run);
    QCOMPARE(tours.reference->order, lastOf<tour::Snapshot>(runs_->tour).order);
    QCOMPARE(tours.outline->at(0).at(1).y, 4.5);
    QCOMPARE(tours.view["zoom"], 1.5);

    const BenchState& filters = back.bench(filterWorkbench());
    QCOMPARE(filters.bank->bands.at(1).highHz, INFINITY);
    QCOMPARE(lastOf<filter::Snapshot>(filters.run).bands[0].power,
             lastOf<filter::Snapshot>(runs_->filtering).bands[0].power);
    QCOMPARE(lastOf<filter::Snapshot>(filters.run).measured->bands[1].taps,
             lastOf<filter::Snapshot>(runs_->filtering).measured->bands[1].taps);

    const BenchState& learning = back.bench(lvqWorkbench());
    QVERIFY(*learning.model == *runs_->model);
    QCOMPARE(learning.modelName, "früit");
    QCOMPARE(learning.ladder->request.as<LadderRequest>()->model, learning.model);
    QCOMPARE(lastOf<lvq::Snapshot>(learning.run).dataset->numbers,
             std::get<2>(runs_->vectors.input)->numbers);
  }

  void everyKindOfProblemIsKeptWhole() {
    for (const char* name :
         {"one_way.atsp", "fixed_edge.tsp", "worldwide.csv", "quoted_names.csv", "huge_coordinates.tsp"}) {
      tour::Problem problem = *readCities(casePath(QString("cities/") + name));
      problem.route = {.open = true};
      Workspace workspace;
      workspace.benches[0].request = TourRequest{std::make_shared<const tour::Problem>(problem)};
      const auto back =
          std::get<TourRequest>(read(save(workspace, "cities.kswork")).benches[0].request.value()).problem;
      QVERIFY(back->cities == problem.cities && back->fixedEdges == problem.fixedEdges &&
              back->route == problem.route);
      QCOMPARE(back->names, problem.names);
      QCOMPARE(back->distance(2, 1), problem.distance(2, 1));
    }
  }

  void samplesMayGoByName() {
    const Origin sound = loaded({.sample = "pink"});
    Workspace workspace{.origins = {sound}};
    workspace.benches[1].request = FilterRequest{std::get<1>(sound.input)};
    const QString path = save(workspace, "named.kswork", Samples::ByName);
    QVERIFY(QFileInfo(path).size() < 2000);
    QVERIFY(std::get<FilterRequest>(read(path).benches[1].request.value()).signal->channels ==
            std::get<1>(sound.input)->channels);
  }

  void resultsOfTheFirstPartOfAJoinedRecordingAreKept() {
    const QByteArray part = readFile(casePath("audio/tone.flac"));
    Origin sound = loaded({.path = writeFile(folder_, "joined.flac", part + part)});
    sound.input = readSound(casePath("audio/tone.flac"));
    Workspace workspace{.origins = {sound}};
    workspace.benches[1].run = filteringOf(sound);
    QVERIFY(read(save(workspace, "joined.kswork")).benches[1].run);
    KS_VERIFY_CONTAINS(warnings_, "only 0.25 s of joined.flac");
  }

  void filesAreFoundWhereverTheyWent() {
    QVERIFY(QDir(folder_.path()).mkpath("before/data"));
    const QByteArray table = "a;b, c;d\n0;0;1\n1;5;2\n2;7;9\n3;1;6\n4;3;3\n";
    const Origin cities = loaded(
        {.path = writeFile(folder_, "before/data/towns.csv", table), .columns = ColumnChoice{"b, c", 2}});
    const QByteArray json = readFile(save(holding(cities, tourOf(cities)), "before/talk.kswork"));
    QVERIFY(json.contains("\"data/towns.csv\"") && json.contains("sha256:"));
    const auto whole = [&](const QString& path) {
      const Workspace back = read(path);
      return warnings_.isEmpty() && back.benches[0].run &&
             std::get<0>(back.origins.at(0).input)->cities == std::get<0>(cities.input)->cities;
    };
    QVERIFY(!json.contains("absolute"));
    const QByteArray absolute =
        QString("'absolute': '%1', 'relative':").replace('\'', '"').arg(cities.source.path).toUtf8();
    const QString copy =
        writeFile(folder_, "copy.kswork", QByteArray(json).replace("\"relative\":", absolute));
    QVERIFY(whole(copy));  // by an absolute path, which a file of version 1 may have
    QVERIFY(QDir(folder_.path()).rename("before", "after"));
    QVERIFY(whole(folder_.filePath("after/talk.kswork")));

    const BenchState missing = read(copy).benches[0];
    KS_VERIFY_CONTAINS(warnings_, "towns.csv: there is no such file");
    QVERIFY(!missing.request && !missing.run);
    writeFile(folder_, "towns.csv", table);
    QVERIFY(whole(copy));  // beside it

    writeFile(folder_, "towns.csv", QByteArray(table).replace("7;9", "8;9"));
    const BenchState changed = read(copy).benches[0];
    KS_VERIFY_CONTAINS(warnings_, "towns.csv has changed");
    QVERIFY(!changed.run);
    QCOMPARE(std::get<TourRequest>(changed.request.value()).problem->cities[2].x, 8);

    // The file has gone since it was read, so the cities themselves are saved.
    QVERIFY(read(save(holding(cities, tourOf(cities)), "late.kswork")).benches[0].run);
    QCOMPARE(warnings_, "");
  }

  void aPairOfFilesIsCheckedAsOne() {
    const QByteArray labels = readFile(casePath("vectors/plain-labels-idx1-ubyte"));
    writeFile(folder_, "a-labels-idx1-ubyte", labels);
    const QByteArray images = readFile(casePath("vectors/plain-images-idx3-ubyte"));
    const Origin vectors = loaded({.path = writeFile(folder_, "a-images-idx3-ubyte", images)});
    const QString path = save(holding(vectors, trainingOf(vectors)), "pair.kswork");
    QVERIFY(read(path).benches[2].run);
    writeFile(folder_, "a-labels-idx1-ubyte", labels.chopped(1) + (labels.back() == 0 ? '\1' : '\0'));
    const BenchState bench = read(path).benches[2];
    QVERIFY(bench.request && !bench.run);
    KS_VERIFY_CONTAINS(warnings_, "has changed");
  }

  void itIsKnownHoweverItWasSaved() {
    QImage picture(4, 4, QImage::Format_RGB32);
    picture.fill(0);
    QVERIFY(picture.save(folder_.filePath("plain.png")));
    picture.setText(kWorkspaceKey, QString::fromUtf8(json_));
    QVERIFY(picture.save(folder_.filePath("figure.png")));
    const QByteArray marks = QByteArray("\"$format\": ") + '"' + kWorkspaceKey + '"';
    QByteArray reordered =
        QByteArray(json_).replace(marks, "\"unknown\": [1]").trimmed().chopped(1) + ',' + marks + '}';
    const QByteArray wide =
        QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(QString::fromUtf8(json_));
    for (const QString& path :
         {folder_.filePath("figure.png"), writeFile(folder_, "a.json", reordered),
          writeFile(folder_, "b.json", "\xEF\xBB\xBF" + QByteArray(json_).replace("\n", " \r\n")),
          writeFile(folder_, "c.json", wide)}) {
      QVERIFY2(isWorkspaceFile(path), qPrintable(path));
      QVERIFY2(bytesOf(read(path)) == json_, qPrintable(path));
    }
    for (const QString& path :
         {folder_.filePath("plain.png"), casePath("cities/points.geojson"),
          casePath("banks/version1_custom.json"), folder_.path(), folder_.filePath("none.kswork")})
      QVERIFY2(!isWorkspaceFile(path), qPrintable(path));

    const QByteArray png = readFile(folder_.filePath("figure.png"));
    KS_VERIFY_CONTAINS(errorOf([&] { read(writeFile(folder_, "cut.png", png.first(png.size() / 2))); }),
                       "damaged");
    KS_VERIFY_CONTAINS(errorOf([&] { read(writeFile(folder_, "typo.kswork", "{\n\n\"a\": 1 2\n}")); }),
                       "typo.kswork: line 3: ");
  }

  void mistakesAreNamed_data() {
    QTest::addColumn<QString>("path");
    QTest::addColumn<QString>("value");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* path, const char* value, const char* message) {
      QTest::addRow("%s = %s", path, value) << path << value << message;
    };
    row("$version", "2", "format version 2");
    row("$format", "\"other\"", "not a Kernelscope workspace");
    row("shown", "\"lab\"", "shown: ");
    row("benches.tour", "[]", "benches.tour: it must be an object");
    row("benches.tour.request.values.chains", "0", "request.values.chains: chains must be a whole number");
    row("benches.tour.request.method", "\"fast\"", "request.method: ");
    row("benches.tour.request.device", "\"gpu:x\"", "request.device: ");
    row("benches.tour.request.problem", "9", "there is no shared.problems[9]");
    row("benches.tour.reference.order", "[0, 1]", "reference.order: it must have 40 entries, not 2");
    row("benches.tour.run.moments.0.venue", "null", "run.moments[0].venue: it is missing");
    row("benches.tour.run.moments.-1.picture.consensus.to", "40", "picture.consensus.to: 40 is not");
    row("benches.tour.race.moments.-1.picture.entrants", "1", "picture.rungs: there are more");
    row("benches.filter.bank.bands.0.low_hz", "900", "bank.bands[0]: the lower edge");
    row("benches.filter.run.moments.-1.picture.bands.0.power", "[1]", "bands[0].power: it must have");
    row("benches.filter.sweep.request.sweep.parameter", "\"x\"", "has no sweep of");
    row("benches.filter.sweep.request.sweep", "null", "benches.filter.sweep.");
    row("benches.lvq.run.moments.-1.picture.verdicts.row", "-1", "verdicts.row: -1 is not");
    row("benches.lvq.run.moments.-1.picture.wins", "[]", "picture.wins: it must have");
    row("shared.problems.0.cities.x", "\"nan\"", "shared.problems[0].cities.x: nan is not");
    row("shared.problems.0.cities.rows", "1e12", "more than the limit");
    row("shared.problems.0.rule", "\"matrix\"", "matrix: it must have 1600 entries");
    row("shared.rungs.0.laps.0.marks", "null", "laps[0].marks: a lap has at least one");
    row("shared.models.0.labels", "[99]", "models[0].labels: 99 is not");
    row("shared.arrays.0.count", "1e11", "more than the limit");
    row("shared.arrays.0.zlib", "\"AAAA\"", "shared.arrays[0].zlib: the packed numbers are damaged");
  }

  void mistakesAreNamed() {
    QFETCH(QString, path);
    QFETCH(QString, value);
    QFETCH(QString, message);
    const QJsonValue edited = withValue(QJsonDocument::fromJson(json_).object(), path.split('.'),
                                        QJsonDocument::fromJson('[' + value.toUtf8() + ']')[0]);
    const QString error = errorOf(
        [&] { read(writeFile(folder_, "edited.kswork", QJsonDocument(edited.toObject()).toJson())); });
    KS_VERIFY_CONTAINS(error, "edited.kswork: ");
    KS_VERIFY_CONTAINS(error, message);
  }

  void versionOneStillOpens() {
    const Workspace back = read(casePath("runs/small-v1.kswork"));
    QCOMPARE(warnings_, "");
    const auto& tour = lastOf<tour::Snapshot>(back.benches[0].run);
    KS_VERIFY_NEAR(std::get<TourRequest>(back.benches[0].request.value()).problem->length(tour.order),
                   tour.length, 1e-6);
    QCOMPARE(lastOf<lab::Race>(back.benches[0].race).rungs.size(), 2);
    QCOMPARE(back.benches[1].bank->bands.at(0).window, filter::Window::Hann);
    QVERIFY(std::get<TrainRequest>(back.benches[2].request.value()).dataset->schema ==
            back.benches[2].model->schema);
  }
};

KS_GUILESS_SUITE(TestWorkspaces)
#include "test_workspaces.moc"
