#include "app/io/local_number.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>
#include <string>

#include "app/io/text.h"

namespace ks::app {
namespace {

bool isDigit(char byte) {
  return byte >= '0' && byte <= '9';
}

std::size_t countDigits(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(), isDigit) - text.begin();
}

std::optional<double> parseWith(std::string_view cell, char decimal, std::string_view grouping) {
  // The sign and the first digits.
  const std::size_t sign = std::min(cell.size(), cell.find_first_of("0123456789.,"));
  const std::size_t lead = countDigits(cell.substr(sign));
  const bool mayGroup = lead >= 1 && lead <= 3 && cell[sign] != '0';
  std::string plain(cell.substr(0, sign + lead));
  cell.remove_prefix(sign + lead);

  // Groups of exactly three digits.
  const std::array<std::string_view, 6> marks{grouping, " ", "'", "\u2019", "\u00A0", "\u202F"};
  for (const std::string_view mark : marks) {
    while (mayGroup && cell.starts_with(mark) && countDigits(cell.substr(mark.size())) == 3) {
      plain += cell.substr(mark.size(), 3);
      cell.remove_prefix(mark.size() + 3);
    }
  }

  // The fraction and the exponent.
  if (cell.find(grouping) != std::string_view::npos) return std::nullopt;
  for (const char byte : cell) plain.push_back(byte == decimal ? '.' : byte);
  return parseNumber(plain);
}

}  // namespace

LocalNumber LocalNumber::parse(std::string_view cell) {
  constexpr std::string_view kDegrees = "°";
  if (cell.ends_with(kDegrees)) cell.remove_suffix(kDegrees.size());
  return {parseWith(cell, '.', ","), parseWith(cell, ',', ".")};
}

std::optional<double> parseAngle(std::string_view cell, std::string_view hemispheres) {
  static const QRegularExpression kAngle(
      QString(
          R"(^([-+−NSEW]?)\s*%1(?:\s*[°º](?:\s*%1\s*['′’](?:\s*%1\s*(?:"{1,2}|''|[″”]))?)?)?\s*([NSEW]?)$)")
          .arg(R"((\d{1,3}(?:[.,]\d+)?))"));
  const QRegularExpressionMatch match = kAngle.match(QString::fromStdString(upperCase(cell)));
  const QString sign = match.captured(1) + match.captured(5);
  if (!match.hasMatch() || sign.size() > 1) return std::nullopt;
  const auto part = [&match](int index) { return match.captured(index).replace(',', '.').toDouble(); };
  if (part(3) >= 60 || part(4) > 60) return std::nullopt;
  const double degrees = part(2) + part(3) / 60 + part(4) / 3600;
  if (sign.isEmpty() || sign == "+" || sign[0] == hemispheres[0]) return degrees;
  return !sign[0].isLetter() || sign[0] == hemispheres[1] ? std::optional(-degrees) : std::nullopt;
}

}  // namespace ks::app
