#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "gpu/runtime/portable.h"

// Waveforms and levels are gathered in bins of frames, so that only a summary has to leave the device.

namespace ks::filter {

inline constexpr int kMaxBins = 8192;

struct Bin {
  float low = INFINITY;
  float high = -INFINITY;
  double energy = 0;

  KS_PORTABLE void include(const Bin& other) {
    low = fminf(low, other.low);
    high = fmaxf(high, other.high);
    energy += other.energy;
  }
};

/// The bins that a chunk touches. Bins count from the signal's start, so the outer two may be partly covered.
struct Binning {
  std::int64_t chunkFirst;
  std::int64_t chunkFrames;
  std::int64_t binFrames;

  KS_PORTABLE std::int64_t firstBin() const { return chunkFirst / binFrames; }
  KS_PORTABLE std::int64_t count() const {
    return divideUp(chunkFirst + chunkFrames, binFrames) - firstBin();
  }

  /// Where the chunk's bin `index` starts in the chunk; for `count()`, where the chunk ends.
  KS_PORTABLE std::int64_t start(std::int64_t index) const {
    const std::int64_t offset = (firstBin() + index) * binFrames - chunkFirst;
    return offset < 0 ? 0 : (offset > chunkFrames ? chunkFrames : offset);
  }
};

Bin summarise(std::span<const float> samples);

}  // namespace ks::filter
