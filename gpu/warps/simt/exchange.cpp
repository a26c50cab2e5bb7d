#include "gpu/warps/simt/exchange.h"

namespace ks::warps {
namespace {

Mask maskOf(const Instruction& instruction, Registers registers, int lane) {
  return registers.get<Mask>(instruction.operands[kMembers], lane);
}

std::optional<Absence> shuffle(const Instruction& instruction, Registers registers, Mask lanes) {
  const auto mode = static_cast<Shuffle>(instruction.mode);
  Lanes<std::uint32_t> results{};
  Mask inRange = 0;
  std::optional<Absence> absence;
  forLanes(lanes, [&](int lane) {
    // The bounds hold a mask of the bits that number a segment of the warp, and the last lane within one.
    const int given = registers.get<int>(instruction.operands[2], lane) & 31;
    const int bounds = registers.get<int>(instruction.operands[3], lane);
    const int segment = bounds >> 8 & 31;
    const int end = (lane & segment) | (bounds & 31 & ~segment);
    int from = mode == Shuffle::Up          ? lane - given
               : mode == Shuffle::Down      ? lane + given
               : mode == Shuffle::Butterfly ? lane ^ given
                                            : (lane & segment) | (given & ~segment);
    if (mode == Shuffle::Up ? from >= end : from <= end) {
      inRange |= kLaneBits[lane];
    } else {
      from = lane;
    }
    if (hasLane(lanes, from)) {
      results[lane] = registers.get<std::uint32_t>(instruction.operands[1], from);
    } else if (!absence && hasLane(maskOf(instruction, registers, lane), from)) {
      absence = {lane, from};
    }
  });
  registers.write(instruction.operands[0], results, lanes);
  registers.setPredicate(instruction.operands[5], inRange, lanes);
  return absence;
}

void vote(const Instruction& instruction, Registers registers, Mask lanes) {
  const auto mode = static_cast<Reduction>(instruction.mode);
  const Mask ayes = registers.predicate(instruction.operands[1]);
  Lanes<Mask> ballots{};
  Mask truths = 0;
  forLanes(lanes, [&](int lane) {
    const Mask voters = lanes & maskOf(instruction, registers, lane);
    ballots[lane] = ayes & voters;
    const bool all = ballots[lane] == voters;
    const bool any = ballots[lane] != 0;
    if (mode == Reduction::All ? all : mode == Reduction::Any ? any : all || !any) truths |= kLaneBits[lane];
  });
  if (mode == Reduction::Ballot) return registers.write(instruction.operands[0], ballots, lanes);
  registers.setPredicate(instruction.operands[0], truths, lanes);
}

void match(const Instruction& instruction, Registers registers, Mask lanes) {
  const auto valueOf = [&](int lane) {
    return registers.bits(instruction.operands[1], instruction.wide, lane);
  };
  Lanes<Mask> alike{};
  Mask allAlike = 0;
  forLanes(lanes, [&](int lane) {
    const Mask members = lanes & maskOf(instruction, registers, lane);
    forLanes(members,
             [&](int other) { alike[lane] |= valueOf(other) == valueOf(lane) ? kLaneBits[other] : 0; });
    if (alike[lane] == members) {
      allAlike |= kLaneBits[lane];
    } else if (static_cast<Reduction>(instruction.mode) == Reduction::All) {
      alike[lane] = 0;
    }
  });
  registers.write(instruction.operands[0], alike, lanes);
  registers.setPredicate(instruction.operands[5], allAlike, lanes);
}

}  // namespace

Mask membersOf(const Instruction& instruction, Registers registers, Mask lanes) {
  Mask members = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    members |= maskOf(instruction, registers, lane) & (0 - static_cast<Mask>(hasLane(lanes, lane)));
  }
  return members;
}

std::optional<Absence> exchange(const Instruction& instruction, Registers registers, Mask lanes) {
  if (instruction.op == Op::Shuffle) return shuffle(instruction, registers, lanes);
  (instruction.op == Op::Vote ? vote : match)(instruction, registers, lanes);
  return std::nullopt;
}

}  // namespace ks::warps
