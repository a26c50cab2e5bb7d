// Users' kernels on a card and in a race. Most of it needs no card: the model stands in for one.

#include <csignal>
#include <cstring>

#include "app/storage/recording.h"
#include "app/warps/formats/compiler.h"
#include "gpu/jobs/child_engine.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/card/card_timer.h"
#include "gpu/warps/card/linking.h"
#include "gpu/warps/exercise.h"
#include "tests/support/program.h"
#include "tests/support/takes.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

/// Its body begins on line 4.
std::string freeSource(const std::string& launch, const std::string& body) {
  return "// kernelscope: " + launch +
         "\n__global__ void kernel(const float* in, float* out, int n) {\n"
         "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
         body + "}\n";
}

warps::Kernel compiledFrom(const std::string& source) {
  warps::Kernel kernel = compileKernel("mine.cu", source, {});
  if (kernel.ptx.empty()) throw Error(kernel.diagnostics.front().message);
  return kernel;
}

/// It sums the taps on line 7.
QByteArray firSource(const QByteArray& sample) {
  return "// kernelscope: exercise fir, grid (n + 127) / 128, block 128\n"
         "constexpr int kFirst = 0;  // kernelscope: knob 0, 1\n"
         "__global__ void kernel(const float* in, const float* taps, float* out, int n, int tapCount) {\n"
         "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
         "  if (i >= n) return;\n"
         "  float sum = 0;\n"
         "  for (int k = kFirst; k < tapCount; ++k) sum += taps[k] * " +
         sample + ";\n  out[i] = sum;\n}\n";
}

/// The model, which says that its first launch took 9 ms, and the others 4 ms and a microsecond for each
/// before.
class ModelledCard final : public warps::CardLaunch {
 public:
  ModelledCard(Context& context, std::string_view ptx, warps::Launch launch)
      : context_(context), ptx_(ptx), launch_(std::move(launch)) {}

  void run(const Work& work, int times) override {
    for (int time = 0; time < times; ++time, ++launches_) {
      launch_.buffers = warps::simulate(ptx_, launch_).buffers;
      context_.record({work, Activity::Kernel, {}, 0, launches_ == 0 ? 9 : 4 + 0.001 * launches_});
    }
  }

  void download(std::size_t index, warps::Buffer& buffer) override { buffer = launch_.buffers[index]; }

 private:
  Context& context_;
  std::string ptx_;
  warps::Launch launch_;
  int launches_ = 0;
};

std::unique_ptr<warps::CardLaunch> makeModelledCard(Context& context, std::string_view ptx,
                                                    const warps::Launch& launch) {
  return std::make_unique<ModelledCard>(context, ptx, launch);
}

}  // namespace

class TestKernelTiming : public QObject {
  Q_OBJECT

  static constexpr const char* kModelStage = "Running on the model";

  QTemporaryDir folder_;
  QByteArray engine_ = qgetenv("KERNELSCOPE_ENGINE");

  int childsId() { return readFile(folder_.filePath("pid")).trimmed().toInt(); }

  /// The error of a run that is silent for seconds, once `act` has been called in the middle of it.
  QString errorOfLongRun(double deadline, const std::function<void()>& act,
                         const std::stop_token& stop = {}) {
    static const auto kKernel = share(compiledFrom(freeSource(
        "n 65536",
        "  float x = in[i];\n  for (int k = 0; k < 1000000; ++k) x = x * x + 1;\n  out[i] = x;\n")));
    return errorOf([&] {
      ChildEngine(stop).run(KernelRequest{kKernel}, {kModelStage, deadline}, [&](const Update& news) {
        if (news.progress && news.progress->stage == kModelStage) act();
      });
    });
  }

  /// Of a kernel that is to add 1 to each element, 40 of them on the model and 100 at the real size.
  static warps::CardRun timedOnModel(const std::string& body, Rig& rig) {
    const std::string reference =
        "__global__ void kernel(const float* in, float* out, int n) {\n"
        "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) out[i] = in[i] + 1;\n}\n";
    warps::Kernel kernel = compiledFrom(freeSource("exercise next", body));
    kernel.exercise = share(
        warps::ExerciseFile{"kernelscope exercise\nname next\ntitle Next\ntask Add 1.\nsize n 40, real 100\n"
                            "input float in[n], uniform 1..2\noutput float out[n]\n--- reference\n" +
                                reference + "--- starter\n" + reference,
                            compiledFrom(reference).ptx});
    warps::CardTimer timer(rig.context, kernel, 3, makeModelledCard);
    while (timer.step()) {
    }
    return timer.run();
  }

