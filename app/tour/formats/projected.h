#pragma once

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Turns eastings (x) and northings (y) into WGS 84 longitudes and latitudes, through GDAL. `crs` is an
/// authority's code, such as "EPSG:27700"; anything else fails the reading.
void toDegrees(Reading& reading, const std::string& crs, std::vector<tour::City>& cities);

}  // namespace ks::app
