// `kernelscope filter`, through the real program.

#include <QDir>
#include <QScopeGuard>
#include <QtEndian>

#include "tests/support/program.h"
#include "tests/support/sounds.h"
#include "tests/support/system.h"

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#endif

using namespace ks;
using namespace ks::test;

namespace {

double bandValue(const QJsonObject& json, int number, const char* key) {
  return json["bands"][number - 1][key].toDouble(NAN);
}

auto streamingEverything() {
  qputenv("KERNELSCOPE_STREAM_ABOVE", "0");
  return qScopeGuard([] { qunsetenv("KERNELSCOPE_STREAM_ABOVE"); });
}

}  // namespace

class TestFilterCommand : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QString tone_ = writeWav(folder_, "tone.wav", *tone(48000, 2, 1));
  filter::Signal noise_ = noise(44100, 3, 50'000);
  QString noisePath_ = writeWav(folder_, "noise.wav", noise_);

 private Q_SLOTS:
  void cases_data() { addCaseRows("audio"); }
  void cases() {
    QFETCH(const QString, path);
    QFETCH(const QJsonObject, expected);
    const Result result = kernelscope({"filter", path, "--json"});
    if (expected.contains("error")) {
      QCOMPARE(result.status, 1);
      QCOMPARE(result.out, "");
      KS_VERIFY_CONTAINS(result.err.section(path, 1), expected["error"].toString());
      return;
    }
    const QJsonObject json = result.json();
    QCOMPARE(json["sample_rate"], expected["sample_rate"]);
    QCOMPARE(json["channels"], expected["channels"]);
    KS_VERIFY_NEAR(json["frames"].toDouble(), expected["frames"].toDouble(),
                   expected["frames_tolerance"].toDouble());
    KS_VERIFY_NEAR(json["rms_dbfs"].toDouble(), expected["rms_dbfs"].toDouble(),
                   expected["why"].toString().contains("0.5 dB") ? 0.5 : 0.05);
    const int toneBand = 6 + static_cast<int>(std::lround(std::log2(expected["tone_hz"].toDouble() / 1000)));
    KS_VERIFY_NEAR(bandValue(json, toneBand, "rms_dbfs"), json["rms_dbfs"].toDouble(), 0.5);
    const QString warnings = json["warnings"].toVariant().toStringList().join('\n');
    KS_VERIFY_CONTAINS(QString(warnings).remove(QFileInfo(path).fileName()), expected["warning"].toString());
    for (const QString& line : result.err.split('\n', Qt::SkipEmptyParts))
      QVERIFY(line.startsWith("kernelscope: "));

    const auto streaming = streamingEverything();
    const QJsonObject streamed = filterJson({path});
    QCOMPARE(streamed["rms_dbfs"], json["rms_dbfs"]);
    auto said = streamed["warnings"].toVariant().toStringList();
    QVERIFY(std::ranges::is_permutation(said, json["warnings"].toVariant().toStringList()));
  }

  void levelsAreWeightedCalibratedAndJudged() {
    const QString path = writeWav(folder_, "low.wav", *tone(48000, 1, 3, 125.893));
    const QJsonObject json =
        filterJson({path, "--weighting", "a", "--calibration", "120", "--from", "1", "--to", "0:02"});
    QCOMPARE(json["bank"].toString(), "octave");
    QCOMPARE(json["frames"].toInt(), 144'000);
    QCOMPARE(json["range"].toObject(), (QJsonObject{{"first_frame", 48000}, {"frames", 48000}}));
    KS_VERIFY_NEAR(bandValue(json, 3, "rms_dbfs"), -9.03, 0.02);
    KS_VERIFY_NEAR(bandValue(json, 3, "leq_dbfs"), -9.03 - 16.1, 0.1);
    KS_VERIFY_NEAR(bandValue(json, 3, "peak_db_spl"), 120 - 6.02 - 16.1, 0.1);
    KS_VERIFY_NEAR(json["leq_db_spl"].toDouble(), 120 - 9.03 - 16.1, 0.1);
    QCOMPARE(bandValue(json, 3, "class"), 1);
    KS_VERIFY_NEAR(bandValue(json, 3, "class_1_margin_db"), 0.4, 0.01);

    const QJsonObject classic = filterJson({path, "--bank", "classic", "--calibrator", tone_ + "=94"});
    QVERIFY(classic["bands"][2]["class"].isNull() && bandValue(classic, 3, "class_1_margin_db") < 0);
    KS_VERIFY_NEAR(classic["leq_db_spl"].toDouble(), 94, 0.02);
    KS_VERIFY_CONTAINS(kernelscope({"filter", path, "--calibrator", noisePath_ + "=94"}).err,
                       "no calibrator's tone");
  }

  void aFlatMixIsTheInputWhateverTheBankAndTheChunk() {
    const auto streaming = streamingEverything();
    const QString out = folder_.filePath("flat.wav");
    for (const auto& [bank, chunk] :
         {std::pair("octave", "5000"), {"third-octave", "70000"}, {"1/12", "20000"}}) {
      filterJson({noisePath_, "--bank", bank, "--chunk", chunk, "--out", out});
      const filter::Signal mix = filter::SignalReader(*readSound(out)).cut({0, noise_.frames()});
      for (int channel = 0; channel < 3; ++channel)
        KS_VERIFY_NEAR(largestDifference(mix.channels[channel], noise_.channels[channel]), 0, 5e-6);
    }
  }

  void theBandsOfARangeSumToIt() {
    const QJsonArray outputs = filterJson({noisePath_, "--each-band", "--from", "0.5", "--to", "9", "--out",
                                           folder_.filePath("part.wav")})["outputs"]
                                   .toArray();
    QCOMPARE(outputs.size(), 11);  // the top band reaches the Nyquist frequency
    QCOMPARE(outputs[0].toObject()["file"].toString(), folder_.filePath("part-00-below.wav"));
    QCOMPARE(outputs[6].toObject()["file"].toString(), folder_.filePath("part-06-1k.wav"));
    std::vector<float> sum(50'000 - 22'050);
    for (const auto output : outputs) {
      const auto band = readSound(output.toObject()["file"].toString());
      QCOMPARE(band->frames(), std::ssize(sum));
      std::ranges::transform(sum, band->channels[2], sum.begin(), std::plus());
    }
    KS_VERIFY_NEAR(largestDifference(sum, std::span(noise_.channels[2]).subspan(22'050)), 0, 5e-6);
  }

  void muteAndSoloChooseWhatIsWritten() {
    const QString out = folder_.filePath("chosen.wav");
    const auto levelWith = [&](const QStringList& flags) {
      filterJson(QStringList{tone_, "--from", "0.4", "--to", "0.6", "--out", out} + flags);
      return filter::powerToDb(std::pow(peakOf(readSound(out)->channels[0]) / kToneLevel, 2));
    };
    QVERIFY(levelWith({"--mute", "6"}) < -80);
    QVERIFY(levelWith({"--solo", "below", "--solo", "above"}) < -80);
    KS_VERIFY_NEAR(levelWith({"--solo", "6", "--gain", "6=-3", "--out-gain", "+1"}), -2, 0.01);
    QCOMPARE(filterJson({tone_, "--solo", "2", "--solo", "6", "--each-band", "--out", out})["outputs"]
                 .toArray()
                 .size(),
             2);
  }

  void clippingIsReportedWithAGainThatAvoidsIt() {
    const QStringList arguments{
        tone_, "--gain", "6=12", "--depth", "16", "--out", folder_.filePath("loud.flac")};
    const QJsonObject json = filterJson(arguments);
    const QJsonObject clipping = json["outputs"][0]["clipping"].toObject();
    QVERIFY(clipping["samples"].toInt() > 48000);
    KS_VERIFY_CONTAINS(json["warnings"][0].toString(), "clipped");
    QCOMPARE(json["outputs"][0]["format"].toString(), "16-bit FLAC");
    const QString gain = QString::number(clipping["safe_gain_db"].toDouble());
    const QJsonObject quieter = filterJson(arguments + QStringList{"--out-gain", gain});
    QCOMPARE(quieter["outputs"][0]["clipping"]["samples"].toInt(-1), 0);
    KS_VERIFY_NEAR(quieter["outputs"][0]["peak_dbfs"].toDouble(), -0.006, 0.006);
  }

  void aBadFileDoesNotStopTheOthers() {
    KS_SKIP_ON_WINDOWS("a name cannot hold a quotation mark there");
    const QString odd = writeFile(folder_, "=1+1, \"é\".wav", readFile(tone_));
    const QString before = QDir::currentPath();
    QDir::setCurrent(folder_.path());
    const Result result = kernelscope({"filter", QFileInfo(odd).fileName(), casePath("audio/zero_frames.wav"),
                                       "noise.wav", "--json", "--out-dir", "new/folder", "--format", "flac",
                                       "--levels", "levels.csv", "--calibration", "100"});
    QDir::setCurrent(before);
    QCOMPARE(result.status, 1);
    const QJsonObject json = result.json();
    checkCommonKeys(json);
    QCOMPARE(json["failed"].toInt(), 1);
    KS_VERIFY_CONTAINS(json["files"][1]["error"].toString(), "no audio");
    QCOMPARE(json["files"][2]["sample_rate"].toInt(), 44100);
    QCOMPARE(QDir(folder_.filePath("new/folder")).entryList(QDir::Files),
             (QStringList{"=1+1, \"é\".flac", "noise.flac"}));

    const QList<QByteArray> rows = readFile(folder_.filePath("levels.csv")).split('\n');
    QCOMPARE(rows.size(), 1 + (2 + 3) * 11 + 1);
    QCOMPARE(rows[0],
             "\uFEFFfile,from_s,to_s,weighting,band,label,low_hz,centre_hz,high_hz,leq_dbfs,peak_dbfs,leq_db_"
             "spl,peak_db_spl,channel");
    QCOMPARE(rows[1], "\"'=1+1, \"\"é\"\".wav\",0.000000,1.000000,Z,all,,,,,-9.031,-6.021,90.969,93.979,1");
    KS_VERIFY_CONTAINS(rows[7], ",Z,6,1k,707.946,1000,1412.54,-9.03");
  }

  void collidingOutputsAreRefusedBeforeAnythingIsWritten() {
    const QString twin = writeFile(folder_, "tone.aiff", readFile(casePath("audio/tone.aiff")));
    const QString band = writeFile(folder_, "tone-06-1k.wav", readFile(tone_));
    const QString alias = kOnWindows ? folder_.path().toUpper() : folder_.filePath("link");
    QVERIFY(kOnWindows || QFile::link(folder_.path(), alias));
    const QStringList before = QDir(folder_.path()).entryList();
    for (const QStringList& arguments :
         QList<QStringList>{{noisePath_, tone_, twin, "--out-dir", folder_.filePath("out")},
                            {tone_, twin, "--each-band", "--out-dir", folder_.filePath("out")},
                            {twin, noisePath_, "--out-dir", alias},
                            {tone_, band, "--each-band", "--out-dir", folder_.path()},
                            {tone_, twin, "--levels", twin}}) {
      const Result result = kernelscope(QStringList{"filter"} + arguments);
      QCOMPARE(result.status, 2);
      KS_VERIFY_CONTAINS(result.err, "would replace");
      QCOMPARE(QDir(folder_.path()).entryList(), before);
    }
  }

  void savedBanksAndTapsComeBack() {
    const QString bank = folder_.filePath("bank.json");
    const QString taps = folder_.filePath("taps.csv");
    const QJsonObject first =
        filterJson({noisePath_, "--bank", "1/2", "--save-bank", bank, "--save-taps", taps});
    for (const QString& saved : {bank, taps})
      KS_VERIFY_NEAR(bandValue(filterJson({noisePath_, "--bank", saved}), 9, "rms_dbfs"),
                     bandValue(first, 9, "rms_dbfs"), 1e-4);
    filterJson(
        {noisePath_, "--gain", "6=-10", "--save-taps", taps, "--taps-form", "mix", "--taps-rate", "48000"});
    KS_VERIFY_NEAR(bandValue(filterJson({tone_, "--bank", taps}), 1, "rms_dbfs"), -19.03, 0.05);
  }

  void aMachineWithoutSoundHearsNothingAboutIt() {
    qputenv("PULSE_SERVER", "unix:" + QFile::encodeName(folder_.filePath("no-socket")));
    const Result result =
        kernelscope({"filter", tone_, "--device", "cpu", "--screenshot", folder_.filePath("shot.png")});
    qunsetenv("PULSE_SERVER");
    QCOMPARE(result.status, 0);
    QCOMPARE(result.err, "");
  }

  void twoHoursOfStereoNeedLittleMemory() {
    constexpr quint32 kBytes = 2 * 3600 * 44100 * 4;
    QByteArray header = readFile(casePath("audio/pcm16_44k1_top_band.wav"));
    qToLittleEndian(kBytes + 36, header.data() + 4);
    qToLittleEndian(kBytes, header.data() + 40);
    const QString path = writeFile(folder_, "long.wav", header);
    QVERIFY(QFile::resize(path, 44 + kBytes));  // the rest is a hole, which takes no room
    const QJsonObject json = filterJson({path, "--device", "cpu"});
    QCOMPARE(json["frames"].toInteger(), kBytes / 4);
    KS_VERIFY_NEAR(json["rms_dbfs"].toDouble(), -9.03 + filter::powerToDb(0.25 / 7200), 0.05);
#ifdef Q_OS_LINUX
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    QVERIFY2(usage.ru_maxrss < 900'000, qPrintable(QString("%1 kB").arg(usage.ru_maxrss)));
#endif
  }
};

KS_GUILESS_SUITE(TestFilterCommand)
#include "test_filter_command.moc"
