#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ks {

/// The parameters that the user has set, by name. One that is absent takes its default.
using Values = std::map<std::string, double, std::less<>>;

/// One of the values of a parameter that is a choice.
struct Choice {
  std::string_view name;  ///< as flags and lessons take it, and as files store it
  std::string_view title;
  std::string_view summary;
};

/// One setting, described once for its flag, its field, its word in a lesson and its stored key. The value of
/// a switch is 0 or 1, and that of a choice is a position among `choices`.
struct Parameter {
  enum class Type { Whole, Real, Switch, Choice };

  std::string_view name;  ///< the flag without its dashes
  std::string_view label;
  std::string_view unit;
  Type type = Type::Real;
  double min = 0;
  double max = 0;
  std::optional<double> fallback;  ///< none: the engine chooses from the input
  std::string_view help;
  std::span<const Choice> choices;

  /// The first of `choices` is the default.
  static constexpr Parameter choice(std::string_view name, std::string_view label,
                                    std::span<const Choice> choices, std::string_view help) {
    return {name, label, "", Type::Choice, 0, static_cast<double>(choices.size() - 1), 0, help, choices};
  }

  bool isChoice() const { return type == Type::Choice; }

  /// The user's value, else the default.
  std::optional<double> in(const Values& values) const;

  /// For a choice, whose enumeration has the order of `choices`.
  template <class Enumeration = int>
  Enumeration chosenIn(const Values& values) const {
    return static_cast<Enumeration>(static_cast<int>(in(values).value_or(0)));
  }

  /// A choice at its default is left out, so that equal settings have equal values.
  void set(Values& values, double value) const;

  /// These two throw UsageError, naming the range. A choice's name may be in any letter case.
  double parse(std::string_view text) const;
  void validate(double value) const;

  std::string text(double value) const;  ///< as `parse` takes it
  std::string rangeText() const;         ///< "a whole number from 1 to 1024"
  std::string fallbackText() const;
};

using Parameters = std::vector<const Parameter*>;

}  // namespace ks
