#pragma once

#include "gpu/filter/level_accumulator.h"

namespace ks::filter {

/// Gathers the levels of one channel, a chunk at a time.
class ChannelMeter {
 public:
  /// `ceiling` is the Signal's.
  ChannelMeter(int bands, float ceiling) : bands_(bands), ceiling_(ceiling) {}

  /// The chunk's bins without its offset, and its samples and their bins as they are.
  void addInput(std::span<const Bin> bins, std::span<const float> raw, std::span<const Bin> rawBins);

  /// The bins of the same chunk behind the weighting: of a band, or for the one past the last of the input.
  void addFiltered(int band, std::span<const Bin> bins, std::int64_t frames);

  /// `levels` must have its bands.
  void report(ChannelLevels& levels) const;

 private:
  std::vector<Meter> bands_;
  Meter flat_;
  Meter weighted_;
  Meter raw_;
  float ceiling_;

  std::int64_t atFullScale_ = 0;
};

}  // namespace ks::filter
