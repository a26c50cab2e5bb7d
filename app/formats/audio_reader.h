#pragma once

#include "app/formats/input.h"

namespace ks::app {

/// Reads any format that libsndfile decodes. A damaged file gives what can be read, with a warning.
filter::Signal readAudio(Reading& reading);

}  // namespace ks::app
