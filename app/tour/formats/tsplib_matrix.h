#pragma once

#include <string_view>

#include "app/io/reading.h"
#include "gpu/tour/checks.h"

namespace ks::app {

/// Makes a matrix of the `numbers` in an EDGE_WEIGHT_SECTION. `format` is the EDGE_WEIGHT_FORMAT, or empty.
tour::Matrix unpackMatrix(const Reading& reading, std::string_view format, int size,
                          std::vector<double> numbers);

}  // namespace ks::app
