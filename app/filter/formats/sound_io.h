#pragma once

#include <sndfile.h>

#include <QIODevice>
#include <memory>

#include "app/filter/formats/audio_container.h"
#include "gpu/filter/speakers.h"

namespace ks::app {

/// libsndfile's name for each bit of a layout.
inline constexpr std::array<int, filter::kSpeakerBits> kSoundSpeakers{SF_CHANNEL_MAP_LEFT,
                                                                      SF_CHANNEL_MAP_RIGHT,
                                                                      SF_CHANNEL_MAP_CENTER,
                                                                      SF_CHANNEL_MAP_LFE,
                                                                      SF_CHANNEL_MAP_REAR_LEFT,
                                                                      SF_CHANNEL_MAP_REAR_RIGHT,
                                                                      SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
                                                                      SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
                                                                      SF_CHANNEL_MAP_REAR_CENTER,
                                                                      SF_CHANNEL_MAP_SIDE_LEFT,
                                                                      SF_CHANNEL_MAP_SIDE_RIGHT,
                                                                      SF_CHANNEL_MAP_TOP_CENTER,
                                                                      SF_CHANNEL_MAP_TOP_FRONT_LEFT,
                                                                      SF_CHANNEL_MAP_TOP_FRONT_CENTER,
                                                                      SF_CHANNEL_MAP_TOP_FRONT_RIGHT,
                                                                      SF_CHANNEL_MAP_TOP_REAR_LEFT,
                                                                      SF_CHANNEL_MAP_TOP_REAR_CENTER,
                                                                      SF_CHANNEL_MAP_TOP_REAR_RIGHT};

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

  /// On writing, the first of these bytes to come are changed to the second, of the same length.
  std::pair<QByteArray, QByteArray> exchange;
  std::string whyNotOpen;
  bool unrecognised = false;  ///< it did not open because its format is unknown

  /// Null on failure. This object must outlive the handle.
  Handle open(int mode, SF_INFO& info);
};

}  // namespace ks::app
