#pragma once

#include "gpu/filter/bins.h"
#include "gpu/filter/engine.h"
#include "gpu/filter/snapshot.h"

namespace ks::filter {

/// Sums bins into a level.
class Meter {
 public:
  void add(std::span<const Bin> bins, std::int64_t samples);
  double meanSquare() const { return energy_ / static_cast<double>(samples_); }
  Level level() const { return {powerToDb(meanSquare()), powerToDb(static_cast<double>(peak_) * peak_)}; }
  float peak() const { return peak_; }
  std::int64_t samples() const { return samples_; }

 private:
  double energy_ = 0;
  std::int64_t samples_ = 0;
  float peak_ = 0;
};

/// Gathers the bins of chunks into the levels and the waveform of one band, or of the input.
class LevelAccumulator {
 public:
  /// Empties `result`, and sizes it for the overview's bins.
  static void prepare(const Overview& overview, BandResult& result);

  /// Adds a chunk of so many channels. The waveform is of `drawn`, if there are any.
  void add(const Overview& overview, Range chunk, int channels, std::span<const Bin> bins, BandResult& result,
           std::span<const Bin> drawn = {});

 private:
  Meter meter_;
};

/// Reduces a feed's own chunk to its bins, at the start of `room`, and returns them.
std::span<const Bin> summariseInput(Context& context, const Feed& feed, std::int64_t binFrames,
                                    std::span<Bin> room);

/// How many frames the reference runs on: a second, or less of a bank with more than four seconds of taps.
std::int64_t excerptFrames(const Overview& overview);

/// The loudest stretch of that length, in the signal's frames. A comparison made on silence would prove
/// nothing.
Range loudestExcerpt(const Overview& overview, const BandResult& input);

}  // namespace ks::filter
