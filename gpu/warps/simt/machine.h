#pragma once

#include "gpu/warps/model.h"
#include "gpu/warps/simt/access_counter.h"
#include "gpu/warps/simt/race_check.h"
#include "gpu/warps/simt/tracer.h"

namespace ks::warps {

/// A fault has ended the launch.
struct Halted : std::exception {};

/// What the warps of one launch share: the memory, and those who observe it.
struct Machine {
  Machine(const Program& linked, const Launch& launched, const std::set<int>& watched);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Carries out a load, a store or an atomic, and shows it to the observers. `warp` is the moment of lane 0.
  /// Returns whether other threads can see the memory.
  bool access(int pc, Registers registers, Mask lanes, const Moment& warp);

  /// Carries out `printf`.
  void print(const Instruction& instruction, Registers registers, Mask lanes, const Moment& warp);

  /// Notes a failed assertion. Throws Halted.
  [[noreturn]] void trap(const Instruction& instruction, Registers registers, Mask lanes, const Moment& warp);

  const Program& program;
  const Launch& launch;
  Budget budget;
  std::stop_token stop;

  Memory memory;
  Ordering ordering;
  FaultLog faults;
  RaceCheck races;
  AccessCounter counter;
  std::optional<Tracer> tracer;

  std::vector<Counts> counts;  ///< by instruction
  std::string printed;
  std::int64_t work = 0;  ///< in instructions, against the budget
  std::int64_t registerBytes = 0;

 private:
  std::optional<std::string> textAt(std::uint64_t address, int thread);

  Request request_;
};

}  // namespace ks::warps