  Result race(const QStringList& arguments, const QString& command = "race") {
    writeWav(folder_, "noise.wav", noise(8000, 1, 2000));
    return kernelscope(
        QStringList{command, "filter", "noise.wav", "--method", "vector", "--repeats", "1", "--json"} +
            arguments,
        folder_.path());
  }

 private Q_SLOTS:
  void init() {
    const QString script =
        writeFile(folder_, "engine",
                  "#!/bin/sh\necho $$ >'" + folder_.filePath("pid").toUtf8() + "'\nexec '" + engine_ + "'\n");
    QFile::setPermissions(script, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    qputenv("KERNELSCOPE_ENGINE", script.toUtf8());
  }
  void cleanup() { qputenv("KERNELSCOPE_ENGINE", engine_); }

  void aChildGivesItsResultsAndGoes() {
    {
      ChildEngine child({});
      for (const warps::Starter& starter : warps::starters().first(2)) {
        const auto kernel = share(starter.kernel());
        const Shared result = child.run(KernelRequest{kernel}, {kModelStage, 100}, [](const Update&) {});
        QVERIFY(result.as<warps::Result>()->report.counts == warps::examine(*kernel).report.counts);
      }
      QCOMPARE(::kill(childsId(), 0), 0);
    }
    QCOMPARE(::kill(childsId(), 0), -1);
  }

  void aChildThatHangsIsEndedAtItsDeadline() {
    QCOMPARE(errorOfLongRun(0.2, [this] { ::kill(childsId(), SIGSTOP); }), "it did not end within 0.2 s");
    QCOMPARE(::kill(childsId(), 0), -1);
  }

  void aChildThatDiesSaysHow() {
    KS_VERIFY_CONTAINS(errorOfLongRun(100, [this] { ::kill(childsId(), SIGKILL); }), "signal 9");
  }

  void aStopDoesNotWaitForTheDeadline() {
    std::stop_source stop;
    QVERIFY_THROWS_EXCEPTION(Cancelled, errorOfLongRun(
                                            1000, [&stop] { stop.request_stop(); }, stop.get_token()));
    QCOMPARE(::kill(childsId(), 0), -1);
  }

  void aMissingEngineIsAnError() {
    qputenv("KERNELSCOPE_ENGINE", folder_.filePath("none").toUtf8());
    KS_VERIFY_CONTAINS(errorOf([] { const ChildEngine child({}); }), "did not start");
  }

  void onlyWarmLaunchesAreTimed() {
    Rig rig;
    const warps::CardRun run = timedOnModel("  if (i < n) out[i] = in[i] + 1;\n", rig);
    QCOMPARE(run.failure, "");
    QCOMPARE(run.ms.size(), 24U);     // that fit into 100 ms
    QCOMPARE(run.ms.front(), 4.010);  // after the first, and nine for the warm-up
    QCOMPARE(rig.context.timings().size(), run.ms.size());
    QCOMPARE(rig.context.timings().front().work.name.view(), "mine.cu");
    QCOMPARE(run.bytes, 800);
    QCOMPARE(run.operations, 300);
  }

  void whatIsWrongOnlyAtTheRealSizeGetsNoTime() {
    Rig rig;
    const warps::CardRun run = timedOnModel("  if (i < n && i < 64) out[i] = in[i] + 1;\n", rig);
    QVERIFY(!run.timed());
    KS_VERIFY_CONTAINS(run.failure.c_str(), "wrong in 36 of 100 elements with n = 100: out[64]");
  }

  void theCardsMathsAgreesWithTheModels_data() {
    QTest::addColumn<QString>("type");
    QTest::addColumn<double>("tolerance");
    QTest::newRow("float") << "float" << 5e-7;
    QTest::newRow("double") << "double" << 1e-14;
  }
  void theCardsMathsAgreesWithTheModels() {
    QFETCH(QString, type);
    QFETCH(double, tolerance);
    constexpr int kThreads = 256;
    const QStringList calls =
        QString(
            "round(x) cbrt(x) exp(x) exp2(x) exp10(x) expm1(x) log(x) log2(x) log10(x) log1p(x) sin(x) "
            "cos(x) tan(x) sinpi(x) cospi(x) asin(x) acos(x) atan(x) sinh(x) cosh(x) tanh(x) asinh(x) "
            "acosh(x) atanh(x) pow(x,y) pow(y,x) atan2(x,y) hypot(x,y) fmod(x,y) fdim(x,y) ldexp(x,i%9) "
            "ilogb(x)")
            .split(' ');
    QString body =
        QString("  const %1 x = (i - 128) * abs(i - 128) * %1(0.0013), y = i % 7 * %1(0.5) - 1;\n").arg(type);
    for (int place = 0; const QString& call : calls) {
      body += QString("  ((double*)out)[%1 + i] = %2;\n")
                  .arg(QString::number(kThreads * place++),
                       QString(call).replace("(", type == "float" ? "f(" : "("));
    }
    const warps::Kernel kernel = compiledFrom(freeSource("n 16384, grid 1, block 256", body.toStdString()));
    const std::string linked = warps::linkForCard(kernel.ptx).text;
    QVERIFY(kernel.ptx.find(".extern .func") != std::string::npos &&
            linked.find(".extern .func") == std::string::npos);
    const auto valuesOf = [&kernel](std::string_view ptx) {
      const std::vector<std::uint32_t> words =
          warps::simulate(ptx, warps::launchOf(kernel)).buffers.back().words;
      std::vector<double> values(words.size() / 2);
      std::memcpy(values.data(), words.data(), std::span(values).size_bytes());
      return values;
    };
    const std::vector<double> exact = valuesOf(kernel.ptx);
    const std::vector<double> ours = valuesOf(linked);
    for (int index = 0; index < kThreads * calls.size(); ++index) {
      const bool alike = ours[index] == exact[index] || (std::isnan(ours[index]) && std::isnan(exact[index]));
      QVERIFY2(alike || std::abs(ours[index] - exact[index]) <= tolerance * std::abs(exact[index]),
               qPrintable(QString("%1 in thread %2 is %3, not %4")
                              .arg(calls[index / kThreads], QString::number(index % kThreads),
                                   QString::number(ours[index], 'g', 17),
                                   QString::number(exact[index], 'g', 17))));
    }
  }

  void mathsThatACardLacksIsRefusedByNameAndLine() {
    const warps::Kernel kernel = compiledFrom(freeSource("n 128", "  out[i] = erff(in[i]);\n"));
    try {
      warps::linkForCard(kernel.ptx);
      QFAIL("it was linked");
    } catch (const warps::Refusal& refusal) {
      KS_VERIFY_CONTAINS(refusal.what(), "`erff`");
      QCOMPARE(refusal.diagnostic().line, 4);
    }
  }

  void aStarterHasItsRecordedTimeUntilItIsEdited() {
    for (const warps::Starter& starter : warps::builtInKernels()) {
      if (starter.exercise == "free") continue;
      warps::Kernel kernel = starter.kernel();
      const std::optional<warps::RecordedTime> recorded = warps::recordedTimeOf(kernel);
      QVERIFY2(recorded, kernel.name.c_str());
      const bool failed = starter.summary.empty() && !recorded->failure.empty();
      QVERIFY2(failed || (recorded->ms > 0 && !recorded->sizes.empty()), kernel.name.c_str());
      kernel.source += '\n';
      QVERIFY(!warps::recordedTimeOf(kernel));
    }
    KS_VERIFY_CONTAINS(kernelscope({"kernel", "--sample", "fir-direct"}).out, "Recorded on NVIDIA");
  }

  void aCardThatIsNamedMustBeThere() {
    const Result result = kernelscope({"kernel", "--device", "cuda:99", "--json"});
    QCOMPARE(result.status, 1);
    KS_VERIFY_CONTAINS(result.err, "CUDA");
  }

  void kernelsThatCannotRaceSayWhyAndAreRecorded() {
    writeFile(folder_, "right.cu", firSource("in[i + k]"));
    writeFile(folder_, "wild.cu", firSource("in[i + k + 1]"));
    writeFile(folder_, "wrong.cu", firSource("in[i]"));
    writeFile(folder_, "broken.cu", firSource("on[i]"));
    const Result result = race({"--device", "cpu", "--record", "race.ksrec", "--add", "right.cu", "--add",
                                "wild.cu", "--add", "wrong.cu", "--add", "broken.cu"});
    QCOMPARE(result.status, 1);
    const QJsonArray rungs = result.json()["rungs"].toArray();
    QVERIFY2(rungs.size() == 5 && rungs[0]["unavailable"].isNull(), qPrintable(result.err));
    QCOMPARE(rungs[1]["method"], "right.cu");
    QCOMPARE(rungs[1]["unavailable"], "only a card can time it, and the CPU was asked for");
    QCOMPARE(rungs[2]["unavailable"], "the model finds a fault (out-of-bounds) on line 7");
    QCOMPARE(rungs[3]["unavailable"], "its output is wrong on the model");
    KS_VERIFY_CONTAINS(rungs[4]["unavailable"].toString(), "an error on line 7");

    Reading reading{folder_.filePath("race.ksrec")};
    const Recording recording = readRecording(reading);
    const auto& kept = recording.takes.at(0)->request.as<RaceRequest>()->subject.kernels;
    QVERIFY(kept.size() == 4 && kept[0]->source == firSource("in[i + k]").toStdString() &&
            !kept[0]->ptx.empty());
    QCOMPARE(lastOf<lab::Race>(recording.takes.at(0)).rungs.at(2).method, "wild.cu");
  }

  void aSweepCompilesEachValueOfAKnob() {
    writeFile(folder_, "mine.cu", firSource("in[i + k]"));
    const Result result = race(
        {"--device", "cpu", "--record", "sweep.ksrec", "--add", "mine.cu", "--vary-knob", "kFirst"}, "sweep");
    const QJsonArray points = result.json()["points"].toArray();
    QVERIFY2(points.size() == 2 && points[0]["value"] == 0, qPrintable(result.err));
    KS_VERIFY_CONTAINS(points[0]["rungs"][1]["unavailable"].toString(), "only a card");
    KS_VERIFY_CONTAINS(points[1]["rungs"][1]["unavailable"].toString(), "wrong");
    Reading reading{folder_.filePath("sweep.ksrec")};
    const Recording recording = readRecording(reading);
    QCOMPARE(lastOf<lab::Sweep>(recording.takes.at(0)).knob->parameter->label, "kFirst");
  }

  void whatCannotJoinIsWrongUsage_data() {
    QTest::addColumn<QStringList>("arguments");
    QTest::addColumn<QString>("message");
    const QStringList direct{"--add", "fir-direct", "--vary-knob"};
    QTest::newRow("another exercise") << QStringList{"--add", "sum-atomic"} << "`fir`";
    QTest::newRow("no kernel") << QStringList{"--vary-knob", "block"} << "needs a kernel";
    QTest::newRow("no such knob") << direct + QStringList{"kTile"} << "it has block";
    QTest::newRow("no such value") << direct + QStringList{"block", "--values", "33"} << "can be 32, 64";
  }
  void whatCannotJoinIsWrongUsage() {
    QFETCH(QStringList, arguments);
    QFETCH(QString, message);
    const Result result = race(arguments, "sweep");
    QCOMPARE(result.status, 2);
    KS_VERIFY_CONTAINS(result.err, message);
  }

  void aCardTimesAStarterAndRacesIt() {
    KS_SKIP_WITHOUT(Backend::Cuda);
    const QJsonObject json =
        kernelscope({"kernel", "--sample", "fir-constant", "--device", "cuda", "--json"}).json();
    QVERIFY(json["card"]["ms"]["median"].toDouble() > 0 && json["card"]["registers"].toInt() > 0);
    QCOMPARE(json["device_id"], "cuda:0");
    const Result raced = race({"--add", "fir-constant", "--add", "fir-direct"});
    QVERIFY2(raced.status == 0, qPrintable(raced.err));
    QVERIFY(raced.json()["rungs"][2]["kernel_ms"]["median"].toDouble() > 0);
  }
};

KS_GUILESS_SUITE(TestKernelTiming)
#include "test_kernel_timing.moc"
