#pragma once

#include <QString>
#include <cstdint>
#include <optional>
#include <string>

namespace ks::app {

/// How audio is written.
struct AudioFormat {
  enum class Container { Wav, Flac };  ///< a WAV past 4 GB becomes RF64
  enum class Depth { Int16, Int24, Float };

  Container container = Container::Wav;
  Depth depth = Depth::Float;
  bool dither = true;  ///< triangular, and the same on every run; float has none

  /// The suffix picks the container. Without a depth, WAV is float and FLAC has 24 bits. Throws UsageError
  /// for another suffix, and for float FLAC.
  static AudioFormat of(const QString& path, std::optional<Depth> depth = {}, bool dither = true);

  bool isFloat() const { return depth == Depth::Float; }
  int bits() const { return depth == Depth::Int16 ? 16 : (depth == Depth::Int24 ? 24 : 32); }
  std::string text() const;  ///< "24-bit FLAC"
};

/// The samples of a written file that lay past full scale. Integers clip them; float keeps them.
struct Clipping {
  std::int64_t samples = 0;
  double peak = 0;              ///< before clipping, with full scale at 1
  std::int64_t firstFrame = 0;  ///< of the first such sample, in the written file
  int firstChannel = 0;         ///< from 0
  double safeGainDb = 0;        ///< the largest further gain, in hundredths, with which none would; at most 0
};

struct WrittenAudio {
  QString path;
  AudioFormat format;
  int sampleRate = 0;
  std::int64_t frames = 0;
  Clipping clipping;

  /// One sentence that names the file; empty if no sample lay past full scale.
  std::string clippingText() const;
};

/// Where one band of an export to `path` goes: "song.wav", 6 and "1k" give "song-06-1k.wav".
QString bandPath(const QString& path, int number, const std::string& label);

/// Whether `bandPath` could make `name` of `path`, for a remainder or a band that is labelled by frequency.
bool isBandPath(const QString& path, const QString& name);

}  // namespace ks::app
