#include "app/io/table_layout.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "app/io/table_cell.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

std::ptrdiff_t valuesIn(const Rows& row) {
  return std::ranges::count_if(row.cells(), isValueCell);
}

/// Fewer if they are wide.
std::vector<Rows> firstRows(std::string_view text, char separator, const TableKind& kind) {
  constexpr std::size_t kMost = 400;
  constexpr std::size_t kFewest = 6;
  constexpr std::size_t kEnoughCells = 50'000;
  std::vector<Rows> first;
  std::size_t cells = 0;
  for (Rows rows(text, separator, kind.mostColumns);
       first.size() < kMost && (cells < kEnoughCells || first.size() < kFewest) && rows.next();) {
    first.push_back(rows);
    cells += rows.cells().size();
  }
  return first;
}

/// The likeliest records: rows of the commonest width, of those with values and no mark if there are such.
std::vector<const Rows*> usualRows(std::span<const Rows> rows) {
  std::map<std::pair<int, std::size_t>, std::vector<const Rows*>> groups;
  for (const Rows& row : rows)
    groups[{(std::ranges::any_of(row.cells(), isValueCell) ? 2 : 0) + (hasCommentMark(row) ? 0 : 1),
            row.fields()}]
        .push_back(&row);
  const auto usual = std::ranges::max_element(groups, {}, [](const auto& group) {
    return std::tuple(group.first.first, group.second.size(), group.first.second);
  });
  return groups.empty() ? std::vector<const Rows*>() : usual->second;
}

/// Split at its commas, a column of "0,25" gives two of whole numbers.
bool areSplitFractions(std::span<const Rows> rows) {
  const auto isPiece = [](const Rows& row) {
    return row.fields() <= 2 && row.text().find_first_of(".\"") == std::string_view::npos;
  };
  const auto showsIt = [](const Rows& row) {
    return row.cell(0) == "0" || row.cell(0) == "-0" ||
           row.cell(1).find_first_of("eE") != std::string_view::npos;
  };
  return std::ranges::all_of(rows, isPiece) && std::ranges::any_of(rows, showsIt) &&
         !(rows.size() > 2 && countsRows(rows, 0));
}

/// The one under which known titles appear; else the one that puts the most digits into values.
char findSeparator(std::string_view text, const TableKind& kind) {
  char best = ',';
  std::tuple<bool, std::int64_t, std::size_t> bestScore;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const std::vector<Rows> first = firstRows(text, separator, kind);
    const std::vector<const Rows*> usual = usualRows(first);
    if (usual.empty() || usual.front()->fields() < 2) continue;
    std::int64_t digits = 0;
    for (const Rows* row : usual) {
      for (const std::string_view cell : row->cells())
        digits += isValueCell(cell) && (separator != ' ' || !CellPair::parse(cell))
                      ? std::ranges::count_if(cell, [](char byte) { return byte >= '0' && byte <= '9'; })
                      : 0;
    }
    const bool titled = std::any_of(first.data(), usual.front() + 1, [&](const Rows& row) {
      return separator != ' ' && !hasCommentMark(row) && row.fields() == usual.front()->fields() &&
             std::ranges::count_if(row.cells(), kind.isTitle) > 1;
    });
    const std::tuple score(titled, digits, separator == ' ' ? 0 : usual.size());
    // More rows alone do not outweigh an earlier separator's numbers.
    if (score <= bestScore ||
        (digits > 0 && titled == std::get<0>(bestScore) && digits == std::get<1>(bestScore)))
      continue;
    const bool oneColumn =
        kind.mayBeOneColumn && separator == ',' && areSplitFractions({usual.front(), usual.back() + 1});
    std::tie(best, bestScore) = std::pair(oneColumn ? ' ' : separator, score);
  }
  return best;
}

Cells titlesOf(const Rows& row) {
  Cells titles = row.cells();
  if (row.separator() == ' ' && titles.front() == "#") titles.erase(titles.begin());
  if (!titles.empty() && titles.front().starts_with("# "))
    titles.front().remove_prefix(2);  // as NumPy writes
  return titles;
}

/// The same names or numbers run along the top and down the side, where a triangle may lack the first.
bool headsAMatrix(const Rows& row, std::span<const Rows> below) {
  const auto startsAt = [&](std::size_t column) {
    const std::size_t count =
        std::min(below.size(), row.cells().size() - std::min(column, row.cells().size()));
    return count > 2 && std::ranges::equal(std::span(row.cells()).subspan(column, count), below.first(count),
                                           {}, {}, [](const Rows& other) { return other.cell(0); });
  };
  return !isValueCell(row.cell(0)) && (startsAt(1) || startsAt(2));
}

/// Tells the rows above the records from the first record.
class Preamble {
 public:
  /// The `last` row is surely a record.
  Preamble(const TableKind& kind, const TableLayout& layout, const Rows& last)
      : kind_(kind), layout_(layout), last_(last) {}

