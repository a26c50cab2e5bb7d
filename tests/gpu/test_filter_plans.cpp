// What is decided before any audio is filtered: how `fused` cuts a bank, which method `auto` takes, and the
// weighting filters. The transform of the card's kernels is also run here, a thread at a time.

#include <QScopeGuard>

#include "gpu/filter/analysis.h"
#include "gpu/filter/cpu/vector_fft.h"
#include "gpu/filter/design.h"
#include "gpu/filter/fused_plan.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "gpu/filter/weighting.h"
#include "gpu/runtime/instruction_set.h"
#include "tests/support/block_transform.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::filter;
using namespace ks::test;

namespace {

const double kTurn = 2 * std::acos(-1.0);

std::complex<double> responseAt(const Band& band, double cyclesPerSample) {
  std::complex<double> sum;
  for (int tap = -band.half(); const double value : band.taps)
    sum += value * std::polar(1.0, -kTurn * cyclesPerSample * tap++);
  return sum;
}

Bank room(int half) {
  const Signal taps = noise(1, 1, 2 * half + 1);
  return {.sampleRate = 48000, .bands = {{.taps = {taps.channels[0].begin(), taps.channels[0].end()}}}};
}

std::string_view chosen(const DeviceList& list, const Bank& bank, std::int64_t frames,
                        const char* method = "auto") {
  return methods()[placeRun({{}, method}, list, bank, frames, 2).row].info.name;
}

}  // namespace

