#pragma once

#include "app/io/reading.h"
#include "gpu/filter/signal.h"

namespace ks::app {

/// The most samples, over all channels, that are held in memory. Compressed files have the higher limit,
/// since they are slower to read again.
struct MemoryLimits {
  std::int64_t plain = std::int64_t{1} << 24;
  std::int64_t compressed = std::int64_t{1} << 26;

  /// The defaults, or for both the number in KERNELSCOPE_STREAM_ABOVE.
  static MemoryLimits fromEnvironment();
};

/// Reads any format that libsndfile, mpg123 or FFmpeg decodes. A damaged file gives what can be read, with a
/// warning. A file past the limit becomes a stream, whose readers give the warnings on its samples.
filter::Signal readAudio(Reading& reading, MemoryLimits limits = MemoryLimits::fromEnvironment());

}  // namespace ks::app
