#pragma once

#include <cstdint>
#include <cstring>

#include "gpu/runtime/portable.h"
#include "gpu/tour/neighbours.h"

// The move of the tuned annealers, shared by the kernels and the CPU.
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

/// A tour as a sequential move sees it: offsets count from t2, away from t1, so t1 is at size - 1.
///
/// The move removes (t1,t2), adds (t2,t3), removes (t3,t4), and either closes with (t4,t1), or adds (t4,t5),
/// removes (t5,t6) and closes with (t6,t1). t3 is at offset `a` and t5 at `b`.
template <class Index>
struct Bearing {
  Chain<Index> chain;
  int size;
  int origin;
  bool forward;

  KS_PORTABLE int siteAt(int offset) const {
    return chain.order[wrap(origin + (forward ? offset : -offset), size)];
  }

  KS_PORTABLE int offsetOf(int site) const {
    const int ahead = chain.position[site] - origin;
    return wrap(forward ? ahead : -ahead, size);
  }

  /// With t4 before t3, the tour can be closed at once.
  KS_PORTABLE Move twoOpt(int a, int gain) const { return oriented(Move::kFirst, a, 0, gain); }

  /// With t4 after t3, the sites from t2 to t3 have become a loop that t5 must break, on either side; with t4
  /// before t3, only the side that `t6After = b < a` names gives a tour.
  KS_PORTABLE bool closes(int a, bool t4Before, int b, bool t6After) const {
    return t4Before ? (b < a - 2 || (b > a && b < size - 1)) : (b < a && (t6After || b > 0));
  }

  KS_PORTABLE Move threeOpt(int a, bool t4Before, int b, bool t6After, int gain) const {
    const int cut = t6After ? b + 1 : b;
    if (!t4Before)
      return oriented(Move::kFirst | Move::kSecond | (t6After ? Move::kRest : 0), cut, a + 1 - cut, gain);
    if (b < a) return oriented(Move::kSecond | Move::kRest, cut, a - cut, gain);
    return oriented(Move::kFirst | Move::kRest, a, cut - a, gain);
  }

  KS_PORTABLE Move oriented(int reversed, int first, int second, int gain) const {
    if (forward) return {reversed, origin, first, second, gain};
    // Seen backwards, the first two segments trade places.
    const int mirrored =
        (reversed & Move::kRest) | (reversed & Move::kFirst) << 1 | (reversed & Move::kSecond) >> 1;
    return {mirrored, wrap(origin + 1 - first - second, size), second, first, gain};
  }
};

/// Draws one sequential move from site t2 out of 32 random bits, and tests it by the Metropolis rule at a
/// temperature of `heat` times the local spacing: first its 2-opt closure, then its 3-opt one.
///
/// The three low bits of `sides` say on which side t1, t4 and t6 lie. Callers draw them once for many
/// proposals, which keeps a warp's lanes on one path and a CPU's branches predictable.
template <class Metric, class Index>
KS_PORTABLE Move propose(const Landscape<Metric, Index>& land, const Chain<Index>& chain, int t2,
                         std::uint32_t sides, std::uint32_t bits, float heat) {
  constexpr std::uint32_t kFirstChoices = 6;
  const Bearing<Index> bearing{chain, land.size, chain.position[t2], (sides & 1) != 0};

  // The Metropolis rule, turned round: draw the largest loss that this proposal may make.
  constexpr float kBelowAnyBarrier = 1 << 26;
  const float drawn = heat * land.spacing[t2] * exponentialDraw(bits >> 16);
  const int allowance = static_cast<int>(drawn < kBelowAnyBarrier ? drawn : kBelowAnyBarrier);

  // First exchange. An edge that the allowance cannot pay for ends the proposal, as in Lin and Kernighan.
  const int t1 = bearing.siteAt(-1);
  const int t3 = land.neighbours[t2 * kNeighbours + ((bits >> 8 & 0xFF) * kFirstChoices >> 8)];
  int gain = land.distance(t1, t2) - land.distance(t2, t3);
  const int a = bearing.offsetOf(t3);
  if (gain + allowance < 0 || a < 2 || a > land.size - 2) return {};

  const bool t4Before = (sides & 2) != 0;
  const int t4 = bearing.siteAt(t4Before ? a - 1 : a + 1);
  gain += land.distance(t3, t4);
  if (t4Before) {
    const int closed = gain - land.distance(t4, t1);
    if (closed + allowance >= 0) return bearing.twoOpt(a, closed);
  }

  // Second exchange.
  const int t5 = land.neighbours[t4 * kNeighbours + (bits >> 3 & (kNeighbours - 1))];
  const int b = bearing.offsetOf(t5);
  const bool t6After = t4Before ? b < a : (sides & 4) != 0;
  if (!bearing.closes(a, t4Before, b, t6After)) return {};
  const int t6 = bearing.siteAt(t6After ? b + 1 : b - 1);
  gain += land.distance(t5, t6) - land.distance(t4, t5) - land.distance(t6, t1);
  if (gain + allowance < 0) return {};
  return bearing.threeOpt(a, t4Before, b, t6After, gain);
}

/// The same move, with the second segment called the first.
KS_PORTABLE Move renameSegments(const Move& move, int size) {
  return {move.reversed >> 1 | (move.reversed & 1) << 2, wrap(move.start + move.first, size), move.second,
          size - move.first - move.second, move.gain};
}

/// The same move, with its longest segment as the rest.
KS_PORTABLE Move sparingTheLongest(Move move, int size) {
  KS_NO_UNROLL
  while (size - move.first - move.second < (move.first > move.second ? move.first : move.second))
    move = renameSegments(move, size);
  return move;
}

/// Calls `reverse(start, length)` up to three times, in an order that carries out `move` without touching the
/// rest: reversing everything else gives the same tour.
template <class Reverse>
KS_PORTABLE void reverseSegments(const Move& move, int size, const Reverse& reverse) {
  if ((move.reversed & Move::kFirst) != 0) reverse(move.start, move.first);
  if ((move.reversed & Move::kSecond) != 0) reverse(wrap(move.start + move.first, size), move.second);
  if ((move.reversed & Move::kRest) != 0) reverse(move.start, move.first + move.second);
}

/// The same, and the longest segment is the one that is not touched.
template <class Reverse>
KS_PORTABLE void forEachReversal(const Move& move, int size, const Reverse& reverse) {
  reverseSegments(sparingTheLongest(move, size), size, reverse);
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
