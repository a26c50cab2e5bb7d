#include "gpu/warps/cost.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace ks::warps {
namespace {

constexpr int kWavefrontBytes = kBanks * kBankBytes;

/// Remembers which lane was the first to come with each key. A small hash table, as this runs for most
/// requests.
class FirstLanes {
 public:
  int add(std::int64_t key, int lane) {
    auto cell = static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15 >> (64 - kCellBits);
    for (; cells_[cell] != 0; cell = (cell + 1) % cells_.size())
      if (keys_[cells_[cell] - 1] == key) return cells_[cell] - 1;
    cells_[cell] = static_cast<std::uint8_t>(lane + 1);
    keys_[lane] = key;
    return lane;
  }

 private:
  static constexpr int kCellBits = 8;

  std::array<std::uint8_t, 1 << kCellBits> cells_{};  ///< a lane plus one, or 0
  Offsets keys_;
};

int distinctOffsets(const Offsets& offsets, Mask lanes, int shift) {
  // Most requests rise with the lane, and then equal keys are neighbours.
  int count = 1;
  bool rising = true;
  std::int64_t last = offsets[std::countr_zero(lanes)] >> shift;
  for (Mask rest = lanes; rest != 0 && rising; rest &= rest - 1) {
    const std::int64_t key = offsets[std::countr_zero(rest)] >> shift;
    count += key != last;
    rising = key >= last;
    last = key;
  }
  if (rising) return count;

  count = 0;
  FirstLanes first;
  for (Mask rest = lanes; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    count += first.add(offsets[lane] >> shift, lane) == lane;
  }
  return count;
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

/// Gives each lane its wavefront. Leaves `usedBytes` at 0.
Cost schedule(const Offsets& offsets, Mask lanes, int bytes, bool store,
              std::array<int, kLanes>& wavefronts) {
  // A wide access takes a group of neighbouring banks, which conflict together or not at all.
  const int shift = std::countr_zero(static_cast<unsigned>(std::max(bytes, kBankBytes)));
  const int groups = kWavefrontBytes >> shift;
  const int width = lanesInPhase(offsets, lanes, bytes, store);
  Cost cost;
  for (int begin = 0; begin < kLanes; begin += width) {
    const Mask phase = lanes & kAllLanes >> (kLanes - width) << begin;
    if (phase == 0) continue;
    FirstLanes first;
    std::array<std::uint8_t, kBanks> depths{};
    int deepest = 0;
    for (Mask rest = phase; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const std::int64_t word = offsets[lane] >> shift;
      const int leader = first.add(word, lane);
      if (leader == lane) {
        const int depth = ++depths[word & (groups - 1)];
        deepest = std::max(deepest, depth);
        wavefronts[lane] = cost.actual + depth - 1;
      } else {
        wavefronts[lane] = wavefronts[leader];
      }
    }
    cost.actual += deepest;
    ++cost.ideal;
  }
  return cost;
}

}  // namespace

Cost globalCost(const Offsets& offsets, Mask lanes, int bytes, bool /*store*/) {
  const int sectors = distinctOffsets(offsets, lanes, std::countr_zero(unsigned{kSectorBytes}));
  const int used = bytes * (sectors == std::popcount(lanes) ? sectors : distinctOffsets(offsets, lanes, 0));
  return {sectors, (used + kSectorBytes - 1) / kSectorBytes, used};
}

Cost sharedCost(const Offsets& offsets, Mask lanes, int bytes, bool store) {
  std::array<int, kLanes> wavefronts;
  Cost cost = schedule(offsets, lanes, bytes, store, wavefronts);
  cost.usedBytes = bytes * distinctOffsets(offsets, lanes, 0);
  return cost;
}

Cost constantCost(const Offsets& offsets, Mask lanes, int bytes) {
  const int addresses = distinctOffsets(offsets, lanes, 0);
  return {addresses, 1, addresses * bytes};
}

std::array<int, kLanes> wavefrontsOf(const Offsets& offsets, Mask lanes, int bytes, bool store) {
  std::array<int, kLanes> wavefronts{};
  schedule(offsets, lanes, bytes, store, wavefronts);
  return wavefronts;
}

}  // namespace ks::warps
