#include "gpu/warps/simt/block.h"

#include <fmt/format.h>

namespace ks::warps {

Block::Block(Machine& machine) : machine_(machine) {
  for (int index = 0; index < machine.launch.warpsInBlock(); ++index) warps_.emplace_back(machine, index);
}

void Block::run(int block) {
  machine_.ordering.beginBlock(block);
  for (Warp& warp : warps_) {
    warp.begin(block);
    runnable_.push_back(&warp);
  }
  while (!runnable_.empty()) {
    machine_.faults.settle();
    while (!runnable_.empty()) {
      std::erase_if(runnable_, [&](Warp* warp) {
        const Warp::State state = warp->run();
        if (state == Warp::State::AtBarrier) waiting_.push_back(warp);
        return state != Warp::State::Runnable;
      });
    }
    if (waiting_.empty()) return;
    std::ranges::sort(waiting_, {}, [](const Warp* warp) { return warp->moment().thread; });
    const bool complete = checkArrivals();
    reduce();
    Lanes<Mask> absent{};
    for (std::size_t index = 0; !complete && index < waiting_.size(); ++index)
      absent.at(index) = absentFrom(waiting_[index]->paths().front().pc);
    for (std::size_t index = 0; index < waiting_.size(); ++index)
      waiting_[index]->passBarrier(absent.at(index));
    machine_.ordering.barrier();
    std::swap(runnable_, waiting_);
  }
}

Mask Block::missingFrom(int pc, Warp& warp) {
  Mask missing = warp.threads();
  for (const Path& path : warp.paths()) missing &= path.pc == pc ? ~path.lanes : kAllLanes;
  return missing;
}

Mask Block::absentFrom(int pc) {
  Mask absent = 0;
  for (std::size_t index = 0; index < warps_.size(); ++index)
    absent |= missingFrom(pc, warps_[index]) != 0 ? kLaneBits.at(index) : 0;
  return absent;
}

/// All threads of a block must be at the same barrier. If they are not, it opens all the same.
bool Block::checkArrivals() {
  Warp& first = *waiting_.front();
  const Path path = first.paths().front();
  std::int64_t arrived = 0;
  std::optional<Moment> absent;
  bool exited = false;
  int otherLine = 0;
  for (Warp& warp : warps_) {
    const Mask missing = missingFrom(path.pc, warp);
    arrived += std::popcount(warp.threads() & ~missing);
    if (missing == 0 || absent) continue;
    absent = warp.moment(std::countr_zero(missing));
    exited = !hasLane(warp.alive(), absent->lane());
    for (const Path& other : warp.paths()) {
      if (hasLane(other.lanes, absent->lane())) otherLine = machine_.program.code[other.pc].line;
    }
  }
  if (!absent) return true;

  const Moment moment = first.moment(std::countr_zero(path.lanes));
  machine_.faults.add(
      {Fault::Kind::Barrier, machine_.program.code[path.pc].line, otherLine, {}, moment}, [&] {
        const std::string instead = exited          ? "leaves the kernel without it"
                                    : otherLine > 0 ? fmt::format("waits at another, on line {}", otherLine)
                                                    : "does not make the call that leads to it";
        return fmt::format("Only {} of a block's {} threads reach this barrier: {} {}.", arrived,
                           machine_.launch.block.count(), machine_.faults.who(*absent), instead);
      });
  return false;
}

/// Answers `__syncthreads_count`, `_and` and `_or`.
void Block::reduce() {
  const auto forReducing = [&](const auto& body) {
    for (Warp* warp : waiting_) {
      for (const Path& path : warp->paths()) {
        const Instruction& barrier = machine_.program.code[path.pc];
        if (static_cast<Reduction>(barrier.mode) != Reduction::None)
          body(barrier, warp->registers(), path.lanes);
      }
    }
  };
  std::uint32_t threads = 0;
  std::uint32_t ayes = 0;
  forReducing([&](const Instruction& barrier, Registers registers, Mask lanes) {
    threads += std::popcount(lanes);
    ayes += std::popcount(lanes & registers.predicate(barrier.operands[1]));
  });
  forReducing([&](const Instruction& barrier, Registers registers, Mask lanes) {
    const auto mode = static_cast<Reduction>(barrier.mode);
    if (mode == Reduction::Count)
      return forLanes(lanes, [&](int lane) { registers.set(barrier.operands[0], lane, ayes); });
    const bool truth = mode == Reduction::All ? ayes == threads : ayes > 0;
    registers.setPredicate(barrier.operands[0], truth ? kAllLanes : 0, lanes);
  });
}

}  // namespace ks::warps