  /// Too few cells, and too few numbers, for a damaged record. A lone whole number announces how many follow.
  bool isCaption(const Rows& row) const {
    const std::size_t cells = row.cells().size();
    // The first row of a triangle has only its name.
    if (layout_.titles.size() > 1 && row.cell(0) == layout_.titles[1] && !kind_.labelled) return false;
    const bool sparse =
        2 * cells <= layout_.width && isWordCell(row.cell(0)) && (kind_.labelled || valuesIn(row) == 0);
    if (cells == 1 && layout_.width > 1 && layout_.above.empty() && row.fields() == 1 &&
        parseCount(row.cell(0)) > 1)
      return true;
    return (sparse || row.fields() < layout_.width || cells > layout_.width) &&
           2 * valuesIn(row) < std::max<std::ptrdiff_t>(valuesIn(last_), 1);
  }

  /// Words above columns of numbers. One slip among numbers, such as "1.5x", is not that.
  bool holdsWords(const Rows& row) const {
    int words = 0;
    int values = 0;
    for (std::size_t column = 0; column < layout_.width; ++column) {
      if (layout_.hasWords[column]) continue;
      const std::string_view cell = row.cell(column);
      words += isWordCell(cell) || (layout_.header && (cell == "-" || cell == "\u2013")) ? 1 : 0;
      values += isValueCell(cell) ? 1 : 0;
    }
    return values == 0 ? words > 0 : !layout_.header && words >= 2;
  }

  /// For the first of `rows`, whose titles are mostly numbers or stand above words.
  bool holdsTitles(std::span<const Rows> rows) const {
    const Rows& row = rows.front();
    const std::span<const Rows> below = rows.subspan(1);
    if (countsColumns(row) || headsAMatrix(row, below) || (kind_.knowsHeader && kind_.knowsHeader(rows)))
      return true;
    const auto copies = std::ranges::count(below, row.cells(), &Rows::cells);
    bool aboveClasses = false;
    bool recurs = false;
    for (std::size_t column = 0; column < layout_.width; ++column) {
      const std::string_view word = row.cell(column);
      if (!isWordCell(word) || (layout_.hasWords[column] && !kind_.labelled)) continue;
      std::map<std::string_view, int> counts;
      for (const Rows& other : below) ++counts[other.cell(column)];
      // Files that were joined have their titles again, now and then.

      if (counts[word] == copies && 8 * copies < std::ssize(below)) counts[word] = 0;
      const bool alone = counts[word] == 0;
      const bool plain = word.size() > 1 && word.find_first_of("0123456789") == std::string_view::npos;
      const bool aboveCodes =
          kind_.labelled && plain && !layout_.hasWords[column] && parseCount(last_.cell(column));
      if (alone && (kind_.isTitle(word) || aboveCodes)) return true;
      recurs = recurs || !alone;
      const bool allRecur = std::ranges::none_of(counts, [](const auto& count) { return count.second == 1; });
      aboveClasses = aboveClasses || (counts.size() > 2 && 4 * (counts.size() - 1) <= below.size() &&
                                      (runsOneWay(row) || (allRecur && below.size() >= kManyRows)));
    }
    return kind_.labelled && aboveClasses && !recurs;
  }

  /// Higher is better, and 0 if the row cannot be the header. R leaves out the title of the rows' names.
  int rankAsHeader(const Rows& row) const {
    const Cells titles = titlesOf(row);
    const int known = std::ranges::any_of(titles, kind_.isTitle) ? 4 : 0;
    const bool delimited = row.separator() != ' ' && titles.size() > 1;
    if (layout_.isComment(row))
      return titles.size() == layout_.width && titles.size() > 1 && (delimited || known > 0) ? 1 + known : 0;
    if (titles.size() == layout_.width) return 4 + known;
    if (titles.size() + 1 == layout_.width && titles.size() > 1) return 3 + known;
    return delimited && (titles.size() > layout_.width ? layout_.width > 1 : known > 0) ? 2 + known : 0;
  }

 private:
  static constexpr std::size_t kManyRows = 30;

  static std::vector<double> numbersIn(const Rows& row) {
    std::vector<double> numbers;
    for (const std::string_view cell : row.cells()) {
      if (const std::optional<double> number = parseNumber(cell)) numbers.push_back(*number);
    }
    return numbers;
  }

  /// As years and wavelengths do.
  static bool runsOneWay(const Rows& row) {
    const std::vector<double> numbers = numbersIn(row);
    return valuesIn(row) == 0 ||
           (numbers.size() > 1 &&
            (std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end() ||
             std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end()));
  }

