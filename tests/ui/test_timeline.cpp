// The trace, its statistics and files, and the timeline that shows it.

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>
#include <map>
#include <numeric>

#include "app/lab/trace_file.h"
#include "gpu/runtime/error.h"
#include "gpu/runtime/random.h"
#include "tests/support/suite.h"
#include "ui/common/bar_table.h"
#include "ui/common/theme.h"
#include "ui/profile/histogram_view.h"
#include "ui/profile/timeline_panel.h"
#include "ui/profile/timeline_view.h"

using namespace ks;
using namespace ks::lab;
using namespace ks::ui;

namespace {

constexpr Nanos kMs = 1'000'000;
constexpr LaneId kStream{LaneId::Role::Stream, 0};

Timing launch(const Name& name, double start, double ms, int stream = 0) {
  return {{name, 123456789, 5e9}, Activity::Kernel, {132, 256, 4096}, start, ms, stream};
}

Timing stage(const Name& name, double start, double ms, int lane = kWorkerLane) {
  return {{name}, Activity::CpuStage, {1, 1}, start, ms, lane};
}

/// In 20 ms, the card computes over 2-7 and 10-16, and copies over 1-3.
Trace smallRun() {
  Trace trace;
  trace.setDevices({Backend::Cuda, 0, "A \"card\""}, {Backend::Cpu, 0, "A processor", 2});
  trace.add(std::vector<Timing>{stage("inner", 0.25, 0.5),
                                stage("outer", 0, 1),
                                launch("a", 2, 1),
                                launch("a", 10, 6),
                                launch("a", 4, 2),
                                launch("b, c", 3, 4, 1),
                                {{"in"}, Activity::Copy, {}, 1, 2, 1, Transfer::ToCard},
                                stage("step", 0, 20, kStepLane)});
  return trace;
}

/// A launch of 0.25 ms in each millisecond.
void addBeats(Trace& trace, int first, int count) {
  for (int beat = first; beat < first + count; ++beat) trace.add(std::array{launch("a", beat, 0.25)});
}

QByteArray exported(const Trace& trace, const char* name, const std::stop_token& stop = {}) {
  const QTemporaryDir folder;
  app::OutputFile output(folder.filePath(name));
  app::writeTrace(trace, name, output, stop);
  output.commit();
  QFile file(folder.filePath(name));
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

struct Shown {
  Shown() {
    panel.resize(1240, 330);
    panel.setTrace(&trace);
    panel.show();
  }
  QPoint at(double ms) { return {qRound(view.xOf(toNanos(ms))), view.laneBox(kStream).center().y()}; }

  Trace trace = smallRun();
  TimelinePanel panel;
  TimelineView& view = *panel.findChild<TimelineView*>();
};

}  // namespace

class TestTimeline : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { setDarkTheme(false); }

  void eventsAreSortedIntoLanes() {
    const Trace trace = smallRun();
    QStringList names;
    for (const Lane& lane : trace.lanes()) names << lane.id().name().c_str();
    QCOMPARE(names.join('|'), "Worker's steps|Worker|Stream 0|Stream 1|To card");
    QCOMPARE(trace.kernels()[trace.lanes()[1].event(0).kernel].name, "outer");
    QCOMPARE(trace.lanes()[1].eventAt(kMs / 2, 0), 1);
    QCOMPARE(trace.lanes()[2].event(1).period(), (Period{4 * kMs, 6 * kMs}));
  }

  void statisticsAreThoseWorkedByHand() {
    const Trace trace = smallRun();
    const RangeStatistics all = statisticsOf(trace, trace.whole());
    QCOMPARE(all.kernels.size(), 5U);
    const KernelStatistics& a = all.kernels[0];
    QCOMPARE((std::array{a.totalMs, a.meanMs(), *a.medianMs, a.leastMs, a.mostMs}),
             (std::array{9., 3., 2., 1., 6.}));
    QCOMPARE(all.card->busy, 0.55);
    QCOMPARE(all.card->transfer, 0.05);
    QCOMPARE(all.card->idle, 0.4);
    QCOMPARE(all.card->gaps, 3);
    QCOMPARE(all.card->longestGap, (Period{16 * kMs, 20 * kMs}));
    QCOMPARE(all.lanes[1].usage.busy, 0.05);  // nested stages count once

    const Histogram histogram = histogramOf(a, 10);
    QVERIFY(histogram.calls.size() <= 10 && histogram.edgesMs.front() <= 1 && histogram.edgesMs.back() > 6);
    QCOMPARE(std::reduce(histogram.calls.begin(), histogram.calls.end()), 3);

    const RangeStatistics part = statisticsOf(trace, {5 * kMs, 15 * kMs});
    QCOMPARE(*part.find("a", false)->medianMs, 4.0);
    QCOMPARE(part.card->busy, 0.7);
    QCOMPARE(part.card->gaps, 1);
    QVERIFY(statisticsOf(trace, {30 * kMs, 40 * kMs}).kernels.empty());
  }

