#pragma once

#include <chrono>

namespace ks {

/// Wall time since construction, less the time spent paused.
class Stopwatch {
 public:
  double seconds() const {
    return banked_ + (running_ ? std::chrono::duration<double>(Clock::now() - since_).count() : 0);
  }

  void pause() {
    banked_ = seconds();
    running_ = false;
  }

  void resume() {
    if (running_) return;
    since_ = Clock::now();
    running_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point since_ = Clock::now();
  double banked_ = 0;
  bool running_ = true;
};

}  // namespace ks
