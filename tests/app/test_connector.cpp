// Connecting, against an sshd of the test's own.

#include <QDir>
#include <QSignalSpy>
#include <QStandardPaths>
#include <filesystem>

#include "app/session/connector.h"
#include "app/session/runner.h"
#include "gpu/wire/process.h"
#include "tests/support/fixtures.h"
#include "tests/support/ssh_server.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

using Kind = Question::Kind;

/// One attempt, to its end. The user gives these answers in turn, and then refuses.
struct Visit {
  explicit Visit(const Server& server, QStringList answers = {}) {
    Connector connector(session.engines);
    QObject::connect(&connector, &Connector::asked, [&](const Question& question) {
      kinds.push_back(question.kind);
      texts << question.text;
      if (question.kind == Kind::Notice) return;
      answers.isEmpty() ? connector.refuse() : connector.accept(answers.takeFirst());
    });
    QObject::connect(&connector, &Connector::progressed, [&] { steps << connector.progress(); });
    QObject::connect(&connector, &Connector::connected, [&] { end += "connected"; });
    QObject::connect(&connector, &Connector::cancelled, [&] { end += "cancelled"; });
    QObject::connect(&connector, &Connector::failed, [&](const QString& why) { end += why; });
    connector.start(server);
    if (!QTest::qWaitFor([&] { return !end.isEmpty(); }, 120'000)) end = "no end";
  }

  Session session;
  std::vector<Kind> kinds;
  QStringList texts;
  QStringList steps;
  QString end;
};

const QStringList kYes{""};

}  // namespace

class TestConnector : public QObject {
  Q_OBJECT

  std::optional<SshServer> server_;

 private Q_SLOTS:
  void initTestCase() {
    KS_SKIP_WITHOUT_SSHD();
    server_.emplace();
  }

  void init() { server_->reset(); }
  void cleanupTestCase() { server_.reset(); }

  void theEngineIsCopiedOnceInOneLogin() {
    qputenv("KERNELSCOPE_ENGINE", programPath() + QByteArray("-engine"));
    const Visit first({"box"}, kYes);
    QCOMPARE(first.end, "connected");
    QCOMPARE(first.session.engines.server().value().host, "box");
    QCOMPARE(first.kinds, std::vector{Kind::Copy});
    KS_VERIFY_CONTAINS(first.texts[0], "box has no Kernelscope engine");
    KS_VERIFY_CONTAINS(first.texts[0], "MB) can be copied to " + server_->cache());
    QVERIFY(first.steps.contains("Copying the engine to box: 100%"));
    QCOMPARE(server_->logins(), 1);
    QCOMPARE(server_->cached().size(), 1);
    const QString copy = server_->cache() + '/' + server_->cached()[0];
    QVERIFY(readFile(copy) == readFile(QString::fromStdString(wire::enginePath())));
    QVERIFY(std::filesystem::status(copy.toStdString()).permissions() == std::filesystem::perms::owner_all);
    QCOMPARE(Visit({QString("guest@box:%1").arg(server_->port())}).end, "connected");
  }

  void aDeclinedCopyLeavesNothing() {
    const Visit visit({"box"});
    QCOMPARE(visit.end, "cancelled");
    QVERIFY(!visit.session.engines.server());
    QVERIFY(QDir(server_->path("home")).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot));
  }

  void anotherVersionIsPassedOverAndOldCopiesGo() {
    server_->putOnPath("kernelscope-engine", "echo kernelscope-engine 0.0");
    const auto plant = [&](const QString& name, int days) {
      QFile file(server_->writeScript("home/.cache/kernelscope/" + name, ""));
      return file.open(QIODevice::ReadOnly) &&
             file.setFileTime(QDateTime::currentDateTime().addDays(-days), QFile::FileModificationTime);
    };
    for (int days = 1; days <= 4; ++days) QVERIFY(plant("engine-" + QString(16, QChar('0' + days)), days));
    QVERIFY(plant("part-broken", 3) && plant("part-coming", 0) && plant("engine-of-my-own", 9));
    const Visit visit({"box"}, kYes);
    QCOMPARE(visit.end, "connected");
    KS_VERIFY_CONTAINS(visit.texts.value(0), "another version");
    QStringList left = server_->cached();
    for (const char* name :
         {"engine-1111111111111111", "engine-2222222222222222", "engine-of-my-own", "part-coming"})
      QVERIFY2(left.removeOne(name), name);
    QCOMPARE(left.size(), 1);

    QVERIFY(QFile::resize(server_->cache() + '/' + left[0], QFileInfo(server_->path("engine")).size() - 1));
    QCOMPARE(Visit({"box"}, kYes).kinds, std::vector{Kind::Copy});
  }

