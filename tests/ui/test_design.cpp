#include <QFileDialog>
#include <QMenu>
#include <QSignalSpy>

#include "app/filter/formats/bank_file.h"
#include "app/filter/window/bank_designer.h"
#include "app/shell/notices.h"
#include "gpu/filter/design.h"
#include "tests/ui/window_driver.h"
#include "ui/common/theme.h"
#include "ui/filter/design_view.h"

using namespace ks;
using namespace ks::test;
using filter::BankSpec;

/// The design view where users meet it.
struct InTheWindow : WindowDriver {
  InTheWindow() { openWindow(); }
  ~InTheWindow() { closeWindow(); }

  bool settled() {
    return eventually([&] { return state() == State::Idle && !filters().busy(); });
  }

  void dropBanks() {
    drop(casePath("banks/version1_custom.json"));
    QVERIFY(idleAfter(1) && settled());
    QCOMPARE(lastFiltering.bank.name(), "version1_custom");
    QCOMPARE(find<ui::LevelBars>().levels().bands.size(), 3UL);

    const auto says = [&](const char* words) {
      return eventually([&] {
        return std::ranges::any_of(window->findChildren<QLabel*>(), [&](const QLabel* label) {
          return label->isVisible() && label->text().contains(words);
        });
      });
    };
    drop(writeFile(folder, "new.json", R"({"format": "kernelscope-bank", "version": 7})"));
    QVERIFY(says("format version 7"));
    QCOMPARE(filters().designer().bank().name(), "version1_custom");
    drop(casePath("banks/version1_taps.json"));
    QVERIFY(says("are for 44100 Hz, but the audio is at 48000 Hz"));
    press(Qt::Key_2);
    photograph("design-wrong-rate");
    press(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(lastFiltering.bank.name(), "version1_custom");
  }

  void measureAndEdit() {
    press(Qt::Key_2, Qt::ControlModifier);
    QVERIFY(idleAfter(1) && settled());
    press(Qt::Key_2);
    click("showMeasured");
    auto& plot = find<ui::DesignPlot>();
    const auto measured = [&] { return plot.picture() != nullptr && plot.picture()->measuredCloseUp; };
    QVERIFY(eventually(measured) && settled());
    QVERIFY(plot.picture()->measuredError > 0 && plot.picture()->measuredError < 2e-6);
    QVERIFY(plot.legendTitles().last().contains(QRegularExpression(R"(^measured: \w+ on (CPU|CUDA))")));
    plot.grab();
    photograph("design-measured");

    const auto at = [&](double hertz) { return QPoint(qRound(plot.xAxis->coordToPixel(hertz)), 100); };
    drag(plot, at(1412.5), at(2000));
    QCOMPARE(lastFiltering.bank.name(), "custom");
    QVERIFY(eventually([&] { return measured() && plot.picture()->measured[5]->band.highHz > 1900; }));
    window->resize(window->minimumSizeHint());
    photograph("design-smallest");
    QVERIFY(eventually([&] { return !find("showMask").geometry().intersects(find("plotSum").geometry()); }));
    QVERIFY(find("plotSum").width() >= find("plotSum").sizeHint().width());
  }
};

/// The design view and its controller, without the rest of the window.
class TestDesign : public QObject {
  Q_OBJECT

  template <class Widget = QWidget>
  Widget& find(const QString& name = {}) {
    auto* widget = findWidget<Widget>(*designer_->view(), name);
    if (widget == nullptr) qFatal("the view has no '%s'", qPrintable(name));
    return *widget;
  }

  ui::DesignPlot& plot() { return find<ui::DesignPlot>(); }
  const filter::Band& shownBand() { return plot().picture()->bands[plot().picture()->chosen]->band; }
  QString line(const char* name) { return find<ui::ElidedLabel>(name).content(); }
  void click(const char* name) { QTest::mouseClick(&find(name), Qt::LeftButton); }

  /// Also paints, which is when the axes follow.
  bool shows(const std::function<bool(const filter::BankPicture&)>& condition) {
    const bool shown =
        eventually([&] { return plot().picture() != nullptr && condition(*plot().picture()); });
    plot().grab();
    return shown;
  }

  QPoint at(double x) { return {qRound(plot().xAxis->coordToPixel(x)), plot().height() / 2}; }

