#pragma once

#include <span>

#include "app/lvq/formats/table_survey.h"

namespace ks::app {

/// Whether the first of `rows` holds titles although it has a sample's form, as `450,550,650,cultivar` has.
bool holdsNumbersForTitles(std::span<const Rows> rows, const PartOptions& options, const TableSurvey& table);

}  // namespace ks::app
