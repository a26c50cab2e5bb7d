#pragma once

#include "gpu/filter/engine.h"

namespace ks::filter {

/// The definition of the bank, in double precision: every other method is measured against it.
class Reference {
 public:
  static constexpr std::int64_t kGroup = 32;  ///< neighbouring outputs that are summed side by side

  Reference(Context& context, const Bank& bank);

  /// The most frames that `run` takes: a few milliseconds' worth.
  std::int64_t chunkFrames() const { return chunkFrames_; }

  /// Computes every band for `chunk` of `channel`.
  void run(std::span<const float> channel, Range chunk);

  std::span<const double> output(int band) const { return outputs_.view(band * chunkFrames_, frames_); }

 private:
  static constexpr std::int64_t kGroupsPerThread = 12;

  Context& context_;
  const Bank& bank_;
  int halo_;
  std::int64_t chunkFrames_;
  std::int64_t frames_ = 0;
  HostBuffer<double> window_;
  HostBuffer<double> outputs_;
};

}  // namespace ks::filter
