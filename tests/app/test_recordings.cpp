#include <QDir>

#include "app/io/wording.h"
#include "app/storage/recording.h"
#include "app/storage/thinner.h"
#include "tests/support/takes.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

void record(RecordingWriter& writer, const RunRecord& take, const Origins& origins = {}) {
  writer.begin(take.request, originOf(origins, take.request.input()));
  for (const TimedUpdate& moment : take.moments) writer.add(moment);
  if (take.outcome) writer.end(*take.outcome);
}

}  // namespace

class TestRecordings : public QObject {
  Q_OBJECT

  QString write(const QString& name, const std::vector<RunRecordPointer>& takes,
                const Origins& origins = {}) {
    RecordingWriter writer(folder_.filePath(name));
    for (const RunRecordPointer& take : takes) record(writer, *take, origins);
    writer.addCeilings({{.device = devices().cpu, .memory = 1.5e10}});
    writer.finish();
    return folder_.filePath(name);
  }

  Recording read(const QString& path) {
    Reading reading{path};
    Recording recording = readRecording(reading);
    warnings_.clear();
    for (const std::string& warning : app::inTerminalWords(reading.warnings))
      warnings_ += QString::fromStdString(warning);
    return recording;
  }

  RunRecordPointer throughFile(RunRecord take, const Origins& origins = {}) {
    return read(write("one.ksrec", {std::make_shared<const RunRecord>(std::move(take))}, origins))
        .takes.at(0);
  }

  QTemporaryDir folder_;
  std::optional<EveryRun> runs_;
  QString warnings_;

 private Q_SLOTS:
  void initTestCase() { runs_.emplace(); }

  void everyKindOfRunComesBack() {
    const std::vector takes{runs_->tour,     runs_->race,    runs_->filtering, runs_->sweep,
                            runs_->training, runs_->answers, runs_->ladder};
    const QString path = write("all.ksrec", takes, runs_->origins());
    QVERIFY(isRecordingFile(path));
    const Recording back = read(path);
    QCOMPARE(warnings_, "");
    QCOMPARE(back.name, "all.ksrec");
    QVERIFY(back.date.isValid());
    QCOMPARE(back.takes.size(), takes.size());
    QCOMPARE(back.origins.size(), 2);
    for (std::size_t index = 0; index < takes.size(); ++index) {
      const RunRecord& take = *back.takes[index];
      QVERIFY(take.request.type() == takes[index]->request.type());
      QCOMPARE(take.location()->device.label(), devices().cpu.label());
      QCOMPARE(take.outcome->seconds, takes[index]->seconds());
      QCOMPARE(take.ceilings.at(0).memory, 1.5e10);
      const TimingTable sums = timingsOf(take);
      const TimingTable wanted = timingsOf(*takes[index]);
      QCOMPARE(sums.rows().size(), wanted.rows().size());
      for (std::size_t row = 0; const TimingTable::Row& expected : wanted.rows()) {
        QCOMPARE(sums.rows()[row].name, expected.name);
        QCOMPARE(sums.rows()[row].calls, expected.calls);
        KS_VERIFY_NEAR(sums.rows()[row].totalMs, expected.totalMs, 1e-6 * expected.calls);
        ++row;
      }
    }

    const auto& tour = lastOf<tour::Snapshot>(back.takes[0]);
    QCOMPARE(tour.order, lastOf<tour::Snapshot>(runs_->tour).order);
    QCOMPARE(tour.chains, lastOf<tour::Snapshot>(runs_->tour).chains);
    QCOMPARE(tour.chainLengths, lastOf<tour::Snapshot>(runs_->tour).chainLengths);
    const auto problem = back.takes[0]->request.as<TourRequest>()->problem;
    QVERIFY(problem->length(tour.order) == tour.length);

    const auto& race = lastOf<lab::Race>(back.takes[1]);
    QCOMPARE(race.problem, problem);
    QCOMPARE(race.rungs.at(1).speedUp, lastOf<lab::Race>(runs_->race).rungs[1].speedUp);
    QCOMPARE(*race.rungs[0].frames.at(0).order, *lastOf<lab::Race>(runs_->race).rungs[0].frames[0].order);

    const auto& bands = lastOf<filter::Snapshot>(back.takes[2]);
    const auto& heard = lastOf<filter::Snapshot>(runs_->filtering);
    QCOMPARE(back.takes[2]->request.as<FilterRequest>()->signal->channels,
             runs_->sound.input.as<filter::Signal>()->channels);
    QCOMPARE(bands.weighted->bands.at(1).levelDb, heard.weighted->bands[1].levelDb);
    QCOMPARE(bands.overview->bank.bands[0].taps, heard.overview->bank.bands[0].taps);
    QCOMPARE(bands.overview->binFrames, 2 * heard.overview->binFrames);
    const float power = (heard.input.power[2] + heard.input.power[3]) / 2;
    KS_VERIFY_NEAR(bands.input.power[1], power, power / 32);

    QCOMPARE(lastOf<lab::Sweep>(back.takes[3]).knob, lastOf<lab::Sweep>(runs_->sweep).knob);
    QCOMPARE(lastOf<lab::Sweep>(back.takes[3]).races.size(), 2);
    QVERIFY(lastOf<lvq::Snapshot>(back.takes[4]).model == *runs_->model);
    QCOMPARE(lastOf<lvq::Snapshot>(back.takes[4]).dataset,
             lastOf<lvq::Classification>(back.takes[5]).dataset);
    QCOMPARE(lastOf<lvq::Ladder>(back.takes[6]).rungs.at(0).fullMs,
             lastOf<lvq::Ladder>(runs_->ladder).rungs[0].fullMs);
  }

