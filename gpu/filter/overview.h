#pragma once

#include "gpu/filter/snapshot.h"
#include "gpu/runtime/error.h"

namespace ks::filter {

/// Lays out an analysis without reading any audio. Throws Error if the scope holds no frames.
Overview planOverview(const Signal& signal, Bank bank, const Scope& scope = {});

}  // namespace ks::filter
