#include "gpu/warps/simt/access_counter.h"

#include <algorithm>

namespace ks::warps {
namespace {

/// Moving all lanes by a multiple of this changes neither their banks nor their place in a cache line.
constexpr std::int64_t kPeriod = std::int64_t{kBanks} * kBankBytes;

Cost costIn(Space space, const Offsets& offsets, Mask lanes, const Instruction& instruction) {
  const bool stores = instruction.op != Op::Load;
  if (space == Space::Global) return globalCost(offsets, lanes, instruction.bytes(), stores);
  if (space == Space::Shared) return sharedCost(offsets, lanes, instruction.bytes(), stores);
  return space == Space::Constant ? constantCost(offsets, lanes, instruction.bytes()) : Cost();
}

void add(Counts& counts, Space space, Op op, const Cost& cost) {
  const bool loads = op == Op::Load;
  if (space == Space::Global) {
    ++(loads             ? counts.globalLoadRequests
       : op == Op::Store ? counts.globalStoreRequests
                         : counts.globalAtomicRequests);
    (loads             ? counts.globalLoadSectors
     : op == Op::Store ? counts.globalStoreSectors
                       : counts.globalAtomicSectors) += cost.actual;
    counts.globalBytesUsed += cost.usedBytes;
    counts.idealSectors += cost.ideal;
  } else if (space == Space::Shared && op == Op::Atomic) {
    ++counts.sharedAtomicRequests;
  } else if (space == Space::Shared) {
    ++(loads ? counts.sharedLoadRequests : counts.sharedStoreRequests);
    (loads ? counts.sharedLoadWavefronts : counts.sharedStoreWavefronts) += cost.actual;
    counts.idealWavefronts += cost.ideal;
  } else if (space == Space::Constant) {
    ++counts.constantRequests;
    counts.constantAddresses += cost.actual;
  } else {
    ++counts.localRequests;
  }
}

}  // namespace

Cost AccessCounter::costInOne(const Request& request, int pc, Mask lanes) {
  const Array& array = memory_.arrays()[request.array];
  const int bytes = request.instruction->bytes();
  if (array.space == Space::Local) return {};
  if (request.stride == 0 && bytes <= 4) return {1, 1, bytes};
  if (request.stride == 4 && array.space == Space::Shared) return {1, 1, 4 * kLanes};
  if (request.stride == 4 && array.space == Space::Global) {
    return {request.offsets[0] % kSectorBytes == 0 ? 4 : 5, 4, 4 * kLanes};
  }

  if (lastOf_[pc] < 0) {
    lastOf_[pc] = static_cast<int>(patterns_.size());
    patterns_.emplace_back();
  }
  Pattern& last = patterns_[lastOf_[pc]];
  const std::int64_t moved = array.start + request.offsets[0] - last.offsets[0];
  std::int64_t differs = 0;
  for (int lane = 0; lane < kLanes; ++lane)
    differs |= array.start + request.offsets[lane] - last.offsets[lane] - moved;
  // Words that move together keep apart by the same banks.
  const bool repeats =
      moved % (array.space != Space::Global && bytes == kBankBytes ? kBankBytes : kPeriod) == 0;
  if (differs != 0 || !repeats || last.lanes != lanes || last.space != array.space) {
    for (int lane = 0; lane < kLanes; ++lane) last.offsets[lane] = array.start + request.offsets[lane];
    last.space = array.space;
    last.lanes = lanes;
    last.cost = costIn(array.space, last.offsets, lanes, *request.instruction);
  }
  return last.cost;
}

Cost AccessCounter::observe(const Request& request, int pc, Mask lanes, Counts& counts) {
  const std::vector<Array>& arrays = memory_.arrays();
  if (request.array >= 0) {
    const Cost cost = costInOne(request, pc, lanes);
    add(counts, arrays[request.array].space, request.instruction->op, cost);
    return cost;
  }

  // Lanes in different spaces make a request in each.
  std::optional<Cost> first;
  while (lanes != 0) {
    const Space space = arrays[request.arrays[std::countr_zero(lanes)]].space;
    Mask here = 0;
    Offsets offsets{};
    forLanes(lanes, [&](int lane) {
      const Array& array = arrays[request.arrays[lane]];
      if (array.space != space) return;
      here |= kLaneBits[lane];
      // Arrays do not share a sector, so each goes by the first lane that is in it.
      offsets[lane] =
          request.offsets[lane] +
          (space == Space::Shared
               ? array.start
               : (std::ranges::find(request.arrays, request.arrays[lane]) - request.arrays.begin()) << 25);
    });
    const Cost cost = costIn(space, offsets, here, *request.instruction);
    add(counts, space, request.instruction->op, cost);
    first = first.value_or(cost);
    lanes &= ~here;
  }
  return first.value_or(Cost());
}

}  // namespace ks::warps
