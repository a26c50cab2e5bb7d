#pragma once

#include <optional>
#include <string_view>

namespace ks::app {

/// A cell read under both conventions. "1.5" and "1,234.5" have only the first reading and "1,5" only the
/// second; "1,234" has two that differ, and the rest of its file has to decide.
struct LocalNumber {
  std::optional<double> withPoint;
  std::optional<double> withComma;

  static LocalNumber parse(std::string_view cell);

  bool valid() const { return withPoint || withComma; }
  bool ambiguous() const { return withPoint && withComma && *withPoint != *withComma; }
};

/// Degrees from a cell such as "48.86 N", "W 2,35" or "48°51'24\"N". `hemispheres` is "NS" or "EW".
std::optional<double> parseAngle(std::string_view cell, std::string_view hemispheres);

}  // namespace ks::app
