#pragma once

#include "gpu/filter/snapshot.h"
#include "gpu/runtime/context.h"

// Curves for a logarithmic frequency axis, from 10 Hz to the Nyquist frequency.

namespace ks::filter {

/// The signal's level in a sixth of an octave around each frequency, in dBFS: pink noise is flat, and a tone
/// reads its own level. It is Welch's average, over evenly spread segments if the signal is long.
Curve inputSpectrum(Context& context, const Signal& signal);

/// Each band's gain. Where side lobes are finer than the points, the curve follows their peaks.
std::vector<Curve> bandResponses(Context& context, const Bank& bank);

}  // namespace ks::filter
