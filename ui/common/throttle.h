#pragma once

#include <QTimer>
#include <chrono>
#include <functional>

namespace ks::ui {

/// Runs an action at once, but then at most once in each interval. The last request is never lost.
///
/// On the CPU engines, whatever the window spends on painting is taken from the run that it shows.
class Throttle {
 public:
  Throttle(std::chrono::milliseconds interval, std::function<void()> action) : action_(std::move(action)) {
    rest_.setSingleShot(true);
    rest_.setInterval(interval);
    rest_.callOnTimeout([this] {
      if (wanted_) request();
    });
  }

  void request() {
    wanted_ = rest_.isActive();
    if (wanted_) return;
    rest_.start();
    action_();
  }

 private:
  std::function<void()> action_;
  QTimer rest_;
  bool wanted_ = false;
};

}  // namespace ks::ui
