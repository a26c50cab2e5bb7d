#pragma once

#include <span>

#include "app/filter/formats/audio_format.h"
#include "app/filter/formats/sound_io.h"
#include "app/io/file.h"
#include "gpu/runtime/random.h"

namespace ks::app {

/// Writes one WAV or FLAC file, which replaces `path` only on `commit`. Failures throw Error.
class AudioWriter {
 public:
  struct Shape {
    int sampleRate = 0;
    int channels = 0;
    std::int64_t frames = 0;   ///< how many are to come, which decides between WAV and RF64
    std::uint32_t layout = 0;  ///< as in Signal
    bool ofSample = false;     ///< it is made from a built-in sample
  };

  /// Files that may be summed later need different seeds, or their dither would add up in step.
  AudioWriter(const QString& path, AudioFormat format, Shape shape, int ditherSeed = 0);

  /// Whole frames. The file does not depend on how they are split between calls.
  void write(std::span<const float> interleaved);

  /// Writes all that is held back, so that a full disk shows before any file of a set is replaced.
  void finish();
  WrittenAudio commit();

 private:
  void writeLayout(std::uint32_t layout);
  void noteClipping(std::span<const float> interleaved);
  void writeIntegers(std::span<const float> interleaved);
  void checkWritten(sf_count_t written, std::size_t wanted);

  OutputFile file_;
  SoundIo io_;
  SoundIo::Handle sound_;
  WrittenAudio written_;
  std::string mark_;
  int channels_;
  double steps_;  ///< from 0 to full scale
  Random dither_;
};

}  // namespace ks::app
