#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "gpu/filter/engine.h"

namespace ks::filter {

/// Cuts a signal into feeds: chunk by chunk, and within a chunk channel by channel.
///
/// A signal in memory is fed in place. A streamed one is decoded by a thread of its own into three windows in
/// turn, so that one chunk can be decoded while the last is copied to a card and the one before is filtered.
class Feeder {
 public:
  struct Shape {
    std::int64_t chunkFrames = 0;
    int halo = 0;
    int channelsAtOnce = 1;
    std::int64_t origin = 0;  ///< the signal's frame that the feeds call 0
  };

  /// `context` and `signal` must outlive the feeder.
  Feeder(Context& context, const Signal& signal, Shape shape);

  /// Begins a pass over these frames. Any earlier pass must have finished.
  void start(Range frames);

  bool finished() const { return chunk_ == chunks_; }
  int channel() const { return channel_; }  ///< the first of the current feed
  double progress() const;

  /// These wait for the decoder, and throw what it threw. A feed is valid until its chunk is left behind.
  Feed current() { return feedAt(chunk_, channel_); }
  std::optional<Feed> following();

  void advance();

  /// Ask between passes.
  std::vector<std::string> warnings() const { return reader_.warnings(); }

 private:
  static constexpr int kWindows = 3;

  Range chunkAt(std::int64_t index) const;
  float* window(std::int64_t chunk) const;
  Feed feedAt(std::int64_t chunk, int channel);
  void await(std::int64_t chunk);
  void decodeAhead(const std::stop_token& stop);
  void decode(std::int64_t chunk, const std::stop_token& stop);

  Context& context_;
  const Signal& signal_;
  Shape shape_;
  std::int64_t stride_;
  SignalReader reader_;
  std::optional<Allocation> windows_;
  int channel_ = 0;
  std::int64_t awaited_ = 0;

  // Shared with the decoder.
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Range frames_;
  std::int64_t chunks_ = 0;
  std::int64_t chunk_ = 0;
  std::int64_t decoded_ = 0;
  struct Timed {
    Stopwatch since;
    double seconds = 0;
  } timed_[kWindows];
  std::exception_ptr failure_;
  std::jthread decoder_;
};

}  // namespace ks::filter
