#include "gpu/warps/cost.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "gpu/warps/instructions/registers.h"

namespace ks::warps {
namespace {

constexpr int kWavefrontBytes = kBanks * kBankBytes;

/// Of the lanes whose offsets are equal after the shift, the first of each kind.
Mask distinctLanes(const Offsets& offsets, Mask lanes, int shift) {
  Lanes<std::int32_t> keys;
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto idle = -static_cast<std::int32_t>(!hasLane(lanes, lane));
    keys[lane] = (static_cast<std::int32_t>(offsets[lane]) >> shift & ~idle) |
                 (std::numeric_limits<std::int32_t>::min() & idle);
  }
  return vectorLoops().firstOfEach(keys) & lanes;
}

int distinctBytes(const Offsets& offsets, Mask lanes, int bytes) {
  return bytes * std::popcount(distinctLanes(offsets, lanes, 0));
}

/// Whether every lane asks for the same as the lane whose number differs in `bit`, if that is active.
bool pairedBy(const Offsets& offsets, Mask lanes, int bit) {
  for (Mask rest = lanes; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    if ((lanes >> (lane ^ bit) & 1) != 0 && offsets[lane] != offsets[lane ^ bit]) return false;
  }
  return true;
}

/// A wavefront moves 128 bytes, so wide accesses go by half-warps or quarter-warps. Twice as many lanes go
/// together if they load in pairs.
int lanesInPhase(const Offsets& offsets, Mask lanes, int bytes, bool store) {
  if (bytes <= kBankBytes) return kLanes;
  const bool paired = !store && (pairedBy(offsets, lanes, 1) || pairedBy(offsets, lanes, 2));
  return kWavefrontBytes / bytes * (paired ? 2 : 1);
}

/// A wide access takes a group of neighbouring banks, which conflict together or not at all.
int groupShift(int bytes) {
  return std::countr_zero(static_cast<unsigned>(std::max(bytes, kBankBytes)));
}

/// Calls `serve(lane, phase, wavefront)` for the first lane that asks for each word in each phase.
template <class Serve>
Cost schedule(const Offsets& offsets, Mask lanes, int bytes, bool store, Serve serve) {
  const int shift = groupShift(bytes);
  const int width = lanesInPhase(offsets, lanes, bytes, store);
  Cost cost;
  for (int begin = 0; begin < kLanes; begin += width) {
    const Mask phase = lanes & (kAllLanes >> (kLanes - width) << begin);
    if (phase == 0) continue;
    std::array<std::uint8_t, kBanks> depths{};
    int deepest = 0;
    for (Mask rest = distinctLanes(offsets, phase, shift); rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const int depth = ++depths[(offsets[lane] & (kWavefrontBytes - 1)) >> shift];
      deepest = std::max(deepest, depth);
      serve(lane, phase, cost.actual + depth - 1);
    }
    cost.actual += deepest;
    ++cost.ideal;
  }
  return cost;
}

}  // namespace

Cost globalCost(const Offsets& offsets, Mask lanes, int bytes, bool /*store*/) {
  const Mask firsts = distinctLanes(offsets, lanes, std::countr_zero(unsigned{kSectorBytes}));
  const int sectors = std::popcount(firsts);
  const int used = firsts == lanes ? sectors * bytes : distinctBytes(offsets, lanes, bytes);
  return {sectors, (used + kSectorBytes - 1) / kSectorBytes, used};
}

Cost sharedCost(const Offsets& offsets, Mask lanes, int bytes, bool store) {
  int words = 0;
  Cost cost = schedule(offsets, lanes, bytes, store, [&](int, Mask, int) { ++words; });
  cost.usedBytes = bytes == kBankBytes ? words * bytes : distinctBytes(offsets, lanes, bytes);
  return cost;
}

Cost constantCost(const Offsets& offsets, Mask lanes, int bytes) {
  const int used = distinctBytes(offsets, lanes, bytes);
  return {used / bytes, 1, used};
}

std::array<int, kLanes> wavefrontsOf(const Offsets& offsets, Mask lanes, int bytes, bool store) {
  const int shift = groupShift(bytes);
  std::array<int, kLanes> wavefronts{};
  schedule(offsets, lanes, bytes, store, [&](int first, Mask phase, int wavefront) {
    for (int lane = first; lane < kLanes; ++lane)
      if ((phase >> lane & 1) != 0 && offsets[lane] >> shift == offsets[first] >> shift)
        wavefronts[lane] = wavefront;
  });
  return wavefronts;
}

}  // namespace ks::warps
