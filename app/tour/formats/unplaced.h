#pragma once

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Leaves out, with a warning, cities at exactly 0°, 0° that are far from all the rest: that is what
/// geocoders write for a place that they cannot find. Does nothing unless the rule is GreatCircle.
void dropUnplaced(Reading& reading, tour::Problem& problem);

}  // namespace ks::app
