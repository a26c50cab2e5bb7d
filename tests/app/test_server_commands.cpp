// Commands with --host and --engine, against a mock ssh or an sshd of the test's own.

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <QDirIterator>
#include <QScopeGuard>
#include <array>
#include <csignal>

#include "app/storage/recording.h"
#include "tests/support/program.h"
#include "tests/support/ssh_server.h"

using namespace ks;
using namespace ks::test;

namespace {

/// The real program on a terminal of its own, which has its standard input and error.
class Typist {
 public:
  Typist(const QString& line, const QString& folder)
      : terminal_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
    std::array<char, 64> name{};
    if (terminal_ < 0 || unlockpt(terminal_) != 0 || ptsname_r(terminal_, name.data(), name.size()) != 0)
      throw Error("there is no terminal to be had");
    process_.setWorkingDirectory(folder);
    process_.setChildProcessModifier([name] {
      setsid();
      const int own = open(name.data(), O_RDWR);
      dup2(own, STDIN_FILENO);
      dup2(own, STDERR_FILENO);
    });
    process_.start(KS_PROGRAM, QProcess::splitCommand(line));
  }
  Typist(const Typist&) = delete;
  Typist& operator=(const Typist&) = delete;
  ~Typist() { close(terminal_); }

  bool sees(const char* text) {
    return QTest::qWaitFor([&] { return screen().contains(text) || ended(); }, 120'000) &&
           screen().contains(text);
  }

  bool answers(const char* prompt, const QByteArray& keys) {
    return sees(prompt) && write(terminal_, keys.data(), keys.size()) == keys.size();
  }

  bool echoes() const {
    termios modes{};
    return tcgetattr(terminal_, &modes) == 0 && (modes.c_lflag & ECHO) != 0;
  }

  const QByteArray& screen() {
    std::array<char, 4096> more{};
    for (ssize_t count = 0; (count = read(terminal_, more.data(), more.size())) > 0;)
      screen_.append(more.data(), count);
    return screen_;
  }

  Result end() {
    const bool exited = QTest::qWaitFor([this] { return screen(), ended(); }, 120'000) &&
                        process_.exitStatus() == QProcess::NormalExit;
    return {exited ? process_.exitCode() : -1, process_.readAllStandardOutput(), screen()};
  }

 private:
  bool ended() const { return process_.state() == QProcess::NotRunning; }

  int terminal_;
  QProcess process_;
  QByteArray screen_;
};

/// With an `ssh` that only prints its arguments, so that no name is looked up.
Result withMockSsh(const QStringList& arguments) {
  const QTemporaryDir folder;
  QFile::setPermissions(writeFile(folder, "ssh", "#!/bin/sh\nprintf '<%s>' \"$@\" >&2; exit 255\n"),
                        QFile::ReadOwner | QFile::ExeOwner);
  const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
  qputenv("PATH", folder.path().toUtf8());
  return kernelscope(arguments);
}

constexpr const char* kLongTour =
    "tour --cities 300 --seconds 600 --device cpu --json --out best.tour --host far-box";

}  // namespace

class TestServerCommands : public QObject {
  Q_OBJECT

  std::optional<SshServer> server_;
  std::optional<QTemporaryDir> folder_;

  Result run(const QString& line) { return kernelscope(QProcess::splitCommand(line), folder_->path()); }

