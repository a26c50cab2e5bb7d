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

bool isBlank(double tap) {
  return std::isnan(tap);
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

/// How many of the unit that a title of times names are in a second; 0 if it is no such title.
double timeUnit(std::string_view title) {
  static const QRegularExpression kTime(R"(^t(?:ime)?[\W_]+(?:in )?(m?)s(ec\w*)?\W*$)",
                                        QRegularExpression::CaseInsensitiveOption);
  const auto unit = kTime.match(QString::fromUtf8(QByteArrayView(title)));
  return unit.hasMatch() ? (unit.captured(1).isEmpty() ? 1 : 1000) : 0;
}

double rateOf(std::string_view title, const Numbers& times) {
  return timeUnit(title) * static_cast<double>(times.size() - 1) / (times.back() - times.front());
}

class TapsTableReader {
 public:
  TapsTableReader(Reading& reading, std::string_view text, const TapsOptions& options)
      : reading_(reading),
        options_(options),
        table_(reading, text,
               {.records = "taps",
                .isTitle = isTapsTitle,
                .mostColumns = filter::kMaxTaps + 2,
                .mayBeOneColumn = true}) {}

  TapsText read() {
    chooseColumns();
    table_.settleDecimalMark(columns_);
    const auto clock = std::ranges::find_if(
        ignored_, [this](std::size_t column) { return timeUnit(table_.title(column)) > 0; });
    Numbers times;
    table_.forEach([&](const Rows& row) {
      if (named_) rowNames_.push_back(cellText(row.cell(0)));
      if (clock != ignored_.end()) times.push_back(table_.number(row.cell(*clock)).value_or(NAN));
      for (std::size_t column = 0; column < row.cells().size(); ++column) {
        if (!std::ranges::binary_search(ignored_, column)) addCell(row, column);
      }
      endRow(row.line());
    });
    if (risesEvenly(times)) result_.sampleRate = rateOf(table_.title(*clock), times);
    result_.remarks = table_.remarks();
    std::string meaning = arrange();
    if (!ignored_.empty())
      meaning +=
          fmt::format("; {} {} left out", nounFor(std::ssize(ignored_), "column"), table_.names(ignored_));
    table_.state(meaning);
    return std::move(result_);
  }

 private:
  /// A first column of words names the rows, and any other holds notes.
  void chooseColumns() {
    const auto hasWords = [this](std::size_t column, int least) {
      return table_.traits(column).numbers == 0 && table_.traits(column).filled >= least;
    };
    std::vector<bool> chosen(table_.width());
    for (const std::string& choice : options_.ignoredColumns) {
      const std::size_t position = parseCount(choice).value_or(0);
      const auto column = position >= 1 && position <= table_.width() ? position - 1 : table_.find(choice);
      if (column) chosen[*column] = true;
      if (!column && upperCase(choice) != "NONE") table_.failOnColumn(quote(choice));
    }
    named_ = table_.width() > 2 && hasWords(0, 1) && (chosen[0] || options_.ignoredColumns.empty());
    for (std::size_t column = 0; column < table_.width(); ++column) {
      const bool words = column == 0 ? named_ : hasWords(column, 2);
      const bool ignored = options_.ignoredColumns.empty() ? words : chosen[column];
      (ignored ? ignored_ : columns_).push_back(column);
      table_.setRole(column, kTapsRoles[ignored ? 1 : 0]);
      if (!ignored && table_.hasTitles()) headings_.push_back(table_.title(column));
    }
    if (columns_.empty()) reading_.fail("no column is left for the taps");
  }

  /// The table's column that holds each row's value number `index`. A row may be wider than the table.
  std::size_t columnAt(std::size_t index) const {
    return index < columns_.size() ? columns_[index] : index + ignored_.size();
  }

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

    const auto first = std::find_if_not(taps.begin(), taps.end(), isBlank);
    if (first == taps.end()) return {};
    const auto end = std::find_if_not(taps.rbegin(), taps.rend(), isBlank).base();
    const auto hole =
        std::find_if(first - taps.begin() == taps.end() - end ? first : taps.begin(), end, isBlank);
    if (hole != end) {
      const std::size_t along = hole - taps.begin();
      reading_.fail(lines_[column ? along : which],
                    fmt::format("a tap is missing in column {}", 1 + columnAt(column ? which : along)));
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
      table_.ask(
          lines_.back(),
          "this row is shorter than the others, so the file may be one list or a table that is cut short",
          {{"read it as one list", "taps-in", "list"},
           {"read a filter from each column", "taps-in", "columns"}});
    }
    return false;
  }

  /// Returns how.
  std::string arrange() {
    const std::string& layout = options_.layout;
    if (layout.empty() ? isWrappedList() : layout == "list") {
      for (std::size_t index = 0; index < ends_.size(); ++index) {
        if (std::ranges::any_of(row(index), isBlank)) reading_.fail(lines_[index], "a tap is missing");
      }
      result_.filters.push_back({{}, std::move(values_)});
      return "one list of taps over several lines";
    }
    const bool upright =
        rowNames_.empty() && (ends_.size() >= widest_ || (headings_.size() == widest_ && ends_.size() > 2));
    const bool columns = layout.empty() ? upright : layout == "columns";
    const std::size_t count = columns ? widest_ : ends_.size();
    if (count > filter::kMaxBands + 1)
      reading_.fail(fmt::format("it has {} filters, and the limit is {}", count, filter::kMaxBands));
    std::size_t first = 0;
    for (std::size_t index = 0; index < count; ++index) {
      reading_.progress(1);
      TapsText::Filter filter{{}, strip(columns, index)};
      if (columns && index < headings_.size() && headings_.size() >= widest_) filter.name = headings_[index];
      if (!columns && index < rowNames_.size()) filter.name = rowNames_[index];
      if (result_.filters.empty()) first = index;
      if (!filter.taps.empty()) result_.filters.push_back(std::move(filter));
    }
    const char* strips = columns ? "column" : "row";
    const bool axis = options_.ignoredColumns.empty() && dropAxis();
    if (axis && columns) table_.setRole(columnAt(first), kTapsRoles[1]);
    if (axis && !columns) table_.offer({"keep the first row", "taps-ignore", named_ ? "1" : "none"});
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
    result_.sampleRate = rateOf(first.name, first.taps);
    result_.filters.erase(result_.filters.begin());
    return true;
  }

  Reading& reading_;
  const TapsOptions& options_;
  Table table_;
  Columns columns_;
  Columns ignored_;
  bool named_ = false;  ///< the first column, which is ignored, names the rows
  TapsText result_;

  Numbers values_;                   ///< row after row
  std::vector<std::size_t> ends_;    ///< of each row in `values_`
  std::vector<std::int64_t> lines_;  ///< of each row
  std::size_t widest_ = 0;
  std::vector<std::string_view> headings_;
  std::vector<std::string> rowNames_;
};

}  // namespace

TapsText readTapsTable(Reading& reading, std::string_view text, const TapsOptions& options) {
  if (!QStringList{"", "columns", "rows", "list"}.contains(options.layout.c_str()))
    throw UsageError("--taps-in must be columns|rows|list, not " + quote(options.layout));
  // The table would take a list of complex numbers for words.
  if (matches(text, R"(^\s*\(?[-+.\de]+\d[-+][-+.\de]+[ij])"))
    reading.fail(1, "the numbers are complex, and taps must be real");
  return TapsTableReader(reading, text, options).read();
}

}  // namespace ks::app
