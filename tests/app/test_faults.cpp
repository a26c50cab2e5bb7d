// Makes each allocation, copy and launch of a short run fail in turn, for every method.

#include <QEventLoop>

#include "app/session/run_log.h"
#include "app/session/runner.h"
#include "gpu/filter/methods.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/lvq/methods.h"
#include "gpu/runtime/probe.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/samples.h"
#include "tests/support/vectors.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

RunLog runToEnd(Session& session, const Request& request, bool paused = false) {
  RunLog log;
  QEventLoop loop;
  QObject::connect(&session.runner, &Runner::updated, &loop, [&](const Update& update) { log.add(update); });
  QObject::connect(&session.runner, &Runner::finished, &loop, [&](const Outcome& outcome) {
    log.outcome = outcome;
    loop.quit();
  });
  session.runner.start(request, paused);
  if (paused) {  // a picture is made after each of these steps
    for (int step = 0; step < 3; ++step) session.runner.step();
    session.runner.setPaused(false);
  }
  loop.exec();
  return log;
}

/// The numbers that a run is for, which repeat exactly.
std::vector<double> resultOf(const RunLog& log) {
  if (const auto best = log.snapshot<tour::Snapshot>()) return {best->order.begin(), best->order.end()};
  if (const auto learned = log.snapshot<lvq::Snapshot>())
    return {learned->model.prototypes.begin(), learned->model.prototypes.end()};
  std::vector<double> levels;
  if (const auto bands = log.snapshot<filter::Snapshot>()) {
    for (const filter::BandResult& band : bands->bands) levels.push_back(band.levelDb);
  }
  return levels;
}

/// Whether all that the run had achieved before it failed is in its last picture, and whole.
bool keptItsBest(const Request& request, const RunLog& log) {
  if (const auto point = log.lastPoint<tour::CurvePoint>()) {
    const auto* tour = request.as<TourRequest>();
    const auto best = log.snapshot<tour::Snapshot>();
    constexpr double kRounding = 1.001;  // the search measures in whole numbers
    return best && isPermutation(best->order, tour->problem->size()) &&
           best->length == tour->problem->length(best->order) &&
           best->length <= kRounding * point->bestLength;
  }
  const auto point = log.lastPoint<lvq::CurvePoint>();
  if (!point) return true;
  const auto learned = log.snapshot<lvq::Snapshot>();
  return learned && learned->point.epoch >= point->epoch &&
         std::ranges::all_of(learned->model.prototypes, [](float value) { return std::isfinite(value); });
}

Request shortRun(const QString& job, const Settings& settings) {
  Settings with = settings;
  if (job == "tour") {
    with.values = {{"steps", 2}, {"bound", 0}};
    const int cities =
        settings.method == "cells" ? 400 : 40;  // with fewer, its steps have hundreds of launches
    return TourRequest{.problem = std::make_shared<const tour::Problem>(tour::makeSample("uniform", cities)),
                       .settings = with,
                       .watched = true,
                       .watch = kFullWatch};
  }
  if (job == "filter") {
    filter::BankSpec bank{.kind = filter::BankSpec::Kind::Custom};
    bank.bands = {{.lowHz = 500, .highHz = 1500, .taps = 31}, {.lowHz = 1500, .highHz = 3000, .taps = 15}};
    return FilterRequest{.signal = std::make_shared<const filter::Signal>(noise(8000, 2, 3000)),
                         .settings = with,
                         .bank = bank,
                         .watched = true,
                         .check = true,
                         .chunkFrames = 1500};
  }
  with.values = {{"epochs", 1}, {"prototypes", 2}, {"holdout", 0.25}};
  if (job == "gmlvq") with.values["batch"] = 4;
  with.values.insert(chosen(lvq::kAlgorithm, job == "lvq1" ? lvq::Algorithm::Lvq1 : lvq::Algorithm::Gmlvq));
  return TrainRequest{
      .dataset = std::make_shared<const lvq::Dataset>(clusters(8, 3, 2)), .settings = with, .watched = true};
}

}  // namespace

