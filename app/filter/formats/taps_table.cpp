#include <fmt/format.h>

#include <QRegularExpression>
#include <algorithm>
#include <cmath>

#include "app/filter/formats/taps_text.h"
#include "app/io/table.h"
#include "app/io/text.h"
#include "gpu/filter/bank.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

using Numbers = std::vector<double>;  // NaN stands for an empty cell

bool matches(std::string_view text, const char* pattern) {
  return QString::fromUtf8(text.data(), std::min<qsizetype>(std::ssize(text), 2000))
      .contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

/// Words with a number in them that is surely no tap, as in "31.5 Hz" and REW's "2 // Peak index".
bool isTapsTitle(std::string_view word) {
  return word.find("Hz") != std::string_view::npos || word.find("//") != std::string_view::npos;
}

bool risesEvenly(const Numbers& values) {
  if (values.size() < 3) return false;
  const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  for (std::size_t index = 1; index < values.size(); ++index) {
    if (!(std::abs(values[index] - values[index - 1] - step) < step / 2)) return false;
  }
  return true;
}

bool isSymmetric(const Numbers& values) {
  return std::equal(values.begin(), values.end(), values.rbegin(),
                    [](double one, double other) { return std::abs(one - other) <= 1e-9; });
}

class TapsTableReader {
 public:
  TapsTableReader(Reading& reading, std::string_view text)
      : reading_(reading),
        table_(reading, text,
               {.records = "taps",
                .isTitle = isTapsTitle,
                .mostColumns = filter::kMaxTaps + 2,
                .mayBeOneColumn = true}) {}

  TapsText read() {
    // A first column of words names the rows, and any other holds notes.
    const bool named = table_.width() > 2 && table_.traits(0).numbers == 0 && table_.traits(0).filled > 0;
    for (std::size_t column = named ? 1 : 0; column < table_.width(); ++column) {
      const bool notes = column > 0 && table_.traits(column).numbers == 0 && table_.traits(column).filled > 1;
      (notes ? notes_ : columns_).push_back(column);
      if (!notes && table_.hasTitles()) headings_.push_back(table_.title(column));
    }
    table_.settleDecimalMark(columns_);
    table_.forEach([&](const Rows& row) {
      if (named) rowNames_.push_back(cellText(row.cell(0)));
      for (std::size_t column = named ? 1 : 0; column < row.cells().size(); ++column) {
        if (!std::ranges::binary_search(notes_, column)) addCell(row, column);
      }
      endRow(row.line());
    });
    result_.remarks = table_.remarks();
    std::string meaning = arrange();
    if (!notes_.empty()) meaning += fmt::format("; the words in {} left out", table_.names(notes_));
    table_.state(meaning);
    return std::move(result_);
  }

 private:
  void addCell(const Rows& row, std::size_t column) {
    const std::string_view cell = row.cell(column);
    const std::optional<double> tap = cell.empty() ? NAN : table_.number(cell);
    if (tap) return values_.push_back(*tap);
    if (upperCase(cell).starts_with("DENOMINATOR")) reading_.fail(row.line(), kNotFir);
    table_.failOnCell(row, column);
  }

  void endRow(std::int64_t line) {
    if (static_cast<double>(values_.size()) > filter::kMaxBankTaps || ends_.size() >= filter::kMaxTaps) {
      reading_.fail(line, fmt::format("the limits are {} taps in a filter and {:.0f} in a file",
                                      filter::kMaxTaps, filter::kMaxBankTaps));
    }
    widest_ = std::max(widest_, values_.size() - (ends_.empty() ? 0 : ends_.back()));
    ends_.push_back(values_.size());
    lines_.push_back(line);
  }

  std::span<const double> row(std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : ends_[index - 1];
    return std::span(values_).subspan(start, ends_[index] - start);
  }

  /// One row or one column. A short one may have empty cells after it, or as many before it as after.
  Numbers strip(bool column, std::size_t which) const {
    Numbers taps(column ? ends_.size() : widest_, NAN);
    for (std::size_t along = 0; along < taps.size(); ++along) {
      const auto cells = row(column ? along : which);
      if (const std::size_t at = column ? which : along; at < cells.size()) taps[along] = cells[at];
    }
    const auto empty = [](double tap) { return std::isnan(tap); };
    const auto first = std::find_if_not(taps.begin(), taps.end(), empty);
    if (first == taps.end()) return {};
    const auto end = std::find_if_not(taps.rbegin(), taps.rend(), empty).base();
    const auto hole =
        std::find_if(first - taps.begin() == taps.end() - end ? first : taps.begin(), end, empty);
    if (hole != end) {
      const std::size_t along = hole - taps.begin();
      reading_.fail(lines_[column ? along : which],
                    fmt::format("a tap is missing in column {}", 1 + (column ? which : along)));
    }
    return {first, end};
  }

  /// One list that is broken over lines has a short last line, or gives itself away by its symmetry.
  bool isWrappedList() const {
    if (widest_ < 2 || ends_.size() < 2 || headings_.size() == widest_ || !rowNames_.empty()) return false;
    const std::size_t last = row(ends_.size() - 1).size();
    if (isSymmetric(values_) && (last < widest_ || !isSymmetric(strip(ends_.size() >= widest_, 0))))
      return true;
    if (ends_.size() > 2 && last < widest_ && values_.size() == (ends_.size() - 1) * widest_ + last) {
      reading_.fail(lines_.back(),
                    "this row is shorter than the others, so the file may be one list or a table "
                    "that is cut short; put a list in one column, or give a table headings");
    }
    return false;
  }

  /// Returns how.
  std::string arrange() {
    if (isWrappedList()) {
      result_.filters.push_back({{}, std::move(values_)});
      return "one list of taps over several lines";
    }
    const bool columns =
        rowNames_.empty() && (ends_.size() >= widest_ || (headings_.size() == widest_ && ends_.size() > 2));
    const std::size_t count = columns ? widest_ : ends_.size();
    if (count > filter::kMaxBands + 1)
      reading_.fail(fmt::format("it has {} filters, and the limit is {}", count, filter::kMaxBands));
    for (std::size_t index = 0; index < count; ++index) {
      reading_.progress(1);
      TapsText::Filter filter{{}, strip(columns, index)};
      if (columns && index < headings_.size() && headings_.size() >= widest_) filter.name = headings_[index];
      if (!columns && index < rowNames_.size()) filter.name = rowNames_[index];
      if (!filter.taps.empty()) result_.filters.push_back(std::move(filter));
    }
    const char* strips = columns ? "column" : "row";
    const bool axis = dropAxis();
    return fmt::format("taps in {} {}{}", result_.filters.size(),
                       nounFor(std::ssize(result_.filters), strips),
                       axis ? fmt::format("; the first {}, an index or a time, left out", strips) : "");
  }

  /// A first column that only rises is an index, a time or a frequency.
  bool dropAxis() {
    if (result_.filters.size() < 2) return false;
    const TapsText::Filter& first = result_.filters.front();
    static const QRegularExpression kSpectrum(
        R"((^|\n)\W*freq\w*\W*(hz)?\W*(spl|mag|gain|level|db|ampl|phase))",
        QRegularExpression::CaseInsensitiveOption);
    const bool rises = first.taps.size() > 2 && std::ranges::is_sorted(first.taps);
    if (rises && QString::fromStdString(result_.remarks).contains(kSpectrum))
      reading_.fail("this is a frequency response, not taps; export the impulse response instead");
    if (!risesEvenly(first.taps)) return false;
    static const QRegularExpression kTime(R"(^t(?:ime)?[\W_]+(?:in )?(m?)s(ec\w*)?\W*$)",
                                          QRegularExpression::CaseInsensitiveOption);
    if (const auto unit = kTime.match(QString::fromStdString(first.name)); unit.hasMatch()) {
      result_.sampleRate = (unit.captured(1).isEmpty() ? 1 : 1000) *
                           static_cast<double>(first.taps.size() - 1) /
                           (first.taps.back() - first.taps.front());
    }
    result_.filters.erase(result_.filters.begin());
    return true;
  }

  Reading& reading_;
  Table table_;
  Columns columns_;
  Columns notes_;
  TapsText result_;

  Numbers values_;                   ///< row after row
  std::vector<std::size_t> ends_;    ///< of each row in `values_`
  std::vector<std::int64_t> lines_;  ///< of each row
  std::size_t widest_ = 0;
  std::vector<std::string_view> headings_;
  std::vector<std::string> rowNames_;
};

}  // namespace

TapsText readTapsTable(Reading& reading, std::string_view text) {
  // The table would take a list of complex numbers for words.
  if (matches(text, R"(^\s*\(?[-+.\de]+\d[-+][-+.\de]+[ij])"))
    reading.fail(1, "the numbers are complex, and taps must be real");
  return TapsTableReader(reading, text).read();
}

}  // namespace ks::app
