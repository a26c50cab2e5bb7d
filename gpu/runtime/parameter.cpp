#include "gpu/runtime/parameter.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "gpu/runtime/error.h"

namespace ks {

std::optional<double> Parameter::in(const Values& values) const {
  const auto found = values.find(name);
  return found == values.end() ? fallback : found->second;
}

double Parameter::parse(std::string_view text) const {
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

std::string Parameter::rangeText() const {
  return fmt::format("a {}number from {} to {}", type == Type::Whole ? "whole " : "", min, max);
}

std::string Parameter::fallbackText() const {
  return fallback ? fmt::format("{}", *fallback) : "auto";
}

}  // namespace ks
