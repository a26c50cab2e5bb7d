#pragma once

#include <complex>

#include "gpu/filter/snapshot.h"
#include "gpu/runtime/context.h"

namespace ks::filter {

/// The response of the analogue weighting network of IEC 61672-1, with a gain of 1 at 1 kHz.
std::complex<double> weightingResponse(Weighting weighting, double hertz);

/// By how many frames the network makes a filter reach further, at most. In an eighth of a second its slowest
/// poles decay to a millionth.
inline int weightingReach(int sampleRate) {
  return std::max(sampleRate / 8, 512);
}

/// `band` behind the weighting network, as one filter. It has the network's phase as well as its gain, which
/// matters for peaks.
Band weigh(Context& context, const Band& band, Weighting weighting, int sampleRate);

}  // namespace ks::filter
