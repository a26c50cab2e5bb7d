#pragma once

// What one cell of a table can hold.

#include <array>
#include <optional>
#include <string_view>

namespace ks::app {

/// A cell read under both conventions. "1.5" and "1,234.5" have only the first reading and "1,5" only the
/// second; "1,234" has two that differ, and the rest of its file has to decide.
struct LocalNumber {
  std::optional<double> withPoint;
  std::optional<double> withComma;

  /// A per cent or degree sign is dropped.
  static LocalNumber parse(std::string_view cell);

  bool valid() const { return withPoint || withComma; }
  bool ambiguous() const { return withPoint && withComma && *withPoint != *withComma; }
};

inline bool isNumberCell(std::string_view cell) {
  return LocalNumber::parse(cell).valid();
}

/// 1 for True and 0 for False, in any letter case.
std::optional<double> parseSwitch(std::string_view cell);

/// Whether a cell stands for a number that is not known, as "", "?" and "NaN" do.
bool isMissing(std::string_view cell);

/// Degrees from a cell such as "-2,35", "48.86 N", "N48 51.4" or "48°51'24\"N". `hemispheres` is "NS" or
/// "EW".
std::optional<double> parseAngle(std::string_view cell, std::string_view hemispheres);

/// Two coordinates in one cell, in the order in which they are written.
struct CellPair {
  /// Well-known text has x or the longitude first, and a list in brackets mostly has.
  enum class Order { Unknown, LikelyXFirst, XFirst };

  std::array<std::string_view, 2> parts;
  Order order = Order::Unknown;

  /// From "48.86, 2.35", "(48.86 2.35)", "48°51'N 2°21'E" or "POINT (2.35 48.86)".
  static std::optional<CellPair> parse(std::string_view cell);
};

/// A number, a switch, an angle or a pair: what no title is.
bool isValueCell(std::string_view cell);

/// Neither that, nor a missing value.
inline bool isWordCell(std::string_view cell) {
  return !isMissing(cell) && !isValueCell(cell);
}

}  // namespace ks::app
