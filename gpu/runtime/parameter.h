#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ks {

/// The parameters that the user has set, by name. One that is absent takes its default.
using Values = std::map<std::string, double, std::less<>>;

/// One numeric setting, described once for its flag, its control and its saved key.
struct Parameter {
  enum class Type { Whole, Real };

  std::string_view name;  ///< the flag without its dashes
  std::string_view label;
  std::string_view unit;
  Type type = Type::Real;
  double min = 0;
  double max = 0;
  std::optional<double> fallback;  ///< none: the engine chooses from the input
  std::string_view help;

  /// The user's value, else the default.
  std::optional<double> in(const Values& values) const;

  /// These two throw UsageError, naming the range.
  double parse(std::string_view text) const;
  void validate(double value) const;

  std::string rangeText() const;  ///< "a whole number from 1 to 1024"
  std::string fallbackText() const;
};

}  // namespace ks
