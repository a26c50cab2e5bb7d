#pragma once

#include <string_view>

#include "app/formats/input.h"
#include "gpu/tour/snapshot.h"

namespace ks::app {

/// Whether one of the first lines is a keyword that only TSPLIB has.
bool isTsplib(std::string_view text);

/// Reads a symmetric problem given by coordinates, under any of TSPLIB's rules for them.
tour::Problem readTsplib(Reading& reading, std::string_view text);

/// A TSPLIB `.tour` file. Cities are numbered by their position in the input, from 1.
std::string tsplibTour(const tour::Problem& problem, const tour::Snapshot& tour);

}  // namespace ks::app
