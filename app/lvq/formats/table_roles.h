#pragma once

#include "app/io/table.h"
#include "app/lvq/formats/vector_part.h"

namespace ks::app {

/// A column of numbers gives one feature, and a column of words one of 0 or 1 for each word.
struct FeatureColumn {
  std::size_t column = 0;
  bool holdsWords = false;
  std::vector<std::string> words;  ///< those of the target; none yet for a main file
};

/// What each column of a table is for.
struct TableRoles {
  std::vector<FeatureColumn> features;  ///< in the order of the target's, if there is one
  Columns label;                        ///< several if the label is one-hot, and none if there is none
  bool labelMustBeWhole = false;        ///< it was taken for the label because it seemed to be
  std::optional<std::size_t> rowName;
};

/// What a column can be, in a preview.
inline constexpr const char* kFeatureRole = "Feature";
inline constexpr const char* kLabelRole = "Label";
inline constexpr const char* kLeftOutRole = "Left out";

/// How surely a title names the labels: 0 for "label" and "class", 1 for "target" and its like.
std::optional<int> labelRank(std::string_view title);

/// Warns of each column that it leaves out, and of a label that is a mere guess.
TableRoles findRoles(Reading& reading, Table& table, const PartOptions& options);

}  // namespace ks::app
