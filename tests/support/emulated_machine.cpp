#include "tests/support/emulated_machine.h"

#include <ucontext.h>

#include <array>
#include <stdexcept>

namespace ks::test {

struct EmulatedTeam::Lanes {
  static constexpr int kMost = 64;

  struct Fibre {
    ucontext_t context;
    bool done;
    std::array<char, std::size_t{1} << 16> stack;
  };

  int count;
  int running;
  const std::function<void(const EmulatedTeam&)>* body;
  ucontext_t scheduler;
  std::array<Fibre, kMost> fibres;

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
    all.fibres[lane].done = true;
  }

  void start(Fibre& fibre) {
    getcontext(&fibre.context);
    fibre.context.uc_stack = {.ss_sp = fibre.stack.data(), .ss_flags = 0, .ss_size = fibre.stack.size()};
    fibre.context.uc_link = &scheduler;
    fibre.done = false;
    makecontext(&fibre.context, enter, 0);
  }

  /// Returns true if the lane has ended.
  bool resume(int lane) {
    running = lane;
    swapcontext(&scheduler, &fibres[lane].context);
    return fibres[running].done;
  }
};

void EmulatedTeam::run(int lanes, bool lowestFirst, const std::function<void(const EmulatedTeam&)>& body) {
  Lanes& all = Lanes::get();
  all.count = lanes;
  all.body = &body;
  for (int lane = 0; lane < lanes; ++lane) all.start(all.fibres.at(lane));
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
  swapcontext(&all_.fibres[lane_].context, &all_.scheduler);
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