  void moveTo(QPoint point, Qt::MouseButtons buttons = Qt::LeftButton, Qt::KeyboardModifiers keys = {}) {
    QMouseEvent move(QEvent::MouseMove, point, plot().mapToGlobal(point), Qt::NoButton, buttons, keys);
    QApplication::sendEvent(&plot(), &move);
  }

  void drag(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
    QTest::mousePress(&plot(), Qt::LeftButton, keys, from);
    moveTo((from + to) / 2, Qt::LeftButton, keys);
    moveTo(to, Qt::LeftButton, keys);
    QTest::mouseRelease(&plot(), Qt::LeftButton, keys, to);
  }

  void type(const char* name, const QString& content) {
    auto& field = find<QLineEdit>(name);
    field.selectAll();
    QTest::keyClick(&field, Qt::Key_Backspace);
    QTest::keyClicks(&field, content);
    QTest::keyClick(&field, Qt::Key_Return);
  }

  void pick(const char* name, const QString& item) {
    auto& picker = find<QComboBox>(name);
    picker.setCurrentIndex(picker.findText(item));
    Q_EMIT picker.activated(picker.currentIndex());
  }

  /// Returns what the designer says to it.
  QString useFile(const char* id, const QString& path) {
    QString said;
    const QObject listener;
    app::Notices notices;
    notices.setParent(designer_->view());
    const std::unique_ptr<QWidget> errors(notices.errors());
    const std::unique_ptr<QWidget> notes(notices.notes());
    connect(&notices, &app::Notices::newsChanged, [&] { said = notices.news(); });
    for (const auto signal : {&app::BankDesigner::failed, &app::BankDesigner::noted})
      connect(designer_.get(), signal, &listener, [&](const QString& message) { said = message; });
    connect(designer_.get(), &app::BankDesigner::bankChanged, &listener, [&] { said = "changed"; });
    connect(designer_.get(), &app::BankDesigner::fileChosen, &listener, [&](const QString& chosen) {
      app::Reading reading{chosen};
      if (const QString error = errorOf([&] { designer_->chooseBank(app::readBank(reading)); });
          !error.isEmpty())
        said = error;
    });
    for (QAction* action : designer_->fileActions()) {
      if (action->objectName() == id) action->trigger();
    }
    auto& name = find<QLineEdit>("fileNameEdit");
    name.setText(path);
    QTest::keyClick(&name, Qt::Key_Return);
    eventually([&] { return !said.isEmpty() && designer_->view()->findChild<QFileDialog*>() == nullptr; });
    return said;
  }

  void photograph(const QString& name) {
    const QString folder = qEnvironmentVariable("KERNELSCOPE_SHOTS");
    if (folder.isEmpty()) return;
    QTest::qWait(150);
    designer_->view()->grab().save(folder + "/design-" + name + ".png");
  }

  QTemporaryDir folder_;
  std::unique_ptr<app::BankDesigner> designer_;
  int changes_ = 0;

 private Q_SLOTS:
  void init() {
    ui::setDarkTheme(false);
    designer_ = std::make_unique<app::BankDesigner>();
    changes_ = 0;
    connect(designer_.get(), &app::BankDesigner::bankChanged, this, [this] { ++changes_; });
    designer_->view()->resize(1260, 380);
    designer_->view()->show();
    QVERIFY(shows([](const auto& picture) { return picture.bands.size() == 10; }));
  }

  void cleanup() { designer_.reset(); }

  void theMaskGivesItsVerdict() {
    designer_->setSpectrum({{10, 100, 1000, 24000}, {-70, -30, -36, -80}});
    QCOMPARE(find<QLabel>("bandVerdict").text(), "Within the class 1 limits");
    QCOMPARE(find<QLabel>("bandMargin").text().section('\n', 0, 0), "Margin 0.40 dB");
    QCOMPARE(plot().legendTitles(), (QStringList{"1 kHz band", "IEC 61260-1 class 1 limits", "input"}));
    photograph("octave");
    pick("designForm", "Equaliser");
    pick("designZoom", "Pass band");
    QVERIFY(shows([](const auto& picture) { return picture.remainders.size() == 2; }));
    KS_VERIFY_CONTAINS(find<QLabel>("bandMargin").text(), "Misses class 1 by 0.72 dB");
    QVERIFY(plot().xAxis->range().lower > 500 && plot().yAxis->range().lower > -10);
    photograph("pass-band");
    QCOMPARE(changes_, 0);
  }

