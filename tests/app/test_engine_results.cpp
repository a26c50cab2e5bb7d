// Each kind of job gives through an engine what it gives on the worker thread, on the CPU and on a card.

#include "app/lvq/formats/vector_samples.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/samples.h"
#include "gpu/wire/forms.h"
#include "tests/support/linked.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

DeviceChoice device() {
  QFETCH_GLOBAL(const QString, id);
  return DeviceChoice::parse(id.toStdString());
}

/// Every bit of some values, which may hold NaN and have no comparison of their own.
template <class... Value>
wire::Bytes bitsOf(const Value&... values) {
  wire::Parts parts(wire::Role::Client);
  wire::Bytes held;
  const wire::Parts::Send keep = [&held](wire::PartId, const wire::Bytes& part) {
    held.insert(held.end(), part.begin(), part.end());
  };
  wire::Writer writer(parts, keep);
  (writer(values), ...);
  keep(0, writer.take());
  return held;
}

wire::Bytes levelsOf(const filter::Snapshot& result) {
  std::vector<filter::BandResult> bands = result.bands;
  for (filter::BandResult& band : bands) band.deviceMs = 0;
  return bitsOf(bands, result.channels, result.overview, result.history, result.spectrum,
                result.input.waveform);
}

std::shared_ptr<const tour::Problem> cities(const char* sample, int count) {
  return share(tour::makeSample(sample, count));
}

std::shared_ptr<const lvq::Dataset> blobs() {
  Reading reading;
  return share(makeVectorSample("blobs", reading));
}

class HeldReader final : public filter::FrameReader {
 public:
  HeldReader(std::shared_ptr<const filter::Signal> held, std::atomic<std::int64_t>& framesRead)
      : held_(std::move(held)), reader_(*held_), framesRead_(framesRead) {}

  void read(filter::Range range, float* rows, std::int64_t stride) override {
    framesRead_ += range.count;
    reader_.read(range, rows, stride);
  }

 private:
  std::shared_ptr<const filter::Signal> held_;
  filter::SignalReader reader_;
  std::atomic<std::int64_t>& framesRead_;
};

using Tracks = std::map<int, std::vector<float>>;

class KeptTracks final : public SampleSink {
 public:
  void write(int track, std::span<const float> frames) override {
    tracks_[track].insert(tracks_[track].end(), frames.begin(), frames.end());
  }
  Shared finish(std::vector<std::string>& /*warnings*/) override { return share(std::move(tracks_)); }

 private:
  Tracks tracks_;
};

}  // namespace

class TestEngineResults : public QObject {
  Q_OBJECT

  std::atomic<std::int64_t> framesRead_ = 0;
  std::optional<Watched> here_;
  std::optional<Watched> there_;

  bool both(const Request& request) { return here_->completes(request) && there_->completes(request); }

  template <class Result>
  std::pair<const Result&, const Result&> results() {
    return {*here_->log.snapshot<Result>(), *there_->log.snapshot<Result>()};
  }

