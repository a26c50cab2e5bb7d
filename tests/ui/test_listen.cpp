// The filter workbench, offscreen, driven by clicks and keys.

#include <QFileDialog>
#include <QMenuBar>
#include <QPushButton>
#include <QRadioButton>

#include "gpu/runtime/faults.h"
#include "gpu/runtime/random.h"
#include "tests/ui/window_driver.h"
#include "ui/common/format.h"
#include "ui/filter/spectrum_plot.h"
#include "ui/filter/waveform.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

constexpr int kRate = 48000;
constexpr int kLow = 2;   // the octave at 125 Hz
constexpr int kHigh = 5;  // and at 1 kHz
constexpr double kLoudDb = -9.031;
constexpr double kSoftDb = -23.010;

/// Two seconds of 1 kHz at half of full scale, and then two of 125 Hz at a tenth.
filter::Signal twoTones() {
  filter::Signal signal = noise(kRate, 1, std::int64_t{4} * kRate);
  for (int frame = 0; float& sample : signal.channels[0]) {
    const double turn = 2 * M_PI * frame / kRate;
    sample =
        static_cast<float>(frame++ < 2 * kRate ? 0.5 * std::sin(1000 * turn) : 0.1 * std::sin(125 * turn));
  }
  return signal;
}

/// An endless 1 kHz tone at 8 kHz, with one loud sample.
struct ToneReader : filter::FrameReader {
  static constexpr std::int64_t kClick = 20'000'003;

  void read(filter::Range range, float* rows, std::int64_t /*stride*/) override {
    constexpr float kCycle[]{0, 0.070711F, 0.1F, 0.070711F, 0, -0.070711F, -0.1F, -0.070711F};
    for (std::int64_t frame = range.first; frame < range.end(); ++frame)
      *rows++ = frame == kClick ? 0.875F : kCycle[frame % 8];
  }
};

double valueAt(const filter::Curve& curve, double hertz) {
  return curve.decibels.at(std::ranges::lower_bound(curve.hertz, hertz) - curve.hertz.begin());
}

void turnWheel(QWidget& widget, QPointF at, int notches, Qt::KeyboardModifiers modifiers = {}) {
  QWheelEvent wheel(at, at, {}, {0, 120 * notches}, {}, modifiers, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &wheel);
}

}  // namespace

class TestListen : public QObject, WindowDriver {
  Q_OBJECT

  ui::TimeView& wave() { return find<ui::TimeView>("inputWave"); }
  ui::GainFaders& faders() { return find<ui::GainFaders>(); }
  ui::Timeline& timeline() { return filters().page()->timeline(); }
  ui::SpectrumPlot& spectra() { return dynamic_cast<ui::SpectrumPlot&>(find("spectrumPlot")); }
  const ui::Levels& levels() { return find<ui::LevelBars>().levels(); }

  static QPoint pointAt(const ui::TimeView& view, double seconds) {
    return {qRound(view.xOf(seconds * kRate)), view.plot().center().y()};
  }
  QPoint faderAt(int slot, double decibels) {
    return QPointF(faders().columns().centre(slot), faders().yOf(decibels)).toPoint();
  }

  void hover(QWidget& widget, QPoint point) {
    QTest::mouseMove(window->windowHandle(), widget.mapTo(window.get(), point));
  }
  void enter(const QString& field, const QString& value) {
    click(field);
    type(field, value);
    QTest::keyClick(&find(field), Qt::Key_Return);
  }

  /// With the mouse, so that the banks between are not picked on the way.
  void pickBank(const filter::BankSpec& spec) {
    auto& picker = find<QComboBox>("bank");
    const QList<QAction*> banks = filters().designer().bankActions();
    const auto named = [&](const QAction* action) {
      return action->objectName() == "bank." + ui::text(spec.name());
    };
    const auto row = static_cast<int>(std::ranges::find_if(banks, named) - banks.begin());
    QVERIFY(row < banks.size());
    QTest::mouseClick(&picker, Qt::LeftButton);
    picker.view()->setCurrentIndex(picker.model()->index(row, 0));
    QTest::keyClick(picker.view(), Qt::Key_Return);
  }

