#pragma once

#include <optional>

#include "app/filter/formats/spliced_file.h"
#include "app/io/reading.h"

namespace ks::app {

/// Bytes that a decoder can take for a whole file.
struct AudioPart {
  enum class Follows {
    Directly,
    KnownHole,   ///< see `granules`
    UnknownHole  ///< some audio is lost, and nothing says how much
  };

  Splice bytes;
  Follows follows = Follows::Directly;
  std::int64_t granules = 0;  ///< from the end of the part before to the end of this one
  int granuleRate = 0;        ///< 0 for the sample rate
  bool cutByHole = false;     ///< so its end is missing, although the file's is not
};

/// libsndfile stops at the end of a file's first recording, and closes up a hole in Ogg. So a chained or
/// damaged Ogg file is cut into parts, as are files of other formats that were joined end to end. There is
/// at least one. `start` is past any ID3 tag.
std::vector<AudioPart> findAudioParts(const Reading& reading, QIODevice& file, qint64 start);

}  // namespace ks::app
