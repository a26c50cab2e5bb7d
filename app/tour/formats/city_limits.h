#pragma once

#include <fmt/format.h>

#include <cmath>

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Why `city` cannot be added to `problem`; empty if it can.
inline std::string faultOf(const tour::Problem& problem, const tour::City& city) {
  if (problem.size() == tour::kMaxCities) return fmt::format("the limit is {} cities", tour::kMaxCities);
  if (std::max({std::abs(city.x), std::abs(city.y), std::abs(city.z)}) > tour::kMaxCoordinate)
    return fmt::format("a coordinate is beyond the limit of ±{:g}", tour::kMaxCoordinate);
  if (problem.rule != tour::Rule::GreatCircle) return {};
  if (std::abs(city.y) > 90) return fmt::format("latitude {} is not between -90 and 90", city.y);
  if (std::abs(city.x) > 360) return fmt::format("longitude {} is not between -360 and 360", city.x);
  return {};
}

/// Keeps `names` empty until a city has one, and as long as `cities` from then on.
inline void appendCity(tour::Problem& problem, const tour::City& city, std::string name) {
  if (!name.empty() || !problem.names.empty()) {
    problem.names.resize(problem.cities.size());
    problem.names.push_back(std::move(name));
  }
  problem.cities.push_back(city);
}

/// Appends `city`, or fails the reading if it is out of range or one too many.
inline void addCity(const Reading& reading, std::int64_t line, tour::Problem& problem, const tour::City& city,
                    std::string name = {}) {
  if (const std::string fault = faultOf(problem, city); !fault.empty()) reading.fail(line, fault);
  appendCity(problem, city, std::move(name));
}

}  // namespace ks::app
