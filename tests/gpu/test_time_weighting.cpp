// The Fast and Slow levels, against IEC 61672-1 and against arithmetic.

#include "gpu/filter/signal_views.h"
#include "tests/support/analysed.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::filter;
using namespace ks::test;

namespace {

constexpr double kHalfScaleSineDb = -9.0309;

Snapshot metered(const Signal& signal, Analysis::Options options = {}, std::optional<Range> range = {}) {
  const Bank bank{"all", signal.sampleRate, {{.highHz = signal.sampleRate / 2.0, .taps = {1}}}};
  const auto plan = std::make_shared<const Overview>(planOverview(signal, bank, {range}));
  if (!options.history) options.history = HistoryMeter::Options();
  Rig rig;
  Analysis analysis(rig.context, signal, plan, *methods()[placeRun({}, {devices().cpu}).row].make, options);
  while (!analysis.filtered()) analysis.step();
  return analysis.snapshot();
}

MeterReading readingOf(const Signal& signal, Weighting weighting = Weighting::Z) {
  return metered(signal, {.weighting = weighting}).history->of({}).whole;
}

void scaleStretch(Signal& signal, double from, double to, float gain) {
  for (auto frame = std::lround(from * signal.sampleRate); frame < std::lround(to * signal.sampleRate);
       ++frame)
    signal.channels[0][frame] *= gain;
}

std::vector<double> numbersOf(const LevelHistory& history) {
  std::vector<double> numbers;
  for (MeterLog log : history.logs) {
    log.intervals.push_back(log.whole);
    for (const MeterReading& reading : log.intervals) {
      numbers.insert(numbers.end(), {static_cast<double>(reading.range.end()), reading.leqDb});
      for (const LevelStatistics& each : reading.statistics)
        numbers.insert(numbers.end(), {each.maxDb, each.l10Db, each.l50Db, each.l90Db});
    }
  }
  for (const std::vector<Extent>& curve : history.curves)
    for (const Extent point : curve) numbers.insert(numbers.end(), {point.low, point.high});
  return numbers;
}

}  // namespace

