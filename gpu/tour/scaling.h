#pragma once

#include <stop_token>
#include <vector>

#include "gpu/tour/problem.h"

namespace ks::tour {

/// Places the cities of a matrix in the plane, so that the distances between them resemble its entries as far
/// as a plane allows. The result serves only for drawing, and is the same every time. Throws Cancelled if
/// asked to stop.
std::vector<City> placeByScaling(const Matrix& matrix, const std::stop_token& stop = {});

}  // namespace ks::tour
