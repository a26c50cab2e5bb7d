#pragma once

#include <sndfile.h>

#include <QIODevice>
#include <memory>

namespace ks::app {

/// Shows libsndfile a QIODevice, so that it goes by content and never by name.
struct SoundIo {
  struct Close {
    void operator()(SNDFILE* sound) const { sf_close(sound); }
  };
  using Handle = std::unique_ptr<SNDFILE, Close>;

  QIODevice& device;
  qint64 start = 0;           ///< bytes before this are hidden
  qint64 unknownSizeAt = -1;  ///< the four bytes here read as 0xFFFFFFFF, "up to the end of the file"
  std::string whyNotOpen;

  /// Null on failure. This object must outlive the handle.
  Handle open(int mode, SF_INFO& info);
};

}  // namespace ks::app
