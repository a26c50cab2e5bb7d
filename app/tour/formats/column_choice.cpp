#include "app/tour/formats/column_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "app/io/rows.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

[[noreturn]] void refuse(std::string_view text) {
  throw UsageError(fmt::format(
      "--columns takes x=A,y=B or lat=A,lon=B (for one cell with both: xy=A, latlon=A or lonlat=A), and "
      "perhaps "
      "name=C and crs=EPSG:N, where a column is a heading or a position from 1; or matrix. Not {}",
      quote(text)));
}

std::string partOf(std::string_view key, const Column& column) {
  const int* position = std::get_if<int>(&column);
  return position != nullptr ? fmt::format("{}={}", key, *position + 1)
                             : csvCell(fmt::format("{}={}", key, std::get<std::string>(column)));
}

}  // namespace

ColumnChoice ColumnChoice::parse(std::string_view text) {
  if (upperCase(trim(text)) == "MATRIX") return {.matrix = true};
  Rows parts(text, ',');
  parts.next();
  std::map<std::string, Column> given;
  for (const std::string_view part : parts.cells()) {
    const std::size_t mark = part.find('=');
    if (mark == std::string_view::npos) refuse(text);
    const std::string key = upperCase(trim(part.substr(0, mark)));
    const std::string_view value = trim(part.substr(mark + 1));
    const std::optional<int> position = parseCount(value);
    if (value.empty() || (position == 0 && key != "NAME")) refuse(text);
    if (!given.emplace(key, position ? Column(*position - 1) : Column(std::string(value))).second)
      refuse(text);
  }

  ColumnChoice choice{.yFirst = given.contains("LATLON")};
  for (const auto& [both, x, y] :
       {std::array{"XY", "X", "Y"}, {"LATLON", "LON", "LAT"}, {"LONLAT", "LON", "LAT"}}) {
    const auto pair = given.extract(both);
    if (pair && !(given.emplace(x, pair.mapped()).second && given.emplace(y, pair.mapped()).second))
      refuse(text);
  }
  choice.geographic = given.contains("LAT");
  if (const auto crs = given.extract("CRS")) {
    if (choice.geographic || !std::holds_alternative<std::string>(crs.mapped())) refuse(text);
    choice.crs = std::get<std::string>(crs.mapped());
  }
  const char* x = choice.geographic ? "LON" : "X";
  const char* y = choice.geographic ? "LAT" : "Y";
  if (!given.contains(x) || !given.contains(y) || given.size() != 2 + given.count("NAME")) refuse(text);
  choice.x = given[x];
  choice.y = given[y];
  if (given.contains("NAME")) choice.name = given["NAME"];
  return choice;
}

std::string ColumnChoice::text(bool exact) const {
  if (matrix) return "matrix";
  std::string place =
      geographic ? partOf("lat", y) + ',' + partOf("lon", x) : partOf("x", x) + ',' + partOf("y", y);
  if (x == y) place = partOf(geographic ? (yFirst ? "latlon" : "lonlat") : "xy", x);
  if (!crs.empty()) place += ',' + partOf("crs", crs);
  return name && (exact || *name != Column(kNoColumn)) ? place + ',' + partOf("name", *name) : place;
}

}  // namespace ks::app
