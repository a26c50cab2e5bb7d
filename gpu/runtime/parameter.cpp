#include "gpu/runtime/parameter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "gpu/runtime/error.h"

namespace ks {

std::optional<double> Parameter::in(const Values& values) const {
  const auto found = values.find(name);
  return found == values.end() ? fallback : found->second;
}

void Parameter::set(Values& values, double value) const {
  values[std::string(name)] = value;
  if (isChoice() && value == fallback) values.erase(std::string(name));
}

double Parameter::parse(std::string_view text) const {
  if (isChoice()) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    const auto found = std::ranges::find_if(
        choices, [&](const Choice& each) { return std::ranges::equal(each.name, text, {}, lower, lower); });
    if (found == choices.end())
      throw UsageError(fmt::format("unknown {} '{}': use {}", name, text, rangeText()));
    return static_cast<double>(found - choices.begin());
  }
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (status != std::errc() || end != text.data() + text.size()) {
    throw UsageError(fmt::format("{} must be {}, not '{}'", name, rangeText(), text));
  }
  validate(value);
  return value;
}

void Parameter::validate(double value) const {
  if (value >= min && value <= max && (type == Type::Real || value == std::floor(value))) return;
  throw UsageError(fmt::format("{} must be {}, not {}", name, rangeText(), value));
}

std::string Parameter::text(double value) const {
  return isChoice() ? std::string(choices[static_cast<int>(value)].name) : fmt::format("{}", value);
}

std::string Parameter::rangeText() const {
  if (!isChoice())
    return fmt::format("a {}number from {} to {}", type == Type::Real ? "" : "whole ", min, max);
  std::vector<std::string_view> names(choices.size());
  std::ranges::transform(choices, names.begin(), &Choice::name);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string Parameter::fallbackText() const {
  return fallback ? text(*fallback) : "auto";
}

}  // namespace ks
