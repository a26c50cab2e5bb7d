// The filter workbench as a sound level meter, and that what it draws is what it exports.

#include <QRadioButton>

#include "tests/support/sounds.h"
#include "tests/ui/window_driver.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

constexpr int kRate = 16000;

/// 125 Hz at −29.03 dBFS in the first channel, and 1 kHz at −9.03 in the second, between silences.
filter::Signal twoMicrophones() {
  filter::Signal signal = *tone(kRate, 2, 4);
  signal.channels[0] = tone(kRate, 1, 4, 125)->channels[0];
  for (float& sample : signal.channels[0]) sample /= 10;
  std::fill_n(signal.channels[1].begin(), kRate, 0);
  std::fill_n(signal.channels[1].rbegin(), kRate, 0);
  return signal;
}

}  // namespace

class TestMeter : public QObject, WindowDriver {
  Q_OBJECT

  bool rested() {
    return eventually(
        [&] { return !window->documents().busy() && state() == State::Idle && !window->stage().busy(); });
  }
  bool open(const QString& path) {
    const int before = finished;
    drop(path);
    return eventually([&] { return finished > before; }) && rested();
  }

  /// With the caption that stands by it.
  QString headline() {
    const QLabel& figure = find<QLabel>("Input level");
    for (const QLabel* caption : figure.parentWidget()->findChildren<QLabel*>()) {
      if (caption->text().startsWith("Input L")) return caption->text() + ": " + figure.text();
    }
    return {};
  }

  /// In dB, against that of `input`.
  double exportedPeak(const QString& input) {
    const QString path = folder.filePath("mix.wav");
    QFile::remove(path);
    press(Qt::Key_E, Qt::ControlModifier);
    click("startExport");
    answerDialog(path);
    if (!eventually([&] { return find("exportReport").isVisible(); })) return NAN;
    find<QDialog>("exportDialog").reject();
    reactivate();
    return 20 * std::log10(peakOf(readSound(path)->channels[0]) / peakOf(readSound(input)->channels[0]));
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void theHeadlineNamesItsWeightingAndItsChannel() {
    QVERIFY(open(writeWav(folder, "two.wav", twoMicrophones())));
    QCOMPARE(headline(), "Input LZeq: −15.0 dBFS");
    filters().page()->setCalibration({100});
    QVERIFY(rested());
    QCOMPARE(headline(), "Input LZeq, channel 2: 88.0 dB SPL");

    pick("channel", "1");
    QVERIFY(rested());
    QCOMPARE(headline(), "Input LZeq, channel 1: 71.0 dB SPL");
    KS_VERIFY_NEAR(find<ui::LevelBars>().levels().bands[2].leqDb, -29.03, 0.05);
    QVERIFY(find<ui::LevelBars>().levels().bands[5].leqDb < -70);
    pick("weighting", "A");
    QVERIFY(eventually([&] { return headline() == "Input LAeq, channel 1: 54.8 dB SPL"; }) && rested());
    photograph("meter");

    press(Qt::Key_L, Qt::ControlModifier);
    answerDialog(folder.filePath("levels.csv"));
    const QStringList rows = QString(readFile(folder.filePath("levels.csv"))).split('\n').filter("two.wav");
    QCOMPARE(rows.size(), 10);
    QCOMPARE(rows.filter(QRegularExpression(",1$")), rows);
  }

  void aChannelKeepsItsOwnCalibrationInAWorkspace() {
    QVERIFY(open(writeWav(folder, "two.wav", twoMicrophones())));
    filters().page()->setCalibration({100, {{0, 120}}});
    QVERIFY(rested());
    find<QAction>("saveWorkspaceAs").trigger();
    answerDialog(folder.filePath("two.kswork"));
    QVERIFY(rested());
    closeWindow();
    openWindow();
    drop(folder.filePath("two.kswork"));
    QVERIFY(eventually([&] { return filters().hasInput(); }) && rested());
    QCOMPARE(headline(), "Input LZeq, channel 1: 91.0 dB SPL");
    pick("channel", "2");
    QVERIFY(rested());
    QCOMPARE(headline(), "Input LZeq, channel 2: 88.0 dB SPL");
  }

  void theDialogFindsTheCalibratorsTone() {
    QVERIFY(open(writeWav(folder, "two.wav", twoMicrophones())));
    click("calibrateButton");
    QVERIFY(eventually([&] { return find<QRadioButton>("byKnownLevel").isEnabled(); }));
    KS_VERIFY_CONTAINS(label("toneRemark"), "Channel 2 has a steady tone of 1,000 Hz at −9.0 dBFS");
    type("knownLevel", "114");
    photograph("calibrator", &find<QDialog>());
    click("acceptCalibration");
    KS_VERIFY_NEAR(filters().page()->calibration().fullScaleDb.value_or(0), 123.03, 0.01);
    QVERIFY(eventually([&] { return window->findChild<QDialog*>() == nullptr; }));

    QVERIFY(open(writeWav(folder, "noise.wav", noise(kRate, 1, kRate))));
    click("calibrateButton");
    QVERIFY(eventually([&] { return label("toneRemark").contains("no calibrator's tone"); }));
    QVERIFY(!find<QRadioButton>("byKnownLevel").isEnabled());
    photograph("no-calibrator", &find<QDialog>());
  }

  void aNewLowPassIsExportedAsItIsDrawn() {
    const QString treble = casePath("runs/treble.wav");
    QVERIFY(open(treble));
    press(Qt::Key_2);
    for (QAction* action : window->findChildren<QAction*>()) {
      if (action->text() == "New Low-Pass") action->trigger();
    }
    QVERIFY(eventually([&] { return lastFiltering.bank.bands.size() == 1; }) && rested());
    photograph("low-pass");
    QVERIFY(exportedPeak(treble) < -60);

    find<QAction>("passRemainders").trigger();
    QVERIFY(eventually([&] { return lastFiltering.bank.remainders; }) && rested());
    KS_VERIFY_NEAR(exportedPeak(treble), 0, 0.01);
  }

  /// The first has an octave bank with −20 dB above its last band, and the second a lone low-pass.
  void aWorkspaceOfVersion1KeepsItsSound() {
    for (const auto& [name, decibels] : {std::pair("above-v1.kswork", -20), {"low-pass-v1.kswork", 0}}) {
      drop(casePath("runs/") + name);
      QVERIFY(eventually([&] { return filters().hasInput(); }) && rested());
      QCOMPARE(label("errorText"), "");
      KS_VERIFY_NEAR(exportedPeak(casePath("runs/treble.wav")), decibels, 0.1);
    }
  }
};

KS_SUITE(TestMeter)
#include "test_meter.moc"