  void verifyNoFileNamesTheHost() {
    for (QDirIterator files(folder_->path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
      const QString path = files.next();
      QVERIFY2(!readFile(path).contains("far-box"), qPrintable(path));
    }
  }

 private Q_SLOTS:
  void initTestCase() {
    KS_SKIP_WITHOUT_SSHD();
    server_.emplace();
  }

  void init() {
    server_->reset();
    folder_.emplace();
  }

  void cleanupTestCase() { server_.reset(); }

  void aHostIsNeverAnOptionOrShellSyntax() {
    for (const QString host : {"",       "-oProxyCommand=x",
                               "me@-v",  "-l@box",
                               "a b",    "a;b",
                               "$(x)",   "`x`@box",
                               "a'b",    "a\"b",
                               "a|b",    "box\n",
                               "a%h",    "a\\b@box",
                               "box:0",  "box:65536",
                               "box:-1", "[::1",
                               "::1%$x", "~",
                               "*"}) {
      const Result result = withMockSsh({"devices", "--host", host});
      QVERIFY2(result.status == 2 && !result.err.contains("<-T>"), qPrintable(host + ": " + result.err));
    }
    for (const auto& [host, expected] : {std::pair("gpu_1.example", "<--><gpu_1.example><exec /bin/sh>"),
                                         {"a.b@realm@box:2222", "<-p><2222><--><a.b@realm@box>"},
                                         {"fe80::1%eth0", "<--><fe80::1%eth0>"},
                                         {"me@[2001:db8::1]:22", "<-p><22><--><me@2001:db8::1>"}}) {
      const Result result = withMockSsh({"devices", "--host", host});
      QCOMPARE(result.status, 1);
      KS_VERIFY_CONTAINS(result.err, expected);
    }
  }

  void theFlagsAreRefusedWhereTheyMakeNoSense() {
    for (const auto& [line, expected] : {std::pair("tour --host a --engine b", "contradicts"),
                                         {"tour --copy-engine", "needs --host"},
                                         {"--host a soak", "takes no server"},
                                         {"soak --host a", "is a flag of"},
                                         {"lesson --list --host a", "takes no server"}}) {
      const Result result = withMockSsh(QString(line).split(' '));
      QCOMPARE(result.status, 2);
      KS_VERIFY_CONTAINS(result.err, expected);
    }
    KS_VERIFY_CONTAINS(withMockSsh({"tour", "missing.tsp", "--host", "a"}).err, "missing.tsp");
  }

  void withoutATerminalACopyNeedsItsFlag() {
    const Result refused = run("devices --host box");
    QCOMPARE(refused.status, 1);
    KS_VERIFY_CONTAINS(refused.err, "with --copy-engine");
    QCOMPARE(server_->cached(), QStringList());
    const Result agreed = run("devices --host box --copy-engine");
    QCOMPARE(agreed.status, 0);
    KS_VERIFY_CONTAINS(agreed.out, "Server: box");
    QCOMPARE(server_->cached().size(), 1);
  }

  void aTerminalIsAsked() {
    server_->configure("Host locked\n  HostKeyAlias new\n");
    Typist user("devices --json --host locked", folder_->path());
    QVERIFY2(user.answers("(yes/no", "yes\n"), user.screen());
    QVERIFY2(user.answers("passphrase", SshServer::kSecret + QByteArray("\n")), user.screen());
    QVERIFY2(user.answers("Copy it?", "y\n"), user.screen());
    const Result result = user.end();
    QCOMPARE(result.json()["server"], "locked");
    QVERIFY(!result.err.contains(SshServer::kSecret));
  }

  void ctrlCEndsAPromptOrAQueue() {
    Typist asked("devices --host guarded", folder_->path());
    QVERIFY2(asked.answers("password", "\3"), asked.screen());
    QCOMPARE(asked.end().status, 130);
    QVERIFY(asked.echoes());
    QVERIFY2(!readFile(server_->path("log")).contains("Failed"), readFile(server_->path("log")));
    Typist queued("devices --engine \"echo job 7 is queued >&2; exec sleep 600\"", folder_->path());
    QVERIFY2(queued.answers("job 7 is queued", "\3"), queued.screen());
    QCOMPARE(queued.end().status, 130);
  }

  void resultsEqualALocalRuns_data() {
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("server");
    QTest::newRow("tour") << "tour --cities 60 --steps 5 --out %1.csv"
                          << "--host box";
    QTest::newRow("filter") << "filter --sample impulse --gain 2=-6 --out %1.wav"
                            << "--host inner";
    QTest::newRow("lvq") << "lvq --sample blobs --epochs 2 --out %1.cod"
                         << "--engine \"ssh box kernelscope-engine\"";
  }

  void resultsEqualALocalRuns() {
    QFETCH(QString, line);
    QFETCH(QString, server);
    server_->installEngine();
    const Result here = run(line.arg("here") + " --device cpu --json");
    const Result there = run(line.arg("there") + " --device cpu --json " + server);
    QVERIFY2(here.status == 0 && there.status == 0, qPrintable(here.err + there.err));
    QVERIFY(!here.json().contains("server"));
    QCOMPARE(there.json()["server"].toString(), QProcess::splitCommand(server)[1]);
    KS_VERIFY_CONTAINS(there.json()["device"].toString(), "remote");
    const QString suffix = line.section("%1", 1);
    QVERIFY(readFile(folder_->filePath("here" + suffix)) == readFile(folder_->filePath("there" + suffix)));
  }

  void noOutputNamesTheHost() {
    server_->installEngine();
    const Result result =
        run("tour --cities 60 --steps 5 --device cpu --host far-box --out a.tour --trace a.json --workspace "
            "a.kswork "
            "--figure a.svg --caption");
    QVERIFY2(result.status == 0, qPrintable(result.err));
    QVERIFY(readFile(folder_->filePath("a.svg")).contains("remote"));
    verifyNoFileNamesTheHost();
  }

  void ctrlCGivesTheResultSoFar() {
    server_->installEngine();
    Typist user(kLongTour, folder_->path());
    QVERIFY2(user.answers("1%", "\3"), user.screen());
    const Result result = user.end();
    QCOMPARE(result.status, 130);
    QCOMPARE(result.json()["tour"].toArray().size(), 300);
    QVERIFY2(!result.json().contains("failure"), qPrintable(result.err));
  }

  void aLostLinkKeepsTheBestResult() {
    const QString note = server_->path("home/pid");
    server_->putOnPath("kernelscope-engine",
                       QString("echo $$ >'%1'; echo far-box is going down >&2; exec '%2' \"$@\"")
                           .arg(note, server_->path("engine")));
    Typist user(kLongTour + QString(" --record a.ksrec"), folder_->path());
    QVERIFY2(user.sees("1%"), user.screen());
    const int engine = readFile(note).trimmed().toInt();
    QVERIFY(engine > 1 && kill(engine, SIGKILL) == 0);
    const Result result = user.end();
    QCOMPARE(result.status, 1);
    KS_VERIFY_CONTAINS(result.json()["failure"].toString(), "far-box is going down");
    QVERIFY(readFile(folder_->filePath("best.tour")).contains("TOUR_SECTION"));
    app::Reading reading{folder_->filePath("a.ksrec")};
    const std::string stored = app::readRecording(reading).takes.at(0)->outcome.value().message;
    QVERIFY2(!stored.empty() && stored.find("far-box") == std::string::npos, stored.c_str());
    verifyNoFileNamesTheHost();
  }
};

KS_GUILESS_SUITE(TestServerCommands)
#include "test_server_commands.moc"