  void hoursStayCompactAndKeepWhatCounts() {
    constexpr int kMoments = 20'000;
    RunRecord take{runs_->tour->request, {runs_->tour->moments.front()}};
    tour::Snapshot picture = lastOf<tour::Snapshot>(runs_->tour);
    for (int index = 1; index <= kMoments; ++index) {
      TimedUpdate& moment = take.moments.emplace_back(TimedUpdate{index * 0.5});
      picture.length = index;
      moment.update.result = std::make_shared<const tour::Snapshot>(picture);
      for (int point = 0; point < 2; ++point)
        moment.update.curve.add(tour::CurvePoint{.seconds = moment.seconds, .bestLength = 1e6 / index});
      moment.update.timings.assign(5, {.work = {"tiny"}, .startMs = 500.0 * index, .durationMs = 0.25});
      if (index == 12'345) moment.reached = Until{Until::Kind::Heat, 0.5};
    }
    const RunRecordPointer back = throughFile(take);
    QVERIFY(QFileInfo(folder_.filePath("one.ksrec")).size() < 500'000);
    QVERIFY(back->moments.size() < 1000);
    QCOMPARE(lastOf<tour::Snapshot>(back).length, kMoments);
    const auto rested =
        std::ranges::find_if(back->moments, [](const TimedUpdate& each) { return each.reached.has_value(); });
    QVERIFY(rested != back->moments.end());
    QCOMPARE(rested->update.result.as<tour::Snapshot>()->length, 12'345);

    std::int64_t singles = 0;
    std::int64_t points = 0;
    for (const TimedUpdate& moment : back->moments) {
      singles += std::ssize(moment.update.timings);
      points += std::ssize(moment.update.curve);
    }
    QCOMPARE(singles, kMostRecordedTimings);
    QCOMPARE(points, 2 * kMoments);
    const TimingTable sums = timingsOf(*back);
    QCOMPARE(sums.rows().back().calls, 5 * kMoments);
    QCOMPARE(sums.rows().back().totalMs, 1.25 * kMoments);
  }

  void aFileCutOrDamagedOpensUpToThere() {
    const QByteArray bytes = readFile(write("whole.ksrec", {runs_->tour, runs_->race}));
    for (const bool cut : {true, false}) {
      std::size_t takes = 0;
      for (qsizetype place = 0; place < bytes.size(); place += place < 40 ? 1 : 53) {
        QByteArray broken = cut ? bytes.first(place) : bytes;
        if (!cut) broken[place] = static_cast<char>(~bytes[place]);
        const QString path = writeFile(folder_, "broken.ksrec", broken);
        std::size_t found = 0;
        const QString error = errorOf([&] { found = read(path).takes.size(); });
        KS_VERIFY_CONTAINS(found == 0 ? error : warnings_, "broken.ksrec: ");
        QVERIFY(found >= takes);
        takes = found;
      }
      QCOMPARE(takes, 2);
    }
  }

  void aNewerVersionAndOtherFilesAreRefused() {
    QByteArray bytes = readFile(write("new.ksrec", {runs_->tour}));
    bytes[8] = 2;
    KS_VERIFY_CONTAINS(errorOf([&] { read(writeFile(folder_, "new.ksrec", bytes)); }), "format version 2");
    const QString table = casePath("cities/plain.csv");
    QVERIFY(!isRecordingFile(table) && !isRecordingFile(folder_.path()));
    KS_VERIFY_CONTAINS(errorOf([&] { read(table); }), "not a Kernelscope recording");
  }

  void aRunUnderWayCanBeRead() {
    const QString path = folder_.filePath("live.ksrec");
    RecordingWriter writer(path);
    RunRecord take = *runs_->tour;
    take.outcome.reset();
    record(writer, take);
    const auto caughtUp = [&] {
      double seconds = 0;
      errorOf([&] { seconds = read(path).takes[0]->seconds(); });
      return seconds == take.seconds();
    };
    QTRY_VERIFY_WITH_TIMEOUT(caughtUp(), 60'000);
    KS_VERIFY_CONTAINS(warnings_, "cut short");
  }

  void anOldFileIsReplacedOnlyByAFinishedOne() {
    const QTemporaryDir folder;
    const QString path = writeFile(folder, "old.ksrec", "old");
    KS_VERIFY_CONTAINS(errorOf([&] { RecordingWriter(path).finish(); }), "no run was recorded");
    RecordingWriter(folder.filePath("unused.ksrec")).begin(runs_->tour->request, nullptr);
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files), {"old.ksrec"});
    KS_VERIFY_CONTAINS(errorOf([&] { RecordingWriter(folder.filePath("no/such.ksrec")).finish(); }),
                       "cannot write");

    RecordingWriter writer(path);
    record(writer, *runs_->tour);
    QCOMPARE(readFile(path), "old");
    writer.finish();
    QCOMPARE(read(path).takes.size(), 1);
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files), {"old.ksrec"});
  }

