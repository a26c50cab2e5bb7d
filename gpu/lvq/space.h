#pragma once

#include "gpu/lvq/model.h"
#include "gpu/lvq/rows.h"

namespace ks::lvq {

/// Fits a scaling to these rows alone, so that the test rows teach it nothing. `scale` is not Auto.
Scaling fitScaling(const Context& context, const Dataset& dataset, std::span<const int> rows, Scale scale);

/// A dataset's rows as the engines see them: scaled, in single precision.
class Space {
 public:
  /// Bytes under one scale are taken times this, which half precision holds exactly. They are never copied.
  static constexpr float kByteFactor = 1.0F / 256;

  /// `dataset` must outlive the space. `typical` rows, in random order, give the spread.
  Space(Context& context, const Dataset& dataset, const Scaling& scaling, std::span<const int> typical = {});

  int rows() const { return rows_; }
  int features() const { return features_; }
  double rowBytes() const { return static_cast<double>(features_ * (bytes_.empty() ? sizeof(float) : 1)); }

  /// The root of the features' mean variance, and 1 if that is zero.
  double spread() const { return spread_; }

  /// No scaled value is larger in magnitude.
  float reach() const { return reach_; }

  /// Writes `features()` values, and leaves the padding alone.
  void load(int row, float* to) const;
  void prefetch(int row) const;

  /// One of these holds the rows.
  std::span<const std::uint8_t> bytes() const { return bytes_; }
  std::span<const float> floats() const { return floats_.view(); }

 private:
  double measureSpread(std::span<const int> typical) const;

  int rows_;
  int features_;
  std::span<const std::uint8_t> bytes_;
  HostBuffer<float> floats_;
  float reach_ = 1;
  double spread_ = 1;
};

}  // namespace ks::lvq
