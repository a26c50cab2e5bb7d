// What is heard, and when, by the clock of a speaker that keeps all that it is sent.

#include <QProcess>
#include <QSignalSpy>
#include <QStandardPaths>
#include <thread>

#include "app/filter/formats/audio_reader.h"
#include "app/filter/playback/audio_line.h"
#include "app/filter/playback/player.h"
#include "gpu/filter/speakers.h"
#include "tests/support/clocked_speaker.h"
#include "tests/support/fixtures.h"
#include "tests/support/sounds.h"
#include "tests/support/system.h"

using namespace ks;
using namespace ks::test;
using app::AudioLine;
using app::Player;

namespace {

constexpr int kRate = 48000;
constexpr std::int64_t kTenth = kRate / 10;

Tape& tape() {
  return Tape::get();
}

bool soon(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, 60'000);
}

/// Lets so many frames leave the speaker. Its clock stands still while the sound is being rendered.
void play(AudioLine& line, std::int64_t frames) {
  for (const std::int64_t until = tape().now() + frames; tape().now() < until; line.feed()) {
    while (!line.ready()) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

/// Waits until the last 20 ms have that peak.
bool reaches(double peak) {
  return soon(
      [&] { return std::abs(peakOf(tape().channel(0, tape().now() - kTenth / 5)) - peak) <= 0.01 * peak; });
}

/// Where `samples` start within `recording`; -1 if nowhere.
std::int64_t find(std::span<const float> recording, std::span<const float> samples) {
  const auto near = [](float a, float b) { return std::abs(a - b) < 1e-5; };
  const auto found = std::search(recording.begin(), recording.end(), samples.begin(), samples.end(), near);
  return found == recording.end() ? -1 : found - recording.begin();
}

}  // namespace

class TestPlayer : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void init() { tape().reset({kRate, 2}); }

  void aStreamedFileArrivesSampleForSampleAndThePlayheadFollows() {
    const filter::Signal whole = noise(kRate, 2, kRate);
    app::Reading reading{writeWav(folder_, "noise.wav", whole)};
    AudioLine line(tape().output(), std::make_shared<const filter::Signal>(app::readAudio(reading, {0, 0})));
    line.steer({.playing = true});
    std::vector<std::int64_t> starts;  // where the signal would have begun, going by the playhead
    for (int tenth = 0; tenth < 9; ++tenth) {
      play(line, kTenth);
      starts.push_back(tape().now() - line.heard().frame);
    }
    QVERIFY(!line.heard().ended);
    play(line, 2 * kTenth);
    QVERIFY(line.heard().ended);

    const std::int64_t start = find(tape().channel(0), whole.channels[0]);
    QVERIFY(start >= 0);
    QCOMPARE(find(tape().channel(1), whole.channels[1]), start);
    for (const std::int64_t each : starts)
      KS_VERIFY_NEAR(static_cast<double>(each - start), 0, kRate / 400.0);
  }

  void whatFfmpegDecodedIsPlayedToo() {
    if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) QSKIP("ffmpeg is not installed");
    const QString path = folder_.filePath("noise.m4a");
    QCOMPARE(QProcess::execute(
                 "ffmpeg", {"-v", "error", "-i", writeWav(folder_, "plain.wav", noise(kRate, 2, kRate / 2)),
                            "-af", "volume=0.3", path}),
             0);
    app::Reading reading{path};
    const filter::Signal whole = app::readAudio(reading);
    QVERIFY(peakOf(whole.channels[1]) > 0.01);
    for (const filter::Signal& signal : {whole, app::readAudio(reading, {0, 0})}) {
      tape().reset({kRate, 2});
      AudioLine line(tape().output(), std::make_shared<const filter::Signal>(signal));
      line.steer({.playing = true});
      play(line, 8 * kTenth);
      QVERIFY(line.heard().ended && find(tape().channel(1), whole.channels[1]) >= 0);
    }
  }

  void theEndStopsAndRewinds() {
    Player player;
    const QSignalSpy moves(&player, &Player::moved);
    player.setSignal(tone(kRate, 1, 0.5));
    player.play();
    QVERIFY(soon([&] { return !player.playing(); }));
    QCOMPARE(player.position(), 0);
    QVERIFY(
        std::ranges::any_of(moves, [](const QVariantList& move) { return move[0].toLongLong() > kTenth; }));
  }

  void aGainIsHeardWithinTheBufferAndAFade_data() {
    QTest::addColumn<int>("fraction");
    for (const int fraction : {1, 3, 12}) QTest::addRow("1/%d", fraction) << fraction;
  }
  void aGainIsHeardWithinTheBufferAndAFade() {
    QFETCH(const int, fraction);
    AudioLine line(tape().output(), tone(kRate, 2, 12));
    filter::Cue cue{.playing = true, .bank = {.fraction = fraction}, .from = 50 * kTenth};
    line.steer(cue);
    play(line, 2 * kTenth);

    const std::int64_t asked = tape().now();
    cue.gains = allAt(-20);  // from about 250 Hz up, and for the longest band
    std::fill_n(cue.gains.bands.begin() + 1, 3 * fraction, filter::Gain());
    line.steer(cue);
    play(line, 2 * kTenth);
    const std::vector<float> after = tape().channel(0, asked);
    const auto delay = after.rend() - std::find_if(after.rbegin(), after.rend(),
                                                   [](float sample) { return sample > 0.055; });
    KS_VERIFY_NEAR(1e3 * static_cast<double>(delay) / kRate, 61, 3);
    KS_VERIFY_NEAR(peakOf(std::span(after).last(kTenth)), kToneLevel / 10, 1e-3);
    KS_VERIFY_NEAR(worstClick(tape().channel(0)), 0, kFaintestClick);
  }

