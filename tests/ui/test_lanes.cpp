// The warp inspector on real runs of the model, and the occupancy what-if.

#include <QAction>
#include <QComboBox>
#include <QSignalSpy>
#include <QSpinBox>
#include <QToolButton>

#include "app/warps/formats/compiler.h"
#include "gpu/warps/exercise.h"
#include "gpu/warps/model.h"
#include "tests/support/fixtures.h"
#include "ui/common/figure.h"
#include "ui/warps/array_map_view.h"
#include "ui/warps/lanes_view.h"
#include "ui/warps/mask_ribbon.h"
#include "ui/warps/occupancy_picture.h"
#include "ui/warps/occupancy_view.h"
#include "ui/warps/warp_inspector.h"

using namespace ks;
using namespace ks::ui;

namespace {

QString sourceOf(const QString& name) {
  return test::readFile(test::casePath("kernels/" + name + ".cu"));
}

/// `body` begins on line 4.
QString kernelWith(const QString& body, const QString& launch = "grid 2, block 64, n 4096") {
  return "// kernelscope: " + launch +
         "\n__global__ void kernel(const float* in, float* out, int n) {\n  const int t = threadIdx.x;\n" +
         body + "\n}\n";
}

void present(QWidget& view, QSize size = {700, 480}) {
  view.resize(size);
  view.show();
  view.activateWindow();
  QVERIFY(QTest::qWaitForWindowActive(&view));
}

/// An inspector, and what a controller does for it.
struct Bench {
  explicit Bench(const QString& source) {
    QObject::connect(&inspector, &WarpInspector::traceWanted, [this](const warps::Moment& moment) {
      asked.push_back(moment);
      if (prompt) answer();
    });
    QObject::connect(&inspector, &WarpInspector::stepShown, [this](int shown) { line = shown; });
    present(inspector);
    run(source);
    inspector.setFocus();
  }

  void run(const QString& source) {
    kernel = app::compileKernel("kernel.cu", source.toStdString());
    result = std::make_shared<const warps::Result>(warps::examine(kernel));
    inspector.setResult(result, kernel);
  }

  std::shared_ptr<const warps::Trace> traceOf(const warps::Moment& moment) const {
    return std::make_shared<const warps::Trace>(warps::traceOf(kernel.ptx, result->launch, moment));
  }

  void answer() { inspector.setTrace(trace = traceOf(asked.back())); }

  template <class Part>
  Part& part(const QString& name = {}) const {
    return *inspector.findChild<Part*>(name);
  }

  void press(const QString& button) const {
    QTest::mouseClick(&part<QToolButton>(button + "Button"), Qt::LeftButton);
  }
  bool says(const QString& words) const { return inspector.sentence().contains(words); }
  QString tipOfLane(int lane) const { return part<LanesView>().tipAt(part<LanesView>().pointOf(lane)); }

  WarpInspector inspector;
  warps::Kernel kernel;
  std::shared_ptr<const warps::Result> result;
  std::shared_ptr<const warps::Trace> trace;
  std::vector<warps::Moment> asked;
  bool prompt = true;
  int line = 0;
};

void type(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
  QTest::keyClick(QApplication::focusWidget(), key, modifiers);
}

void clickAt(QWidget& view, const QPointF& point) {
  QTest::mouseClick(&view, Qt::LeftButton, {}, point.toPoint());
}

void pick(QComboBox& picker, const QString& item) {
  QVERIFY(picker.findText(item) >= 0);
  while (picker.currentText() != item)
    QTest::keyClick(&picker, picker.findText(item) > picker.currentIndex() ? Qt::Key_Down : Qt::Key_Up);
}

}  // namespace

