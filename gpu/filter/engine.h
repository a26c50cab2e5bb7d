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

  /// The chunk to allocate for: a multiple of `granule`, near the wish, that splits the signal evenly.
  std::int64_t choose(std::int64_t preferred, std::int64_t granule) const;
};

/// One way to run a bank. It takes one chunk of one channel at a time, so its memory depends on neither the
/// length nor the channels. All memory is allocated on construction, and each call waits for its work.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// The most frames that `load` takes.
  virtual std::int64_t chunkFrames() const = 0;

  /// Takes `chunk` of `channel`, and as much on either side as the filters reach.
  virtual void load(std::span<const float> channel, Range chunk) = 0;

  /// Computes every band of the chunk. The results stay on the device.
  virtual void filter() = 0;

  /// The chunk's bins (see Binning), band after band. The signal must have at most kMaxBins.
  virtual std::span<const Bin> summarise(std::int64_t binFrames) = 0;

  /// Copies out part of a band, from frame `offset` of the chunk.
  virtual void read(int band, std::int64_t offset, std::span<float> samples) = 0;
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
