#pragma once

#include <string_view>

#include "app/io/reading.h"
#include "app/tour/formats/overlays.h"

namespace ks::app {

/// All the geometry in a file. Either part may be empty.
struct GeoJson {
  tour::Problem points;
  Outline lines;  ///< and the rings of polygons
};

GeoJson readGeoJson(Reading& reading, std::string_view text);

/// Reads the file's lines and polygons, and fails if it has none.
Outline readOutline(Reading& reading);

}  // namespace ks::app
