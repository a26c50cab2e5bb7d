// How long the sound takes to be rendered again after a fader has moved. The speaker's buffer and the
// cross-fade come on top, and test_player measures those.

#include <fmt/format.h>

#include "gpu/filter/playback.h"
#include "gpu/runtime/stopwatch.h"
#include "tests/bench/bench.h"

namespace ks::bench {

void benchPlayback() {
  constexpr int kMoves = 21;
  const auto signal = std::make_shared<const filter::Signal>(stereoNoise(30));
  fmt::print("From a change of gain until it is ready to be heard: median (range) of {} moves\n", kMoves);
  for (const int fraction : {1, 3, 12}) {
    filter::Playback playback(signal, 2);
    filter::Cue cue{.playing = true, .bank = {.fraction = fraction}, .gains = {{{}}}};
    std::vector<float> second(std::size_t{2} * signal->sampleRate);
    std::vector<double> times;
    playback.steer(cue);
    for (int move = 0; move < kMoves; ++move) {
      while (!playback.ready()) playback.work();
      playback.take(second);
      cue.gains.bands.front().decibels -= 1;  // of the longest band
      const Stopwatch watch;
      playback.steer(cue);
      playback.work();
      times.push_back(1e3 * watch.seconds());
    }
    const Spread time = Spread::of(times);
    fmt::print("{:<13} {:.1f} ms ({:.1f} to {:.1f})\n", cue.bank.name(), time.median, time.low, time.high);
  }
}

}  // namespace ks::bench
