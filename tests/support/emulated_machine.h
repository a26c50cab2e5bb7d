#pragma once

#include <cstring>
#include <functional>
#include <memory>

#include "gpu/runtime/host_machine.h"

namespace ks::test {

/// A team whose lanes take turns on one thread, each running until its next `sync`. A kernel that lacks a
/// `sync` then reads stale values every time, where a card would do so now and then.
class EmulatedTeam {
 public:
  struct Lanes;

  /// Calls `body` on each lane, lowest or highest first. Throws if the lanes do not all sync equally often.
  static void run(int lanes, bool lowestFirst, const std::function<void(const EmulatedTeam&)>& body);

  int lane() const { return lane_; }
  int lanes() const;
  void sync() const;
  unsigned ballot(bool yes) const;

  template <class T>
  T shuffle(T value, int from) const {
    return static_cast<T>(exchange(value)[from]);
  }

 private:
  EmulatedTeam(Lanes& all, int lane) : all_(all), lane_(lane) {}

  /// The value of every lane.
  std::span<const std::int64_t> exchange(std::int64_t value) const;

  Lanes& all_;
  int lane_;
  mutable int exchanges_ = 0;
};

/// Runs team kernels with as many lanes as a card does, so that it gives the same results to the bit.
class EmulatedMachine : public HostMachine {
 public:
  using HostMachine::HostMachine;

  template <class Kernel>
  static void runWarps(const Work& /*work*/, int tasks, const Kernel& kernel) {
    run(kWarpSize, tasks, kernel);
  }

  /// A block's results do not depend on its size.
  template <class Kernel>
  static void runBlocks(const Work& /*work*/, int tasks, const Kernel& kernel) {
    run(kWarpSize + 8, tasks, kernel);
  }

 private:
  template <class Kernel>
  static void run(int lanes, int tasks, const Kernel& kernel) {
    typename Kernel::Scratch scratch;
    for (int task = 0; task < tasks; ++task) {
      std::memset(static_cast<void*>(&scratch), 0xA5, sizeof scratch);
      EmulatedTeam::run(lanes, task % 2 == 0, [&](const EmulatedTeam& team) { kernel(team, task, scratch); });
    }
  }
};

}  // namespace ks::test
