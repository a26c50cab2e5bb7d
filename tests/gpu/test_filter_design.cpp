#include "gpu/filter/bank_plotter.h"
#include "gpu/filter/design.h"
#include "gpu/filter/reference.h"
#include "gpu/filter/samples.h"
#include "gpu/filter/spectrum.h"
#include "tests/support/analysed.h"

using namespace ks;
using namespace ks::filter;
using namespace ks::test;

namespace {

const double kPi = std::acos(-1.0);

double valueAt(const Curve& curve, double hertz) {
  return curve.decibels.at(std::lower_bound(curve.hertz.begin(), curve.hertz.end(), hertz) -
                           curve.hertz.begin());
}

Curve spectrumOf(const Signal& signal) {
  Rig rig;
  return smoothSpectrum(welchSpectrum(rig.context, signal, {0, signal.frames()}));
}

}  // namespace

class TestFilterDesign : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theClassicBankIsAsDefined() {
    const Bank bank = designClassicBank(48000);
    const std::vector halves{29000, 25000, 12500, 6250, 3125, 1600, 1600, 1600, 1600, 1600};
    QCOMPARE(bank.size(), 10);
    QCOMPARE(bank.totalTaps(), 167760.0);
    QVERIFY(bank.notes.empty());
    for (int index = 0; index < bank.size(); ++index) {
      const Band& band = bank.bands[index];
      QCOMPARE(band.half(), halves[index]);
      QCOMPARE(band.lowHz, 20.0 * (1 << index));
      QCOMPARE(band.highHz, 2 * band.lowHz);
      QVERIFY(std::equal(band.taps.begin(), band.taps.end(), band.taps.rbegin()));
    }
    const Band& lowest = bank.bands.front();
    QCOMPARE(lowest.taps[29000], 1.0 / 1200);
    QCOMPARE(lowest.taps[29000 + 600], -1 / (600 * kPi));  // sin(π) - sin(π/2)
  }

  void lengthsScaleWithTheRate() {
    QCOMPARE(designClassicBank(44100).bands.front().half(), 26644);
    QCOMPARE(designClassicBank(192000).bands.front().half(), 116000);
  }

  void bandsEndAtTheNyquistFrequency() {
    const Bank bank = designClassicBank(8000);
    QCOMPARE(bank.size(), 8);
    QCOMPARE(bank.bands.back().highHz, 4000.0);
    QCOMPARE(bank.notes.size(), 2UL);
    QCOMPARE(designClassicBank(32000).notes.size(), 1UL);
    KS_VERIFY_CONTAINS(errorOf([] { designClassicBank(40); }), "Nyquist");
  }

  /// The engines are measured against the reference, and the reference against the definition.
  void theReferenceIsTheDefinition() {
    const Bank bank = designClassicBank(2000);
    const Signal signal = noise(2000, 1, 1500);
    Rig rig;
    Reference reference(rig.context, bank);
    for (const std::int64_t first : {0, 700, 1450}) {
      reference.run(signal.channels[0], {first, 50});
      for (int band = 0; band < bank.size(); ++band) {
        for (std::int64_t frame = 0; frame < 50; ++frame) {
          const Band& design = bank.bands[band];
          double sum = 0;
          for (std::int64_t source = 0; source < signal.frames(); ++source) {
            const std::int64_t n = source - first - frame;
            if (std::abs(n) <= design.half())
              sum += design.taps[design.half() + n] * signal.channels[0][source];
          }
          KS_VERIFY_NEAR(reference.output(band)[frame], sum, 1e-13);
        }
      }
    }
  }

  void responsesPassTheirOwnOctave() {
    const BankPicture picture = BankPlotter().plot({.spec = bankNamed("classic").value()});
    QCOMPARE(std::ssize(picture.bands), 10);
    for (const auto& band : picture.bands) {
      const Curve& response = band->gain;
      const double centre = band->band.centreHz;
      KS_VERIFY_NEAR(valueAt(response, centre), 0, 0.25);
      KS_VERIFY_NEAR(*std::max_element(response.decibels.begin(), response.decibels.end()), 0.75,
                     0.1);  // Gibbs
      QVERIFY(valueAt(response, centre / 2) < -30);
    }
  }

  void aToneReadsItsOwnLevelInTheSpectrum() {
    Signal signal = noise(48000, 1, 48000);
    for (int frame = 0; float& sample : signal.channels[0])
      sample = static_cast<float>(0.5 * std::sin(2 * kPi * frame++ / 48));
    const Curve spectrum = spectrumOf(signal);
    KS_VERIFY_NEAR(analysed(signal).rmsDb(), -9.03, 0.01);
    KS_VERIFY_NEAR(valueAt(spectrum, 1000), -9.03, 0.05);
    QVERIFY(valueAt(spectrum, 2000) < -90);
  }

  void pinkNoiseIsLevelAcrossOctaves() {
    const Curve spectrum = spectrumOf(makeSample("pink"));
    for (const double hertz : {100, 400, 6400})
      KS_VERIFY_NEAR(valueAt(spectrum, hertz), valueAt(spectrum, 1600), 2);
  }

  void theExcerptIsTheLoudestSecond() {
    Signal signal = noise(1000, 2, 8000);
    for (int frame = 5000; frame < 6000; ++frame) signal.channels[1][frame] = 3;
    QCOMPARE(analysed(signal).excerpt.first, 5000);
    QCOMPARE(analysed(signal).excerpt.count, 1000);
    KS_VERIFY_NEAR(static_cast<double>(analysed(makeSample("impulse")).excerpt.first), 24000, 50);
    QCOMPARE(analysed(noise(48000, 1, 1)).excerpt.count, 1);
  }

  void samplesAreAudibleAndBelowFullScale() {
    for (const SampleInfo& sample : samples()) {
      const Signal signal = makeSample(sample.name);
      for (const auto& channel : signal.channels) {
        const Bin all = summarise(channel);
        QVERIFY2(all.high > 0.3 && all.high <= 1 && all.low >= -1, signal.name.c_str());
      }
    }
  }
};

KS_GUILESS_SUITE(TestFilterDesign)
#include "test_filter_design.moc"
