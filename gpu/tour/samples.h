#pragma once

#include <span>
#include <string_view>

#include "gpu/runtime/sample.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

inline constexpr int kDefaultSampleCities = 1500;

/// The first is the default.
std::span<const SampleInfo> samples();

/// The same cities every time, in no helpful order. Throws UsageError for an unknown name.
Problem makeSample(std::string_view name, int cities = kDefaultSampleCities);

}  // namespace ks::tour
