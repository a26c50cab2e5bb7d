#pragma once

#include "gpu/filter/engine.h"

namespace ks::filter {

/// The buffers that an engine asks of its base class.
struct Layout {
  std::int64_t chunkFrames = 0;
  int halo = 0;
  std::int64_t bins = kMaxBins;  ///< for each band
  int channels = 1;
  bool samples = true;  ///< whether the bands are stored at all

  Layout(std::int64_t frames, int reach) : chunkFrames(frames), halo(reach) {}
  Layout(const Sizing& sizing, std::int64_t frames, int reach)
      : chunkFrames(frames), halo(reach), bins(sizing.mostBins(frames)) {}

  std::int64_t outputs(const Bank& bank) const { return samples ? chunkFrames * channels * bank.size() : 0; }

  /// Throws std::length_error for a feed that does not fit.
  void check(const Feed& feed) const {
    if (feed.chunk.count > chunkFrames || feed.channels() > channels)
      throw std::length_error("the chunk is too large for this engine");
  }
};

}  // namespace ks::filter
