#include "app/io/table_cell.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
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

bool isCoordinate(std::string_view cell) {
  return parseNumber(cell) || parseAngle(cell, "NS") || parseAngle(cell, "EW");
}

}  // namespace

LocalNumber LocalNumber::parse(std::string_view cell) {
  for (const std::string_view sign : {"%", "°"}) {
    if (cell.ends_with(sign)) cell = trim(cell.substr(0, cell.size() - sign.size()));
  }
  if (const std::optional<int> count = parseCount(cell)) return {*count, *count};
  // Only with three digits after it could a point group thousands.
  if (const std::size_t point = cell.find('.');
      point != std::string_view::npos && countDigits(cell.substr(point + 1)) != 3) {
    if (const std::optional<double> number = parseNumber(cell)) return {number};
  }
  return {parseWith(cell, '.', ","), parseWith(cell, ',', ".")};
}

std::optional<double> parseSwitch(std::string_view cell) {
  const std::string word = upperCase(cell.substr(0, 6));
  return word == "TRUE" || word == "FALSE" ? std::optional<double>(word == "TRUE") : std::nullopt;
}

bool isMissing(std::string_view cell) {
  static constexpr std::array<std::string_view, 18> kMarks{
      "",   "?",   "-",    "--",   ".",    "\u2013", "\u2014",  "NAN",     "-NAN",
      "NA", "N/A", "#N/A", "<NA>", "NULL", "NONE",   "#DIV/0!", "#VALUE!", "#NV"};
  constexpr std::size_t kLongest = 7;
  return cell.size() <= kLongest && std::ranges::find(kMarks, upperCase(cell)) != kMarks.end();
}

std::optional<double> parseAngle(std::string_view cell, std::string_view hemispheres) {
  constexpr std::size_t kLongest = 48;
  if (const std::optional<double> plain = parseNumber(cell)) return plain;
  // No angle has thousands.
  if (const LocalNumber number = LocalNumber::parse(cell); number.valid())
    return number.withComma && cell.find('.') == std::string_view::npos ? number.withComma : number.withPoint;
  if (cell.size() > kLongest) return std::nullopt;
  static const QRegularExpression kAngle(
      QString(
          R"(^([-+−NSEW]?)\s*%1(?:%2%1(?:%3%1\s*(?:"{1,2}|[″”“]|['′’‘´`]{2})?|\s*['′’‘´`])?|\s*[°º˚])?\s*([NSEW]?)$)")
          .arg(R"((\d{1,3}(?:[.,]\d+)?))", R"((?:\s*[°º˚:]\s*|\s+))", R"((?:\s*['′’‘´`:]\s*|\s+))"));
  const QRegularExpressionMatch match =
      kAngle.match(QString::fromStdString(upperCase(cell)).replace("DEG", "°"));
  const QString sign = match.captured(1) + match.captured(5);
  if (!match.hasMatch() || sign.size() > 1) return std::nullopt;
  const auto part = [&match](int index) { return match.captured(index).replace(',', '.').toDouble(); };
  const auto hasEarlyFraction = [&](int index) {
    return match.hasCaptured(index + 1) && part(index) != std::floor(part(index));
  };
  if (part(3) >= 60 || part(4) > 60 || hasEarlyFraction(2) || hasEarlyFraction(3)) return std::nullopt;
  const double degrees = part(2) + part(3) / 60 + part(4) / 3600;
  if (sign.isEmpty() || sign == "+" || sign[0] == hemispheres[0]) return degrees;
  return !sign[0].isLetter() || sign[0] == hemispheres[1] ? std::optional(-degrees) : std::nullopt;
}

std::optional<CellPair> CellPair::parse(std::string_view cell) {
  constexpr std::size_t kLongest = 120;
  if (cell.size() > kLongest) return std::nullopt;
  if (upperCase(cell.substr(0, 10)) == "SRID=4326;") cell.remove_prefix(10);
  const std::string start = upperCase(cell.substr(0, 10));
  const bool point = start.starts_with("POINT") || start == "MULTIPOINT";
  const bool vector = start.starts_with("C(");  // as R writes a point
  const bool list = start.starts_with('[');
  if ((point || vector || list || start.starts_with('(')) && (cell.ends_with(')') || cell.ends_with(']'))) {
    cell = cell.substr(0, cell.find_last_not_of(" )]") + 1);
    cell = trim(cell.substr(cell.find_last_of("([") + 1,
                            point && cell.find(',') != std::string_view::npos ? 0 : cell.size()));
  }
  if (point) {
    const CellPair pair{{takeWord(cell), takeWord(cell)}, Order::XFirst};
    return parseNumber(pair.parts[0]) && parseNumber(pair.parts[1]) ? std::optional(pair) : std::nullopt;
  }
  if (cell.find_first_of("0123456789") > 4 || isNumberCell(cell)) return std::nullopt;
  std::optional<CellPair> found;
  for (const char* joints : {";/", ",", " "}) {
    for (std::size_t at = 0; (at = cell.find_first_of(joints, at + 1)) != std::string_view::npos;) {
      const CellPair pair{{trim(cell.substr(0, at)), trim(cell.substr(at + 1))},
                          vector ? Order::XFirst : (list ? Order::LikelyXFirst : Order::Unknown)};
      // Whole numbers with only a space or a stroke between them are as likely a code, a date or times.
      const auto isBare = [](std::string_view part) {
        return part.find_first_not_of("0123456789 :") == std::string_view::npos;
      };
      if (!std::ranges::all_of(pair.parts, isCoordinate) ||
          (*joints != ',' && std::ranges::any_of(pair.parts, isBare)))
        continue;
      if (found && found->parts != pair.parts) return std::nullopt;
      found = pair;
    }
    if (found) break;
  }
  return found;
}

bool isValueCell(std::string_view cell) {
  if (isNumberCell(cell) || parseSwitch(cell)) return true;
  // "E14" and "12 30" may be angles, but are more often names.
  const bool marked =
      cell.find_first_of(".'") != std::string_view::npos || std::ranges::count(cell, ':') > 1 ||
      std::ranges::any_of(cell, [](unsigned char byte) { return byte >= 0x80; }) ||
      (std::ranges::count(cell, ' ') > 0 && cell.find_first_of("NSEW") != std::string_view::npos);
  return (marked && isCoordinate(cell)) || CellPair::parse(cell);
}

}  // namespace ks::app
