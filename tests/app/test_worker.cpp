
#include "app/lvq/workbench.h"
#include "app/session/load_request.h"
#include "app/session/run_log.h"
#include "app/session/run_rules.h"
#include "app/session/runner.h"
#include "app/tour/workbench.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/runtime/random.h"
#include "gpu/tour/samples.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

constexpr int kPatienceMs = 60'000;

Backend backend() {
  QFETCH_GLOBAL(const bool, cuda);
  return cuda ? Backend::Cuda : Backend::Cpu;
}

DeviceChoice device() {
  return DeviceChoice::parse(backend() == Backend::Cuda ? "cuda" : "cpu");
}

TourRequest tourOf(int cities, const Values& values) {
  return {std::make_shared<const tour::Problem>(tour::makeSample("uniform", cities)),
          {device(), "auto", values},
          true};
}

TourRequest endlessTour() {
  return tourOf(500, {{"seconds", 1e6}});
}

/// An LVQ_PAK file of three classes that overlap.
QByteArray labelledRows(int features) {
  Random random(features);
  QByteArray rows = QByteArray::number(features) + "\n";
  for (int row = 0; row < 600; ++row) {
    for (int feature = 0; feature < features; ++feature)
      rows += QByteArray::number(random.below(100) + (feature % 3 == row % 3 ? 70 : 0)) + " ";
    rows += std::array{"a\n", "b\n", "c\n"}[row % 3];
  }
  return rows;
}

TrainRequest anyTraining(const std::shared_ptr<const lvq::Dataset>& dataset, Settings settings,
                         Random& random) {
  settings.values = {{"epochs", 500}};
  if (random.below(3) == 0)
    settings.method = settings.device.kind == DeviceChoice::Kind::Cuda ? "batched" : "reference";
  TrainRequest request{.dataset = dataset, .settings = std::move(settings), .watched = random.below(2) == 0};
  constexpr std::array kTried{lvq::Algorithm::Glvq, lvq::Algorithm::Gmlvq, lvq::Algorithm::Lvq1,
                              lvq::Algorithm::Olvq1};
  request.settings.values.insert(chosen(lvq::kAlgorithm, kTried[random.below(4)]));
  if (random.below(2) == 0) request.pace = {5};
  return request;
}

/// Keeps a log for each run, and notes any message that breaks the runner's contract.
struct Listener : QObject {
  explicit Listener(Runner& runner) {
    connect(&runner, &Runner::started, this, [this](const Request& request) {
      if (!runs.empty() && !runs.back().outcome) faults.append("a run began before the last had an outcome");
      runs.emplace_back();
      current = request;
    });
    connect(&runner, &Runner::updated, this, [this](const Update& update) {
      if (runs.back().outcome) faults.append("an update came after the outcome");
      runs.back().add(update);
      if (!fitsRequest(runs.back())) faults.append("a picture of another run arrived");
    });
    connect(&runner, &Runner::finished, this, [this](const Outcome& outcome) {
      if (runs.back().outcome || outcome.id != runs.size())
        faults.append("a second or foreign outcome arrived");
      runs.back().outcome = outcome;
    });
  }

  bool fitsRequest(const RunLog& log) const {
    if (const auto best = log.snapshot<tour::Snapshot>()) {
      const auto* request = current.as<TourRequest>();
      return request != nullptr && isPermutation(best->order, request->problem->size()) &&
             best->length == request->problem->length(best->order);
    }
    if (const auto learned = log.snapshot<lvq::Snapshot>()) {
      const auto* request = current.as<TrainRequest>();
      return request != nullptr && learned->dataset == request->dataset &&
             learned->model.algorithm == lvq::recipeIn(request->settings.values).algorithm;
    }
    const auto bands = log.snapshot<filter::Snapshot>();
    const auto* request = current.as<FilterRequest>();
    return !bands || (request != nullptr && bands->overview->frames == request->signal->frames());
  }

  const RunLog& last() const { return runs.back(); }
  bool waitFor(const std::function<bool(const RunLog&)>& reached) const {
    return QTest::qWaitFor([&] { return reached(last()); }, kPatienceMs);
  }
  bool waitForSteps(int steps) const {
    return waitFor([steps](const RunLog& log) { return log.points >= steps; });
  }
  bool endsAs(Outcome::Kind kind) const {
    return waitFor([](const RunLog& log) { return log.outcome.has_value(); }) && last().outcome->kind == kind;
  }