  void anUnknownHostKeyIsStoredOnlyIfAccepted() {
    server_->installEngine();
    const Visit refused({"stranger"});
    QCOMPARE(refused.kinds, std::vector{Kind::Confirm});
    KS_VERIFY_CONTAINS(refused.texts[0], "SHA256:");
    QVERIFY2(refused.texts[0].endsWith("continue connecting?"), qPrintable(refused.texts[0]));
    QVERIFY(!readFile(server_->path("known_hosts")).contains("stranger"));
    QCOMPARE(server_->logins(), 0);
    QCOMPARE(Visit({"stranger"}, kYes).end, "connected");
    QCOMPARE(Visit({"stranger"}).end, "connected");
  }

  void aChangedHostKeyFailsInSshsWords() {
    QFile known(server_->path("known_hosts"));
    QVERIFY(known.open(QIODevice::WriteOnly) &&
            known.write("known " + readFile(server_->path("plain.pub"))) > 0);
    known.close();
    const Visit visit({"box"}, kYes);
    QVERIFY(visit.kinds.empty());
    KS_VERIFY_CONTAINS(visit.end, "cannot connect to box: ");
    KS_VERIFY_CONTAINS(visit.end, "Host key verification failed");
  }

  void secretsAreAskedFor_data() {
    QTest::addColumn<QString>("host");
    QTest::addColumn<QString>("command");
    QTest::addColumn<QString>("prompt");
    QTest::newRow("passphrase") << "locked"
                                << ""
                                << "passphrase";
    QTest::newRow("password") << "guarded"
                              << ""
                              << "password";
    QTest::newRow("command") << ""
                             << "ssh locked kernelscope-engine"
                             << "passphrase";
  }

  void secretsAreAskedFor() {
    QFETCH(QString, host);
    QFETCH(QString, command);
    QFETCH(QString, prompt);
    server_->installEngine();
    const Visit visit({host, command}, {"wrong", SshServer::kSecret});
    QCOMPARE(visit.end, "connected");
    QCOMPARE(visit.kinds, (std::vector{Kind::Secret, Kind::Secret}));
    KS_VERIFY_CONTAINS(visit.texts[0], prompt);
  }