  // The threads run freely here. However late the rendering is, the sound may only fade.
  void theTransportNeverClicks() {
    const auto signal = tone(kRate, 1, 600);
    const auto other = tone(kRate, 2, 200);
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
      QVERIFY2(reaches(peak), qPrintable(QString("step %1 was not heard").arg(number++)));
      KS_VERIFY_NEAR(worstClick(tape().channel(0)), 0, kFaintestClick);
    }
  }

  void closingFadesOutOnABusyMachineToo() {
    {
      Player player;
      player.setSignal(tone(kRate, 1, 600));
      player.seek(kRate);
      player.play();
      QVERIFY(reaches(kToneLevel));
      tape().delayPolls(200);
    }
    KS_VERIFY_NEAR(worstClick(tape().channel(0)), 0, kFaintestClick);
  }

  void aLineThatIsCutOffDoesClick() {
    {
      AudioLine line(tape().output(), tone(kRate, 1, 1));
      line.steer({.playing = true});
      play(line, kTenth);
    }
    QVERIFY(worstClick(tape().channel(0)) > 10 * kFaintestClick);
  }

  void aLoopComesRoundToTheFrame() {
    const auto signal = std::make_shared<const filter::Signal>(noise(kRate, 1, kRate));
    const filter::Range loop{10'007, 7001};
    AudioLine line(tape().output(), signal);
    line.steer({.playing = true, .loop = loop});
    play(line, loop.first + 4 * loop.count);
    QVERIFY(line.heard().frame >= loop.first && line.heard().frame <= loop.end());

    const auto start = std::span(signal->channels[0]).subspan(loop.first, 6000);
    const std::vector<float> heard = tape().channel(1);
    const std::int64_t first = find(heard, start);
    QVERIFY(first >= 0);
    for (const std::int64_t round : {1, 2})
      QCOMPARE(find(std::span(heard).subspan(first + round * loop.count), start), 0);
  }

  void anyRateAndChannelCountPlaysAtItsPitch_data() {
    QTest::addColumn<int>("rate");
    QTest::addColumn<int>("channels");
    for (const auto& [rate, channels] : {std::pair(4001, 1), {kRate, 6}, {768'000, 2}, {7000, 40}})
      QTest::addRow("%d Hz, %d", rate, channels) << rate << channels;
  }
  void anyRateAndChannelCountPlaysAtItsPitch() {
    QFETCH(const int, rate);
    QFETCH(const int, channels);
    AudioLine line(tape().output(), tone(rate, channels, 3));
    line.steer({.playing = true, .from = rate});
    play(line, 4 * kTenth);
    const std::vector<float> heard = tape().channel(1, 2 * kTenth);
    KS_VERIFY_NEAR(peakOf(heard), kToneLevel, 0.005);
    KS_VERIFY_NEAR(worstClick(heard), 0, 3e-4);  // a pitch 2% off gives 3.4e-4
  }

  void eachChannelGoesToItsOwnLoudspeaker_data() {
    using namespace filter;
    QTest::addColumn<std::uint32_t>("layout");
    QTest::addColumn<QString>("sides");  // where each channel is heard on two loudspeakers
    constexpr std::uint32_t kPair = kFrontLeft | kFrontRight;
    QTest::newRow("2.1") << (kPair | kLowFrequency) << "LRB";
    QTest::newRow("3.1") << (kPair | kFrontCentre | kLowFrequency) << "LRBB";
    QTest::newRow("4.0") << (kPair | kFrontCentre | kBackCentre) << "LRBB";
    QTest::newRow("5.0") << (kPair | kFrontCentre | kSideLeft | kSideRight) << "LRBLR";
    QTest::newRow("7.1") << usualLayout(8) << "LRBBLRLR";
  }
  void eachChannelGoesToItsOwnLoudspeaker() {
    QFETCH(const std::uint32_t, layout);
    QFETCH(const QString, sides);
    const auto channels = static_cast<int>(sides.size());
    for (int loud = 0; loud < channels; ++loud) {
      filter::Signal signal = *tone(kRate, channels, 0.3);
      signal.layout = layout;
      for (int other = 0; other < channels; ++other) {
        if (other != loud) std::ranges::fill(signal.channels[other], 0.0F);
      }
      for (const int loudspeakers : {2, 8}) {
        tape().reset({kRate, loudspeakers});
        AudioLine line(tape().output(), std::make_shared<const filter::Signal>(signal));
        line.steer({.playing = true});
        play(line, kTenth);
        QCOMPARE(tape().opened().layout, loudspeakers == 2 ? 0 : layout);
        for (int index = 0; index < tape().opened().channels; ++index) {
          const bool wanted = loudspeakers == 2 ? sides[loud] != "RL"[index] : index == loud;
          QCOMPARE(peakOf(tape().channel(index)) > 0.01, wanted);
        }
      }
    }
  }

  void aFileThatGoesPausesWithAMessage() {
    KS_SKIP_ON_WINDOWS("an open file cannot be removed there");
    app::Reading reading{writeWav(folder_, "going.wav", *tone(8000, 1, 600))};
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
};

KS_GUILESS_SUITE(TestPlayer)
#include "test_player.moc"
