#pragma once

#include <sndfile.h>

#include <QIODevice>
#include <memory>

#include "app/formats/audio_container.h"

namespace ks::app {

/// Shows libsndfile a QIODevice, so that it goes by content and never by name.
struct SoundIo {
  struct Close {
    void operator()(SNDFILE* sound) const { sf_close(sound); }
  };
  using Handle = std::unique_ptr<SNDFILE, Close>;

  QIODevice& device;
  qint64 start = 0;  ///< bytes before this are hidden
  qint64 end = -1;   ///< if set, where the file seems to end
  std::vector<Patch> patches;

  std::string whyNotOpen;
  bool unrecognised = false;  ///< it did not open because its format is unknown

  /// Null on failure. This object must outlive the handle.
  Handle open(int mode, SF_INFO& info);
};

}  // namespace ks::app
