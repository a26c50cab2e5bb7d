#include "gpu/warps/simt/warp.h"

#include <fmt/format.h>

#include <cfenv>
#include <climits>

#include "gpu/warps/simt/exchange.h"

namespace ks::warps {
namespace {

constexpr int kPollsInSlice = 64;

void callMath(const Instruction& instruction, Registers registers, Mask lanes) {
  const auto isWide = [&](int operand) { return (instruction.mode >> operand & 1) != 0; };
  forLanes(lanes, [&](int lane) {
    std::array<std::uint64_t, 3> arguments{};
    for (int index = 0; index < instruction.math->arguments; ++index) {
      arguments.at(index) = registers.bits(instruction.operands.at(index + 1), isWide(index + 1), lane);
    }
    registers.setBits(instruction.operands[0], isWide(0), lane, instruction.math->call(arguments));
  });
}

const char* nameOfExchange(Op op) {
  return op == Op::Shuffle ? "shuffle" : op == Op::Vote ? "vote" : op == Op::Match ? "match" : "__syncwarp()";
}

}  // namespace

Mask Warp::threads() const {
  const std::int64_t left = machine_.launch.block.count() - std::int64_t{index_} * kLanes;
  return left >= kLanes ? kAllLanes : (Mask{1} << left) - 1;
}

void Warp::begin(int block) {
  block_ = block;
  alive_ = threads();
  traced_ = machine_.tracer && machine_.tracer->follows(block, index_);
  steps_ = charged_ = 0;
  stepsAtTurn_ = -1;
  outermostLatch_ = -1;
  nearEnd_ = false;
  polls_ = 0;
  locking_ = false;
  stack_.begin(block, alive_);
}

Warp::State Warp::run() {
  for (sliceOver_ = false; !sliceOver_;) {
    std::vector<Path>& paths = stack_.top().paths;
    if (paths.empty() && stack_.depth() > 0) {
      stack_.leave();
      continue;
    }
    const std::optional<Path> path = nextPath();
    if (!path) break;
    int limit = INT_MAX;
    for (const Path& other : paths) {
      if (other.pc > path->pc) limit = std::min(limit, other.pc);
    }
    follow(*path, limit);
  }

  bool runnable = sliceOver_;
  for (Path& path : stack_.top().paths) {
    if (path.state != Path::State::Yielded) continue;
    path.state = Path::State::Ready;
    runnable = true;
  }
  return runnable ? State::Runnable : stack_.top().paths.empty() ? State::Done : State::AtBarrier;
}

/// Takes the earliest path that can run, with all others at its instruction. If all wait, and none only for
/// its turn, the earliest exchange goes ahead without those that it waits for.
std::optional<Path> Warp::nextPath() {
  std::vector<Path>& paths = stack_.top().paths;
  if (paths.empty()) return std::nullopt;
  Path next =
      *std::ranges::min_element(paths, {}, [](const Path& path) { return std::pair(path.state, path.pc); });
  if (next.state == Path::State::Yielded || next.state == Path::State::AtBarrier) return std::nullopt;
  std::erase_if(paths, [&](const Path& path) {
    if (path.pc == next.pc) next.lanes |= path.lanes;
    return path.pc == next.pc;
  });
  return next;
}

inline void Warp::count(int pc, Mask active, int activeLanes, Mask taken) {
  Counts& counts = machine_.counts[pc];
  ++counts.instructions;
  counts.activeLanes += activeLanes;
  ++steps_;
  if (traced_) machine_.tracer->step(machine_.program.code[pc], active, taken, alive_);
}

/// Until the path splits, waits, or reaches `limit`, where another is.
void Warp::follow(Path path, int limit) {
  const Registers registers = stack_.top().registers();
  const Instruction* code = machine_.program.code.data();
  const int lanes = std::popcount(path.lanes);
  while (path.pc < limit) {
    const Instruction& instruction = code[path.pc];
    Mask active = path.lanes;
    if (instruction.guard != kNoRegister) {
      active &= registers.predicate(instruction.guard) ^ (instruction.guardNegated ? kAllLanes : 0);
    }
    switch (instruction.op) {
      case Op::Compute:
        instruction.compute(instruction.operands.data(), registers, active);
        break;
      case Op::Rounded:
        std::fesetround(instruction.mode);
        instruction.compute(instruction.operands.data(), registers, active);
        std::fesetround(FE_TONEAREST);
        break;
      case Op::Load:
      case Op::Store:
      case Op::Atomic:
        if (active != 0 && machine_.access(path.pc, registers, active, moment()) && instruction.strong &&
            instruction.op != Op::Store) {
          ++polls_;
          locking_ |= instruction.op == Op::Load || instruction.compares || instruction.swaps;
        }
        break;
      case Op::Branch: {
        ++machine_.counts[path.pc].branches;
        count(path.pc, path.lanes, lanes, active);
        if (active != 0 && active != path.lanes) {
          ++machine_.counts[path.pc].divergentBranches;
          stack_.top().paths.push_back({instruction.target, active});
          stack_.top().paths.push_back({instruction.otherTarget, path.lanes & ~active});
          return;
        }
        path.pc = active != 0 ? instruction.target : instruction.otherTarget;
        continue;
      }
      case Op::Jump:
        path.pc = instruction.target;
        continue;
      case Op::ActiveMask:
        forLanes(active, [&](int lane) { registers.set(instruction.operands[0], lane, active); });
        break;
      case Op::Fence:
        machine_.ordering.fence();
        break;
      case Op::Math:
        callMath(instruction, registers, active);
        break;
      case Op::Print:
        machine_.print(instruction, registers, active, moment());
        break;
      default:
        if (!steer(instruction, path, active)) return;
        continue;
    }
    if (instruction.counted) count(path.pc, active, active == path.lanes ? lanes : std::popcount(active));
    ++path.pc;
  }
  stack_.top().paths.push_back(path);
}

/// Returns whether the whole path goes on. Otherwise what is left of it is back among the frame's.
bool Warp::steer(const Instruction& instruction, Path& path, Mask active) {
  Frame& frame = stack_.top();
  switch (instruction.op) {
    case Op::Latch:
      return turnLoop(instruction, path);
    case Op::Switch:
      split(instruction, path);
      return false;
    case Op::Barrier:
      frame.paths.push_back({path.pc, path.lanes, Path::State::AtBarrier});
      return false;
    case Op::Call:
      count(path.pc, active, std::popcount(active));
      checkBudget(path.pc, active);
      if (stack_.depth() == CallStack::kMaxDepth) {
        giveUp(path.pc, active,
               fmt::format("is {} calls deep, which is the model's limit", CallStack::kMaxDepth));
      }
      stack_.call(path.pc, active);
      return false;
    case Op::Trap:
    case Op::Return:
    case Op::Exit: {
      const Moment before = moment();
      count(path.pc, active, std::popcount(active));
      if (instruction.op == Op::Trap && active != 0)
        machine_.trap(instruction, frame.registers(), active, before);
      if (instruction.op == Op::Return) frame.returned |= active;
      if (instruction.op == Op::Exit) alive_ &= ~active;
      if (active != path.lanes) frame.paths.push_back({path.pc + 1, path.lanes & ~active});
      checkBudget(path.pc, path.lanes);
      return false;
    }
    default:
      return meet(instruction, path);
  }
}

void Warp::split(const Instruction& instruction, const Path& path) {
  Frame& frame = stack_.top();
  const std::vector<int>& targets = machine_.program.switches[instruction.target];
  const auto targetOf = [&](int lane) {
    const std::size_t index = frame.registers().get<std::uint32_t>(instruction.operands[0], lane);
    return targets[std::min(index, targets.size() - 1)];
  };
  const std::size_t first = frame.paths.size();
  for (Mask left = path.lanes; left != 0; left &= ~frame.paths.back().lanes) {
    Path& part = frame.paths.emplace_back(Path{targetOf(std::countr_zero(left))});
    forLanes(left, [&](int lane) { part.lanes |= targetOf(lane) == part.pc ? kLaneBits[lane] : 0; });
  }
  ++machine_.counts[path.pc].branches;
  if (frame.paths.size() > first + 1) ++machine_.counts[path.pc].divergentBranches;
  count(path.pc, path.lanes, std::popcount(path.lanes), frame.paths[first].lanes);
}

bool Warp::turnLoop(const Instruction& latch, Path& path) {
  // Of a loop that never ends and has no effect, the compiler leaves only the jump.
  if (steps_ == stepsAtTurn_) count(path.pc, path.lanes, std::popcount(path.lanes), path.lanes);
  stepsAtTurn_ = steps_;
  if (nearEnd_) outermostLatch_ = std::max(outermostLatch_, path.pc);
  if (steps_ - charged_ >= 1024) checkBudget(path.pc, path.lanes);
  if (polls_ < kPollsInSlice && stack_.top().paths.empty()) {
    path.pc = latch.target;
    return true;
  }
  // Other paths may wait inside the loop, so the limit has to be found again.
  Path::State state = Path::State::Ready;
  if (polls_ >= kPollsInSlice) {
    polls_ = 0;
    if (std::exchange(locking_, false)) {
      state = Path::State::Yielded;
    } else {
      sliceOver_ = true;
    }
  }
  stack_.top().paths.push_back({latch.target, path.lanes, state});
  return false;
}

/// A shuffle, a vote, a match or `__syncwarp` waits for the lanes that its mask names.
bool Warp::meet(const Instruction& instruction, Path& path) {
  Frame& frame = stack_.top();
  const Registers registers = frame.registers();
  const Mask members = membersOf(instruction, registers, path.lanes);
  const Mask missing = members & alive_ & ~path.lanes;
  if (missing != 0 && path.state != Path::State::AtExchange) {
    frame.paths.push_back({path.pc, path.lanes, Path::State::AtExchange});
    return false;
  }
  path.state = Path::State::Ready;

  const auto complain = [&](int lane, const auto& words) {
    machine_.faults.add({Fault::Kind::Barrier, instruction.line, 0, {}, moment(lane)},
                        [&] { return sentence(machine_.faults.who(moment(lane))) + words(); });
  };
  Mask met = path.lanes;
  Mask waiting = 0;
  for (Path& other : frame.paths) {
    if ((other.lanes & missing) == 0) continue;
    // Any `__syncwarp` will do for another.
    if (instruction.op == Op::WarpSync && machine_.program.code[other.pc].op == Op::WarpSync) {
      met |= other.lanes;
      count(other.pc, other.lanes, std::popcount(other.lanes));
      other = {other.pc + 1, other.lanes};
    } else {
      waiting |= other.lanes & missing;
    }
  }
  if (waiting != 0) {
    complain(std::countr_zero(path.lanes), [&] {
      return fmt::format(
          " waits at this {} for lane {}, which its mask names, but which waits somewhere else.",
          nameOfExchange(instruction.op), std::countr_zero(waiting));
    });
  }
  if (const Mask unnamed = path.lanes & ~members; unnamed != 0) {
    complain(std::countr_zero(unnamed), [&] {
      return fmt::format(" takes part in this {}, but the mask does not name its lane.",
                         nameOfExchange(instruction.op));
    });
  }

  for (Mask left = instruction.op == Op::WarpSync ? path.lanes : 0; left != 0;) {
    const Mask first = left & (0 - left);
    const Mask group = (met & membersOf(instruction, registers, first)) | first;
    machine_.ordering.syncWarp(index_, group, alive_);
    left &= ~group;
  }
  if (instruction.op == Op::Vote) vote(instruction, registers, path.lanes);
  if (instruction.op == Op::Match) match(instruction, registers, path.lanes);
  if (instruction.op == Op::Shuffle) {
    Lanes<int> sources;
    if (const auto absence = shuffle(instruction, registers, path.lanes, sources)) {
      complain(absence->lane, [&] {
        return fmt::format(" takes a value from lane {}, which the mask names, but which {}.",
                           absence->wanted,
                           hasLane(threads(), absence->wanted) ? "does not reach this shuffle"
                                                               : "has no thread in a block of this size");
      });
    }
    if (traced_) machine_.tracer->observeShuffle(sources);
  }
  count(path.pc, path.lanes, std::popcount(path.lanes));
  ++path.pc;
  if (met == path.lanes) return true;
  frame.paths.push_back(path);
  return false;
}

void Warp::passBarrier(Mask absentWarps) {
  for (Path& path : stack_.top().paths) {
    ++machine_.counts[path.pc].barriers;
    count(path.pc, path.lanes, std::popcount(path.lanes), absentWarps);
    path = {path.pc + 1, path.lanes};
  }
}

void Warp::checkBudget(int pc, Mask lanes) {
  throwIfStopped(machine_.stop);
  machine_.work += steps_ - std::exchange(charged_, steps_);
  // Inner loops end, so the one to blame is the outermost that still turns. A latch follows its loop.
  nearEnd_ = steps_ > machine_.budget.warp / 2 || machine_.work > machine_.budget.launch / 2;
  if (machine_.program.code[pc].op == Op::Latch) pc = std::max(pc, outermostLatch_);
  if (steps_ > machine_.budget.warp) {
    giveUp(pc, lanes,
           fmt::format("is still running after {} instructions, which is the budget for a warp",
                       fmt::group_digits(machine_.budget.warp)));
  }
  if (machine_.work > machine_.budget.launch) {
    giveUp(pc, lanes,
           fmt::format("is still running when the launch has used its budget of {} instructions",
                       fmt::group_digits(machine_.budget.launch)));
  }
}

void Warp::giveUp(int pc, Mask lanes, const std::string& why) {
  Moment last = moment(std::countr_zero(lanes));
  last.step = std::max<std::int64_t>(last.step - 1, 0);
  machine_.faults.add({Fault::Kind::Endless, machine_.program.code[pc].line, 0, {}, last},
                      [&] { return fmt::format("{} {}.", sentence(machine_.faults.who(last)), why); });
  throw Halted();
}

}  // namespace ks::warps
