// The figures of `kernelscope filter`, against what a meter or the arithmetic says.

#include "app/filter/formats/bank_file.h"
#include "tests/support/program.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::test;

namespace {

constexpr int kRate = 16000;
constexpr double kSineDb = -3.0103;

/// Four seconds of noise at about −85 dBFS.
filter::Signal quiet(int channels) {
  filter::Signal signal = noise(kRate, channels, std::int64_t{4} * kRate);
  for (std::vector<float>& samples : signal.channels) {
    for (float& sample : samples) sample *= 1e-4F;
  }
  return signal;
}

void addTone(std::vector<float>& samples, double hertz, double rmsDb, double from = 0, double to = 4) {
  for (auto frame = std::lround(from * kRate); frame < std::lround(to * kRate); ++frame) {
    const double turns = hertz * static_cast<double>(frame) / kRate;
    samples[frame] += static_cast<float>(std::pow(10, (rmsDb - kSineDb) / 20) * std::sin(2 * M_PI * turns));
  }
}

QString warningsOf(const QJsonObject& json) {
  return json["warnings"].toVariant().toStringList().join('\n');
}

}  // namespace

class TestLevels : public QObject {
  Q_OBJECT

  QString saved(const filter::Signal& signal, const QString& name = "in.wav") const {
    return writeWav(folder_, name, signal);
  }
  QString bankFile(const QByteArray& fields) const {
    return writeFile(folder_, "bank.json",
                     R"({"format": "kernelscope-bank", "version": 1, "kind": "custom", )" + fields + "}");
  }

  QTemporaryDir folder_;

 private Q_SLOTS:
  void soundPressureIsOfOneChannel() {
    filter::Signal signal = quiet(3);
    addTone(signal.channels[1], 1000, -20);
    addTone(signal.channels[2], 250, -30);
    const QString path = saved(signal);
    const QString table = folder_.filePath("levels.csv");
    const QJsonObject json = filterJson({path, "--calibration", "114", "--levels", table});
    QCOMPARE(json["channel"].toInt(), 2);
    KS_VERIFY_NEAR(json["leq_db_spl"].toDouble(), 94, 0.01);
    KS_VERIFY_NEAR(json["bands"][5]["leq_db_spl"].toDouble(), 94, 0.01);
    KS_VERIFY_NEAR(json["rms_dbfs"].toDouble(), 10 * std::log10(0.011 / 3), 0.01);
    KS_VERIFY_NEAR(json["channel_levels"][2]["bands"][3]["leq_db_spl"].toDouble(), 84, 0.02);
    QCOMPARE(warningsOf(json).count("silent"), 1);
    KS_VERIFY_CONTAINS(warningsOf(json), "channel 1 is silent");

    const QStringList totals = QString(readFile(table)).split('\n').filter(",all,");
    QCOMPARE(totals.size(), 3);
    QCOMPARE(totals[0].section(',', -3, -3) + totals[0].right(2), "94.000,2");
    QCOMPARE(totals[2].section(',', -3, -3) + totals[2].right(2), "84.000,3");

    KS_VERIFY_NEAR(filterJson({path, "--calibration", "114", "--channel", "3"})["leq_db_spl"].toDouble(), 84,
                   0.01);
    QCOMPARE(kernelscope({"filter", path, "--channel", "4"}).status, 2);
  }

  void theHeadlineIsWeightedAndSaysSo() {
    filter::Signal signal = quiet(1);
    addTone(signal.channels[0], 125.893, -10);
    const QString report =
        kernelscope({"filter", saved(signal), "--weighting", "A", "--from", "1", "--to", "3"}).out;
    KS_VERIFY_CONTAINS(report.section('\n', 0, 0), "LAeq -26.1");
  }

  void theCalibratorIsItsSteadyToneAlone() {
    filter::Signal calibrator = quiet(2);
    addTone(calibrator.channels[1], 1000, -26, 1.3, 2.6);
    addTone(calibrator.channels[1], 50, -30);            // hum
    addTone(calibrator.channels[1], 400, -8, 0.9, 1.0);  // a knock, as it is put on
    addTone(calibrator.channels[1], 2000, -18, 3, 3.7);  // a beep
    filter::Signal signal = quiet(1);
    addTone(signal.channels[0], 500, -40);
    const QJsonObject json =
        filterJson({saved(signal), "--calibrator", saved(calibrator, "tone.wav") + "=94"});
    KS_VERIFY_NEAR(json["leq_db_spl"].toDouble(), 80, 0.02);
    QCOMPARE(json["calibrator_tones"][0]["channel"].toInt(), 2);
    KS_VERIFY_NEAR(json["calibrator_tones"][0]["from_s"].toDouble(), 1.3, 0.1);
    KS_VERIFY_NEAR(json["calibrator_tones"][0]["tone_hz"].toDouble(), 1000, 1);
  }

