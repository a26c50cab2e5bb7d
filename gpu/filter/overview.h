#pragma once

#include "gpu/filter/snapshot.h"
#include "gpu/runtime/context.h"

namespace ks::filter {

/// Lays out an analysis without reading any audio. Throws Error if the scope holds no frames.
Overview planOverview(const Signal& signal, Bank bank, const Scope& scope = {});

/// Also measures the input, all of which it reads. The spectrum and the responses take a moment, so they are
/// made only `withPlots`. Throws Error for a signal without frames.
Overview makeOverview(Context& context, const Signal& signal, Bank bank, bool withPlots);

}  // namespace ks::filter
