#pragma once

#include <span>

#include "app/lvq/formats/table_survey.h"

namespace ks::app {

/// Returns how many of a table's first rows stand above its samples: comments, captions, titles and units.
/// `table` knows its width, and gets the titles as they were written.
std::size_t readPreamble(Reading& reading, std::span<const Rows> rows, const PartOptions& options,
                         TableSurvey& table);

}  // namespace ks::app