class TestFilterPlans : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theBlockTransformIsTheFourierTransform() {
    const Signal input = noise(1, 2, fused::kPoints);
    std::vector<std::complex<float>> points(fused::kPoints);
    for (int point = 0; point < fused::kPoints; ++point)
      points[point] = {input.channels[0][point], input.channels[1][point]};
    const auto spectrum = transformAsABlock(points);
    for (int bin = 0; bin < fused::kPoints; bin += 7) {
      std::complex<double> exact;
      for (int point = 0; point < fused::kPoints; ++point)
        exact += std::complex<double>(points[point]) *
                 std::polar(1.0, -kTurn * (bin * point % fused::kPoints) / fused::kPoints);
      KS_VERIFY_NEAR(std::abs(std::complex<double>(spectrum[bin]) - exact), 0, 1e-4);  // of about 74
    }
  }

  /// The inverse of a spectrum is the conjugate of the transform of its conjugate.
  void theCpuTransformsAgreeWithItInEveryInstructionSet() {
    enum class Way { Forward, Inverse, WithGains, Narrow };
    constexpr int kPoints = fused::kPoints;
    const auto restore = qScopeGuard([] { usedInstructionSet = bestInstructionSet(); });
    Signal input = noise(1, 3, kPoints);
    Signal output = noise(1, 2, kPoints);
    Signal scratch = noise(1, 2, VectorFft::kScratchFloats);
    const auto parts = [](Signal& signal) {
      return VectorFft::Parts{signal.channels[0].data(), signal.channels[1].data()};
    };
    const std::vector<float>& gains = input.channels[2];
    Rig rig;
    const VectorFft fft(rig.context);
    for (const Way way : {Way::Forward, Way::Inverse, Way::WithGains, Way::Narrow}) {
      const float sign = way == Way::Forward ? 1 : -1;
      std::vector<std::complex<float>> points(kPoints);
      for (int point = 0; point < kPoints; ++point) {
        if (way == Way::Narrow && point >= fused::kNarrowBins && point < kPoints - fused::kNarrowBins)
          continue;
        points[point] = {input.channels[0][point], sign * input.channels[1][point]};
        if (way == Way::WithGains) points[point] *= gains[point];
      }
      const auto expected = transformAsABlock(points);
      for (int set = 0; set <= static_cast<int>(bestInstructionSet()); ++set) {
        usedInstructionSet = static_cast<InstructionSet>(set);
        for (auto& channel : output.channels) std::ranges::fill(channel, NAN);
        for (auto& channel : scratch.channels) std::ranges::fill(channel, NAN);
        if (way == Way::Forward) {
          fft.forward(parts(input), parts(scratch), parts(output));
        } else if (way == Way::Narrow) {
          fft.inverseOfNarrow(parts(input), parts(scratch), parts(output));
        } else {
          fft.inverse(parts(input), parts(scratch), parts(output),
                      way == Way::WithGains ? gains.data() : nullptr);
        }
        for (int point = 0; point < kPoints; ++point) {
          const std::complex<float> ours(output.channels[0][point], sign * output.channels[1][point]);
          KS_VERIFY_NEAR(double{std::abs(ours - expected[point])}, 0, 1e-4);
        }
      }
    }
  }

  void aSummaryTakesEverySampleInEveryInstructionSet() {
    const auto restore = qScopeGuard([] { usedInstructionSet = bestInstructionSet(); });
    const Signal input = noise(1, 1, 100);
    for (int set = 0; set <= static_cast<int>(bestInstructionSet()); ++set) {
      usedInstructionSet = static_cast<InstructionSet>(set);
      Bin exact;
      for (std::size_t count = 0; const float sample : input.channels[0]) {
        const Bin ours = summarise(std::span(input.channels[0]).first(count++));
        QVERIFY(ours.low == exact.low && ours.high == exact.high);
        KS_VERIFY_NEAR(ours.energy, exact.energy, 1e-12);
        exact.include({sample, sample, double{sample} * sample});
      }
    }
  }

  void piecesAreHalfAHopApartOnlyWhereManyBandsGain() {
    Rig rig;
    const fused::PartitionedBank classic(rig.context, designClassicBank(48000));
    QCOMPARE(classic.tiers.size(), 1U);
    QCOMPARE(classic.tiers[0].hop, 4864);
    QCOMPARE(classic.tiers[0].strides, 2);

    const fused::PartitionedBank lone(rig.context, room(29000));
    QCOMPARE(lone.tiers[0].hop, fused::kLongHop);
    QCOMPARE(lone.tiers[0].strides, 1);
  }

  void onlyTheEndsOfALowBandAreWide() {
    Rig rig;
    const fused::PartitionedBank plan(rig.context, designClassicBank(48000));
    const fused::PartitionedBand& lowest = plan.bands.front();
    QCOMPARE(lowest.wides, 1);
    QVERIFY(plan.wides[lowest.firstWide].kind == fused::WidePiece::Kind::Mirrored);
    QCOMPARE(plan.wides[lowest.firstWide].delay, 12);
    QCOMPARE(lowest.narrowReach, 11);
    QVERIFY(lowest.narrowBins > 0 && lowest.narrowBins <= fused::kNarrowBins / 2);

    const fused::PartitionedBank broad(rig.context, room(29000));
    QCOMPARE(broad.bands.front().wides, 15);
    QCOMPARE(broad.bands.front().narrowReach, -1);
  }

  /// Tones are the worst case for dropped bins, and the first one left out is the worst place. Pieces
  /// keep a multiple of 32 bins, which are 187.5 Hz.
  void droppedBinsDoNotShowOnATone() {
    for (const char* name : {"classic", "octave", "third-octave"}) {
      for (const double hertz : {30.0, 565.0, 753.0, 940.0, 1128.0, 1315.0, 1497.0, 1503.0, 2000.0}) {
        Signal tone{"", 48000, {std::vector<float>(100'000)}};
        for (int frame = 0; float& sample : tone.channels[0])
          sample = static_cast<float>(std::sin(kTurn * hertz * frame++ / 48000));
        const Bank bank = designAnalyser(bankNamed(name).value(), 48000);
        Rig rig;
        const auto engine =
            methods()[placeRun({{}, "fused"}, {devices().cpu}).row].make(rig.context, bank, {100'000});
        engine->feed({tone.channels[0], {50'000, 64}});
        engine->filter();
        Reference reference(rig.context, bank);
        reference.run(tone.channels[0], {50'000, 64});
        std::vector<float> ours(64);
        for (int band = 0; band < bank.size(); ++band) {
          engine->read(band, 0, ours);
          for (int frame = 0; frame < 64; ++frame)
            KS_VERIFY_NEAR(double{ours[frame]}, reference.output(band)[frame], 1e-6);
        }
      }
    }
  }

  void autoTakesFusedUnlessTheTapsAreLongAndBroad() {
    const DeviceList cpu{{Backend::Cpu, 0, "", 2}};
    constexpr std::int64_t kHour = std::int64_t{3600} * 48000;
    for (const char* name : {"classic", "octave", "1/6"})
      QCOMPARE(chosen(cpu, designAnalyser(bankNamed(name).value(), 48000), kHour), "fused");
    QCOMPARE(chosen(cpu, room(2000), kHour), "fused");
    QCOMPARE(chosen(cpu, room(400'000), kHour), "fft");
    QCOMPARE(chosen(cpu, room(400'000), kHour, "fused"), "fused");

    DeviceList card{cpu.cpu, {{Backend::Cuda, 0, "", 14, 1UL << 31, 65536}}};
    QCOMPARE(chosen(card, designClassicBank(48000), kHour), "fused");
    QCOMPARE(chosen(card, room(400'000), 48000), "fused");
    card.cards[0].sharedBytes = 49152;
    QVERIFY(chosen(card, designClassicBank(48000), kHour) != "fused");
  }

  /// The standard's table, at the exact frequencies behind its nominal ones.
  void theWeightingsHaveTheirTabulatedGains() {
    struct Row {
      int third;
      double a, c;
    };
    for (const auto [third, a, c] :
         {Row{-20, -70.4, -14.3}, Row{-15, -39.4, -3.0}, Row{-10, -19.1, -0.3}, Row{0, 0, 0},
          Row{4, 1.3, -0.3}, Row{10, -2.5, -4.4}, Row{13, -9.3, -11.2}}) {
      const double hertz = 1000 * std::pow(10, third / 10.0);
      for (const int rate : {44100, 96000}) {
        Rig rig;
        const auto gainOf = [&](Weighting weighting) {
          return powerToDb(
              std::norm(responseAt(weigh(rig.context, {.taps = {1}}, weighting, rate), hertz / rate)));
        };
        KS_VERIFY_NEAR(gainOf(Weighting::A), a, 0.06);
        KS_VERIFY_NEAR(gainOf(Weighting::C), c, 0.06);
      }
    }
  }

  void aWeightingHasTheNetworksPhase() {
    Rig rig;
    const Band filter = weigh(rig.context, {.taps = {1}}, Weighting::C, 48000);
    KS_VERIFY_NEAR(std::arg(responseAt(filter, 20.598997 / 48000)), kTurn / 4, 0.01);  // two poles lie there
  }

  /// A correction at the band's centre would be 5 dB out for this tone.
  void aToneIsWeightedAtItsOwnFrequency() {
    Signal tone{"", 8000, {std::vector<float>(80'000)}};
    for (int frame = 0; float& sample : tone.channels[0])
      sample = static_cast<float>(std::sin(kTurn * frame++ / 200));
    Rig rig;
    const Overview overview = planOverview(tone, designAnalyser({}, 8000), {Range{20'000, 40'000}});
    Analysis analysis(rig.context, tone, std::make_shared<Overview>(overview),
                      *methods()[placeRun({}, {devices().cpu}).row].make, {.weighting = Weighting::A});
    while (!analysis.finished()) analysis.step();
    const Snapshot& snapshot = analysis.snapshot();
    KS_VERIFY_NEAR(snapshot.input.levelDb, -3.01, 0.01);
    KS_VERIFY_NEAR(snapshot.weighted.value().input.levelDb, -3.01 - 34.54, 0.02);
    KS_VERIFY_NEAR(snapshot.weighted->input.peakDb, -34.54, 0.02);
    KS_VERIFY_NEAR(snapshot.weighted->bands[0].levelDb, snapshot.bands[0].levelDb - 34.54, 0.02);
  }
};

KS_GUILESS_SUITE(TestFilterPlans)
#include "test_filter_plans.moc"
