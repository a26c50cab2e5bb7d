// The convolver and the tape, driven by hand: no threads, no clock and no audio system.

#include "app/lessons/lesson.h"
#include "gpu/filter/playback.h"
#include "gpu/runtime/random.h"
#include "tests/support/fixtures.h"
#include "tests/support/sounds.h"

using namespace ks;
using namespace ks::filter;
using namespace ks::test;

namespace {

/// A stereo playback, and the left channel of all that it has played.
struct Deck {
  explicit Deck(std::shared_ptr<const Signal> signal) : playback(std::move(signal), 2) {}

  /// Returns what was played this time.
  std::vector<float> play(std::int64_t frames, bool working = true) {
    playback.steer(cue);
    const std::int64_t first = std::ssize(heard);
    for (std::int64_t done = 0; done < frames; done += 100) {
      while (working && playback.work()) continue;
      std::vector<float> block(2 * std::min<std::int64_t>(100, frames - done));
      place = playback.take(block);
      for (const float sample : channelOf(block, 0)) heard.push_back(sample);
    }
    return {heard.begin() + first, heard.end()};
  }

  void seek(std::int64_t frame) {
    cue.from = frame;
    ++cue.seeks;
  }

  Playback playback;
  Cue cue{.playing = true};
  Playback::Place place;
  std::vector<float> heard;
};

std::span<const float> part(const Signal& signal, Range range) {
  return std::span(signal.channels[0]).subspan(range.first, range.count);
}

/// Noise that counts how often it is not read in order, and can call back while it is read.
struct Watched {
  struct Reader final : FrameReader {
    explicit Reader(Watched& owner) : watched(owner) {}
    void read(Range range, float* rows, std::int64_t) override {
      if (range.first != std::exchange(next, range.end())) ++watched.jumps;
      std::ranges::copy(part(watched.whole, range), rows);
      if (watched.onRead) watched.onRead();
    }
    Watched& watched;
    std::int64_t next = 0;
  };

  Signal whole = noise(48000, 1, 400'000);
  std::shared_ptr<const Signal> signal = std::make_shared<const Signal>(Signal{
      "watched", 48000, {{}}, Stream{whole.frames(), [this] { return std::make_unique<Reader>(*this); }}});
  int jumps = 0;
  std::function<void()> onRead;
};

}  // namespace

class TestPlayback : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theConvolverMatchesTheDefinition_data() {
    QTest::addColumn<int>("half");
    for (const int half : {0, 1, 255, 256, 257, 3000}) QTest::addRow("%d", half) << half;
  }
  void theConvolverMatchesTheDefinition() {
    QFETCH(const int, half);
    const Signal signal = noise(2000, 3, 1500);  // in blocks of 256
    Random random(half);
    std::vector<double> taps(2 * half + 1);
    for (double& tap : taps) tap = random.normal() / std::sqrt(4.0 * half + 2);
    Convolver convolver(signal, 3, 0);
    convolver.setFilter(taps);
    for (const Range range : {Range{700, 300}, Range{-300, 500}, Range{1400, 400}}) {
      std::vector<float> actual(3 * range.count);
      convolver.render(range, actual.data());
      std::vector<float> expected;
      for (std::int64_t frame = range.first; frame < range.end(); ++frame) {
        for (const std::vector<float>& channel : signal.channels) {
          const Range reach = Range{frame - half, 2 * half + 1}.overlap({0, signal.frames()});
          double sum = 0;
          for (std::int64_t at = reach.first; at < reach.end(); ++at)
            sum += taps[frame - at + half] * channel[at];
          expected.push_back(static_cast<float>(sum));
        }
      }
      KS_VERIFY_NEAR(largestDifference(actual, expected), 0, 2e-6);
    }
  }

  void everyChannelIsHeardOnItsSideAndNothingClips() {
    const auto sides = [](const std::vector<float>& frame) {
      Signal signal{"", 48000};
      for (const float sample : frame) signal.channels.push_back({sample});
      std::vector<float> stereo(2);
      Convolver(signal, 2, 0).render({0, 1}, stereo.data());
      return stereo;
    };
    KS_VERIFY_NEAR(largestDifference(sides({0.5}), std::vector{0.5F, 0.5F}), 0, 1e-6);
    KS_VERIFY_NEAR(sides({0, 0, 1, 0, 0, 0})[0], sides({0, 0, 1, 0, 0, 0})[1], 1e-6);
    KS_VERIFY_NEAR(sides({0, 0, 0, 0, 1, 0})[1], 0, 1e-6);
    for (const int channels : {3, 4, 5, 6, 7, 8, 9, 64}) {
      KS_VERIFY_NEAR(largestDifference(sides(std::vector<float>(channels, 1)), std::vector{1.0F, 1.0F}), 0,
                     1e-5);
      for (int channel = 0; channel < channels; ++channel) {
        std::vector<float> frame(channels);
        frame[channel] = 1;
        QVERIFY(peakOf(sides(frame)) > 0.02);
      }
    }
  }

