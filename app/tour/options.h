#pragma once

// What the cities are, and which way through them is asked for.

#include "app/session/load_request.h"
#include "app/tour/formats/column_choice.h"
#include "gpu/tour/problem.h"

namespace ks::app {

inline void checkColumns(std::string_view text) {
  ColumnChoice::parse(text);
}

// clang-format off
inline constexpr InputOption kCitiesOption{"cities", InputOption::Type::Count, "N",
    "Cities in a sample, or drawn from a picture. [auto]", "cities", tour::kMaxCities};
inline constexpr InputOption kColumnsOption{.name = "columns", .type = InputOption::Type::Text, .placeholder = "LIST",
    .help = "A table's columns, by heading or position from 1: x=A,y=B or lat=A,lon=B (in one cell: xy=A, latlon=A or "
            "lonlat=A), and perhaps name=C and crs=EPSG:N. Or matrix, for a table of distances.",
    .check = checkColumns};
inline constexpr InputOption kKeepOriginOption{"keep-origin", InputOption::Type::Switch, "",
    "Keep cities at latitude 0 and longitude 0, however far from the rest.", "keep_origin"};
inline constexpr InputOption kOpenOption{"open", InputOption::Type::Switch, "",
    "Find a path, without the leg home.", "open"};
inline constexpr InputOption kStartOption{"start", InputOption::Type::Text, "CITY",
    "The first city, by name or position from 1. Without --open or --end, the tour returns to it.", "start"};
inline constexpr InputOption kEndOption{"end", InputOption::Type::Text, "CITY",
    "The last city of a path.", "end"};
inline constexpr InputOption kCompareOption{.name = "compare", .type = InputOption::Type::File, .placeholder = "FILE",
    .help = "A .tour file of the same cities, to measure the result against.", .inRaces = false};
inline constexpr InputOption kBackdropOption{.name = "backdrop", .type = InputOption::Type::File, .placeholder = "FILE",
    .help = "A GeoJSON outline to draw behind the cities, in the window or the screenshot.", .inRaces = false};
// clang-format on

}  // namespace ks::app
