#include "app/cli/interrupt.h"

#include <QTimer>
#include <atomic>
#include <chrono>
#include <csignal>

namespace ks::app {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A signal's handler may touch nothing but atomics that need no lock.
std::atomic<int> caught = 0;
std::atomic<Clock::time_point> caughtAt = Clock::time_point::max();
static_assert(decltype(caught)::is_always_lock_free && decltype(caughtAt)::is_always_lock_free);

void noteSignal(int signal) {
  constexpr auto kEcho = 100ms;  // `timeout` sends one interrupt twice: to us, and to our process group
  const Clock::time_point now = Clock::now();
  if (int none = 0; caught.compare_exchange_strong(none, signal)) {
    caughtAt = now;
  } else if (now - kEcho > caughtAt.load()) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void catchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, noteSignal);
}

int interruptSignal() {
  return caught;
}

void onInterrupt(QObject* context, const std::function<void()>& stop) {
  auto* poll = new QTimer(context);
  poll->callOnTimeout(context, [poll, stop] {
    if (!interrupted()) return;
    poll->stop();
    stop();
  });
  poll->start(50ms);
}

}  // namespace ks::app
