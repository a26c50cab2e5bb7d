#pragma once

// What flags, lessons and stored views may ask for.

#include "gpu/filter/bank.h"
#include "gpu/runtime/parameter.h"

namespace ks::app {

inline constexpr Parameter kGainDb{"a gain", "", "", Parameter::Type::Real, -300, 100};
inline constexpr Parameter kCalibrationDb{"the calibration", "", "", Parameter::Type::Real, -100, 300};
inline constexpr Parameter kIntervalSeconds{
    "the interval in seconds", "", "", Parameter::Type::Real, 0.01, 86400, 1};

inline constexpr Parameter kBandNumber{"a band", "", "", Parameter::Type::Whole, 1, filter::kMaxBands};

}  // namespace ks::app
