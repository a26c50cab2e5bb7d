#include <numeric>

#include "gpu/filter/analysis.h"
#include "gpu/filter/bank_edit.h"
#include "gpu/filter/bank_plan.h"
#include "gpu/filter/bank_plotter.h"
#include "gpu/filter/design.h"
#include "gpu/filter/imported_taps.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::filter;
using namespace ks::test;

namespace {

const double kPi = std::acos(-1.0);

BankSpec custom(std::vector<BandSpec> bands) {
  return {.kind = BankSpec::Kind::Custom, .bands = std::move(bands)};
}

/// The definition.
std::complex<double> gainOf(std::span<const double> taps, double cycles) {
  std::complex<double> sum;
  for (std::int64_t n = -std::ssize(taps) / 2; const double tap : taps)
    sum += tap * std::polar(1.0, -2 * kPi * cycles * static_cast<double>(n++));
  return sum;
}

double distanceFromImpulse(Band band) {
  band.taps[band.half()] -= 1;
  return std::accumulate(band.taps.begin(), band.taps.end(), 0.0,
                         [](double sum, double tap) { return sum + std::abs(tap); });
}

Verdict verdictOn(const Band& band, int rate) {
  return judge(band, Response(band.taps, rate)).value();
}

}  // namespace

class TestFilterBanks : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theOctaveBankHasItsCheckValues() {
    const Bank bank = designAnalyser({}, 48000);
    std::vector<int> lengths;
    QStringList labels;
    for (const Band& band : bank.bands) {
      lengths.push_back(2 * band.half() + 1);
      labels << bandLabel(band).c_str();
      QVERIFY(band.symmetric());
    }
    QCOMPARE(lengths, (std::vector{24347, 12203, 6117, 3067, 1539, 771, 387, 195, 99, 121}));
    QCOMPARE(labels.join(' '), "31.5 63 125 250 500 1k 2k 4k 8k 16k");
    QVERIFY(bank.notes.empty());
    const Band& band = bank.bands[5];
    KS_VERIFY_NEAR(band.taps[band.half()], 3.355851487368e-2, 1e-13);
    KS_VERIFY_NEAR(band.taps[band.half() + 100], -8.844725412379e-4, 1e-15);
    KS_VERIFY_NEAR(20 * std::log10(std::abs(gainOf(band.taps, band.highHz / 48000))), -3.01, 0.02);
    KS_VERIFY_NEAR(verdictOn(band, 48000).marginDb, 0.4, 0.001);
  }

  void banksHaveNames() {
    for (const char* name : {"classic", "octave", "third-octave", "1/6-octave", "1/12-octave"})
      QCOMPARE(bankNamed(name)->name(), name);
    QCOMPARE(bankNamed("1/3"), bankNamed("third-octave"));
    QVERIFY(!bankNamed("1/3.json") && !bankNamed("octaves") && !bankNamed(""));
    for (const char* name : {"1/13", "1/0", "1/", "1/99999999999"})
      KS_VERIFY_CONTAINS(errorOf([&] { bankNamed(name); }), "1/1 to 1/12");
    QCOMPARE(planBank({.fraction = 3}, 48000, Form::Analyser).bands.size(), 31UL);
    QCOMPARE(planBank({.fraction = 12}, 48000, Form::Analyser).bands.size(), 120UL);
    // Even fractions have an edge at 1 kHz.
    QCOMPARE(std::ranges::count(customise({.fraction = 6}, 48000).bands, 1000.0, &BandSpec::lowHz), 1);
  }

  void everyBandIsWithinClass1_data() {
    QTest::addColumn<int>("fraction");
    for (int fraction = 1; fraction <= kMaxFraction; ++fraction) QTest::addRow("1/%d", fraction) << fraction;
  }

  /// A band depends only on its edges over the rate. So a few banks are judged whole, and at many other rates
  /// the bands that feel the Nyquist frequency.
  void everyBandIsWithinClass1() {
    QFETCH(int, fraction);
    std::vector rates{8000,  48000, 100,   11025, 16000, 22050,  32000,
                      37800, 44056, 44100, 88200, 96000, 176400, 192000};
    for (int rate = 8001; rate < 16000; rate += rate / 37) rates.push_back(rate);
    const double edge = customise({.fraction = fraction}, 32000).bands.back().lowHz;
    for (const int above : {0, 1, 2, 5, 50, 400}) rates.push_back(static_cast<int>(2 * edge) + above);

    for (const int rate : rates) {
      std::vector<BandPlan> plans = planBank({.fraction = fraction}, rate, Form::Analyser).bands;
      const bool whole = rate == 8000 || (fraction <= 3 && (rate == 44100 || rate == 48000));
      if (!whole && plans.size() > 4) plans.erase(plans.begin(), plans.end() - 4);
      const std::vector<Band> bands = realise(plans);
      std::vector<Verdict> verdicts(bands.size());
      parallelFor(std::ssize(bands),
                  [&](std::int64_t band, int) { verdicts[band] = verdictOn(bands[band], rate); });
      for (std::size_t band = 0; band < bands.size(); ++band) {
        const Verdict& verdict = verdicts[band];
        QVERIFY2(verdict.performanceClass == 1 && verdict.marginDb > 0.39 && verdict.stopBandDb < -90,
                 qPrintable(QString("%1 Hz at %2: margin %3 dB at %4 Hz, stop band %5 dB")
                                .arg(bands[band].centreHz)
                                .arg(rate)
                                .arg(verdict.marginDb)
                                .arg(verdict.tightestHz)
                                .arg(verdict.stopBandDb)));
      }
    }
  }

  void equalisersSumToAnImpulse() {
    for (int fraction = 1; fraction <= kMaxFraction; ++fraction) {
      for (const int rate : {8000, 12345, 44100, 45000, fraction <= 3 ? 192000 : 32000}) {
        const Equaliser equaliser = designEqualiser({.fraction = fraction}, rate);
        QVERIFY(equaliser.below);
        QCOMPARE(equaliser.bandCount(),
                 std::ssize(planBank({.fraction = fraction}, rate, Form::Analyser).bands));
        KS_VERIFY_NEAR(distanceFromImpulse(mixFilter(equaliser, {})), 0, 1e-12);
      }
    }
  }

  void theMaskCanBeMissed() {
    for (const Band& band : designClassicBank(48000).bands)
      QCOMPARE(verdictOn(band, 48000).performanceClass, 0);
    // An equaliser's edges are at -6.02 dB, where the classes allow 5.3 and 5.8.
    const Verdict equaliser = verdictOn(designEqualiser({}, 48000).bank.bands[6], 48000);
    KS_VERIFY_NEAR(equaliser.marginDb, -0.72, 0.005);
    KS_VERIFY_NEAR(equaliser.class2MarginDb, -0.22, 0.005);
    Band loud = designAnalyser({}, 48000).bands[5];
    for (double& tap : loud.taps) tap *= std::pow(10, 0.5 / 20);
    QCOMPARE(verdictOn(loud, 48000).text(), "within the class 2 limits only");
    Band leaky = designAnalyser({}, 48000).bands[5];
    leaky.taps[leaky.half()] += 1e-3;
    KS_VERIFY_NEAR(verdictOn(leaky, 48000).marginDb, -10, 0.1);
    KS_VERIFY_NEAR(verdictOn(leaky, 48000).stopBandDb, -60, 0.2);

    // For a third of an octave, the breakpoint G moves to 1.29437.
    const Mask mask = maskOf(designAnalyser({.fraction = 3}, 8000).bands[17], 8000, 1).value();
    const auto point = std::ranges::find(mask.upper.decibels, -16.6) - mask.upper.decibels.begin();
    KS_VERIFY_NEAR(mask.upper.hertz[point], 1000 / 1.29437, 0.01);
  }

  void bandsEndAtTheNyquistFrequency() {
    const Bank cut = designAnalyser({}, 44100);
    QCOMPARE(cut.bands.back().highHz, 22050.0);
    QCOMPARE(cut.notes,
             (std::vector<std::string>{"The 16 kHz band is cut at the Nyquist frequency, 22050 Hz."}));
    QVERIFY(!designEqualiser({}, 44100).above);
    QCOMPARE(designAnalyser({}, 8000).size(), 8);
    KS_VERIFY_CONTAINS(designAnalyser({}, 8000).notes.back().c_str(), "from 5623 Hz up are left out");
    for (const int rate : {8000, 11025, 16000, 22050, 32000}) {
      for (const int fraction : {1, 3, 12})
        QCOMPARE(planBank({.fraction = fraction}, rate, Form::Analyser).bands.back().highHz, rate / 2.0);
    }
    KS_VERIFY_CONTAINS(errorOf([] { designAnalyser({}, 40); }), "Nyquist");
  }

  void limitsAreCheckedBeforeAnyTapIsMade() {
    QCOMPARE(errorOf([] { planBank({.fraction = 12}, kMaxSampleRate, Form::Equaliser); }), "");
    KS_VERIFY_CONTAINS(errorOf([] { designAnalyser(custom({{1, 1.001}}), 48000); }), "widen it");
    KS_VERIFY_CONTAINS(errorOf([] {
                         designAnalyser(custom({20, {.lowHz = 9, .highHz = 99, .taps = kMaxTaps}}), 8000);
                       }),
                       "in all");
    KS_VERIFY_CONTAINS(errorOf([] { designAnalyser(custom({{NAN, 100}}), 8000); }), "band 1");
    const std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, designAnalyser({}, 48000, stop.get_token()));
  }

  void gainsMuteAndSoloShapeTheMix() {
    const Equaliser equaliser = designEqualiser({}, 48000);
    const auto gainAt = [&](const Gains& gains, double hertz) {
      return gainOf(mixFilter(equaliser, gains).taps, hertz / 48000).real();
    };
    Gains gains{.bands = std::vector<Gain>(7), .below = {.mute = true}, .above = {-20}};
    gains.bands[5].decibels = 6;
    KS_VERIFY_NEAR(gainAt(gains, 1000), 1.99526, 1e-3);
    KS_VERIFY_NEAR(gainAt(gains, 8000), 1, 1e-4);
    KS_VERIFY_NEAR(gainAt(gains, 5), 0, 1e-4);
    KS_VERIFY_NEAR(gainAt(gains, 23900), 0.1, 1e-4);
    gains.bands[2].solo = true;
    KS_VERIFY_NEAR(gainAt(gains, 125), 1, 1e-3);
    KS_VERIFY_NEAR(gainAt(gains, 1000), 0, 1e-4);
    // Classic has no remainders, so a solo on one silences nothing.
    const Equaliser classic = designEqualiser(*bankNamed("classic"), 48000);
    QCOMPARE(classic.factors({.below = {.solo = true}}), std::vector<double>(10, 1));
    QCOMPARE(classic.bank.bands[3].taps, designClassicBank(48000).bands[3].taps);
  }

  void windowsAreTheTextbooks() {
    const std::array<double, 6> sideLobes{-60, -43.9, -53, -75.3, -111, -20.9};
    for (const WindowInfo& info : windows()) {
      const BankSpec spec = custom({{0, 6000, info.window, 60, 401}});
      const Band low = designEqualiser(spec, 48000).bank.bands[0];
      QCOMPARE(low.taps.size(), 401UL);
      const Response response(low.taps, 48000);
      KS_VERIFY_NEAR(response.decibels(6000), -6.02, 0.05);
      double null = 6000;
      while (response.at(null).real() > 0) ++null;
      KS_VERIFY_NEAR(response.between(null, null + 600).highest.decibels,
                     sideLobes[static_cast<int>(info.window)], 1.5);
      KS_VERIFY_NEAR(Response(designAnalyser(spec, 48000).bands[0].taps, 48000).decibels(6000), -3.01, 0.15);
    }
    const Band kaiser = designEqualiser(custom({{0, 5000, Window::Kaiser, 160, 2001}}), 48000).bank.bands[0];
    const double beta = 0.1102 * (160 - 8.7);
    const double window =
        std::cyl_bessel_i(0, beta * std::sqrt(1 - 0.701 * 0.701)) / std::cyl_bessel_i(0, beta);
    KS_VERIFY_NEAR(kaiser.taps[1701], window * std::sin(2 * kPi * 701 * 5 / 48) / (701 * kPi), 1e-16);
  }

  void customBanksKeepTheirPromises() {
    for (const Form form : {Form::Analyser, Form::Equaliser})
      QVERIFY(planBank(customise({.fraction = 3}, 44100), 44100, form).bands ==
              planBank({.fraction = 3}, 44100, form).bands);

    const BankSpec mixed = custom(
        {{0, 200}, {200, 900, Window::Hann, 60, 501}, {900, 1000, Window::Blackman}, {1000, INFINITY}});
    const Equaliser equaliser = designEqualiser(mixed, 48000);
    QVERIFY(!equaliser.below && !equaliser.above && equaliser.bank.notes.empty());
    KS_VERIFY_NEAR(distanceFromImpulse(mixFilter(equaliser, {})), 0, 1e-13);
    QCOMPARE(equaliser.bank.bands[1].taps.size(), 501UL);
    QCOMPARE(bandLabel(equaliser.bank.bands[0]) + bandLabel(equaliser.bank.bands[3]), "<200>1k");

    const Equaliser holed = designEqualiser(custom({{100, 200}, {800, 1600}}), 48000);
    KS_VERIFY_CONTAINS(holed.bank.notes.at(0).c_str(), "gap from 200 to 800 Hz");
    KS_VERIFY_NEAR(std::abs(gainOf(mixFilter(holed, {}).taps, 400.0 / 48000)), 0, 1e-4);
    KS_VERIFY_CONTAINS(designAnalyser(custom({{100, 400}, {200, 800}}), 48000).notes.at(0).c_str(),
                       "overlap from 200 to 400");
  }

  void editsKeepBandsInOrder() {
    BankEdit edit{{{100, 200}, {200, 400}, {400, 800}}, 1};
    edit.moveEdge(true, 512.345, false);
    QCOMPARE(edit.bands, (std::vector<BandSpec>{{100, 200}, {200, 512.3}, {512.3, 800}}));
    edit.moveEdge(false, 3, false);
    QCOMPARE(edit.bands[0], (BandSpec{100, 101}));
    edit.moveEdge(false, 50, true);
    QCOMPARE(edit.chosen, 0);
    QCOMPARE(edit.bands[0], (BandSpec{50, 512.3}));

    edit = {{{100, 200}, {200, 400}, {400, 800}}, 1};
    edit.remove();
    edit.add({}, 24000);
    QCOMPARE(edit.bands[edit.chosen], (BandSpec{200, 400}));
    edit.add(300, 24000);
    edit.add(1000, 24000);
    edit.replace({900, INFINITY, Window::Hann});
    QCOMPARE(edit.bands, (std::vector<BandSpec>{
                             {100, 200}, {200, 300}, {300, 400}, {400, 900}, {900, INFINITY, Window::Hann}}));
    KS_VERIFY_CONTAINS(errorOf([&] { edit.add(200.5, 24000); }), "too close");
    KS_VERIFY_CONTAINS(errorOf([&] { edit.replace({900, 800}); }), "must be below");
    KS_VERIFY_CONTAINS(errorOf([] { BankEdit{{{1, 2}}}.remove(); }), "at least one");
  }

  void responsesAreTheDefinitionAtAnyFrequency() {
    const std::vector<float> samples = noise(1000, 1, 513).channels[0];
    const std::vector<double> taps(samples.begin(), samples.end());
    const Response response(taps, 1000);
    for (const double hertz : {0.0, 0.01, 1.2345, 250.0, 333.3, 499.9, 500.0})
      KS_VERIFY_NEAR(std::abs(response.at(hertz) - gainOf(taps, hertz / 1000)), 0, 1e-7);
    double highest = 0;
    for (int step = 0; step <= 1000; ++step)
      highest = std::max(highest, std::norm(gainOf(taps, 0.1 + step * 3e-6)));
    KS_VERIFY_NEAR(response.between(100, 103).highest.decibels, powerToDb(highest), 0.02);

    std::vector<double> late(101);
    late[50 + 37] = 1;
    KS_VERIFY_NEAR(Response(late, 1000).groupDelay(123), 37, 1e-4);
    KS_VERIFY_NEAR(Response(late, 1000).phase(400), -2 * kPi * 0.4 * 37, 1e-6);
  }

  void importedTapsAreAligned() {
    using Taps = std::vector<double>;
    QCOMPARE(alignTaps({0, 3, 1, 3, 0}), (Taps{0, 3, 1, 3, 0}));
    QCOMPARE(alignTaps({3, 1, 3, 0, 0}), (Taps{3, 1, 3}));
    QCOMPARE(alignTaps({1, 2, 2, 1}), (Taps{0, 1, 2, 2, 1}));
    QCOMPARE(alignTaps({0, 0, 1, 2, -5}), (Taps{1, 2, -5, 0, 0}));
    KS_VERIFY_CONTAINS(errorOf([] { alignTaps({0, 0}); }), "zero");

    const Bank octave = designAnalyser({}, 48000);
    const Taps lowPass = designAnalyser(custom({{0, 200}}), 48000).bands[0].taps;
    const Bank anyRate = designAnalyser(bankOfTaps("x", 0, {octave.bands[5].taps, lowPass}), 48000);
    QCOMPARE(bandLabel(anyRate.bands[0]), "<200");
    KS_VERIFY_NEAR(anyRate.bands[1].lowHz, octave.bands[5].lowHz, 0.1);
    KS_VERIFY_NEAR(anyRate.bands[1].highHz, octave.bands[5].highHz, 0.2);
    KS_VERIFY_CONTAINS(errorOf([&] { designAnalyser(bankOfTaps("x", 44100, {lowPass}), 48000); }),
                       "for 44100 Hz, but the audio is at 48000 Hz");
  }

  void thePlotterRedoesOnlyWhatChanged() {
    BankPlotter plotter;
    const BankPicture before = plotter.plot({.sum = true});
    for (std::size_t point = 0; point < before.powerSum.hertz.size(); ++point) {
      if (before.powerSum.hertz[point] > 30 && before.powerSum.hertz[point] < 16000)
        KS_VERIFY_NEAR(before.powerSum.decibels[point], 0, 0.1);
    }
    BankEdit edit{customise({}, 48000).bands, 5};
    edit.moveEdge(true, 1500, false);
    const BankPicture after = plotter.plot({.spec = custom(edit.bands), .chosen = 5});
    for (int band = 0; band < 10; ++band)
      QCOMPARE(after.bands[band] == before.bands[band], band != 5 && band != 6);
    QCOMPARE(after.closeUp->taps, designAnalyser(custom(edit.bands), 48000).bands[5].taps);

    const BankPicture classic = plotter.plot({.spec = *bankNamed("classic"), .sum = true});
    const Response::Extremes ripple = classic.sum->response.between(30, 19000);
    KS_VERIFY_NEAR(ripple.lowest.decibels, -2.10, 0.01);
    KS_VERIFY_NEAR(ripple.lowest.hertz, 80.6, 0.1);
    KS_VERIFY_NEAR(ripple.highest.decibels, 1.67, 0.01);
  }

  void aRecordingHasItsKnownOctaveLevels() {
    const QString path = publicPath("audio/brahms_hungarian_dance_5.ogg");
    if (path.isEmpty()) QSKIP("KERNELSCOPE_DATA does not hold the recording");
    const auto signal = readSound(path);
    const Bank bank = designAnalyser({}, signal->sampleRate);
    const std::vector expected{-61.40, -33.61, -31.88, -31.41, -26.51,
                               -28.33, -33.53, -36.41, -47.06, -61.21};
    QCOMPARE(bank.size(), 10);
    Rig rig;
    const auto& method = methods()[placeRun({DeviceChoice::parse("cpu")}, devices()).row];
    Analysis analysis(rig.context, *signal, std::make_shared<const Overview>(planOverview(*signal, bank)),
                      *method.make, {});
    while (!analysis.finished()) analysis.step();
    for (int band = 0; band < bank.size(); ++band)
      KS_VERIFY_NEAR(analysis.snapshot().bands[band].levelDb, expected[band], 0.01);
  }
};

KS_GUILESS_SUITE(TestFilterBanks)
#include "test_filter_banks.moc"
