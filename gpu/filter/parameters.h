#pragma once

#include <array>

#include "gpu/runtime/parameter.h"

namespace ks::filter {

// clang-format off
/// In the order of Weighting.
inline constexpr std::array<Choice, 3> kWeightings{{{"Z", "Z (flat)"}, {"A", "A"}, {"C", "C"}}};

inline constexpr Parameter kWeighting = Parameter::choice("weighting", "Weighting", kWeightings,
    "The frequency weighting of Leq and peak, as the ear has it: A for quiet sounds, C for loud ones, Z for none. "
    "What is played and exported does not change.");
// clang-format on

inline constexpr std::array kParameters{&kWeighting};

}  // namespace ks::filter
