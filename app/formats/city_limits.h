#pragma once

#include <fmt/format.h>

#include <cmath>

#include "app/formats/input.h"

namespace ks::app {

/// Appends `city`, or fails the reading if it is out of range or one too many.
inline void addCity(const Reading& reading, std::int64_t line, tour::Problem& problem,
                    const tour::City& city) {
  if (problem.size() == tour::kMaxCities)
    reading.fail(line, fmt::format("the limit is {} cities", tour::kMaxCities));
  if (std::max({std::abs(city.x), std::abs(city.y), std::abs(city.z)}) > tour::kMaxCoordinate) {
    reading.fail(line, fmt::format("a coordinate is beyond the limit of ±{:g}", tour::kMaxCoordinate));
  }
  if (problem.rule == tour::Rule::GreatCircle) {
    if (std::abs(city.y) > 90)
      reading.fail(line, fmt::format("latitude {} is not between -90 and 90", city.y));
    if (std::abs(city.x) > 360)
      reading.fail(line, fmt::format("longitude {} is not between -360 and 360", city.x));
  }
  problem.cities.push_back(city);
}

}  // namespace ks::app
