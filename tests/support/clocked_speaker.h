// A Speaker for tests, which the linker takes before the library's. Its clock is its own: a few milliseconds
// pass each time that it is polled, and none between, so a busy machine cannot make it run dry.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "app/filter/playback/speaker.h"

namespace ks::test {

/// All that the speakers have been sent since `reset`. Any thread may use it.
class Tape {
 public:
  static constexpr int kPollsASecond = 125;

  static Tape& get();

  /// `output` is the device's own format.
  void reset(const app::Speaker::Format& output);

  app::Speaker::Format output() const;
  app::Speaker::Format opened() const;  ///< that of the latest speaker

  /// How many frames have left the device.
  std::int64_t now() const;
  /// Those frames of one channel, from `first` on.
  std::vector<float> channel(int index, std::int64_t first = 0) const;

  /// Holds each poll up for so long, as a busy machine would, until the next `reset`.
  void delayPolls(int milliseconds) { delayMs_ = milliseconds; }

 private:
  friend class ClockedSpeaker;

  mutable std::mutex mutex_;
  app::Speaker::Format output_;
  app::Speaker::Format opened_;
  std::vector<float> samples_;
  std::int64_t played_ = 0;
  std::atomic<int> delayMs_ = 0;
};

}  // namespace ks::test