class TestFaults : public QObject {
  Q_OBJECT

  static void addRows() {
    QTest::addColumn<QString>("job");
    QTest::addColumn<QString>("method");
    QTest::addColumn<bool>("cuda");
    const auto add = [](const char* job, const std::vector<MethodInfo>& methods) {
      for (const MethodInfo& method : methods) {
        const bool cuda = method.backend == Backend::Cuda;
        const std::string name(method.name);
        QTest::addRow("%s/%s/%s", job, cuda ? "cuda" : "cpu", name.c_str())
            << QString(job) << QString::fromStdString(name) << cuda;
      }
    };
    add("tour", infosOf(tour::methods()));
    add("filter", infosOf(filter::methods()));
    add("lvq1", infosOf(lvq::methods()));
    add("gmlvq", infosOf(lvq::methods()));
  }

  static Request rowsRun(const char* device = nullptr) {
    QFETCH(const QString, job);
    QFETCH(const QString, method);
    QFETCH(const bool, cuda);
    if (device != nullptr) return shortRun(job, {DeviceChoice::parse(device)});
    return shortRun(job, {DeviceChoice::parse(cuda ? "cuda" : "cpu"), method.toStdString()});
  }

  static void checkFailure(const Request& request, const RunLog& log, const std::vector<double>& whole,
                           const Session& session) {
    QCOMPARE(session.ledger.entries().size(), 0);
    if (log.outcome->kind == Outcome::Kind::Done) {  // the fault cost only a picture
      QCOMPARE(resultOf(log), whole);
      return;
    }
    QCOMPARE(log.outcome->kind, Outcome::Kind::Failed);
    const QString message = QString::fromStdString(log.outcome->message);
    QVERIFY2(message.contains(QRegularExpression(R"(^(out of \w+ memory: '.+'|the device failed \(.+\)))")),
             qPrintable(message));
    if (!message.startsWith("out of main")) QVERIFY(log.outcome->cardFailed());  // so the CPU is offered
    QVERIFY2(keptItsBest(request, log), qPrintable(message));
  }

