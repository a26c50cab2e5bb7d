#include "app/io/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "app/io/headings.h"
#include "app/io/paths.h"
#include "app/io/spreadsheet.h"
#include "app/io/text.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

constexpr std::size_t kLinesListed = 3;

const Remedies kDecimalMarks{{"read a point as the decimal mark", "decimal", "point"},
                             {"read a comma as the decimal mark", "decimal", "comma"}};

}  // namespace

Table::Table(Reading& reading, std::string_view text, TableKind kind)
    : reading_(reading), text_(text), kind_(std::move(kind)) {
  if (!kind_.mayBeOneColumn) checkLineLengths(reading, text);
  TableOptions options = reading.table;
  if (isFile(reading.path) && isSpreadsheet(reading)) {
    options.separator = ',';
    if (options.decimal == 0) options.decimal = '.';
  }
  decimal_ = options.decimal;
  // That of a test file does not replace the main file's.
  if (!reading.attachments.get<TablePreview>())
    reading.attachments.set(std::shared_ptr<const TablePreview>(preview_));
  layout_ = findLayout(text, kind_, options);
  if (layout_.first.empty())
    reading.fail(fmt::format("there are no {}: no column holds numbers", kind_.records));
  start_ = layout_.first.front();
  takeTitles();
  takeSample();
  makePreview();
  if (kind_.labelled && layout_.titles.size() > start_->fields()) {
    reading.fail(headerLine(), fmt::format("there are {} titles, but the rows have {} columns",
                                           layout_.titles.size(), start_->fields()));
  }
}

void Table::takeTitles() {
  if (layout_.titles.empty()) return;
  titles_.resize(layout_.titles.size());
  std::ranges::transform(layout_.titles, titles_.begin(), cellText);
  // R gives the column of the rows' names no title. Any other header that is short makes the rows too long.
  const bool oneShort = layout_.header->fields() + 1 == width();
  const auto hasFraction = [](const Rows& row) {
    return row.cell(0).find('.') != std::string_view::npos && isNumberCell(row.cell(0));
  };
  std::map<std::string_view, int> names;
  const bool differ = std::ranges::none_of(
      firstRows(), [&](const Rows& row) { return ++names[row.cell(0)] > 1 || hasFraction(row); });
  if (oneShort && differ && names.size() > 1 &&
      (kind_.labelled || layout_.hasWords.front() || countsRows(firstRows(), 0)))
    titles_.emplace(titles_.begin());
  if (layout_.header->fields() >= width() || (oneShort && kind_.labelled))
    titles_.resize(std::max(titles_.size(), width()));
  layout_.width = titles_.size();
  layout_.hasWords.resize(width(), true);
}

