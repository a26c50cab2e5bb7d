#include "app/lvq/formats/number_titles.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "app/io/headings.h"
#include "app/lvq/formats/table_cell.h"

namespace ks::app {
namespace {

/// Whether the row has most of the target's titles. Small counts may do so by chance, but then other rows do
/// too.
bool namesFeatures(const Rows& row, std::span<const Rows> below, const lvq::Schema& target) {
  const std::set<std::string_view> names(target.featureNames.begin(), target.featureNames.end());
  const auto hasMost = [&names](const Rows& any) {
    std::set<std::string_view> found;
    for (const std::string_view cell : any.cells()) {
      if (names.contains(cell)) found.insert(cell);
    }
    return 2 * found.size() > names.size();
  };
  const auto isClass = [&](std::string_view cell) {
    return !names.contains(cell) && std::ranges::find(target.classNames, cell) != target.classNames.end();
  };
  return hasMost(row) && std::ranges::none_of(row.cells(), isClass) &&
         std::ranges::none_of(
             below, [&](const Rows& other) { return other.cells() != row.cells() && hasMost(other); });
}

/// Whether its numbers run one way, and either in even steps or each outside the range of its column.
bool countsAlongAScale(const Rows& row, std::span<const Rows> below, const TableSurvey& table) {
  std::vector<double> steps;
  std::optional<double> previous;
  bool apart = true;
  for (std::size_t column = 0; column < table.width; ++column) {
    const std::optional<double> number = table.number(row.cell(column));
    if (!number) continue;
    if (previous) steps.push_back(*number - *previous);
    previous = number;
    bool reached = false;
    bool undercut = false;
    for (const Rows& other : below) {
      const std::optional<double> value = table.number(other.cell(column));
      if (!value) continue;
      reached = reached || *value >= *number;
      undercut = undercut || *value <= *number;
    }
    apart = apart && !(reached && undercut);
  }
  if (steps.empty()) return false;
  const auto [least, most] = std::ranges::minmax(steps);
  return least * most > 0 && (apart || (steps.size() > 1 && most - least < 1e-6 * std::abs(most)));
}

bool isChosen(std::string_view word, const PartOptions& options) {
  const auto namesIt = [word](const std::string& choice) { return sameHeading(choice, word); };
  return namesIt(options.user.labelColumn) || std::ranges::any_of(options.user.ignoredColumns, namesIt) ||
         (options.labelTitle != nullptr && namesIt(*options.labelTitle));
}

}  // namespace

bool holdsNumbersForTitles(std::span<const Rows> rows, const PartOptions& options, const TableSurvey& table) {
  constexpr std::size_t kFewestToAClass = 4;
  const Rows& row = rows.front();
  const std::span<const Rows> below = rows.subspan(1);
  if (options.target != nullptr && namesFeatures(row, below, *options.target)) return true;

  // A word that comes back in its column is a label, and the row a sample.
  bool chosen = false;
  bool aboveClasses = false;
  for (std::size_t column = 0; column < table.width; ++column) {
    const std::string_view word = row.cell(column);
    if (!isWordCell(word)) continue;
    std::set<std::string_view> values;
    for (const Rows& other : below) values.insert(other.cell(column));
    if (values.contains(word)) return false;
    chosen = chosen || isChosen(word, options);
    aboveClasses = aboveClasses || (values.size() > 1 && kFewestToAClass * values.size() <= below.size());
  }
  return chosen || (aboveClasses && countsAlongAScale(row, below, table));
}

}  // namespace ks::app
