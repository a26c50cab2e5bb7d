#include "gpu/warps/simt/race_check.h"

#include <algorithm>

namespace ks::warps {
namespace {

/// An atomic goes with other atomics and with volatile accesses. A compare-and-swap also goes with the plain
/// read that makes its first guess.
bool mayMeet(const Instruction& one, const Instruction& other) {
  return one.op == Op::Atomic && (other.strong || (one.compares && other.op == Op::Load));
}

}  // namespace

RaceCheck::RaceCheck(const Program& program, const Launch& launch, const Ordering& ordering, FaultLog& faults,
                     const std::set<int>& watched)
    : program_(program),
      ordering_(ordering),
      faults_(faults),
      blockThreads_(static_cast<int>(launch.block.count())),
      shadows_(program.variables.size()) {
  for (const Instruction& instruction : program.code) {
    if (instruction.op != Op::Store) continue;
    cellShift_ = std::min(cellShift_, std::countr_zero(static_cast<unsigned>(instruction.bytes())));
  }
  for (std::size_t array = 0; array < shadows_.size(); ++array) {
    shadows_[array].shared = program.variables[array].array.space == Space::Shared;
    shadows_[array].watched = watched.contains(static_cast<int>(array));
  }
}

Mask RaceCheck::observe(const Request& request, int array, Mask lanes, Mask unchanged, const Moment& warp) {
  const Instruction& instruction = *request.instruction;
  Shadow& shadow = shadows_[array];
  const std::uint32_t since = shadow.shared ? ordering_.epochStart() : 1;
  if (instruction.op != Op::Load) {
    if (shadow.unrecordedRead >= since) throw ReadsNeeded(array);
    if (shadow.shared && shadow.lastChange < ordering_.blockStart()) {
      shadow.unwritten = (program_.variables[array].array.bytes + (1 << cellShift_) - 1) >> cellShift_;
      shadow.written.assign(shadow.unwritten, 0);
    }
    shadow.lastChange = ordering_.now();
  } else if (!shadow.watched && shadow.lastChange < since &&
             (!shadow.shared || allWritten(shadow, request))) {
    shadow.unrecordedRead = ordering_.now();
    return 0;
  }

  const int pc = static_cast<int>(&instruction - program_.code.data());
  Visit current{instruction, array, shadow, warp, {ordering_.now(), 0, pc}};
  const std::int64_t cells = std::max(instruction.bytes() >> cellShift_, 1);
  const std::uint32_t firstThread = ordering_.firstThread() + warp.thread;
  const auto visitAll = [&]<Op kOp>() {
    forLanes(lanes, [&](int lane) {
      current.stamp.thread = firstThread + lane;
      current.cell = request.offsets[lane] >> cellShift_;
      for (const std::int64_t end = current.cell + cells; current.cell < end; ++current.cell) {
        visit<kOp>(current, hasLane(unchanged, lane));
      }
    });
  };
  if (instruction.op == Op::Load) visitAll.operator()<Op::Load>();
  if (instruction.op == Op::Store) visitAll.operator()<Op::Store>();
  if (instruction.op == Op::Atomic) visitAll.operator()<Op::Atomic>();
  return current.faulty;
}

bool RaceCheck::allWritten(const Shadow& shadow, const Request& request) const {
  if (shadow.lastChange < ordering_.blockStart()) return false;
  if (shadow.unwritten == 0) return true;
  if (request.array < 0) return false;  // rare, so it is left to the full check
  const int shift = cellShift_;
  const int count = request.stride == 0 ? 1 : kLanes;  // idle lanes have an active one's offset
  unsigned written = 1;
  for (int cell = std::max(request.instruction->bytes() >> shift, 1); cell-- > 0;) {
    const std::uint8_t* cells = shadow.written.data() + cell;
    for (int lane = 0; lane < count; ++lane) written &= cells[request.offsets[lane] >> shift];
  }
  return written != 0;
}

inline bool RaceCheck::precedes(const Visit& visit, const Stamp& earlier) const {
  // Each block has shared memory of its own.
  return (visit.shadow.shared && earlier.time < ordering_.epochStart()) ||
         ordering_.precedes(earlier, visit.stamp.thread);
}

inline void RaceCheck::join(Peers& peers, const Visit& visit) const {
  if (precedes(visit, peers[0])) {
    peers[0] = visit.stamp;
  } else if (precedes(visit, peers[1]) || ordering_.distance(peers[0].thread, visit.stamp.thread) >
                                              ordering_.distance(peers[0].thread, peers[1].thread)) {
    peers[1] = visit.stamp;
  }
}

template <Op kOp>
inline void RaceCheck::visit(Visit& visit, bool unchanged) {
  Shadow& shadow = visit.shadow;
  Stamp& write = shadow.writes[visit.cell];
  const bool fresh = shadow.shared && write.time < ordering_.blockStart();
  const auto checkPeers = [&](Pages<Peers>& pages) {
    if (pages.empty()) return;
    for (const Stamp& peer : pages[visit.cell]) {
      if (precedes(visit, peer) || !report(visit, peer)) continue;
      if (kOp == Op::Store) faults_.retractUninitialised(program_.code[peer.pc].line, visit.array);
      return;
    }
  };

  // Two stores of one value leave the same, in either order.
  if (!unchanged && !precedes(visit, write)) report(visit, write);
  if (kOp != Op::Load) checkPeers(shadow.reads);
  if (kOp != Op::Atomic) checkPeers(shadow.atomics);
  if (kOp == Op::Store || (fresh && visit.instruction.swaps)) {
    if (fresh) {
      --shadow.unwritten;
      shadow.written[visit.cell] = 1;
    }
    write = visit.stamp;
    return;
  }
  if (fresh) faults_.uninitialised(partyOf(visit), visit.array, visit.cell << cellShift_);
  join((kOp == Op::Load ? shadow.reads : shadow.atomics)[visit.cell], visit);
}

FaultLog::Party RaceCheck::partyOf(Visit& visit) const {
  const Moment moment{visit.warp.block, static_cast<int>(visit.stamp.thread - ordering_.firstThread()),
                      visit.warp.step};
  visit.faulty |= kLaneBits[moment.lane()];
  return {visit.instruction, moment};
}

bool RaceCheck::report(Visit& visit, const Stamp& earlier) {
  const Instruction& other = program_.code[earlier.pc];
  if (mayMeet(visit.instruction, other) || mayMeet(other, visit.instruction)) return false;
  const auto thread = static_cast<int>(earlier.thread);
  faults_.race(partyOf(visit), {other, {thread / blockThreads_, thread % blockThreads_, 0}}, visit.array,
               visit.cell << cellShift_);
  return true;
}

}  // namespace ks::warps