  void theResponseFollowsADragAndTheAudioItsRest() {
    const QPoint edge = at(shownBand().highHz);
    QTest::mousePress(&plot(), Qt::LeftButton, {}, edge);
    moveTo(at(1800));
    moveTo(at(2000));
    QCOMPARE(changes_, 0);
    QVERIFY(shows([&](const auto&) { return std::abs(shownBand().highHz - 2000) < 20; }));
    QVERIFY(eventually([&] { return changes_ == 1; }));  // with the button still down
    photograph("drag");
    moveTo(at(2200));
    QTest::mouseRelease(&plot(), Qt::LeftButton, {}, at(2200));
    QCOMPARE(changes_, 2);
    const BankSpec dragged = designer_->bank();
    QCOMPARE(dragged.name(), "custom");
    KS_VERIFY_NEAR(dragged.bands[5].highHz, 2200, 22);
    QCOMPARE(dragged.bands[6].lowHz, dragged.bands[5].highHz);
    QVERIFY(std::ranges::none_of(designer_->bankActions(), &QAction::isChecked));

    click("undoBankButton");
    QCOMPARE(designer_->bank(), BankSpec());
    QVERIFY(designer_->bankActions().front()->isChecked() && !find("undoBankButton").isEnabled());
    click("redoBankButton");
    QCOMPARE(designer_->bank(), dragged);
  }

  void shiftPartsAnEdgeAndEscapeTakesADragBack() {
    QTest::mousePress(&plot(), Qt::LeftButton, {}, at(177.8));
    moveTo(at(120));
    QTest::keyClick(&plot(), Qt::Key_Escape);
    moveTo(at(110));
    QTest::mouseRelease(&plot(), Qt::LeftButton, {}, at(110));
    QCOMPARE(changes_, 0);
    drag(at(1412.5), at(1000), Qt::ShiftModifier);
    KS_VERIFY_NEAR(designer_->bank().bands[6].lowHz, 1412.5, 0.1);
    QVERIFY(eventually([&] { return line("designNote").contains("gap"); }));
  }

  void bandsArePickedAddedAndRemoved() {
    const QSignalSpy chosen(designer_.get(), &app::BankDesigner::bandChosen);
    QTest::mouseClick(&plot(), Qt::LeftButton, {}, at(125));
    QTest::keyClick(&plot(), Qt::Key_Right);
    QCOMPARE(chosen.last().first().toInt(), 3);
    QCOMPARE(changes_, 0);
    click("addBandButton");
    QCOMPARE(designer_->bank().bands.size(), 11UL);
    QCOMPARE(designer_->bank().bands[4].lowHz, 251.2);
    QTest::keyClick(&plot(), Qt::Key_Delete);
    QCOMPARE(designer_->bank().bands.size(), 10UL);

    QContextMenuEvent rightClick(QContextMenuEvent::Mouse, at(300), plot().mapToGlobal(at(300)));
    QApplication::sendEvent(&plot(), &rightClick);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu != nullptr);
    // A menu ignores a click until the mouse has moved over it.
    const QPoint entry = menu->actionGeometry(menu->actions().first()).center();
    for (int left = 10; left >= 0; --left) {
      const QPoint place = entry - QPoint(left, 0);
      QMouseEvent move(QEvent::MouseMove, place, menu->mapToGlobal(place), Qt::NoButton, Qt::NoButton, {});
      QApplication::sendEvent(menu, &move);
    }
    QTest::mouseClick(menu, Qt::LeftButton, {}, entry);
    QCOMPARE(designer_->bank().bands.size(), 11UL);
    QCOMPARE(designer_->bank().bands[4].highHz, designer_->bank().bands[5].lowHz);
  }

