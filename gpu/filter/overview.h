#pragma once

#include "gpu/filter/snapshot.h"
#include "gpu/runtime/context.h"

namespace ks::filter {

/// Measures the input. The spectrum and the responses take a moment, so they are made only `withPlots`.
/// Throws Error for a signal without frames.
Overview makeOverview(Context& context, const Signal& signal, Bank bank, bool withPlots);

}  // namespace ks::filter
