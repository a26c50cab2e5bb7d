// Audio files that are joined, have holes or have surround channels. FFmpeg makes them, and reads the
// layouts.

#include <QProcess>
#include <QStandardPaths>

#include "app/filter/formats/audio_reader.h"
#include "app/filter/formats/audio_writer.h"
#include "app/io/wording.h"
#include "tests/support/fixtures.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

constexpr int kRate = 48000;
constexpr int kFrames = 8 * kRate;

QByteArray outputOf(const QString& program, const QStringList& arguments) {
  QProcess process;
  process.start(program, QStringList{"-v", "error"} + arguments);
  if (!process.waitForFinished(120'000) || process.exitCode() != 0)
    throw Error(process.readAllStandardError().toStdString());
  return process.readAllStandardOutput();
}

/// No two stretches of it are alike, so a shift of one frame shows.
filter::Signal chirp() {
  std::vector<float> samples(kFrames);
  for (int frame = 0; frame < kFrames; ++frame) {
    const double seconds = 1.0 * frame / kRate;
    samples[frame] = static_cast<float>(0.5 * std::sin(2 * M_PI * (500 + 300 * seconds) * seconds));
  }
  return {"chirp", kRate, {samples}};
}

}  // namespace

class TestAudioParts : public QObject {
  Q_OBJECT

  QByteArray encoded(const QString& recipe, const QString& source = {}) const {
    const QStringList words = recipe.split(' ');
    const QString path = folder_.filePath("made." + words.front());
    outputOf("ffmpeg", QStringList{"-y", "-i", source.isEmpty() ? chirpPath_ : source} + words.mid(1) +
                           QStringList{path});
    return readFile(path);
  }

  filter::Signal read(const QByteArray& bytes, MemoryLimits limits = {}) {
    Reading reading{writeFile(folder_, "sound", bytes)};
    filter::Signal signal = readAudio(reading, limits);
    said_.clear();
    for (const std::string& warning : app::inTerminalWords(reading.warnings))
      said_ += QString::fromStdString(warning);
    return signal;
  }

  /// How far a second of `signal` from `at` is from that of the chirp from `origin`.
  float distance(const filter::Signal& signal, std::int64_t at, std::int64_t origin) const {
    return largestDifference(filter::SignalReader(signal).cut({at, kRate}).channels[0],
                             std::span(chirp_.channels[0]).subspan(origin, kRate));
  }

  static constexpr MemoryLimits kStreamed{0, 0};
  static constexpr float kCodingError = 0.1F;  // a shift of one frame makes 0.25 in the last seconds
  static constexpr int kLate = 6 * kRate + 5000;

  QTemporaryDir folder_;
  filter::Signal chirp_ = chirp();
  QString chirpPath_ = writeWav(folder_, "chirp.wav", chirp_);
  QString said_;

 private Q_SLOTS:
  void initTestCase() {
    if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) QSKIP("ffmpeg is not installed");
  }

  void joinedFilesAreReadWhole_data() {
    QTest::addColumn<QString>("recipe");
    for (const char* recipe : {"ogg", "opus", "flac", "wav", "aiff", "au", "caf", "w64"})
      QTest::newRow(recipe) << recipe;
  }

  void joinedFilesAreReadWhole() {
    QFETCH(const QString, recipe);
    const QByteArray bytes = encoded(recipe + " -t 2") + encoded(recipe);
    for (const MemoryLimits limits : {MemoryLimits(), kStreamed}) {
      const filter::Signal signal = read(bytes, limits);
      QCOMPARE(said_, "");
      QCOMPARE(signal.frames(), 2 * kRate + kFrames);
      KS_VERIFY_NEAR(distance(signal, 2 * kRate + kLate, kLate), 0, kCodingError);
      KS_VERIFY_NEAR(distance(signal, 5000, 5000), 0, kCodingError);
    }
  }

  void partsOfDifferentFormatsAreRefused() {
    for (const QString suffix : {"ogg", "flac", "wav", "mp3"}) {
      const QByteArray first = encoded(suffix + " -t 2");
      for (const auto& [change, second] : {std::pair(" -t 1 -ar 44100", "1 channel at 44100 Hz"),
                                           {" -t 1 -ac 2", "2 channels at 48000 Hz"}}) {
        const QByteArray bytes = first + encoded(suffix + change);
        const QString error = errorOf([&] { read(bytes); });
        KS_VERIFY_CONTAINS(error, "1 channel at 48000 Hz, and from 2.0");
        KS_VERIFY_CONTAINS(error, second);
      }
    }
  }

  void aHoleBecomesSilence_data() {
    QTest::addColumn<QString>("recipe");
    QTest::addColumn<bool>("closedUp");
    for (const char* recipe :
         {"mp3 -b:a 128k", "mp3 -q:a 2", "ogg -page_duration 100000", "opus -page_duration 100000"}) {
      QTest::addRow("%s, zeros", recipe) << recipe << false;
      QTest::addRow("%s, cut out", recipe) << recipe << true;
    }
  }

  void aHoleBecomesSilence() {
    QFETCH(const QString, recipe);
    QFETCH(const bool, closedUp);
    QByteArray bytes = encoded(recipe);
    const qsizetype length = bytes.size() / 4;
    bytes.replace(bytes.size() * 2 / 5, length, QByteArray(closedUp ? 0 : length, '\0'));
    for (const MemoryLimits limits : {MemoryLimits(), kStreamed}) {
      const filter::Signal signal = read(bytes, limits);
      KS_VERIFY_CONTAINS(said_, "count as silence");
      QVERIFY2(!said_.contains("off"), qPrintable(said_));
      QCOMPARE(signal.frames(), kFrames);
      KS_VERIFY_NEAR(distance(signal, kLate, kLate), 0, kCodingError);
      QCOMPARE(peakOf(filter::SignalReader(signal).cut({kFrames / 2, kRate / 4}).channels[0]), 0);
      QVERIFY(peakOf(filter::SignalReader(signal).cut({0, kFrames}).channels[0]) <
              0.7F);  // no burst at its edges
    }
  }

  void aHoleOfUnknownLengthSaysFromWhenTimesAreOff() {
    QByteArray bytes = encoded("mp3 -b:a 128k -write_xing 0");
    read(bytes.remove(bytes.size() / 2, 20'001));
    QVERIFY2(said_.contains(QRegularExpression(R"(times from (3\.9|4\.0)\d s on are off)")),
             qPrintable(said_));
  }

  void soDoesOneThatHasLeftNoTrace() {
    QByteArray bytes = encoded("mp3 -b:a 128k");
    read(bytes.remove(bytes.size() / 2, qsizetype{64} * 384));  // whole frames
    KS_VERIFY_CONTAINS(said_, "times may be off");
  }

  void aLayoutIsKept_data() {
    QTest::addColumn<QString>("layout");
    QTest::addColumn<QString>("source");
    for (const char* layout : {"2.1", "3.1", "4.0", "quad", "5.0", "5.0(side)", "5.1", "7.1"})
      QTest::addRow("%s, WAV", layout) << layout << "wav";
    QTest::newRow("3.1, AIFF") << "3.1"
                               << "aiff";
    QTest::newRow("7.1, AIFF") << "7.1"
                               << "aiff";
    QTest::newRow("6.1, CAF") << "6.1"
                              << "caf";
    QTest::newRow("4.0, CAF") << "4.0"
                              << "caf";
    QTest::newRow("2.1, FLAC") << "2.1"
                               << "flac";
    QTest::newRow("5.1(side), FLAC") << "5.1(side)"
                                     << "flac";
    QTest::newRow("5.0, Ogg") << "5.0"
                              << "ogg";
    QTest::newRow("7.1, Ogg") << "7.1"
                              << "ogg";
  }

  void aLayoutIsKept() {
    QFETCH(const QString, layout);
    QFETCH(const QString, source);

    const filter::Signal signal = read(encoded(source + " -t 0.5 -af pan=" + layout + "|c2=c0|c0=0.1*c0"));
    QVERIFY(peakOf(signal.channels[2]) > 0.1F && peakOf(signal.channels[1]) < 0.01F);
    for (const char* name : {"out.wav", "out.flac"}) {
      const QString path = folder_.filePath(name);
      AudioWriter writer(path, AudioFormat::of(path, {}), {kRate, signal.channelCount(), 64, signal.layout});
      writer.write(std::vector<float>(64 * signal.channels.size()));
      writer.commit();
      QCOMPARE(
          outputOf("ffprobe", {"-show_entries", "stream=channel_layout", "-of", "csv=p=0", path}).trimmed(),
          layout.toUtf8());
      QCOMPARE(readSound(path)->layout, signal.layout);
    }
  }
};

KS_GUILESS_SUITE(TestAudioParts)
#include "test_audio_parts.moc"
