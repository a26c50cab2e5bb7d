#include "app/tour/formats/distance_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "app/io/text.h"
#include "app/tour/formats/city_columns.h"
#include "app/tour/formats/tsplib_matrix.h"
#include "gpu/tour/scaling.h"

namespace ks::app {
namespace {

/// With the weights from column `start` on.
bool hasDiagonal(const Table& table, std::size_t start) {
  const std::span<const Rows> rows = table.firstRows();
  if (rows.size() < 3 || start + rows.size() > table.width()) return false;
  std::size_t zeros = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (table.number(rows[row].cell(start + row)).value_or(0) !=
        table.number(rows[0].cell(start)).value_or(0))
      return false;
    zeros += std::ranges::count(rows[row].cells(), 0.0,
                                [&](std::string_view cell) { return table.number(cell).value_or(1); });
  }
  // Pictures have zeros on the diagonal too, and a short wide table may have by chance. One triangle may be
  // zeros.
  const std::size_t size = table.width() - start;
  const double count = table.roughCount();
  const bool whole = !Rows(rows.back()).next();
  return whole ? (rows.size() == size ? 2 * zeros <= size * (size + 1) && (size > 3 || zeros <= size)
                                      : rows.size() > 3 && zeros == rows.size())
               : zeros <= 2 * rows.size() && count < 2.0 * static_cast<double>(size);
}

bool isNamedOnBothSides(const Table& table) {
  return table.width() > 3 && table.firstRows().size() > 2 &&
         std::ranges::all_of(table.firstRows(),
                             [&](const Rows& row) {
                               return !row.cell(0).empty() && table.find(cellText(row.cell(0))) > 0;
                             }) &&
         table.repetition(0).allDiffer();
}

bool hasRowNames(const Table& table) {
  return table.traits(0).isText()
             ? table.traits(0).filled > 1
             : isNamedOnBothSides(table) || (hasDiagonal(table, 1) && !hasDiagonal(table, 0));
}

}  // namespace

bool isDistanceTable(const Table& table) {
  return isNamedOnBothSides(table) || hasDiagonal(table, hasRowNames(table) ? 1 : 0);
}

tour::Problem readDistanceTable(Reading& reading, Table& table) {
  const std::size_t start = hasRowNames(table) ? 1 : 0;
  const std::size_t size = table.width() - start;
  if (size > tour::kMaxMatrixCities)
    reading.fail(fmt::format("the limit for a matrix is {} cities", tour::kMaxMatrixCities));
  Columns columns(size);
  std::iota(columns.begin(), columns.end(), start);
  tour::Problem problem{reading.fileName(), tour::Rule::Explicit};
  std::map<std::string, std::size_t> places;
  for (const std::size_t column : columns) {
    table.setRole(column, kCityRoles[kDistanceRole]);
    places.emplace(problem.names.emplace_back(table.title(column)), column - start);
  }
  if (start > 0) table.setRole(0, kCityRoles[kNameRole]);
  table.settleDecimalMark(columns);

  // The rows may have been sorted, and the columns not.
  const bool byName = start > 0 && places.size() == size && isNamedOnBothSides(table);
  std::vector<double> weights(size * size, NAN);
  std::vector<std::int64_t> lines(size);
  std::size_t count = 0;
  table.forEach([&](const Rows& row) {
    std::size_t from = count++;
    const std::string name = cellText(row.cell(0));
    if (byName && places.contains(name)) from = places[name];
    if (from >= size || lines[from] != 0)
      reading.fail(
          row.line(),
          fmt::format("the matrix has {} columns of distances, and this row is one too many or comes twice",
                      size));
    lines[from] = row.line();
    if (start > 0) problem.names[from] = name;
    for (std::size_t to = 0; to < size; ++to) {
      if (to == from || row.cell(start + to).empty()) continue;
      const std::optional<double> weight = table.number(row.cell(start + to));
      if (!weight) table.failOnCell(row, start + to);
      if (*weight < 0 || *weight > kMaxWeight)
        reading.fail(row.line(), fmt::format("the distance in column {} is {}, not between 0 and {:g}",
                                             table.name(start + to), *weight, kMaxWeight));
      weights[from * size + to] = *weight;
    }
  });
  if (count + (byName ? 1 : 0) < size)
    reading.fail(fmt::format("the matrix has {} columns of distances, but {} rows", size, count));

  // One triangle may be left blank, or filled with zeros.
  std::array<bool, 2> filled{};
  for (std::size_t cell = 0; cell < weights.size(); ++cell)
    filled[cell / size < cell % size] |= weights[cell] > 0;
  for (std::size_t from = 0; from < size; ++from) {
    for (std::size_t to = 0; to < size; ++to) {
      double& weight = weights[from * size + to];
      if (!filled[from < to]) weight = weights[to * size + from];
      if (from == to) weight = 0;
      if (!std::isnan(weight)) continue;
      reading.fail(fmt::format(
          "the matrix has no distance from {} to {}; if there is no such way, give it a very large one",
          quote(problem.label(static_cast<int>(from))), quote(problem.label(static_cast<int>(to)))));
    }
  }
  problem.matrix = std::make_shared<const tour::Matrix>(static_cast<int>(size), std::move(weights));
  problem.cities = tour::placeByScaling(*problem.matrix, reading.stop);
  table.state(fmt::format("a matrix of distances between {} cities, {}", size,
                          problem.isSymmetric() ? "the same both ways" : "one-way from row to column"));
  return problem;
}

std::optional<std::size_t> findPairList(const Table& table) {
  constexpr std::size_t kColumnsToSee = 4;
  constexpr std::size_t kFewestLegs = 6;
  for (std::size_t from = 0; from < kColumnsToSee && from + 2 < table.width(); ++from) {
    std::set<std::string_view> ends;
    std::set<std::pair<std::string_view, std::string_view>> legs;
    for (const Cells& row : table.sample()) {
      ends.insert(row[from + 1]);
      legs.emplace(row[from], row[from + 1]);
    }
    const auto known =
        std::ranges::count_if(legs, [&ends](const auto& leg) { return ends.contains(leg.first); });
    const Repetition distances = table.repetition(from + 2);
    if (legs.size() == table.sample().size() && legs.size() >= kFewestLegs && 3 * known > std::ssize(legs) &&
        table.repetition(from).repeats() && !table.traits(from).isFractional() &&
        !table.traits(from + 2).isText() && 4 * distances.distinct > distances.filled)
      return from;
  }
  return std::nullopt;
}

}  // namespace ks::app
