// What a command leaves behind when it is interrupted, when its run fails, and when the disk is full.

#include <sys/resource.h>
#include <sys/stat.h>

#include <QRegularExpression>
#include <csignal>

#include "app/cli/invocation.h"
#include "app/cli/report.h"
#include "app/cli/terminal.h"
#include "app/cli/workbench_command.h"
#include "app/lvq/formats/model_file.h"
#include "app/session/runner.h"
#include "app/storage/recording.h"
#include "gpu/lvq/snapshot.h"
#include "gpu/runtime/faults.h"
#include "tests/support/program.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

const QByteArray kOld = "what was there before";

/// The real program, while it runs in `folder`. It may replace any file, so all that these keep is kept by
/// care.
class Running {
 public:
  Running(const QTemporaryDir& folder, const QString& line, rlim_t mostFileBytes = RLIM_INFINITY) {
    process.setWorkingDirectory(folder.path());
    process.setChildProcessModifier([limit = rlimit{mostFileBytes, mostFileBytes}] {
      if (limit.rlim_max != RLIM_INFINITY) setrlimit(RLIMIT_FSIZE, &limit);
    });
    process.start(KS_PROGRAM, line.split(' ') + QStringList{"--device", "cpu", "--force"});
    process.waitForStarted();  // until then, it has this program's handlers of signals
  }

  void send(int signal) const { kill(static_cast<pid_t>(process.processId()), signal); }

  /// A number of Linux's account of the process.
  qint64 reading(const char* file, const QString& key, int base) const {
    const QString all = readFile(QString("/proc/%1/%2").arg(process.processId()).arg(file));
    return QRegularExpression(key + R"(:\s*(\w+))").match(all).captured(1).toLongLong(nullptr, base);
  }
  bool catchesInterrupts() const { return (reading("status", "SigCgt", 16) & 1 << (SIGTERM - 1)) != 0; }

  Result end() {
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
  }

  QProcess process;
};

bool eventually(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, 120'000);
}

}  // namespace

class TestMishaps : public QObject {
  Q_OBJECT

  QString path(const QString& name) const { return folder_->filePath(name); }
  QStringList files() const {
    return QDir(path("")).entryList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
  }
  Result run(const QString& line, rlim_t mostFileBytes = RLIM_INFINITY) const {
    return Running(*folder_, line, mostFileBytes).end();
  }

  /// A recording is written as its run goes on, and so tells how far that is.
  bool recorded(const std::function<bool(const Update&)>& wanted) const {
    return eventually([&] {
      Recording recording;
      Reading reading{path("run.ksrec")};
      errorOf([&] { recording = readRecording(reading); });
      return !recording.takes.empty() &&
             std::ranges::any_of(recording.takes[0]->moments, wanted, &TimedUpdate::update);
    });
  }

  static Report runHere(const QStringList& line, std::int64_t failingLaunch) {
    std::vector<QByteArray> words{"kernelscope"};
    for (const QString& word : line + QStringList{"--device", "cpu"}) words.push_back(word.toUtf8());
    const std::vector<const char*> arguments(words.begin(), words.end());
    const Invocation call = parseCommandLine(static_cast<int>(words.size()), arguments.data()).value();
    Session session;
    Terminal terminal(session);
    const RunLog load = terminal.load(call.source);
    const Fault fault(Operation::Launch, failingLaunch, Fault::Kind::DeviceLost);
    return call.commandOf(call.source.workbench).run(terminal, call, load, false);
  }

  std::optional<QTemporaryDir> folder_;

 private Q_SLOTS:
  void init() { folder_.emplace(); }

