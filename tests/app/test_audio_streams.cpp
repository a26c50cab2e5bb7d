// Long files, all the forms of file, and writing.

#include <QDir>
#include <QtEndian>

#include "app/filter/formats/audio_reader.h"
#include "app/filter/formats/audio_writer.h"
#include "app/io/wording.h"
#include "tests/support/fixtures.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::test;
using app::AudioFormat;
using filter::Range;
using filter::Signal;

namespace {

constexpr app::MemoryLimits kStream{0, 0};

struct Loaded {
  Signal signal;
  std::vector<std::string> warnings;

  QString said() const { return warnings.empty() ? "" : QString::fromStdString(warnings.front()); }
};

Loaded load(const QString& path, app::MemoryLimits limits = {}) {
  app::Reading reading{path};
  Signal signal = app::readAudio(reading, limits);
  return {std::move(signal), app::inTerminalWords(reading.warnings)};
}

/// Reads the file as a stream, in pieces, and compares it with the file in memory.
void checkBothWays(const QString& path, std::int64_t piece) {
  const Loaded whole = load(path);
  Loaded streamed = load(path, kStream);
  QVERIFY(!whole.signal.stream && streamed.signal.stream);
  QCOMPARE(streamed.signal.frames(), whole.signal.frames());
  filter::SignalReader memory(whole.signal);
  filter::SignalReader reader(streamed.signal);
  for (std::int64_t first = 0; first < whole.signal.frames(); first += piece)
    QVERIFY(reader.cut({first, piece}).channels == memory.cut({first, piece}).channels);
  for (const std::string& warning : reader.warnings()) streamed.warnings.push_back(warning);
  QCOMPARE(streamed.warnings, whole.warnings);
}

/// A chirp of its own in each channel, so that no two places are alike.
float chirp(std::int64_t frame, int channel) {
  const double time = static_cast<double>(frame) / 48000;
  return static_cast<float>(0.4 * std::sin((300 + 400 * channel + 150 * time) * time));
}

constexpr std::int64_t kChirpFrames = 320'000;

QString writeChirps(const QTemporaryDir& folder, int format, int channels) {
  const QString path = folder.filePath("chirps");
  SF_INFO info{.samplerate = 48000, .channels = channels, .format = format};
  const app::SoundIo::Handle sound(sf_open(qPrintable(path), SFM_WRITE, &info));
  if (!sound) throw Error(sf_strerror(nullptr));
  for (std::int64_t first = 0; first < kChirpFrames; first += 1000) {
    std::vector<float> block(std::size_t{1000} * channels);
    for (int at = 0; at < std::ssize(block); ++at) block[at] = chirp(first + at / channels, at % channels);
    sf_writef_float(sound.get(), block.data(), 1000);
  }
  return path;
}

app::WrittenAudio writeMono(const QString& path, AudioFormat format, std::span<const float> samples,
                            std::size_t piece = 1000) {
  app::AudioWriter writer(path, format, {48000, 1, std::ssize(samples)});
  for (std::size_t first = 0; first < samples.size(); first += piece)
    writer.write(samples.subspan(first, std::min(piece, samples.size() - first)));
  return writer.commit();
}

/// Random bytes, with runs of what look like MP3 frames at another rate.
QByteArray junk(int size) {
  Random random;
  QByteArray bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.below(256));
  for (int at = 1000; at < 1500; at += 72) bytes.replace(at, 4, "\xFF\xE3\x18\xC4");
  return bytes;
}

constexpr int kMp3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
constexpr int kFlac = SF_FORMAT_FLAC | SF_FORMAT_PCM_16;
constexpr int kVorbis = SF_FORMAT_OGG | SF_FORMAT_VORBIS;
constexpr int kOpus = SF_FORMAT_OGG | SF_FORMAT_OPUS;
constexpr int kWave64 = SF_FORMAT_W64 | SF_FORMAT_PCM_24;
constexpr int kRifx = SF_FORMAT_WAV | SF_FORMAT_PCM_16 | SF_ENDIAN_BIG;

}  // namespace

