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

/// Every other rule, in three dimensions. Geographic cities lie on a sphere.
struct SpaceMetric {
  enum class Norm { Euclidean, Manhattan, Maximum, Arc };
  struct alignas(16) Point {
    float x, y, z;
  };

  const Point* points;
  float bias;
  Norm norm;
  float diameter;  ///< of the sphere, for Arc

  KS_PORTABLE int operator()(int from, int to) const {
    const Point a = points[from];
    const Point b = points[to];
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
