// Plays to the null sink of a private PulseAudio server, and records what arrives there.

#include <sys/prctl.h>

#include <QFileInfo>
#include <QProcess>
#include <QSignalSpy>
#include <QStandardPaths>
#include <csignal>
#include <cstring>

#include "app/audio/player.h"
#include "app/formats/audio_reader.h"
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

/// Records the sink from its construction on. Its frames are the tests' clock.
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
  bool reaches(double peak) const {
    return soon([&] { return std::abs(peakOf(channel(0, now() - kTenth / 5)) - peak) <= 0.01 * peak; });
  }

 private:
  QString path_;
  QProcess process_;
};

/// Where `samples` start within `recording`; -1 if nowhere.
std::int64_t find(std::span<const float> recording, std::span<const float> samples) {
  const auto near = [](float a, float b) { return std::abs(a - b) < 1e-5; };
  const auto found = std::search(recording.begin(), recording.end(), samples.begin(), samples.end(), near);
  return found == recording.end() ? -1 : found - recording.begin();
}

/// On a busy machine the server or the player may miss a deadline, which leaves a gap in the recording. So a
/// scene, which returns what was wrong, has several takes.
void shoot(const std::function<QString()>& scene) {
  constexpr int kTakes = 12;
  QStringList faults;
  for (int take = 0; take < kTakes; ++take) {
    faults.append(scene());
    if (faults.back().isEmpty()) return;
    qInfo("another take, since %s", qPrintable(faults.back()));
  }
  QFAIL(qPrintable(faults.join("; ")));
}

QString clicksIn(const Recorder& recorder) {
  const double worst = worstClick(recorder.channel(0));
  return worst < kFaintestClick ? QString() : QString("there is a click of %1").arg(worst);
}

}  // namespace

class TestPlayer : public QObject {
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
    if (QStandardPaths::findExecutable("pulseaudio").isEmpty() ||
        QStandardPaths::findExecutable("parec").isEmpty())
      QSKIP("pulseaudio and parec are not installed");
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

  void aStreamedFileArrivesSampleForSampleAndThePlayheadFollows() {
    const filter::Signal whole = noise(kRate, 2, kRate);
    app::Reading reading{writeWav(folder_, "noise.wav", whole)};
    const auto signal = std::make_shared<const filter::Signal>(app::readAudio(reading, {0, 0}));
    shoot([&]() -> QString {
      const Recorder recorder(folder_);
      Player player;
      std::vector<std::int64_t> starts;  // where the signal would have begun, going by the playhead
      connect(&player, &Player::moved, this, [&](qint64 frame) { starts.push_back(recorder.now() - frame); });
      player.setSignal(signal);
      player.play();
      if (!soon([&] { return !player.playing(); }) || player.position() != 0)
        return "it did not end and rewind";
      recorder.pass(kTenth);
      const std::int64_t start = find(recorder.channel(0), whole.channels[0]);
      if (start < 0 || find(recorder.channel(1), whole.channels[1]) != start) return "other samples arrived";
      std::ranges::sort(starts);
      const std::int64_t lead = start - starts[starts.size() / 2];
      qInfo("the playhead leads the recording by %.1f ms", 1e3 * static_cast<double>(lead) / kRate);
      return starts.size() > 20 && std::abs(lead) < kRate / 40 ? QString() : "the playhead is out of step";
    });
  }

  void aGainIsHeardWithinATenthOfASecond_data() {
    QTest::addColumn<int>("fraction");
    for (const int fraction : {1, 3, 12}) QTest::addRow("1/%d", fraction) << fraction;
  }
  void aGainIsHeardWithinATenthOfASecond() {
    QFETCH(const int, fraction);
    const auto signal = tone(kRate, 2, 40);
    filter::Gains gains = allAt(-20);  // from about 250 Hz up, and for the longest band
    std::fill_n(gains.bands.begin() + 1, 3 * fraction, filter::Gain());
    shoot([&]() -> QString {
      const Recorder recorder(folder_);
      Player player;
      player.setSignal(signal);
      player.setMix({.fraction = fraction}, {});
      player.seek(50 * kTenth);
      player.play();
      if (!recorder.reaches(kToneLevel)) return "nothing was heard";
      recorder.pass(2 * kTenth);
      const std::int64_t asked = recorder.now();
      player.setMix({.fraction = fraction}, gains);
      if (!recorder.reaches(kToneLevel / 10)) return "the gain was not heard";
      const std::vector<float> after = recorder.channel(0, asked);
      const std::int64_t delay = after.rend() - std::find_if(after.rbegin(), after.rend(),
                                                             [](float sample) { return sample > 0.055; });
      qInfo("the gain was in effect after %.1f ms", 1e3 * static_cast<double>(delay) / kRate);
      return delay > kTenth ? "the gain came late" : clicksIn(recorder);
    });
  }

