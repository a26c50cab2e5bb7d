// Kernels in workspaces, recordings, figures, animations and lessons.

#include <QDir>
#include <QImage>
#include <QScopeGuard>
#include <set>

#include "app/storage/recording.h"
#include "app/storage/workspace.h"
#include "app/warps/workbench.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/exercise.h"
#include "tests/support/program.h"
#include "tests/support/takes.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

const QByteArray kPrivateKernel =
    "// kernelscope: grid 2, block 32, n 64\n"
    "constexpr int kShift = 1;  // kernelscope: knob 0, 1\n"
    "__global__ void kernel(const float* in, float* out, int n) {\n"
    "  const int secretIndex = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "  out[secretIndex] = in[secretIndex + kShift];\n"
    "}\n";

Result withoutCompiler(const QStringList& arguments, const QString& folder) {
  const QByteArray path = qgetenv("PATH");
  const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
  qputenv("PATH", folder.toLocal8Bit());
  return kernelscope(arguments, folder);
}

Workspace workspaceAt(const QString& path) {
  Reading reading{path};
  Workspace workspace = readWorkspace(reading);
  if (!reading.warnings.empty()) throw Error(reading.warnings.front().text);
  return workspace;
}

Workspace workspaceOf(const KernelRequest& request, const Origins& origins = {}) {
  Workspace workspace{.shown = warpsWorkbench(), .origins = origins};
  workspace.bench(warpsWorkbench()).request = request;
  workspace.bench(warpsWorkbench())[Slot::Run] = takeOf(request);
  return workspace;
}

const warps::Result& resultIn(const Workspace& workspace) {
  return lastOf<warps::Result>(workspace.bench(warpsWorkbench())[Slot::Run]);
}

/// With the value at the end of the keys and positions replaced.
QJsonValue changedAt(const QJsonValue& json, const QStringList& way, const QJsonValue& value) {
  if (way.isEmpty()) return value;
  if (json.isArray()) {
    QJsonArray array = json.toArray();
    const qsizetype index = way.front() == "last" ? array.size() - 1 : way.front().toInt();
    array[index] = changedAt(array[index], way.mid(1), value);
    return array;
  }
  QJsonObject object = json.toObject();
  object[way.front()] = changedAt(object[way.front()], way.mid(1), value);
  return object;
}

}  // namespace

