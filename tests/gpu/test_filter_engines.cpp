// Every filter method, on every device, passes the same checks against the double-precision reference.

#include "gpu/filter/analysis.h"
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
  return method().info.name == "fft" ? 2e-6 : 5e-5;
}

/// The reference engine would take minutes over the longest inputs, and is the yardstick anyway.
bool isSlow() {
  return method().info.name == "reference";
}

struct Job {
  Job(const Signal& signal, Analysis::Options options)
      : rig(method().info.backend),
        analysis(rig.context, signal,
                 std::make_shared<Overview>(
                     makeOverview(rig.context, signal, designClassicBank(signal.sampleRate), false)),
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

/// Compares the start and the end of every chunk, and places in between, in every band.
void compareWithReference(const Signal& signal, std::int64_t chunkFrames) {
  const Bank bank = designClassicBank(signal.sampleRate);
  Rig rig(method().info.backend);
  const auto engine = method().make(rig.context, bank, {signal.frames(), chunkFrames});
  Reference reference(rig.context, bank);
  std::vector<float> ours;
  for (std::int64_t first = 0; first < signal.frames(); first += engine->chunkFrames()) {
    const Range chunk = Range{first, engine->chunkFrames()}.overlap({0, signal.frames()});
    engine->load(signal.channels[0], chunk);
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

  /// Light enough to run under compute-sanitizer, and it reaches every kernel.
  void everySampleMatchesAcrossChunks() {
    const Signal signal = noise(700, 2, 17'011);
    const Bank bank = designClassicBank(signal.sampleRate);
    const std::vector<double> gains{1, -0.5, 0.25, 0, 1};
    std::vector<float> mix;
    const auto write = [&mix](std::span<const float> frames) {
      mix.insert(mix.end(), frames.begin(), frames.end());
    };
    Job job(signal, {.mix = Mix{gains, write}, .chunkFrames = 3000});
    const Snapshot& snapshot = job.finish();
    QCOMPARE(std::ssize(mix), 2 * signal.frames());

    Reference reference(job.rig.context, bank);
    std::vector<double> energies(bank.size());
    std::vector waveforms(bank.size(), std::vector<Extent>(snapshot.overview->waveform.size()));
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
    Job(signal,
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
    Job job(signal, {.check = true, .chunkFrames = 1000});
    for (const BandResult& band : job.finish().bands) {
      const Comparison comparison = band.comparison.value();
      QVERIFY(comparison.largestDifference > 0 && comparison.largestDifference <= tolerance());
      QVERIFY(comparison.summedDifference > 100 * comparison.largestDifference);
      QVERIFY(comparison.summedDifference < 6000 * comparison.largestDifference);
      QVERIFY(comparison.referenceMs > 0 && band.deviceMs > 0);
    }
  }

  void steppingAllocatesNothing() {
    const Signal signal = noise(1000, 3, 40'000);
    Job job(signal, {.check = true, .chunkFrames = 5000});
    job.analysis.step();
    const std::uint64_t entered = job.rig.ledger.allocationsEver();
    const std::uint64_t news = newCalls();
    job.finish();
    QCOMPARE(newCalls(), news);
    QCOMPARE(job.rig.ledger.allocationsEver(), entered);
  }
};

QTEST_GUILESS_MAIN(TestFilterEngines)
#include "test_filter_engines.moc"
