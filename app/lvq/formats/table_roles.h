#pragma once

#include "app/lvq/formats/table_survey.h"
#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// What each column of a table is for, by positions from 0.
struct TableRoles {
  std::vector<std::size_t> features;  ///< in the order of the target's, if there is one
  std::optional<std::size_t> label;
  bool labelMustBeWhole = false;  ///< it was taken for the label because it seemed to be
  std::optional<std::size_t> rowName;
};

/// Warns of each column that it leaves out, and of a label that is a mere guess.
TableRoles findRoles(Reading& reading, const TableSurvey& table, const PartOptions& options);

}  // namespace ks::app
