#pragma once

#include "gpu/filter/bank_spec.h"

namespace ks::filter {

/// Taps from elsewhere, as a Band holds them. An odd, symmetric row is centred. Any other is aligned at its
/// largest tap, and padded with zeros. Throws Error if they are all zero, or too many.
std::vector<double> alignTaps(std::vector<double> taps);

/// A bank of aligned taps, lowest first. A band's edges are the outermost frequencies at which it is within 3
/// dB of its peak. `sampleRate` is 0 if it is not known. Throws Error past the limits of bank.h.
BankSpec bankOfTaps(std::string title, int sampleRate, std::vector<std::vector<double>> aligned);

}  // namespace ks::filter
