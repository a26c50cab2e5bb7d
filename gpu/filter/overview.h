#pragma once

#include "gpu/filter/snapshot.h"
#include "gpu/runtime/context.h"

namespace ks::filter {

/// The part of a signal to analyse, and how finely its waveforms are kept.
struct Scope {
  std::optional<Range> range;  ///< none for all of it; the filters see the audio around it too
  int bins = 0;  ///< the most in a waveform, 0 for the default; with enough, each holds one frame
};

/// Lays out an analysis without reading any audio. Throws Error if the scope holds no frames.
Overview planOverview(const Signal& signal, Bank bank, const Scope& scope = {});

/// Also measures the input, all of which it reads. The spectrum and the responses take a moment, so they are
/// made only `withPlots`. Throws Error for a signal without frames.
Overview makeOverview(Context& context, const Signal& signal, Bank bank, bool withPlots);

}  // namespace ks::filter
