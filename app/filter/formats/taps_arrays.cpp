#include <fmt/format.h>

#include <QRegularExpression>
#include <charconv>

#include "app/filter/formats/taps_text.h"
#include "app/io/text.h"
#include "gpu/filter/bank.h"

namespace ks::app {
namespace {

constexpr std::size_t kNowhere = std::string::npos;
constexpr std::size_t kMostRemarkBytes = 1 << 16;
constexpr std::string_view kBetweenNumbers = ", \t\n;\\";

/// Blanks out comments and preprocessor lines, and returns them. Line ends stay.
std::string takeComments(std::string& text) {
  std::string comments;
  for (std::size_t at = 0; (at = text.find_first_of("/#%", at)) != kNowhere;) {
    std::size_t end = 0;
    if (text.compare(at, 2, "/*") == 0) {
      end = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    } else if (text[at] != '/' || text.compare(at, 2, "//") == 0) {
      end = std::min(text.find('\n', at), text.size());
    } else {
      ++at;
      continue;
    }
    if (comments.size() < kMostRemarkBytes)
      comments.append(text, at, std::min(end - at, kMostRemarkBytes)) += '\n';
    for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
  }
  return comments;
}

/// What the first list opens with: "= {", or a bracket with several numbers in it.
std::optional<char> firstOpening(std::string_view text) {
  text = trim(text);  // once, and not for each bracket
  for (std::size_t at = 0; (at = text.find('{', at)) != kNowhere; ++at) {
    const std::string_view before = trim(text.substr(0, at));
    if (before.empty() || before.ends_with('=') || before.ends_with(']') || before.ends_with('>')) return '{';
  }
  static const QRegularExpression kNumbers(R"(^\[[\s\[]*[-+]?\.?\d[-+\d.eE]*[\s,;]+[-+.\d])");
  for (std::size_t at = 0; (at = text.find('[', at)) != kNowhere; ++at) {
    const std::string_view before = trim(text.substr(0, at));
    const bool value = before.empty() || std::string_view("=(:").find(before.back()) != kNowhere;
    if (value && kNumbers.match(QString::fromUtf8(QByteArrayView(text.substr(at, 200)))).hasMatch())
      return '[';
  }
  return std::nullopt;
}

class ArrayReader {
 public:
  ArrayReader(Reading& reading, std::string_view text, char opening)
      : reading_(reading), text_(text), brackets_(opening == '{' ? "{}" : "[]") {}

  /// Each innermost list is a filter. Lists of names, such as a table of pointers, are passed over.
  void read(TapsText& result) {
    std::size_t open = kNowhere;
    std::size_t statement = 0;
    int depth = 0;
    for (std::size_t at = 0; (at = text_.find_first_of(brackets_, at)) != kNowhere; ++at) {
      if (text_[at] == brackets_[0]) {
        const std::string_view before = text_.substr(statement, at - statement);
        if (depth++ == 0 || before.find('=') != kNowhere) declare(before, result);
        open = at + 1;
      } else {
        if (open != kNowhere) readList(open, at, result);
        open = kNowhere;
        depth = std::max(0, depth - 1);
      }
      statement = at + 1;
    }
    if (depth > 0) failAt(text_.size() - 1, "the file ends before its array does");
  }

 private:
  [[noreturn]] void failAt(std::size_t at, const std::string& cause) const {
    reading_.fail(1 + std::count(text_.begin(), text_.begin() + at, '\n'), cause);
  }

  /// Takes the name and the type from what comes before a list.
  void declare(std::string_view before, TapsText& result) {
    if (result.remarks.size() < kMostRemarkBytes)
      result.remarks.append(before.substr(0, kMostRemarkBytes)) += '\n';
    before = before.substr(before.rfind(';') + 1);
    const QString declaration = QString::fromUtf8(
        QByteArrayView(before.substr(before.size() - std::min<std::size_t>(before.size(), 200))));
    static const QRegularExpression kName(
        R"re((\w+)"?\s*(\[[^\]]*\]\s*)*(PROGMEM\s*)?[=:]?\s*([\w.]+\()?\s*$)re");
    static const QRegularExpression kType(R"(\b(?:int(8|16|32)(?:_t)?|q(7|15|31)_t|(short))\b)",
                                          QRegularExpression::CaseInsensitiveOption);
    name_ = kName.match(declaration).captured(1).toStdString();
    const QRegularExpressionMatch type = kType.match(declaration);
    bits_ = type.hasCaptured(3)
                ? 16
                : (type.hasCaptured(2) ? type.captured(2).toInt() + 1 : type.captured(1).toInt());
  }

  std::optional<double> literal(std::string_view word) const {
    const bool negative = word.starts_with("-0x") || word.starts_with("-0X");
    if (negative || word.starts_with("0x") || word.starts_with("0X")) {
      word.remove_prefix(negative ? 3 : 2);
      std::int64_t value = 0;
      const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value, 16);
      if (status != std::errc() || word.find_first_not_of("uUlL", end - word.data()) != kNowhere)
        return std::nullopt;
      if (!negative && bits_ > 0 && value >> (bits_ - 1) == 1) value -= std::int64_t{1} << bits_;
      return (negative ? -1.0 : 1.0) * static_cast<double>(value);
    }
    return parseNumber(word.substr(0, word.find_last_not_of("fFlLuU") + 1));
  }

  void readList(std::size_t from, std::size_t to, TapsText& result) {
    static const QRegularExpression kNotTaps(R"((^|_)(len|lengths?|sizes?|counts?|nl|dl|state|buffer|hz)$)",
                                             QRegularExpression::CaseInsensitiveOption);
    if (kNotTaps.match(QString::fromStdString(name_)).hasMatch()) return;
    const std::string_view list = text_.substr(0, to);
    std::vector<double> taps;
    for (std::size_t at = from; (at = list.find_first_not_of(kBetweenNumbers, at)) != kNowhere;) {
      const std::string_view word = list.substr(at, list.find_first_of(kBetweenNumbers, at) - at);
      const bool continues = word == "..." && list.substr(at + 3).starts_with('\n');  // MATLAB's
      const std::optional<double> tap = literal(word);
      if (!tap && !continues) {
        const bool names =
            taps.empty() && word.front() > '9' && upperCase(word) != "NAN" && upperCase(word) != "INF";
        if (names || word.front() == '&') return;
        failAt(at, word == "..." ? "the list was printed with its middle left out; save all of it, as "
                                   "numpy.savetxt does"
                                 : quote(word) + " is not a number");
      }
      if (tap) taps.push_back(*tap);
      if (taps.size() > filter::kMaxTaps) failAt(at, fmt::format("the limit is {} taps", filter::kMaxTaps));
      if (taps.size() % 4096 == 1)
        reading_.progress(static_cast<double>(at) / static_cast<double>(text_.size()));
      at += word.size();
    }
    if (!taps.empty()) result.filters.push_back({name_, std::move(taps), bits_});
    if (result.filters.size() > filter::kMaxBands)
      failAt(from, fmt::format("the limit is {} filters", filter::kMaxBands));
  }

  Reading& reading_;
  std::string_view text_;
  std::string_view brackets_;
  std::string name_;
  int bits_ = 0;
};

}  // namespace

std::optional<TapsText> readTapsArrays(Reading& reading, std::string text) {
  TapsText result{.remarks = takeComments(text)};
  const std::optional<char> opening = firstOpening(text);
  if (!opening) return std::nullopt;
  ArrayReader(reading, text, *opening).read(result);
  if (result.filters.empty()) reading.fail("there is no array of numbers in it");
  return result;
}

}  // namespace ks::app