  /// As pandas writes for columns without names: 0, 1, 2 and on, after an empty cell if there is an index.
  bool countsColumns(const Rows& row) const {
    constexpr std::size_t kSurely = 6;
    const std::vector<double> numbers = numbersIn(row);
    if (numbers.empty() || numbers.front() != (numbers.front() == 0 ? 0 : 1) ||
        row.text().find('.') != std::string_view::npos ||
        std::ranges::adjacent_find(numbers, [](double one, double next) { return next != one + 1; }) !=
            numbers.end())
      return false;
    if (row.cell(0).empty() && row.cell(1) == "0" && numbers.size() + 1 == layout_.width) return true;
    const auto hasFraction = [](std::string_view cell) {
      return isNumberCell(cell) && cell.find_first_of(".,") != std::string_view::npos;
    };
    const bool fromZero = numbers.front() == 0;
    // A first city may well lie at 0,1 or 1,2.
    if (!kind_.labelled && !(fromZero && (kind_.mayBeOneColumn || numbers.size() > 3))) return false;
    return numbers.size() >= kSurely ||
           (numbers.size() > 1 &&
            (kind_.mayBeOneColumn || std::ranges::count_if(last_.cells(), hasFraction) > 1));
  }

  const TableKind& kind_;
  const TableLayout& layout_;
  const Rows& last_;
};

}  // namespace

bool hasCommentMark(const Rows& row) {
  const std::string_view first = row.cell(0);
  return (first.find_first_of("#%*") == 0 || first.starts_with("//") || first.starts_with("```")) &&
         !isMissing(first) && !first.ends_with('!');  // a spreadsheet's errors end so
}

bool TableLayout::isComment(const Rows& row) const {
  if (!hasCommentMark(row)) return false;
  const bool complete = row.cells().size() == width && valuesIn(row) > 0 &&
                        (isValueCell(row.cell(1)) || row.separator() != ' ');
  return !complete || (!hasWords.front() && row.cell(0).find(' ') == 1);
}

TableLayout findLayout(std::string_view text, const TableKind& kind, const TableOptions& options) {
  std::vector<Rows> rows =
      firstRows(text, options.separator != 0 ? options.separator : findSeparator(text, kind), kind);
  std::erase_if(
      rows, [&](const Rows& row) { return std::ranges::binary_search(options.skippedLines, row.line()); });
  const std::vector<const Rows*> usual = usualRows(rows);
  TableLayout layout;
  if (usual.empty()) return layout;
  const bool mayBeWords =
      usual.size() > 2 &&
      (kind.labelled || headsAMatrix(*usual.front(), {usual.front() + 1, usual.back() + 1}));
  if (valuesIn(*usual.back()) == 0 && !mayBeWords) return layout;

  // What a record looks like goes by the later half of the rows.
  for (const Rows* row : usual) layout.width = std::max(layout.width, row->cells().size());
  layout.hasWords.resize(layout.width);
  for (const Rows* row : std::span(usual).subspan(usual.size() / 2)) {
    for (std::size_t column = 0; column < layout.width; ++column)
      layout.hasWords[column] = layout.hasWords[column] || isWordCell(row->cell(column));
  }

  const Preamble preamble(kind, layout, *usual.back());
  const auto takeHeader = [&layout](const Rows& row) {
    std::tie(layout.header, layout.titles) = std::pair(row, titlesOf(row));
  };
  // Whatever stands above known titles is a caption, unless it has a record's form.
  const Rows* known = std::find_if<const Rows*>(rows.data(), usual.back(), [&](const Rows& row) {
    return row.cells().size() == layout.width && std::ranges::count_if(row.cells(), kind.isTitle) > 1;
  });
  std::span<const Rows> rest = rows;
  for (int best = 0; rest.data() != usual.back(); rest = rest.subspan(1)) {
    constexpr int kSurely = 8;
    const Rows& row = rest.front();
    const bool unsettled = best <= 1;
    const bool caption = (preamble.isCaption(row) && (best < kSurely || kind.labelled)) ||
                         (&row < known && known != usual.back() && valuesIn(row) < valuesIn(*usual.back()));
    if (!layout.isComment(row) && !caption &&
        (options.header == false || !(preamble.holdsWords(row) || (unsettled && preamble.holdsTitles(rest)))))
      break;
    layout.above.push_back(row);
    if (const int rank = preamble.rankAsHeader(row); rank > best && options.header != false) {
      best = rank;
      takeHeader(row);
    }
  }
  if (options.header == true && !layout.header) {
    takeHeader(layout.above.emplace_back(rest.front()));
    rest = rest.subspan(1);
  }
  layout.first.assign(rest.begin(), rest.end());
  return layout;
}

bool countsRows(std::span<const Rows> rows, std::size_t column) {
  const auto breaks = [column](const Rows& row, const Rows& next) {
    const std::optional<double> number = parseNumber(row.cell(column));
    return !number || parseNumber(next.cell(column)) != *number + 1;
  };
  return std::ranges::adjacent_find(rows, breaks) == rows.end();
}

}  // namespace ks::app
