#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ks::filter {

inline constexpr int kMaxSampleRate = 768'000;
inline constexpr int kMaxChannels = 256;
inline constexpr std::int64_t kMaxSamples = std::int64_t{1} << 30;  ///< frames × channels in memory: 4 GiB
inline constexpr std::int64_t kMaxFrames = std::int64_t{1} << 36;   ///< of a stream: 16 days at 48 kHz

/// Frames [first, first + count).
struct Range {
  std::int64_t first = 0;
  std::int64_t count = 0;

  std::int64_t end() const { return first + count; }

  Range overlap(Range other) const {
    const std::int64_t start = std::max(first, other.first);
    return {start, std::max<std::int64_t>(0, std::min(end(), other.end()) - start)};
  }

  bool operator==(const Range&) const = default;
};

/// Reads frames from anywhere in a recording, fastest in order. It belongs to one thread at a time.
class FrameReader {
 public:
  FrameReader() = default;
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  virtual ~FrameReader() = default;

  /// Writes `range`, which lies within the recording, to one row for each channel. Rows start `stride`
  /// samples apart. What is damaged reads as silence, with a warning; a file that has gone throws Error.
  virtual void read(Range range, float* rows, std::int64_t stride) = 0;

  /// On what has been read so far.
  virtual std::vector<std::string> warnings() const { return {}; }
};

/// A recording that is decoded as it is needed.
struct Stream {
  std::int64_t frames = 0;
  std::function<std::unique_ptr<FrameReader>()> open;  ///< any thread may call it; throws Error
  std::optional<Range> held;  ///< if only these frames are known, and silence stands in for the rest
};

/// A recording, with full scale at 1. Filters take it to be silent before its start and after its end.
struct Signal {
  std::string name;
  int sampleRate = 0;
  std::vector<std::vector<float>> channels;  ///< all of one length; each is empty if there is a stream
  std::optional<Stream> stream;
  std::uint32_t layout = 0;      ///< see speakers.h; 0 if its file does not say
  float ceiling = 1 - 0x1p-15F;  ///< from this size up to 1, a sample is the most that its format holds

  std::int64_t frames() const {
    if (stream) return stream->frames;
    return channels.empty() ? 0 : std::ssize(channels.front());
  }
  Range held() const { return stream && stream->held ? *stream->held : Range{0, frames()}; }
  int channelCount() const { return static_cast<int>(channels.size()); }
  double seconds() const { return static_cast<double>(frames()) / sampleRate; }
};

/// Reads any range of a signal, in memory or streamed, with silence outside it. The signal must outlive it.
class SignalReader {
 public:
  explicit SignalReader(const Signal& signal);

  /// As FrameReader::read, but `range` may reach past either end.
  void read(Range range, float* rows, std::int64_t stride);

  /// The same, as a signal in memory.
  Signal cut(Range range);

  std::vector<std::string> warnings() const;

 private:
  const Signal& signal_;
  std::unique_ptr<FrameReader> stream_;
};

/// How many of the samples are from `ceiling` up to 1 in size.
std::int64_t countAtFullScale(std::span<const float> samples, float ceiling);

/// The level of silence, so that every level is a number.
inline constexpr double kSilenceDb = -300;

inline double powerToDb(double power) {
  return std::max(kSilenceDb, 10 * std::log10(power));
}

}  // namespace ks::filter
