#include <QCryptographicHash>
#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStringEncoder>

#include "app/filter/workbench.h"
#include "app/io/wording.h"
#include "app/lvq/opened_model.h"
#include "app/lvq/workbench.h"
#include "app/storage/workspace.h"
#include "app/tour/formats/column_choice.h"
#include "app/tour/formats/overlays.h"
#include "app/tour/options.h"
#include "tests/support/takes.h"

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
  workspace.bench(workbenchOf(origin.input)) = {.request = run->request, .takes = {brief(run)}};
  return workspace;
}

}  // namespace

class TestWorkspaces : public QObject {
  Q_OBJECT

  Workspace everything() const {
    Workspace workspace{.shown = lvqWorkbench(), .layout = {{"theme", "dark"}}, .origins = runs_->origins()};
    const RunRecordPointer tour = brief(runs_->tour);
    BenchState& tours = workspace.bench(tourWorkbench());
    tours = {.request = tour->request, .takes = {tour, tour}, .view = {{"zoom", 1.5}}};
    tours[Slot::Race] = brief(runs_->race);
    tours.attachments.set(share(KnownTour{"best", lastOf<tour::Snapshot>(tour).order, 7}));
    tours.attachments.set(share(Outline{{{1, 2}, {3, 4.5}}, {{5, 6}}}));

    BenchState& filters = workspace.bench(filterWorkbench());
    filters = {.request = runs_->filtering->request, .takes = {brief(runs_->filtering)}};
    filters[Slot::Sweep] = brief(runs_->sweep);
    filters.attachments.set(share(runs_->filtering->request.as<FilterRequest>()->bank));

    BenchState& learning = workspace.bench(lvqWorkbench());
    learning = {.request = runs_->training->request,
                .takes = {brief(runs_->training), brief(runs_->answers)}};
    learning[Slot::Ladder] = brief(runs_->ladder);
    learning.attachments.set(share(OpenedModel{"früit", runs_->model}));
    return workspace;
  }

  Workspace read(const QString& path) {
    Reading reading{path};
    Workspace workspace = readWorkspace(reading);
    warnings_.clear();
    for (const std::string& warning : app::inTerminalWords(reading.warnings))
      warnings_ += QString::fromStdString(warning);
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

    QCOMPARE(back.shown, lvqWorkbench());
    QCOMPARE(back.layout["theme"], "dark");

    const BenchState& tours = back.bench(tourWorkbench());
    const auto& request = *tours.request.as<TourRequest>();
    QVERIFY(request.problem->cities == runs_->cities.input.as<tour::Problem>()->cities);
    QCOMPARE(request.settings.values, runs_->tour->request.as<TourRequest>()->settings.values);
    QCOMPARE(tours[Slot::Run]->request.as<TourRequest>()->problem, request.problem);
    QCOMPARE(lastOf<lab::Race>(tours[Slot::Race]).problem, request.problem);
    QCOMPARE(originOf(back.origins, request.problem)->source.count(kCitiesOption), 40);
    QCOMPARE(tours[Slot::Pinned], tours[Slot::Run]);
    QCOMPARE(tours.attachments.get<KnownTour>()->order, lastOf<tour::Snapshot>(runs_->tour).order);
    QCOMPARE(tours.attachments.get<Outline>()->at(0).at(1).y, 4.5);
    QCOMPARE(tours.view["zoom"], 1.5);

    const BenchState& filters = back.bench(filterWorkbench());
    QCOMPARE(filters.attachments.get<filter::BankSpec>()->bands.at(1).highHz, INFINITY);
    QCOMPARE(lastOf<filter::Snapshot>(filters[Slot::Run]).bands[0].power,
             lastOf<filter::Snapshot>(runs_->filtering).bands[0].power);
    QCOMPARE(lastOf<filter::Snapshot>(filters[Slot::Run]).measured->bands[1].taps,
             lastOf<filter::Snapshot>(runs_->filtering).measured->bands[1].taps);

    const BenchState& learning = back.bench(lvqWorkbench());
    QVERIFY(*learning.attachments.get<OpenedModel>()->model == *runs_->model);
    QCOMPARE(learning.attachments.get<OpenedModel>()->name, "früit");
    QCOMPARE(learning[Slot::Ladder]->request.as<LadderRequest>()->model,
             learning.attachments.get<OpenedModel>()->model);
    QCOMPARE(lastOf<lvq::Snapshot>(learning[Slot::Run]).dataset->numbers,
             runs_->vectors.input.as<lvq::Dataset>()->numbers);
  }