  void theTransportNeverClicks() {
    const auto signal = tone(kRate, 1, 40);
    const auto other = tone(kRate, 2, 40);
    shoot([&]() -> QString {
      const Recorder recorder(folder_);
      auto player = std::make_unique<Player>();
      filter::Gains muted;
      muted.bands.resize(6);
      muted.bands[5].decibels = -12.0412;  // a quarter, at 1 kHz
      const std::vector<std::pair<std::function<void()>, double>> steps{
          {[&] { player->setSignal(signal), player->seek(kRate + 7), player->play(); }, kToneLevel},
          {[&] { player->setMix({}, muted); }, kToneLevel / 4},
          {[&] { player->setOriginal(true); }, kToneLevel},
          {[&] { player->seek(9 * kRate + 19), player->setOriginal(false); }, kToneLevel / 4},
          {[&] { player->pause(); }, 0},
          {[&] { player->play(); }, kToneLevel / 4},
          {[&] { player->stop(); }, 0},
          {[&] { player->seek(kRate), player->setOriginal(true), player->play(); }, kToneLevel},
          {[&] { player->setSignal(other); }, 0},
          {[&] { player->seek(kRate), player->play(); }, kToneLevel},
          {[&] { player.reset(); }, 0}};
      for (int number = 1; const auto& [step, peak] : steps) {
        step();
        if (!recorder.reaches(peak)) return QString("step %1 was not heard").arg(number);
        ++number;
      }
      return clicksIn(recorder);
    });
  }

  void aLoopComesRoundToTheFrame() {
    const auto signal = std::make_shared<const filter::Signal>(noise(kRate, 1, kRate));
    const filter::Range loop{10'007, 7001};
    const auto start = std::span(signal->channels[0]).subspan(loop.first, 6000);
    shoot([&]() -> QString {
      const Recorder recorder(folder_);
      Player player;
      player.setSignal(signal);
      player.setLoop(loop);
      player.play();
      if (!soon([&] { return player.position() > loop.first; })) return "the loop was not reached";
      recorder.pass(4 * loop.count);
      if (player.position() < loop.first || player.position() > loop.end())
        return "the playhead left the loop";
      const std::vector<float> heard = recorder.channel(1);
      const std::int64_t first = find(heard, start);
      for (const std::int64_t round : {1, 2}) {
        if (first < 0 || find(std::span(heard).subspan(first + round * loop.count), start) != 0)
          return "a round is missing";
      }
      return {};
    });
  }

  void anyRateAndChannelCountPlaysAtItsPitch_data() {
    QTest::addColumn<int>("rate");
    QTest::addColumn<int>("channels");
    for (const auto& [rate, channels] : {std::pair(4001, 1), {44'100, 6}, {768'000, 2}, {8000, 40}})
      QTest::addRow("%d Hz, %d", rate, channels) << rate << channels;
  }
  void anyRateAndChannelCountPlaysAtItsPitch() {
    QFETCH(const int, rate);
    QFETCH(const int, channels);
    const auto signal = tone(rate, channels, 4);
    shoot([&]() -> QString {
      const Recorder recorder(folder_);
      Player player;
      player.setSignal(signal);
      player.setLoop(filter::Range{rate, std::int64_t{2} * rate});
      player.seek(rate);
      player.play();
      if (!recorder.reaches(kToneLevel)) return "nothing was heard";
      const std::int64_t first = recorder.now();
      recorder.pass(2 * kTenth);
      const double error = worstClick(recorder.channel(1, first));  // a pitch 2% off gives 3.4e-4
      return error < 3e-4 ? QString() : QString("the tone is off by %1").arg(error);
    });
  }

  void aFileThatGoesPausesWithAMessage() {
    app::Reading reading{writeWav(folder_, "going.wav", *tone(8000, 1, 60))};
    Player player;
    const QSignalSpy failures(&player, &Player::failed);
    player.setSignal(std::make_shared<const filter::Signal>(app::readAudio(reading, {0, 0})));
    player.play();
    QVERIFY(soon([&] { return player.position() > 0; }));
    QVERIFY(QFile::remove(reading.path));
    QVERIFY(soon([&] { return !failures.isEmpty(); }));
    KS_VERIFY_CONTAINS(failures[0][0].toString(), "going.wav: the file has been moved or deleted");
    QVERIFY(!player.playing());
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

QTEST_GUILESS_MAIN(TestPlayer)
#include "test_player.moc"
