#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace ks::app {

/// A stream to the system's default output. It is all that playback knows of the audio system, and a build
/// has one implementation: pulse_speaker.cpp on Linux, and miniaudio_speaker.cpp on Windows. One thread uses
/// it.
class Speaker {
 public:
  struct Format {
    int rate = 0;
    int channels = 0;
    std::uint32_t layout = 0;  ///< as in gpu/filter/speakers.h; 0 for the usual one
  };

  /// A change cannot be heard before what is in the buffer, so that is kept short.
  static constexpr std::int64_t kBufferMicroseconds = 50'000;

  /// The default output's own format, or nothing if there is no output. `mayStartServer` lets the system
  /// start its sound server, which is too much for a question that is asked again and again.
  static std::optional<Format> find(bool mayStartServer);

  /// In the format that is nearest to `wanted`. Throws Error.
  static std::unique_ptr<Speaker> open(const Format& wanted);

  Speaker() = default;
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  virtual ~Speaker() = default;

  virtual Format format() const = 0;

  /// Catches up with the device, and returns whether it still works. Call it every few milliseconds.
  virtual bool poll() = 0;

  /// Whether the buffer is not full. A short `write` may overfill it.
  virtual bool hasRoom() = 0;

  /// Samples are from -1 to 1.
  virtual void write(std::span<const float> interleaved) = 0;

  /// How many frames have left the device.
  virtual std::int64_t played() = 0;
};

}  // namespace ks::app