  void aFlatMixPlaysEveryFrameAndEnds() {
    const auto signal = std::make_shared<const Signal>(noise(48000, 2, 150'000));
    Deck deck(signal);
    deck.play(deck.playback.fadeFrames());
    const std::vector<float> heard = deck.play(150'000);
    KS_VERIFY_NEAR(largestDifference(heard, signal->channels[0]), 0, 5e-6);
    QCOMPARE(deck.place.frame, 150'000);
    QVERIFY(!deck.place.ended);
    deck.play(1000);
    QVERIFY(deck.place.ended);
  }

  void aNewGainIsInFullEffectAfterOneFadeAndReadsNothingAgain() {
    Watched watched;
    Deck deck(watched.signal);
    deck.cue.bank.fraction = 3;
    deck.play(100'000);
    deck.cue.gains = allAt(-20);
    deck.play(deck.playback.fadeFrames());
    const Range next{deck.place.frame, 20'000};
    std::vector<float> louder = deck.play(next.count);
    for (float& sample : louder) sample *= 10;
    KS_VERIFY_NEAR(largestDifference(louder, part(watched.whole, next)), 0, 1e-5);
    QCOMPARE(deck.place.frame, 120'000);

    deck.cue.original = true;
    deck.play(deck.playback.fadeFrames());
    const Range last{deck.place.frame, 5000};
    const std::vector<float> heard = deck.play(last.count);
    KS_VERIFY_NEAR(largestDifference(heard, part(watched.whole, last)), 0, 2e-6);
    QCOMPARE(watched.jumps, 0);
  }

  void aChangeStaysInStepThoughTheTapePlaysOnMeanwhile() {
    Watched watched;
    Deck deck(watched.signal);
    deck.play(5000);
    deck.cue.bank.fraction = 12;  // reaches further, so it must read
    watched.onRead = [&deck] { deck.play(700, false); };
    const std::int64_t before = std::ssize(deck.heard);
    deck.playback.steer(deck.cue);
    while (deck.playback.work()) continue;
    watched.onRead = {};
    QVERIFY(std::ssize(deck.heard) > before + 5000);
    deck.play(5000);
    const auto heard = std::span(deck.heard).subspan(deck.playback.fadeFrames());
    KS_VERIFY_NEAR(largestDifference(heard, part(watched.whole, {0, std::ssize(heard)})), 0, 5e-6);
  }

  void aLoopRepeatsItsRangeExactly() {
    const auto signal = std::make_shared<const Signal>(noise(48000, 1, 50'000));
    Deck deck(signal);
    const Range loop{20'011, 7001};
    const Range plain{loop.first, loop.count - deck.playback.fadeFrames()};
    deck.cue.loop = loop;
    deck.seek(loop.first);
    deck.play(deck.playback.fadeFrames());
    for (int round = 0; round < 20; ++round) {
      const std::vector<float> heard = deck.play(plain.count);
      KS_VERIFY_NEAR(largestDifference(heard, part(*signal, plain)), 0, 5e-6);
      deck.play(deck.playback.fadeFrames());
      QCOMPARE(deck.place.frame, loop.end());
    }
  }

  void aPauseKeepsItsPlaceAndASeekWaitsForPlay() {
    Deck deck(tone(48000, 1, 3));
    deck.play(10'000);
    deck.cue.playing = false;
    deck.play(deck.playback.fadeFrames());
    QCOMPARE(peakOf(deck.play(5000)), 0);
    QCOMPARE(deck.place.frame, 10'000);
    deck.seek(90'000);
    deck.cue.playing = true;
    QCOMPARE(peakOf(deck.play(5000, false)), 0);
    deck.play(deck.playback.fadeFrames() + 300);
    QCOMPARE(deck.place.frame, 90'300);
  }

  void nothingClicksWhateverIsDoneAndHoweverLateTheWorkerIs() {
    Deck deck(tone(48000, 2, 60));
    Random random(1);
    deck.seek(100'000);
    std::int64_t starved = 0;
    for (int action = 0; action < 300; ++action) {
      const int kind = random.below(8);
      if (kind == 0) deck.cue.gains.bands.assign(10, {-40 * random.uniform()});
      if (kind == 1) deck.cue.original = !deck.cue.original;
      if (kind == 2) deck.seek(100'000 + random.below(500'000));
      if (kind == 3) deck.cue.loop = Range{100'000 + random.below(500'000), 600 + random.below(4000)};
      if (kind == 4) deck.cue.loop.reset();
      if (kind == 5) deck.cue.playing = random.below(3) > 0;
      if (kind == 6) deck.cue.bank.fraction = 1 + random.below(2);
      if (kind == 7 && deck.cue.playing && random.below(4) == 0) {
        deck.play(120'000, false);
        starved += deck.place.silent ? 1 : 0;
      }
      deck.play(random.below(2) == 0 ? random.below(400) : random.below(6000), random.below(5) > 0);
    }
    QVERIFY(starved > 0 && peakOf(deck.heard) > 0.49);
    KS_VERIFY_NEAR(worstClick(deck.heard), 0, kFaintestClick);
    deck.heard.insert(deck.heard.end(), {0, 0, 0.01F});
    QVERIFY(worstClick(deck.heard) > kFaintestClick);
  }
};

KS_GUILESS_SUITE(TestPlayback)
#include "test_playback.moc"
