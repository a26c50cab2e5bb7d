#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "gpu/filter/engine.h"
#include "gpu/filter/fft.h"
#include "gpu/filter/level_detector.h"

namespace ks::filter {

/// Makes the LevelHistory of an overview's range from the feeds of its analysis. It works on the host, since
/// an engine returns only bins, which are too coarse for a detector.
class HistoryMeter {
 public:
  struct Options {
    std::int64_t intervalMs = 0;  ///< 0 for no intervals
    std::optional<int> channel;   ///< of the curves, from 0; none for all together
    bool aside = false;           ///< work on a thread of its own, for an engine that leaves the cores idle
  };

  /// `weighting` is the filter of the frequency weighting, or null. Throws Error for too many intervals.
  HistoryMeter(Context& context, const Overview& overview, const Band* weighting, std::int64_t chunkFrames,
               Options options);

  /// Chunk by chunk, and within a chunk channel by channel. The feed must reach as far as the weighting.
  /// It must stay valid until `finish`, or else as long as the meter.
  void begin(const Feed& feed, int channel);

  /// Waits for that feed's work, or does it now. Throws what that throws.
  void finish();

  /// After the last feed.
  LevelHistory take();

 private:
  /// Overlap-save, with one stretch of a chunk as the real parts and the next as the imaginary ones.
  class Weigher {
   public:
    Weigher(Context& context, const Band& weighting, std::int64_t chunkFrames);
    std::span<const float> run(Context& context, const Feed& feed) const;

   private:
    ComplexFft::Points scratch(std::int64_t thread, int which) const;

    std::int64_t half_;
    std::int64_t size_;
    HostBuffer<std::complex<float>> gains_;
    HostBuffer<std::complex<float>> scratch_;
    HostBuffer<float> output_;
    ComplexFft fft_;
  };

  void serve(const std::stop_token& stop);
  void add(const Feed& feed, int channel);
  void sumSquares(std::span<const float> samples, Range chunk);
  void detect(int channel);

  Context& runContext_;
  std::optional<Context> asideContext_;  ///< a context belongs to one thread
  Context& context_;                     ///< one of those two
  LevelHistory history_;
  std::optional<Weigher> weigher_;
  std::vector<LevelDetector> detectors_;  ///< of each channel, and if there are several, of all together
  std::size_t plotted_;
  std::vector<double> begun_;       ///< for each channel, the energy of the step that the last chunk cut
  std::vector<std::int64_t> ends_;  ///< of the steps that end in the chunk
  std::vector<double> energies_;    ///< of those steps in one channel, and last of the one that is cut
  std::vector<double> sums_;        ///< of those steps, towards the mean over all channels

  std::future<void> done_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::packaged_task<void()> task_;
  std::jthread helper_;  ///< last, so that it is joined first
};

}  // namespace ks::filter
