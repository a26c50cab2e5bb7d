#pragma once

#include "gpu/filter/low_pass.h"

namespace ks::filter {

/// A bank before it has taps. Planning takes microseconds for each band.
struct BankPlan {
  std::vector<BandPlan> bands;  ///< the remainders too, first and last
  bool below = false;
  bool above = false;
  std::vector<std::string> notes;
};

/// For a Fractional or Custom bank. Throws Error if no band is below the Nyquist frequency, or if the taps
/// would pass the limits of bank.h.
BankPlan planBank(const BankSpec& spec, int sampleRate, Form form);

/// The bands that `spec` has at this rate as a Custom bank, which can be edited. Taps have no edges to edit,
/// and stay as they are.
BankSpec customise(const BankSpec& spec, int sampleRate);

/// Whether it has an edge of a built-in bank to the last digit, as a band that was typed or dragged has not.
/// That tells an edit of a built-in bank, in a file that does not say whether its bank has remainders.
bool isFromBuiltInBank(const BandSpec& band);

}  // namespace ks::filter
