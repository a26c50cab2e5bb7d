#pragma once

#include <cstdint>
#include <cstring>

#include "gpu/runtime/portable.h"
#include "gpu/tour/neighbours.h"

// The move of the tuned annealers, shared by the `warp` kernel and the CPU.
//
// Cutting three edges leaves three segments, and every way of joining them again is the same as reversing
// some of them where they lie: one for a 2-opt move, two or all three for the 3-opt moves. (Reversing all
// three exchanges two segments, which is Or-opt.)

namespace ks::tour {

/// What a chain reads and never writes.
template <class Metric, class Index>
struct Landscape {
  Metric distance;
  const Index* neighbours;  ///< kNeighbours for each site
  const float* spacing;
  int size;
};

/// A tour, and its inverse.
template <class Index>
struct Chain {
  Index* order;
  Index* position;
};

/// Three segments that follow each other round the tour: `first` sites from position `start`, then `second`
/// sites, then the rest.
struct Move {
  enum : int { kFirst = 1, kSecond = 2, kRest = 4 };

  int reversed = 0;  ///< a mask of the segments to reverse; 0 when the proposal was rejected
  int start = 0;
  int first = 0;
  int second = 0;
  int gain = 0;  ///< how much shorter the tour becomes
};

/// Brings a position in [-size, 2 size) back into the tour.
KS_PORTABLE int wrap(int position, int size) {
  position += position < 0 ? size : 0;
  return position - (position >= size ? size : 0);
}

/// -ln u for u = (bits + ½) / 2^16, to within 0.006: the float's exponent, and a parabola for its mantissa.
KS_PORTABLE float exponentialDraw(std::uint32_t bits) {
  const float scaled = static_cast<float>(bits) + 0.5F;
  std::int32_t word = 0;
  memcpy(&word, &scaled, sizeof word);
  const float mantissa = static_cast<float>(word & 0x7FFFFF) * 0x1p-23F;
  const float log2 = static_cast<float>((word >> 23) - 127) + mantissa * (1.3466F - 0.3466F * mantissa);
  return 0.693147F * (16 - log2);
}

/// Draws one sequential move from site t2 out of 32 random bits, and tests it by the Metropolis rule at a
/// temperature of `heat` times the local spacing.
///
/// It removes (t1,t2), adds (t2,t3), removes (t3,t4), and closes with (t4,t1) if that is accepted. Otherwise
/// it adds (t4,t5), removes (t5,t6) and closes with (t6,t1).
///
/// The three low bits of `sides` say on which side t1, t4 and t6 lie. Callers draw them once for many
/// proposals, which keeps a warp's lanes on one path and a CPU's branches predictable.
template <class Metric, class Index>
KS_PORTABLE Move propose(const Landscape<Metric, Index>& land, const Chain<Index>& chain, int t2,
                         std::uint32_t sides, std::uint32_t bits, float heat) {
  constexpr std::uint32_t kFirstChoices = 6;
  const int size = land.size;

  // Offsets count from t2 in a random direction, so t2 is at 0 and t1 at size - 1.
  const bool forward = (sides & 1) != 0;
  const int origin = chain.position[t2];
  const auto siteAt = [&](int offset) -> int {
    return chain.order[wrap(origin + (forward ? offset : -offset), size)];
  };
  const auto offsetOf = [&](int site) {
    const int ahead = chain.position[site] - origin;
    return wrap(forward ? ahead : -ahead, size);
  };
  const auto accept = [&](int reversed, int first, int second, int gain) {
    if (forward) return Move{reversed, origin, first, second, gain};
    // Seen backwards, the first two segments trade places.
    const int mirrored =
        (reversed & Move::kRest) | (reversed & Move::kFirst) << 1 | (reversed & Move::kSecond) >> 1;
    return Move{mirrored, wrap(origin + 1 - first - second, size), second, first, gain};
  };

  // The Metropolis rule, turned round: draw the largest loss that this proposal may make.
  constexpr float kBelowAnyBarrier = 1 << 26;
  const float drawn = heat * land.spacing[t2] * exponentialDraw(bits >> 16);
  const int allowance = static_cast<int>(drawn < kBelowAnyBarrier ? drawn : kBelowAnyBarrier);

  // First exchange. An edge that the allowance cannot pay for ends the proposal, as in Lin and Kernighan.
  const int t1 = siteAt(-1);
  const int t3 = land.neighbours[t2 * kNeighbours + ((bits >> 8 & 0xFF) * kFirstChoices >> 8)];
  int gain = land.distance(t1, t2) - land.distance(t2, t3);
  const int a = offsetOf(t3);
  if (gain + allowance < 0 || a < 2 || a > size - 2) return {};

  // With t4 before t3, the tour can be closed at once: a 2-opt move.
  const bool t4Before = (sides & 2) != 0;
  const int t4 = siteAt(t4Before ? a - 1 : a + 1);
  gain += land.distance(t3, t4);
  if (t4Before) {
    const int closed = gain - land.distance(t4, t1);
    if (closed + allowance >= 0) return accept(Move::kFirst, a, 0, closed);
  }

  // Second exchange. With t4 after t3, the sites from t2 to t3 have become a loop that t5 must break, on
  // either side; with t4 before t3, only one side of t5 gives a tour.
  const int t5 = land.neighbours[t4 * kNeighbours + (bits >> 3 & (kNeighbours - 1))];
  const int b = offsetOf(t5);
  const bool t6After = t4Before ? b < a : (sides & 4) != 0;
  const bool valid = t4Before ? (b < a - 2 || (b > a && b < size - 1)) : (b < a && (t6After || b > 0));
  if (!valid) return {};
  const int t6 = siteAt(t6After ? b + 1 : b - 1);
  gain += land.distance(t5, t6) - land.distance(t4, t5) - land.distance(t6, t1);
  if (gain + allowance < 0) return {};

  const int cut = t6After ? b + 1 : b;
  if (!t4Before)
    return accept(Move::kFirst | Move::kSecond | (t6After ? Move::kRest : 0), cut, a + 1 - cut, gain);
  if (b < a) return accept(Move::kSecond | Move::kRest, cut, a - cut, gain);
  return accept(Move::kFirst | Move::kRest, a, cut - a, gain);
}

/// Calls `reverse(start, length)` up to three times, in an order that carries out `move`. The longest segment
/// is never touched: reversing everything else gives the same tour.
template <class Reverse>
KS_PORTABLE void forEachReversal(Move move, int size, const Reverse& reverse) {
  int rest = size - move.first - move.second;
  KS_NO_UNROLL
  while (rest < move.first || rest < move.second) {  // rename the segments until the rest is the longest
    const int former = move.first;
    move = {move.reversed >> 1 | (move.reversed & 1) << 2, wrap(move.start + former, size), move.second,
            rest};
    rest = former;
  }
  if ((move.reversed & Move::kFirst) != 0) reverse(move.start, move.first);
  if ((move.reversed & Move::kSecond) != 0) reverse(wrap(move.start + move.first, size), move.second);
  if ((move.reversed & Move::kRest) != 0) reverse(move.start, move.first + move.second);
}

/// Does share `lane` of `lanes` of reversing `length` sites from position `start`.
template <class Index>
KS_PORTABLE void reverseShare(const Chain<Index>& chain, int size, int start, int length, int lane,
                              int lanes) {
  KS_NO_UNROLL
  for (int step = lane; step < length / 2; step += lanes) {
    const int left = wrap(start + step, size);
    const int right = wrap(start + length - 1 - step, size);
    const Index leftSite = chain.order[left];
    const Index rightSite = chain.order[right];
    chain.order[left] = rightSite;
    chain.order[right] = leftSite;
    chain.position[rightSite] = static_cast<Index>(left);
    chain.position[leftSite] = static_cast<Index>(right);
  }
}

}  // namespace ks::tour
