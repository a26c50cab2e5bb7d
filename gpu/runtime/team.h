#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "gpu/runtime/portable.h"

// A *team kernel* is written once for a team of lanes that share scratch memory. On a card the team is a warp
// or a block; on the CPU it is `Solo`, and every loop over the lanes folds into a plain one.
//
//   struct Kernel {
//     struct Scratch {...};
//     template <class Team> KS_PORTABLE void operator()(const Team&, int task, Scratch&) const;
//   };
//
// A block has only `lane`, `lanes` and `sync`. All lanes of a team must reach each of its other calls
// together.

namespace ks {

struct Solo {
  static constexpr int lane() { return 0; }
  static constexpr int lanes() { return 1; }

  /// Waits for all lanes, and makes what they wrote visible.
  static void sync() {}

  /// A bit for each lane that says yes.
  static unsigned ballot(bool yes) { return yes ? 1 : 0; }

  /// The `value` of lane `from`.
  template <class T>
  static T shuffle(T value, int /*from*/) {
    return value;
  }
};

struct NoScratch {};

/// Shares the indices in [0, count) out among the lanes. Unrolled, such loops would push a long kernel out of
/// the instruction cache.
template <class Team, class Body>
KS_PORTABLE void forLanes(const Team& team, int count, const Body& body) {
  KS_NO_UNROLL
  for (int index = team.lane(); index < count; index += team.lanes()) body(index);
}

/// Combines one value from each lane of a warp, and gives every lane the result.
template <class Team, class T, class Combine>
KS_PORTABLE T teamReduce(const Team& team, T value, const Combine& combine) {
  for (int reach = team.lanes() / 2; reach > 0; reach /= 2)
    value = combine(value, team.shuffle(value, team.lane() ^ reach));
  return value;
}

template <class Team, class T>
KS_PORTABLE T teamSum(const Team& team, T value) {
  return teamReduce(team, value, [](T a, T b) { return a + b; });
}

template <class Team, class T>
KS_PORTABLE T teamMin(const Team& team, T value) {
  return teamReduce(team, value, [](T a, T b) { return a < b ? a : b; });
}

/// The sum over this lane and those below it.
template <class Team>
KS_PORTABLE int teamScan(const Team& team, int value) {
  for (int reach = 1; reach < team.lanes(); reach *= 2) {
    const int below = team.shuffle(value, team.lane() >= reach ? team.lane() - reach : 0);
    if (team.lane() >= reach) value += below;
  }
  return value;
}

#ifdef __CUDA_ARCH__
KS_PORTABLE int countLanes(unsigned mask) {
  return __popc(mask);
}
KS_PORTABLE int firstLane(unsigned mask) {
  return __ffs(static_cast<int>(mask)) - 1;
}
KS_PORTABLE int lastLane(unsigned mask) {
  return 31 - __clz(static_cast<int>(mask));
}
KS_PORTABLE void addAtomically(int& sum, int value) {
  atomicAdd(&sum, value);
}
KS_PORTABLE void addAtomically(std::int64_t& sum, std::int64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(value));
}
#else
KS_PORTABLE int countLanes(unsigned mask) {
  return std::popcount(mask);
}
KS_PORTABLE int firstLane(unsigned mask) {
  return std::countr_zero(mask);
}
KS_PORTABLE int lastLane(unsigned mask) {
  return 31 - std::countl_zero(mask);
}

/// Only whole numbers are summed like this, so the order of the additions cannot change a result.
template <class T>
KS_PORTABLE void addAtomically(T& sum, std::type_identity_t<T> value) {
  std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
}
#endif

/// 32 random bits for each key and counter (MurmurHash3's finaliser). There is no state to load or store.
KS_PORTABLE std::uint32_t scramble(std::uint32_t key, std::uint32_t counter) {
  std::uint32_t bits = key + counter * 0x9E3779B9U;
  bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
  return bits ^ bits >> 16;
}

}  // namespace ks
