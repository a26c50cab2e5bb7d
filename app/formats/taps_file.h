#pragma once

#include "app/formats/input.h"
#include "gpu/filter/bank_spec.h"

namespace ks::app {

/// Begins the comment at the top of the tables and headers that `writeTaps` makes.
inline constexpr std::string_view kTapsMark = "Kernelscope taps";

/// From a table or from arrays.
filter::BankSpec readTextTaps(Reading& reading, const std::string& text);

/// From an impulse response in any audio format. Each channel is a band.
filter::BankSpec readSoundTaps(Reading& reading);

}  // namespace ks::app
