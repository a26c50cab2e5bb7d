// Signals that are made from others.
#pragma once

#include <span>

#include "gpu/filter/signal.h"

namespace ks::filter {

/// One channel, from 0, as a mono signal that is read from `signal` as it is needed.
Signal channelOf(std::shared_ptr<const Signal> signal, int channel);

/// Its first `frames`, likewise.
Signal startOf(std::shared_ptr<const Signal> signal, std::int64_t frames);

/// `frames` long, and silent but for the samples of `part`, which begin at frame `first`.
Signal inSilence(Signal part, std::int64_t first, std::int64_t frames);

}  // namespace ks::filter