 private Q_SLOTS:
  void everyOperationMayFailOnce_data() { addRows(); }
  void everyOperationMayFailOnce() {
    QFETCH(const bool, cuda);
    KS_SKIP_WITHOUT(cuda ? Backend::Cuda : Backend::Cpu);
    const Request request = rowsRun();
    Session session;
    const RunLog first = runToEnd(session, request);
    QVERIFY2(first.outcome->kind == Outcome::Kind::Done, first.outcome->message.c_str());
    const std::vector<double> whole = resultOf(first);
    QVERIFY(!whole.empty());

    QStringList counts;
    for (const Operation operation : {Operation::Allocation, Operation::Copy, Operation::Launch}) {
      int failures = 0;
      for (int n = 1;; ++n) {
        const Fault fault(operation, n);
        const RunLog log = runToEnd(session, request, true);
        checkFailure(request, log, whole, session);
        QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString("at number %1").arg(n)));
        if (!fault.struck()) break;
        failures += log.outcome->kind == Outcome::Kind::Failed ? 1 : 0;
        QCOMPARE(resultOf(runToEnd(session, request)), whole);
      }
      counts << QString::number(failures);
      QVERIFY(failures > 0 || (operation == Operation::Copy && !cuda));
    }
    qInfo("failed allocations, copies and launches: %s", qPrintable(counts.join(", ")));
  }

  void theDeviceMayBeLostAtAnyLaunch_data() { addRows(); }
  void theDeviceMayBeLostAtAnyLaunch() {
    QFETCH(const bool, cuda);
    KS_SKIP_WITHOUT(cuda ? Backend::Cuda : Backend::Cpu);
    const Request request = rowsRun();
    std::vector<double> whole;
    for (int n = 1;; ++n) {
      Session session;
      const RunLog first = runToEnd(session, request);  // which also has the cards probed
      if (whole.empty()) whole = resultOf(first);
      std::optional<Fault> fault(std::in_place, Operation::Launch, n, Fault::Kind::DeviceLost);
      const RunLog log = runToEnd(session, request, true);
      checkFailure(request, log, whole, session);
      QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString("at number %1").arg(n)));
      if (!fault->struck()) {
        QVERIFY(n > 1);
        break;
      }
      fault.reset();
      if (log.outcome->kind == Outcome::Kind::Done) continue;
      const RunLog next = runToEnd(session, rowsRun("auto"));
      QCOMPARE(next.outcome->kind, Outcome::Kind::Done);
      QCOMPARE(next.location->device.backend, Backend::Cpu);
    }
  }

  void limitsOnlyEverLowerACard() {
    const Device large{.name = "Card",
                       .processors = 132,
                       .memoryBytes = 80UL << 30,
                       .sharedBytes = 227 << 10,
                       .limits = {2048, 32, 65'536, 228 << 10, 1024}};
    const Device small = limited(large, "14,4096,64").value();
    QCOMPARE(small.processors, 14);
    QCOMPARE(small.memoryBytes, 4UL << 30);
    QCOMPARE(small.sharedBytes, 65'536);
    QCOMPARE(small.name, "Card, limited to 14,4096,64");
    QCOMPARE(limited(small, "200,9000,100")->processors, 14);
    QCOMPARE(small.limits.sharedBytes, 65 << 10);
    QCOMPARE(small.limits.threads, 2048);
    const ProcessorLimits ada = limited(large, "24,8192,99,1536,24").value().limits;
    QVERIFY(ada.threads == 1536 && ada.blocks == 24 && ada.sharedBytes == 100 << 10);
    const ProcessorLimits same = limited(large, "1,1,300,4096,64").value().limits;
    QVERIFY(same.threads == 2048 && same.blocks == 32 && same.sharedBytes == 228 << 10);
    for (const char* wrong :
         {"", "14", "14,4096", "14,4096,64,", "14,4096,64x", "14,4096,64,1", "14,4096,64,512,16",
          "14,4096,64,1024,16,1", "14;4096;64", "0,1,1", "14,-1,64", "a,b,c"})
      QVERIFY2(!limited(large, wrong), wrong);
  }

  void aSmallCardSearchesInPiecesAndFindsTheSame() {
    KS_SKIP_WITHOUT(Backend::Cuda);
    const lvq::Dataset dataset = clusters(3000, 1024, 4);
    const lvq::Model model = randomModel(dataset, 1024);
    for (const auto& method : lvq::methods()) {
      if (method.info.backend != Backend::Cuda || method.info.name == "pairwise") continue;
      std::vector<std::vector<int>> winners;
      for (const char* limits : {"1000,4096,64", "1,4096,64"}) {
        Ledger ledger;
        Context context(limited(devices().cards.front(), limits).value(), ledger);
        const lvq::Space space(context, dataset, model.scaling);
        const auto engine = method.make(context, {space, model});
        context.clearTimings();
        engine->search(queriesOf(dataset), winners.emplace_back(dataset.rows()));
        if (context.device().processors == 1)
          QVERIFY(std::ranges::count(context.timings(), Activity::Kernel, &Timing::activity) > 1);
      }
      QCOMPARE(winners.front(), winners.back());
    }
  }

  void aCardRefusesMemoryBeyondItsDescription() {
    KS_SKIP_WITHOUT(Backend::Cuda);
    Ledger ledger;
    Context context(limited(devices().cards.front(), "14,10,64").value(), ledger);
    const DeviceBuffer<char> first(context, "first", 6 << 20);
    QVERIFY_THROWS_EXCEPTION(DeviceError, DeviceBuffer<char>(context, "second", 6 << 20));
    QCOMPARE(ledger.entries().size(), 1);
  }
};

KS_GUILESS_SUITE(TestFaults)
#include "test_faults.moc"
