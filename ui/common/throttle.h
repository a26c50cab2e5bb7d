#pragma once

#include <QTimer>
#include <chrono>
#include <functional>
#include <vector>

namespace ks::ui {

/// Runs an action at once, but then at most once in each interval. The last request is never lost.
///
/// A run on the CPU pays for whatever the window paints. While there is one, the window is *thrifty*, and
/// throttles take their longer interval.
class Throttle {
 public:
  using Interval = std::chrono::milliseconds;

  Throttle(Interval usual, Interval whenThrifty, std::function<void()> action)
      : action_(std::move(action)), usual_(usual), whenThrifty_(whenThrifty) {
    rest_.setSingleShot(true);
    rest_.callOnTimeout([this] {
      if (wanted_) request();
    });
    all.push_back(this);
  }

  ~Throttle() { std::erase(all, this); }

  /// Runs every action that is waiting for its turn.
  static void flushAll() {
    // NOLINTNEXTLINE(modernize-loop-convert): an action may make or end a throttle
    for (std::size_t index = 0; index < all.size(); ++index)
      if (all[index]->wanted_) all[index]->runNow();
  }

  static bool thrifty() { return thriftyNow; }
  static void setThrifty(bool thrifty) { thriftyNow = thrifty; }

  void setThriftyInterval(Interval interval) { whenThrifty_ = interval; }

  void request() {
    wanted_ = rest_.isActive() && (thrifty() || rest_.intervalAsDuration() <= usual_);
    if (!wanted_) runNow();
  }

  void runNow() {
    wanted_ = false;
    rest_.start(thrifty() ? whenThrifty_ : usual_);
    action_();
  }

 private:
  static inline bool thriftyNow = false;
  static inline std::vector<Throttle*> all;

  std::function<void()> action_;
  Interval usual_;
  Interval whenThrifty_;
  QTimer rest_;
  bool wanted_ = false;
};

}  // namespace ks::ui
