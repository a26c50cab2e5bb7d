#include "app/tour/formats/distance_table.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "app/io/headings.h"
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

/// A triangle without its diagonal has one name on only one side.
bool isNamedOnBothSides(const Table& table) {
  const std::span<const Rows> rows = table.firstRows();
  if (table.width() < 4 || rows.size() < 3 || rows.size() > table.width() || !table.repetition(0).allDiffer())
    return false;
  const auto unknown = std::ranges::count_if(
      rows, [&](const Rows& row) { return table.find(cellText(row.cell(0))).value_or(0) == 0; });
  return unknown == 0 || (unknown == 1 && rows.size() > 3);
}

/// A number; or minutes, of "1:25" or "1:25:30"; or the number of "12 km", if all have the same `unit`.
std::optional<double> weightIn(const Table& table, std::string_view cell, std::optional<std::string>& unit) {
  static const QRegularExpression kTime(R"(^(\d{1,4}):([0-5]\d)(?::([0-5]\d))?$)");
  const std::size_t end = cell.find_last_of("0123456789") + 1;
  const bool timed = cell.find(':') != std::string_view::npos;
  const std::string_view own = timed ? "minutes" : trim(cell.substr(end));
  std::optional<double> weight = timed ? std::nullopt : table.number(cell.substr(0, end));
  if (const QRegularExpressionMatch time =
          timed ? kTime.match(QString::fromUtf8(QByteArrayView(cell))) : QRegularExpressionMatch();
      time.hasMatch())
    weight = 60 * time.captured(1).toInt() + time.captured(2).toInt() + time.captured(3).toInt() / 60.0;
  if (weight && !unit) unit = own;
  return weight && (own == *unit || (*weight == 0 && own.empty())) ? weight : std::nullopt;
}

/// If no leg is given both ways, each holds for both: the other triangle is blank, or filled with zeros.
void completeTriangle(const Reading& reading, const tour::Problem& problem, std::vector<double>& weights) {
  const std::size_t size = problem.names.size();
  const auto back = [&](std::size_t cell) { return weights[cell % size * size + cell / size]; };
  bool bothWays = false;
  for (std::size_t cell = 0; cell < weights.size(); ++cell)
    bothWays = bothWays || (weights[cell] > 0 && back(cell) > 0);
  for (std::size_t cell = 0; cell < weights.size(); ++cell) {
    if (!bothWays) weights[cell] = std::fmax(weights[cell], back(cell));
    if (cell / size == cell % size) weights[cell] = 0;
    if (!std::isnan(weights[cell])) continue;
    reading.fail(fmt::format(
        "the matrix has no distance from {} to {}; if there is no such way, give it a very large one",
        quote(problem.label(static_cast<int>(cell / size))),
        quote(problem.label(static_cast<int>(cell % size)))));
  }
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
  Columns columns(table.width() - start);
  std::iota(columns.begin(), columns.end(), start);
  tour::Problem problem{reading.fileName(), tour::Rule::Explicit};
  const auto checkSize = [&reading](std::size_t size) {
    if (size > tour::kMaxMatrixCities)
      reading.fail(fmt::format("the limit for a matrix is {} cities", tour::kMaxMatrixCities));
  };

  // The rows may have been sorted, and the columns not.
  const bool byName = start > 0 && isNamedOnBothSides(table);
  std::set<std::string> rowNames;
  if (byName)
    table.forEach([&](const Rows& row) {
      rowNames.insert(cellText(row.cell(0)));
      checkSize(rowNames.size());
    });
  const std::string last(table.title(table.width() - 1));
  const bool totals = announcesTotals(last) && !rowNames.contains(last);
  if (totals) columns.pop_back();
  std::map<std::string, std::size_t> places;
  for (const std::size_t column : columns) {
    table.setRole(column, kCityRoles[kDistanceRole]);
    places.emplace(problem.names.emplace_back(table.title(column)), column - start);
  }
  for (const std::string& name : rowNames) {
    if (table.find(name).value_or(0) == 0 && places.emplace(name, problem.names.size()).second)
      problem.names.push_back(name);
  }
  const std::size_t size = problem.names.size();
  checkSize(size);
  if (start > 0) table.setRole(0, kCityRoles[kNameRole]);
  table.settleDecimalMark(columns);

  std::vector<double> weights(size * size, NAN);
  std::vector<bool> done(size);
  std::optional<std::string> unit;
  std::size_t count = 0;
  table.forEach([&](const Rows& row) {
    const std::string name = cellText(row.cell(0));
    std::size_t from = count++;
    if (byName) from = places.contains(name) ? places[name] : *table.find(name) - start;
    if (from >= size || done[from])
      table.failOnRow(
          row,
          fmt::format("the matrix has {} columns of distances, and this row is one too many or comes twice",
                      columns.size()));
    done[from] = true;
    if (start > 0) problem.names[from] = name;
    for (const std::size_t column : columns) {
      if (column - start == from || row.cell(column).empty()) continue;
      const std::optional<double> weight = weightIn(table, row.cell(column), unit);
      if (!weight || *weight < 0 || *weight > tour::kMaxWeight) {
        reading.fail(row.line(),
                     fmt::format("{} in column {} is not a distance from 0 to {:g}, written like the others",
                                 quote(row.cell(column)), table.name(column), tour::kMaxWeight));
      }
      weights[from * size + column - start] = *weight;
    }
  });
  if (count < size && !byName)
    reading.fail(fmt::format("the matrix has {} columns of distances, but {} rows", size, count));

  completeTriangle(reading, problem, weights);
  problem.matrix = std::make_shared<const tour::Matrix>(static_cast<int>(size), std::move(weights));
  problem.cities = tour::placeByScaling(*problem.matrix, reading.stop);
  table.state(fmt::format("a matrix of distances{} between {} cities, {}{}",
                          unit.value_or("").empty() ? "" : " in " + quote(*unit), size,
                          problem.isSymmetric() ? "the same both ways" : "one-way from row to column",
                          totals ? "; the column of totals left out" : ""));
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
