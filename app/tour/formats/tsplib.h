#pragma once

#include <string_view>

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Whether one of the first lines is a keyword that only TSPLIB has.
bool isTsplib(std::string_view text);

/// Whether the first such section is a tour.
bool isTsplibTour(std::string_view text);

/// The key, in capitals, and the value of "KEY : value", "KEY: value", "KEY value" or "KEY".
std::pair<std::string, std::string_view> splitKeyword(std::string_view line);

/// Fails the reading if the keywords in `start` already rule the file out, so that the rest need not be read.
void checkTsplibHeader(Reading& reading, std::string_view start);

/// Reads a TSP or ATSP. Cities whose numbers are not their positions get those numbers as names.
tour::Problem readTsplib(Reading& reading, std::string_view text);

}  // namespace ks::app
