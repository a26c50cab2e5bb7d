#pragma once

#include <stop_token>

#include "gpu/filter/signal.h"

namespace ks::filter {

/// What a recorder has added to a channel, and what is no sound.
struct Offset {
  float value = 0;      ///< 0 if there is none that would change a level
  bool varies = false;  ///< then `value` is the largest that was seen
};

/// Each channel's around `range`; empty if none has one. At most four seconds are read.
std::vector<Offset> findOffsets(const Signal& signal, Range range, const std::stop_token& stop = {});

/// With each channel's taken out: a constant, except from digital silence; or if it varies, the moving
/// average, which is a high-pass at about 6 Hz such as a meter has. `signal` must outlive it.
Signal withoutOffsets(const Signal& signal, std::vector<Offset> offsets);

}  // namespace ks::filter
