#include "app/formats/city_columns.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <array>

#include "app/formats/local_number.h"
#include "app/formats/text.h"

namespace ks::app {
namespace {

constexpr std::array kSeparators{'\t', ';', '|', ',', ' '};
constexpr int kRowsToTry = 100;
constexpr const char* kAddHeader = "head the coordinate columns x and y, or lat and lon";

enum Role { kX, kY, kLongitude, kLatitude, kOther };

Role roleOf(std::string_view heading) {
  constexpr std::size_t kLongest = 60;
  if (heading.size() > kLongest) return kOther;
  static const QRegularExpression kUnitsAndMarks(R"(\(.*\)|\[.*\]|[\s_.#%"'-])");
  static const QRegularExpression kRole(
      "^(?:coord|pos|point|gps|geo|decimal)?(?:(x|easting)|(y|northing)|(lon|long|lng|longitude)|(lat|"
      "latitude))"
      "(?:coord|coords|coordinate|pos|position|deg|degrees|dd|m|km|mm)?$");
  const QString name =
      QString::fromUtf8(heading.data(), std::ssize(heading)).toLower().remove(kUnitsAndMarks);
  const QRegularExpressionMatch match = kRole.match(name);
  return match.hasMatch() ? static_cast<Role>(match.lastCapturedIndex() - 1) : kOther;
}

bool isNumber(std::string_view cell) {
  return LocalNumber::parse(cell).valid();
}

std::vector<std::size_t> numberColumns(const Rows& rows) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < rows.cells().size(); ++column) {
    if (isNumber(rows.cell(column))) columns.push_back(column);
  }
  return columns;
}

/// The columns, if the current row is a header.
std::optional<CityColumns> readHeader(Reading& reading, const Rows& rows) {
  std::vector<std::string_view> header = rows.cells();
  if (rows.separator() == ' ' && header.front() == "#") header.erase(header.begin());
  std::array<std::vector<std::size_t>, kOther + 1> found;
  for (std::size_t column = 0; column < header.size(); ++column)
    found[roleOf(header[column])].push_back(column);

  const bool planar = !found[kX].empty() && !found[kY].empty();
  const bool geographic = !found[kLongitude].empty() && !found[kLatitude].empty();
  if (!planar && !geographic) return std::nullopt;
  const auto only = [&](Role role) {
    if (found[role].size() > 1) {
      reading.fail(rows.line(), fmt::format("columns {} and {} could both be the same coordinate; rename one",
                                            quote(header[found[role][0]]), quote(header[found[role][1]])));
    }
    return found[role].front();
  };
  if (planar && geographic) reading.warn("the latitude and longitude columns were used, not x and y.");
  return CityColumns{
      rows,  only(geographic ? kLongitude : kX), only(geographic ? kLatitude : kY), header.size(), geographic,
      header};
}

/// Split at spaces, a title may mention x and y too; such a header counts only with two numbers under it.
std::optional<CityColumns> findByHeader(Reading& reading, std::string_view text) {
  for (const char separator : kSeparators) {
    Rows rows(text, separator);
    for (int tried = 0; tried < kRowsToTry && rows.next() && numberColumns(rows).size() < 2; ++tried) {
      Rows below = rows;
      if (separator == ' ' && below.next() && numberColumns(below).size() < 2) continue;
      if (auto columns = readHeader(reading, rows)) return columns;
    }
  }
  return std::nullopt;
}

/// The separator that gives the most rows of numbers, best of all rows of nothing else.
char guessSeparator(std::string_view text) {
  char best = ',';
  int bestScore = 0;
  for (const char separator : kSeparators) {
    Rows rows(text, separator);
    int score = 0;
    for (int tried = 0; tried < kRowsToTry && rows.next(); ++tried) {
      const std::size_t numbers = numberColumns(rows).size();
      if (numbers >= 2) score += numbers == rows.cells().size() ? 2 : 1;
    }
    if (score > bestScore) std::tie(best, bestScore) = std::pair(separator, score);
  }
  return best;
}

/// Whether `column` counts up by one from the current row on.
bool countsRows(Rows rows, std::size_t column) {
  std::optional<double> previous = parseNumber(rows.cell(column));
  for (int tried = 0; previous && tried < kRowsToTry && rows.next(); ++tried) {
    if (parseNumber(rows.cell(column)) != *previous + 1) return false;
    ++*previous;
  }
  return previous.has_value();
}

CityColumns findByNumbers(Reading& reading, std::string_view text) {
  Rows before(text, guessSeparator(text));
  Rows rows = before;
  std::vector<std::size_t> columns;
  for (int tried = 0; tried < kRowsToTry && rows.next(); ++tried, before = rows) {
    columns = rows.isRemark() ? std::vector<std::size_t>() : numberColumns(rows);
    if (columns.size() >= 2) break;
  }
  if (columns.size() < 2) reading.fail(fmt::format("no two columns hold coordinates; {}", kAddHeader));
  if (columns.size() == 3 && countsRows(rows, columns.front())) columns.erase(columns.begin());
  if (columns.size() > 2) {
    reading.fail(rows.line(), fmt::format("{} columns hold numbers; {}", columns.size(), kAddHeader));
  }

  // What lies above must be a title or a header, and not a damaged city or half of a known header.
  bool skippedText = false;
  for (Rows above(text, rows.separator()); above.next() && above.line() < rows.line();) {
    if (above.isRemark()) continue;
    const std::string_view x = above.cell(columns[0]);
    const std::string_view y = above.cell(columns[1]);
    if (isNumber(x) || isNumber(y))
      reading.fail(above.line(), quote(isNumber(x) ? y : x) + " is not a number");
    if (std::any_of(above.cells().begin(), above.cells().end(),
                    [](auto cell) { return roleOf(cell) != kOther; })) {
      reading.fail(above.line(), fmt::format("the header names only one coordinate; {}", kAddHeader));
    }
    skippedText = true;
  }
  if (skippedText) {
    reading.warn(
        fmt::format("no columns are headed x and y, or lat and lon, so columns {} and {} were read as x and "
                    "y from line {} on.",
                    columns[0] + 1, columns[1] + 1, rows.line()));
  }
  return {before, columns[0], columns[1], rows.cells().size()};
}

}  // namespace

CityColumns findCityColumns(Reading& reading, std::string_view text) {
  if (auto columns = findByHeader(reading, text)) return *columns;
  return findByNumbers(reading, text);
}

}  // namespace ks::app