class TestKernelKeeping : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

  Result run(const QStringList& arguments) { return kernelscope(arguments, folder_.path()); }

 private Q_SLOTS:
  void init() { writeFile(folder_, "mine.cu", kPrivateKernel); }

  void everyResultComesBackAsItWas() {
    std::vector<LoadRequest> sources{
        {.path = writeFile(folder_, "broken.cu", "void kernel(")},
        {.path =
             writeFile(folder_, "wild.cu", QByteArray(kPrivateKernel).replace("+ kShift", "+ (1LL << 59)"))},
        {.sample = "fir-direct",
         .options = {{"piece", {writeWav(folder_, "hiss.wav", noise(8000, 1, 300)).toStdString()}}}}};
    for (const char* name : {"bad_no_barrier", "bad_shared_overrun", "bad_wrong_bound"})
      sources.push_back({.path = casePath(QString("kernels/%1.cu").arg(name))});
    for (const char* name : {"nearest-warp", "tour-lengths-shared", "fir-constant", "sum-shuffle"})
      sources.push_back({.sample = name});
    const QString path = folder_.filePath("again.kswork");
    std::optional<KernelVersion> pinned;
    for (const LoadRequest& source : sources) {
      const Origin origin = loaded(source);
      const Workspace workspace = workspaceOf({origin.input.as<warps::Kernel>(), {}, pinned}, {origin});
      const QByteArray bytes = writeWorkspace(workspace, path, Samples::Whole);
      const Workspace read = workspaceAt(writeFile(folder_, "again.kswork", bytes));
      QCOMPARE(writeWorkspace(read, path, Samples::Whole), bytes);
      QVERIFY(resultIn(read).report.counts == resultIn(workspace).report.counts);
      QCOMPARE(resultIn(read).report.faults.size(), resultIn(workspace).report.faults.size());
      QCOMPARE(resultIn(read).correct(), resultIn(workspace).correct());
      const KernelRequest& request = *read.bench(warpsWorkbench()).request.as<KernelRequest>();
      QCOMPARE(request.pinned.has_value(), pinned.has_value());
      const warps::Result again = warps::examine(*request.kernel);
      QVERIFY(again.report.counts == resultIn(read).report.counts);
      QVERIFY(!again.ran() ||
              again.report.buffers.back().words == resultIn(read).report.buffers.back().words);
      pinned = {request.kernel, share(again)};
    }
  }

  void openingStartsNoCompiler() {
    const Result made = run({"kernel", "mine.cu", "--workspace", "a.kswork", "--record", "a.ksrec",
                             "--figure", "a.png", "--with-data"});
    QCOMPARE(made.status, 1);
    KS_VERIFY_CONTAINS(made.err, "a.ksrec contains the input (mine.cu)");
    QCOMPARE(run({"kernel", "--sample", "transpose-tiled", "--figure", "b.png"}).status, 0);
    QCOMPARE(run({"kernel", "--sample", "fir-direct", "--knob", "block=64", "--figure", "c.png"}).status, 0);
    KS_VERIFY_CONTAINS(withoutCompiler({"kernel", "mine.cu"}, folder_.path()).err, "clang");
    QCOMPARE(withoutCompiler({"kernel", "--sample", "fir-tiled"}, folder_.path()).status, 0);

    writeFile(folder_, "mine.cu", "changed since");
    for (const QString name : {"a.kswork", "a.ksrec", "a.png", "b.png", "c.png"}) {
      const Result opened = withoutCompiler({name, "--workspace", "again.kswork", "--json"}, folder_.path());
      QVERIFY2(opened.status == 0 && opened.json()["warnings"] == QJsonValue(QJsonArray()),
               qPrintable(name + opened.err));
      const Workspace workspace = workspaceAt(folder_.filePath("again.kswork"));
      QVERIFY(resultIn(workspace).report.counts.instructions > 0);
      QCOMPARE(resultIn(workspace).passed(), !name.startsWith('a'));
    }
  }

  void aFigureCarriesNothingOfTheUsers() {
    writeWav(folder_, "secret.wav", noise(8000, 1, 300));
    for (const QStringList& input :
         {QStringList{"mine.cu"}, QStringList{"--sample", "fir-direct", "--piece", "secret.wav"}}) {
      run(QStringList{"kernel", "--figure", "plain.png"} + input);
      const QString cargo = QImage(folder_.filePath("plain.png")).text(kWorkspaceKey);
      QVERIFY(cargo.contains("settings") && !cargo.contains("secret") && !cargo.contains("mine") &&
              !cargo.contains("ptx\": \""));
      KS_VERIFY_CONTAINS(run({"plain.png", "--screenshot", "opened.png"}).err, "does not carry its input");
    }
    KS_VERIFY_CONTAINS(
        run({"kernel", "--sample", "fir-direct", "--piece", "secret.wav", "--record", "piece.ksrec"}).err,
        "300 samples of secret");
    run({"kernel", folder_.filePath("mine.cu"), "--workspace", "paths.kswork"});
    QVERIFY(!readFile(folder_.filePath("paths.kswork")).contains(QDir(folder_.path()).dirName().toUtf8()));
  }

  void versionOneStillOpens() {
    const Workspace workspace = workspaceAt(casePath("runs/kernel-v1.kswork"));
    const KernelRequest& request = *workspace.bench(warpsWorkbench()).request.as<KernelRequest>();
    QCOMPARE(request.kernel->piece->exercise, "fir");
    QVERIFY(request.pinned && request.pinned->result->passed() && request.pinned->result->response);
    QCOMPARE(resultIn(workspace).report.faults.at(0).kind, warps::Fault::Kind::OutOfBounds);
    QVERIFY(warps::examine(*request.kernel).report.counts == resultIn(workspace).report.counts);
    Reading reading{casePath("runs/kernel-v1.ksrec")};
    const Recording recording = readRecording(reading);
    QVERIFY(reading.warnings.empty() && recording.takes.at(0)->location()->device.isModel());
    QVERIFY(lastOf<warps::Result>(recording.takes.at(0)).report.counts == resultIn(workspace).report.counts);
  }

  void damageIsRefusedOrHarmless_data() {
    QTest::addColumn<QString>("way");
    QTest::addColumn<QJsonValue>("value");
    QTest::addColumn<QString>("refusal");
    const auto row = [](const char* way, const QJsonValue& value, const char* refusal) {
      const QString whole = *way == '.' ? QString("benches.kernel.run.moments.last.picture") + way : way;
      QTest::newRow(way) << whole << value << refusal;
    };
    row(".output", 3, "output");
    row(".launch.block.y", 1024, "block");
    row(".launch.grid.x", 0, "grid.x");
    row(".report.buffers.2.words", QJsonArray{1}, "buffers");
    row(".report.arrays", QJsonArray(), "array");
    row(".report.arrays.0.element_bytes", 0, "element_bytes");
    row(".report.faults.0.array", 9, "array");
    row(".report.faults.0.block", 9999, "block");
    row(".report.faults.0.thread", 1024, "thread");
    row(".comparison.wrong", QJsonArray{99999}, "wrong");
    row(".comparison.reference", QJsonArray{1}, "reference");
    row("benches.kernel.request.pinned.result", QJsonValue(), "result");
    row("shared.kernels.0.source", QJsonObject{{"file", QJsonObject{{"relative", "mine.cu"}}}},
        "never read from its file");
    row(".report.faults.0.line", 99999, "");
    row(".report.faults.0.step", 1e12, "");
    row(".report.lines.0.line", 99999, "");
    row(".report.arrays.0.bytes", 0, "");
    row(".launch.sizes", QJsonArray(), "");
    row(".exercise", "none", "");
    row("shared.kernels.0.ptx", "nonsense", "");
    row("shared.kernels.0.text", "", "");
    row("benches.kernel.view.moment", QJsonArray{1e9, 1e9, 1e9}, "");
  }
  void damageIsRefusedOrHarmless() {
    QFETCH(QString, way);
    QFETCH(QJsonValue, value);
    QFETCH(QString, refusal);
    const QJsonObject sound = QJsonDocument::fromJson(readFile(casePath("runs/kernel-v1.kswork"))).object();
    const QString path =
        writeFile(folder_, "damaged.kswork",
                  QJsonDocument(changedAt(sound, way.split('.'), value).toObject()).toJson());
    const QString error = errorOf([&] { workspaceAt(path); });
    QCOMPARE(error.isEmpty(), refusal.isEmpty());
    KS_VERIFY_CONTAINS(error, refusal);
    if (refusal.isEmpty()) QCOMPARE(run({path, "--screenshot", "damaged.png"}).status, 0);
  }

  void anAnimationPlaysTheAccesses() {
    const Result result = run({"kernel", "--sample", "transpose-tiled", "--animation", "frames", "--duration",
                               "0.2", "--figure-size", "720x450", "--caption"});
    QVERIFY2(result.status == 0, qPrintable(result.err));
    std::set<QByteArray> frames;
    for (const QFileInfo& frame : QDir(folder_.filePath("frames")).entryInfoList(QDir::Files))
      frames.insert(readFile(frame.filePath()));
    QVERIFY2(frames.size() >= 4, qPrintable(QString::number(frames.size())));
  }

  void aLessonQuotesAndShowsKernels() {
    writeFile(
        folder_, "warps.lesson",
        "kernelscope lesson 1\ntitle Banks\n"
        "step Tiled\nload sample transpose-tiled\nrun\nkeep tiled = kernel verdict\n"
        "keep before = kernel shared-load-wavefronts\nselect access 3\nfigure tiled\npin\n"
        "step Padded\nload sample transpose-padded\nrun\nkeep gain = before / kernel shared-load-wavefronts\n"
        "keep verdict = kernel verdict\nfigure pinned of lab\n"
        "show lab closed\nshow compare\nagainst transpose-naive\nfigure both captioned svg\nshow "
        "lanes\nselect array tile\n"
        "step Mine\nload kernel mine.cu\nrun\nshow lanes\nselect fault 1\nchoose map \"in: reads\"\n"
        "keep fault = kernel fault 1 kind\nkeep line = kernel fault 1 line\nkeep index = kernel fault 1 "
        "index\n"
        "> {input} on {device}: {kernel fault 1 message}\nfigure fault\n"
        "step Mended\nload kernel mine.cu knob kShift=0\nrun\nselect block 1 warp 0 step 2\nselect line 5\n"
        "keep faults = kernel faults\nkeep sectors = kernel line 5 global-load-sectors\nkeep n = kernel "
        "value n\nkeep ratio = kernel sectors-a-request\n");
    const Result result =
        run({"lesson", "warps.lesson", "--out", "notes", "--record", "lesson.ksrec", "--json"});
    QVERIFY2(result.status == 0, qPrintable(result.err));
    QCOMPARE(result.json()["warnings"], QJsonValue(QJsonArray()));
    const auto wavefrontsOf = [](const char* starter) {
      return static_cast<double>(warps::examine(*loaded({.sample = starter}).input.as<warps::Kernel>())
                                     .report.counts.sharedLoadWavefronts);
    };
    const QJsonObject facts = result.json()["facts"].toObject();
    for (const auto& [name, value] : std::map<QString, double>{
             {"ratio", 4},
             {"gain", wavefrontsOf("transpose-tiled") / wavefrontsOf("transpose-padded")},
             {"line", 5},
             {"index", 64},
             {"faults", 0},
             {"sectors", 8},
             {"n", 64}})
      QCOMPARE(facts[name]["value"].toDouble(-1), value);
    QCOMPARE(facts["verdict"]["text"], "correct");
    QCOMPARE(facts["fault"]["text"], "out-of-bounds");
    KS_VERIFY_CONTAINS(readFile(folder_.filePath("notes/handout.html")), "mine.cu on the model of a card: ");
    QVERIFY(readFile(folder_.filePath("notes/handout.pdf")).startsWith("%PDF"));
    const QJsonArray takes = run({"lesson.ksrec", "--json"}).json()["takes"].toArray();
    QCOMPARE(takes.size(), 4);
    KS_VERIFY_CONTAINS(takes[3]["caption"].toString(), "the model of a card");
  }

  void aLessonsMistakesAreNamed_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("message");
    QTest::newRow("race") << "race"
                          << "no race";
    QTest::newRow("sweep") << "sweep threads"
                           << "no race";
    QTest::newRow("card") << "set device gpu\nrun"
                          << "only on the model";
    QTest::newRow("time") << "run\n> {seconds}"
                          << "no times";
    QTest::newRow("count") << "run\n> {kernel sector}"
                           << "sectors";
    QTest::newRow("fault") << "run\n> {kernel fault 1 line}"
                           << "0 faults";
    QTest::newRow("line") << "run\nselect line 1"
                          << "line 1";
  }
  void aLessonsMistakesAreNamed() {
    QFETCH(QString, line);
    QFETCH(QString, message);
    writeFile(folder_, "wrong.lesson",
              "kernelscope lesson 1\ntitle T\nstep S\nload sample sum-atomic\n" + line.toUtf8());
    const Result result = run({"lesson", "wrong.lesson", "--out", "wrong"});
    QCOMPARE(result.status, 1);
    KS_VERIFY_CONTAINS(result.err, message);
  }
};

KS_GUILESS_SUITE(TestKernelKeeping)
#include "test_kernel_keeping.moc"
