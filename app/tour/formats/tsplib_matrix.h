#pragma once

#include <string_view>

#include "app/io/reading.h"
#include "gpu/tour/problem.h"

namespace ks::app {

inline constexpr double kMaxWeight = 1e12;  ///< keeps the length of any tour exact in double precision

/// Makes a matrix of the `numbers` in an EDGE_WEIGHT_SECTION. `format` is the EDGE_WEIGHT_FORMAT, or empty.
tour::Matrix unpackMatrix(const Reading& reading, std::string_view format, int size,
                          std::vector<double> numbers);

}  // namespace ks::app
