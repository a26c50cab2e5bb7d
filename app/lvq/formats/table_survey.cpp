#include "app/lvq/formats/table_survey.h"

#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <array>
#include <cmath>

#include "app/io/headings.h"
#include "app/io/text.h"
#include "app/lvq/formats/table_cell.h"
#include "app/lvq/formats/table_preamble.h"

namespace ks::app {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t kMostColumns = lvq::kMaxFeatures + 64;
constexpr std::size_t kHeadBytes = 16 << 20;  // holds several of the widest rows

bool holdsNumber(const Rows& row) {
  return std::ranges::any_of(row.cells(),
                             [](std::string_view cell) { return isNumberCell(cell) || readSwitch(cell); });
}

/// Each element stands on one of the first rows: so many, or fewer if they are wide.
std::vector<Rows> firstRows(std::string_view text, char separator, std::size_t most) {
  constexpr std::size_t kEnoughCells = 100'000;
  constexpr std::size_t kFewest = 4;
  std::vector<Rows> first;
  std::size_t cells = 0;
  Rows rows(text.substr(0, kHeadBytes), separator, kMostColumns);
  while (first.size() < most && (cells < kEnoughCells || first.size() < kFewest) && rows.next()) {
    first.push_back(rows);
    cells += rows.cells().size();
  }
  return first;
}

/// The one that gives the most numbers.
char guessSeparator(std::string_view text, std::size_t rows) {
  char best = ',';
  std::pair<std::int64_t, bool> bestScore;
  for (const char separator : std::array{'\t', ';', '|', ',', ' '}) {
    std::pair<std::int64_t, bool> score;
    for (const Rows& row : firstRows(text, separator, rows)) {
      if (!row.isRemark()) score.first += std::ranges::count_if(row.cells(), isNumberCell);
      score.second = score.second || (separator != ' ' && row.cells().size() > 1);
    }
    if (score > bestScore) std::tie(best, bestScore) = std::pair(separator, score);
  }
  return best;
}

/// That of most rows with numbers in them, less the columns at the end that are empty in all.
std::size_t usualWidth(const std::vector<Rows>& rows) {
  struct RowCount {
    int rows = 0;
    std::size_t width = 0;
  };
  std::map<std::size_t, RowCount, std::greater<>> byFields;
  for (const Rows& row : rows) {
    if (row.isRemark() && !isNumberCell(row.cell(1))) continue;
    RowCount& count = byFields[row.fields()];
    count = {count.rows + (holdsNumber(row) ? 1 : 0), std::max(count.width, row.cells().size())};
  }
  RowCount usual;
  for (const auto& [fields, count] : byFields) usual = count.rows > usual.rows ? count : usual;
  return usual.width;
}

class Surveyor {
 public:
  Surveyor(Reading& reading, std::string_view text)
      : reading_(reading), text_(text), table_{Rows(text, ',')} {}

  TableSurvey run(const PartOptions& options) {
    constexpr std::size_t kFirstRows = 400;
    char separator = guessSeparator(text_, 30);
    std::vector<Rows> first = firstRows(text_, separator, kFirstRows);
    if (usualWidth(first) < 2) {  // there may be a long preamble
      separator = guessSeparator(text_, kFirstRows);
      first = firstRows(text_, separator, kFirstRows);
    }
    table_.width = usualWidth(first);
    if (table_.width == 0) reading_.fail("there are no samples: no row holds a number");
    checkSize(reading_, 0, table_.width == kMostColumns ? kMostColumns : 0, 1);

    const std::size_t start = readPreamble(reading_, first, options, table_);
    table_.rows = Rows(text_, separator, kMostColumns);
    for (std::size_t passed = 0; passed < start; ++passed) table_.rows.next();
    for (const Rows& row : std::span(first).subspan(start)) look(row);
    const std::size_t adjacent = table_.sample.size();
    lookFurther(std::min(text_.size(), kHeadBytes) - first.back().bytesLeft());
    findMark(first);
    for (std::size_t column = 0; column < table_.width; ++column) describe(column, adjacent);
    nameColumns();
    return std::move(table_);
  }

 private:
  void look(const Rows& row) {
    if (!table_.fits(row) || row.cells() == table_.header || announcesTotalsIn(row)) return;
    table_.sample.push_back(row.cells());
    table_.sample.back().resize(table_.width);
  }

  static bool announcesTotalsIn(const Rows& row) {
    return row.bytesLeft() == 0 && announcesTotals(row.cell(0));
  }

