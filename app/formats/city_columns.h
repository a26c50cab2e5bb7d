#pragma once

#include "app/formats/input.h"
#include "app/formats/rows.h"

namespace ks::app {

/// Where a table keeps its coordinates.
struct CityColumns {
  Rows rows;  ///< `next` leads to the first city
  std::size_t x = 0;
  std::size_t y = 1;
  std::size_t width = 2;  ///< the cells that a row may have
  bool geographic = false;
  std::vector<std::string_view> header;  ///< empty if the columns were not found by name
};

/// Finds the separator and the columns: by their headings if there are any, else as the only two columns of
/// numbers. Fails the reading rather than guess between several.
CityColumns findCityColumns(Reading& reading, std::string_view text);

}  // namespace ks::app
