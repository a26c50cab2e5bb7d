// Every filter method, on every device, passes the same checks against the double-precision reference.

#include "gpu/filter/analysis.h"
#include "gpu/filter/design.h"
#include "gpu/filter/impulse_probe.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::filter;
using namespace ks::test;

namespace {

const Method<EngineFactory>& method() {
  QFETCH_GLOBAL(const int, row);
  return methods()[row];
}

double tolerance() {
  return method().info.traits.transforms ? 2e-6 : 5e-5;
}

/// These would take minutes over the longest inputs. Under the sanitizers, so would any direct sum.
bool isSlow() {
  if (kSanitized) return !method().info.traits.transforms;
  return method().info.traits.reference || method().info.name == "scalar";
}

struct FilterCase {
  FilterCase(const Signal& signal, const Overview& overview, Analysis::Options options)
      : rig(method().info.backend),
        analysis(rig.context, signal, std::make_shared<Overview>(overview), *method().make,
                 std::move(options)) {}
  FilterCase(const Signal& signal, Analysis::Options options)
      : rig(method().info.backend),
        analysis(rig.context, signal,
                 std::make_shared<Overview>(planOverview(signal, designClassicBank(signal.sampleRate))),
                 *method().make, std::move(options)) {}

  const Snapshot& finish() {
    while (!analysis.finished()) {
      rig.context.clearTimings();
      analysis.step();
    }
    return analysis.snapshot();
  }

  Rig rig;
  Analysis analysis;
};

struct Bands {
  std::vector<std::vector<float>> samples;  ///< interleaved
  Snapshot snapshot;
};

Bands runBands(const Signal& signal, const Overview& overview, std::int64_t chunkFrames) {
  std::vector<std::vector<float>> samples(overview.bank.size());
  const auto write = [&samples](int band, std::span<const float> frames) {
    samples[band].insert(samples[band].end(), frames.begin(), frames.end());
  };
  FilterCase job(signal, overview,
                 {.mix = Mix{std::vector(samples.size(), 1.0), {}, write}, .chunkFrames = chunkFrames});
  const Snapshot& snapshot = job.finish();
  return {std::move(samples), snapshot};
}

/// Taps with no symmetry and no quiet frequencies.
Band randomBand(int half) {
  const Signal taps = noise(1, 1, 2 * half + 1);
  Band band;
  for (const float tap : taps.channels[0]) band.taps.push_back(tap / std::sqrt(8.0 * half + 4));
  return band;
}

/// The same audio as a stream, which fails from frame `end` on.
Signal streamOf(const Signal& signal, std::int64_t end = kMaxFrames) {
  struct Reader : FrameReader {
    Reader(Signal whole, std::int64_t failing) : signal(std::move(whole)), end(failing) {}
    void read(Range range, float* rows, std::int64_t stride) override {
      if (range.end() > end) throw Error("the file has gone");
      SignalReader(signal).read(range, rows, stride);
    }
    Signal signal;
    std::int64_t end;
  };
  return {signal.name, signal.sampleRate, std::vector<std::vector<float>>(signal.channels.size()),
          Stream{signal.frames(), [=] { return std::make_unique<Reader>(signal, end); }}};
}

/// Compares the start and the end of every chunk, and places in between, in every band.
void compareWithReference(const Signal& signal, std::int64_t chunkFrames) {
  const Bank bank = designClassicBank(signal.sampleRate);
  Rig rig(method().info.backend);
  const auto engine = method().make(rig.context, bank, {signal.frames(), chunkFrames});
  Reference reference(rig.context, bank);
  std::vector<float> ours;
  for (std::int64_t first = 0; first < signal.frames(); first += engine->chunkFrames()) {
    const Range chunk = Range{first, engine->chunkFrames()}.overlap({0, signal.frames()});
    engine->feed({signal.channels[0], chunk});
    engine->filter();
    ours.resize(std::min<std::int64_t>(64, chunk.count));
    for (int place = 0; place <= 6; ++place) {
      const std::int64_t offset = (chunk.count - std::ssize(ours)) * place / 6;
      reference.run(signal.channels[0], {first + offset, std::ssize(ours)});
      for (int band = 0; band < bank.size(); ++band) {
        engine->read(band, offset, ours);
        for (std::size_t frame = 0; frame < ours.size(); ++frame) {
          KS_VERIFY_NEAR(double{ours[frame]}, reference.output(band)[frame], tolerance());
        }
      }
    }
  }
}

}  // namespace

