#pragma once

#include <QIODevice>
#include <optional>
#include <vector>

namespace ks::app {

/// Bytes that are shown to the decoder in place of the file's own.
struct Patch {
  qint64 at = 0;
  QByteArray bytes;
};

/// The faults in an audio file's wrapping that libsndfile passes over in silence, or stumbles on.
struct ContainerCheck {
  qint64 start = 0;  ///< after any ID3 tags, and after the header of a WAV that wraps an MP3
  qint64 end = 0;    ///< of the whole, if the header says and the file is that long
  std::vector<Patch> patches;
  int waveCodec = 0;  ///< the format tag of a WAV

  /// Where the samples start, if the header's size for them is no use.
  qint64 endlessFrom = -1;
  qint64 samplesEnd = -1;  ///< of such samples, if something else follows them
  bool bigEndian = false;  ///< of such samples

  bool unfinished = false;  ///< the header gives no length, or too short a one
  bool truncated = false;
  /// The loudspeakers, as in gpu/filter/speakers.h, if the header names them and libsndfile may not.
  std::optional<std::uint32_t> layout;
};

/// The tag in which a FLAC file gives its layout, up to the number.
inline constexpr QByteArrayView kFlacLayoutTag = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=";

ContainerCheck checkContainer(QIODevice& file);

/// Padded with zeros past the end of the file.
QByteArray bytesAt(QIODevice& file, qint64 offset, qint64 count);

/// Whether an ID3 or APE tag starts there.
bool isTagAt(QIODevice& file, qint64 offset);

}  // namespace ks::app