  void anInterruptedTourIsReportedAndWritten() {
    writeFile(*folder_, "best.tour", kOld);
    Running program(
        *folder_,
        "tour --cities 200 --seconds 9000 --json --out best.tour --record run.ksrec --trace trace.csv");
    QVERIFY(recorded([](const Update& update) { return !update.curve.empty(); }));
    program.send(SIGINT);
    const Result result = program.end();
    QCOMPARE(result.status, 130);
    QVERIFY(result.json()["interrupted"].toBool());
    std::vector<int> order;
    QByteArray lines;
    for (const auto city : result.json()["tour"].toArray()) {
      order.push_back(city.toInt() - 1);
      lines += QByteArray::number(city.toInt()) + '\n';
    }
    QVERIFY(isPermutation(order, 200));
    QVERIFY(readFile(path("best.tour")).contains(lines));
    KS_VERIFY_CONTAINS(readFile(path("trace.csv")), result.json()["kernels"][0]["name"].toString());
    Reading reading{path("run.ksrec")};
    QVERIFY(readRecording(reading).takes.at(0)->outcome->kind == Outcome::Kind::Cancelled);
    QVERIFY(reading.warnings.empty());
  }

  void soIsATerminatedTraining() {
    Running program(
        *folder_, "lvq --sample moons --epochs 100000 --pace 20 --ladder --out m.ksmodel --record run.ksrec");
    QVERIFY(recorded([](const Update& update) {
      return !update.curve.empty() && update.curve.as<lvq::CurvePoint>().back().epoch > 0;
    }));
    program.send(SIGTERM);
    const Result result = program.end();
    QCOMPARE(result.status, 143);
    KS_VERIFY_CONTAINS(result.out, "Interrupted");
    KS_VERIFY_CONTAINS(result.out, "of 100000\n");
    Reading reading{path("m.ksmodel")};
    QCOMPARE(readModel(reading).schema.features, 2);
  }

  void aSweepKeepsThePointsThatWereDone() {
    Running program(
        *folder_,
        "sweep tour --cities 40 --vary cooling-rate --values 0.5,0.9999999 --json --record run.ksrec");
    QVERIFY(recorded([](const Update& update) {
      const auto sweep = update.result.as<lab::Sweep>();
      return sweep != nullptr && !sweep->races.empty();
    }));
    program.send(SIGINT);
    const Result result = program.end();
    QCOMPARE(result.status, 130);
    QCOMPARE(result.json()["points"].toArray().size(), 1);
  }

