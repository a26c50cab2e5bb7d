#include <fmt/format.h>

#include <QRegularExpression>

#include "app/filter/formats/taps_text.h"
#include "app/io/local_number.h"
#include "app/io/rows.h"
#include "app/io/text.h"
#include "gpu/filter/bank.h"

namespace ks::app {
namespace {

using CellSpan = std::span<const std::string_view>;
using Numbers = std::vector<double>;  // NaN stands for an empty cell

QString shortText(std::string_view text) {
  return QString::fromUtf8(text.data(), std::min<qsizetype>(std::ssize(text), 2000));
}

bool isRemark(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  const bool spreadsheetError = line.size() > 3 && line[0] == '#' &&
                                line.find(' ') == std::string_view::npos &&
                                (line.starts_with("#N/A") || line.find('!') != std::string_view::npos);
  return !spreadsheetError && (line.starts_with('#') || line.starts_with('%') || line.starts_with('*') ||
                               line.starts_with("//") || line.starts_with("```") ||
                               line.find(" // ") != std::string_view::npos);  // REW's "48000 // Peak index"
}

/// A number, or something that was meant to be one.
bool looksNumeric(std::string_view cell) {
  static const QRegularExpression kNumeric(
      R"(^(\(?[-+−]?[.,]?\d[-+−\d.,a-fijx)]*|[-+]?(nan|inf)|n/?a|null|#\S+)$)",
      QRegularExpression::CaseInsensitiveOption);
  return parseNumber(cell) || kNumeric.match(shortText(cell)).hasMatch();
}

/// Words with a decimal number among them that is no frequency, which may be a damaged tap.
bool hidesNumber(std::string_view words) {
  static const QRegularExpression kFraction(R"(^(?!.*Hz).*\d\W\d)",
                                            QRegularExpression::UseUnicodePropertiesOption);
  return shortText(words).contains(kFraction);
}

char findSeparator(std::string_view text) {
  static const QRegularExpression kData(
      R"(^([^\d]{0,12}\d*[\])]?\s*[=,;\t|])?[-+−\d.,;|eE"\s]*\d[,;|"\s]*$)");
  static const QRegularExpression kCutOff("[-+−.eE]+$");
  static const QRegularExpression kDigit(R"(\d)");
  QStringList lines;
  QStringList mixed;  // of numbers and words
  while (!text.empty() && lines.size() < 200 && mixed.size() < 1000) {
    const std::string_view line = takeLine(text);
    const QString start = shortText(line).remove(kCutOff);
    if (!isRemark(line) && start.contains(kDigit)) (start.contains(kData) ? lines : mixed) << start;
  }
  const QString sample = (lines.isEmpty() ? mixed : lines).join('\n');
  for (const char separator : {';', '\t', '|'}) {
    if (sample.contains(separator)) return separator;
  }
  // "0,25" is one number, unless it follows the pattern of an index and a whole number.
  static const QRegularExpression kNotDecimal(R"(\.|"|,\D|,$|,\d+(e[-+]?\d+)?,)",
                                              QRegularExpression::CaseInsensitiveOption);
  static const QRegularExpression kDecimal(R"((^|[\s\-−])0,\d|,\d+[eE])");
  static const QRegularExpression kIndexed(R"((^|\n)0,\d+\n1,\d+\n2,\d+)");
  const bool decimal =
      sample.contains(kDecimal) && !sample.contains(kNotDecimal) && !sample.contains(kIndexed);
  return sample.contains(',') && !decimal ? ',' : ' ';
}

/// The columns after the first that hold words in each of the last three rows, from right to left.
std::vector<std::size_t> wordColumns(std::string_view text, char separator) {
  std::vector<std::size_t> common;
  for (int row = 0; row < 3; ++row) {
    text = trim(text);
    const std::size_t start = text.rfind('\n') + 1;
    Rows rows(text.substr(start), separator);
    text = text.substr(0, start);
    if (!rows.next() || !looksNumeric(rows.cell(0))) return {};
    std::vector<std::size_t> words;
    for (std::size_t column = rows.cells().size() - 1; column > 0; --column) {
      if (!rows.cell(column).empty() && !looksNumeric(rows.cell(column))) words.push_back(column);
    }
    if (row > 0 && words != common) return {};
    common = words;
  }
  return common;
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
      : reading_(reading), text_(text), rows_(text, findSeparator(text), filter::kMaxTaps + 2) {}

  TapsText read() {
    const std::vector<std::size_t> words = wordColumns(text_, rows_.separator());
    std::vector<std::string_view> cells;
    for (std::int64_t count = 0; rows_.next(); ++count) {
      if (count % 1024 == 0)
        reading_.progress(1 - static_cast<double>(rows_.bytesLeft()) / static_cast<double>(text_.size()));
      cells.clear();
      for (std::size_t column = 0; const std::string_view cell : rows_.cells()) {
        if (!std::ranges::binary_search(words, column++, std::greater()) || parseNumber(cell))
          cells.push_back(cell);
      }
      if (!std::ranges::all_of(cells, &std::string_view::empty)) readRow(cells);
    }
    if (ends_.empty()) reading_.fail("there are no taps in it: expected a row or a column of numbers");
    if (doubtful_ && !decimalCommas_) reading_.fail(doubtful_->first, doubtful_->second);
    if (oddHeading_) reading_.warn(*oddHeading_);
    arrange();
    return std::move(result_);
  }

 private:
  void readRow(CellSpan cells) {
    if (!parseNumber(cells.front()) || (ends_.empty() && rows_.separator() == ' ')) {
      std::string line;
      for (const std::string_view cell : cells.first(std::min<std::size_t>(cells.size(), 32)))
        line += fmt::format("{}{}", cell, rows_.separator() == ',' ? ',' : ' ');
      line.pop_back();
      if (isRemark(line)) return keepRemark(line);
      if (readIndexed(line)) return;
      const std::string_view first = *std::ranges::find_if(cells, [](auto cell) { return !cell.empty(); });
      const bool named = !cells.front().empty() && !looksNumeric(first) &&
                         cells.size() > (rowNames_.empty() ? 2 : 1) &&
                         std::all_of(cells.begin() + 1, cells.end(), looksNumeric);
      if (named) {
        if (hidesNumber(first)) reading_.fail(rows_.line(), quote(first) + " is not a number");
        rowNames_.resize(ends_.size());
        rowNames_.push_back(cellText(first));
        cells = cells.subspan(1);
      } else if (ends_.empty() && (!looksNumeric(first) || hasUnit(cells))) {
        return keepHeading(cells, line);
      } else if (upperCase(first).starts_with("DENOMINATOR")) {
        reading_.fail(rows_.line(), kNotFir);
      }
    }
    if (ends_.empty() && countsColumns(cells)) return headings_.assign(cells.begin(), cells.end());
    for (const std::string_view cell : cells) addCell(cell);
    endRow();
  }

  /// A heading such as "31.5 Hz", split at its space.
  bool hasUnit(CellSpan cells) const {
    return rows_.separator() == ' ' && cells.size() > 1 && !looksNumeric(cells[1]);
  }

  void keepHeading(CellSpan cells, const std::string& line) {
    oddHeading_.reset();
    if (hidesNumber(line))
      oddHeading_ =
          fmt::format("Line {}, {}, was taken for a heading and not for taps.", rows_.line(), quote(line));
    headings_.assign(cells.begin(), cells.end());
    keepRemark(line);
  }

  void keepRemark(const std::string& line) {
    constexpr std::size_t kMostBytes = 1 << 16;
    if (result_.remarks.size() < kMostBytes) result_.remarks += line + '\n';
  }

  /// pandas heads its columns 0, 1, 2, after an empty cell if there is an index.
  static bool countsColumns(CellSpan cells) {
    if (cells.size() < 2) return false;
    if (cells.front().empty()) cells = cells.subspan(1);
    for (int column = 0; const std::string_view cell : cells) {
      if (parseCount(cell) != column++) return false;
    }
    return true;
  }

  /// "b12 = 0.25," or "h[12] 0.25".
  bool readIndexed(std::string_view line) {
    static const QRegularExpression kIndexed(
        R"(^([a-hA-H])[\[(_]?\d+[\])]?[\s=:,]+([-+−.\d][^\s;]*?)[,;]?$)");
    const QRegularExpressionMatch match = kIndexed.match(shortText(line));
    if (!match.hasMatch()) return false;
    if (match.captured(1).toLower() == "a" && !ends_.empty() && letter_ != "a")
      reading_.fail(rows_.line(), kNotFir);
    letter_ = match.captured(1).toLower();
    addCell(match.captured(2).toStdString());
    endRow();
    return true;
  }

  void addCell(std::string_view cell) {
    if (const auto plain = parseNumber(cell); plain || cell.empty())
      return values_.push_back(plain.value_or(NAN));
    const LocalNumber number = LocalNumber::parse(cell);
    if (!number.valid()) {
      const bool complex = looksNumeric(cell) && cell.find_first_of("ij") != std::string_view::npos &&
                           cell.find_first_of("0123456789") != std::string_view::npos;
      reading_.fail(rows_.line(),
                    quote(cell) + (complex ? " is complex, and taps must be real" : " is not a number"));
    }
    if (number.ambiguous() && !doubtful_) {
      doubtful_ = {rows_.line(), quote(cell) +
                                     " may have a decimal comma or a thousands separator; save the "
                                     "taps with decimal points and no separators"};
    }
    decimalCommas_ = decimalCommas_ || !number.withPoint;
    values_.push_back(number.withComma ? *number.withComma : *number.withPoint);
  }

  void endRow() {
    if (static_cast<double>(values_.size()) > filter::kMaxBankTaps || ends_.size() >= filter::kMaxTaps) {
      reading_.fail(rows_.line(), fmt::format("the limits are {} taps in a filter and {:.0f} in a file",
                                              filter::kMaxTaps, filter::kMaxBankTaps));
    }
    widest_ = std::max(widest_, values_.size() - (ends_.empty() ? 0 : ends_.back()));
    ends_.push_back(values_.size());
    lines_.push_back(rows_.line());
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

  void arrange() {
    if (isWrappedList()) return result_.filters.push_back({{}, std::move(values_)});
    const bool columns =
        rowNames_.empty() && (ends_.size() >= widest_ || (headings_.size() == widest_ && ends_.size() > 2));
    const std::size_t count = columns ? widest_ : ends_.size();
    if (count > filter::kMaxBands + 1)
      reading_.fail(fmt::format("it has {} filters, and the limit is {}", count, filter::kMaxBands));
    for (std::size_t index = 0; index < count; ++index) {
      reading_.progress(1);
      TapsText::Filter filter{{}, strip(columns, index)};
      if (columns && index < headings_.size() && headings_.size() >= widest_)
        filter.name = cellText(headings_[index]);
      if (!columns && index < rowNames_.size()) filter.name = rowNames_[index];
      if (!filter.taps.empty()) result_.filters.push_back(std::move(filter));
    }
    dropAxis();
  }

  /// A first column that only rises is an index, a time or a frequency.
  void dropAxis() {
    if (result_.filters.size() < 2) return;
    const TapsText::Filter& first = result_.filters.front();
    static const QRegularExpression kSpectrum(
        R"((^|\n)\W*freq\w*\W*(hz)?\W*(spl|mag|gain|level|db|ampl|phase))",
        QRegularExpression::CaseInsensitiveOption);
    const bool rises = first.taps.size() > 2 && std::ranges::is_sorted(first.taps);
    if (rises && QString::fromStdString(result_.remarks).contains(kSpectrum))
      reading_.fail("this is a frequency response, not taps; export the impulse response instead");
    if (!risesEvenly(first.taps)) return;
    static const QRegularExpression kTime(R"(^t(?:ime)?[\W_]+(?:in )?(m?)s(ec\w*)?\W*$)",
                                          QRegularExpression::CaseInsensitiveOption);
    if (const auto unit = kTime.match(QString::fromStdString(first.name)); unit.hasMatch()) {
      result_.sampleRate = (unit.captured(1).isEmpty() ? 1 : 1000) *
                           static_cast<double>(first.taps.size() - 1) /
                           (first.taps.back() - first.taps.front());
    }
    result_.filters.erase(result_.filters.begin());
  }

  Reading& reading_;
  std::string_view text_;
  Rows rows_;
  TapsText result_;

  Numbers values_;                   ///< row after row
  std::vector<std::size_t> ends_;    ///< of each row in `values_`
  std::vector<std::int64_t> lines_;  ///< of each row
  std::size_t widest_ = 0;
  std::vector<std::string_view> headings_;
  std::optional<std::string> oddHeading_;  ///< a warning, if the last might be a damaged row
  std::vector<std::string> rowNames_;
  QString letter_;  ///< of the last indexed tap
  bool decimalCommas_ = false;
  std::optional<std::pair<std::int64_t, std::string>> doubtful_;
};

}  // namespace

TapsText readTapsTable(Reading& reading, std::string_view text) {
  return TapsTableReader(reading, text).read();
}

}  // namespace ks::app
