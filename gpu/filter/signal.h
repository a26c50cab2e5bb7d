#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace ks::filter {

inline constexpr int kMaxSampleRate = 768'000;
inline constexpr int kMaxChannels = 256;
inline constexpr std::int64_t kMaxSamples = std::int64_t{1} << 30;  ///< frames × channels: 4 GiB as floats

/// Frames [first, first + count).
struct Range {
  std::int64_t first = 0;
  std::int64_t count = 0;

  std::int64_t end() const { return first + count; }

  Range overlap(Range other) const {
    const std::int64_t start = std::max(first, other.first);
    return {start, std::max<std::int64_t>(0, std::min(end(), other.end()) - start)};
  }
};

/// A recording, with full scale at 1. Filters take it to be silent before its start and after its end.
struct Signal {
  std::string name;
  int sampleRate = 0;
  std::vector<std::vector<float>> channels;  ///< all of one length

  std::int64_t frames() const { return channels.empty() ? 0 : std::ssize(channels.front()); }
  int channelCount() const { return static_cast<int>(channels.size()); }
  double seconds() const { return static_cast<double>(frames()) / sampleRate; }
};

/// The level of silence, so that every level is a number.
inline constexpr double kSilenceDb = -300;

inline double powerToDb(double power) {
  return std::max(kSilenceDb, 10 * std::log10(power));
}

}  // namespace ks::filter
