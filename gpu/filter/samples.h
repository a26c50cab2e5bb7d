#pragma once

#include "gpu/filter/signal.h"
#include "gpu/runtime/sample.h"

namespace ks::filter {

/// The first is the default.
std::span<const SampleInfo> samples();

/// The same 48 kHz signal every time. Throws UsageError for an unknown name.
Signal makeSample(std::string_view name);

}  // namespace ks::filter
