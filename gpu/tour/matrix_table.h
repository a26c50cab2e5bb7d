#pragma once

#include <span>

#include "gpu/runtime/buffer.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

/// A problem's matrix in search units, with the part that every route pays alike taken off.
class MatrixTable {
 public:
  MatrixTable(Context& context, const Problem& problem);

  std::span<const int> entries() const { return entries_.view(); }
  double scale() const { return scale_; }    ///< search units in one of the problem's
  double offset() const { return offset_; }  ///< what was taken off a whole route, in the problem's units

  /// The median over the cities of their shortest leg that is longer than 0, in search units.
  double shortLeg() const { return shortLeg_; }

 private:
  HostBuffer<int> entries_;
  double scale_ = 1;
  double offset_ = 0;
  double shortLeg_ = 0;
};

}  // namespace ks::tour