  /// A table may be sorted by class, so its first rows do not stand for it.
  void lookFurther(std::size_t from) {
    const std::size_t count = std::clamp<std::size_t>(500'000 / table_.width, 4, 800);
    const std::string_view rest = text_.substr(from);
    std::size_t next = 0;
    for (std::size_t index = 0; index < count; ++index) {
      throwIfStopped(reading_.stop);
      if (const std::size_t aim = rest.size() / count * index; aim > next)
        next = std::min(rest.find('\n', aim), rest.size());
      const std::string_view piece = rest.substr(next, kHeadBytes / 4);
      Rows row(piece, table_.rows.separator(), kMostColumns);
      if (!row.next()) return;
      look(row);
      next += piece.size() - row.bytesLeft();
    }
  }

  /// "1,234" alone cannot tell, so the numbers that can be read only one way decide.
  void findMark(const std::vector<Rows>& first) {
    std::int64_t points = 0;
    std::int64_t commas = 0;
    std::string_view doubtful;
    for (const Cells& row : table_.sample) {
      for (const std::string_view cell : row) {
        if (cell.find_first_of(".,") == std::string_view::npos) continue;
        const LocalNumber number = readNumber(cell);
        points += number.withPoint && !number.withComma ? 1 : 0;
        commas += number.withComma && !number.withPoint ? 1 : 0;
        if (doubtful.empty() && number.ambiguous() && cell.find(',') != std::string_view::npos)
          doubtful = cell;
      }
    }
    if (points + commas > 0)
      table_.mark = commas > points ? TableSurvey::Mark::Comma : TableSurvey::Mark::Point;
    if (points + commas > 0 || doubtful.empty()) return;
    table_.mark = TableSurvey::Mark::Comma;
    if (first.front().separator() == ';') return;
    const LocalNumber number = readNumber(doubtful);
    reading_.fail(
        1 + std::count(text_.data(), doubtful.data(), '\n'),
        fmt::format(
            "{} could be {} or {}; write the numbers with decimal points and without thousands separators",
            quote(doubtful), *number.withPoint, *number.withComma));
  }

  /// The first `adjacent` rows of the sample follow each other in the file.
  void describe(std::size_t column, std::size_t adjacent) {
    constexpr std::size_t kFewestCounted = 8;
    ColumnTraits traits{.counts = adjacent >= kFewestCounted};
    std::optional<double> previous;
    for (std::size_t row = 0; row < table_.sample.size(); ++row) {
      const std::string_view cell = table_.sample[row][column];
      const std::optional<double> number = table_.number(cell);
      if (row < adjacent) traits.counts = traits.counts && number && (!previous || *number == *previous + 1);
      previous = number;
      if (!number && isMissing(cell)) continue;
      ++traits.filled;
      if (number) ++(cell.back() > '9' && readSwitch(cell) ? traits.switches : traits.numbers);
      if (number && cell.back() <= '9' && *number == std::floor(*number)) ++traits.wholes;
    }
    table_.columns.push_back(traits);
  }

  void nameColumns() {
    if (table_.titles.empty() || table_.titles.size() == table_.width) return;
    const bool rowNames =
        table_.headerIsShort && !table_.columns.front().isFractional() && table_.repetition(0).allDiffer();
    table_.titles.emplace(rowNames ? table_.titles.begin() : table_.titles.end());
  }

  Reading& reading_;
  std::string_view text_;
  TableSurvey table_;
};

}  // namespace

Repetition TableSurvey::repetition(std::size_t column) const {
  std::map<std::string_view, int> counts;
  Repetition found;
  for (const Cells& row : sample) {
    if (row[column].empty()) continue;
    ++found.filled;
    ++counts[row[column]];
  }
  found.distinct = static_cast<int>(counts.size());
  found.lone =
      static_cast<int>(std::ranges::count_if(counts, [](const auto& count) { return count.second == 1; }));
  return found;
}

std::string TableSurvey::name(std::size_t column) const {
  return column < titles.size() && !titles[column].empty() ? quote(titles[column])
                                                           : std::to_string(column + 1);
}

std::optional<double> TableSurvey::number(std::string_view cell) const {
  // Most cells of a large table are pixels.
  if (!cell.empty() && cell.size() <= 3) {
    int value = 0;
    for (const char digit : cell)
      value = digit >= '0' && digit <= '9' && value >= 0 ? 10 * value + digit - '0' : -1;
    if (value >= 0) return value;
  }
  if (const std::optional<double> plain = mark == Mark::Comma ? std::nullopt : parseNumber(cell))
    return plain;
  const LocalNumber local = readNumber(cell);
  if (!local.valid()) return readSwitch(cell);
  return mark == Mark::Comma || (mark == Mark::Unknown && local.withComma) ? local.withComma
                                                                           : local.withPoint;
}

bool TableSurvey::fits(const Rows& row) const {
  return row.fields() >= width && row.cells().size() <= width && !isComment(row);
}

bool TableSurvey::isComment(const Rows& row) const {
  const std::string_view first = row.cell(0);
  if (first.starts_with("```")) return true;
  if (!first.starts_with('#') || isMissing(first)) return false;
  // "#" may also be a label, or the title of a column of row numbers.
  const bool full = row.cells().size() == width;
  return !full || (!isNumberCell(row.cell(1)) && (first != "#" || row.separator() == ' '));
}

std::optional<int> labelRank(std::string_view title) {
  static const QRegularExpression kLikely(
      "^((class|label|target|category|species) "
      "?(label|name|id)?|labels|classes|diagnosis|outcome|variety|digit|"
      "klasse|classe|clase)$");
  const QString plain = plainHeading(title);
  if (plain == "label" || plain == "class") return 0;
  return plain.contains(kLikely) ? std::optional(1) : std::nullopt;
}

TableSurvey surveyTable(Reading& reading, std::string_view text, const PartOptions& options) {
  return Surveyor(reading, text).run(options);
}

}  // namespace ks::app