  std::vector<RunLog> runs;
  Request current;
  QStringList faults;
};

}  // namespace

class TestWorker : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Listener> heard_;

  Runner& runner() { return session_->runner; }

 private Q_SLOTS:
  void initTestCase_data() {
    QTest::addColumn<bool>("cuda");
    QTest::newRow("cpu") << false;
    QTest::newRow("cuda") << true;
  }

  void init() {
    session_ = std::make_unique<Session>();
    heard_ = std::make_unique<Listener>(runner());
    KS_SKIP_WITHOUT(backend());
  }

  void cleanup() {
    QCOMPARE(heard_->faults, QStringList());
    session_.reset();
  }

  void theMailboxRingsOnlyWhenItWasEmpty() {
    int rings = 0;
    Mailbox mailbox([&rings] { ++rings; });
    for (const double share : {0.1, 0.2, 0.3}) {
      mailbox.post([share](Update& update) {
        update.progress = {"", share};
        update.timings.emplace_back();
      });
    }
    QCOMPARE(rings, 1);
    const Update update = mailbox.take().value();
    QCOMPARE(update.progress->share, 0.3);
    QCOMPARE(update.timings.size(), 3UL);
    QVERIFY(!mailbox.take());
  }

  void aBusyClientLosesNoTimingOrCurvePoint() {
    TourRequest request = tourOf(300, {{"steps", 40}});
    request.settings.method = backend() == Backend::Cuda ? "warp" : "anneal";  // one call for each step
    runner().start(request);
    QTest::qSleep(150);
    QVERIFY(heard_->endsAs(Outcome::Kind::Done));
    QCOMPARE(heard_->last().points, 40);
    const auto& rows = heard_->last().timings.rows();
    QVERIFY(std::any_of(rows.begin(), rows.end(),
                        [](const auto& row) { return row.name.starts_with("anneal") && row.calls == 40; }));
    QCOMPARE(heard_->last().location->device.backend, backend());
    QCOMPARE(session_->ledger.liveBytes(), 0UL);
  }

  void stepDoesOneStepAndPausingChangesNoResult() {
    const TourRequest request = tourOf(1500, {{"steps", 10}});
    runner().start(request, true);
    for (int steps = 1; steps <= 3; ++steps) {
      runner().step();
      QVERIFY(heard_->waitForSteps(steps));
      QTest::qWait(60);
      QCOMPARE(heard_->last().points, steps);
      QCOMPARE(runner().state(), Runner::State::Paused);
    }
    runner().setPaused(false);
    QVERIFY(heard_->endsAs(Outcome::Kind::Done));
    runner().start(request);
    QVERIFY(heard_->endsAs(Outcome::Kind::Done));
    QCOMPARE(heard_->runs[0].snapshot<tour::Snapshot>()->order,
             heard_->runs[1].snapshot<tour::Snapshot>()->order);
  }

  void timeSpentPausedIsNotCounted() {
    const Stopwatch wall;
    runner().start(endlessTour(), true);
    QVERIFY(heard_->waitFor([](const RunLog& log) { return log.snapshot<tour::Snapshot>() != nullptr; }));
    QTest::qWait(400);
    runner().stop();
    QVERIFY(heard_->endsAs(Outcome::Kind::Cancelled));
    QVERIFY(heard_->last().outcome->seconds < wall.seconds() - 0.3);
  }

  void stopKeepsTheBestTourAndFreesTheRest() {
    runner().start(endlessTour());
    QVERIFY(heard_->waitForSteps(3));
    QVERIFY(session_->ledger.liveBytes() > 0);
    runner().stop();
    QVERIFY(heard_->endsAs(Outcome::Kind::Cancelled));
    QVERIFY(heard_->last().snapshot<tour::Snapshot>());
    QCOMPARE(session_->ledger.liveBytes(), 0UL);
  }

  void commandsSteerTheRunTheyWereSentFor() {
    runner().start(tourOf(300, {{"steps", 20}}), true);
    runner().command(HoldHeat{1.5});
    runner().command(tour::Watch{.chains = 1});
    runner().setPaused(false);
    QVERIFY(heard_->waitFor([](const RunLog& log) {
      return log.points > 30 && log.snapshot<tour::Snapshot>()->chains.size() == 1;
    }));
    KS_VERIFY_NEAR(heard_->last().lastPoint<tour::CurvePoint>()->heat, 1.5, 0.01);
    runner().command(HoldHeat{});
    QVERIFY(heard_->endsAs(Outcome::Kind::Done));
    QVERIFY(!heard_->last().snapshot<tour::Snapshot>()->consensus.empty());

    runner().start(endlessTour());
    runner().command(HoldHeat{1.5});
    TourRequest unwatched = tourOf(300, {{"steps", 5}});
    unwatched.watched = false;
    runner().start(unwatched);
    QVERIFY(heard_->endsAs(Outcome::Kind::Done));
    QCOMPARE(heard_->last().points, 5);
    QVERIFY(heard_->last().snapshot<tour::Snapshot>()->consensus.empty());
  }

  void aFailedRunLeavesTheWorkerUsable() {
    runner().start(tourOf(50, {{"start-heat", 0.1}, {"final-heat", 0.5}}));
    QVERIFY(heard_->endsAs(Outcome::Kind::Failed));
    QVERIFY(heard_->last().outcome->wrongUsage);
    QCOMPARE(session_->ledger.liveBytes(), 0UL);
    runner().start(tourOf(50, {{"steps", 2}}));
    QVERIFY(heard_->endsAs(Outcome::Kind::Done));
  }

  void closingInMidRunFreesEverything() {
    Ledger ledger;
    {
      Runner shortLived(ledger);
      const Listener listener(shortLived);
      shortLived.start(endlessTour());
      QVERIFY(listener.waitForSteps(1));
    }
    QVERIFY(ledger.allocationsEver() > 0 && ledger.entries().empty());
  }

  void twoHundredCyclesLeaveTheLedgerWhereItBegan() {
    QStringList files{writeWav(folder_, "a.wav", noise(8000, 2, 60'000)),
                      writeWav(folder_, "b.wav", noise(16000, 1, 90'001))};
    for (const int cities : {100, 700, 1900}) {
      QByteArray csv = "x,y\n";
      for (const tour::City& city : tour::makeSample("clustered", cities).cities)
        csv += QString("%1,%2\n").arg(city.x).arg(city.y).toUtf8();
      files.append(writeFile(folder_, QString("%1.csv").arg(cities), csv));
    }
    for (const int features : {3, 40})
      files.append(writeFile(folder_, QString("%1.dat").arg(features), labelledRows(features)));

    const Listener loads(session_->loader);
    Random random(7);
    for (int cycle = 0; cycle < 200; ++cycle) {
      session_->loader.start(LoadRequest{files[random.below(7)]});
      QVERIFY(loads.endsAs(Outcome::Kind::Done));
      const auto& input = loads.last().result.as<app::Loaded>()->input;

      // Two runs in three are replaced in full flight, by one on another file and often another device.
      Settings settings{random.below(3) == 0 ? DeviceChoice::parse("cpu") : device()};
      if (workbenchOf(input) == tourWorkbench()) {
        settings.method = random.below(2) == 0 ? "textbook" : "auto";
        runner().start(TourRequest{input.as<tour::Problem>(), settings});
      } else if (workbenchOf(input) == lvqWorkbench()) {
        runner().start(anyTraining(input.as<lvq::Dataset>(), settings, random));
      } else {
        if (settings.device.kind == DeviceChoice::Kind::Cuda)
          settings.method = std::array{"fft", "tiled", "direct"}[random.below(3)];
        runner().start(FilterRequest{input.as<filter::Signal>(), settings, {}, true, true});
      }
      QTest::qWait(random.below(40));
      if (random.below(5) == 0) runner().setPaused(true);
      if (cycle % 3 == 1) {
        runner().stop();
        QVERIFY(heard_->waitFor([](const RunLog& log) { return log.outcome.has_value(); }));
        QVERIFY(session_->ledger.entries().empty());
      }
    }
    QCOMPARE(heard_->runs.size(), 200UL);
    QVERIFY(session_->ledger.allocationsEver() > 200 && session_->ledger.entries().empty());
    for (const RunLog& run : heard_->runs) QCOMPARE(run.outcome.value().message, "");
  }
};

KS_GUILESS_SUITE(TestWorker)
#include "test_worker.moc"