void Table::takeSample() {
  const auto look = [this](const Rows& row) {
    if (!isRecord(row) || (kind_.labelled && (row.fields() < width() || row.cells().size() > width())))
      return;
    sample_.emplace_back(row.cells()).resize(width());
  };
  // The last row may hold totals, which would spoil the sample.
  const std::size_t last = trim(text_).substr(0, trim(text_).find_last_not_of(",;|\t \n")).rfind('\n');
  if (Rows row(trim(text_).substr(last + 1), start_->separator(), kind_.mostColumns);
      row.next() && row.text().data() > start_->text().data() && isTotals(row))
    totalsLine_ = 1 + std::count(text_.data(), row.text().data(), '\n');
  const char* end = totalsLine_ > 0 ? trim(text_).data() + last : text_.data() + text_.size();

  std::string_view rest(text_.end() - layout_.first.back().bytesLeft(), text_.end());
  rest = rest.substr(0, std::max<std::ptrdiff_t>(end - rest.data(), 0));
  std::erase_if(layout_.first,
                [this](const Rows& row) { return !isRecord(row) || row.line() == totalsLine_; });
  std::ranges::for_each(layout_.first, look);

  // A table may be sorted by class, so its first rows do not stand for it.
  const std::size_t count = std::clamp<std::size_t>(500'000 / width(), 4, 800);
  for (std::size_t index = 0, next = 0; index < count; ++index) {
    throwIfStopped(reading_.stop);
    if (const std::size_t aim = rest.size() / count * index; aim > next)
      next = std::min(rest.find('\n', aim), rest.size());
    const std::string_view piece = rest.substr(next, kMaxLineBytes);
    Rows row(piece, start_->separator(), kind_.mostColumns);
    if (!row.next()) break;
    look(row);
    next += piece.size() - row.bytesLeft();
  }
  if (layout_.first.empty()) reading_.fail(fmt::format("there are no {} under the header", kind_.records));

  traits_.resize(width());
  for (const Cells& row : sample_) {
    for (std::size_t column = 0; column < width(); ++column) {
      const std::string_view cell = row[column];
      const LocalNumber value = LocalNumber::parse(cell);
      const double plain = value.withPoint.value_or(value.withComma.value_or(0));
      ColumnTraits& held = traits_[column];
      held.filled += value.valid() || !isMissing(cell) ? 1 : 0;
      held.numbers += value.valid() ? 1 : 0;
      held.wholes +=
          value.valid() && plain == std::floor(plain) && (!value.ambiguous() || cell.ends_with("000")) ? 1
                                                                                                       : 0;
      held.switches += !value.valid() && parseSwitch(cell) ? 1 : 0;
    }
  }
}

void Table::makePreview() {
  constexpr std::size_t kRowsShown = 12;
  constexpr std::size_t kColumnsShown = 1 << 17;  // only a row of taps is wider
  const std::size_t shown = std::min(width(), kColumnsShown);
  for (std::size_t column = 0; column < shown; ++column) preview_->titles.emplace_back(title(column));
  preview_->roles.resize(shown);
  for (const Rows& row : firstRows().first(std::min(firstRows().size(), kRowsShown))) {
    std::vector<std::string>& cells = preview_->rows.emplace_back(shown);
    for (std::size_t column = 0; column < shown; ++column)
      cells[column] = cellText(row.cell(column).substr(0, 200));
  }
}

bool Table::isRecord(const Rows& row) const {
  return !layout_.isComment(row) && !(layout_.header && row.cells() == layout_.header->cells());
}

/// A place or a class may be called Total too. Then its row is complete, and holds no sum.
bool Table::isTotals(const Rows& row) const {
  const auto word = std::ranges::find_if(row.cells(), announcesTotals);
  if (word == row.cells().end()) return false;
  const std::size_t wordColumn = word - row.cells().begin();
  std::vector<double> sums(width());
  for (Rows other = *start_; other.text().data() < row.text().data() - 1; other.next()) {
    throwIfStopped(reading_.stop);
    if (other.cell(wordColumn) == *word) return false;
    for (std::size_t column = 0; column < width() && isRecord(other); ++column)
      sums[column] += number(other.cell(column)).value_or(0);
    if (other.bytesLeft() == 0) break;
  }
  const std::string upper = upperCase(*word);
  if (upper.starts_with("AVERAGE") || upper.starts_with("MEAN") || row.cells().size() > width()) return true;
  for (std::size_t column = 0; column < width(); ++column) {
    if (!isValueCell(start_->cell(column))) continue;
    const std::optional<double> value = number(row.cell(column));
    if (value ? std::abs(*value - sums[column]) <= 2e-3 * std::abs(*value) : !isValueCell(row.cell(column)))
      return true;
  }
  return false;
}

std::string Table::name(std::size_t column) const {
  return title(column).empty() ? std::to_string(column + 1) : quote(title(column));
}

std::string Table::names(const Columns& columns, std::size_t most) const {
  std::vector<std::string> listed(columns.size() > most + 1 ? most : columns.size());
  for (std::size_t index = 0; index < listed.size(); ++index) listed[index] = name(columns[index]);
  const std::size_t more = columns.size() - listed.size();
  return fmt::format("{}{}", fmt::join(listed, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

std::optional<std::size_t> Table::find(std::string_view title) const {
  auto found = std::ranges::find(titles_, title);
  if (found == titles_.end())
    found =
        std::ranges::find_if(titles_, [title](const std::string& own) { return sameHeading(own, title); });
  return found != titles_.end() ? std::optional<std::size_t>(found - titles_.begin()) : std::nullopt;
}

void Table::failOnColumn(const std::string& wanted) const {
  Columns all(width());
  std::iota(all.begin(), all.end(), 0);
  throw UsageError(fmt::format("{}: there is no column {}; the columns are {}", reading_.path.toStdString(),
                               wanted, names(all, 20)));
}

double Table::roughCount() const {
  const char* end = text_.data() + text_.size();
  const auto bytes = static_cast<double>(end - start_->text().data());
  return static_cast<double>(firstRows().size()) * bytes /
         (bytes - static_cast<double>(firstRows().back().bytesLeft()));
}

Repetition Table::repetition(std::size_t column) const {
  std::map<std::string_view, int> counts;
  Repetition found;
  for (const Cells& row : sample_) {
    if (row[column].empty()) continue;
    ++found.filled;
    ++counts[row[column]];
  }
  found.distinct = static_cast<int>(counts.size());
  found.lone =
      static_cast<int>(std::ranges::count_if(counts, [](const auto& count) { return count.second == 1; }));
  return found;
}

std::string Table::remarks() const {
  constexpr std::size_t kMostBytes = 1 << 16;
  return std::string(std::string_view(text_.data(), start_->text().data()).substr(0, kMostBytes));
}

void Table::settleDecimalMark(const Columns& columns) {
  if (decimal_ != 0) return;
  const bool semicolons = start_->separator() == ';' && width() > 1;
  std::int64_t points = 0;
  std::int64_t commas = 0;
  std::string_view ambiguous;
  std::string_view doubtful;
  for (const std::size_t column : columns) {
    std::string_view own;
    bool bare = false;  // beside 870, 1.200 is less likely a fraction
    for (const Cells& row : sample_) {
      const std::string_view cell = row[column];
      const LocalNumber value = LocalNumber::parse(cell);
      points += value.withPoint && !value.withComma ? 1 : 0;
      commas += value.withComma && !value.withPoint ? 1 : 0;
      if (own.empty() && value.ambiguous()) own = cell;
      bare = bare ||
             (value.withPoint && value.withPoint == value.withComma && std::abs(*value.withPoint) >= 100);
    }
    if (ambiguous.empty()) ambiguous = own;
    const bool comma = own.find(',') != std::string_view::npos;
    if (doubtful.empty() && (bare || (comma && !semicolons) ||
                             (!own.empty() && comma != (ambiguous.find(',') != std::string_view::npos))))
      doubtful = own;
  }
  if (points > 0 && commas > 0 && !kind_.labelled) {
    doubtful = ambiguous;  // lists that were pasted together
  } else if (points + commas > 0) {
    decimal_ = commas > points ? ',' : '.';
    return;
  }
  if (!doubtful.empty()) {
    const LocalNumber value = LocalNumber::parse(doubtful);
    ask(1 + std::count(text_.data(), doubtful.data(), '\n'),
        fmt::format("{} could be {} or {}, with a decimal mark or a thousands separator", quote(doubtful),
                    *value.withPoint, *value.withComma),
        doubtful.find(',') == std::string_view::npos
            ? kDecimalMarks
            : Remedies(kDecimalMarks.rbegin(), kDecimalMarks.rend()));
  }
  decimalInDoubt_ = !ambiguous.empty();
  if (decimalInDoubt_) decimal_ = ambiguous.find(',') != std::string_view::npos ? ',' : '.';
}

std::optional<double> Table::number(std::string_view cell) const {
  // Most cells of a large table are pixels.
  if (!cell.empty() && cell.size() <= 3) {
    int value = 0;
    for (const char digit : cell)
      value = digit >= '0' && digit <= '9' && value >= 0 ? 10 * value + digit - '0' : -1;
    if (value >= 0) return value;
  }
  if (const std::optional<double> plain = decimal_ == ',' ? std::nullopt : parseNumber(cell)) return plain;
  const LocalNumber local = LocalNumber::parse(cell);
  if (!local.valid()) return parseSwitch(cell);
  if (decimal_ == 0 && local.ambiguous()) return std::nullopt;
  return decimal_ == ',' || (decimal_ == 0 && local.withComma) ? local.withComma : local.withPoint;
}

void Table::failOnCell(const Rows& row, std::size_t column) const {
  const std::string_view cell = row.cell(column);
  if (cell.empty()) failOnRow(row, fmt::format("column {} is blank", name(column)));
  const std::string place = fmt::format("{} in column {}", quote(cell), name(column));
  if (isNumberCell(cell))
    reading_.fail(row.line(), place + " does not have the decimal mark of the other numbers", kDecimalMarks);
  const bool mayBeTitle = row.line() == start_->line() && !layout_.header && reading_.table.header != false;
  failOnRow(row, place + " is not a finite number",
            mayBeTitle ? Remedies{{"read that row as the titles", "header", "yes"}} : Remedies());
}

void Table::failOnRow(const Rows& row, const std::string& cause, Remedies remedies) const {
  if (!kind_.mayBeOneColumn)
    remedies.push_back(skipping({row.line()}, "that row"));  // a filter needs all its taps
  reading_.fail(row.line(), cause, std::move(remedies));
}

Remedy Table::skipping(std::vector<std::int64_t> lines, const std::string& which) const {
  lines.insert(lines.begin(), reading_.table.skippedLines.begin(), reading_.table.skippedLines.end());
  return {"leave out " + which, "skip-lines", fmt::format("{}", fmt::join(lines, ","))};
}

/// Two quotes that were meant as text make one cell of all the rows between them.
void Table::refuseStrayQuote(const Rows& row) const {
  std::string bare(row.text());
  std::erase(bare, '"');
  int records = 0;
  for (Rows line(bare, row.separator(), kind_.mostColumns); line.next();) {
    bool fits = line.fields() >= width() && line.cells().size() <= width();
    for (std::size_t column = 0; fits && column < width(); ++column)
      fits = layout_.hasWords[column] || !isWordCell(line.cell(column));
    records += fits && std::ranges::any_of(line.cells(), isValueCell) ? 1 : 0;
  }
  if (records > 1)
    reading_.fail(
        row.line(),
        fmt::format("a quote opens here and makes one cell of {} rows; close it or remove it", records));
}

void Table::forEach(const std::function<void(const Rows&)>& take) {
  constexpr std::size_t kReportEvery = 1 << 18;
  constexpr std::size_t kLongestTail = 256;  // of blank rows
  const auto leaveOut = [this](const Rows& row) {
    if (leftOut_++ < std::int64_t{kLinesListed}) firstLeftOut_.push_back(row.line());
  };
  records_ = 0;
  doubtfulLines_.clear();
  const std::vector<int>& skipped = reading_.table.skippedLines;
  const auto isEarly = [this](int line) { return line < start_->line(); };
  leftOut_ = std::ranges::count_if(skipped, isEarly);
  firstLeftOut_.assign(skipped.begin(), skipped.begin() + std::min<std::int64_t>(leftOut_, kLinesListed));
  for (const Rows& row : layout_.above) {
    if (!layout_.header || row.line() != headerLine()) leaveOut(row);
  }
  Rows row = *start_;
  std::size_t reportedAt = text_.size() + kReportEvery;
  for (bool more = true; more; more = row.next()) {
    if (reportedAt - row.bytesLeft() >= kReportEvery) {
      reportedAt = row.bytesLeft();
      reading_.progress(1 - static_cast<double>(reportedAt) / static_cast<double>(text_.size()));
    }
    if (!isRecord(row) || row.line() == totalsLine_ || std::ranges::binary_search(skipped, row.line())) {
      leaveOut(row);
      continue;
    }
    if (row.text().find('\n') < row.text().size() - 1) refuseStrayQuote(row);
    if (row.cells().size() > width() && !kind_.mayBeOneColumn) {
      reading_.fail(
          row.line(),
          fmt::format("found {} columns where {} were expected; a cell that holds the separator needs quotes",
                      row.cells().size(), width()));
    }
    ++records_;
    const bool last = row.bytesLeft() < kLongestTail && !Rows(row).next();
    if ((row.cell(0).find(' ') == 1 && hasCommentMark(row)) ||
        (last && std::ranges::any_of(row.cells(), announcesTotals)))
      doubtfulLines_.push_back(row.line());
    take(row);
  }
}

void Table::ask(std::int64_t line, const std::string& question, const Remedies& remedies) const {
  preview_->doubt = question;
  reading_.fail(line, question, remedies);
}

void Table::query(const std::string& question, const Remedies& remedies) const {
  preview_->doubt = question;
  reading_.warn(question + ".", remedies);
}

/// A row that may have been meant as a record is worth a warning, and any other only a mention.
void Table::warnOfRows() const {
  const auto hasDigit = [](const Rows& row) {
    return row.text().find_first_of("0123456789") != std::string_view::npos;
  };
  for (const Rows& row : layout_.above) {
    if (layout_.isComment(row)) continue;
    const bool known = std::ranges::any_of(row.cells(), kind_.isTitle);
    if (layout_.header && row.line() == headerLine()) {
      const bool numbers =
          width() == 1 ? hasDigit(row)
                       : 2 * std::ranges::count_if(row.cells(), isNumberCell) > std::ssize(row.cells());
      if (numbers && !known && !row.cell(0).empty() && !reading_.table.header)
        reading_.warn(fmt::format("line {} was taken for the titles.", row.line()),
                      {{"read it as data", "header", "no"}});
    } else if (layout_.header && row.line() > headerLine() && !known && width() > 1) {
      reading_.warn(fmt::format("line {} was taken for a row of units, and left out.", row.line()));
    } else if (hasDigit(row) && !known && (row.cells().size() > 1 || parseCount(row.cell(0)) != records_)) {
      return reading_.warn(fmt::format("line {} was taken for a caption, and left out: {}.", row.line(),
                                       quote(trim(row.text()))));
    }
  }
}

void Table::state(const std::string& meaning) const {
  warnOfRows();
  if (totalsLine_ > 0)
    reading_.warn(fmt::format("line {} was taken for a row of totals, and left out.", totalsLine_));

  std::vector<std::string>& clauses = reading_.understood;
  clauses.push_back(meaning);
  if (leftOut_ > 0) {
    const std::int64_t more = leftOut_ - std::ssize(firstLeftOut_);
    clauses.push_back(fmt::format("{} {}{} left out", nounFor(leftOut_, "line"),
                                  fmt::join(firstLeftOut_, ", "),
                                  more > 0 ? fmt::format(" and {} more", more) : ""));
  }
  if (!doubtfulLines_.empty()) {
    const std::string which =
        fmt::format("line {}{}", doubtfulLines_.front(),
                    doubtfulLines_.size() > 1 ? fmt::format(" and {} more", doubtfulLines_.size() - 1) : "");
    clauses.push_back(which + " kept, being complete");
    preview_->alternatives.push_back(skipping(doubtfulLines_, which));
  }
  static const std::map<char, const char*> kSeparators{
      {'\t', "tabs"}, {';', "semicolons"}, {'|', "bars"}, {' ', "spaces"}};
  std::vector<std::string> form{hasTitles() ? fmt::format("titles on line {}", headerLine()) : "no titles"};
  if (width() > 1 && kSeparators.contains(start_->separator()))
    form.emplace_back(kSeparators.at(start_->separator()));
  if (decimal_ == ',' || decimalInDoubt_)
    form.emplace_back(decimal_ == ',' ? "decimal comma" : "decimal point");
  clauses.push_back(fmt::format("{}", fmt::join(form, ", ")));
}

}  // namespace ks::app
