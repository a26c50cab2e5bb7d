#pragma once

#include <span>
#include <string_view>

#include "app/io/reading.h"
#include "app/tour/formats/overlays.h"

// TSPLIB's `.tour` files. A city is its position in the input, from 1. Only where a TSPLIB problem lists the
// numbers 1 to n out of order is it that number, as other solvers would take it.

namespace ks::app {

/// Reads a `.tour` file, or a bare list of cities such as Concorde's, and measures it as a tour of `problem`.
KnownTour readTourFile(Reading& reading, std::string_view text, const tour::Problem& problem);

std::string tourFile(const tour::Problem& problem, std::span<const int> order);

}  // namespace ks::app
