#pragma once

#include "gpu/filter/tally.h"

namespace ks::filter {

/// Gathers the levels of one channel, a chunk at a time.
class ChannelTally {
 public:
  /// `offset` has been taken from the samples, and `ceiling` is the Signal's.
  ChannelTally(int bands, float offset, float ceiling) : bands_(bands), offset_(offset), ceiling_(ceiling) {}

  /// The chunk's samples and their bins.
  void addInput(std::span<const float> samples, std::span<const Bin> bins);
  /// The bins of the same chunk behind the weighting: of a band, or for the one past the last of the input.
  void addFiltered(int band, std::span<const Bin> bins, std::int64_t frames);

  /// `levels` must have its bands.
  void report(ChannelLevels& levels) const;

  float offset() const { return offset_; }

 private:
  std::vector<Meter> bands_;
  Meter flat_;
  Meter weighted_;
  float offset_;
  float ceiling_;
  double sum_ = 0;
  std::int64_t atFullScale_ = 0;
};

}  // namespace ks::filter
