#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ks::app {

/// A column of a table: its position from 0, or its heading.
using Column = std::variant<int, std::string>;

/// Which columns of a table hold the cities.
struct ColumnChoice {
  Column x = 0;  ///< or the longitude
  Column y = 1;  ///< or the latitude
  bool geographic = false;
  std::optional<Column> name;  ///< none: found as usual; kNoColumn: the cities get no names

  static constexpr int kNoColumn = -1;

  /// From the form that --columns takes, such as "lat=2,lon=East,name=1". Throws UsageError.
  static ColumnChoice parse(std::string_view text);
  std::string text(bool exact = false) const;  ///< only an `exact` one says that the cities get no names
};

/// The top of a table, for picking its columns. All text is UTF-8.
struct ColumnPreview {
  std::vector<std::string> headings;           ///< one for each column; blank where the table has none
  std::vector<std::vector<std::string>> rows;  ///< the first few, each as long as `headings`
  ColumnChoice choice;  ///< the one that was used, or the best guess; always by position, with a `name`
  std::string doubt;    ///< why the user has to choose; empty if the table could be read without asking
};

}  // namespace ks::app