class TestFilterEngines : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() { addMethodRows(infosOf(methods())); }
  void init() { KS_SKIP_WITHOUT(method().info.backend); }

  /// Light enough to run under compute-sanitizer.
  void everySampleMatchesAcrossChunks() {
    const Signal signal = noise(700, 2, 17'011);
    const Bank bank = designClassicBank(signal.sampleRate);
    const std::vector<double> gains{1, -0.5, 0.25, 0, 1};
    std::vector<float> mix;
    const auto write = [&mix](std::span<const float> frames) {
      mix.insert(mix.end(), frames.begin(), frames.end());
    };
    FilterCase job(signal, {.mix = Mix{gains, write}, .chunkFrames = 3000});
    const Snapshot& snapshot = job.finish();
    QCOMPARE(std::ssize(mix), 2 * signal.frames());

    Reference reference(job.rig.context, bank);
    std::vector<double> energies(bank.size());
    std::vector waveforms(bank.size(), std::vector<Extent>(snapshot.overview->bins()));
    for (int channel = 0; channel < 2; ++channel) {
      for (std::int64_t frame = 0; frame < signal.frames(); ++frame) {
        const std::int64_t offset = frame % reference.chunkFrames();
        if (offset == 0) reference.run(signal.channels[channel], {frame, reference.chunkFrames()});
        double sum = 0;
        for (int band = 0; band < bank.size(); ++band) {
          const double exact = reference.output(band)[offset];
          sum += gains[band] * exact;
          energies[band] += exact * exact;
          waveforms[band][frame / snapshot.overview->binFrames].include(static_cast<float>(exact),
                                                                        static_cast<float>(exact));
        }
        KS_VERIFY_NEAR(double{mix[2 * frame + channel]}, sum, tolerance());
      }
    }
    for (int band = 0; band < bank.size(); ++band) {
      KS_VERIFY_NEAR(snapshot.bands[band].levelDb,
                     powerToDb(energies[band] / static_cast<double>(mix.size())), 1e-4);
      for (std::size_t bin = 0; bin < waveforms[band].size(); ++bin) {
        KS_VERIFY_NEAR(double{snapshot.bands[band].waveform[bin].low}, waveforms[band][bin].low, tolerance());
        KS_VERIFY_NEAR(double{snapshot.bands[band].waveform[bin].high}, waveforms[band][bin].high,
                       tolerance());
      }
    }
  }

  /// Every kind of piece, in several tiers, with a pair of channels and a lone one. It also suits
  /// compute-sanitizer.
  void anyTapsMatchInEveryChannelAndBin() {
    const Signal signal = noise(48000, 3, isSlow() ? 3000 : 41'003);
    Bank bank = designClassicBank(48000);
    bank.bands = {bank.bands[2], randomBand(6500), bank.bands[9], randomBand(700), randomBand(1),
                  randomBand(0), randomBand(30),   bank.bands[9], randomBand(2)};
    const Overview overview = planOverview(signal, bank, {.bins = static_cast<int>(signal.frames() / 400)});
    QCOMPARE(overview.binFrames, 512);
    const Bands ours = runBands(signal, overview, 9000);

    Rig rig;
    Reference reference(rig.context, bank);
    for (int channel = 0; channel < 3; ++channel) {
      for (std::int64_t first = 0; first + 64 <= signal.frames(); first += 587) {
        reference.run(signal.channels[channel], {first, 64});
        for (int band = 0; band < bank.size(); ++band) {
          for (int frame = 0; frame < 64; ++frame) {
            KS_VERIFY_NEAR(double{ours.samples[band][3 * (first + frame) + channel]},
                           reference.output(band)[frame], tolerance());
          }
        }
      }
    }
    for (int band = 0; band < bank.size(); ++band) {
      const BandResult& result = ours.snapshot.bands[band];
      const std::span<const float> samples = ours.samples[band];
      for (std::int64_t bin = 0; bin < overview.bins(); ++bin) {
        const Range part = Range{bin * 3 * 512, std::int64_t{3} * 512}.overlap({0, std::ssize(samples)});
        const Bin exact = summarise(samples.subspan(part.first, part.count));
        QVERIFY(result.waveform[bin].low == exact.low && result.waveform[bin].high == exact.high);
        KS_VERIFY_NEAR(result.power[bin] * static_cast<double>(part.count) / exact.energy, 1, 1e-5);
      }
      const Bin whole = summarise(samples);
      KS_VERIFY_NEAR(result.peakDb, 20 * std::log10(std::max(-whole.low, whole.high)), 1e-4);
    }

    // A run that stores no samples finds the same levels.
    const Snapshot levels = FilterCase(signal, overview, {}).finish();
    for (int band = 0; band < bank.size(); ++band)
      KS_VERIFY_NEAR(levels.bands[band].levelDb, ours.snapshot.bands[band].levelDb, 1e-5);
  }

  /// For `fused`: pieces of every kind half a hop apart, more bands than one launch takes, and pieces a whole
  /// hop apart. It also suits compute-sanitizer.
  void everyShapeOfTierMatches() {
    const Signal signal = noise(48000, 3, isSlow() ? 600 : 31'001);
    Bank many = designAnalyser(bankNamed("octave").value(), 48000);
    const Bank classic = designClassicBank(48000);
    many.bands.insert(many.bands.end(), classic.bands.begin() + 1, classic.bands.begin() + 6);
    many.bands.push_back(randomBand(2000));
    Bank crowd{.sampleRate = 48000};
    while (crowd.size() < 70) crowd.bands.push_back(randomBand(crowd.size()));
    for (const Bank& bank : {many, crowd, Bank{.sampleRate = 48000, .bands = {classic.bands[2]}}}) {
      const Bands ours = runBands(signal, planOverview(signal, bank), 11'000);
      Rig rig;
      Reference reference(rig.context, bank);
      for (int channel = 0; channel < 3; ++channel) {
        for (std::int64_t first = 0; first + 16 <= signal.frames(); first += 1213) {
          reference.run(signal.channels[channel], {first, 16});
          for (int band = 0; band < bank.size(); ++band) {
            for (int frame = 0; frame < 16; ++frame) {
              KS_VERIFY_NEAR(double{ours.samples[band][3 * (first + frame) + channel]},
                             reference.output(band)[frame], tolerance());
            }
          }
        }
      }
    }
  }

  void neitherChunksNorStreamingNorARangeChangeTheResult() {
    const Signal signal = noise(8000, 3, isSlow() ? 5000 : 90'001);
    const Bank bank = designClassicBank(signal.sampleRate);
    const Overview overview = planOverview(signal, bank, {.bins = 50});
    const Bands whole = runBands(signal, overview, signal.frames());
    const auto verifyPartOfWhole = [&](const Bands& other, std::int64_t first, double allowed) {
      for (int band = 0; band < bank.size(); ++band) {
        QCOMPARE(std::ssize(other.samples[band]), 3 * other.snapshot.overview->frames);
        QVERIFY(std::equal(other.samples[band].begin(), other.samples[band].end(),
                           &whole.samples[band][3 * first],
                           [allowed](float a, float b) { return std::abs(a - b) <= allowed; }));
      }
    };
    for (const Signal& source : {signal, streamOf(signal)}) {
      for (const std::int64_t chunk : {2000, 17'000}) {
        const Bands chunked = runBands(source, overview, chunk);
        verifyPartOfWhole(chunked, 0, method().info.traits.libraryFft ? tolerance() : 0);
        KS_VERIFY_NEAR(chunked.snapshot.input.levelDb, whole.snapshot.input.levelDb, 1e-9);
        for (int band = 0; band < bank.size(); ++band)
          KS_VERIFY_NEAR(chunked.snapshot.bands[band].levelDb, whole.snapshot.bands[band].levelDb, 1e-5);
      }
      const Range range{signal.frames() / 3 + 1, signal.frames() / 2};
      verifyPartOfWhole(runBands(source, planOverview(signal, bank, {range}), 7000), range.first,
                        tolerance());
    }
  }

  void aStreamIsCheckedAtItsLoudest() {
    Signal signal = noise(3000, 2, 30'000);
    for (int frame = 21'000; frame < 24'000; ++frame) signal.channels[1][frame] *= 2;
    const Signal stream = streamOf(signal);
    const Overview overview = planOverview(stream, designClassicBank(3000), {Range{1000, 28'000}});
    const Snapshot snapshot = FilterCase(stream, overview, {.check = true, .chunkFrames = 2000}).finish();
    QVERIFY(std::abs(snapshot.excerpt.first - 21'000) < 30 && snapshot.excerpt.count == 3000);
    for (const BandResult& band : snapshot.bands) {
      const double largest = band.comparison.value().largestDifference;
      QVERIFY(largest > 0 && largest <= tolerance());
    }
  }

  void aStreamThatFailsEndsTheRunAndFreesEverything() {
    const Signal stream = streamOf(noise(1000, 2, 60'000), 45'000);
    Rig rig(method().info.backend);
    const QString message = errorOf([&] {
      Analysis analysis(rig.context, stream,
                        std::make_shared<Overview>(planOverview(stream, designClassicBank(1000))),
                        *method().make, {.chunkFrames = 4000});
      while (!analysis.finished()) analysis.step();
    });
    QCOMPARE(message, "the file has gone");
    QVERIFY(rig.ledger.entries().empty());
  }

  void theProbeMeasuresTheTaps() {
    const Bank bank{.sampleRate = 8000,
                    .bands = {randomBand(5000), designClassicBank(8000).bands[3], randomBand(3)}};
    Rig rig(method().info.backend);
    ImpulseProbe probe(rig.context, bank, *method().make);
    while (!probe.finished()) probe.step();
    const Bank measured = probe.takeResult();
    for (int band = 0; band < bank.size(); ++band) {
      QVERIFY(measured.bands[band].taps != bank.bands[band].taps);
      for (std::size_t tap = 0; tap < bank.bands[band].taps.size(); ++tap)
        KS_VERIFY_NEAR(measured.bands[band].taps.at(tap), bank.bands[band].taps[tap], 1e-7);
    }
  }

  void matchesOnFullScaleNoise() {
    compareWithReference(noise(48000, 1, isSlow() ? 2000 : 900'001), 400'000);
  }

  /// A square wave in the lowest band makes the longest sums, with outputs above full scale.
  void matchesOnAFullScaleSquareWave() {
    Signal signal = noise(48000, 1, isSlow() ? 2000 : 150'000);
    for (int frame = 0; float& sample : signal.channels[0]) sample = frame++ / 800 % 2 == 0 ? 1 : -1;
    compareWithReference(signal, 0);
  }

  void matchesWithMoreTapsThanSixteenBitsCount() {
    compareWithReference(noise(192000, 1, isSlow() ? 500 : 250'000), 0);
  }

  void matchesOnInputShorterThanTheFilters() {
    for (const int frames : {1, 2, 96}) compareWithReference(noise(44100, 1, frames), 0);
  }

  void anImpulseComesOutAsTheTapsInPlace() {
    Signal signal{"", 4000, {std::vector<float>(6000)}};
    signal.channels[0][3000] = 1;
    const Bank bank = designClassicBank(signal.sampleRate);
    std::vector<double> gains(bank.size());
    gains[1] = 1;
    std::vector<float> out;
    FilterCase(
        signal,
        {.mix = Mix{gains, [&out](auto frames) { out.insert(out.end(), frames.begin(), frames.end()); }}})
        .finish();
    const Band& band = bank.bands[1];
    for (int frame = 0; frame < 6000; ++frame) {
      KS_VERIFY_NEAR(double{out.at(frame)},
                     std::abs(frame - 3000) <= band.half() ? band.taps[frame - 3000 + band.half()] : 0, 1e-8);
    }
  }

  void theExcerptCheckReportsTheTrueDifference() {
    const Signal signal = noise(3000, 2, 20'000);
    FilterCase job(signal, {.check = true, .chunkFrames = 1000});
    for (const BandResult& band : job.finish().bands) {
      const Comparison comparison = band.comparison.value();
      QVERIFY(comparison.largestDifference > 0 && comparison.largestDifference <= tolerance());
      QVERIFY(comparison.summedDifference > 100 * comparison.largestDifference);
      QVERIFY(comparison.summedDifference < 6000 * comparison.largestDifference);
      QVERIFY(comparison.referenceMs > 0 && band.deviceMs > 0);
    }
  }

  void steppingAllocatesNothing() {
    const Signal signal = streamOf(noise(1000, 3, 40'000));
    FilterCase job(signal, {.check = true, .chunkFrames = 5000});
    job.analysis.step();
    const std::uint64_t entered = job.rig.ledger.allocationsEver();
    const std::uint64_t news = newCalls();
    job.finish();
    QCOMPARE(newCalls(), news);
    QCOMPARE(job.rig.ledger.allocationsEver(), entered);
  }
};

KS_GUILESS_SUITE(TestFilterEngines)
#include "test_filter_engines.moc"
