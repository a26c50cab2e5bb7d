#pragma once

#include <cmath>

#include "gpu/runtime/portable.h"

// The search measures edges in whole numbers, from single-precision points. A move's gain is then exact, and
// a chain's length never drifts. `bias` is added before truncating: 0.5 rounds, and just under 1 rounds up.

namespace ks::tour {

/// The common case: Euclidean distance in the plane.
struct PlaneMetric {
  struct alignas(8) Point {
    float x, y;
  };

  const Point* points;
  float bias;

  KS_PORTABLE int operator()(int from, int to) const {
    const Point a = points[from];
    const Point b = points[to];
    const float dx = a.x - b.x;
    const float dy = a.y - b.y;
    return static_cast<int>(sqrtf(dx * dx + dy * dy) + bias);
  }
};

/// Every other problem: three dimensions, cities on a sphere, matrices, and the ties and the gap of `Sites`.
struct SpaceMetric {
  /// A tie has minus this length, and an edge that must not be used has this. No move can pay for it.
  static constexpr int kBarrier = 1 << 28;

  enum class Norm { Euclidean, Manhattan, Maximum, Arc, Table, DirectedTable };

  /// For a table, x is the city's row, and y is 1 for a site that is left. A point holds all that its edges
  /// depend on, so a kernel may copy and renumber points.
  struct alignas(16) Point {
    float x, y, z;
    int tag;  ///< twice `Sites::link`, plus 1 for the gap
  };

  const Point* points;
  float bias;
  Norm norm;
  float diameter;  ///< of the sphere, for Arc
  const int* table = nullptr;
  int tableSize = 0;  ///< its rows

  KS_PORTABLE int operator()(int from, int to) const {
    const Point a = points[from];
    const Point b = points[to];
    const int apart = (a.tag >> 1) - (b.tag >> 1);
    if (apart == 1 || apart == -1) return -kBarrier;
    if (norm == Norm::DirectedTable && a.y == b.y) return kBarrier;
    if (((a.tag | b.tag) & 1) != 0) return 0;
    if (table != nullptr) {
      const auto row = static_cast<int>(a.y > b.y ? a.x : b.x);
      return table[row * tableSize + static_cast<int>(a.y > b.y ? b.x : a.x)];
    }
    const float dx = fabsf(a.x - b.x);
    const float dy = fabsf(a.y - b.y);
    const float dz = fabsf(a.z - b.z);
    if (norm == Norm::Manhattan) return static_cast<int>(dx + dy + dz + bias);
    if (norm == Norm::Maximum) return static_cast<int>(fmaxf(dx, fmaxf(dy, dz)) + bias);
    const float chord = sqrtf(dx * dx + dy * dy + dz * dz);
    if (norm == Norm::Euclidean) return static_cast<int>(chord + bias);
    return static_cast<int>(diameter * asinf(chord < diameter ? chord / diameter : 1.0F) + bias);
  }
};

}  // namespace ks::tour
