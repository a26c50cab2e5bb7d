#pragma once

#include "gpu/warps/simt/call_stack.h"

namespace ks::warps {

/// Runs one warp. A branch may split it into paths. The path at the earliest instruction goes first, and
/// paths that meet become one, so the lanes reconverge where a card's do. A path that has to wait lets the
/// others run.
class Warp {
 public:
  enum class State { Runnable, AtBarrier, Done };

  Warp(Machine& machine, int index) : machine_(machine), stack_(machine, index), index_(index) {}

  void begin(int block);

  /// Until it is done, waits at a barrier, or has polled memory for a while. Throws Halted, Refusal or
  /// Cancelled.
  State run();

  Mask threads() const;  ///< the lanes that have one
  Mask alive() const { return alive_; }
  Moment moment(int lane = 0) const { return {block_, index_ * kLanes + lane, steps_}; }

  /// Those of a warp that waits at a barrier.
  const std::vector<Path>& paths() { return stack_.top().paths; }
  Registers registers() { return stack_.top().registers(); }
  void passBarrier(Mask absentWarps);

 private:
  std::optional<Path> nextPath();
  void follow(Path path, int limit);
  bool steer(const Instruction& instruction, Path& path, Mask active);
  void split(const Instruction& instruction, const Path& path);
  bool turnLoop(const Instruction& latch, Path& path);
  bool meet(const Instruction& instruction, Path& path);
  void checkBudget(int pc, Mask lanes);
  [[noreturn]] void giveUp(int pc, Mask lanes, const std::string& why);
  void count(int pc, Mask active, int activeLanes, Mask taken = 0);

  Machine& machine_;
  CallStack stack_;
  int index_;
  int block_ = 0;
  Mask alive_ = 0;
  bool traced_ = false;
  std::int64_t steps_ = 0;
  std::int64_t stepsAtTurn_ = -1;  ///< of the latest loop
  std::int64_t charged_ = 0;       ///< of the steps, those that are in the machine's work
  bool nearEnd_ = false;           ///< of the budget
  int outermostLatch_ = -1;        ///< of those passed since

  // A loop that waits for another thread must let that thread run.
  int polls_ = 0;
  bool locking_ = false;
  bool sliceOver_ = false;
};

}  // namespace ks::warps
