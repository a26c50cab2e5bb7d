#pragma once

#include <string_view>

#include "app/io/reading.h"
#include "app/tour/formats/column_choice.h"
#include "gpu/tour/problem.h"

namespace ks::app {

/// Reads cities from CSV, TSV or aligned text, with x and y, with latitude and longitude, or as a matrix.
tour::Problem readCityTable(Reading& reading, std::string_view text,
                            const std::optional<ColumnChoice>& choice);

/// Whether the start of a file looks like a table of cities.
bool isCityTable(Reading reading, std::string_view text);

}  // namespace ks::app
