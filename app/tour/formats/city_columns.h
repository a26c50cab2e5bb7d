#pragma once

#include "app/io/reading.h"
#include "app/io/rows.h"
#include "app/tour/formats/column_choice.h"

namespace ks::app {

/// Where a table keeps its cities.
struct CityColumns {
  Rows rows;  ///< `next` leads to the first city
  std::size_t x = 0;
  std::size_t y = 1;
  std::size_t width = 2;  ///< the cells that a row may have
  bool geographic = false;
  std::vector<std::string_view> header;  ///< empty if there is none
  std::optional<std::size_t> name;

  /// For messages: the column's heading in quotes, or its position from 1.
  std::string label(std::size_t column) const;
};

/// Finds the separator and the columns: as chosen, else by their headings, else as the only two columns of
/// numbers. Fails the reading rather than guess between several. Either way, leaves a preview among its
/// attachments.
CityColumns findCityColumns(Reading& reading, std::string_view text,
                            const std::optional<ColumnChoice>& choice);

}  // namespace ks::app
