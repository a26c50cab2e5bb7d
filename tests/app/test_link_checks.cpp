#include "app/filter/audio_export.h"
#include "app/storage/link_check.h"
#include "gpu/jobs/card_jobs.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/exercise.h"
#include "gpu/wire/kinds.h"
#include "gpu/wire/request_check.h"
#include "tests/fuzz/link_runs.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::fuzz;
using namespace ks::test;

namespace {

/// Puts a copy in the pointer's place, and lets that be changed.
template <class Value>
Value& own(std::shared_ptr<const Value>& held) {
  const auto copy = std::make_shared<Value>(*held);
  held = copy;
  return *copy;
}

template <class Value>
Value& own(Shared& shared) {
  const auto copy = std::make_shared<Value>(*shared.as<Value>());
  shared = copy;
  return *copy;
}

/// All of a run's updates in one.
const Update& newsOf(Case which) {
  static std::map<Case, Update> known;
  const auto [found, fresh] = known.try_emplace(which);
  if (fresh) {
    for (Update& update : updatesOf(requestOf(which))) found->second.add(std::move(update));
  }
  return found->second;
}

using Spoilt = std::function<void()>;

void addColumns() {
  QTest::addColumn<Spoilt>("check");
  QTest::addColumn<QString>("message");
}

void addRow(const char* message, const Spoilt& check) {
  QTest::newRow(message) << check << message;
}

template <class Asked>
void badRequest(Case which, const char* message, void (*spoil)(Asked&)) {
  addRow(message, [=] {
    Request request = requestOf(which);
    spoil(*request.as<Asked>());
    wire::checkRequest(request);
  });
}

void badUpdate(Case which, const char* message, const std::function<void(Update&)>& spoil) {
  addRow(message, [=] {
    Update update = newsOf(which);
    spoil(update);
    app::checkUpdate(requestOf(which), update);
  });
}

template <class Result>
void badResult(Case which, const char* message, void (*spoil)(Result&)) {
  badUpdate(which, message, [=](Update& update) { spoil(own<Result>(update.result)); });
}

template <class Point>
Series curveOf(const Point& point) {
  Series curve;
  curve.add(point);
  return curve;
}

void verifyRefusal() {
  QFETCH(const Spoilt, check);
  QFETCH(const QString, message);
  const QString error = errorOf(check);
  QVERIFY2(error.startsWith(message), qPrintable(error));
}

}  // namespace

