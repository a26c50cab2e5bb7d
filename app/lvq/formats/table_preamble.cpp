#include "app/lvq/formats/table_preamble.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/text.h"
#include "app/lvq/formats/number_titles.h"
#include "app/lvq/formats/table_cell.h"

namespace ks::app {
namespace {

using Cells = std::vector<std::string_view>;

/// As pandas writes for columns without names: 0, 1, 2 and on.
bool numbersItsColumns(const Cells& cells, const Rows& below) {
  constexpr int kSurely = 6;
  int run = 0;
  int expected = -1;
  for (const std::string_view cell : cells) {
    if (!isNumberCell(cell)) continue;
    const int number = parseCount(cell).value_or(-1);
    if (run == 0 ? number != 0 && number != 1 : number != expected) return false;
    expected = number + 1;
    ++run;
  }
  const auto hasFraction = [](std::string_view cell) {
    return isNumberCell(cell) && cell.find_first_of(".,") != std::string_view::npos;
  };
  return run >= kSurely || (run >= 2 && std::ranges::count_if(below.cells(), hasFraction) >= 2);
}

/// What a sample looks like, going by the later half of the rows.
struct Pattern {
  Pattern(std::span<const Rows> rows, const TableSurvey& table) : last(&rows.back()), hasWords(table.width) {
    std::vector<const Rows*> fitting;
    for (const Rows& row : rows) {
      if (table.fits(row) && std::ranges::any_of(row.cells(), std::not_fn(isWordCell)))
        fitting.push_back(&row);
    }
    for (const Rows* row : std::span(fitting).subspan(fitting.size() / 2)) {
      last = row;
      numbers = std::max(numbers, std::ranges::count_if(row->cells(), isNumberCell));
      for (std::size_t column = 0; column < table.width; ++column)
        hasWords[column] = hasWords[column] || isWordCell(row->cell(column));
    }
  }

  const Rows* last;
  std::ptrdiff_t numbers = 0;
  std::vector<bool> hasWords;
};

/// Whether a row has words above columns of numbers. One slip among numbers, such as "1.5x", is not that.
bool holdsTitles(const Rows& row, const Pattern& pattern, bool first) {
  std::size_t words = 0;
  std::size_t numbers = 0;
  bool marked = false;
  for (std::size_t column = 0; column < std::min(row.cells().size(), pattern.hasWords.size()); ++column) {
    const std::string_view cell = row.cell(column);
    const bool word = isWordCell(cell);
    const bool atEnd = column == 0 || column + 1 == pattern.hasWords.size();
    if (!pattern.hasWords[column]) {
      words += word ? 1 : 0;
      numbers += isNumberCell(cell) ? 1 : 0;
      const bool aboveLabel = atEnd && parseCount(pattern.last->cell(column));
      marked = marked || (word && aboveLabel && cell.size() > 1 &&
                          cell.find_first_of("0123456789") == std::string_view::npos);
    }
    marked = marked || (word && labelRank(cell) && cell != pattern.last->cell(column));
  }
  return words > numbers || (first && (marked || numbersItsColumns(row.cells(), *pattern.last)));
}

Cells titlesOf(const Rows& row) {
  Cells titles = row.cells();
  if (row.separator() == ' ' && titles.front() == "#") titles.erase(titles.begin());
  if (!titles.empty() && titles.front().starts_with("# "))
    titles.front().remove_prefix(2);  // as NumPy writes
  return titles;
}

/// Higher is better, and 0 if the row cannot hold the titles. R leaves out the title of the rows' names.
int suitsAsHeader(const Rows& row, const TableSurvey& table) {
  const Cells titles = titlesOf(row);
  if (table.isComment(row)) {
    if (titles.size() != table.width || titles.size() < 2) return 0;
    return row.separator() != ' ' || labelRank(titles.front()) || labelRank(titles.back()) ? 1 : 0;
  }
  if (titles.size() == table.width) return 4;
  if (titles.size() + 1 == table.width && titles.size() > 1) return 3;
  return titles.size() > table.width && row.separator() != ' ' ? 2 : 0;
}

void takeHeader(Reading& reading, const Rows& row, TableSurvey& table) {
  const Cells titles = titlesOf(row);
  if (titles.size() > table.width) {
    reading.fail(row.line(), fmt::format("there are {} titles, but the rows have {} columns", titles.size(),
                                         table.width));
  }
  const auto namesLabel = [](std::string_view title) { return labelRank(title).has_value(); };
  if (2 * std::ranges::count_if(titles, isNumberCell) > std::ssize(titles) &&
      std::ranges::none_of(titles, namesLabel))
    reading.warn(fmt::format("line {} was taken for the titles, not a sample.", row.line()));
  table.header = row.cells();
  table.headerIsShort = row.fields() < table.width;
  table.titles.resize(titles.size());
  std::ranges::transform(titles, table.titles.begin(), cellText);
}

}  // namespace

std::size_t readPreamble(Reading& reading, std::span<const Rows> rows, const PartOptions& options,
                         TableSurvey& table) {
  const Pattern pattern(rows, table);
  std::size_t count = 0;
  const Rows* header = nullptr;
  for (; &rows[count] != pattern.last; ++count) {
    const Rows& row = rows[count];
    const bool sparse =
        !table.fits(row) || (2 * row.cells().size() <= table.width && isWordCell(row.cell(0)));
    const bool caption = sparse && 2 * std::ranges::count_if(row.cells(), isNumberCell) <
                                       std::max<std::ptrdiff_t>(pattern.numbers, 1);
    const bool first = header == nullptr;
    if (!table.isComment(row) && !caption && !holdsTitles(row, pattern, first) &&
        !(first && holdsNumbersForTitles(rows.subspan(count), options, table)))
      break;
    if (suitsAsHeader(row, table) > (header != nullptr ? suitsAsHeader(*header, table) : 0)) header = &row;
  }
  for (const Rows& row : rows.first(count)) {
    if (&row == header || table.isComment(row) || row.cell(0).starts_with("sep=")) continue;
    reading.warn(
        fmt::format("line {} was taken for neither the titles nor a sample, and left out.", row.line()));
    break;
  }
  if (header != nullptr) takeHeader(reading, *header, table);
  return count;
}

}  // namespace ks::app
