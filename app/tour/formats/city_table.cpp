#include "app/tour/formats/city_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/io/headings.h"
#include "app/io/text.h"
#include "app/tour/formats/city_columns.h"
#include "app/tour/formats/city_limits.h"
#include "app/tour/formats/distance_table.h"
#include "app/tour/formats/projected.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

TableKind cityTableKind(const std::optional<ColumnChoice>& choice) {
  return {"cities", [choice](std::string_view word) {
            const auto names = [word](const Column& column) {
              return std::holds_alternative<std::string>(column) &&
                     sameHeading(std::get<std::string>(column), word);
            };
            return !isNumberCell(word) &&
                   (roleOf(word) != kOther || (choice && (names(choice->x) || names(choice->y))));
          }};
}

class Positions {
 public:
  Positions(const Table& table, const CityColumns& columns) : table_(table), columns_(columns) {}

  tour::City of(const Rows& row) const {
    if (!columns_.isPair()) return {coordinate(row, columns_.x, "EW"), coordinate(row, columns_.y, "NS")};
    const std::string_view cell = row.cell(columns_.x.main);
    if (cell.empty()) table_.failOnCell(row, columns_.x.main);
    const CellPair pair = CellPair::parse(cell).value_or(CellPair());
    const std::optional<double> x = parse(pair.parts[columns_.yFirst ? 1 : 0], "EW");
    const std::optional<double> y = parse(pair.parts[columns_.yFirst ? 0 : 1], "NS");
    if (!x || !y) refuse(row, columns_.x.main, "a point");
    return {*x, *y};
  }

 private:
  std::optional<double> parse(std::string_view cell, std::string_view hemispheres) const {
    return columns_.geographic ? parseAngle(cell, hemispheres)
                               : (parseSwitch(cell) ? std::nullopt : table_.number(cell));
  }

  [[noreturn]] void refuse(const Rows& row, std::size_t column, const std::string& wanted) const {
    table_.failOnRow(
        row, fmt::format("{} in column {} is not {}", quote(row.cell(column)), table_.name(column), wanted));
  }

  double coordinate(const Rows& row, const AxisColumns& axis, std::string_view hemispheres) const {
    const std::optional<double> value = parse(row.cell(axis.main), hemispheres);
    if (!value && columns_.geographic && !row.cell(axis.main).empty())
      refuse(row, axis.main, hemispheres == "NS" ? "a latitude" : "a longitude");
    if (!value) table_.failOnCell(row, axis.main);
    double size = std::abs(*value);
    for (const auto& [column, share] : {std::pair(axis.minutes, 60), std::pair(axis.seconds, 3600)}) {
      if (!column) continue;
      const double part =
          parseAngle(row.cell(*column).substr(0, row.cell(*column).find_last_of("0123456789") + 1),
                     hemispheres)
              .value_or(-1);
      if (part < 0 || part > 60) refuse(row, *column, "a number from 0 to 60");
      size += part / share;
    }
    if (!axis.hemisphere) return axis.negated ? -size : std::copysign(size, *value);
    const std::size_t side = axis.letters.find(upperCase(row.cell(*axis.hemisphere).substr(0, 1)).c_str()[0]);
    if (side > 1 || (side == 0 && *value < 0))
      refuse(row, *axis.hemisphere, fmt::format("the hemisphere of {}", *value));
    return side == 0 ? size : -size;
  }

  const Table& table_;
  const CityColumns& columns_;
};

/// Names that only count the rows say nothing.
void dropNamesThatCount(tour::Problem& problem) {
  for (int position = 0; const std::string& name : problem.names) {
    if (!name.empty() && parseCount(name) != position + 1) return;
    ++position;
  }
  problem.names = std::vector<std::string>();
}

std::string meaningOf(const Table& table, const CityColumns& columns, const Columns& others,
                      const tour::Problem& problem) {
  const std::string x = table.names(columns.x.all()) + (columns.x.negated ? " as west" : "");
  const std::string y = table.names(columns.y.all()) + (columns.y.negated ? " as south" : "");
  std::string text = fmt::format("{} {}", problem.size(), nounFor(problem.size(), "city", "cities"));
  if (!columns.geographic) {
    text += columns.isPair() ? fmt::format(" on a plane, x and y from column {}", x)
                             : fmt::format(" on a plane, x from column {} and y from {}", x, y);
  } else if (columns.isPair()) {
    text += fmt::format(" in degrees from column {}, {} first", x, columns.yFirst ? "latitude" : "longitude");
  } else {
    text += fmt::format(" in degrees, latitude from column {} and longitude from {}", y, x);
  }
  if (columns.name) text += ", names from " + table.name(*columns.name);
  return others.empty() ? text
                        : fmt::format("{}; {} {} not used", text, nounFor(std::ssize(others), "column"),
                                      table.names(others));
}

tour::Problem readPlaces(Reading& reading, Table& table, const std::optional<ColumnChoice>& choice) {
  const CityColumns columns = findCityColumns(reading, table, choice);
  tour::Problem problem{reading.fileName(),
                        columns.geographic ? tour::Rule::GreatCircle : tour::Rule::Euclidean};
  Columns others;
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (column == columns.name ||
        std::ranges::count(columns.x.all(), column) + std::ranges::count(columns.y.all(), column) > 0)
      continue;
    others.push_back(column);
    problem.attributes.titles.push_back(table.title(column).empty() ? fmt::format("column {}", column + 1)
                                                                    : std::string(table.title(column)));
  }
  const Positions positions(table, columns);
  table.forEach([&](const Rows& row) {
    addCity(reading, row.line(), problem, positions.of(row),
            columns.name ? cellText(row.cell(*columns.name)) : "");
    if (others.empty()) return;
    std::string& cells = problem.attributes.rows.emplace_back();
    for (const std::size_t column : others)
      cells += cellText(row.cell(column)) + tour::Attributes::kSeparator;
    cells.pop_back();
  });
  table.state(meaningOf(table, columns, others, problem));
  if (choice && !choice->crs.empty()) {
    toDegrees(reading, choice->crs, problem.cities);
    problem.rule = tour::Rule::GreatCircle;
    reading.understood.push_back("turned from " + choice->crs + " into degrees");
  }
  return problem;
}

}  // namespace

tour::Problem readCityTable(Reading& reading, std::string_view text,
                            const std::optional<ColumnChoice>& choice) {
  Table table(reading, text, cityTableKind(choice));
  const bool matrix = choice ? choice->matrix : !namesCoordinates(table) && isDistanceTable(table);
  tour::Problem problem = matrix ? readDistanceTable(reading, table) : readPlaces(reading, table, choice);
  dropNamesThatCount(problem);
  return problem;
}

bool isCityTable(Reading reading, std::string_view text) {
  const auto isOne = [&] {
    Table table(reading, text, cityTableKind({}));
    if (!namesCoordinates(table) && !isDistanceTable(table) && !findPairList(table))
      findCityColumns(reading, table, {});
    return true;
  };
  return unlessItFails(isOne).value_or(false);
}

}  // namespace ks::app
