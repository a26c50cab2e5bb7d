#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace ks::app {

/// A column of a table: its position from 0, or its heading.
using Column = std::variant<int, std::string>;

/// Which columns of a table hold the cities.
struct ColumnChoice {
  Column x = 0;  ///< or the longitude
  Column y = 1;  ///< or the latitude; the same column if one cell holds both
  bool geographic = false;
  std::optional<Column> name;  ///< none: found as usual; kNoColumn: the cities get no names
  bool yFirst = false;         ///< in a cell that holds both
  bool matrix = false;         ///< the table holds distances, and no coordinates
  std::string crs;             ///< of projected coordinates, such as "EPSG:27700"

  static constexpr int kNoColumn = -1;

  /// From the form that --columns takes, such as "lat=2,lon=East,name=1". Throws UsageError.
  static ColumnChoice parse(std::string_view text);
  std::string text(bool exact = false) const;  ///< only an `exact` one says that the cities get no names
};

}  // namespace ks::app
