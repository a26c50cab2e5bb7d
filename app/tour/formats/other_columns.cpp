#include "app/tour/formats/other_columns.h"

#include <fmt/format.h>

#include <QString>
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "app/io/headings.h"
#include "app/io/rows.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

using tour::Attributes;

/// A city that the user has added has an empty row.
std::vector<std::string_view> attributesOf(const Attributes& attributes, std::size_t city) {
  std::vector<std::string_view> cells(attributes.titles.size());
  std::string_view row = attributes.rows[city];
  for (std::string_view& cell : cells) {
    cell = row.substr(0, row.find(Attributes::kSeparator));
    row.remove_prefix(std::min(row.size(), cell.size() + 1));
  }
  return cells;
}

/// A user's own table may have an order and a total too, so the values must be an export's as well: rising
/// numbers of stops, each with a position of its own.
bool areOfAnExport(const Attributes& attributes) {
  const std::vector<std::string>& titles = attributes.titles;
  const auto order = std::ranges::find(titles, "order") - titles.begin();
  const auto position = std::ranges::find(titles, "position") - titles.begin();
  if (std::max(order, position) == std::ssize(titles)) return false;
  std::vector<bool> seen(tour::kMaxCities + 1);
  int last = 0;
  for (std::size_t city = 0; city < attributes.rows.size(); ++city) {
    if (attributes.rows[city].empty()) continue;
    const std::vector<std::string_view> cells = attributesOf(attributes, city);
    const int stop = parseCount(cells[order]).value_or(0);
    const int place = parseCount(cells[position]).value_or(0);
    if (stop <= last || place < 1 || place > tour::kMaxCities || seen[place]) return false;
    seen[place] = true;
    last = stop;
  }
  return true;
}

}  // namespace

OtherColumns::OtherColumns(const Attributes& attributes, const std::vector<std::string>& taken)
    : attributes_(attributes) {
  if (attributes.rows.empty()) return;
  std::set<std::string> stale;
  if (areOfAnExport(attributes)) stale = {"order", "position", "leg", "total", "leg_km", "total_km"};
  std::map<QString, int> uses;
  for (const std::string& title : taken) uses[QString::fromStdString(title)] = 1;
  const auto usesOf = [&uses](const std::string& title) -> int& {
    return uses[QString::fromStdString(title).toLower()];
  };
  for (std::size_t column = 0; column < attributes.titles.size(); ++column) {
    std::string stem = oneLine(attributes.titles[column]);
    if (stale.contains(stem)) continue;
    if (stem.empty()) stem = fmt::format("column {}", column + 1);
    if (usesOf(stem) > 0 || roleOf(stem) != kOther) stem.insert(0, "input ");
    std::string title = stem;
    while (usesOf(title) > 0) title = fmt::format("{} {}", stem, ++usesOf(stem));
    usesOf(title) = 1;
    kept_.push_back(column);
    titles_.push_back(std::move(title));
  }
}

std::vector<std::string> OtherColumns::cellsOf(int city) const {
  if (kept_.empty()) return {};
  const std::vector<std::string_view> all = attributesOf(attributes_, city);
  std::vector<std::string> cells;
  cells.reserve(kept_.size());
  for (const std::size_t column : kept_) cells.emplace_back(all[column]);
  return cells;
}

std::string csvTail(const std::vector<std::string>& cells) {
  std::string tail;
  for (const std::string& cell : cells) tail += ',' + csvCell(cell);
  return tail + '\n';
}

}  // namespace ks::app
