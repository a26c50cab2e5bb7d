#include "app/lvq/formats/one_hot.h"

#include <algorithm>

namespace ks::app {

std::string_view prefixOf(std::string_view title) {
  return title.substr(0, title.find_first_of("_=.:- ") + 1);
}

Columns oneHotGroup(const Table& table, const std::set<std::size_t>& free, std::size_t column) {
  std::vector<bool> set(table.sample().size());
  const auto joins = [&](std::size_t other) {
    if (!free.contains(other) || prefixOf(table.title(other)) != prefixOf(table.title(column))) return false;
    std::vector<bool> with = set;
    for (std::size_t row = 0; row < set.size(); ++row) {
      const std::optional<double> value = table.number(table.sample()[row][other]);
      if (value != 0 && (value != 1 || set[row])) return false;
      if (value == 1) with[row] = true;
    }
    set = with;
    return true;
  };
  // Without a prefix to go by, a column of zeros beside the run is no part of it.
  const auto open = [&] {
    return !prefixOf(table.title(column)).empty() || std::ranges::count(set, false) > 0;
  };
  Columns group;
  for (std::size_t other = column; open() && joins(other); ++other) group.push_back(other);
  for (std::size_t other = column - 1; !group.empty() && open() && joins(other); --other)
    group.insert(group.begin(), other);
  // Under a prefix, a few rows of zeros are samples that lack their label.
  const std::ptrdiff_t mostUnset = prefixOf(table.title(column)).empty() ? 0 : std::ssize(set) / 20;
  return group.size() > 1 && std::ranges::count(set, false) <= mostUnset ? group : Columns();
}

std::vector<std::string> oneHotClasses(const Table& table, const Columns& group) {
  std::string_view common = table.title(group.front());
  for (const std::size_t column : group)
    common = common.substr(0, std::ranges::mismatch(common, table.title(column)).in1 - common.begin());
  const std::size_t prefix = common.find_last_of("_=.:- ") + 1;
  std::vector<std::string> classes;
  classes.reserve(group.size());
  for (const std::size_t column : group) {
    const std::string_view name = table.title(column).substr(prefix);
    classes.push_back(name.empty() ? std::to_string(column - group.front()) : std::string(name));
  }
  return classes;
}

std::vector<FeatureSource> sourcesOf(const std::vector<std::string>& featureNames, const Table& table) {
  std::set<std::string_view> titles;
  for (std::size_t column = 0; column < table.width(); ++column) titles.insert(table.title(column));
  // Without titles, a table that has a number for each feature is encoded already.
  std::size_t numbers = 0;
  for (std::size_t column = 0; column < table.width(); ++column)
    numbers += table.traits(column).isText() ? 0 : 1;
  const bool encoded = !table.hasTitles() && numbers >= featureNames.size();
  std::vector<FeatureSource> sources;
  for (const std::string& name : featureNames) {
    const std::size_t mark = name.find('=');
    if (mark == std::string::npos || titles.contains(name) || encoded) {
      sources.push_back({name});
      continue;
    }
    if (sources.empty() || sources.back().words.empty() || sources.back().title != name.substr(0, mark))
      sources.push_back({name.substr(0, mark)});
    sources.back().words.push_back(name.substr(mark + 1));
  }
  return sources;
}

}  // namespace ks::app