  bool settled() {
    return eventually([&] { return !filters().busy(); });
  }
  bool showsBands(int count) {
    return eventually([&] { return std::ssize(levels().bands) == count && levels().exact; });
  }
  bool openSound(const QString& path) {
    const int before = finished + (state() == State::Idle ? 0 : 1);
    drop(path);
    return idleAfter(before + 1) && settled();
  }
  bool openTones() { return openSound(writeWav(folder, "tones.wav", twoTones())); }

  bool exportTo(const QString& name) {
    click("startExport");
    answerDialog(folder.filePath(name));
    return exported();
  }
  bool exported() {
    return eventually([&] { return find("exportReport").isVisible(); });
  }

  void photographTabs(const QString& name) {
    for (int key = Qt::Key_1; const ui::FilterViewInfo& view : ui::kFilterViews) {
      press(static_cast<Qt::Key>(key++));
      QVERIFY(settled());
      QVERIFY(!window->grab().isNull());
      QVERIFY2(window->size() == QSize(1280, 720), view.name);
      photograph(name + "-" + view.name);
    }
    press(Qt::Key_1);
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void theFirstPictureHasNoEmptyPanel() {
    press(Qt::Key_2, Qt::ControlModifier);
    QVERIFY(idleAfter(1) && settled());
    QCOMPARE(find<QComboBox>("method").currentText(), "Auto");
    QCOMPARE(lastFiltering.settings.method, "auto");
    QCOMPARE(find<QComboBox>("bank").currentIndex(), 0);
    QCOMPARE(levels().bands.size(), 10UL);
    QVERIFY(pixelsNear(find("levelBars"), ui::theme().band(4)) > 1000);
    QVERIFY(pixelsNear(spectra(), ui::theme().accent) > 300);
    QVERIFY(pixelsNear(wave(), ui::blend(ui::theme().accent, ui::theme().muted, 0.35)) > 3000);
    QVERIFY(!find("timingsTable").isVisible());
    photographTabs("sample");
    press(Qt::Key_5);
    QVERIFY(find("timingsTable").isVisible() && find<ui::BandTable>().isVisible());
  }

  void aSelectionIsEstimatedAtOnceAndThenExact() {
    QVERIFY(openTones());
    KS_VERIFY_NEAR(levels().bands[kHigh].leqDb, kLoudDb - 3.01, 0.05);
    QTest::mousePress(&wave(), Qt::LeftButton, {}, pointAt(wave(), 2.5));
    QTest::mouseMove(&wave(), pointAt(wave(), 3.5));
    QVERIFY(!levels().exact);
    KS_VERIFY_CONTAINS(line("levelsCaption"), "estimate for 0:02.50 to 0:03.50");
    KS_VERIFY_NEAR(levels().bands[kLow].leqDb, kSoftDb, 0.05);
    QVERIFY(!find<QAction>("exportLevels").isEnabled());

    QTest::mouseRelease(&wave(), Qt::LeftButton, {}, pointAt(wave(), 3.5));
    QVERIFY(settled() && levels().exact);
    KS_VERIFY_NEAR(levels().bands[kLow].leqDb, kSoftDb, 0.02);
    KS_VERIFY_NEAR(levels().bands[kLow].peakDb, -20, 0.02);
    QVERIFY(levels().bands[kHigh].leqDb < -100);
    KS_VERIFY_NEAR(valueAt(spectra().before(), 125), kSoftDb, 0.2);
    QVERIFY(valueAt(spectra().before(), 1000) < -90);
    QCOMPARE(finished, 1);

    drag(wave(), pointAt(wave(), 3.5), pointAt(wave(), 3));  // by its edge
    QCOMPARE(timeline().selection()->first, std::llround(wave().frameAt(pointAt(wave(), 2.5).x())));
    QCOMPARE(timeline().selection()->end(), std::llround(wave().frameAt(pointAt(wave(), 3).x())));
    press(Qt::Key_Escape);
    KS_VERIFY_CONTAINS(line("levelsCaption"), "the whole recording");
    KS_VERIFY_NEAR(levels().bands[kHigh].leqDb, kLoudDb - 3.01, 0.05);
  }

  void aSelectionWithinOneBinLeavesOutAClickBesideIt() {
    filter::Signal signal = noise(kRate, 1, std::int64_t{20} * kRate);
    for (int frame = 0; float& sample : signal.channels[0]) sample = frame++ % 2 == 0 ? 0.01F : -0.01F;
    signal.channels[0][256'100] = 1;
    QVERIFY(openSound(writeWav(folder, "click.wav", signal)));
    timeline().select({256'010, 80});
    KS_VERIFY_NEAR(levels().flat.peakDb, 0, 0.01);
    QVERIFY(settled() && levels().exact);
    KS_VERIFY_NEAR(levels().flat.peakDb, -40, 0.01);
    KS_VERIFY_NEAR(levels().flat.leqDb, -40, 0.01);
  }

  void weightingFiltersAgainAndKeepsTheSelection() {
    QVERIFY(openTones());
    drag(wave(), pointAt(wave(), 2.5), pointAt(wave(), 3.5));
    pick("weighting", "A");
    QCOMPARE(levels().bands.size(), 10UL);
    QVERIFY(eventually([&] { return levels().weighting == filter::Weighting::A && levels().exact; }));
    KS_VERIFY_NEAR(levels().bands[kLow].leqDb, kSoftDb - 16.19, 0.1);
    KS_VERIFY_NEAR(levels().total.leqDb, kSoftDb - 16.19, 0.1);
    KS_VERIFY_NEAR(levels().flat.leqDb, kSoftDb, 0.02);
    KS_VERIFY_CONTAINS(line("levelsCaption"), "dBFS(A)");
    photograph("weighted");
  }

  void aKnownLevelCalibratesThisRecordingAndTheNext() {
    QVERIFY(openTones());
    drag(wave(), pointAt(wave(), 0.5), pointAt(wave(), 1.5));
    QVERIFY(settled());
    click("calibrateButton");
    QVERIFY(eventually([&] { return find("knownLevel").isEnabled(); }));
    type("knownLevel", "114");
    QVERIFY(find<QRadioButton>("byKnownLevel").isChecked());
    photograph("calibration", &find<QDialog>());
    click("acceptCalibration");
    KS_VERIFY_CONTAINS(line("levelsCaption"), "Leq 114.0, peak 117.0 dB SPL");
    QVERIFY(eventually([&] { return window->findChild<QDialog*>() == nullptr; }));
    reactivate();

    QVERIFY(openTones());
    QCOMPARE(label("Input level"), "111.2 dB SPL");
    press(Qt::Key_K, Qt::ControlModifier);
    type("fullScale", "100");
    click("acceptCalibration");
    QCOMPARE(label("Input level"), "88.1 dB SPL");
  }

  void theWheelZoomsDownToSingleSamples() {
    const filter::Signal signal = twoTones();
    QVERIFY(openTones());
    press(Qt::Key_3);
    auto& lanes = dynamic_cast<ui::BandWaves&>(find("bandWaves"));
    const QPoint spot = pointAt(lanes, 1);
    const double held = lanes.frameAt(spot.x());
    for (int turn = 0; turn < 30; ++turn) turnWheel(lanes, spot, 1);
    QCOMPARE(timeline().span(), 12.0);
    KS_VERIFY_NEAR(lanes.frameAt(spot.x()), held, 1e-6);
    QCOMPARE(wave().xOf(held), lanes.xOf(held));
    QVERIFY(settled());
    QCOMPARE(finished, 1);

    const auto frame = static_cast<int>(held) + 2;
    const int x = qRound(wave().xOf(frame + 0.5));
    hover(wave(), {x, wave().plot().center().y()});
    QVERIFY2(line("timelineCaption").endsWith(ui::formatSample(signal.channels[0][frame])),
             qPrintable(line("timelineCaption")));
    hover(lanes, {x, qRound(lanes.lane(kHigh).center().y())});
    KS_VERIFY_CONTAINS(line("bandWavesCaption"), "band 1k · frame");
    KS_VERIFY_NEAR(line("bandWavesCaption").section(' ', -1).replace(QChar(u'−'), '-').toDouble(),
                   signal.channels[0][frame], 2e-4);

    const double plain = lanes.lane(kHigh).height();
    QTest::mouseClick(&lanes, Qt::LeftButton, {}, {20, qRound(lanes.lane(kHigh).center().y())});
    QVERIFY(lanes.lane(kHigh).height() > 3 * plain);
    photograph("samples");
  }

  void anHourThatIsStreamedZoomsToOneSample() {
    const filter::Stream stream{std::int64_t{3600} * 8000, [] { return std::make_unique<ToneReader>(); }};
    const auto hour = std::make_shared<const filter::Signal>(filter::Signal{"An hour", 8000, {{}}, stream});
    session->runner.start(FilterRequest{.signal = hour, .watched = true});
    QVERIFY(idleAfter(1) && settled());
    QCOMPARE(label("playClock"), "0:00.00 / 1:00:00.00");
    KS_VERIFY_NEAR(valueAt(spectra().before(), 1000), kSoftDb, 0.1);
    photographTabs("hour");

    const auto spot = [this] {
      return QPointF(wave().xOf(ToneReader::kClick + 0.5), wave().plot().center().y());
    };
    for (int turn = 0; turn < 40; ++turn) turnWheel(wave(), spot(), 1);
    QVERIFY(settled());
    hover(wave(), spot().toPoint());
    QCOMPARE(line("timelineCaption"), "41:40.0004 · frame 20,000,003 · 0.8750");
  }

  void anEditedBankIsFilteredAndKeepsItsGains() {
    QVERIFY(openTones());
    enter("gain", "-5");
    press(Qt::Key_2);
    QVERIFY(settled());
    enter("bandHigh", "900");
    QVERIFY(eventually([&] { return levels().bands[kHigh + 1].leqDb > levels().bands[kHigh].leqDb; }));
    QCOMPARE(find<QComboBox>("bank").currentText(), "Custom");
    QCOMPARE(faders().gain(kHigh).decibels, -5.0);
    QCOMPARE(faders().gain(kHigh + 1).decibels, 0.0);
  }

  void keysAndTheRulerMoveTheView() {
    QVERIFY(openTones());
    press(Qt::Key_4);
    auto& map = find<ui::TimeView>("heatMap");
    drag(map, pointAt(map, 1), pointAt(map, 2));
    press(Qt::Key_Z);
    KS_VERIFY_NEAR(timeline().span(), 1.1 * kRate, 400);
    press(Qt::Key_Home);
    QCOMPARE(timeline().first(), 0.0);
    press(Qt::Key_Right);
    QCOMPARE(timeline().first(), timeline().span() / 5);
    const double held = map.frameAt(600);
    drag(map, {600, map.height() - 5}, {400, map.height() - 5});
    KS_VERIFY_NEAR(map.frameAt(400), held, 1e-6);
    press(Qt::Key_0, Qt::ControlModifier);
    QVERIFY(!timeline().zoomed());
    press(Qt::Key_Plus);
    QCOMPARE(timeline().span(), 2.0 * kRate);
    QTest::mouseDClick(&map, Qt::LeftButton);
    QVERIFY(!timeline().zoomed());
  }

  void theMapShowsEachToneWhereItSounds() {
    QVERIFY(openTones());
    press(Qt::Key_4);
    auto& map = find<ui::TimeView>("heatMap");
    const auto cell = [&map](int band, double seconds) {
      return QPoint(pointAt(map, seconds).x(),
                    map.plot().bottom() - qRound((band + 0.5) * map.plot().height() / 10));
    };
    const QImage picture = map.grab().toImage();
    QCOMPARE(picture.pixelColor(cell(kHigh, 3)), ui::HeatMap::colourAt(0));
    QCOMPARE(picture.pixelColor(cell(kLow, 1)), ui::HeatMap::colourAt(0));
    QVERIFY(qGray(picture.pixel(cell(kHigh, 1))) > qGray(picture.pixel(cell(kLow, 3))));
    QVERIFY(qGray(picture.pixel(cell(kLow, 3))) > 100);
    hover(map, cell(kHigh, 1));
    KS_VERIFY_CONTAINS(line("heatMapCaption"), "band 1k · −9.");
  }

  void fadersShapeTheSpectrum_data() {
    QTest::addColumn<int>("fraction");
    QTest::addColumn<int>("bands");
    QTest::newRow("octave") << 1 << 10;
    QTest::newRow("third") << 3 << 31;
    QTest::newRow("twelfth") << 12 << 120;
  }

  void fadersShapeTheSpectrum() {
    QFETCH(int, fraction);
    QFETCH(int, bands);
    filter::Signal signal = twoTones();
    const double hertz = fraction == 12 ? 1029.2 : 1000;  // the centre of a band
    for (int frame = 0; frame < 2 * kRate; ++frame)
      signal.channels[0][frame] = static_cast<float>(0.5 * std::sin(2 * M_PI * hertz * frame / kRate));
    filters().designer().showBank({.fraction = fraction});
    drop(writeWav(folder, "tones.wav", signal));
    QVERIFY(showsBands(bands) && eventually([&] { return !spectra().before().hertz.empty(); }));
    const auto slot = static_cast<int>(std::ranges::max_element(levels().bands, {}, &ui::Level::leqDb) -
                                       levels().bands.begin());
    const auto change = [&](double at) {
      return settled() ? valueAt(spectra().after(), at) - valueAt(spectra().before(), at) : NAN;
    };

    drag(faders(), faderAt(slot, 0), faderAt(slot, -12));
    KS_VERIFY_NEAR(faders().gain(slot).decibels, -12, 0.5);
    QCOMPARE(faders().gain(slot + 1).decibels, 0.0);
    enter("gain", "6");
    KS_VERIFY_NEAR(change(hertz), 6, 0.1);
    KS_VERIFY_NEAR(change(125), 0, 0.1);

    QTest::mouseClick(&faders(), Qt::LeftButton, {}, faders().soloBox(slot).center().toPoint());
    QVERIFY(find<QAction>("solo").isChecked());
    QVERIFY(change(125) < -80);
    press(Qt::Key_S);
    press(Qt::Key_M);
    QVERIFY(change(hertz) < -30);
    KS_VERIFY_NEAR(change(125), 0, 0.1);

    QTest::mouseClick(&faders(), Qt::LeftButton, {}, faders().muteBox(-1).center().toPoint());
    QVERIFY(faders().gains().below.mute);
    press(Qt::Key_Right);
    press(Qt::Key_Up);
    turnWheel(faders(), faderAt(0, 0), 2);
    QCOMPARE(faders().gain(0).decibels, 1.5);
    QTest::mouseDClick(&faders(), Qt::LeftButton, {}, faderAt(slot, 6));
    QCOMPARE(faders().gain(slot).decibels, 0.0);
    QVERIFY(settled());
    photograph(QString("faders-%1").arg(bands));
    click("resetGainsButton");
    QVERIFY(faders().gains() == filter::Gains{std::vector<filter::Gain>(bands)});
    QVERIFY(spectra().after().hertz.empty());
  }

  void shiftDrawsACurveAcrossTheFaders() {
    QVERIFY(openTones());
    QTest::mousePress(&faders(), Qt::LeftButton, Qt::ShiftModifier, faderAt(1, 12));
    for (const QPoint point : {faderAt(1, 12), faderAt(5, -12)}) {
      QMouseEvent move(QEvent::MouseMove, point, faders().mapToGlobal(point), Qt::NoButton, Qt::LeftButton,
                       Qt::ShiftModifier);
      QApplication::sendEvent(&faders(), &move);
    }
    QTest::mouseRelease(&faders(), Qt::LeftButton);
    for (int band = 1; band <= 5; ++band) KS_VERIFY_NEAR(faders().gain(band).decibels, 18 - 6 * band, 0.5);
    QCOMPARE(faders().gain(6).decibels, 0.0);
  }

  void anotherBankKeepsThePictureAndTheGains() {
    QVERIFY(openTones());
    QTest::mouseClick(&find("levelBars"), Qt::LeftButton, {}, faderAt(kHigh, 0));
    enter("gain", "-7.5");
    int blank = 0;
    connect(&session->runner, &Runner::updated, this, [&] {
      blank += levels().bands.empty() || spectra().before().hertz.empty() || !wave().traces().whole->filtered
                   ? 1
                   : 0;
    });
    pickBank({.fraction = 3});
    QCOMPARE(levels().bands.size(), 10UL);
    QVERIFY(showsBands(31));
    QCOMPARE(blank, 0);
    for (int band = 0; band < 31; ++band) {
      const bool inside = QStringList{"800", "1k", "1.25k"}.contains(faders().names().labels[band]);
      QCOMPARE(faders().gain(band).decibels, inside ? -7.5 : 0.0);
    }
    pickBank({.kind = filter::BankSpec::Kind::Classic});
    QVERIFY(showsBands(10));
    QVERIFY(!faders().names().below);
    QCOMPARE(faders().gain(5).decibels, -7.5);  // 640 to 1,280 Hz
  }

  void theTransportPlaysOrSaysWhyNot() {
    QVERIFY(openTones());
    QTest::mouseClick(&wave(), Qt::LeftButton, {}, pointAt(wave(), 1));
    QCOMPARE(label("playClock"), "0:01.00 / 0:04.00");
    press(Qt::Key_Space);
    QVERIFY(
        eventually([&] { return !find("playButton").isEnabled() || timeline().playhead() > 1.2 * kRate; }));
    if (!find("playButton").isEnabled()) {
      KS_VERIFY_CONTAINS(line("whyNoPlayback"), "output");
      QVERIFY(find("whyNoPlayback").isVisible() && !find("loopButton").isEnabled() &&
              find("exportAudioButton").isEnabled());
      return;
    }
    drag(wave(), pointAt(wave(), 3), pointAt(wave(), 3.3));
    press(Qt::Key_L);
    int laps = 0;
    std::int64_t last = 0;
    QVERIFY(eventually([&] {
      laps += std::exchange(last, timeline().playhead()) > timeline().playhead() ? 1 : 0;
      return laps >= 2 && timeline().selection()->overlap({last, 1}).count == 1;
    }));
    click("rewindButton");
    QVERIFY(eventually([&] { return timeline().playhead() == timeline().selection()->first; }));
    QCOMPARE(find<QAction>("play").text(), "&Play");
  }

  void anExportReportsClippingAndOffersToMendIt() {
    QVERIFY(openTones());
    faders().choose(kHigh);
    enter("gain", "12");
    drag(wave(), pointAt(wave(), 0.5), pointAt(wave(), 1.5));
    press(Qt::Key_E, Qt::ControlModifier);
    pick("exportDepth", "32-bit float");
    QVERIFY(!find("exportDither").isEnabled());
    pick("exportFormat", "FLAC");
    QCOMPARE(find<QComboBox>("exportDepth").currentText(), "24-bit");
    QVERIFY(exportTo("loud"));
    KS_VERIFY_CONTAINS(label("exportReport"), "Wrote loud.flac: 24-bit FLAC");
    KS_VERIFY_CONTAINS(find<QPushButton>("exportLower").text(), "5.9");
    photograph("export", &find("exportDialog"));

    click("exportLower");
    QVERIFY(exported());
    KS_VERIFY_CONTAINS(label("exportReport"), "Nothing clipped");
    const auto written = readSound(folder.filePath("loud.flac"));
    QCOMPARE(written->frames(), timeline().selection()->count);
    KS_VERIFY_NEAR(std::ranges::max(written->channels[0]), 1, 0.002);
    QCOMPARE(finished, 1);
    QCOMPARE(levels().bands.size(), 10UL);
  }

  void bandsGoToFilesOfTheirOwnAndNothingIsReplacedUnasked() {
    QVERIFY(openTones());
    faders().choose(kLow);
    click("soloButton");
    click("exportAudioButton");
    pick("exportWhat", "Each band to a file of its own");
    QVERIFY(exportTo("part"));
    const QStringList parts = QDir(folder.path()).entryList({"part*"});
    QCOMPARE(parts, QStringList{"part-03-125.wav"});
    KS_VERIFY_NEAR(readSound(folder.filePath(parts.front()))->channels[0][3 * kRate + 96], 0.1, 1e-4);

    writeFile(folder, parts.front(), "mine");
    click("startExport");
    answerDialog(folder.filePath("part"));
    answerQuestion("Cancel");
    QCOMPARE(readFile(folder.filePath(parts.front())), "mine");
  }

  void anExportGoesOnWithTheCpuAfterTheDeviceFails() {
    QVERIFY(openTones());
    QVERIFY(eventually([&] { return !window->stage().busy(); }));
    click("exportAudioButton");
    {
      const Fault fault(Operation::Launch, 1);
      QVERIFY(exportTo("rescued") && fault.struck());
    }
    KS_VERIFY_CONTAINS(label("exportReport"), "Nothing was written");
    QVERIFY(!QFile::exists(folder.filePath("rescued.wav")));
    photograph("export_failed", &find("exportDialog"));

    const QWidget& offer = find("exportOnCpu");
    QVERIFY(offer.isVisible());
    click("exportOnCpu");
    QVERIFY(exported());
    KS_VERIFY_CONTAINS(label("exportReport"), "Wrote rescued.wav");
    QVERIFY(!offer.isVisible());
  }

  void aCancelledExportLeavesNoFile() {
    // Long enough that the export cannot end before the click, even on a busy machine.
    QVERIFY(openSound(writeWav(folder, "minute.wav", noise(kRate, 1, std::int64_t{60} * kRate))));
    click("exportAudioButton");
    pick("exportWhat", "Each band to a file of its own");
    click("startExport");
    // This comes after the dialog's own slot, which starts the export, and before any news of that.
    connect(&find<QFileDialog>(), &QFileDialog::fileSelected, this, [this] {
      QVERIFY(find<QProgressBar>("exportProgress").isVisible());
      find<QPushButton>("closeExport").click();
    });
    answerDialog(folder.filePath("never"));
    QVERIFY(exported());
    KS_VERIFY_CONTAINS(label("exportReport"), "Cancelled");
    QVERIFY(QDir(folder.path()).entryList({"never*"}).isEmpty());
  }

  void levelsGoToCsvAsTheyAreShown() {
    QVERIFY(openTones());
    filters().page()->setCalibration({100});
    timeline().select({kRate / 2, kRate});
    QVERIFY(settled());
    press(Qt::Key_L, Qt::ControlModifier);
    answerDialog(folder.filePath("levels"));
    const QString csv = readFile(folder.filePath("levels.csv"));
    QCOMPARE(csv.count('\n'), 12);
    for (const char* part : {"tones.wav", ",1k,", "-9.031", "90.969"}) KS_VERIFY_CONTAINS(csv, part);
  }

  void everyActionIsInAMenuAndNoKeyIsTakenTwice() {
    QVERIFY(openTones());
    QList<QAction*> listed;
    for (const QMenu* menu : window->menuBar()->findChildren<QMenu*>()) listed += menu->actions();
    for (QAction* action : filters().page()->findChildren<QAction*>())
      QVERIFY2(action->objectName().isEmpty() || action->menu() != nullptr || listed.contains(action),
               qPrintable(action->objectName()));
    for (const Qt::Key workbench : {Qt::Key_1, Qt::Key_2, Qt::Key_3}) {
      press(workbench, Qt::ControlModifier);
      QList<QKeySequence> taken;
      for (const QAction* action : listed) {
        for (const QKeySequence& keys : action->isVisible() ? action->shortcuts() : QList<QKeySequence>()) {
          QVERIFY2(!taken.contains(keys), qPrintable(keys.toString()));
          taken.append(keys);
        }
      }
      QCOMPARE(taken.contains(Qt::Key_Space), workbench == Qt::Key_2);
    }
  }

  void everyTabCopesWithUnusualRecordings_data() {
    QTest::addColumn<QString>("path");
    for (const char* name : {"six_channels", "shorter_than_filter", "rate_8k", "float32_over_full_scale"})
      QTest::newRow(name) << casePath(QString("audio/%1.wav").arg(name));
    filter::Signal faulty = noise(16000, 3, 16000);  // with five warnings
    for (float& sample : faulty.channels[0]) sample = std::clamp(2 * sample, -1.0F, 1.0F);
    std::ranges::fill(faulty.channels[1], 0.25F);
    QTest::newRow("faulty") << writeWav(folder, "faulty.wav", faulty);
    QTest::newRow("one_frame") << writeWav(folder, "one.wav", noise(kRate, 2, 1));
    QTest::newRow("silence") << writeWav(folder, "silence.wav", {"", kRate, {std::vector<float>(kRate)}});
  }

  void everyTabCopesWithUnusualRecordings() {
    QFETCH(QString, path);
    QVERIFY(openSound(path));
    QVERIFY(levels().exact && !levels().bands.empty());
    press(Qt::Key_D, Qt::ControlModifier);
    photographTabs(QTest::currentDataTag());
    drag(wave(), wave().plot().center(), wave().plot().topRight() + QPoint(50, 0));
    turnWheel(wave(), wave().plot().topRight(), 40);
    QVERIFY(settled() && levels().exact);
    photographTabs(QTest::currentDataTag() + QString("-zoomed"));
    QCOMPARE(label("errorText"), "");
  }

  void nothingBreaksHoweverHastyTheHand() {
    const QStringList paths{writeWav(folder, "tones.wav", twoTones()), casePath("audio/six_channels.wav"),
                            casePath("audio/shorter_than_filter.wav"), casePath("audio/rate_8k.wav")};
    QVERIFY(openSound(paths[0]));
    Random random;
    const auto somewhere = [&](const QWidget& widget) {
      return QPoint(random.below(widget.width()), random.below(widget.height()));
    };
    const std::vector<std::function<void()>> deeds{
        [&] { drop(paths[random.below(4)]); },
        [&] {
          click(std::array{"runButton", "stopButton", "pauseButton", "stepButton"}[random.below(4)]);
        },
        [&] {
          pickBank({.fraction = std::array{1, 2, 3, 12}[random.below(4)]});
        },
        [&] {
          pick("weighting", std::array{"Z (flat)", "A", "C"}[random.below(3)]);
        },
        [&] { press(static_cast<Qt::Key>(Qt::Key_1 + random.below(5))); },
        [&] { drag(wave(), somewhere(wave()), somewhere(wave())); },
        [&] { drag(faders(), somewhere(faders()), somewhere(faders())); },
        [&] { turnWheel(wave(), somewhere(wave()), random.below(16) - 6); },
        [&] {
          press(std::array{Qt::Key_Space, Qt::Key_L, Qt::Key_B, Qt::Key_Z}[random.below(4)]);
        }};
    for (int cycle = 0; cycle < 300; ++cycle) {
      deeds[random.below(static_cast<int>(deeds.size()))]();
      QTest::qWait(random.below(15));
    }
    pickBank({});
    pick("weighting", "Z (flat)");
    QVERIFY(openSound(paths[0]));
    QVERIFY(eventually(
                [&] { return timeline().frames() == std::int64_t{4} * kRate && state() == State::Idle; }) &&
            settled());
    QCOMPARE(label("errorText"), "");
    KS_VERIFY_NEAR(levels().bands.at(kHigh).leqDb, kLoudDb - 3.01, 0.05);
    QVERIFY(session->ledger.entries().empty());

    // The window closes in the middle of every kind of run.
    pickBank({.fraction = 12});
    QVERIFY(showsBands(120));
    drag(wave(), pointAt(wave(), 1), pointAt(wave(), 3));
    faders().setGain(3, {6});
    turnWheel(wave(), pointAt(wave(), 2), 10);
    QTest::qWait(100);
    window.reset();
    session->runner.stop();
    QVERIFY(eventually([&] { return state() == State::Idle; }));
    QVERIFY(session->ledger.entries().empty());
  }
};

KS_SUITE(TestListen)
#include "test_listen.moc"
