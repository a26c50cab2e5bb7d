#pragma once

// One-hot encoding, both ways: columns of 0 and 1 that are one label, and a column of words that is many
// features.

#include <set>

#include "app/io/table.h"

namespace ks::app {

/// The run of `free` columns around `column` of which exactly one is 1 in each row and the others are 0,
/// under titles that start alike if the column's has a prefix. None if there is no such run.
Columns oneHotGroup(const Table& table, const std::set<std::size_t>& free, std::size_t column);

/// "kind_" of "kind_oak"; empty if the title has no such part.
std::string_view prefixOf(std::string_view title);

/// The class that each column of a group stands for: its title without the common prefix, or its place from
/// 0.
std::vector<std::string> oneHotClasses(const Table& table, const Columns& group);

/// A column that features come from, by its title, with the words of those that are named "title=word".
struct FeatureSource {
  std::string title;
  std::vector<std::string> words;
};

/// Of the features of those names. One that the table has a column for is not taken apart.
std::vector<FeatureSource> sourcesOf(const std::vector<std::string>& featureNames, const Table& table);

}  // namespace ks::app
