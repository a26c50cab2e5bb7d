#include "app/tour/formats/city_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "app/io/headings.h"
#include "app/io/local_number.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::array kSeparators{'\t', ';', '|', ',', ' '};
constexpr int kCityRowsToTry = 100;

/// The columns as far as the table itself tells.
struct Guess {
  CityColumns columns;
  std::string doubt;  ///< why they cannot be used without asking
  std::int64_t doubtLine = 0;
  std::string remark;  ///< what to say if they are used
};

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

Cells headerOf(const Rows& rows) {
  Cells header = rows.cells();
  if (rows.separator() == ' ' && header.front() == "#") header.erase(header.begin());
  return header;
}

/// The columns, if the current row has headings for both coordinates.
std::optional<Guess> readHeader(const Rows& rows, Role (*roleFor)(std::string_view)) {
  const Cells header = headerOf(rows);
  std::array<std::vector<std::size_t>, kOther + 1> found;
  for (std::size_t column = 0; column < header.size(); ++column)
    found[roleFor(header[column])].push_back(column);

  const bool planar = !found[kX].empty() && !found[kY].empty();
  const bool geographic = !found[kLongitude].empty() && !found[kLatitude].empty();
  if (!planar && !geographic) return std::nullopt;
  const std::vector<std::size_t>& xs = found[geographic ? kLongitude : kX];
  const std::vector<std::size_t>& ys = found[geographic ? kLatitude : kY];
  Guess guess{{rows, xs.front(), ys.front(), header.size(), geographic, header}, "", rows.line()};
  if (const auto& twice = xs.size() > 1 ? xs : ys; twice.size() > 1) {
    guess.doubt = fmt::format("columns {} and {} could both be the same coordinate", quote(header[twice[0]]),
                              quote(header[twice[1]]));
  }
  if (planar && geographic) guess.remark = "the latitude and longitude columns were used, not x and y";
  return guess;
}

/// The first row, above the numbers and under any separator, that `read` takes for a header. Split at spaces,
/// a title may mention x and y too; such a header counts only with two numbers under it.
template <class Read>
std::optional<Guess> findHeader(std::string_view text, const Read& read) {
  for (const char separator : kSeparators) {
    Rows rows(text, separator);
    for (int tried = 0; tried < kCityRowsToTry && rows.next(); ++tried) {
      Rows below = rows;
      const bool mayBeTitle = separator == ' ' && below.next() && numberColumns(below).size() < 2;
      if (std::optional<Guess> guess = mayBeTitle ? std::nullopt : read(rows)) return guess;
      if (!rows.isRemark() && numberColumns(rows).size() >= 2) break;
    }
  }
  return std::nullopt;
}

std::optional<Guess> findByHeadings(std::string_view text) {
  if (auto guess = findHeader(text, [](const Rows& rows) { return readHeader(rows, roleOf); })) return guess;
  return findHeader(text, [](const Rows& rows) -> std::optional<Guess> {
    std::optional<Guess> guess = readHeader(rows, hintOf);
    Rows below = rows;
    if (!guess || !below.next()) return std::nullopt;
    const CityColumns& columns = guess->columns;
    if (!isNumber(below.cell(columns.x)) || !isNumber(below.cell(columns.y))) return std::nullopt;
    if (!columns.geographic && numberColumns(below).size() > 3) {  // "size_x" need not be a position
      guess->remark = fmt::format("columns {} and {} were read as x and y", columns.label(columns.x),
                                  columns.label(columns.y));
    }
    return guess;
  });
}