class TestLinkChecks : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void anEngineCannotChooseAFilesName() {
    const QTemporaryDir folder;
    const ExportRequest request =
        app::intoFiles({.signal = share(noise(8000, 1, 10)), .eachBand = true}, {folder.filePath("mix.wav")});
    const auto open = [&request](const char* label) {
      return errorOf([&] { request.open(std::array{SampleSink::Track{1, label}}, 10); });
    };
    KS_VERIFY_CONTAINS(open("vocals"), "mix-01-vocals.wav");
    for (const char* label : {"all", "<31.5", "1.25k", "0.5", "below"}) QCOMPARE(open(label), "");
  }

  void honestRequestsAndTheirUpdatesPass_data() {
    QTest::addColumn<int>("which");
    for (int which = 0; which < kCases; ++which) QTest::addRow("%d", which) << which;
  }

  void honestRequestsAndTheirUpdatesPass() {
    QFETCH(const int, which);
    const Request& request = requestOf(static_cast<Case>(which));
    QCOMPARE(errorOf([&] { wire::checkRequest(request); }), "");
    bool answered = false;
    for (const Update& update : updatesOf(request)) {
      QCOMPARE(errorOf([&] { app::checkUpdate(request, update); }), "");
      answered = answered || update.result;
    }
    QCOMPARE(answered, request.as<ExportRequest>() == nullptr);
  }

  void honestBytesPassAtBothEnds() {
    for (const QByteArray& seed : requestSeeds()) QCOMPARE(errorOf([&] { readAsEngine(seed); }), "");
    for (const QByteArray& seed : updateSeeds()) QCOMPARE(errorOf([&] { readAsClient(seed); }), "");
    QCOMPARE(errorOf([] { app::checkDevices(devices()); }), "");
  }

  void aSweepOfFewerCitiesThanItsParameterTakesPasses() {
    const auto knobs = lab::knobsFor(lab::Contest::Tours);
    const RaceRequest request{{share(tour::Problem{.cities = {{0, 0}, {1, 0}, {0, 1}}}), {{"repeats", 1}}},
                              {DeviceChoice::Kind::Cpu},
                              {"anneal"},
                              *std::ranges::find(knobs, &lab::kCities, &lab::Knob::parameter)};
    const Update last = updatesOf(request).back();
    QCOMPARE(last.result.as<lab::Sweep>()->values, std::vector{3.0});
    QCOMPARE(errorOf([&] { app::checkUpdate(request, last); }), "");
  }

  void aTourOfCitiesThatAreSubnormallyNearPasses() {
    tour::Problem problem{.cities = {{-1, -1}, {1, 1}}};
    for (int city = 0; city < 5; ++city) problem.cities.push_back({city * 1e-320, 0});
    const TourRequest request{share(problem), {{DeviceChoice::Kind::Cpu}, "auto", {{"steps", 2}}}};
    const Update last = updatesOf(request).back();
    KS_VERIFY_NEAR(last.result.as<tour::Snapshot>()->length, 4 * std::sqrt(2.0), 1e-12);
    QCOMPARE(errorOf([&] { app::checkUpdate(request, last); }), "");
  }

  void aSettingOutOfRangeIsWrongUsageAsInAThread() {
    Request request = requestOf(Case::Tour);
    request.as<TourRequest>()->settings.values["chains"] = 0;
    QVERIFY_THROWS_EXCEPTION(UsageError, wire::checkRequest(request));
    QCOMPARE(errorOf([&] { wire::checkRequest(request); }), errorOf([&] { updatesOf(request); }));
  }

  void spoiltRequestsAreRefused_data() {
    using enum Case;
    addColumns();
    // clang-format off
    const auto tours = badRequest<TourRequest>;
    tours(Tour, "problem: it is missing", [](auto& r) { r.problem.reset(); });
    tours(Tour, "problem.rule: 9 is not", [](auto& r) { own(r.problem).rule = static_cast<tour::Rule>(9); });
    tours(Tour, "problem.cities.y: nan is not", [](auto& r) { own(r.problem).cities[3].y = NAN; });
    tours(Tour, "problem.names: it must have 9", [](auto& r) { own(r.problem).names.pop_back(); });
    tours(Tour, "problem.fixed_edges.to: 9 is not", [](auto& r) { own(r.problem).fixedEdges[0].to = 9; });
    tours(Tour, "problem.fixed_edges: no tour", [](auto& r) { own(r.problem).fixedEdges.push_back({2, 1}); });
    tours(Tour, "problem.route.end: -1 is not", [](auto& r) { own(r.problem).route.end = -1; });
    tours(Tour, "start_order: it must have each", [](auto& r) { r.startOrder[0] = 1; });
    tours(Tour, "heat: nan is not", [](auto& r) { r.heat = NAN; });
    tours(Tour, "device: 3 is not", [](auto& r) { r.settings.device.kind = static_cast<DeviceChoice::Kind>(3); });
    tours(MatrixTour, "problem.matrix: a problem has one", [](auto& r) { own(r.problem).matrix.reset(); });
    tours(MatrixTour, "problem.matrix: it must have a row", [](auto& r) { own(r.problem).matrix = share(tour::Matrix(1, {0})); });

    const auto filters = badRequest<FilterRequest>;
    filters(Filter, "signal.sample_rate: 0 is not", [](auto& r) { own(r.signal).sampleRate = 0; });
    filters(Filter, "signal.sound[1].samples: it must have 100", [](auto& r) { own(r.signal).channels[1].pop_back(); });
    filters(Filter, "signal.sound[0].samples: inf is not", [](auto& r) { own(r.signal).channels[0][7] = INFINITY; });
    filters(Filter, "bank.bands[1].window: 6 is not", [](auto& r) { r.bank.bands[1].window = static_cast<filter::Window>(6); });
    filters(Filter, "spectrum_channel: 2 is not", [](auto& r) { r.spectrumChannel = 2; });
    filters(Filter, "range: ", [](auto& r) { r.scope.range->count = std::numeric_limits<std::int64_t>::max(); });
    filters(Filter, "chunk_frames: -1 is not", [](auto& r) { r.chunkFrames = -1; });
    filters(StreamedTaps, "signal.frames: -1 is not", [](auto& r) { own(r.signal).stream->frames = -1; });
    filters(StreamedTaps, "bank.taps: a bank has them", [](auto& r) { r.bank.taps.reset(); });
    filters(StreamedTaps, "bank.taps.bands[0].length: it must be odd", [](auto& r) { own(r.bank.taps).bands[0].taps.pop_back(); });
    badRequest<ExportRequest>(Export, "signal: it is missing", [](auto& r) { r.signal.reset(); });
    badRequest<ExportRequest>(Export, "gains: nan is not", [](auto& r) { r.gains.above.decibels = NAN; });

    const auto trainings = badRequest<TrainRequest>;
    trainings(Train, "dataset.labels: 2 is not", [](auto& r) { own(r.dataset).labels[5] = 2; });
    trainings(Train, "dataset.numbers: it must have 48", [](auto& r) { own(r.dataset).numbers.pop_back(); });
    trainings(Train, "dataset.test_rows: 16 is not", [](auto& r) { own(r.dataset).testRows = 16; });
    trainings(Train, "dataset.schema.image: its size", [](auto& r) { own(r.dataset).schema.image = {2, 2, 1}; });
    trainings(Train, "algorithm must be", [](auto& r) { r.settings.values["algorithm"] = NAN; });
    badRequest<ClassifyRequest>(Classify, "model.prototypes: it must have", [](auto& r) { own(r.model).prototypes.pop_back(); });
    badRequest<ClassifyRequest>(Classify, "model.factors: 0 is not", [](auto& r) { own(r.model).scaling.factors[0] = 0; });
    badRequest<LadderRequest>(Ladder, "model: it is missing", [](auto& r) { r.model.reset(); });

    const auto races = badRequest<RaceRequest>;
    races(TourRace, "input: it is missing", [](auto& r) { r.subject.input = share(tour::Snapshot()); });
    races(TourRace, "repeats must be", [](auto& r) { r.subject.values["repeats"] = 0; });
    races(TourRace, "model: only a race on samples", [](auto& r) { r.subject.model = share(lvq::Model()); });
    races(TapsSweep, "sweep.parameter: it is another", [](auto& r) { r.knob = lab::knobsFor(lab::Contest::Tours)[0]; });
    races(TapsSweep, "taps must be", [](auto& r) { r.knobValues[0] = NAN; });
    badRequest<CalibrateRequest>(Calibrate, "device.index: -2 is not", [](auto& r) { r.device.index = -2; });

    races(TapsSweep, "kernels: it is missing", [](auto& r) { r.subject.kernels.emplace_back(); });
    addRow("kernel: it is missing", [] { wire::checkRequest(CardRequest()); });
    addRow("kernel.ptx: it is too long", [] { wire::checkRequest(KernelRequest{share(warps::Kernel{.ptx = std::string(5 << 20, ' ')})}); });
    addRow("deadline must be", [] { wire::checkRequest(KernelRequest{share(warps::Kernel()), {.values = {{"deadline", NAN}}}}); });
    addRow("kernels: a rung has one", [] { wire::checkRequest(RungRequest{requestOf(TapsSweep).as<RaceRequest>()->subject}); });

    addRow("request: it is of no kind", [] { wire::checkRequest(MixResponseRequest()); });
    addRow("command: it is of no kind", [] { wire::checkCommand({}); });
    addRow("epochs_per_second: 0 is not", [] { wire::checkCommand(Pace{0}); });
    addRow("until.value: nan is not", [] { wire::checkCommand(Until{.value = NAN}); });
    addRow("heat: -1 is not", [] { wire::checkCommand(HoldHeat{-1}); });
    addRow("watch.chains: -1 is not", [] { wire::checkCommand(tour::Watch{-1}); });
    // clang-format on
  }

  void spoiltRequestsAreRefused() { verifyRefusal(); }

  void spoiltUpdatesAreRefused_data() {
    using enum Case;
    addColumns();
    // clang-format off
    badUpdate(Tour, "picture: it is of another kind", [](Update& u) { u.result = newsOf(Filter).result; });
    badUpdate(Export, "picture: none was asked for", [](Update& u) { u.result = newsOf(Filter).result; });
    badUpdate(Tour, "curve: it is of another kind", [](Update& u) { u.curve = newsOf(Train).curve; });
    badUpdate(Filter, "curve: this kind of run has none", [](Update& u) { u.curve = newsOf(Train).curve; });
    badUpdate(Tour, "curve.phase: 4 is not", [](Update& u) { u.curve = curveOf(tour::CurvePoint{.phase = static_cast<tour::Phase>(4)}); });
    badUpdate(Train, "learning_curve.epoch: -1 is not", [](Update& u) { u.curve = curveOf(lvq::CurvePoint{-1}); });
    badUpdate(Tour, "venue.cpu: it is no CPU", [](Update& u) { u.location->cpu.backend = Backend::Cuda; });
    badUpdate(Tour, "venue.device.processors: 0 is not", [](Update& u) { u.location->device.processors = 0; });
    badUpdate(Tour, "progress.share: nan is not", [](Update& u) { u.progress->share = NAN; });
    badUpdate(Tour, "timings.lane: 256 is not", [](Update& u) { u.timings.back().lane = 256; });
    badUpdate(Tour, "timings.name: a name is no text", [](Update& u) { u.timings.back().work.name = "\xFF"; });
    badUpdate(Tour, "steps.ms: inf is not", [](Update& u) { u.steps.back().durationMs = INFINITY; });
    badUpdate(Tour, "folded.calls: 0 is not", [](Update& u) { u.folded.emplace_back(); });
    badUpdate(Tour, "memory[0].seconds: -1 is not", [](Update& u) { u.memory.front().seconds = -1; });
    badUpdate(Tour, "allocations.steps: -1 is not", [](Update& u) { u.allocations.steps = -1; });

    const auto tours = badResult<tour::Snapshot>;
    tours(Tour, "picture.order: it must have each", [](auto& s) { s.order[0] = s.order[1]; });
    tours(Tour, "picture.chains[1]: it must have each", [](auto& s) { s.chains.at(1)[0] = 9; });
    tours(Tour, "picture.consensus.from: -1 is not", [](auto& s) { s.consensus.at(0).from = -1; });

    const auto filters = badResult<filter::Snapshot>;
    filters(Filter, "picture.overview: it is missing", [](auto& s) { s.overview.reset(); });
    filters(Filter, "picture.overview: it is not of this", [](auto& s) { own(s.overview).first = 11; });
    filters(Filter, "picture.overview.bin_frames: 0 is not", [](auto& s) { own(s.overview).binFrames = 0; });
    filters(Filter, "picture.weighted.bands[1].power: it must have", [](auto& s) { s.weighted->bands[1].power.pop_back(); });
    filters(Filter, "picture.channels: it must have 2", [](auto& s) { s.channels.clear(); });
    filters(Filter, "picture.history: it is missing", [](auto& s) { s.history.reset(); });
    filters(Filter, "picture.history.readings[2].intervals[0].first: -1", [](auto& s) { own(s.history).logs[2].intervals.at(0).range.first = -1; });

    const auto trainings = badResult<lvq::Snapshot>;
    trainings(Train, "picture.dataset: it is not that", [](auto& s) { s.dataset.reset(); });
    trainings(Train, "picture.model.labels: 2 is not", [](auto& s) { s.model.labels[0] = 2; });
    trainings(Train, "picture.model: it does not have", [](auto& s) { s.model.schema.classNames.emplace_back("c"); });
    trainings(Train, "picture.verdicts.row: 16 is not", [](auto& s) { s.verdicts.at(0).row = 16; });
    trainings(Train, "picture.plane: it has no prototypes", [](auto& s) { s.plane.prototypes.clear(); });
    trainings(Train, "picture.cross_validation.verdicts.winner: -1", [](auto& s) { s.validation->verdicts.at(0).winner = -1; });
    badResult<lvq::Classification>(Classify, "picture: its samples or its model", [](auto& c) { own(c.model); });
    badResult<lvq::Ladder>(Ladder, "picture.rungs[0].measured_ms: nan", [](auto& l) { l.rungs.at(0).measuredMs = NAN; });

    const auto races = badResult<lab::Race>;
    races(TourRace, "picture.contest: it is not that", [](auto& r) { r.contest = lab::Contest::Search; });
    races(TourRace, "picture.problem.cities.x: nan", [](auto& r) { own(r.problem).cities[0].x = NAN; });
    races(TourRace, "picture.rungs[0].runs.laps: a rung that ran", [](auto& r) { r.rungs.at(0).laps.clear(); });
    races(TourRace, "picture.rungs[0].runs.frames[0].order: it must have 6", [](auto& r) { own(r.rungs.at(0).frames.at(0).order).pop_back(); });
    badResult<lab::Sweep>(TapsSweep, "picture.parameter: it is not that", [](auto& s) { s.knob = nullptr; });
    badResult<lab::Sweep>(TapsSweep, "picture.races[1].race: all races", [](auto& s) { s.races.at(1).rungs.pop_back(); });
    addRow("picture.ceilings[0].memory: -1 is not", [] { app::checkUpdate(CalibrateRequest(), {share(std::vector<lab::Ceilings>{{{}, -1}})}); });

    const auto cardRuns = [](const char* message, const warps::CardRun& run) {
      addRow(message, [run] {
        const auto kernel = share(warps::starters().front().kernel());
        warps::Result result = warps::examine(*kernel);
        result.card = run;
        app::checkUpdate(KernelRequest{kernel}, {share(result)});
      });
    };
    cardRuns("picture.card.ms: there are either", {});
    cardRuns("picture.card.ms: they must rise", {.ms = {2, 1}});

    addRow("cpu: it is no CPU", [] { app::checkDevices({Device::model()}); });
    addRow("cards[0]: it is no card", [] { app::checkDevices({{}, {Device()}}); });
    addRow("cards[1].index: another card", [] { app::checkDevices({{}, {{Backend::Cuda}, {Backend::Cuda}}}); });
    // clang-format on
  }

  void spoiltUpdatesAreRefused() { verifyRefusal(); }
};

KS_SUITE(TestLinkChecks)
#include "test_link_checks.moc"
