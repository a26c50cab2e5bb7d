#pragma once

#include "app/io/reading.h"
#include "gpu/filter/bank_spec.h"

namespace ks::app {

/// From a table or from arrays.
filter::BankSpec readTextTaps(Reading& reading, const std::string& text);

/// From an impulse response in any audio format. Each channel is a band.
filter::BankSpec readSoundTaps(Reading& reading);

}  // namespace ks::app