  std::shared_ptr<const filter::Signal> streamedNoise() {
    const auto held = share(noise(8000, 2, 100'000));
    const auto open = [this, held] { return std::make_unique<HeldReader>(held, framesRead_); };
    return share(filter::Signal{"noise", 8000, {{}, {}}, filter::Stream{held->frames(), open}});
  }

 private Q_SLOTS:
  void initTestCase_data() {
    QTest::addColumn<QString>("id");
    QTest::newRow("cpu") << "cpu";
    QTest::newRow("cuda") << "cuda";
  }

  void init() {
    KS_SKIP_WITHOUT(device().kind == DeviceChoice::Kind::Cpu ? Backend::Cpu : Backend::Cuda);
    here_.emplace();
    there_.emplace().connect();
  }

  void cleanup() {
    here_.reset();
    there_.reset();
  }

  void tours() {
    const auto problem = cities("uniform", 400);
    QVERIFY(both(TourRequest{problem, {device(), "auto", {{"steps", 12}, {"bound", 0}}}, true}));
    const auto [ours, theirs] = results<tour::Snapshot>();
    QCOMPARE(theirs.order, ours.order);
    QVERIFY(theirs.length == problem->length(theirs.order));
    QCOMPARE(theirs.chains, ours.chains);
    QVERIFY(!ours.consensus.empty() && bitsOf(theirs.consensus) == bitsOf(ours.consensus));
    QCOMPARE(there_->log.points, here_->log.points);

    const RunLocation& place = there_->log.location.value();
    QVERIFY(place.device.remote && place.cpu.remote && !here_->log.location->device.remote);
    QCOMPARE(place.device.id(), here_->log.location->device.id());
    QVERIFY(!there_->log.timings.rows().empty() && there_->log.memory.has_value());
    QCOMPARE(there_->session.ledger.liveBytes(), 0);
  }

  void aTourPausesAtTheSamePlaceAndGoesOn() {
    const TourRequest request{cities("uniform", 200), {device(), "auto", {{"steps", 9}, {"bound", 0}}}, true};
    for (Watched* each : {&*here_, &*there_}) {
      QSignalSpy arrived(&each->session.runner, &Runner::arrived);
      each->session.runner.start(request, true);
      each->session.runner.command(HoldHeat{0.5});
      each->session.runner.command(Until{Until::Kind::Step, 4});
      each->session.runner.setPaused(false);
      QVERIFY(Watched::await([&] { return !arrived.isEmpty(); }));
      QCOMPARE(each->log.points, 4);
    }
    const auto [ours, theirs] = results<tour::Snapshot>();
    QCOMPARE(theirs.chainLengths, ours.chainLengths);
    there_->session.runner.step();
    QVERIFY(Watched::await([&] { return there_->log.points == 5; }));
    there_->session.runner.stop();
    QVERIFY(there_->endsAs(Outcome::Kind::Cancelled));
  }

  void levels_data() {
    QTest::addColumn<bool>("streamed");
    QTest::newRow("in memory") << false;
    QTest::newRow("streamed") << true;
  }

  void levels() {
    QFETCH(const bool, streamed);
    const FilterRequest request{.signal = streamed ? streamedNoise() : share(noise(8000, 2, 100'000)),
                                .settings = {device()},
                                .watched = true};
    QVERIFY(both(request));
    const auto [ours, theirs] = results<filter::Snapshot>();
    QVERIFY(theirs.filtered && theirs.spectrum && theirs.history && theirs.input.levelDb > -10);
    QCOMPARE(theirs.bands.back().levelDb, ours.bands.back().levelDb);
    QVERIFY(levelsOf(theirs) == levelsOf(ours));

    // The engine has the input by now.
    const std::int64_t sent = there_->link->traffic().sentBytes;
    framesRead_ = 0;
    QVERIFY(sent > 500'000 && there_->completes(request));
    QVERIFY(there_->link->traffic().sentBytes - sent < 10'000);
    QCOMPARE(framesRead_, 0);
  }

  void exports() {
    for (const bool eachBand : {false, true}) {
      QVERIFY(both(ExportRequest{.signal = streamedNoise(),
                                 .settings = {device()},
                                 .range = filter::Range{1000, 70'000},
                                 .eachBand = eachBand,
                                 .outputGainDb = -3,
                                 .open = [](auto, auto) { return std::make_unique<KeptTracks>(); }}));
      const auto [ours, theirs] = results<Tracks>();
      QCOMPARE(theirs.size() > 1, eachBand);
      QCOMPARE(theirs.begin()->second.size(), 140'000);
      QVERIFY(theirs == ours);
    }
  }

  void trainingAndClassifying() {
    const auto dataset = blobs();
    QVERIFY(both(TrainRequest{dataset, {device(), "auto", {{"epochs", 4}}}, true}));
    const auto [ours, theirs] = results<lvq::Snapshot>();
    QVERIFY(theirs.complete && theirs.dataset == dataset && theirs.point.train.accuracy > 0.5);
    QVERIFY(bitsOf(theirs.model, theirs.verdicts, theirs.wins) ==
            bitsOf(ours.model, ours.verdicts, ours.wins));

    const auto model = share(lvq::Model(ours.model));
    QVERIFY(both(ClassifyRequest{dataset, model, {device()}}));
    const auto [answers, sameAnswers] = results<lvq::Classification>();
    QVERIFY(sameAnswers.model == model && bitsOf(sameAnswers.verdicts) == bitsOf(answers.verdicts));

    QVERIFY(both(LadderRequest{dataset, model, device()}));
    const auto [ladder, sameLadder] = results<lvq::Ladder>();
    QCOMPARE(sameLadder.rungs.size(), ladder.rungs.size());
  }

  void racesAndSweeps() {
    RaceRequest request{{.input = share(noise(8000, 1, 2000)), .values = {{"repeats", 1}}}, device()};
    QVERIFY(both(request));
    const auto [ours, theirs] = results<lab::Race>();
    QVERIFY(theirs.complete() && theirs.cpu.remote && theirs.rungs.size() == ours.rungs.size());
    for (std::size_t at = 0; at < ours.rungs.size(); ++at) {
      QVERIFY(theirs.rungs[at].is(ours.rungs[at]));
      QCOMPARE(theirs.rungs[at].ran(), ours.rungs[at].ran());
      QVERIFY(!theirs.rungs[at].ran() || (theirs.rungs[at].device.remote && theirs.rungs[at].ms.median > 0));
    }

    request.knob = lab::knobsFor(lab::Contest::Filtering).front();
    request.knobValues = {request.knob->values[0], request.knob->values[1]};
    QVERIFY(there_->completes(request));
    const auto sweep = there_->log.snapshot<lab::Sweep>();
    QVERIFY(sweep->complete() && sweep->knob == request.knob && sweep->values == request.knobValues);
  }

  void calibration() {
    QVERIFY(there_->completes(CalibrateRequest{device()}));
    const auto ceilings = there_->log.snapshot<std::vector<lab::Ceilings>>();
    QCOMPARE(ceilings->size(), device().kind == DeviceChoice::Kind::Cpu ? 1 : 2);
    QVERIFY(ceilings->back().device.remote);
  }

  void aRefusalKeepsItsWordsAndTheLink() {
    const TourRequest request{cities("uniform", 20), {device(), "no-such-method"}};
    for (Watched* each : {&*here_, &*there_}) {
      each->session.runner.start(request);
      QVERIFY(Watched::await([&] { return each->log.outcome.has_value(); }));
    }
    QCOMPARE(there_->log.outcome->kind, Outcome::Kind::Failed);
    QCOMPARE(there_->log.outcome->message, here_->log.outcome->message);
    QCOMPARE(there_->log.outcome->wrongUsage, here_->log.outcome->wrongUsage);
    QVERIFY(there_->link->open());
  }
};

KS_GUILESS_SUITE(TestEngineResults)
#include "test_engine_results.moc"
