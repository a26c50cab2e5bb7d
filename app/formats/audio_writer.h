#pragma once

#include <span>

#include "app/formats/file.h"
#include "app/formats/sound_io.h"

namespace ks::app {

/// Writes 32-bit float WAV, in which a mix above full scale is kept as it is. Failures throw Error.
class AudioWriter {
 public:
  AudioWriter(const QString& path, const filter::Signal& like);

  void write(std::span<const float> interleaved);
  void commit();

 private:
  OutputFile file_;
  SoundIo io_;
  SoundIo::Handle sound_;
};

}  // namespace ks::app
