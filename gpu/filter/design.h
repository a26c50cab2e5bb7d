#pragma once

#include <optional>
#include <stop_token>
#include <string_view>

#include "gpu/filter/bank_spec.h"

// From a BankSpec to taps. Designing throws Error if no band is below the Nyquist frequency, if the bank
// would pass the limits of bank.h, or if imported taps are for another rate; and Cancelled if asked to stop.
// The finest banks take a tenth of a second or more, so it is no work for a window's thread.

namespace ks::filter {

/// "classic", "octave", "third-octave", or "1/N" or "1/N-octave"; nothing for any other text, which may be a
/// file's name. Throws UsageError for a fraction that is out of range.
std::optional<BankSpec> bankNamed(std::string_view name);

/// The form that levels come from.
Bank designAnalyser(const BankSpec& spec, int sampleRate, const std::stop_token& stop = {});

/// The form that gains and export use. Its bands sum to an impulse, unless a custom bank has gaps or
/// overlaps, or ends short and has no remainders. `classic` and imported taps have one form only, and no
/// remainders.
struct Equaliser {
  Bank bank;           ///< the analyser's bands, between the remainders
  bool below = false;  ///< the first of `bank` is what lies below the first edge
  bool above = false;  ///< the last is what lies above the last edge

  int firstBand() const { return below ? 1 : 0; }  ///< the analyser's band 0, in `bank`
  int bandCount() const { return bank.size() - firstBand() - (above ? 1 : 0); }  ///< without the remainders

  /// A factor for each filter of `bank`, with mute and solo applied.
  std::vector<double> factors(const Gains& gains) const;
};

Equaliser designEqualiser(const BankSpec& spec, int sampleRate, const std::stop_token& stop = {});

/// Adds the band's taps, times `factor`, around the middle of `sum`, which is at least as long.
void addCentred(const Band& band, double factor, std::span<double> sum);

/// The one filter that is the sum of the bands and remainders with their gains. Its length does not depend on
/// the gains.
Band mixFilter(const Equaliser& equaliser, const Gains& gains);

}  // namespace ks::filter
