#pragma once

#include <stop_token>

#include "gpu/filter/signal.h"

namespace ks::filter {

/// Each channel's DC offset around `range`: the constant that a recorder has added, and that is no sound. It
/// is 0 where there is none that would change a level, and the list is empty if that is so of all channels.
/// At most four seconds are read.
std::vector<float> findOffsets(const Signal& signal, Range range, const std::stop_token& stop = {});

}  // namespace ks::filter