  void eachMicrophoneHasItsOwnCalibration() {
    filter::Signal calibrator = quiet(2);
    addTone(calibrator.channels[0], 1000, -20, 0, 1.5);
    addTone(calibrator.channels[1], 1000, -26, 2, 3.5);
    filter::Signal signal = quiet(2);
    addTone(signal.channels[0], 500, -40);
    addTone(signal.channels[1], 500, -43);
    const QString table = folder_.filePath("both.csv");
    const QJsonObject json =
        filterJson({saved(signal), "--calibrator", saved(calibrator, "tone.wav") + "=94", "--levels", table});
    QCOMPARE(json["channel"].toInt(), 2);
    KS_VERIFY_NEAR(json["leq_db_spl"].toDouble(), 77, 0.02);
    KS_VERIFY_NEAR(json["channel_levels"][0]["leq_db_spl"].toDouble(), 74, 0.02);
    KS_VERIFY_NEAR(QString(readFile(table)).split('\n').filter(",all,").at(1).section(',', -3, -3).toDouble(),
                   74, 0.02);
  }

  void aRecordingWithoutOneIsRefused() {
    const auto refusal = [this](const filter::Signal& signal) {
      const Result result = kernelscope({"filter", "--calibrator", saved(signal, "tone.wav") + "=94"});
      return result.status == 1 && result.err.contains("tone.wav") ? result.err : QString();
    };
    filter::Signal signal = quiet(1);
    KS_VERIFY_CONTAINS(refusal(signal), "no calibrator's tone");
    for (int note = 0; note < 16; ++note)
      addTone(signal.channels[0], 800 + 20 * note, -20, note / 4.0, (note + 1) / 4.0);
    KS_VERIFY_CONTAINS(refusal(signal), "no calibrator's tone");

    signal = quiet(1);
    addTone(signal.channels[0], 1000, -30, 0, 2);
    addTone(signal.channels[0], 1000, -10, 2, 4);
    KS_VERIFY_CONTAINS(refusal(signal), "two levels");

    addTone((signal = quiet(1)).channels[0], 1000, -1);
    for (float& sample : signal.channels[0]) sample = std::clamp(sample, -1.0F, 1.0F);
    KS_VERIFY_CONTAINS(refusal(signal), "clipped");
  }

  void anOffsetIsNoSound() {
    filter::Signal signal = quiet(2);
    for (std::vector<float>& samples : signal.channels) addTone(samples, 1000, -49);
    for (float& sample : signal.channels[1]) sample += 0.05F;
    const QString out = folder_.filePath("out.wav");
    const QJsonObject json =
        filterJson({saved(signal), "--channel", "2", "--calibration", "100", "--out", out});
    KS_VERIFY_NEAR(json["leq_db_spl"].toDouble(), 51, 0.01);
    KS_VERIFY_NEAR(json["peak_dbfs"].toDouble(), -46, 0.2);
    QVERIFY(json["bands"][0]["leq_dbfs"].toDouble() < -90);  // it makes no step at the ends
    KS_VERIFY_NEAR(json["channel_levels"][1]["rms_dbfs"].toDouble(), -26, 0.01);
    KS_VERIFY_CONTAINS(warningsOf(json), "channel 2 has a DC offset of 0.05");
    KS_VERIFY_NEAR(largestDifference(readSound(out)->channels[1], signal.channels[1]), 0, 5e-6);
  }

  void norIsOneThatComesAndGoes() {
    filter::Signal signal = quiet(2);
    for (std::vector<float>& samples : signal.channels) {
      addTone(samples, 1000, -40);
      std::for_each(samples.begin() + kRate, samples.end(), [](float& sample) { sample += 0.03F; });
    }
    std::fill_n(signal.channels[0].begin(), kRate, 0);
    std::ranges::rotate(signal.channels[0],
                        signal.channels[0].end() - 1000);  // the silence ends within a segment
    const double raw = 10 * std::log10(0.75 * (0.0009 + 0.0001));
    for (const char* chunk : {"3000", "100000"}) {
      const QJsonObject json = filterJson({saved(signal), "--chunk", chunk});
      KS_VERIFY_NEAR(json["channel_levels"][0]["leq_dbfs"].toDouble(), -40 + 10 * std::log10(0.75), 0.01);
      KS_VERIFY_NEAR(json["channel_levels"][0]["rms_dbfs"].toDouble(), raw, 0.01);
      KS_VERIFY_NEAR(json["channel_levels"][1]["leq_dbfs"].toDouble(), -39.9,
                     0.1);  // the step itself is a thump
      KS_VERIFY_CONTAINS(warningsOf(json), "channels 1, 2 have a DC offset");
    }
  }

