#pragma once

#include <map>

#include "gpu/filter/fft.h"
#include "gpu/filter/signal.h"

namespace ks::filter {

/// Filters any part of a signal with one filter of any length, for listening.
///
/// This is uniformly partitioned overlap-save. The spectra of the input's blocks do not depend on the filter
/// and are kept, so that a new filter costs its own transforms and is in full effect from its first frame.
/// Output frame i belongs to input frame i: the filter reads ahead instead of delaying.
class Convolver {
 public:
  /// A signal with more than `channels` is mixed down, and a mono one is copied to all. `keptFrames` is how
  /// far back `render` can go without reading again. The signal must outlive the convolver.
  Convolver(const Signal& signal, int channels, std::int64_t keptFrames);

  /// From h[-half] to h[half], as in Band. Until the first call, the filter is an impulse.
  void setFilter(std::span<const double> taps);

  /// Passes the input on as it is, while staying ready to filter.
  void setBypass(bool bypass);

  /// `range` may reach past either end of the signal.
  void render(Range range, float* interleaved);

 private:
  /// Two channels share a transform, as its real and imaginary parts. Such pairs lie one after another.
  using Points = std::vector<std::complex<float>>;

  /// Blocks by their number. Those that were used longest ago make room.
  class BlockCache {
   public:
    Points* find(std::int64_t block);
    Points& add(std::int64_t block, std::size_t size, std::size_t room);
    void clear() { entries_.clear(); }

   private:
    struct Entry {
      std::uint64_t used = 0;
      Points points;
    };

    std::map<std::int64_t, Entry> entries_;
    std::uint64_t clock_ = 0;
  };

  void readBlock(std::int64_t block);
  const Points& inputSpectrum(std::int64_t block);
  const Points& outputBlock(std::int64_t block);

  const Signal& signal_;
  SignalReader reader_;
  std::int64_t channels_;
  std::int64_t pairs_;
  std::int64_t size_;  ///< the frames in a block; transforms are twice as long
  std::int64_t keptBlocks_;
  std::vector<float> downmix_;  ///< for each output channel, the weight of each of the signal's

  std::vector<float> rows_;
  Points window_;  ///< the two blocks that were read last
  std::optional<std::int64_t> lastRead_;
  Points sum_;
  Points scratch_;
  ComplexFft fft_;

  Points partitions_;  ///< the spectra of the filter's parts, earliest first
  std::int64_t firstPartition_ = 0;
  bool bypass_ = false;
  BlockCache inputs_;
  BlockCache outputs_;
};

}  // namespace ks::filter