class TestTimeWeighting : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void toneBursts_data() {
    QTest::addColumn<int>("rate");
    QTest::addColumn<Weighting>("weighting");
    for (const int rate : {16000, 44100, 48000, 96000}) {
      QTest::addRow("Z, %d", rate) << rate << Weighting::Z;
      QTest::addRow("A, %d", rate) << rate << Weighting::A;
      QTest::addRow("C, %d", rate) << rate << Weighting::C;
    }
  }

  /// The narrowest class 1 limits of the standard's table 4 are ±0.5 dB, so these bounds lie within them all.
  /// A burst of a few cycles has a wide spectrum, which the weighting changes.
  void toneBursts() {
    QFETCH(const int, rate);
    QFETCH(const Weighting, weighting);
    const Signal steady = *tone(rate, 1, 1, 4000);
    const double steadyDb = readingOf(steady, weighting).leqDb;
    for (const double ms : {1000.0, 500.0, 200.0, 100.0, 50.0, 20.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.25}) {
      const double seconds = ms / 1000;
      const double tolerance = ms >= 2 || weighting == Weighting::Z ? 0.1 : 0.4;
      Signal burst{"burst", rate, {std::vector<float>(std::size_t{2} * rate)}};
      std::copy_n(steady.channels[0].begin(), std::lround(seconds * rate), &burst.channels[0][rate / 2 + 7]);
      const MeterReading reading = readingOf(burst, weighting);
      const auto reference = [seconds](double tau) { return 10 * std::log10(1 - std::exp(-seconds / tau)); };
      KS_VERIFY_NEAR(reading.statistics[kFast].maxDb - steadyDb, reference(0.125), tolerance);
      KS_VERIFY_NEAR(reading.statistics[kSlow].maxDb - steadyDb, reference(1), tolerance);
      const double exposureDb = reading.leqDb + 10 * std::log10(burst.seconds());
      KS_VERIFY_NEAR(exposureDb - steadyDb, 10 * std::log10(seconds), tolerance);
    }
  }

  void levelsDecayAtTheStandardsRates() {
    Signal signal = *tone(44100, 1, 4, 4000);
    scaleStretch(signal, 2, 4, 0);
    const auto history = metered(signal).history;
    QCOMPARE(history->pointFrames, 441);
    for (const auto& [speed, perSecond] : {std::pair(kFast, 34.744), {kSlow, 4.343}}) {
      KS_VERIFY_NEAR(history->curves[speed][199].low, kHalfScaleSineDb, 0.01);
      KS_VERIFY_NEAR(history->curves[speed][299].low, kHalfScaleSineDb - perSecond, 0.01);
      KS_VERIFY_NEAR(history->curves[speed][399].low, kHalfScaleSineDb - 2 * perSecond, 0.01);
    }
  }

  void aShortSteadySoundReadsItsLevelThroughout() {
    for (const double seconds : {0.004, 0.3, 2.0}) {
      for (const LevelStatistics& each : readingOf(*tone(48000, 1, seconds)).statistics) {
        for (const double level : {each.maxDb, each.l10Db, each.l50Db, each.l90Db})
          KS_VERIFY_NEAR(level, kHalfScaleSineDb, 0.01);
      }
    }
  }

  void aBangAtTheStartCountsOnce() {
    Signal signal = *tone(48000, 1, 2, 4000);
    scaleStretch(signal, 0.2, 2, 0);
    const MeterReading reading = readingOf(signal);
    KS_VERIFY_NEAR(reading.statistics[kFast].maxDb, kHalfScaleSineDb - 0.98, 0.01);
    KS_VERIFY_NEAR(reading.statistics[kSlow].maxDb, kHalfScaleSineDb - 7.42, 0.01);
  }

  void percentilesOfTwoLevels() {
    for (const double loudShare : {0.05, 0.3, 0.7, 0.95}) {
      Signal signal = *tone(8000, 1, 200);
      scaleStretch(signal, 0, 200 * (1 - loudShare), 0.1F);
      const auto expected = [&](double share) { return kHalfScaleSineDb - (loudShare > share ? 0 : 20); };
      for (const LevelStatistics& each : readingOf(signal).statistics) {
        KS_VERIFY_NEAR(each.maxDb, kHalfScaleSineDb, 0.01);
        KS_VERIFY_NEAR(each.l10Db, expected(0.1), 0.01);
        KS_VERIFY_NEAR(each.l50Db, expected(0.5), 0.01);
        KS_VERIFY_NEAR(each.l90Db, expected(0.9), 0.01);
      }
    }
  }

  /// A bilinear filter would be several decibels low here.
  void theWeightingHoldsNearTheNyquistFrequency() {
    for (const auto& [rate, hertz, decibels] :
         {std::tuple(44100, 15848.9, -6.6), {48000, 19952.6, -9.3}, {22050, 10000.0, -2.5}}) {
      KS_VERIFY_NEAR(readingOf(*tone(rate, 1, 2, hertz), Weighting::A).statistics[kFast].l50Db,
                     kHalfScaleSineDb + decibels, 0.05);
    }
  }

  void leqIsThatOfTheAnalysis() {
    Signal signal = noise(22050, 3, 90000);
    for (float& sample : signal.channels[1]) sample = sample / 10 + 0.25F;
    for (const Weighting weighting : {Weighting::Z, Weighting::A, Weighting::C}) {
      const Range range{12345, 60001};
      const Snapshot snapshot =
          metered(signal, {.weighting = weighting, .offsets = findOffsets(signal, range)}, range);
      QVERIFY(snapshot.channels[1].offset > 0.2);
      for (const std::optional<int> channel : {std::optional<int>(), {0}, {1}, {2}})
        KS_VERIFY_NEAR(snapshot.history->of(channel).whole.leqDb, snapshot.levels(channel).total.leqDb, 1e-4);
    }
  }

  void chunksAndStreamingChangeNothing() {
    const Signal signal = noise(11025, 2, 40000);
    for (const Weighting weighting : {Weighting::Z, Weighting::A}) {
      const auto numbers = [&](const Signal& source, std::int64_t chunk) {
        return numbersOf(
            *metered(source, {.chunkFrames = chunk, .weighting = weighting, .history = {{.intervalMs = 250}}})
                 .history);
      };
      const std::vector<double> expected = numbers(signal, 0);
      for (const std::int64_t chunk : {1, 5000, 17001}) {
        const std::vector<double> found = numbers(inSilence(signal, 0, signal.frames()), chunk);
        QCOMPARE(found.size(), expected.size());
        for (std::size_t at = 0; at < found.size(); ++at) KS_VERIFY_NEAR(found[at], expected[at], 0.0101);
      }
    }
  }

  void intervalsDoNotDriftAndTheLastIsPartial() {
    Signal signal = *tone(44100, 1, 10.05);
    scaleStretch(signal, 10, 10.05, 0.1F);
    const auto history = metered(signal, {.history = {{.intervalMs = 125}}}).history;
    const std::vector<MeterReading>& intervals = history->of({}).intervals;
    QCOMPARE(intervals.size(), 81);
    QVERIFY(intervals[0].range == (Range{0, 5512}) && intervals[1].range == (Range{5512, 5513}));
    QVERIFY(intervals.back().range == (Range{441000, 2205}));
    KS_VERIFY_NEAR(intervals[79].leqDb, kHalfScaleSineDb, 0.01);
    KS_VERIFY_NEAR(intervals.back().leqDb, kHalfScaleSineDb - 20, 0.01);
    KS_VERIFY_NEAR(intervals.back().statistics[kSlow].maxDb, kHalfScaleSineDb, 0.01);  // the detector runs on
  }

  void anyRateAndLengthHasAWholeCurve() {
    for (const int rate : {1, 7, 333, 1001, 768000}) {
      for (const std::int64_t frames : {1, 11, 7681, 200003}) {
        const Signal signal{"flat", rate, {std::vector(frames, 0.1F)}};
        const auto history = metered(signal).history;
        QCOMPARE(std::ssize(history->curves[kSlow]), divideUp(frames, history->pointFrames));
        QVERIFY(history->curves[kSlow].size() <= 16384);
        KS_VERIFY_NEAR(history->of(0).whole.statistics[kFast].l90Db, -20, 1e-3);
      }
    }
  }

  void tooManyIntervalsAreRefusedBeforeTheWork() {
    const Signal day = inSilence(*tone(8000, 1, 1), 0, std::int64_t{8000} * 86400);
    KS_VERIFY_CONTAINS(errorOf([&] { metered(day, {.history = {{.intervalMs = 10}}}); }), "8640000 rows");
  }

  void workingAsideChangesNothing() {
    const Signal signal = noise(8000, 2, 20'000);
    const auto numbersWith = [&](bool aside) {
      return numbersOf(*metered(signal, {.chunkFrames = 3000,
                                         .weighting = Weighting::A,
                                         .history = HistoryMeter::Options{500, {}, aside}})
                            .history);
    };
    QCOMPARE(numbersWith(true), numbersWith(false));
  }
};

KS_GUILESS_SUITE(TestTimeWeighting)
#include "test_time_weighting.moc"
