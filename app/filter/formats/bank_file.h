#pragma once

#include "app/filter/formats/taps_file.h"
#include "gpu/filter/bank_spec.h"

// Banks, and the taps of other programs. Writing is atomic. Failures throw Error.

namespace ks::app {

/// Whether a file that the user opens is a bank, or taps that could be nothing else, rather than cities or
/// audio.
bool isBankFile(const Reading& reading);

/// A saved bank, or taps as a table, a WAV impulse response or a C header; the content decides.
filter::BankSpec readBank(Reading& reading, const TapsOptions& options = {});

void writeBank(const QString& path, const filter::BankSpec& spec);

/// Which taps of a bank: those of one of its forms, or the one filter that applies the gains.
enum class TapsForm { Analyser, Equaliser, Mix };

/// The analyser for the banks of the standard, which are for measuring. Any other is for splitting sound, so
/// its bands must sum flat.
TapsForm usualTapsForm(const filter::BankSpec& spec);

/// The suffix picks the format: .csv, .wav or .h. The file names the form.
void writeTaps(const QString& path, const filter::Bank& bank, TapsForm form);

}  // namespace ks::app
