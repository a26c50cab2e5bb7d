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

}  // namespace ks::app