  void aBatchKeepsTheFilesThatWereDone() {
    writeWav(*folder_, "a.wav", noise(8000, 1, 8000));
    Running program(*folder_, "filter --levels levels.csv" + QString(" a.wav").repeated(5000));
    QVERIFY(program.process.waitForReadyRead(120'000));
    program.send(SIGINT);
    const Result result = program.end();
    QCOMPARE(result.status, 130);
    const qsizetype measured = readFile(path("levels.csv")).count(",all,");
    QVERIFY(measured > 0 && measured < 5000);
    KS_VERIFY_CONTAINS(result.out, QString("\n%1 of 5000 files measured").arg(measured));
  }

  void withoutAResultNothingIsReplaced_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("kept");
    QTest::newRow("loading") << "tour --sample stipple --cities 2000000 --out old.tour"
                             << "old.tour";
    QTest::newRow("audio") << "filter --method vector --bank 1/12 --each-band --out a.wav --levels old.csv"
                           << "old.csv";
    QTest::newRow("lesson") << "lesson annealing --out ."
                            << "handout.html";
  }

  void withoutAResultNothingIsReplaced() {
    if (!QFile::exists("/proc/self/status")) QSKIP("needs Linux's /proc");
    QFETCH(const QString, line);
    QFETCH(const QString, kept);
    writeFile(*folder_, kept, kOld);
    Running program(*folder_, line + " --json");
    QVERIFY(eventually([&] { return program.catchesInterrupts(); }));
    if (line.startsWith("filter"))
      QVERIFY(eventually([&] { return program.reading("io", "syscw", 10) > 50; }));
    program.send(SIGINT);
    const Result result = program.end();
    QCOMPARE(result.status, 130);
    QCOMPARE(result.json(), (QJsonObject{{"interrupted", true}}));
    QCOMPARE(files(), QStringList{kept});
    QCOMPARE(readFile(path(kept)), kOld);
  }

  // The first interrupt leaves an animation of 15,000 frames to be drawn.
  void aSecondInterruptEndsAtOnce() {
    Running program(*folder_,
                    "tour --cities 50 --seconds 9000 --record run.ksrec --animation frames --duration 600");
    QVERIFY(recorded([](const Update& update) { return !update.curve.empty(); }));
    QVERIFY(eventually([&] {
      program.send(SIGINT);
      return program.process.waitForFinished(200);
    }));
    QCOMPARE(program.process.exitStatus(), QProcess::CrashExit);
  }

  void aRunThatFailsStillWritesItsBest() {
    const Report toured =
        runHere({"tour", "--cities", "60", "--steps", "900", "--out", path("best.tour")}, 100);
    KS_VERIFY_CONTAINS(toured.failure.c_str(), "the best tour so far is in " + path("best.tour"));
    KS_VERIFY_CONTAINS(readFile(path("best.tour")), "DIMENSION : 60");
    QVERIFY(toured.json["steps"].toInt() > 0 && toured.json["steps"].toInt() < 900);

    const Report trained =
        runHere({"lvq", "--sample", "moons", "--epochs", "900", "--out", path("m.ksmodel")}, 200);
    KS_VERIFY_CONTAINS(trained.failure.c_str(), "the model so far is in");
    Reading reading{path("m.ksmodel")};
    QCOMPARE(readModel(reading).size(), trained.json["prototypes"].toInt());

    const QByteArray good = readFile(path("m.ksmodel"));
    QByteArray unlearnable = "x,y,class\n";
    for (int row = 0; row < 200; ++row)
      unlearnable += QString("%1,%2,c%3\n").arg(row * 37 % 101).arg(row * 53 % 97).arg(row % 10).toUtf8();
    writeFile(*folder_, "in.csv", unlearnable);
    const Result diverged = run("lvq in.csv --algorithm lvq1 --rate 1 --epochs 100 --out m.ksmodel");
    KS_VERIFY_CONTAINS(diverged.err, "training diverged");
    QCOMPARE(readFile(path("m.ksmodel")), good);
  }

  void aFullDiskDamagesNothing_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QStringList>("outputs");
    const auto add = [](const char* name, const char* line, const QString& outputs) {
      QTest::newRow(name) << line << outputs.split(' ');
    };
    add("tour",
        "tour --cities 30 --steps 3 --out a.tour --trace a.csv --record a.ksrec --workspace a.kswork "
        "--figure a.svg --screenshot a.png",
        "a.tour a.csv a.ksrec a.kswork a.svg a.png");
    add("model", "lvq --sample moons --epochs 1 --out a.ksmodel", "a.ksmodel");
    add("audio", "filter in.wav --out a.flac", "a.flac");
    add("levels", "filter in.wav --levels a.csv", "a.csv");
    add("bank", "filter in.wav --save-bank a.json", "a.json");
    add("taps", "filter in.wav --save-taps a.wav", "a.wav");
    add("handout", "lesson in.lesson --out .", "handout.html");
  }

  void aFullDiskDamagesNothing() {
    QFETCH(const QString, line);
    QFETCH(const QStringList, outputs);
    writeWav(*folder_, "in.wav", noise(8000, 1, 800));
    writeFile(*folder_, "in.lesson", "kernelscope lesson 1\ntitle Brief\nstep One\n> Words.\n");
    for (const QString& name : outputs) writeFile(*folder_, name, kOld);
    const QStringList before = files();
    const Result result = run(line, 50);
    QCOMPARE(result.status, 1);
    for (const QString& name : outputs) {
      KS_VERIFY_CONTAINS(result.err, name + ": cannot write: ");
      QCOMPARE(readFile(path(name)), kOld);
    }
    QCOMPARE(files(), before);
    if (line.startsWith("tour")) KS_VERIFY_CONTAINS(result.out, "Length");
  }

