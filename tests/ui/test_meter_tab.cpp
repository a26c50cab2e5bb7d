// The curve of level over time, its figures and its table of intervals.

#include <QInputDialog>

#include "tests/support/sounds.h"
#include "tests/ui/window_driver.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

class TestMeterTab : public QObject, WindowDriver {
  Q_OBJECT

  bool rested() {
    return eventually(
        [&] { return !window->documents().busy() && state() == State::Idle && !window->stage().busy(); });
  }

  /// 10 s of 1 kHz: at −49.03 dBFS in the first channel, and in the second at −29.03 and from 8 s on −9.03.
  bool openStreet() {
    filter::Signal signal = *tone(8000, 2, 10);
    for (float& sample : signal.channels[0]) sample /= 100;
    for (float& sample : std::span(signal.channels[1]).first(64000)) sample /= 10;
    drop(writeWav(folder, "street.wav", signal));
    if (!idleAfter(1) || !rested()) return false;
    press(Qt::Key_6);
    filters().page()->setCalibration({100});
    return rested();
  }

  QString figures() {
    QStringList all;
    for (const char* ending : {"eq", "max", "10", "50", "90"}) all << label(QString("meterL") + ending);
    return all.join(' ');
  }

 private Q_SLOTS:
  void init() { openWindow(); }
  void cleanup() { closeWindow(); }

  void theFiguresFollowTheSpeedTheChannelAndTheSelection() {
    QVERIFY(openStreet());
    QCOMPARE(figures(), "84.1 91.0 91.0 71.0 71.0");
    QCOMPARE(line("meterCaption"), "channel 2, the whole recording");
    QVERIFY(pixelsNear(find("levelCurve"), ui::theme().accent) > 200);
    pick("timeWeighting", "Slow");
    QCOMPARE(figures(), "84.1 90.3 89.0 71.0 71.0");
    photograph("meter-slow");

    filters().page()->timeline().select({8000, 40000});
    QVERIFY(rested());
    QCOMPARE(figures(), "71.0 71.0 71.0 71.0 71.0");
    photograph("meter-selection");
    pick("channel", "1");
    QVERIFY(rested());
    QCOMPARE(figures(), "51.0 51.0 51.0 51.0 51.0");
    QCOMPARE(window->size(), QSize(1280, 720));
  }

  void theSelectionsIntervalsAreExported() {
    QVERIFY(openStreet());
    pick("channel", "2");
    filters().page()->timeline().select({32000, 48000});
    QVERIFY(rested());
    click("exportHistoryButton");
    auto& question = find<QInputDialog>();
    question.setDoubleValue(4);
    photograph("meter-interval", &question);
    question.accept();
    answerDialog(folder.filePath("history.csv"));
    const QStringList rows =
        QString(readFile(folder.filePath("history.csv"))).split('\n', Qt::SkipEmptyParts);
    QCOMPARE(rows.size(), 3);
    QCOMPARE(rows[1], "street.wav,4.000000,8.000000,Z,2" + QString(",70.97").repeated(9));
    KS_VERIFY_CONTAINS(rows[2], "street.wav,8.000000,10.000000,Z,2,90.97,90.97,");
  }

  void aWorkspaceKeepsTheCurve() {
    QVERIFY(openStreet());
    filters().page()->setCalibration({});
    pick("timeWeighting", "Slow");
    QVERIFY(rested());
    const QString before = figures();
    find<QAction>("saveWorkspaceAs").trigger();
    answerDialog(folder.filePath("street.kswork"));
    QVERIFY(rested());
    closeWindow();
    openWindow();
    drop(folder.filePath("street.kswork"));
    QVERIFY(eventually([&] { return filters().hasResult(); }) && rested());
    QVERIFY(session->runner.replaying());
    QVERIFY(filters().exactLevels()->history != nullptr && find("levelCurve").isVisible());
    QCOMPARE(figures(), before);
  }

  void aResultOfVersion1GetsItsCurveWhenItIsLookedAt() {
    drop(casePath("runs/above-v1.kswork"));
    QVERIFY(eventually([&] { return filters().hasResult(); }) && rested());
    QVERIFY(filters().exactLevels()->history == nullptr);
    press(Qt::Key_6);
    QVERIFY(rested());
    QVERIFY(find("levelCurve").isVisible());
    QCOMPARE(label("meterLeq") + " dBFS", label("Input level"));
  }
};

KS_SUITE(TestMeterTab)
#include "test_meter_tab.moc"