  void aRefusalTriesNoPassword() {
    QCOMPARE(Visit({"guarded"}).end, "cancelled");
    QTRY_VERIFY_WITH_TIMEOUT(readFile(server_->path("log")).contains("authenticating user guest"), 60'000);
    QVERIFY2(!readFile(server_->path("log")).contains("Failed"), readFile(server_->path("log")));
  }

  void aJumpHostAsksToo() {
    server_->installEngine();
    server_->configure("Host outer\n  HostKeyAlias outer\n");
    const Visit visit({"inner"}, kYes);
    QCOMPARE(visit.end, "connected");
    KS_VERIFY_CONTAINS(visit.texts.value(0), "outer");
    QCOMPARE(server_->logins(), 2);
  }

  void aNoticeIsWithdrawnWhenItsAskerGoes() {
    Session session;
    Connector connector(session.engines);
    const QString seen = server_->path("home/seen");
    connect(&connector, &Connector::asked, [&](const Question& question) {
      if (question.kind == Kind::Notice && question.text == "Touch it") server_->writeScript("home/seen", "");
    });
    const QSignalSpy withdrawn(&connector, &Connector::withdrawn);
    connector.start({.command = "SSH_ASKPASS_PROMPT=none \"$SSH_ASKPASS\" 'Touch it' & until [ -e '" + seen +
                                "' ]; do sleep 0.05; done; kill $!; cat >/dev/null"});
    QTRY_COMPARE_WITH_TIMEOUT(withdrawn.size(), 1, 60'000);
    QVERIFY(connector.active());
  }

  void aWaitInAQueueCanBeCancelled() {
    Session session;
    Connector connector(session.engines);
    const QSignalSpy cancelled(&connector, &Connector::cancelled);
    const QSignalSpy failed(&connector, &Connector::failed);
    const QString note = server_->path("home/pid");
    connector.start({.command = "echo $$ >'" + note + "'; echo job 7 is queued >&2; exec sleep 600"});
    QTRY_COMPARE_WITH_TIMEOUT(connector.progress(), "Waiting for the engine: job 7 is queued", 60'000);
    connector.cancel();
    QCOMPARE(cancelled.size(), 1);
    QTRY_VERIFY_WITH_TIMEOUT(!QFile::exists("/proc/" + readFile(note).trimmed()), 60'000);
    connector.start({.command = "echo no such partition >&2; exit 1"});
    QTRY_COMPARE_WITH_TIMEOUT(failed.size(), 1, 60'000);
    KS_VERIFY_CONTAINS(failed[0][0].toString(), "no such partition");
  }

  void anyLoginWillDo_data() {
    QTest::addColumn<QString>("shell");
    QTest::newRow("noisy") << server_->writeScript(
        "noisy", R"(echo Welcome; echo warning >&2; printf 'no line end \377'; exec /bin/bash --norc "$@")");
    QTest::newRow("tcsh") << SshServer::program("tcsh");
    if (const QString fish = QStandardPaths::findExecutable("fish"); !fish.isEmpty())
      QTest::newRow("fish") << fish;
  }

  void anyLoginWillDo() {
    QFETCH(QString, shell);
    server_->setShell(shell);
    const QString cache = server_->path("home/it's $a cache");
    server_->configure(QString("RequestTTY force\nRemoteCommand tmux\nStdinNull yes\nSessionType none\n"
                               "ExitOnForwardFailure yes\nLocalForward 127.0.0.1:%1 127.0.0.1:%1\n"
                               "SetEnv \"XDG_CACHE_HOME=%2\"\n")
                           .arg(QString::number(server_->port()), cache)
                           .toUtf8());
    QCOMPARE(Visit({"box"}, kYes).end, "connected");
    QCOMPARE(QDir(cache + "/kernelscope").entryList(QDir::Files).size(), 1);
  }

  void anUnfitServerIsExplained_data() {
    QTest::addColumn<QString>("file");
    QTest::addColumn<QString>("script");
    QTest::addColumn<QString>("expected");
    QTest::newRow("processor") << "home/bin/uname"
                               << "[ $1 = -s ] && echo Linux || echo s390x"
                               << "it is linux on s390x, and the engine here is for linux on ";
    QTest::newRow("noexec") << "home/bin/chmod"
                            << ""
                            << "mounted noexec; set XDG_CACHE_HOME";
    QTest::newRow("quota") << "home/bin/head"
                           << "ulimit -f 0; exec /usr/bin/head \"$@\""
                           << ".cache/kernelscope (File too large); make room";
    QTest::newRow("cut") << "home/bin/head"
                         << "exec /usr/bin/head -c 9"
                         << "only a part of it arrived";
    QTest::newRow("glibc")
        << "engine"
        << "echo \"$0: libc.so.6: version \\`GLIBC_2.34' not found (required by $0)\" >&2; exit 1"
        << "its glibc is too old for this engine, which needs 2.34 or later";
  }

  void anUnfitServerIsExplained() {
    QFETCH(QString, file);
    QFETCH(QString, script);
    QFETCH(QString, expected);
    server_->writeScript(file, script);
    const Visit visit({"box"}, kYes);
    KS_VERIFY_CONTAINS(visit.end, expected);
    QCOMPARE(server_->cached(), QStringList());
  }
};

KS_GUILESS_SUITE(TestConnector)
#include "test_connector.moc"
