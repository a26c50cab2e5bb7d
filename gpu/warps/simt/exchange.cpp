#include "gpu/warps/simt/exchange.h"

namespace ks::warps {
namespace {

Mask maskOf(const Instruction& instruction, Registers registers, int lane) {
  return registers.get<Mask>(instruction.operands[kMembers], lane);
}

/// Returns the lanes whose source is in range. The others keep their own value.
template <Shuffle kMode>
Mask findSources(const Instruction& instruction, Registers registers, Lanes<int>& sources) {
  Lanes<int> found;
  Mask inRange = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    // The bounds hold a mask of the bits that number a segment of the warp, and the last lane within one.
    const int given = registers.get<int>(instruction.operands[2], lane) & 31;
    const int bounds = registers.get<int>(instruction.operands[3], lane);
    const int segment = bounds >> 8 & 31;
    const int end = (lane & segment) | (bounds & 31 & ~segment);
    const int from = kMode == Shuffle::Up          ? lane - given
                     : kMode == Shuffle::Down      ? lane + given
                     : kMode == Shuffle::Butterfly ? lane ^ given
                                                   : (lane & segment) | (given & ~segment);
    const int within = -static_cast<int>(kMode == Shuffle::Up ? from >= end : from <= end);
    inRange |= kLaneBits[lane] & within;
    found[lane] = (from & within) | (lane & ~within);
  }
  sources = found;
  return inRange;
}

}  // namespace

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

Mask membersOf(const Instruction& instruction, Registers registers, Mask lanes) {
  Mask members = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    members |= maskOf(instruction, registers, lane) & (0 - static_cast<Mask>(hasLane(lanes, lane)));
  }
  return members;
}

std::optional<Absence> shuffle(const Instruction& instruction, Registers registers, Mask lanes,
                               Lanes<int>& sources) {
  constexpr std::array kModes{findSources<Shuffle::Up>, findSources<Shuffle::Down>,
                              findSources<Shuffle::Butterfly>, findSources<Shuffle::Index>};
  const Mask inRange = kModes.at(instruction.mode)(instruction, registers, sources);
  Lanes<std::uint32_t> results;
  for (int lane = 0; lane < kLanes; ++lane)
    results[lane] = registers.get<std::uint32_t>(instruction.operands[1], sources[lane]);
  std::optional<Absence> absence;
  forLanes(lanes == kAllLanes ? 0 : lanes, [&](int lane) {
    if (hasLane(lanes, sources[lane])) return;
    results[lane] = 0;
    if (!absence && hasLane(maskOf(instruction, registers, lane), sources[lane]))
      absence = {lane, sources[lane]};
  });
  registers.write(instruction.operands[0], results, lanes);
  registers.setPredicate(instruction.operands[5], inRange, lanes);
  return absence;
}

}  // namespace ks::warps
