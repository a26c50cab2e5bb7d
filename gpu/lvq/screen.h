#pragma once

#include <cmath>

#include "gpu/runtime/portable.h"

// Since |x − w|² = |x|² + |w|² − 2 x·w, a matrix product finds nearest prototypes fast, but it loses digits,
// and more so from rounded vectors. So each product gives an interval that is sure to hold the true value.
// Only where the best intervals overlap are distances summed again, in double precision.

namespace ks::lvq {

/// What the intervals need to know of a vector.
struct Extent {
  float square = 0;
  float length = 0;
  float rounding = 0;  ///< the length of its difference from the copy that is multiplied
};

struct Interval {
  float low = 0;
  float high = 0;
};

/// The most that summing so many terms in float can be out by, as a share of their magnitudes. It allows for
/// tensor cores, which truncate.
constexpr float summingError(int terms) {
  return static_cast<float>(terms + 16) * 0x1p-23F;
}

/// Holds |w|² − 2 x·w, which orders the prototypes as their distances do. The bounds are Cauchy and
/// Schwarz's. Their factors depend on the prototype alone, so a loop over samples works them out once.
KS_PORTABLE Interval screen(float product, const Extent& x, const Extent& w, float summing) {
  const float roundedLength = w.length + w.rounding;
  const float perLength = 2 * (w.rounding + summing * roundedLength);
  const float perRounding = 2 * (1 + summing) * roundedLength;
  const float error = summing * roundedLength * w.length + x.length * perLength + x.rounding * perRounding;
  const float middle = w.square - 2 * product;
  return {middle - error, middle + error};
}

}  // namespace ks::lvq