/// The separator that gives the most rows of numbers, best of all rows of nothing else.
char guessCitySeparator(std::string_view text) {
  char best = ',';
  int bestScore = 0;
  for (const char separator : kSeparators) {
    Rows rows(text, separator);
    int score = 0;
    for (int tried = 0; tried < kCityRowsToTry && rows.next(); ++tried) {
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
  for (int tried = 0; previous && tried < kCityRowsToTry && rows.next(); ++tried) {
    if (parseNumber(rows.cell(column)) != *previous + 1) return false;
    ++*previous;
  }
  return previous.has_value();
}

/// Of several columns of numbers, the first two side by side with fractions are most like coordinates.
std::size_t likeliestPair(const Rows& rows, const std::vector<std::size_t>& numbers) {
  const auto hasFraction = [&](std::size_t at) {
    return rows.cell(numbers[at]).find_first_of(".,") != std::string_view::npos;
  };
  for (std::size_t at = 0; at + 1 < numbers.size(); ++at) {
    if (hasFraction(at) && hasFraction(at + 1)) return at;
  }
  return 0;
}

/// What lies above the first city must be a title or a header, and not a damaged city.
void readAbove(const Reading& reading, std::string_view text, std::int64_t firstLine, bool chosen,
               Guess& guess) {
  CityColumns& columns = guess.columns;
  for (Rows above(text, columns.rows.separator()); above.next() && above.line() < firstLine;) {
    if (above.isRemark()) continue;
    const std::string_view x = above.cell(columns.x);
    const std::string_view y = above.cell(columns.y);
    if (guess.doubt.empty() && (isNumber(x) || isNumber(y)))
      reading.fail(above.line(), quote(isNumber(x) ? y : x) + " is not a number");
    if (!x.empty() && !y.empty()) columns.header = above.cells();
    if (chosen) continue;
    if (guess.doubt.empty() &&
        std::ranges::any_of(above.cells(), [](auto cell) { return roleOf(cell) != kOther; })) {
      guess.doubt = "the header names only one coordinate";
      guess.doubtLine = above.line();
    }
    guess.remark = fmt::format(
        "no columns are headed x and y, or lat and lon, so columns {} and {} were read as x and y from line "
        "{} on",
        columns.x + 1, columns.y + 1, firstLine);
  }
  columns.width = std::max(columns.width, columns.header.size());
}

/// `chosen` is empty, or the positions of x and y.
Guess findByNumbers(const Reading& reading, std::string_view text, const std::vector<std::size_t>& chosen) {
  Rows before(text, guessCitySeparator(text));
  Rows rows = before;
  std::vector<std::size_t> numbers;
  for (int tried = 0; tried < kCityRowsToTry && rows.next(); ++tried, before = rows) {
    numbers = rows.isRemark() ? std::vector<std::size_t>() : numberColumns(rows);
    if (!chosen.empty() && numbers.size() >= 2 && !isNumber(rows.cell(chosen[0])) &&
        !isNumber(rows.cell(chosen[1])))
      numbers.clear();  // a header with years in it, say
    if (numbers.size() >= 2) break;
  }
  if (numbers.size() < 2) {
    reading.fail(chosen.empty()
                     ? "no two columns hold coordinates; head the coordinate columns x and y, or lat and lon"
                     : fmt::format("columns {} and {} do not hold numbers", chosen[0] + 1, chosen[1] + 1));
  }
  const std::size_t count = numbers.size();
  if (count > 2 && countsRows(rows, numbers.front())) numbers.erase(numbers.begin());
  if (!chosen.empty()) numbers = chosen;

  const std::size_t pair = likeliestPair(rows, numbers);
  Guess guess{{before, numbers[pair], numbers[pair + 1], rows.cells().size()}, "", rows.line()};
  if (numbers.size() > 2) guess.doubt = fmt::format("{} columns hold numbers", count);
  readAbove(reading, text, rows.line(), !chosen.empty(), guess);
  return guess;
}

std::optional<std::size_t> positionOf(const Column& column, const Cells& header) {
  if (const int* position = std::get_if<int>(&column)) return *position;
  const auto& heading = std::get<std::string>(column);
  auto found = std::ranges::find(header, heading);
  if (found == header.end())
    found = std::ranges::find_if(header, [&](auto cell) { return sameHeading(cell, heading); });
  return found != header.end() ? std::optional<std::size_t>(found - header.begin()) : std::nullopt;
}

std::size_t requireColumn(const Reading& reading, const Column& column, const CityColumns& columns) {
  const std::optional<std::size_t> position = positionOf(column, columns.header);
  if (position && *position < columns.width) return *position;
  std::vector<std::string> known;
  constexpr std::size_t kMostListed = 20;
  known.reserve(kMostListed);
  for (std::size_t at = 0; at < std::min(columns.width, kMostListed); ++at)
    known.push_back(columns.label(at));
  throw UsageError(
      fmt::format("{}: there is no column {}; the columns are {}{}", reading.path.toStdString(),
                  position ? std::to_string(*position + 1) : quote(std::get<std::string>(column)),
                  fmt::join(known, ", "), columns.width > kMostListed ? ", …" : ""));
}

Guess findAsChosen(const Reading& reading, std::string_view text, const ColumnChoice& choice) {
  const bool byPosition = std::holds_alternative<int>(choice.x) && std::holds_alternative<int>(choice.y);
  std::optional<Guess> found;
  if (!byPosition) {
    found = findHeader(text, [&choice](const Rows& rows) -> std::optional<Guess> {
      const Cells header = headerOf(rows);
      if (header.size() < 2 || !positionOf(choice.x, header) || !positionOf(choice.y, header))
        return std::nullopt;
      return Guess{{.rows = rows, .width = header.size(), .header = header}};
    });
  }
  if (!found) found = findByHeadings(text);
  if (!found) {
    found = findByNumbers(reading, text,
                          byPosition ? std::vector{*positionOf(choice.x, {}), *positionOf(choice.y, {})}
                                     : std::vector<std::size_t>());
  }
  CityColumns& columns = found->columns;
  columns.x = requireColumn(reading, choice.x, columns);
  columns.y = requireColumn(reading, choice.y, columns);
  columns.geographic = choice.geographic;
  if (columns.x == columns.y)
    throw UsageError(fmt::format("{}: the two coordinates need two columns", reading.path.toStdString()));
  return {columns};
}

/// Whether the first rows have words in `column`, and mostly different ones, which a category has not.
bool looksLikeNames(const CityColumns& columns, std::size_t column) {
  constexpr int kRowsToSee = 20;
  std::set<std::string_view> words;
  std::size_t filled = 0;
  Rows rows = columns.rows;
  for (int seen = 0; seen < kRowsToSee && rows.next(); ++seen) {
    const std::string_view cell = rows.cell(column);
    if (rows.isRemark() || cell.empty()) continue;
    ++filled;
    if (!isNumber(cell)) words.insert(cell);
  }
  return 2 * words.size() > filled;
}

/// The column with the likeliest heading; else the first that looks like names; else one of identifiers.
std::optional<std::size_t> findNames(const CityColumns& columns) {
  constexpr std::size_t kColumnsToSee = 32;
  constexpr double kRankByLooks = kIdRank - 0.5;
  std::optional<std::size_t> best;
  double bestRank = kIdRank + 1;
  for (std::size_t column = 0; column < columns.width; ++column) {
    if (column == columns.x || column == columns.y) continue;
    double rank =
        nameRank(column < columns.header.size() ? columns.header[column] : "").value_or(kIdRank + 1);
    if (std::min(rank, bestRank) > kRankByLooks && column < kColumnsToSee && looksLikeNames(columns, column))
      rank = kRankByLooks;
    if (rank < bestRank) std::tie(best, bestRank) = std::pair(column, rank);
  }
  return best;
}

ColumnPreview previewOf(const Guess& guess) {
  constexpr std::size_t kRowsShown = 12;
  const CityColumns& columns = guess.columns;
  const auto textsOf = [&columns](const Cells& cells) {
    std::vector<std::string> texts(columns.width);
    for (std::size_t at = 0; at < std::min(cells.size(), texts.size()); ++at) texts[at] = cellText(cells[at]);
    return texts;
  };
  const int name = columns.name ? static_cast<int>(*columns.name) : ColumnChoice::kNoColumn;
  ColumnPreview preview{textsOf(columns.header),
                        {},
                        {static_cast<int>(columns.x), static_cast<int>(columns.y), columns.geographic, name},
                        guess.doubt};
  for (Rows rows = columns.rows; preview.rows.size() < kRowsShown && rows.next();) {
    if (!rows.isRemark()) preview.rows.push_back(textsOf(rows.cells()));
  }
  return preview;
}

}  // namespace

std::string CityColumns::label(std::size_t column) const {
  return column < header.size() && !header[column].empty() ? quote(header[column])
                                                           : std::to_string(column + 1);
}

CityColumns findCityColumns(Reading& reading, std::string_view text,
                            const std::optional<ColumnChoice>& choice) {
  std::optional<Guess> guess = choice ? findAsChosen(reading, text, *choice) : findByHeadings(text);
  if (!guess) guess = findByNumbers(reading, text, {});
  CityColumns& columns = guess->columns;
  if (!choice || !choice->name) {
    columns.name = findNames(columns);
  } else if (*choice->name != Column(ColumnChoice::kNoColumn)) {
    columns.name = requireColumn(reading, *choice->name, columns);
  }

  const auto preview = share(previewOf(*guess));
  reading.attachments.set(preview);
  const std::string chosen = preview->choice.text();
  if (!guess->doubt.empty()) {
    Remedies remedies{
        {fmt::format("take columns {} and {}", columns.label(columns.x), columns.label(columns.y)), "columns",
         chosen}};
    if (!columns.geographic) remedies.push_back({"name those of degrees", "columns", "lat=A,lon=B"});
    reading.fail(guess->doubtLine, guess->doubt, remedies);
  }
  if (!guess->remark.empty())
    reading.warn(guess->remark + ".", {{"confirm or change that", "columns", chosen}});
  return columns;
}

}  // namespace ks::app