  void everyKindOfProblemIsKeptWhole() {
    for (const char* name :
         {"one_way.atsp", "fixed_edge.tsp", "worldwide.csv", "quoted_names.csv", "huge_coordinates.tsp"}) {
      tour::Problem problem = *readCities(casePath(QString("cities/") + name));
      problem.route = {.open = true};
      Workspace workspace;
      workspace.benches[0].request = TourRequest{std::make_shared<const tour::Problem>(problem)};
      const auto back = read(save(workspace, "cities.kswork")).benches[0].request.as<TourRequest>()->problem;
      QVERIFY(back->cities == problem.cities && back->fixedEdges == problem.fixedEdges &&
              back->route == problem.route);
      QCOMPARE(back->names, problem.names);
      QCOMPARE(back->distance(2, 1), problem.distance(2, 1));
    }
  }

  void samplesMayGoByName() {
    const Origin sound = loaded({.sample = "pink"});
    Workspace workspace{.origins = {sound}};
    workspace.benches[1].request = FilterRequest{sound.input.as<filter::Signal>()};
    const QString path = save(workspace, "named.kswork", Samples::ByName);
    QVERIFY(QFileInfo(path).size() < 2000);
    QVERIFY(read(path).benches[1].request.as<FilterRequest>()->signal->channels ==
            sound.input.as<filter::Signal>()->channels);
  }

  void resultsOfTheFirstPartOfAJoinedRecordingAreKept() {
    const QByteArray part = readFile(casePath("audio/tone.flac"));
    Origin sound = loaded({.path = writeFile(folder_, "joined.flac", part + part)});
    sound.input = readSound(casePath("audio/tone.flac"));
    Workspace workspace{.origins = {sound}};
    workspace.benches[1][Slot::Run] = filteringOf(sound);
    QVERIFY(read(save(workspace, "joined.kswork")).benches[1][Slot::Run]);
    KS_VERIFY_CONTAINS(warnings_, "only 0.25 s of joined.flac");
  }