  void soItIsInShortRecordingsOf16Bits() {
    const QJsonObject offset = filterJson({casePath("more/audio/dc_offset.wav")});
    KS_VERIFY_NEAR(offset["rms_dbfs"].toDouble(), -24.2, 0.05);
    KS_VERIFY_NEAR(offset["leq_dbfs"].toDouble(), -36.99, 0.05);
    KS_VERIFY_CONTAINS(warningsOf(offset), "DC offset");
    const QJsonObject half = filterJson({casePath("more/audio/right_channel_silent.wav")});
    KS_VERIFY_NEAR(half["rms_dbfs"].toDouble(), -13.98, 0.05);
    KS_VERIFY_NEAR(half["channel_levels"][0]["leq_dbfs"].toDouble(), -10.97, 0.05);
    KS_VERIFY_CONTAINS(warningsOf(half), "channel 2 is silent");
  }

  void aDeepToneIsNoOffset() {
    filter::Signal signal = quiet(1);
    addTone(signal.channels[0], 10.3, -12);
    const QJsonObject json = filterJson({saved(signal)});
    QCOMPARE(json["leq_dbfs"].toDouble(), json["rms_dbfs"].toDouble());
    QVERIFY(!warningsOf(json).contains("offset"));
  }

  void overloadIsFlagged() {
    filter::Signal signal = quiet(2);
    addTone(signal.channels[0], 997, kSineDb + 0.243);  // the crests' 15% are past full scale
    addTone(signal.channels[1], 997, kSineDb - 0.1);
    for (float& sample : signal.channels[0]) sample = std::clamp(sample, -1.0F, 1.0F);
    const QJsonObject json = filterJson({saved(signal)});
    KS_VERIFY_CONTAINS(warningsOf(json), "channel 1 is clipped");
    KS_VERIFY_NEAR(json["channel_levels"][0]["full_scale_samples"].toDouble() / (4 * kRate), 0.15, 0.002);
    QVERIFY(!warningsOf(filterJson({casePath("audio/float32_over_full_scale.wav")})).contains("is clipped"));
  }

  void theTopOfSpeechIsInABand() {
    filter::Signal signal = quiet(1);
    addTone(signal.channels[0], 7500, -20);
    for (const char* bank : {"octave", "third-octave"}) {
      const QJsonObject top =
          filterJson({saved(signal), "--bank", bank})["bands"].toArray().last().toObject();
      QCOMPARE(top["high_hz"].toDouble(), 8000);
      KS_VERIFY_NEAR(top["leq_dbfs"].toDouble(), -20, 0.05);
    }
    KS_VERIFY_CONTAINS(
        warningsOf(filterJson({saved(signal), "--mute", "above", "--out", folder_.filePath("top.wav")})),
        "name band 9");
  }

  void aLowPassIsExportedAsItIsDrawn() {
    filter::Signal signal = quiet(1);
    addTone(signal.channels[0], 200, -20);
    addTone(signal.channels[0], 4000, -10);
    const QString out = folder_.filePath("low.wav");
    const auto exported = [&](const QByteArray& fields, const QStringList& flags = {}) {
      filterJson(QStringList{saved(signal), "--bank", bankFile(fields), "--out", out} + flags);
      return filterJson({out})["rms_dbfs"].toDouble();
    };
    const double both = 10 * std::log10(0.11);
    KS_VERIFY_NEAR(exported(R"("bands": [{"high_hz": 1000}])"), -20, 0.02);
    KS_VERIFY_NEAR(exported(R"("bands": [{"high_hz": 1000}], "remainders": true)"), both, 0.02);
    KS_VERIFY_NEAR(exported(R"("bands": [{"high_hz": 1000}])", {"--gain", "above=0"}), both, 0.02);
    // Version 1 saves an edited octave bank with every length. One band of it is a filter of its own.
    const QByteArray band = R"({"low_hz": 177.82794100389228, "high_hz": 300, "length": null})";
    KS_VERIFY_NEAR(exported("\"bands\": [" + band + R"(, {"low_hz": 300, "high_hz": 400}])"), both, 0.02);
    KS_VERIFY_NEAR(exported("\"bands\": [" + band + "]"), -20, 0.5);
  }

  void theTapsOfACrossoverSumFlat() {
    const QString bank = bankFile(R"("bands": [{"high_hz": 1000}, {"low_hz": 1000}])");
    for (const char* name : {"taps.csv", "taps.h", "taps.wav"}) {
      app::Reading taps{folder_.filePath(name)};
      filterJson({"--sample", "impulse", "--bank", bank, "--save-taps", taps.path});
      QVERIFY(readFile(taps.path).contains("equaliser"));
      const filter::BankSpec read = app::readBank(taps);
      QCOMPARE(read.taps->size(), 2);
      const filter::Band& low = read.taps->bands[0];
      const filter::Band& high = read.taps->bands[1];
      QCOMPARE(low.half(), high.half());
      for (int tap = 0; tap < std::ssize(low.taps); ++tap)
        KS_VERIFY_NEAR(low.taps[tap] + high.taps[tap], tap == low.half() ? 1 : 0, 1e-7);
    }
    filterJson({"--sample", "impulse", "--save-taps", folder_.filePath("taps.csv")});
    QVERIFY(readFile(folder_.filePath("taps.csv")).contains("analyser"));
  }
};

KS_GUILESS_SUITE(TestLevels)
#include "test_levels.moc"
