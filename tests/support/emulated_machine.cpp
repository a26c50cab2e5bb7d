#include "tests/support/emulated_machine.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <ucontext.h>
#endif

#include <array>
#include <stdexcept>

namespace ks::test {
namespace {

constexpr std::size_t kStackBytes = 1 << 16;

/// A call stack that can be left and taken up again. One that was never started is the thread's own.
#ifdef _WIN32
class Fibre {
 public:
  void start(void (*body)(), Fibre& afterwards) {
    body_ = body;
    afterwards_ = &afterwards;
    if (handle_ != nullptr) DeleteFiber(handle_);
    const auto enter = [](void* self) {
      Fibre& fibre = *static_cast<Fibre*>(self);
      fibre.body_();
      fibre.yieldTo(*fibre.afterwards_);
    };
    handle_ = CreateFiberEx(0, kStackBytes, 0, enter, this);
  }

  void yieldTo(Fibre& next) {
    if (handle_ == nullptr) handle_ = ConvertThreadToFiber(nullptr);
    SwitchToFiber(next.handle_);
  }

 private:
  void* handle_ = nullptr;
  void (*body_)() = nullptr;
  Fibre* afterwards_ = nullptr;
};
#else
class Fibre {
 public:
  void start(void (*body)(), Fibre& afterwards) {
    getcontext(&context_);
    context_.uc_stack = {.ss_sp = stack_.data(), .ss_flags = 0, .ss_size = stack_.size()};
    context_.uc_link = &afterwards.context_;
    makecontext(&context_, body, 0);
  }

  void yieldTo(Fibre& next) { swapcontext(&context_, &next.context_); }

 private:
  ucontext_t context_{};
  std::array<char, kStackBytes> stack_{};
};
#endif

}  // namespace

struct EmulatedTeam::Lanes {
  static constexpr int kMost = 64;

  int count;
  int running;
  const std::function<void(const EmulatedTeam&)>* body;
  Fibre scheduler;
  std::array<Fibre, kMost> fibres;
  std::array<bool, kMost> done;

  /// Two sets, used in turn: no lane can be more than one exchange ahead of another.
  std::array<std::array<std::int64_t, kMost>, 2> values;

  static Lanes& get() {
    static Lanes lanes;
    return lanes;
  }

  static void enter() {
    Lanes& all = get();
    const int lane = all.running;
    (*all.body)(EmulatedTeam(all, lane));
    all.done[lane] = true;
  }

  /// Returns true if the lane has ended.
  bool resume(int lane) {
    running = lane;
    scheduler.yieldTo(fibres[lane]);
    return done[running];
  }
};

void EmulatedTeam::run(int lanes, bool lowestFirst, const std::function<void(const EmulatedTeam&)>& body) {
  Lanes& all = Lanes::get();
  all.count = lanes;
  all.body = &body;
  all.done = {};
  for (int lane = 0; lane < lanes; ++lane) all.fibres.at(lane).start(Lanes::enter, all.scheduler);
  int done = 0;
  while (done == 0) {
    for (int turn = 0; turn < lanes; ++turn)
      done += all.resume(lowestFirst ? turn : lanes - 1 - turn) ? 1 : 0;
  }
  if (done != lanes) throw std::logic_error("some lanes ended while others waited for them");
}

int EmulatedTeam::lanes() const {
  return all_.count;
}

void EmulatedTeam::sync() const {
  all_.fibres[lane_].yieldTo(all_.scheduler);
}

std::span<const std::int64_t> EmulatedTeam::exchange(std::int64_t value) const {
  auto& values = all_.values[exchanges_++ % 2];
  values[lane_] = value;
  sync();
  return values;
}

unsigned EmulatedTeam::ballot(bool yes) const {
  const std::span<const std::int64_t> votes = exchange(yes ? 1 : 0);
  unsigned mask = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) mask |= static_cast<unsigned>(votes[lane]) << lane;
  return mask;
}

}  // namespace ks::test
