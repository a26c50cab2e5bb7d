#pragma once

#include <memory>
#include <span>

#include "gpu/filter/bank.h"
#include "gpu/filter/bins.h"
#include "gpu/filter/signal.h"
#include "gpu/runtime/buffer.h"

namespace ks::filter {

/// What an engine is sized for.
struct Sizing {
  std::int64_t frames = 0;       ///< of the whole signal
  std::int64_t chunkFrames = 0;  ///< 0 leaves it to the engine, which aims at a few milliseconds
  int channels = 1;
  std::int64_t binFrames = 0;  ///< what `summarise` will be asked for, if that is known
  bool samples = true;         ///< whether `read` will ever be called
  int fftSize = 0;  ///< for `fft`: a power of two above the longest band's taps; 0 leaves it to the engine

  /// The chunk to allocate for: a multiple of `granule`, near the wish, that splits the signal evenly.
  std::int64_t choose(std::int64_t preferred, std::int64_t granule) const;

  /// The most bins that a chunk of this length can touch.
  std::int64_t mostBins(std::int64_t chunk) const { return binFrames > 0 ? chunk / binFrames + 2 : kMaxBins; }
};

/// A chunk of one or two channels, with the audio around it. Frames that are not here are silent.
struct Feed {
  std::span<const float> channel;
  Range chunk;
  std::int64_t first = 0;          ///< the frame of `channel`'s first sample
  std::span<const float> partner;  ///< a second channel of the same frames, or empty
  bool samples = true;             ///< whether `read` will be called for this chunk

  int channels() const { return partner.empty() ? 1 : 2; }
  std::span<const float> operator[](int index) const { return index == 0 ? channel : partner; }
};

/// One way to run a bank. It takes one chunk of one or two channels at a time, so its memory depends on
/// neither the length nor the channels. All memory is allocated on construction, and each call waits for its
/// work.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// The most frames that `feed` takes.
  virtual std::int64_t chunkFrames() const = 0;

  /// Takes the chunk, and as much on either side as the filters reach.
  virtual void feed(const Feed& feed) = 0;

  /// Computes every band of the chunk. The results stay on the device.
  virtual void filter() = 0;

  /// The chunk's bins (see Binning) over the fed channels, band after band. Unless the Sizing gave
  /// `binFrames`, the signal must have at most kMaxBins.
  virtual std::span<const Bin> summarise(std::int64_t binFrames) = 0;

  /// Copies out part of a band, from frame `offset` of the chunk. The bands of a Feed's partner are numbered
  /// on from those of its first channel.
  virtual void read(int band, std::int64_t offset, std::span<float> samples) = 0;

  /// 2 if a Feed may have a partner.
  virtual int channelsAtOnce() const { return 1; }

  /// How much audio a Feed should hold on either side of its chunk, if more than the longest band reaches.
  virtual int halo() const { return 0; }

  /// Starts to copy what will be fed next, beside the next `filter`, and does not wait. The audio must stay
  /// as it is until then.
  virtual void prefetch(const Feed& /*feed*/) {}

  /// For an engine that runs all bands in one launch: how much of the last `filter` it measured to be each
  /// band's, in milliseconds. Valid after `summarise`.
  virtual std::span<const double> bandMs() const { return {}; }
};

/// `bank` must outlive the engine.
using EngineFactory = std::unique_ptr<Engine>(Context&, const Bank& bank, const Sizing&);

/// Fills `window` from frame `first` of `channel`, with silence wherever the channel has no frame.
template <class Sample>
void copyWindow(std::span<const float> channel, std::int64_t first, std::span<Sample> window) {
  const Range present = Range{first, std::ssize(window)}.overlap({0, std::ssize(channel)});
  const auto start = window.begin() + std::min(present.first - first, std::ssize(window));
  std::fill(window.begin(), start, Sample{});
  if (present.count > 0) std::copy_n(channel.begin() + present.first, present.count, start);
  std::fill(start + present.count, window.end(), Sample{});
}

}  // namespace ks::filter
