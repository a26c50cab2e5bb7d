#pragma once

// KML, KMZ, Shapefile and GeoPackage, which GDAL turns into GeoJSON.

#include <QStringList>

#include "app/tour/formats/geojson.h"

namespace ks::app {

/// Whether the file is a KMZ, a Shapefile (zipped or not) or a GeoPackage, going by its content.
bool isMapFile(const Reading& reading);

/// Reads the layer that `reading.table` names. Otherwise it is all of a KMZ, and of others the first layer of
/// points or, `forOutline`, the first of lines or polygons.
GeoJson readMapFile(Reading& reading, bool forOutline);

bool isKml(std::string_view text);
GeoJson readKml(Reading& reading, std::string_view text);

/// The files that make up the Shapefile at `path`, itself first. Only `path`, for any other file.
QStringList shapefileParts(const QString& path);

}  // namespace ks::app
