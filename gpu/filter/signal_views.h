// Signals that are made from others.
#pragma once

#include <span>

#include "gpu/filter/signal.h"

namespace ks::filter {

/// One channel, from 0, as a mono signal that is read from `signal` as it is needed.
Signal channelOf(std::shared_ptr<const Signal> signal, int channel);

/// With a constant taken from each channel. `signal` must outlive it.
Signal withoutOffsets(const Signal& signal, std::vector<float> offsets);

/// `frames` long, and silent but for the samples of `part`, which begin at frame `first`.
Signal inSilence(Signal part, std::int64_t first, std::int64_t frames);

}  // namespace ks::filter
