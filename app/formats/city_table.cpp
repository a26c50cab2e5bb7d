#include "app/formats/city_table.h"

#include <QRegularExpression>
#include <algorithm>

#include "app/formats/city_columns.h"
#include "app/formats/city_limits.h"
#include "app/formats/local_number.h"
#include "app/formats/text.h"

namespace ks::app {
namespace {

/// Calls `visit(rows, x, y)` for each row but comments and repeated headers. Progress runs from `from` by a
/// half.
template <class Visit>
void forEachCity(const Reading& reading, const CityColumns& columns, double from, const Visit& visit) {
  const auto bytes = static_cast<double>(columns.rows.bytesLeft());
  int count = 0;
  for (Rows rows = columns.rows; rows.next();) {
    if (++count % 4096 == 0) reading.progress(from + (1 - static_cast<double>(rows.bytesLeft()) / bytes) / 2);

    if (rows.isRemark() || rows.cells() == columns.header) continue;
    visit(rows, LocalNumber::parse(rows.cell(columns.x)), LocalNumber::parse(rows.cell(columns.y)));
  }
}

/// "units" for a row such as "m, m" under the header, "totals" for a spreadsheet's last row, and else null.
const char* kindOfExtraRow(const Rows& rows, const CityColumns& columns, bool first) {
  const auto isUnit = [&rows](std::size_t column) {
    const std::string_view cell = rows.cell(column);
    return !cell.empty() && cell.find_first_of("0123456789") == std::string_view::npos;
  };
  if (first && !columns.header.empty() && isUnit(columns.x) && isUnit(columns.y)) return "units";

  constexpr std::size_t kLongestTail = 4096;  // of blank rows
  if (rows.bytesLeft() > kLongestTail || Rows(rows).next()) return nullptr;
  static const QRegularExpression kTotal("^((grand |sub)?totals?|sum|summe|gesamt|average|mean):?$",
                                         QRegularExpression::CaseInsensitiveOption);
  const auto isLabel = [](std::string_view cell) {
    return kTotal.match(QString::fromUtf8(cell.data(), std::ssize(cell))).hasMatch();
  };
  return std::any_of(rows.cells().begin(), rows.cells().end(), isLabel) ? "totals" : nullptr;
}

enum class Decimal { Point, Comma, Unknown };

/// Numbers that can be read only one way show how the file writes the others.
Decimal findDecimalMark(const Reading& reading, const CityColumns& columns) {
  bool point = false;
  bool comma = false;
  bool anyComma = false;
  forEachCity(reading, columns, 0, [&](const Rows& rows, const LocalNumber& x, const LocalNumber& y) {
    for (const LocalNumber& number : {x, y}) {
      point = point || (number.withPoint && !number.withComma);
      comma = comma || (number.withComma && !number.withPoint);
    }
    for (const std::size_t column : {columns.x, columns.y}) {
      anyComma = anyComma || rows.cell(column).find(',') != std::string_view::npos;
    }
  });
  if (point != comma) return point ? Decimal::Point : Decimal::Comma;
  if (!anyComma) return Decimal::Point;
  return !point && columns.rows.separator() == ';' ? Decimal::Comma : Decimal::Unknown;
}

double valueOf(const Reading& reading, const Rows& rows, const CityColumns& columns, std::size_t column,
               const LocalNumber& number, Decimal decimal) {
  if (!number.valid()) {
    const std::string name =
        columns.header.empty() ? std::to_string(column + 1) : quote(columns.header[column]);
    const std::string_view cell = rows.cell(column);
    reading.fail(rows.line(), cell.empty()
                                  ? fmt::format("column {} is blank", name)
                                  : fmt::format("{} in column {} is not a number", quote(cell), name));
  }
  if (!number.ambiguous()) return number.withPoint ? *number.withPoint : *number.withComma;
  if (columns.geographic) {  // no angle has thousands
    return std::abs(*number.withPoint) < std::abs(*number.withComma) ? *number.withPoint : *number.withComma;
  }
  if (decimal == Decimal::Unknown) {
    reading.fail(
        rows.line(),
        fmt::format(
            "{} could be {} or {}; write the numbers with decimal points and without thousands separators",
            quote(rows.cell(column)), *number.withPoint, *number.withComma));
  }
  return decimal == Decimal::Point ? *number.withPoint : *number.withComma;
}

}  // namespace

tour::Problem readCityTable(Reading& reading, std::string_view text) {
  const CityColumns columns = findCityColumns(reading, text);
  const Decimal decimal = findDecimalMark(reading, columns);
  tour::Problem problem{reading.fileName(),
                        columns.geographic ? tour::Rule::GreatCircle : tour::Rule::Euclidean};
  bool first = true;
  forEachCity(reading, columns, 0.5, [&](const Rows& rows, const LocalNumber& x, const LocalNumber& y) {
    if (const char* kind = kindOfExtraRow(rows, columns, std::exchange(first, false))) {
      reading.warn(fmt::format("line {} was taken for a row of {}, not a city.", rows.line(), kind));
      return;
    }
    if (rows.cells().size() > columns.width) {
      reading.fail(
          rows.line(),
          fmt::format("found {} columns where {} were expected; a cell that holds the separator needs quotes",
                      rows.cells().size(), columns.width));
    }
    addCity(reading, rows.line(), problem,
            {valueOf(reading, rows, columns, columns.x, x, decimal),
             valueOf(reading, rows, columns, columns.y, y, decimal)});
  });
  if (problem.cities.empty()) reading.fail("there are no cities under the header");
  return problem;
}

}  // namespace ks::app