  void streamedAudioGoesByItsPathOrIsSilent() {
    const QString wav = writeWav(folder_, "long.wav", *runs_->sound.input.as<filter::Signal>());
    qputenv("KERNELSCOPE_STREAM_ABOVE", "100");
    const Origin sound = loaded({.path = wav});
    qunsetenv("KERNELSCOPE_STREAM_ABOVE");
    const QString path = write("streamed.ksrec", {filteringOf(sound)}, {sound});
    const auto start = [&] {
      const auto signal = read(path).takes.at(0)->request.as<FilterRequest>()->signal;
      return filter::SignalReader(*signal).cut({0, signal->frames()}).channels.at(1);
    };
    QCOMPARE(start(), readSound(wav)->channels[1]);
    QCOMPARE(warnings_, "");
    QFile::remove(wav);
    QCOMPARE(start(), std::vector<float>(3000));
    KS_VERIFY_CONTAINS(warnings_, "long.wav");
    KS_VERIFY_CONTAINS(warnings_, "Silence stands in");
  }

  void aSampleThatIsNotHereIsBlank() {
    Origin vectors = runs_->vectors;
    vectors.source.sample = "moons";
    const auto dataset = throughFile(*runs_->training, {vectors})->request.as<TrainRequest>()->dataset;
    KS_VERIFY_CONTAINS(warnings_, "Blank samples stand in");
    QCOMPARE(dataset->labels, vectors.input.as<lvq::Dataset>()->labels);
    QCOMPARE(dataset->value(dataset->rows() - 1, dataset->schema.features - 1), 0);
  }

  void aPictureThatDoesNotFitIsRefused() {
    RunRecord take = *runs_->training;
    lvq::Snapshot picture = lastOf<lvq::Snapshot>(runs_->training);
    picture.verdicts[0].winner = picture.model.size();
    take.moments.back().update.result = std::make_shared<const lvq::Snapshot>(picture);
    KS_VERIFY_CONTAINS(errorOf([&] { throughFile(take); }), "moment.picture.verdicts.winner: ");
  }

  void versionOneStillOpens() {
    const Recording back = read(casePath("runs/all-v1.ksrec"));
    QCOMPARE(warnings_, "");
    QCOMPARE(back.takes.size(), 7);
    const auto& tour = lastOf<tour::Snapshot>(back.takes[0]);
    KS_VERIFY_NEAR(back.takes[0]->request.as<TourRequest>()->problem->length(tour.order), tour.length, 1e-6);
    KS_VERIFY_NEAR(lastOf<filter::Snapshot>(back.takes[2]).input.levelDb, -4.77, 0.2);
    QCOMPARE(lastOf<lab::Sweep>(back.takes[3]).values, (std::vector<double>{5, 65}));
    QVERIFY(lastOf<lvq::Classification>(back.takes[5]).accuracy > 0.5);
  }
};

KS_GUILESS_SUITE(TestRecordings)
#include "test_recordings.moc"
