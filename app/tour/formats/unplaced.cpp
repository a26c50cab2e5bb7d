#include "app/tour/formats/unplaced.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/io/text.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

/// Points on whole degrees that lie as far from each other are a drawing on the globe, and not addresses.
bool standsApart(const tour::Problem& problem, int origin) {
  constexpr double kFarKm = 500;  // the nearest land is further
  double nearest = std::numeric_limits<double>::infinity();
  double spread = 0;
  bool whole = true;
  std::optional<int> first;
  for (int at = 0; at < problem.size(); ++at) {
    const tour::City& city = problem.cities[at];
    if (city == tour::City()) continue;
    first = first.value_or(at);
    nearest = std::min(nearest, problem.distance(origin, at));
    spread = std::max(spread, problem.distance(*first, at));
    whole = whole && city.x == std::round(city.x) && city.y == std::round(city.y);
  }
  return spread > 0 && nearest > kFarKm && (!whole || nearest > 2 * spread);
}

}  // namespace

void dropUnplaced(Reading& reading, tour::Problem& problem) {
  const auto origin =
      static_cast<int>(std::ranges::find(problem.cities, tour::City()) - problem.cities.begin());
  if (problem.rule != tour::Rule::GreatCircle || origin == problem.size() || !standsApart(problem, origin))
    return;

  const std::string first = quote(problem.label(origin));
  for (std::vector<std::string>* list : {&problem.names, &problem.attributes.rows}) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < list->size(); ++at) {
      if (problem.cities[at] != tour::City()) std::swap((*list)[kept++], (*list)[at]);
    }
    list->resize(kept);
  }
  const std::size_t count = std::erase(problem.cities, tour::City());
  reading.understood.push_back(fmt::format("{} of them at 0, 0 left out", count));
  reading.warn(
      fmt::format("{} {} left out: 0, 0, far from all the rest, stands for no position ({}{}).", count,
                  nounFor(count, "city was", "cities were"), count > 1 ? "the first is " : "", first),
      {{"keep what lies at 0, 0", "keep-origin"}});
}

}  // namespace ks::app
