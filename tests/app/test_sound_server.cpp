// Plays to the null sink of a private PulseAudio server, and records what arrives there.

#include <sys/prctl.h>

#include <QFileInfo>
#include <QProcess>
#include <QSignalSpy>
#include <QStandardPaths>
#include <csignal>
#include <cstring>

#include "app/filter/playback/player.h"
#include "tests/support/fixtures.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::test;
using app::Player;

namespace {

constexpr int kRate = 48000;
constexpr std::int64_t kTenth = kRate / 10;
constexpr int kPatienceMs = 30'000;

bool soon(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, kPatienceMs);
}

/// So that a test that crashes leaves nothing running.
void endWithThisProcess(QProcess& child) {
  child.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
}

/// Records the sink from its construction on.
class Recorder {
 public:
  explicit Recorder(const QTemporaryDir& folder) : path_(folder.filePath("recording")) {
    process_.setStandardOutputFile(path_);
    endWithThisProcess(process_);
    process_.start("parec", {"--device=test.monitor", "--format=float32le", "--rate=48000", "--channels=2",
                             "--latency-msec=5"});
    pass(kTenth);
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() {
    process_.kill();
    process_.waitForFinished();
  }

  std::int64_t now() const { return QFileInfo(path_).size() / 8; }

  void pass(std::int64_t frames) const {
    const std::int64_t until = now() + frames;
    if (!soon([&] { return now() >= until; })) throw Error("the recording has stopped");
  }

  std::vector<float> channel(int index, std::int64_t first = 0) const {
    const QByteArray bytes = readFile(path_).mid(8 * first);
    std::vector<float> samples(bytes.size() / 8 * 2);
    std::memcpy(samples.data(), bytes.constData(), samples.size() * sizeof(float));
    return channelOf(samples, index);
  }

  /// Waits until the last 20 ms have that peak.
  bool reaches(int index, double peak) const {
    return soon([&] { return std::abs(peakOf(channel(index, now() - kTenth / 5)) - peak) <= 0.01 * peak; });
  }

 private:
  QString path_;
  QProcess process_;
};

}  // namespace

class TestSoundServer : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;
  QProcess server_;

  QString socket() const { return folder_.filePath("socket"); }

  void killServer() {
    server_.kill();
    server_.waitForFinished();
    QFile::remove(socket());
  }

  void startServer() {
    // Without rewinds, what the monitor has given is final, and the sink never runs far ahead.
    server_.start("pulseaudio", {"-n", "--daemonize=no", "--exit-idle-time=120", "--use-pid-file=no",
                                 "--realtime=no", "--high-priority=no", "-L",
                                 "module-null-sink sink_name=test rate=48000 format=float32le norewinds=1",
                                 "-L", "module-native-protocol-unix auth-anonymous=1 socket=" + socket()});
    QVERIFY2(soon([&] { return QFileInfo::exists(socket()); }), server_.readAllStandardError());
  }

  /// Plays on from where it is, once there is an output.
  static bool goesOn(Player& player) {
    if (!soon([&] { return player.whyUnavailable().isEmpty(); })) return false;
    const std::int64_t from = player.position();
    player.play();
    return soon([&] { return player.position() > from; });
  }

 private Q_SLOTS:
  void initTestCase() {
    for (const char* name :
         {"HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"})
      qputenv(name, QFile::encodeName(folder_.path()));
    qputenv("PULSE_SERVER", "unix:" + QFile::encodeName(socket()));
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    qputenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    for (const char* name : {"DISPLAY", "PULSE_SINK", "PULSE_LATENCY_MSEC"}) qunsetenv(name);
    qputenv("PATH", KS_SOUND_SERVER ":" + qgetenv("PATH"));
    if (QStandardPaths::findExecutable("pulseaudio").isEmpty() ||
        QStandardPaths::findExecutable("parec").isEmpty())
      QSKIP("there is no pulseaudio or parec; installer/quickstart test unpacks them");
    endWithThisProcess(server_);
  }

  void init() {
    if (server_.state() == QProcess::NotRunning) startServer();
  }

  void cleanupTestCase() { killServer(); }

  void withoutAServerThereIsAReasonUntilOneStarts() {
    killServer();
    Player player;
    player.setSignal(tone(kRate, 1, 10));
    player.probe();
    QVERIFY(soon([&] { return player.whyUnavailable().contains("No audio output"); }));
    player.play();
    QVERIFY(!player.playing());
    player.seek(100);
    QCOMPARE(player.position(), 100);
    startServer();
    QVERIFY(goesOn(player));
  }

  // A busy machine may leave gaps, so this asks only that each side's sound arrives. test_player hears the
  // rest.
  void eachChannelArrivesAtItsLevel() {
    filter::Signal signal = *tone(44'100, 2, 60);
    for (float& sample : signal.channels[1]) sample /= 4;
    const Recorder recorder(folder_);
    Player player;
    player.setSignal(std::make_shared<const filter::Signal>(signal));
    player.play();
    QVERIFY(recorder.reaches(0, kToneLevel));
    QVERIFY(recorder.reaches(1, kToneLevel / 4));
    QVERIFY(soon([&] { return player.position() > 0; }));
  }

  void aServerThatGoesPausesWithAMessageAndMayComeBack() {
    Player player;
    const QSignalSpy failures(&player, &Player::failed);
    player.setSignal(tone(8000, 1, 60));
    QVERIFY(goesOn(player));
    killServer();
    QVERIFY(soon([&] { return !player.whyUnavailable().isEmpty(); }));
    QCOMPARE(failures.size(), 1);
    KS_VERIFY_CONTAINS(failures[0][0].toString(), "the audio output has stopped working");
    QVERIFY(!player.playing());
    startServer();
    QVERIFY(goesOn(player));
  }

  void aServerThatHangsPausesWithAMessageAndLetsThePlayerEnd() {
    const auto replace = qScopeGuard([this] { killServer(); });
    Player player;
    const QSignalSpy failures(&player, &Player::failed);
    player.setSignal(tone(8000, 1, 60));
    QVERIFY(goesOn(player));
    QCOMPARE(kill(static_cast<pid_t>(server_.processId()), SIGSTOP), 0);
    QVERIFY(soon([&] { return !player.whyUnavailable().isEmpty(); }));
    QCOMPARE(failures.size(), 1);
    KS_VERIFY_CONTAINS(failures[0][0].toString(), "the audio output has stopped taking sound");
    QVERIFY(!player.playing());
  }
};

KS_GUILESS_SUITE(TestSoundServer)
#include "test_sound_server.moc"
