#include <QFileInfo>

#include "app/filter/workbench.h"
#include "app/session/input_reader.h"
#include "app/tour/workbench.h"
#include "gpu/filter/fft.h"
#include "tests/support/analysed.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;

namespace {

double strongestHz(const filter::Signal& signal) {
  constexpr int kSize = 1 << 17;
  Rig rig;
  const filter::RealFft fft(rig.context, kSize);
  std::fill(std::copy(signal.channels[0].begin(), signal.channels[0].end(), fft.input().begin()),
            fft.input().end(), 0);
  const auto spectrum = fft.run();
  const auto peak = std::max_element(spectrum.begin(), spectrum.end(),
                                     [](auto a, auto b) { return std::norm(a) < std::norm(b); });
  return static_cast<double>(peak - spectrum.begin()) * signal.sampleRate / kSize;
}

QString joined(const std::vector<std::string>& lines) {
  QString all;
  for (const std::string& line : lines) all += QString::fromStdString(line);
  return all;
}

}  // namespace

class TestAudioFiles : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void cases_data() { addCaseRows("audio"); }
  void cases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    if (expected.contains("error")) {
      const QString error = errorOf([&] { readSound(path); });
      QVERIFY(error.startsWith(path));
      KS_VERIFY_CONTAINS(error.mid(path.size()), expected["error"].toString());
      return;
    }
    QCOMPARE(app::identify({path}), app::filterWorkbench());
    std::vector<std::string> warnings;
    const auto signal = readSound(path, &warnings);
    QCOMPARE(signal->sampleRate, expected["sample_rate"].toInt());
    QCOMPARE(signal->channelCount(), expected["channels"].toInt());
    KS_VERIFY_NEAR(static_cast<double>(signal->frames()), expected["frames"].toDouble(),
                   expected["frames_tolerance"].toDouble());
    KS_VERIFY_NEAR(strongestHz(*signal), expected["tone_hz"].toDouble(),
                   0.01 * expected["tone_hz"].toDouble());

    KS_VERIFY_NEAR(analysed(*signal).rmsDb(), expected["rms_dbfs"].toDouble(),
                   expected["why"].toString().contains("0.5 dB") ? 0.5 : 0.05);
    if (expected.contains("warning")) {
      const QString said = joined(warnings).remove(QFileInfo(path).fileName()) +
                           joined(filter::designClassicBank(signal->sampleRate).notes);
      KS_VERIFY_CONTAINS(said, expected["warning"].toString());
    } else {
      QCOMPARE(joined(warnings), "");
    }
  }

  void aFileCutShortIsNeverPassedAsWhole() {
    for (const char* name :
         {"tone.flac", "tone.aiff", "tone.ogg", "tone.opus", "tone.mp3", "rf64.wav", "id3_prefix.wav"}) {
      const QByteArray whole = readFile(casePath("audio/") + name);
      std::vector<std::string> warnings;
      const QString error =
          errorOf([&] { readSound(writeFile(folder_, name, whole.left(whole.size() * 4 / 5)), &warnings); });
      QVERIFY2(!error.isEmpty() || joined(warnings).contains("truncated"), name);
    }
  }

  void contentPicksTheWorkbench() {
    QCOMPARE(app::identify({writeFile(folder_, "sound.csv", readFile(casePath("audio/tone.mp3")))}),
             app::filterWorkbench());
    QCOMPARE(app::identify({writeFile(folder_, "cities.wav", readFile(casePath("cities/att.tsp")))}),
             app::tourWorkbench());
    QCOMPARE(app::identify({casePath("cities/utf16le.txt")}), app::tourWorkbench());
  }

  void aWrittenFileReadsBackExactly() {
    filter::Signal signal = noise(96000, 3, 70'000);
    signal.channels[1][5] = -1.5F;
    QVERIFY(readSound(writeWav(folder_, "noise.wav", signal))->channels == signal.channels);
  }

  void aRatePastTheLimitIsRefused() {
    KS_VERIFY_CONTAINS(errorOf([&] { readSound(writeWav(folder_, "fast.wav", noise(2'000'000, 1, 10))); }),
                       "limit is 768000 Hz");
  }

  void aRealRecordingHasItsPublishedLevel() {
    const QString path = publicPath("audio/brahms_hungarian_dance_5.ogg");
    if (path.isEmpty()) QSKIP("KERNELSCOPE_DATA does not hold audio/brahms_hungarian_dance_5.ogg");
    const auto signal = readSound(path);
    QCOMPARE(signal->frames(), 2021760);
    KS_VERIFY_NEAR(analysed(*signal).rmsDb(), -22.07, 0.01);
  }
};

KS_GUILESS_SUITE(TestAudioFiles)
#include "test_audio_files.moc"