  void fieldsChangeTheBandOrSayWhyNot() {
    type("bandHigh", "1.6k");
    type("bandLow", "800,5 Hz");
    type("bandAttenuation", "60");
    type("bandLength", "1,001");
    QCOMPARE(designer_->bank().bands[5], (filter::BandSpec{800.5, 1600, filter::Window::Kaiser, 60, 1001}));
    QCOMPARE(designer_->bank().bands[4].highHz, 800.5);
    for (const auto& [field, typed, why] : {std::tuple("bandLength", "100", "odd number"),
                                            std::tuple("bandLow", "<b>", "'<b>' is not a number"),
                                            std::tuple("bandLow", "5000", "must be below"),
                                            std::tuple("bandAttenuation", "900", "21 to 160")}) {
      type(field, typed);
      KS_VERIFY_CONTAINS(line("designReadout"), why);
    }
    photograph("refusal");
    QCOMPARE(changes_, 4);
    QCOMPARE(find<QLineEdit>("bandLow").text(), "800.5");

    pick("bandWindow", "Hann");
    QVERIFY(!find("bandAttenuation").isEnabled());
    type("bandLength", "");
    click("bandSpread");
    QCOMPARE(designer_->bank().bands[0].window, filter::Window::Hann);
    pick("bandShape", "High-pass");
    QVERIFY(shows([&](const auto&) { return shownBand().label == ">800"; }));
  }

  void everyPlotReadsOutItsValues() {
    const auto point = [&](double x) {
      plot().grab();
      moveTo(at(x), Qt::NoButton);
      return plot().readout();
    };
    KS_VERIFY_CONTAINS(point(1000), " Hz, 0.00 dB");
    QVERIFY(eventually([&] { return line("designReadout") == plot().readout(); }));
    click("plotGroupDelay");
    KS_VERIFY_CONTAINS(point(1000), "8.021 ms");  // 385 samples
    photograph("delay");
    click("plotPhase");
    const QString phase = point(1000).replace(u'−', '-').remove(u'°');
    KS_VERIFY_NEAR(phase.section(' ', 2).toDouble(), -360 * phase.section(' ', 0, 0).toDouble() * 385 / 48000,
                   0.3);
    photograph("phase");
    click("showCausal");
    KS_VERIFY_CONTAINS(point(1000), "0.0°");
    click("plotImpulse");
    QCOMPARE(point(0), "0.000 ms (0 samples), 0.0335585");
    photograph("impulse");
    click("plotStep");
    KS_VERIFY_CONTAINS(point(0), "0.0167");  // half the middle tap, since the band passes no constant
    photograph("step");

    click("plotSum");
    QVERIFY(shows([](const auto& picture) { return picture.sum != nullptr; }));
    photograph("power-sum");
    pick("designForm", "Equaliser");
    QVERIFY(shows([](const auto& picture) { return picture.form == filter::Form::Equaliser; }));
    KS_VERIFY_CONTAINS(plot().model().summary(), "Flat at 0.00 dB");
    designer_->setGains({.bands = {{}, {}, {6}, {}, {}, {-9}}});
    QVERIFY(eventually([&] { return point(125).endsWith(" 6.00 dB"); }));
    photograph("sum");
  }

  void cursorsAndZoomAnswerTheHand() {
    click("showCursors");
    const QRect frame = plot().axisRect()->rect();
    drag({frame.left() + frame.width() / 3, 100}, at(1000));
    drag({frame.left() + 2 * frame.width() / 3, 100}, at(1412.5));
    QVERIFY2(plot().readout().contains(QRegularExpression(R"(\(0\.(49|50|51) octaves\), −[23]\.\d\d dB$)")),
             qPrintable(plot().readout()));
    QCOMPARE(changes_, 0);

    const QPoint spot = at(1000);
    QWheelEvent wheel(spot, plot().mapToGlobal(spot), {}, {0, 720}, Qt::NoButton, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&plot(), &wheel);
    plot().grab();
    QVERIFY(plot().xAxis->range().lower > 200 && (at(1000) - spot).manhattanLength() <= 3);
    photograph("cursors");
    drag(at(850), at(850) + QPoint(50, 0));
    QVERIFY((at(1000) - spot - QPoint(50, 0)).manhattanLength() <= 3);
    QTest::mouseDClick(&plot(), Qt::LeftButton, {}, at(850));
    plot().grab();
    QCOMPARE(plot().xAxis->range(), QCPRange(10, 24000));
  }