  void filesAreFoundWhereverTheyWent() {
    QVERIFY(QDir(folder_.path()).mkpath("before/data"));
    const QByteArray table = "a;b, c;d\n0;0;1\n1;5;2\n2;7;9\n3;1;6\n4;3;3\n";
    const Origin cities = loaded({.path = writeFile(folder_, "before/data/towns.csv", table),
                                  .options = {{kColumnsOption.name, {ColumnChoice{"b, c", 2}.text()}}}});
    const QByteArray json = readFile(save(holding(cities, tourOf(cities)), "before/talk.kswork"));
    QVERIFY(json.contains("\"data/towns.csv\"") && json.contains("sha256:"));
    const auto whole = [&](const QString& path) {
      const Workspace back = read(path);
      return warnings_.isEmpty() && back.benches[0][Slot::Run] &&
             back.origins.at(0).input.as<tour::Problem>()->cities == cities.input.as<tour::Problem>()->cities;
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
    QVERIFY(!missing.request && !missing[Slot::Run]);
    writeFile(folder_, "towns.csv", table);
    QVERIFY(whole(copy));  // beside it

    writeFile(folder_, "towns.csv", QByteArray(table).replace("7;9", "8;9"));
    const BenchState changed = read(copy).benches[0];
    KS_VERIFY_CONTAINS(warnings_, "towns.csv has changed");
    QVERIFY(!changed[Slot::Run]);
    QCOMPARE(changed.request.as<TourRequest>()->problem->cities[2].x, 8);

    // The file has gone since it was read, so the cities themselves are saved.
    QVERIFY(read(save(holding(cities, tourOf(cities)), "late.kswork")).benches[0][Slot::Run]);
    QCOMPARE(warnings_, "");
  }

  void aPairOfFilesIsCheckedAsOne() {
    const QByteArray labels = readFile(casePath("vectors/plain-labels-idx1-ubyte"));
    writeFile(folder_, "a-labels-idx1-ubyte", labels);
    const QByteArray images = readFile(casePath("vectors/plain-images-idx3-ubyte"));
    const Origin vectors = loaded({.path = writeFile(folder_, "a-images-idx3-ubyte", images)});
    const QString path = save(holding(vectors, trainingOf(vectors)), "pair.kswork");
    QVERIFY(read(path).benches[2][Slot::Run]);
    writeFile(folder_, "a-labels-idx1-ubyte", labels.chopped(1) + (labels.back() == 0 ? '\1' : '\0'));
    const BenchState bench = read(path).benches[2];
    QVERIFY(bench.request && !bench[Slot::Run]);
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

  void tablesAreReadAsTheyWereStored_data() {
    QTest::addColumn<int>("size");
    QTest::newRow("places") << 4;
    QTest::newRow("points") << 4;
    QTest::newRow("words") << 1;
    QTest::newRow("one-hot") << 2;
  }
  void tablesAreReadAsTheyWereStored() {
    QFETCH(const int, size);
    const Workspace back = read(casePath(QString("runs/tables-v1/%1.kswork").arg(QTest::currentDataTag())));
    QCOMPARE(warnings_, "");
    if (const auto* request = back.benches[0].request.as<TourRequest>()) {
      const auto& tour = lastOf<tour::Snapshot>(back.benches[0][Slot::Run]);
      QCOMPARE(request->problem->size(), size);
      KS_VERIFY_NEAR(request->problem->length(tour.order), tour.length, 1e-6);
    } else {
      QCOMPARE(back.benches[2].request.as<TrainRequest>()->dataset->schema.features, size);
      QVERIFY(back.benches[2][Slot::Run] != nullptr);
    }
  }

  void textIsDecodedAsItWasStored_data() {
    QTest::addColumn<QByteArray>("label");
    QTest::addColumn<QByteArray>("stored");  // as Windows-1252, in UTF-8
    QTest::newRow("1251") << QByteArray("\xE1\xE5\xF0\xE5\xE7\xE0") << QByteArray("áåðåçà");
    QTest::newRow("Shift_JIS") << QByteArray("\x8F\xBC\x96\xD8") << QByteArray("\u008F¼–Ø");
    QTest::newRow("GBK that begins like UTF-8") << QByteArray("\xC3\xA8\xB9\xB7") << QByteArray("Ã¨¹·");
  }
  void textIsDecodedAsItWasStored() {
    QFETCH(const QByteArray, label);
    QFETCH(const QByteArray, stored);
    const auto checksum = [](const QByteArray& bytes) {
      return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
    };
    const QByteArray plain = readFile(casePath("runs/tables-v1/words.csv"));
    const QByteArray table = QByteArray(plain).replace("oak", label);
    writeFile(folder_, "words.csv", table);
    QByteArray json = readFile(casePath("runs/tables-v1/words.kswork"));
    json.replace(checksum(plain), checksum(table)).replace("\"oak\"", '"' + stored + '"');
    const Workspace back = read(writeFile(folder_, "words.kswork", json));
    QCOMPARE(warnings_, "");
    QCOMPARE(back.benches[2].request.as<TrainRequest>()->dataset->schema.classNames.at(1),
             stored.toStdString());
    QVERIFY(back.benches[2][Slot::Run] != nullptr);
  }

  void versionOneStillOpens() {
    const Workspace back = read(casePath("runs/small-v1.kswork"));
    QCOMPARE(warnings_, "");
    const auto& tour = lastOf<tour::Snapshot>(back.benches[0][Slot::Run]);
    KS_VERIFY_NEAR(back.benches[0].request.as<TourRequest>()->problem->length(tour.order), tour.length, 1e-6);
    QCOMPARE(lastOf<lab::Race>(back.benches[0][Slot::Race]).rungs.size(), 2);
    QCOMPARE(back.benches[1].attachments.get<filter::BankSpec>()->bands.at(0).window, filter::Window::Hann);
    QVERIFY(back.benches[2].request.as<TrainRequest>()->dataset->schema ==
            back.benches[2].attachments.get<OpenedModel>()->model->schema);
  }
};

KS_GUILESS_SUITE(TestWorkspaces)
#include "test_workspaces.moc"
