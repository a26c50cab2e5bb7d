#include "gpu/warps/cost.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

namespace ks::warps {
namespace {

constexpr int kWavefrontBytes = kBanks * kBankBytes;

/// Of the lanes whose offsets are equal after the shift, the first of each kind.
Mask distinctLanes(const Offsets& offsets, Mask lanes, int shift) {
  // Most requests rise with the lane, and then equal keys are neighbours.
  Mask firsts = 0;
  std::int64_t last = std::numeric_limits<std::int64_t>::min();
  Mask rest = lanes;
  for (; rest != 0; rest &= rest - 1) {
    const std::int64_t key = offsets[std::countr_zero(rest)] >> shift;
    if (key < last) break;
    firsts |= key != last || rest == lanes ? rest & -rest : 0;
    last = key;
  }
  if (rest == 0) return firsts;

  // A small hash table. Each cell has a lane plus one, or 0.
  constexpr int kCellBits = 9;
  std::array<std::uint8_t, 1 << kCellBits> cells{};
  firsts = 0;
  for (rest = lanes; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    const std::int64_t key = offsets[lane] >> shift;
    auto cell = static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15 >> (64 - kCellBits);
    while (cells[cell] != 0 && offsets[cells[cell] - 1] >> shift != key) cell = (cell + 1) % cells.size();
    firsts |= static_cast<Mask>(cells[cell] == 0) << lane;
    cells[cell] = static_cast<std::uint8_t>(lane + 1);
  }
  return firsts;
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