  void aMeasurementIsShownOnlyForItsOwnBank() {
    const QSignalSpy wanted(designer_.get(), &app::BankDesigner::measureWanted);
    click("showMeasured");
    QVERIFY(designer_->wantsMeasured() && wanted.size() == 1);
    filter::Bank measured = filter::designAnalyser({}, 48000);
    measured.bands[2].taps[7] += 0.25;
    designer_->setMeasured({}, std::make_shared<const filter::Bank>(measured), "fft on <card>");
    QVERIFY(shows([](const auto& picture) { return picture.measured.size() == 10; }));
    QCOMPARE(plot().legendTitles().last(), "measured: fft on <card>");
    KS_VERIFY_CONTAINS(line("designNote"), "2.5e−1");
    type("bandHigh", "1500");
    QVERIFY(shows([](const auto& picture) { return picture.measured.empty(); }));
  }

  void everyBankIsDrawnInBothThemes() {
    designer_->setSampleRate(44100);
    for (const auto& [index, count] : {std::pair(2, 31UL), std::pair(11, 120UL), std::pair(12, 10UL)}) {
      ui::setDarkTheme(index != 2);
      designer_->bankActions()[index]->trigger();
      QVERIFY(shows([bands = count](const auto& picture) { return picture.bands.size() == bands; }));
      QVERIFY(pixelsNear(plot(), ui::theme().band(plot().picture()->chosen, static_cast<int>(count))) > 100);
      QCOMPARE(line("designNote").contains("cut at the Nyquist"), index == 2);
      photograph(QString("bank-%1").arg(index));
    }
    QCOMPARE(find<QLabel>("bandVerdict").text(), "Outside the class 1 and 2 limits");
    designer_->setSampleRate(30);
    QVERIFY(eventually([&] { return plot().picture() == nullptr; }));
    QVERIFY(!find("addBandButton").isEnabled());
    photograph("none");
  }

  void banksAndTapsGoThroughFiles() {
    type("bandHigh", "1500");
    const BankSpec saved = designer_->bank();
    writeFile(folder_, "bad.csv", "0.5\nx\n");
    for (const auto& [id, name, expected] :
         {std::tuple("saveBank", "mine", "mine.json"),
          std::tuple("exportBandTaps", "band.h", "equaliser form at 48,000 Hz"),
          std::tuple("exportAnalyserTaps", "all.csv", "analyser form"),
          std::tuple("exportMixTaps", "mix.wav", "with its gains"),
          std::tuple("exportTaps", "all.txt", ".csv, .wav or .h"),
          std::tuple("importTaps", "bad.csv", "line 2")}) {
      const QString said = useFile(id, folder_.filePath(name));
      KS_VERIFY_CONTAINS(said, expected);
    }
    QCOMPARE(designer_->bank(), saved);

    QCOMPARE(useFile("importTaps", folder_.filePath("band.h")), "changed");
    QCOMPARE(designer_->bank().taps->bands.at(0).taps,
             filter::designEqualiser(saved, 48000).bank.bands[6].taps);
    QVERIFY(shows([](const auto& picture) { return picture.bands.size() == 1; }));
    QVERIFY(!find("bandLow").isEnabled());
    photograph("imported");
    QCOMPARE(useFile("openBank", folder_.filePath("mine.json")), "changed");
    QCOMPARE(designer_->bank().bands, saved.bands);
    QCOMPARE(designer_->bank().name(), "mine");
  }

  void aDroppedBankBecomesTheBank() {
    designer_.reset();
    InTheWindow().dropBanks();
  }

  void runsMeasureTheBankAndFollowItsEdits() {
    designer_.reset();
    InTheWindow().measureAndEdit();
  }

  void closingWhileDesigningIsSafe() {
    designer_->setSampleRate(192000);
    designer_->bankActions()[11]->trigger();
    const QPointer<QWidget> view = designer_->view();
    designer_.reset();
    QVERIFY(view.isNull());
  }

  void theHeaderTakesTwoRowsWhereItIsNarrow() {
    QCOMPARE(find("showMask").y(), find("plotSum").y());
    designer_->view()->resize(1000, 500);
    QVERIFY(eventually([&] { return find("showMask").y() > find("plotSum").y(); }));
  }
};

KS_SUITE(TestDesign)
#include "test_design.moc"
