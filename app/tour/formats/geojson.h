#pragma once

#include <QStringList>
#include <string_view>

#include "app/io/reading.h"
#include "app/tour/formats/overlays.h"

namespace ks::app {

/// All the geometry in a file. Either part may be empty.
struct GeoJson {
  tour::Problem points;
  Outline lines;  ///< and the rings of polygons
};

/// What is known of GeoJSON that was made from another format.
struct GeoJsonOrigin {
  bool plane = false;   ///< its coordinates are not on the Earth
  QStringList ignored;  ///< properties that only say how to draw a feature
};

/// Coordinates in another system than WGS 84 are turned into that.
GeoJson readGeoJson(Reading& reading, std::string_view text, const GeoJsonOrigin& origin = {});

}  // namespace ks::app
