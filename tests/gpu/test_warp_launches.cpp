// The launch comment, knobs, and pieces of users' data. Nothing here is compiled or run.

#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/warps/annotations.h"
#include "gpu/warps/exercise.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::warps;

namespace {

constexpr const char* kRow = "\nint i = blockIdx.x * blockDim.x + threadIdx.x;\n";

Launch launchFor(const std::string& source, std::shared_ptr<const Piece> piece = nullptr) {
  return launchOf({"test", source, "", "", {}, std::move(piece)});
}

QString shapeOf(const Launch& launch) {
  const auto text = [](Dim3 shape) { return QString("%1x%2x%3").arg(shape.x).arg(shape.y).arg(shape.z); };
  QString shape = text(launch.grid) + " " + text(launch.block) + " " + QString::number(launch.sharedBytes);
  for (const Size& size : launch.sizes) shape += " " + QString::number(size.value);
  return shape;
}

std::vector<int> choicesFor(const std::string& source, const std::string& name) {
  for (const Knob& knob : knobsOf(source))
    if (knob.name == name) return knob.choices;
  return {};
}

}  // namespace

class TestWarpLaunches : public QObject {
  Q_OBJECT

 private slots:
  void theCommentGivesTheLaunch_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("shape");
    const auto row = [](const char* source, const char* shape) {
      QTest::newRow(qPrintable(QString(source).simplified())) << source << shape;
    };
    row("", "32x1x1 128x1x1 0 4096");
    row("// kernelscope: exercise fir, grid (n + 127) / 128, block 128", "16x1x1 128x1x1 0 2000 33");
    row("// kernelscope: exercise transpose", "5x13x1 32x8x1 0 104 152");
    row("// kernelscope: exercise tour-lengths, n 7, cityCount 9", "1x1x1 128x1x1 0 7 9");
    row("// kernelscope: grid 2x3x4, block 8 x 4 × 2, n grid * block", "2x3x4 8x4x2 0 1536");
    row("// kernelscope: grid (n/64)x(1<<1), shared blockDim.x * sizeof(float)", "64x2x1 128x1x1 512 4096");
    row("// kernelscope: grid 10 - 4 - 3 + 2 * 7 % 4, n -5 * -5", "5x1x1 128x1x1 0 25");
    row("\ufeff//Kernelscope:\tgrid=2,\r\n/* kernelscope: block: 64 */", "2x1x1 64x1x1 0 4096");
    row("#define W 0x10\nconst int a = 2, b = a * W;\n// kernelscope: block b x a", "64x1x1 32x2x1 0 4096");
    row("puts(\"// kernelscope: grid 1\"); // kernelscope: n 5 // few", "1x1x1 128x1x1 0 5");
  }

  void theCommentGivesTheLaunch() {
    QFETCH(QString, source);
    QTEST(shapeOf(launchFor(source.toStdString())), "shape");
  }

  void aBadCommentIsRefusedAtItsLine_data() {
    QTest::addColumn<QString>("comment");
    QTest::addColumn<QString>("cause");
    const auto row = [](const QString& comment, const char* cause) {
      QTest::newRow(qPrintable(comment.left(50))) << comment << cause;
    };
    row("exercise fft", "The exercises are: free, fir, nearest, tour-lengths, scale, transpose, sum.");
    row("tapCount 9", "cannot set `tapCount`. For the exercise `free`");
    row("grid 2, 2", "has `2` where a name and a value belong");
    row("grid", "a name and a value");
    row("grid 2, grid 3", "gives `grid` twice");
    row("grid 4 block 128", "a comma belongs before `block`");
    row("grid (n + 1", "not closed");
    row("grid n +", "ends too soon");
    row("grid size / 2", "`size` is not an int");
    row("grid 99999999999", "is not an int");
    row("grid n / (block - 128)", "divides by zero");
    row("grid n * n * n", "too large");
    row("grid n / block, block grid", "depends on itself");
    row("grid " + QString(100'000, '('), "nested");
    row("grid 1x1x1x1", "one to three dimensions");
    row("grid n / 8192", "`grid` is 0");
    row("block 64x32", "`block` is 2048, but must be from 1 to 1024");
    row("block 1x1x128", "`block.z` is 128");
    row("grid 16777216 x 65535 x 65535", "must be from 1 to");
    row("grid 1000000, block 1024", "1024000000 threads");
    row("shared 50000", "from 0 to 49152");
    row("n 0", "`n` is 0");
    row("exercise transpose, rows 3000, columns 3000", "`in` would have 9000000 elements");
    row("exercise fir, n 4000000, tapCount 1000", "terms");
    row("knob 1, 2", "A knob is a constant");
  }

  void aBadCommentIsRefusedAtItsLine() {
    QFETCH(QString, comment);
    QFETCH(QString, cause);
    const std::string source = "/* one\r\ntwo */\n// kernelscope: " + comment.toStdString() + kRow;
    const Result result = examine({"test", source, "", "", {}, nullptr});
    QCOMPARE(result.diagnostics.size(), 1);
    QCOMPARE(result.diagnostics[0].line, 3);
    KS_VERIFY_CONTAINS(result.diagnostics[0].message.c_str(), cause);
    QVERIFY(knobsOf(source).size() <= 1);
    QCOMPARE(withKnob(source, "kTile", 64), source);
  }

  void aKnobChangesItsNumberAlone() {
    const std::string source =
        "constexpr int kA = 8;  // kernelscope: knob 32, -1..2\n"
        "// kernelscope: knob\n"
        "#define B 16\n"
        "constexpr int kC = 8;  // kernelscope: knob 1..1000\n";
    const std::vector<Knob> knobs = knobsOf(source);
    QCOMPARE(knobs.size(), 2);
    QCOMPARE(knobs[0].choices, (std::vector{-1, 0, 1, 2, 8, 32}));
    QCOMPARE(knobs[1].choices, (std::vector{4, 8, 16, 32, 64}));
    QCOMPARE(knobs[1].line, 3);
    const std::string changed = withKnob(source, "kA", -1);
    QVERIFY(changed.starts_with("constexpr int kA = -1;  //"));
    QCOMPARE(withKnob(changed, "kA", 8), source);
    QCOMPARE(withKnob(source, "kC", 1), source);
    KS_VERIFY_CONTAINS(test::errorOf([&] { launchFor(source); }), "at most 256 values");
  }

  void theGridFollowsTheBlock_data() {
    QTest::addColumn<QString>("before");
    QTest::addColumn<QString>("after");
    const auto row = [](const char* before, const char* after) { QTest::newRow(before) << before << after; };
    row("grid (n + 127) / 128, block 128", "grid (n + 63) / 64, block 64");
    row("block 128, grid (n + 128 - 1) / 128", "block 64, grid (n + 64 - 1) / 64");
    row("grid (n + 511) / 512, block 128", "grid (n + 255) / 256, block 64");
    row("grid (n + 511) / (128 * 4), block 128", "grid (n + 511) / (128 * 4), block 128");
    row("grid (128 * 3 + 127) / 128, block 128", "grid (128 * 3 + 63) / 64, block 64");
    row("grid (n + block - 1) / block, block 32", "grid (n + block - 1) / block, block 64");
    row("grid 4, block 128", "grid 8, block 64");
    row("grid 3, block 80", "grid 3, block 80");
    row("grid (n + 31) / 32 x (n + 7) / 8, block 32x8, n 99",
        "grid (n + 31) / 32 x (n + 1) / 2, block 32x2, n 99");
  }

  void theGridFollowsTheBlock() {
    QFETCH(QString, before);
    QFETCH(QString, after);
    const auto source = [](const QString& comment) {
      return "// kernelscope: " + comment.toStdString() + kRow;
    };
    QCOMPARE(withKnob(source(before), "block", 64).c_str(), source(after).c_str());
  }

  void onlyBlocksThatKeepTheKernelRightAreOffered() {
    const std::string comment = "// kernelscope: grid 4, block 128";
    const auto offered = [](const std::string& source) { return choicesFor(source, "block"); };
    QCOMPARE(offered(comment + kRow), (std::vector{32, 64, 128, 256, 512}));
    QVERIFY(offered(comment + "\nint i = blockIdx.x * 128 + threadIdx.x;").empty());
    QVERIFY(offered(comment + kRow + "__shared__ float row[128];").empty());
    QCOMPARE(offered(comment + ", shared 100 * block" + kRow + "extern __shared__ float row[];"),
             (std::vector{32, 64, 128, 256}));
    QVERIFY(offered(std::string(kRow) + "/* not yet closed").empty());

    // A block for each piece of work.
    const std::string strided = "// kernelscope: grid n, block 128\nfor (int k = 0;; k += blockDim.x)";
    QCOMPARE(shapeOf(launchFor(withKnob(strided, "block", 32))), "4096x1x1 32x1x1 0 4096");
    // The size is a constant of the source, or is not given.
    const std::string named = "// kernelscope: grid n / kSize, block kSize\nconstexpr int kSize = 128;";
    QVERIFY(withKnob(named, "block", 256).ends_with("kSize = 256;"));
    QCOMPARE(shapeOf(launchFor(withKnob(kRow, "block", 512))), "8x1x1 512x1x1 0 4096");
  }

  void aPieceOfAudioIsItsLoudestStretch() {
    std::vector<float> samples(50'000);
    std::fill(samples.begin() + 30'000, samples.begin() + 36'000, 0.5F);
    samples[10] = std::numeric_limits<float>::infinity();
    const auto piece = std::make_shared<const Piece>(audioPiece("song.flac", samples));
    QCOMPARE(piece->origin, "2,032 samples of song.flac");
    const Launch launch = launchFor("// kernelscope: exercise fir, n 9, tapCount 35", piece);
    QCOMPARE(shapeOf(launch), "16x1x1 128x1x1 0 2000 35");
    QCOMPARE(launch.buffers[0].words.size(), 2034);
    QCOMPARE(launch.buffers[0][0], 0.5);
    QCOMPARE(launch.buffers[0][2031], 0.5);
    QCOMPARE(launch.buffers[0][2033], 0.0);
    QCOMPARE(launchFor("", piece).buffers[0][3], 3.0);  // it is for another exercise
    KS_VERIFY_CONTAINS(test::errorOf([] { audioPiece("none.wav", {}); }), "none.wav has no samples");
  }

  void aPieceOfVectorsKeepsWhatVaries() {
    constexpr int kWidth = 50;
    std::vector<float> rows(std::size_t{1000} * kWidth);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i % kWidth < 18 ? -1 : static_cast<float>(i);
    const auto piece = std::make_shared<const Piece>(vectorsPiece("digits", rows, kWidth));
    QCOMPARE(piece->origin, "500 vectors of digits, in the 32 dimensions that vary most");
    const Launch launch = launchFor("// kernelscope: exercise nearest", piece);
    QCOMPARE(launch.buffers[0][0], 18.0);
    QCOMPARE(launch.buffers[0][32], 2.0 * kWidth + 18);
    QCOMPARE(launch.buffers[1][32], 82.0 * kWidth + 18);
    QCOMPARE(launch.constants.at(0).words, launch.buffers[1].words);
  }
};

KS_GUILESS_SUITE(TestWarpLaunches)
#include "test_warp_launches.moc"
