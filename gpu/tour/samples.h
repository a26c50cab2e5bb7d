#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <string_view>

#include "gpu/runtime/sample.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

inline constexpr int kDefaultSampleCities = 1500;
inline constexpr int kDefaultStippleCities = 50'000;

/// The first is the default.
std::span<const SampleInfo> samples();

/// The same cities every time, in no helpful order. Without a number of `cities`, each sample has its own.
/// Throws UsageError for an unknown name, and Error if `world` does not find the system's table of time
/// zones.
Problem makeSample(std::string_view name, std::optional<int> cities = {}, const std::stop_token& stop = {});

}  // namespace ks::tour
