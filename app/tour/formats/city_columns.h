#pragma once

#include <array>

#include "app/io/table.h"
#include "app/tour/formats/column_choice.h"

namespace ks::app {

/// The columns of one coordinate.
struct AxisColumns {
  std::size_t main = 0;
  std::optional<std::size_t> minutes;
  std::optional<std::size_t> seconds;
  std::optional<std::size_t> hemisphere;
  std::string letters;   ///< of the two hemispheres in that column, the positive one first
  bool negated = false;  ///< its title says south or west

  Columns all() const;
};

/// Where a table keeps its cities.
struct CityColumns {
  AxisColumns x;  ///< or the longitude
  AxisColumns y;  ///< the same column if one cell holds both
  bool geographic = false;
  bool yFirst = false;
  std::optional<std::size_t> name;

  bool isPair() const { return x.main == y.main; }
  ColumnChoice choice() const;
};

/// Whether the table's titles name both coordinates.
bool namesCoordinates(const Table& table);

/// As chosen, else by their titles, else as the only column of pairs or the only two of numbers. Asks rather
/// than guess between several.
CityColumns findCityColumns(Reading& reading, Table& table, const std::optional<ColumnChoice>& choice);

/// What a column can be, in a preview.
enum CityRole {
  kOtherRole,
  kNameRole,
  kXRole,
  kYRole,
  kLongitudeRole,
  kLatitudeRole,
  kXyRole,
  kLatLonRole,
  kLonLatRole,
  kDistanceRole
};
inline constexpr std::array kCityRoles{"Other",    "Name", "x",        "y",        "Longitude",
                                       "Latitude", "x, y", "Lat, lon", "Lon, lat", "Distances"};

/// From one of kCityRoles for each column. Throws UsageError unless they give each coordinate once.
ColumnChoice choiceOfRoles(std::span<const std::string> roles);

/// Takes their roles from the columns that are in the way of the one that has `changed`.
void yieldRoles(std::span<std::string> roles, std::size_t changed);

}  // namespace ks::app
