#pragma once

#include <QIODevice>

namespace ks::app {

/// The faults in an audio file's wrapping that libsndfile passes over in silence.
struct ContainerCheck {
  qint64 start = 0;        ///< after any ID3 tag in front of a WAV, AIFF or FLAC file
  qint64 zeroSizeAt = -1;  ///< where an unfinished WAV gives its data's size as 0
  bool truncated = false;
};

ContainerCheck checkContainer(QIODevice& file);

}  // namespace ks::app
