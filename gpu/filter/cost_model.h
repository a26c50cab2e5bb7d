#pragma once

#include <cstdint>

#include "gpu/filter/bank.h"
#include "gpu/runtime/device.h"

namespace ks::filter {

/// Whether `fft` should finish so many samples before `fused` does, set-up included. It does for long filters
/// that are broadband from end to end, such as a room's response, since `fused` pays for each of their pieces
/// in full. The direct methods are never the fastest.
bool fftBeatsFused(const Device& device, const Bank& bank, std::int64_t samples);

}  // namespace ks::filter
