#pragma once

#include <string_view>

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Reads the waypoints; if there are none, the points of the routes, or else those of the tracks. Says what
/// other XML is.
tour::Problem readGpx(Reading& reading, std::string_view text);

}  // namespace ks::app
