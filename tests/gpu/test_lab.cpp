// Timing, calibration, races and sweeps, without the program around them.

#include "gpu/lab/calibration.h"
#include "gpu/lab/memory.h"
#include "gpu/lab/occupancy.h"
#include "gpu/lab/sweep_runner.h"
#include "gpu/lvq/samples.h"
#include "gpu/runtime/buffer.h"
#include "gpu/tour/samples.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::lab;
using namespace ks::test;

namespace {

Subject cities(int count, Values values = {{"seconds", 0.02}}) {
  return {std::make_shared<const tour::Problem>(tour::makeSample("uniform", count)), std::move(values)};
}

Subject audio(std::int64_t frames, Values values = {{"taps", 65}}) {
  return {std::make_shared<const filter::Signal>(noise(48'000, 2, frames)), std::move(values)};
}

Subject vectors(Values values = {}) {
  return {std::make_shared<const lvq::Dataset>(lvq::makeBlobs()), std::move(values)};
}

/// With the card too, where there is one.
RaceOptions rules(std::vector<std::string> methods = {}, double patienceSeconds = 1000) {
  RaceOptions result{devices().cpu, {}, devices().whyNoCard, std::move(methods), 2, patienceSeconds};
  if (!devices().cards.empty()) result.card = devices().cards.front();
  return result;
}

Race raceOf(Rig& rig, Contest contest, const Subject& subject, const RaceOptions& chosen = rules()) {
  RaceRunner runner(rig.context, contest, subject, chosen);
  for (bool more = true; more;) more = runner.step();
  return runner.race();
}

Sweep sweepOf(const Subject& subject, std::string_view name, std::vector<double> values) {
  const std::vector<const Knob*> knobs = knobsFor(subject.contest());
  const Knob& knob = **std::ranges::find(knobs, name, [](const Knob* each) { return each->parameter->name; });
  Rig rig;
  SweepRunner runner(rig.context, knob, std::move(values), subject, rules());
  for (bool more = true; more;) more = runner.step();
  return runner.sweep();
}

QStringList titlesOn(Backend backend, const Race& race) {
  QStringList titles;
  for (const Rung& rung : race.rungs) {
    if (rung.device.backend == backend) titles << QString::fromStdString(rung.title());
  }
  return titles;
}

/// A rung whose laps took those times, half of them in kernels.
Rung madeUp(const char* method, const std::vector<double>& times, double share = 1) {
  Rung rung{.method = method, .share = share};
  for (const double ms : times) rung.laps.push_back({{{ms, ms / 2, share}}});
  return rung;
}

}  // namespace

class TestLab : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void occupancyIsThatWorkedByHand() {
    const Device card{.backend = Backend::Cuda,
                      .processors = 132,
                      .limits = {.threads = 2048,
                                 .blocks = 32,
                                 .registers = 65'536,
                                 .sharedBytes = 228 << 10,
                                 .reservedSharedBytes = 1024}};
    const Occupancy tiny = occupancyOf(card, {132, 8}, {32});
    QCOMPARE(tiny.limit, Occupancy::Limit::Blocks);
    QCOMPARE(tiny.share(), 0.5);
    QCOMPARE(tiny.busyLanes, 0.25);
    QCOMPARE(tiny.waves, 1.0 / 32);

    // 65 registers are 2,304 for a warp, and 7 of those fit in each quarter.
    const Occupancy greedy = occupancyOf(card, {1000, 256}, {65});
    QCOMPARE(greedy.limit, Occupancy::Limit::Registers);
    QCOMPARE(greedy.blocks, 3);

    const Occupancy sharing = occupancyOf(card, {1000, 128, 76 << 10}, {32});
    QCOMPARE(sharing.limit, Occupancy::Limit::SharedMemory);
    QCOMPARE(sharing.blocks, 2);  // three would fit, but for what is reserved
  }

  void launchesAreInOrderAndOccupancyIsCudas() {
    KS_SKIP_WITHOUT(Backend::Cuda);
    for (const Subject& subject : {cities(3000), audio(30'000, {}), vectors()}) {
      Rig rig;
      raceOf(rig, subject.contest(), subject, rules({}, 0.02));
      std::map<int, double> busyUntil;
      int kernels = 0;
      for (const Timing& timing : rig.context.timings()) {
        if (timing.activity == Activity::CpuStage) continue;
        QVERIFY(timing.startMs > busyUntil[timing.lane] - 0.01);
        busyUntil[timing.lane] = timing.startMs + timing.durationMs;
        QVERIFY(timing.durationMs >= 0 && busyUntil[timing.lane] <= rig.context.nowMs());
        if (timing.activity != Activity::Kernel) continue;
        ++kernels;
        QVERIFY(timing.footprint.registers > 0);
        QCOMPARE(occupancyOf(devices().cards.front(), timing.shape, timing.footprint).blocks,
                 timing.footprint.residentBlocks);
      }
      QVERIFY(kernels > 0);
    }
  }

  void anUntimedRunGivesTheSameBands() {
    const Subject subject = audio(5000);
    Rig shared;
    const auto workload = makeWorkload(shared.context, Contest::Filtering, subject);
    for (const MethodVariant& variant : workload->variants()) {
      if (variant.info.backend == Backend::Cuda && devices().cards.empty()) continue;
      Rig rig(variant.info.backend);
      rig.context.stopTiming();
      const auto trial = workload->makeTrial(rig.context, variant);
      trial->start(0);
      for (double done = 0; done < 1;) done = trial->step();
      QVERIFY(trial->difference() < 1e-5);
      QVERIFY(rig.context.timings().empty());
    }
  }

  // Each loop checks its own result, and calibrate throws if that is wrong.
  void calibrationGivesTheCeilingsOfItsDevice_data() {
    QTest::addColumn<bool>("cuda");
    QTest::newRow("cpu") << false;
    QTest::newRow("cuda") << true;
  }
  void calibrationGivesTheCeilingsOfItsDevice() {
    QFETCH(const bool, cuda);
    const Backend backend = cuda ? Backend::Cuda : Backend::Cpu;
    KS_SKIP_WITHOUT(backend);
    Rig rig(backend);
    const Ceilings ceilings = calibrate(rig.context);
    QCOMPARE(ceilings.device.id(), rig.context.device().id());
    QVERIFY(!contradicts(ceilings));
    const Ceilings once = cuda ? ceilings : calibrateCpu(rig.context);  // of which nothing is withheld
    for (const double rate :
         {once.memory, once.cache, once.firstCache, once.singlePrecision, once.doublePrecision})
      QVERIFY(rate > 0 && std::isfinite(rate));
    QCOMPARE(ceilings.toCard > 0 && ceilings.fromCard > 0, cuda);
    QCOMPARE(once.scalar > 0 && once.oneCore > 0, !cuda);
    QCOMPARE(rig.ledger.liveBytes(), 0U);
  }

  void aCalibrationThatContradictsItselfIsRepeatedAndThenWithheld() {
    int calls = 0;
    const auto giving = [&calls](const std::vector<double>& singles) {
      calls = 0;
      return settled([&] {
        return Ceilings{.memory = 5, .singlePrecision = singles.at(calls++), .doublePrecision = 10};
      });
    };
    QCOMPARE(giving({20}).singlePrecision, 20);
    QCOMPARE(giving({8, 21}).singlePrecision, 21);
    const Ceilings withheld = giving({8, 9, 7});
    QVERIFY(calls == 3 && withheld.singlePrecision == 0 && withheld.doublePrecision == 10 &&
            withheld.memory == 5);
  }

  void theBestRateIsOfRunsThatAreLongEnough() {
    Rig rig;
    const auto run = [](int rounds) { return rounds < 8 ? 0.01 : 0.5 * rounds; };
    QCOMPARE(bestRate(rig.context, 100, run), 200'000.0);
  }

  void scoresAreThoseWorkedByHand() {
    Race race{Contest::Filtering};
    race.rungs = {madeUp("slow", {100, 300, 200}, 0.1),
                  madeUp("fast", {6, 10}),
                  {.method = "broken", .unavailable = "no room"}};
    race.rungs[1].setUpCopyMs = 2;
    score(race);
    QCOMPARE(race.rungs[0].ms.median, 2000.0);
    QCOMPARE(race.rungs[0].ms.high, 3000.0);
    QCOMPARE(race.rungs[1].ms.median, 10.0);
    QCOMPARE(race.rungs[1].kernelMs.median, 4.0);
    QCOMPARE(race.rungs[1].speedUp.value(), 200.0);
    QVERIFY(!race.rungs[2].speedUp && !valueAt(race, race.rungs[2], 1));

    QCOMPARE(valueAt(race, race.rungs[0], 1000).value(), 0.5);
    QCOMPARE(valueAt(race, race.rungs[1], 1).value(), 0.0);  // still copying
    QCOMPARE(valueAt(race, race.rungs[1], 6).value(), 0.5);
    QCOMPARE(valueAt(race, race.rungs[1], 1000).value(), 1.0);
  }

  void toursAreTimedToATargetThatTheBestSets() {
    const auto rung = [](std::vector<Mark> marks) {
      const double length = marks.back().value;
      return Rung{.laps = {{std::move(marks), length}}};
    };
    Race race{Contest::Tours};
    race.rungs = {rung({{1, 1, 900}, {50, 50, 200}}), rung({{2, 1, 300}, {40, 30, 104}, {50, 40, 103}}),
                  rung({{5, 4, 105}, {50, 45, 100}})};
    score(race);
    QCOMPARE(race.targetLength.value(), 105.0);
    QVERIFY(!race.rungs[0].arrived && !race.rungs[0].speedUp);
    QCOMPARE(race.rungs[1].ms.median, 40.0);
    QCOMPARE(race.rungs[1].difference.value(), 0.03);
    QCOMPARE(race.rungs[2].speedUp.value(), 8.0);
    QVERIFY(!valueAt(race, race.rungs[1], 1));
    QCOMPARE(valueAt(race, race.rungs[1], 45).value(), 104.0);
  }

  void everyFilterRungMatchesTheReference() {
    Rig rig;
    const Race race = raceOf(rig, Contest::Filtering, audio(6000));
    QCOMPARE(titlesOn(Backend::Cpu, race).join(' '), "reference scalar vector threaded fft fused");
    QCOMPARE(titlesOn(Backend::Cuda, race).join(' '), race.card ? "direct tiled fft fused" : "");
    QCOMPARE(race.job, "1 band with 65 taps, on 0.125 s of 2 channels");
    for (const Rung& rung : race.rungs) {
      QVERIFY2(rung.ran(), rung.unavailable.c_str());
      QCOMPARE(rung.laps.size(), 2U);
      QCOMPARE(rung.share, 1.0);
      QVERIFY(rung.difference.value() < 1e-5);
      QVERIFY(rung.kernelMs.median > 0 && rung.kernelMs.median <= rung.ms.median);
    }
    QVERIFY(race.rungs[1].difference > 0);  // it rounds to single precision
    QCOMPARE(rig.ledger.liveBytes(), 0U);
  }

  void aRungThatRunsOutOfPatienceDoesAPart() {
    Rig rig;
    const Race race = raceOf(rig, Contest::Filtering, audio(400'000, {}), rules({"scalar"}, 1e-9));
    const Rung& rung = race.rungs.front();
    QVERIFY(rung.share > 0 && rung.share < 0.5);
    for (const Lap& lap : rung.laps) QCOMPARE(lap.marks.back().value, rung.share);
    QCOMPARE(rung.ms.low * rung.share, std::min(rung.laps[0].marks.back().ms, rung.laps[1].marks.back().ms));
  }

  void everySearchRungFindsTheReferencesWinners() {
    Rig rig;
    const Race race = raceOf(rig, Contest::Search, vectors({{"samples", 100}}));
    QCOMPARE(titlesOn(Backend::Cpu, race).contains("fused, one core"), threadCount() > 1);
    for (const Rung& rung : race.rungs) {
      QCOMPARE(rung.difference.value(), 0.0);
      for (const TimingTable::Row& row : rung.kernels.rows())
        QVERIFY(!rung.oneThread || row.shape.threads == 1);
    }
  }

  void aTourRaceKeepsToursOfTheLengthsItShows() {
    Rig rig;
    const Race race = raceOf(rig, Contest::Tours, cities(300));
    QCOMPARE(titlesOn(Backend::Cpu, race).join(' '), "textbook anneal cells hybrid");
    for (const Rung& rung : race.rungs) {
      QVERIFY2(rung.ran(), rung.unavailable.c_str());
      for (const Frame& frame : rung.frames) QVERIFY(isPermutation(*frame.order, 300));
      const double length = race.problem->length(*rung.frames.back().order);
      KS_VERIFY_NEAR(rung.laps.front().quality.value(), length, 1e-6 * length);
    }
  }

  void aRaceCanBeStopped() {
    std::stop_source stop;
    Ledger ledger;
    {
      Context context(devices().cpu, ledger, stop.get_token());
      RaceRunner runner(context, Contest::Filtering, audio(6000), rules());
      QVERIFY(runner.step());
      stop.request_stop();
      QVERIFY_THROWS_EXCEPTION(Cancelled, runner.step());
    }
    QCOMPARE(ledger.liveBytes(), 0U);
  }

  void everyKnobCanBeSwept() {
    for (const Subject& subject :
         {cities(120, {{"seconds", 0.005}}), audio(2048), vectors({{"epochs", 1}})}) {
      for (const Knob* knob : knobsFor(subject.contest())) {
        const std::string_view name = knob->parameter->name;
        const std::vector<double> values{knob->values[1], knob->values[0]};
        const Sweep sweep =
            sweepOf(subject, name, name == "prototypes" || name == "frames" ? std::vector<double>() : values);
        QVERIFY2(sweep.races.size() >= 2 && std::ranges::is_sorted(sweep.values), name.data());
        for (const Race& race : sweep.races) {
          for (const Rung& rung : race.rungs) {
            QVERIFY2(rung.ran(), rung.unavailable.c_str());
            for (const Measure measure : measuresOf(knob->contest))
              QVERIFY(measured(rung, measure).has_value());
          }
        }
      }
    }
  }

  void aSweepChangesTheJobAndKeepsWithinTheInput() {
    const Sweep sweep = sweepOf(cities(120), "cities", {});
    QCOMPARE(sweep.values, (std::vector<double>{25, 100, 120}));
    QVERIFY(sweep.races.front().job.starts_with("25 cities"));
    QVERIFY_THROWS_EXCEPTION(UsageError, sweepOf(cities(120), "cities", {121}));

    const Sweep threads = sweepOf(cities(50), "threads", {8, 128});
    for (const Rung& rung : threads.races.back().rungs) {
      if (rung.device.backend == Backend::Cpu) continue;
      QVERIFY(std::ranges::count(rung.kernels.rows(), 128,
                                 [](const auto& row) { return row.shape.threads; }) > 0);
    }
  }

  void theCrossoverLiesWhereTheLinesCross() {
    Sweep sweep{knobsFor(Contest::Filtering).front(), {10, 100, 1000}};
    for (const double taps : sweep.values) {
      sweep.races.push_back({Contest::Filtering});
      sweep.races.back().rungs = {madeUp("scalar", {8 * taps}), madeUp("vector", {taps}),
                                  madeUp("fft", {40})};
      score(sweep.races.back());
    }
    const std::vector<Crossover> crossovers = crossoversOf(sweep);
    QCOMPARE(crossovers.size(), 1U);
    QCOMPARE(crossovers[0].winner, 2);
    QCOMPARE(crossovers[0].loser, 1);
    KS_VERIFY_NEAR(crossovers[0].value, 40, 1e-9);
    QVERIFY(!crossovers[0].fromTheStart);

    sweep.values.erase(sweep.values.begin());
    sweep.races.erase(sweep.races.begin());
    QVERIFY(crossoversOf(sweep).at(0).fromTheStart);
    QCOMPARE(crossoversOf(sweep).at(0).value, 100.0);
  }

  void aReadingListsTheLedgerByKind() {
    Rig rig;
    const HostBuffer<float> buffer(rig.context, "some floats", 1000);
    const MemoryReading reading = readMemory(rig.ledger);
    QCOMPARE(reading.buffers.at(0).name, "some floats");
    QCOMPARE(reading.bytesOf(Memory::Host), 4000U);
    QCOMPARE(reading.bytesOf(Memory::Device), 0U);
    QCOMPARE(rig.context.allocations(), 1);
  }
};

KS_GUILESS_SUITE(TestLab)
#include "test_lab.moc"