  void norDoesOneThatFillsWithTheLastBytes() {
    writeWav(*folder_, "in.wav", noise(8000, 2, 8191));
    const QString line = "filter in.wav --out a.flac";
    QCOMPARE(run(line).status, 0);
    const QByteArray whole = readFile(path("a.flac"));
    KS_VERIFY_CONTAINS(run(line, whole.size() - 100).err, "a.flac: cannot write: ");
    QVERIFY(readFile(path("a.flac")) == whole);
  }

  void norDoesAFullStandardOutput() {
    if (!QFile::exists("/dev/full")) QSKIP("needs /dev/full");
    for (const QStringList& line : {QStringList{"--help"}, {"lesson", "--list"}}) {
      QProcess process;
      process.setStandardOutputFile("/dev/full", QIODevice::Append);
      process.start(KS_PROGRAM, line);
      QVERIFY(process.waitForFinished(120'000));
      QCOMPARE(process.exitCode(), 1);
      KS_VERIFY_CONTAINS(process.readAllStandardError(), "cannot write to standard output");
    }
  }

  void aKilledRecordingIsKeptBesideTheOldOne() {
    writeFile(*folder_, "a.ksrec", kOld);
    writeFile(*folder_, "a.ksrec.part", kOld);
    Running program(*folder_, "tour --cities 50 --seconds 9000 --record a.ksrec");
    QVERIFY(eventually([&] { return QFileInfo(path("a.ksrec.part2")).size() > 0; }));
    program.send(SIGKILL);
    program.end();
    QCOMPARE(readFile(path("a.ksrec")) + readFile(path("a.ksrec.part")), kOld + kOld);
  }

  void noOutputReplacesAnInputOrAnother_data() {
    QTest::addColumn<QString>("line");
    for (const char* line :
         {"tour in.csv --out link.csv", "tour --compare in.csv --trace here/in.csv",
          "tour --backdrop in.csv --record link.csv", "lvq --test in.csv --trace link.csv",
          "lvq --model in.csv --trace link.csv", "filter --bank in.csv --record link.csv",
          "filter --calibrator in.csv=94 --workspace link.csv", "race filter --bank in.csv --trace link.csv",
          "lesson in.lesson --out . --trace link.csv", "lesson in.lesson --out . --screenshot here/map.png",
          "tour --out new.csv --trace here/new.csv", "tour --out new.csv --trace loose.csv",
          "filter --levels new.csv --record loose.csv"})
      QTest::newRow(line) << line;
  }

  void noOutputReplacesAnInputOrAnother() {
    QFETCH(const QString, line);
    writeFile(*folder_, "in.csv", kOld);
    writeFile(*folder_, "in.lesson",
              "kernelscope lesson 1\ntitle T\nstep One\nload cities in.csv\nfigure map\n");
    QVERIFY(QFile::link("in.csv", path("link.csv")) && QFile::link(".", path("here")) &&
            QFile::link("new.csv", path("loose.csv")));
    const QStringList before = files();
    const Result result = run(line);
    KS_VERIFY_CONTAINS(result.err, "would replace");
    QCOMPARE(result.status, 2);
    QCOMPARE(files(), before);
    QCOMPARE(readFile(path("in.csv")), kOld);
  }

  void norAPipe() {
    QCOMPARE(mkfifo(qPrintable(path("pipe.csv")), 0600), 0);
    KS_VERIFY_CONTAINS(run("tour --out pipe.csv").err, "a pipe or a device");
    QVERIFY(!QFileInfo(path("pipe.csv")).isFile());
  }

  void namesCannotSteerTheTerminal() {
    const QString name = "\x1b[2J\u009b31m\a.csv";
    writeFile(*folder_, name, "name,x,y\n\u009b1m,0,0\nb,1,0\nc,1,1\n");
    const Result done = run("tour " + name);
    const Result failed = run("tour missing" + name);
    QCOMPARE(done.status, 0);
    for (const QString& shown : {QString(done.out), failed.err}) {
      KS_VERIFY_CONTAINS(shown, "[2J");
      QVERIFY(!shown.contains(QRegularExpression(R"([^\P{Cc}\n])")));
    }
  }
};

KS_GUILESS_SUITE(TestMishaps)
#include "test_mishaps.moc"
