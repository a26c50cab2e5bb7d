#include <fmt/format.h>

#include <QRegularExpression>
#include <bit>
#include <cmath>

#include "app/filter/formats/taps_text.h"
#include "app/io/table_cell.h"
#include "app/io/text.h"
#include "gpu/filter/bank.h"

namespace ks::app {
namespace {

/// A double has 16 digits and a float 8. Fewer are fixed point, whose scale the digits do not give.
std::optional<double> parseHexadecimal(const QString& digits) {
  bool valid = false;
  const std::uint64_t bits = digits.toULongLong(&valid, 16);
  if (!valid || (digits.size() != 16 && digits.size() != 8)) return std::nullopt;
  const double tap = digits.size() == 16 ? std::bit_cast<double>(bits)
                                         : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::isfinite(tap) ? std::optional(tap) : std::nullopt;
}

}  // namespace

std::optional<TapsText> readTapsLines(Reading& reading, std::string_view text) {
  static const QRegularExpression kIndexed(
      R"(^\s*([a-hA-H])[\[(_]?\d+[\])]?[ \t=:,]+([-+−.\d][^\s;]*?)[,;]?[ \t]*$)",
      QRegularExpression::MultilineOption);
  static const QRegularExpression kRadix(
      R"(^%\s*Coefficient Format\s*:\s*(Hex|Bin))",
      QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption);
  constexpr std::size_t kHeadBytes = 1 << 14;
  const QString head = QString::fromUtf8(QByteArrayView(text.substr(0, kHeadBytes)));
  const QString format = kRadix.match(head).captured(1).toLower();
  if (format == "bin" || (format == "hex" && head.contains(QRegularExpression(R"(Arithmetic\s*:\s*fixed)"))))
    reading.fail("the taps are written in binary, or as hexadecimal fixed point; export them as decimal");
  // "b1,0.25,0.5" is a named row of a table.
  const QRegularExpressionMatch first = kIndexed.match(head);
  if (format.isEmpty() && (!first.hasMatch() || !isNumberCell(first.captured(2).toStdString())))
    return std::nullopt;

  TapsText result{{{}}};
  std::vector<double>& taps = result.filters.front().taps;
  for (std::int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = takeLine(text);
    const QString words = QString::fromUtf8(QByteArrayView(line.substr(0, kHeadBytes)));
    const QRegularExpressionMatch indexed = kIndexed.match(words);
    if (words.startsWith("Denominator") ||
        (indexed.captured(1).toLower() == "a" && first.captured(1).toLower() != "a"))
      reading.fail(number, kNotFir);
    const LocalNumber decimal = LocalNumber::parse(indexed.captured(2).toStdString());
    if (const std::optional<double> tap =
            format.isEmpty() ? (indexed.captured(2).contains(',') ? decimal.withComma : decimal.withPoint)
                             : parseHexadecimal(words)) {
      if (taps.size() == filter::kMaxTaps)
        reading.fail(number, fmt::format("the limit is {} taps in a filter", filter::kMaxTaps));
      taps.push_back(*tap);
    } else if (!indexed.hasMatch() && (taps.empty() || line.empty() || line.find_first_of("#%*/`") == 0)) {
      if (result.remarks.size() < kHeadBytes) result.remarks += std::string(line) + '\n';
    } else {
      reading.fail(number, fmt::format("{} is not a{} number", quote(line),
                                       format.isEmpty() ? "" : " hexadecimal floating-point"));
    }
    throwIfStopped(reading.stop);
  }
  if (taps.empty()) reading.fail("there are no taps in it that are hexadecimal floating-point numbers");
  reading.understood.emplace_back(format.isEmpty() ? "a numbered tap on each line"
                                                   : "a hexadecimal tap on each line");
  return result;
}

}  // namespace ks::app
