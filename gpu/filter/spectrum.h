#pragma once

#include "gpu/filter/snapshot.h"
#include "gpu/runtime/context.h"

// Curves for a logarithmic frequency axis, from 10 Hz to the Nyquist frequency.

namespace ks::filter {

std::vector<double> hannWindow(std::int64_t length);

/// Welch's average over `range`, of evenly spread segments if that is long. The number of bins depends only
/// on the sample rate. Throws Error if the range holds no frames.
PowerSpectrum welchSpectrum(Context& context, const Signal& signal, Range range);

/// The mean of the filter's squared gain over each bin of a PowerSpectrum that has `bins` of them.
std::vector<double> powerGains(Context& context, const Band& filter, std::size_t bins);

/// The level in a sixth of an octave around each frequency, in dBFS: pink noise is flat, and a tone reads its
/// own level. With a filter's `powerGains`, it is the level behind that filter.
Curve smoothSpectrum(const PowerSpectrum& spectrum, std::span<const double> gains = {});

}  // namespace ks::filter