class TestLanes : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { setDarkTheme(false); }

  void itOpensOnTheWorstLineAndSteps() {
    Bench bench(sourceOf("transpose"));
    QCOMPARE(bench.line, 9);
    QVERIFY(bench.says("32-way conflict"));
    // The element is 2 * 64 % 17. Newer clang does not say of a plain copy that its bits are a float.
    const QString tip = bench.tipOfLane(2);
    const QString start = "Lane 2, thread (2, 0), reads tile[64] = ";
    QVERIFY2(tip == start + "9" || tip == start + "0x41100000 (9 as a float)", qPrintable(tip));
    const warps::Moment conflict = bench.inspector.moment();

    type(Qt::Key_Right);
    QVERIFY(bench.says("write 32 neighbouring elements of `out`"));
    bench.press("previousAccess");
    QCOMPARE(bench.inspector.moment(), conflict);
    type(Qt::Key_Left, Qt::ShiftModifier);
    QCOMPARE(bench.line, 8);
    QVERIFY(bench.says("none of the block's 32 warps"));
    bench.press("nextLine");
    QCOMPARE(bench.inspector.moment(), conflict);
    QCOMPARE(bench.inspector.accessMoments().size(), 4);
    QCOMPARE(bench.asked.size(), 1);

    bench.press("nextWarp");
    bench.press("previousBlock");
    QCOMPARE(bench.inspector.moment(), (warps::Moment{3, 32, conflict.step}));
    type(Qt::Key_Down);
    QCOMPARE(bench.inspector.moment().thread, 33);
    clickAt(bench.part<LanesView>(), bench.part<LanesView>().pointOf(20));
    QCOMPARE(bench.inspector.moment().thread, 52);
  }

  void idleLanesAreExplained() {
    Bench bench(sourceOf("half_warp"));
    auto& ribbon = bench.part<MaskRibbon>();
    const auto branch = std::ranges::find_if(bench.trace->steps, diverges) - bench.trace->steps.begin();
    clickAt(ribbon, ribbon.pointOf(static_cast<int>(branch)));
    QVERIFY(bench.says("The warp diverges: 16 lanes"));
    type(Qt::Key_Right);
    QCOMPARE(bench.inspector.moment().step, branch + 1);
    QVERIFY(bench.says("16 wait on another path"));
    QCOMPARE(bench.tipOfLane(16), "Lane 16, thread 16, waits on another path");
    type(Qt::Key_Home);
    QCOMPARE(bench.inspector.moment().step, 0);

    bench.run(sourceOf("ragged_block"));
    bench.inspector.goTo({0, 64, 0});
    QVERIFY(bench.says("16 have no thread"));
    QCOMPARE(bench.tipOfLane(16), "Lane 16 has no thread");
  }

  void aShuffleShowsWhoTakesFromWhom() {
    Bench bench(sourceOf("warp_sum"));
    bench.inspector.goToLine(7);
    QVERIFY(bench.says("16 lanes take the value of the lane 16 higher"));
    QCOMPARE(bench.tipOfLane(3), "Lane 3, thread 3, takes the value of lane 19");
  }

  void aFaultOpensAtItsMoment_data() {
    QTest::addColumn<QString>("name");
    for (const char* name :
         {"lost_update", "no_barrier", "one_past_end", "shared_overrun", "unwritten_shared"})
      QTest::newRow(name) << QString("bad_") + name;
  }

  void aFaultOpensAtItsMoment() {
    QFETCH(QString, name);
    const Bench bench(sourceOf(name));
    const warps::Fault& fault = bench.result->report.faults.at(0);
    QCOMPARE(bench.inspector.moment(), fault.moment);
    QCOMPARE(bench.inspector.sentence().toStdString(), fault.message);
    QCOMPARE(bench.line, fault.line);
  }

  void aLaneThatGotNoValueShowsNone() {
    Bench bench(
        kernelWith("  reinterpret_cast<float4*>(out)[t] = reinterpret_cast<const float4*>(in + 1)[t];",
                   "grid 1, block 32, n 4096"));
    QCOMPARE(bench.tipOfLane(1), "Lane 1, thread 1, is misaligned at in[5]");
    bench.run(kernelWith("  out[t] = in[t - 1];", "grid 1, block 32, n 4096"));
    QCOMPARE(bench.tipOfLane(0), "Lane 0, thread 0, is out of bounds at in[−1]");
  }

  void anEditKeepsThePlaceUnlessItBringsAFault() {
    const QString body = "  const float x = in[32 * t];\n  out[64 * blockIdx.x + t] = x;";
    Bench bench(kernelWith(body));
    QCOMPARE(bench.line, 4);
    bench.press("nextWarp");
    bench.press("nextAccess");
    QCOMPARE(bench.line, 5);

    bench.run(kernelWith("  no such thing\n" + body));
    QVERIFY(bench.inspector.sentence().isEmpty());
    bench.run(kernelWith("  // A remark\n\n" + QString(body).replace("32 * t", "2 * t + 1")));
    QCOMPARE(bench.line, 7);
    QCOMPARE(bench.inspector.moment().warp(), 1);
    QVERIFY(bench.says("write 32 neighbouring"));

    bench.run(kernelWith(QString(body).replace("32 * t", "t - 1")));
    QCOMPARE(bench.inspector.moment(), bench.result->report.faults.at(0).moment);
    bench.inspector.clear();
    bench.run(kernelWith(body, "grid 1, block 32, n 4096"));
    QVERIFY(bench.says("32 elements apart"));
  }

  void aLineLeadsToAWarpThatRunsIt() {
    Bench bench(kernelWith(
        "  out[64 * blockIdx.x + t] = 1;\n  if (blockIdx.x == 1 && t == 40)\n    out[200] = in[7];"));
    bench.inspector.goToLine(6);
    QCOMPARE(bench.line, 6);
    QCOMPARE(bench.inspector.moment().block, 1);
    QCOMPARE(bench.inspector.moment().thread, 40);
  }

  void aCellOfTheMapLeadsToItsAccess() {
    Bench bench(sourceOf("stride_2"));
    auto& map = bench.part<ArrayMapView>();
    QCOMPARE(map.tipAt(map.pointOf(600)),
             "in[600]\nRead once, by thread 44 of block 2, in line 6\nNever written");
    const warps::Moment before = bench.inspector.moment();
    clickAt(map, map.pointOf(601));
    QCOMPARE(bench.inspector.moment(), before);
    clickAt(map, map.pointOf(600));
    QCOMPARE(bench.inspector.moment(), (warps::Moment{2, 44, before.step}));

    pick(bench.part<QComboBox>("map"), "out: writes");
    clickAt(map, map.pointOf(5));
    QCOMPARE(bench.tipOfLane(5), "Lane 5, thread 5, writes out[5] = 10");
    const auto alike = [&map](int one, int other) {
      const QImage image = map.grab().toImage();
      return image.pixel(map.pointOf(one).toPoint()) == image.pixel(map.pointOf(other).toPoint());
    };
    QVERIFY(alike(100, 120) && !alike(100, 132));
    pick(bench.part<QComboBox>("mapColours"), "By lane");
    QVERIFY(!alike(100, 120) && alike(100, 132));
  }

  void aLongWarpIsFollowedPastItsWindow() {
    Bench bench(
        kernelWith("  float sum = 0;\n#pragma unroll 1\n  for (int k = 0; k < 8000; ++k) sum += in[(k + t) % "
                   "n];\n  out[t] = sum;",
                   "grid 1, block 32, n 4096"));
    QVERIFY(bench.trace->totalSteps > warps::kMaxTraceSteps);
    const std::vector<warps::Moment> moments = bench.inspector.accessMoments();
    const std::int64_t period = moments[1].step - moments[0].step;
    bench.inspector.goTo(moments.back());
    type(Qt::Key_Right);
    QCOMPARE(bench.inspector.moment().step, moments.back().step + period);
    QCOMPARE(bench.asked.size(), 2);
    bench.inspector.goTo({9, 999, std::int64_t{1} << 40});
    QCOMPARE(bench.inspector.moment(), (warps::Moment{0, 31, bench.trace->totalSteps - 1}));
    type(Qt::Key_Left);
    QVERIFY(bench.says("of `out`"));
  }

  void aLateTraceOfAnotherWarpIsIgnored() {
    Bench bench(sourceOf("copy"));
    bench.prompt = false;
    bench.press("nextWarp");
    bench.press("nextWarp");
    bench.inspector.setTrace(bench.traceOf(bench.asked[1]));
    QVERIFY(bench.inspector.waiting());
    QCOMPARE(bench.inspector.moment().warp(), 2);
    bench.answer();
    QVERIFY(!bench.inspector.waiting());
    QVERIFY(bench.tipOfLane(0).contains("thread 64"));
  }

  void playingVisitsEachEventAndStops() {
    Bench bench(sourceOf("banks_2"));
    bench.inspector.goToLine(8);
    const QSignalSpy shown(&bench.inspector, &WarpInspector::stepShown);
    const QAction& play = bench.part<QAction>("playWarp");
    type(Qt::Key_Space);
    QVERIFY(play.isChecked());
    QTRY_VERIFY(!play.isChecked());
    QCOMPARE(shown.size(), 2);
    QCOMPARE(bench.inspector.moment(), bench.inspector.accessMoments().back());
    bench.press("playWarp");
    QCOMPARE(bench.inspector.moment().step, 0);
    type(Qt::Key_Right);
    QVERIFY(!play.isChecked());
  }

  void everyStepHasAPictureInASmallPanel() {
    Bench bench(sourceOf("warp_sum"));
    bench.inspector.resize(560, 330);
    QCOMPARE(bench.inspector.size(), QSize(560, 330));
    for (int step = 0; step < bench.trace->totalSteps; ++step) {
      bench.inspector.goTo({0, 0, step});
      QVERIFY(bench.inspector.sentence().endsWith('.'));
      QVERIFY(!LaneDiagram({.result = bench.result, .trace = bench.trace, .index = step}, {0, 0, 560, 100})
                   .links.empty());
    }
  }

  void aFigureIsVectorsWithoutControls() {
    Bench bench(sourceOf("stride_2"));
    const QByteArray svg = writeFigure(bench.inspector, {{1920, 1080}, 2.5}, FigureFormat::Svg);
    QVERIFY(svg.contains("8 sectors") && svg.contains("elements apart") && svg.contains("model"));
    QVERIFY(!svg.contains("<image") && !svg.contains("By warp"));
  }

  void occupancyFollowsTheGuess() {
    OccupancyView view;
    present(view, {560, 330});
    QCOMPARE(view.size(), QSize(560, 330));
    view.setKernel(256, 0);
    QVERIFY(view.sentence().contains("100% (48 of 48 warps)"));
    auto& picture = *view.findChild<OccupancyPicture*>();
    clickAt(picture, picture.pointOf(OccupancyCase::kRegisters, 64));
    QVERIFY(view.sentence().contains("(32 of 48 warps). Registers limit it"));
    pick(*view.findChild<QComboBox*>(), "H100");
    QVERIFY(view.sentence().contains("(32 of 64 warps)"));

    auto* shared = view.findChild<QSpinBox*>("occupancyShared");
    shared->selectAll();
    QTest::keyClicks(shared, "100000");
    QTest::keyClick(shared, Qt::Key_Return);
    QVERIFY(view.sentence().contains("(16 of 64 warps). Shared memory limits it"));
    view.setKernel(256, 0);
    QCOMPARE(view.guess(), (OccupancyView::Guess{256, 64, 100'000}));
    pick(*view.findChild<QComboBox*>(), "T4");
    QCOMPARE(view.guess().sharedBytes, 64 << 10);
    QTest::mouseClick(view.findChild<QToolButton*>("resetOccupancyButton"), Qt::LeftButton);
    QCOMPARE(view.guess(), (OccupancyView::Guess{256, 64, 0}));

    view.setGuess({1024, 255, 0});
    QVERIFY(view.sentence().contains("The launch would fail."));
    QVERIFY(writeFigure(view, {}, FigureFormat::Svg).contains("your guess"));
  }
};

KS_SUITE(TestLanes)
#include "test_lanes.moc"
