#pragma once

#include "app/io/reading.h"
#include "app/tour/formats/column_choice.h"
#include "app/tour/formats/overlays.h"
#include "gpu/tour/problem.h"

namespace ks::app {

struct CityOptions {
  std::optional<QString> pastedText;  ///< read in place of the file, whose path is then only a title
  std::optional<ColumnChoice> columns;
  std::optional<int> pictureCities;
  bool takesOverlays = false;            ///< whether a tour or an outline may stand in place of cities
  const tour::Problem* shown = nullptr;  ///< what such a tour belongs to
};

/// Whether text that starts so would be read as a table, and not as TSPLIB, a tour, GeoJSON, GPX or KML.
bool isTableText(const Reading& reading, std::string_view start);

/// Reads cities in any format, going by the content. Returns nothing for an overlay, which is then among the
/// reading's attachments. Throws UsageError for an option that the format has no use for.
std::optional<tour::Problem> readCityFile(Reading& reading, const CityOptions& options);

/// Reads the lines and polygons of GeoJSON or another map, and fails if it has none.
Outline readOutline(Reading& reading);

}  // namespace ks::app