  void keptSumsFollowLateEvents() {
    Trace trace;
    addBeats(trace, 0, 100'000);
    const Period range{1000 * kMs, 91'000 * kMs};
    QCOMPARE(statisticsOf(trace, range).card->gaps, 90'000);
    trace.add(std::array{launch("late", 20'000, 9000, 1)});
    const RangeStatistics after = statisticsOf(trace, range);
    QCOMPARE(after.find("a", false)->calls, 90'000);
    QCOMPARE(*after.find("a", false)->medianMs, 0.25);
    QCOMPARE(after.card->gaps, 81'000);
    QCOMPARE(after.card->busy, 0.325);
  }

  void oldEventsAreFoldedAndMemoryStaysFlat() {
    Trace trace(4000);
    addBeats(trace, 0, 20'000);
    const std::size_t bytes = trace.memoryBytes();
    addBeats(trace, 20'000, 180'000);
    QVERIFY(trace.size() <= 4000 && trace.size() > 3900);
    QCOMPARE(trace.size() + trace.folded(), 200'000);
    QVERIFY(trace.memoryBytes() <= bytes + 50'000);
    trace.add(std::array{stage("set-up", 0, 200'000, kStepLane)});
    const RangeStatistics all = statisticsOf(trace, trace.whole());
    QVERIFY(all.summarised);
    QCOMPARE(all.kernels[0].calls, 200'000);
    QCOMPARE(all.kernels[0].totalMs, 50'000.0);
    QCOMPARE(all.card->busy, 0.25);
    QCOMPARE(all.lanes[0].usage.busy, 1.0);
    QVERIFY(std::abs(statisticsOf(trace, {50'000 * kMs, 90'000 * kMs}).card->busy - 0.25) < 1e-3);
    QVERIFY(exported(trace, "t.json").contains(QByteArray::number(trace.folded()) + " older events"));
    trace.clear();
    QCOMPARE(trace.memoryBytes(), 0U);

    trace.add(std::vector(10'000, launch("stuck", NAN, -1)));
    QVERIFY(trace.size() <= 4000);
  }

  void csvIsSortedByStart() {
    const QList<QByteArray> lines = exported(smallRun(), "t.CSV").split('\n');
    QCOMPARE(lines.size(), 10);
    QCOMPARE(lines[0],
             "name,activity,device,lane,start_ms,duration_ms,blocks,threads,shared_bytes,bytes,operations");
    QCOMPARE(lines[1], "step,step,cpu,Worker's steps,0.000000,20.000000,1,1,0,0,0");
    QCOMPARE(lines[6], "\"b, c\",kernel,cuda:0,Stream 1,3.000000,4.000000,132,256,4096,123456789,5000000000");
    QVERIFY_THROWS_EXCEPTION(UsageError, app::checkTracePath("trace.txt"));
    const std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, exported(smallRun(), "t.csv", stop.get_token()));
  }

  void jsonNestsHoweverItIsRounded() {
    Trace trace = smallRun();
    Random random;
    for (int index = 0; index < 3000; ++index)
      trace.add(std::array{launch("a", 3.6e6 + index * 0.0007, 0.0007 * (1 + random.below(8)) / 2)});
    const QJsonArray events = QJsonDocument::fromJson(exported(trace, "t.json"))["traceEvents"].toArray();
    for (const double rounding : {0.0, 0.5}) {
      std::map<int, std::vector<Nanos>> open;
      int complete = 0;
      for (const QJsonValue event : events) {
        if (event["ph"] != "X") continue;
        ++complete;
        const auto start = static_cast<Nanos>(event["ts"].toDouble() * 1000 + rounding);
        const Nanos end = start + static_cast<Nanos>(event["dur"].toDouble() * 1000 + rounding);
        std::vector<Nanos>& ends = open[event["tid"].toInt()];
        while (!ends.empty() && ends.back() <= start) ends.pop_back();
        QVERIFY(ends.empty() || end <= ends.back());
        ends.push_back(end);
      }
      QCOMPARE(complete, trace.size());
    }
    QVERIFY(QJsonDocument::fromJson(exported(Trace(), "t.json")).isObject());
  }

  void theMouseZoomsPansAndSelects() {
    Shown shown;
    const QPoint point = shown.at(12);
    QWheelEvent wheel(point, point, {}, {0, 240}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&shown.view, &wheel);
    QVERIFY(shown.view.view().length() < 10 * kMs && std::abs(shown.at(12).x() - point.x()) <= 2);
    QTest::mousePress(&shown.view, Qt::RightButton, {}, shown.at(12));
    QTest::mouseMove(&shown.view, point + QPoint(100, 0));
    QTest::mouseRelease(&shown.view, Qt::RightButton);
    QVERIFY(std::abs(shown.at(12).x() - point.x() - 100) <= 2);

    shown.panel.fit();
    QTest::mousePress(&shown.view, Qt::LeftButton, {}, shown.at(15));
    QTest::mouseMove(&shown.view, shown.at(5));
    QTest::mouseRelease(&shown.view, Qt::LeftButton, {}, shown.at(5));
    QVERIFY(std::abs(shown.panel.statistics().card->busy - 0.7) < 0.01);
    QVERIFY(shown.view.tipAt(shown.at(8)).contains("idle for 4.00 ms"));
    QVERIFY(shown.view.tipAt(shown.at(12)).contains("132 × 256"));
  }

  void eventsAndRowsAreSelectedAndOpened() {
    Shown shown;
    const QSignalSpy selected(&shown.panel, &TimelinePanel::selected);
    const QSignalSpy opened(&shown.panel, &TimelinePanel::opened);
    QTest::mouseClick(&shown.view, Qt::LeftButton, {}, shown.at(12));
    QTest::mouseDClick(&shown.view, Qt::LeftButton, {}, shown.at(12));
    QCOMPARE(selected.value(0), (QVariantList{"a", false}));
    QCOMPARE(opened.value(0), (QVariantList{"a", false}));
    auto* table = shown.panel.findChild<BarTable*>();
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->rowBox(2).center());
    QTest::keyClick(table, Qt::Key_Down);
    QTest::keyClick(table, Qt::Key_Return);
    QCOMPARE(opened.value(1), (QVariantList{"outer", true}));
    QCOMPARE(static_cast<HistogramView*>(shown.panel.findChild<QWidget*>("histogram"))->name(), "outer");
  }

  void keysMoveTheViewAndItFollowsTheRun() {
    Shown shown;
    const auto grow = [&shown](double start) {
      shown.trace.add(std::array{launch("a", start, 10)});
      shown.panel.traceChanged();
    };
    grow(30);
    QCOMPARE(shown.view.view(), (Period{0, 40 * kMs}));
    QTest::keyClick(&shown.view, Qt::Key_Plus);
    QTest::keyClick(&shown.view, Qt::Key_Right);
    grow(40);
    QCOMPARE(shown.view.view(), (Period{14 * kMs, 34 * kMs}));
    QTest::keyClick(&shown.view, Qt::Key_End);
    grow(50);
    QCOMPARE(shown.view.view(), (Period{40 * kMs, 60 * kMs}));
    QTest::keyClick(&shown.view, Qt::Key_Right, Qt::ShiftModifier);
    QTest::keyClick(&shown.view, Qt::Key_Z);
    QCOMPARE(shown.view.view(), (Period{50 * kMs, 51 * kMs}));
    for (int press = 0; press < 40; ++press) shown.panel.zoomIn();
    QCOMPARE(shown.view.view().length(), 500);
    QVERIFY(!shown.panel.grab().isNull());

    shown.panel.hide();
    shown.trace.clear();
    grow(0);
    QVERIFY(shown.panel.statistics().kernels.empty());
    shown.panel.show();
    QVERIFY(!shown.view.zoomed() && shown.view.range().selection().empty());
    QCOMPARE(shown.panel.statistics().kernels.size(), 1U);
    shown.panel.setTrace(nullptr);
    shown.panel.zoomIn();
    QVERIFY(!shown.view.isVisible() && !shown.panel.grab().isNull());
  }

  void instantsHaveTheDigitsThatTellThemApart() {
    QCOMPARE(formatInstant(1500 * kMs, 500 * kMs, 3000 * kMs), "1.5 s");
    QCOMPARE(formatInstant(3'723'000'000'100, 100, 3'723'000'001'000), "1:02:03.000\u202F000\u202F1");
    QCOMPARE(formatSpan(0.0005), "500 ns");
  }
};

KS_SUITE(TestTimeline)
#include "test_timeline.moc"