class TestAudioStreams : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QByteArray plain_ = readFile(casePath("audio/pcm16_mono_48k.wav"));

 private Q_SLOTS:
  void casesAreTheSameBothWays_data() { addCaseRows("audio"); }
  void casesAreTheSameBothWays() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    QCOMPARE(errorOf([&] { load(path, kStream); }), errorOf([&] { load(path); }));
    if (!expected.contains("error")) checkBothWays(path, 777);
  }

  void everyFormatIsReadInAndOutOfOrder_data() {
    QTest::addColumn<int>("format");
    QTest::addColumn<int>("channels");
    QTest::addColumn<double>("loss");
    const auto add = [](const char* name, int format, int channels, double loss) {
      QTest::newRow(name) << format << channels << loss;
    };
    add("Wave64", kWave64, 5, 1e-6);
    add("RIFX", kRifx, 2, 1e-4);
    add("double", SF_FORMAT_WAVEX | SF_FORMAT_DOUBLE, 4, 0);
    add("a-law", SF_FORMAT_WAV | SF_FORMAT_ALAW, 1, 0.02);
    add("IMA ADPCM", SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, 2, 0.02);
    add("MS ADPCM", SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM, 2, 0.02);
    add("GSM", SF_FORMAT_WAV | SF_FORMAT_GSM610, 1, 0.1);
    add("AIFF", SF_FORMAT_AIFF | SF_FORMAT_PCM_32, 2, 1e-6);
    add("FLAC", kFlac, 2, 1e-4);
    add("Vorbis", kVorbis, 2, 0.05);
    add("Opus", kOpus, 2, 0.05);
    add("MP3", kMp3, 2, 0.05);
  }
  void everyFormatIsReadInAndOutOfOrder() {
    QFETCH(const int, format);
    QFETCH(const int, channels);
    QFETCH(const double, loss);
    const QString path = writeChirps(folder_, format, channels);
    checkBothWays(path, 30'001);
    const Loaded whole = load(path);
    QCOMPARE(whole.said(), "");
    const std::vector<float>& last = whole.signal.channels.back();
    KS_VERIFY_NEAR(static_cast<double>(last.size()), kChirpFrames,
                   (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAV ? 2048 : 0);
    for (std::int64_t frame = 5000; frame < kChirpFrames - 5000; frame += 997)
      KS_VERIFY_NEAR(last[frame], chirp(frame, channels - 1), loss);

    const Signal streamed = load(path, kStream).signal;
    filter::SignalReader reader(streamed);
    Random random(format);
    for (int jump = 0; jump < 25; ++jump) {
      const Range range{jump == 0 ? std::ssize(last) - 300 : random.below(kChirpFrames - 300), 300};
      KS_VERIFY_NEAR(
          largestDifference(reader.cut(range).channels.back(), std::span(last).subspan(range.first, 300)), 0,
          format == kOpus ? 1e-4 : 1e-6);
    }
    QVERIFY(reader.warnings().empty());
  }

  void oggSurroundTakesTheOrderOfWav() {
    const Signal signal = load(writeChirps(folder_, kVorbis, 3)).signal;
    for (const std::int64_t frame : {9000, 50'000, 77'777})
      KS_VERIFY_NEAR(signal.channels[2][frame], chirp(frame, 1), 0.05);
  }

  void damageCostsOnlyWhatItTouches() {
    for (const int format : {kFlac, kVorbis, kOpus, kMp3, kWave64, kRifx}) {
      QByteArray bytes = readFile(writeChirps(folder_, format, 2));
      QString path = writeFile(folder_, "cut", bytes.left(bytes.size() * 3 / 4));
      checkBothWays(path, 10'000);
      const Loaded cut = load(path);
      KS_VERIFY_CONTAINS(cut.said(), "truncated");
      QVERIFY(cut.signal.frames() > kChirpFrames / 2 && cut.signal.frames() < kChirpFrames);
      if (format == kWave64 || format == kRifx) continue;

      path = writeFile(folder_, "holed", bytes.replace(bytes.size() / 2, 2000, junk(2000)));
      checkBothWays(path, 10'000);
      const Loaded holed = load(path);
      KS_VERIFY_CONTAINS(holed.said(), "damaged");
      QVERIFY(peakOf(std::span(holed.signal.channels[0]).subspan(220'000, 1000)) > 0.3);
      if (format == kFlac) KS_VERIFY_NEAR(holed.signal.channels[0][300'000], chirp(300'000, 0), 1e-4);
    }
  }

  void aFlacOfUnknownLengthIsCountedPastDamage() {
    QByteArray bytes = readFile(writeChirps(folder_, kFlac, 2));
    bytes.replace(22, 4, QByteArray(4, '\0')).replace(bytes.size() / 2, 2000, junk(2000));
    const Loaded holed = load(writeFile(folder_, "piped.flac", bytes));
    QCOMPARE(holed.signal.frames(), kChirpFrames);
    KS_VERIFY_CONTAINS(holed.said(), "damaged");
    KS_VERIFY_NEAR(holed.signal.channels[1][300'000], chirp(300'000, 1), 1e-4);
  }

  void anMp3WithoutAnIndexIsReadToItsEnd() {
    const QByteArray bytes = readFile(writeChirps(folder_, kMp3, 2));
    for (const QByteArray& form : {bytes.mid(bytes.indexOf("\xFF\xFB", 200)), bytes.mid(250)}) {
      const Loaded bare = load(writeFile(folder_, "bare.mp3", form + "TAG" + QByteArray(125, ' ')));
      KS_VERIFY_NEAR(static_cast<double>(bare.signal.frames()), kChirpFrames + 1152, 1152);
      QCOMPARE(bare.said(), "");
    }
    const QByteArray wrapped = plain_.left(44).replace(20, 1, QByteArray(1, 0x55)) + bytes;
    QCOMPARE(load(writeFile(folder_, "wrapped.wav", wrapped)).signal.frames(), kChirpFrames);
    QVERIFY(load(writeFile(folder_, "twice.mp3", bytes + bytes)).signal.frames() >= 2 * kChirpFrames);
  }

  void aWavPastFourGigabytesIsReadWhateverItsSizesSay() {
    const qint64 bytes = (qint64{1} << 32) + 24000;
    const std::vector<float> samples = load(casePath("audio/pcm16_mono_48k.wav")).signal.channels[0];
    for (const quint32 size : {24000U, 0xFFFF'FFFFU, 0U}) {
      QByteArray header = plain_.left(44);
      qToLittleEndian(size, header.data() + 40);
      QFile file(writeFile(folder_, "huge.wav", header));  // with a hole, which takes no room
      QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(44 + bytes - 24000));
      file.write(plain_.mid(44) + (size == 24000 ? QByteArray("LIST\4\0\0\0INFO", 12) : ""));
      file.close();
      const Loaded huge = load(file.fileName());
      QCOMPARE(huge.signal.frames(), bytes / 2);
      QCOMPARE(huge.said().contains("header"), size == 0);
      QVERIFY(filter::SignalReader(huge.signal).cut({bytes / 2 - 12000, 12000}).channels[0] == samples);
    }
  }

  void samplesPastAStaleSizeAreReadButTagsAndPaddingAreNot() {
    const Loaded stale = load(writeFile(folder_, "stale.wav", plain_ + plain_.mid(44)));
    QCOMPARE(stale.signal.frames(), 24000);
    KS_VERIFY_CONTAINS(stale.said(), "unfinished");
    for (const QByteArray& tail :
         {QByteArray(9000, '\0'), QByteArray(9000, 'x').prepend("ID3"), QByteArray("junk")})
      QCOMPARE(load(writeFile(folder_, "tail.wav", plain_ + tail)).signal.frames(), 12000);
    QCOMPARE(load(writeFile(folder_, "bw64.wav", readFile(casePath("audio/rf64.wav")).replace(0, 4, "BW64")))
                 .signal.frames(),
             12000);
  }

  void whatCannotBeDecodedIsNamed() {
    const QByteArray tag("ID3\4\0\0\0\0\0\0", 10);
    KS_VERIFY_CONTAINS(errorOf([&] { load(writeFile(folder_, "a.mp3", tag + "\xFF\xF1...")); }),
                       "truncated or damaged");
    KS_VERIFY_CONTAINS(errorOf([&] { load(writeFile(folder_, "a.wav", "wvpk....")); }), "not an audio file");
    const QString dolby =
        writeFile(folder_, "a.wav", QByteArray(plain_).replace(20, 2, QByteArray("\0\x20", 2)));
    KS_VERIFY_CONTAINS(errorOf([&] { load(dolby); }), "WAV (AC3)");
  }

  void aFileThatChangesOrGoesSaysSo() {
    const QString path = writeFile(folder_, "fickle.wav", plain_);
    const Signal signal = load(path, kStream).signal;
    filter::SignalReader reader(signal);
    reader.cut({0, 100});
    QVERIFY(QFile::resize(path, 5000));
    KS_VERIFY_CONTAINS(errorOf([&] { reader.cut({100, 9000}); }), "fickle.wav: the file has changed");
    QVERIFY(QFile::remove(path));
    KS_VERIFY_CONTAINS(errorOf([&] { filter::SignalReader(signal).cut({0, 1}); }), "moved or deleted");
  }

  void integersWithoutDitherComeBackExactly() {
    for (const char* name : {"exact.wav", "exact.flac"}) {
      for (const auto& [depth, step] :
           {std::pair(AudioFormat::Depth::Int16, 0x1p-15F), {AudioFormat::Depth::Int24, 0x1p-23F}}) {
        const QString path = folder_.filePath(name);
        const std::vector<float> samples{-1, 1 - step, step, -step, 0, 0.5};
        QCOMPARE(writeMono(path, AudioFormat::of(path, depth, false), samples).clipping.samples, 0);
        QVERIFY(load(path).signal.channels[0] == samples);
      }
    }
  }

  void ditherIsTriangularAndRepeats() {
    const QString path = folder_.filePath("dither.wav");
    const AudioFormat format = AudioFormat::of(path, AudioFormat::Depth::Int16);
    // With triangular dither the error has no bias and a power of a quarter step squared, at any level.
    for (const float level : {0.0F, 0.3F, 0.5F}) {
      const std::vector<float> samples(100'000, level * 0x1p-15F);
      writeMono(path, format, samples, 333);
      const QByteArray first = readFile(path);
      writeMono(path, format, samples, 50'000);
      QVERIFY(readFile(path) == first);
      double sum = 0;
      double squares = 0;
      const Signal written = load(path).signal;
      for (const float sample : written.channels[0]) {
        sum += sample * 0x1p15 - level;
        squares += std::pow(sample * 0x1p15 - level, 2);
      }
      KS_VERIFY_NEAR(sum / 1e5, 0, 0.01);
      KS_VERIFY_NEAR(squares / 1e5, 0.25, 0.01);
    }
  }

  void clippingIsCountedAndNeverWraps() {
    const QString path = folder_.filePath("clipped.wav");
    const std::vector<float> samples{0, 0.5, 1.2F, -2, 0};
    const app::Clipping clipping =
        writeMono(path, {.depth = AudioFormat::Depth::Int16, .dither = false}, samples, 2).clipping;
    QCOMPARE(clipping.samples, 2);
    QCOMPARE(clipping.firstFrame, 2);
    QCOMPARE(clipping.peak, 2);
    QCOMPARE(clipping.safeGainDb, -6.03);
    QVERIFY((load(path).signal.channels[0] == std::vector<float>{0, 0.5, 1 - 0x1p-15F, -1, 0}));
    KS_VERIFY_CONTAINS(writeMono(path, {}, samples).clippingText().c_str(), "2 samples past full scale kept");
  }

  void aWavThatWillPassFourGigabytesIsRf64() {
    const QString path = folder_.filePath("big.wav");
    for (const auto& [depth, magic] :
         {std::pair(AudioFormat::Depth::Float, "RF64"), {AudioFormat::Depth::Int24, "RIFF"}}) {
      app::AudioWriter writer(path, {.depth = depth, .dither = false}, {48000, 2, 1 << 29});
      writer.write(std::vector<float>{0.25, 0.5});
      writer.commit();
      QCOMPARE(readFile(path).left(4), magic);
      QCOMPARE(load(path).signal.channels[1][0], 0.5);
    }
  }

  void anExportThatDoesNotFinishLeavesNoTrace() {
    const QTemporaryDir folder;
    const QString path = writeFile(folder, "kept.flac", "precious");
    app::AudioWriter(path, AudioFormat::of(path), {48000, 1, 10}).write(std::vector<float>(5));
    KS_VERIFY_CONTAINS(errorOf([&] {
                         app::AudioWriter(path, AudioFormat::of(path), {48000, 9, 1}).finish();
                       }),
                       "9 channels");
    QCOMPARE(readFile(path), "precious");
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).size(), 1);
  }
};

KS_GUILESS_SUITE(TestAudioStreams)
#include "test_audio_streams.moc"
