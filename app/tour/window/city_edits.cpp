#include "app/tour/window/city_edits.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "app/tour/formats/route_choice.h"
#include "gpu/runtime/error.h"

namespace ks::app {
namespace {

using tour::Problem;

void insertCheaply(const Problem& problem, std::vector<int>& order, int city) {
  const tour::Route& route = problem.route;
  std::set<std::pair<int, int>> fixed;
  for (const auto [from, to] : problem.fixedEdges) fixed.insert({{from, to}, {to, from}});

  std::size_t best = order.size();
  double least = std::numeric_limits<double>::infinity();
  const auto offer = [&](std::size_t place, double cost) {
    if (cost < least) std::tie(best, least) = std::pair(place, cost);
  };
  const auto offerBetween = [&](std::size_t place, int from, int to) {
    if (!fixed.contains({from, to}))
      offer(place, problem.distance(from, city) + problem.distance(city, to) - problem.distance(from, to));
  };
  if (route.open && route.start == city) {
    best = 0;
  } else if (!order.empty() && route.end != city) {
    for (std::size_t place = 1; place < order.size(); ++place)
      offerBetween(place, order[place - 1], order[place]);
    if (!route.open) offerBetween(order.size(), order.back(), order.front());
    if (route.open && !route.start) offer(0, problem.distance(city, order.front()));
    if (route.open && !route.end) offer(order.size(), problem.distance(order.back(), city));
  }
  order.insert(order.begin() + static_cast<std::ptrdiff_t>(best), city);
}

/// Adds `change` to each city's number from `first` on, wherever the problem mentions one.
void shiftMentions(Problem& problem, int first, int change) {
  const auto shift = [=](int& city) { city += city >= first ? change : 0; };
  for (tour::Edge& edge : problem.fixedEdges) {
    shift(edge.from);
    shift(edge.to);
  }
  if (problem.route.start) shift(*problem.route.start);
  if (problem.route.end) shift(*problem.route.end);
}

/// Returns the name that the city had. The list is empty while no city has one.
std::string exchangeName(Problem& problem, int city, const std::string& name) {
  problem.names.resize(problem.cities.size());
  std::string old = std::exchange(problem.names[city], name);
  if (std::ranges::all_of(problem.names, &std::string::empty)) problem.names.clear();
  return old;
}

Edit carryOut(Problem& problem, std::vector<int>& /*order*/, const NameCity& edit) {
  return NameCity{edit.city, exchangeName(problem, edit.city, edit.name)};
}

Edit carryOut(Problem& problem, std::vector<int>& order, const InsertCity& edit) {
  shiftMentions(problem, edit.city, 1);
  problem.cities.insert(problem.cities.begin() + edit.city, edit.place);
  if (!problem.names.empty()) problem.names.insert(problem.names.begin() + edit.city, "");
  if (!edit.name.empty()) exchangeName(problem, edit.city, edit.name);
  if (std::vector<std::string>& rows = problem.attributes.rows; !rows.empty())
    rows.insert(rows.begin() + edit.city, edit.attributes);
  problem.fixedEdges.insert(problem.fixedEdges.end(), edit.fixedEdges.begin(), edit.fixedEdges.end());
  std::ranges::sort(problem.fixedEdges, {}, [](tour::Edge edge) { return std::pair(edge.from, edge.to); });
  if (edit.start) problem.route.start = edit.city;
  if (edit.end) problem.route.end = edit.city;
  if (!order.empty()) insertCheaply(problem, order, edit.city);
  return RemoveCity{edit.city};
}

Edit carryOut(Problem& problem, std::vector<int>& /*order*/, const RemoveCity& edit) {
  const int city = edit.city;
  InsertCity back{
      city, problem.cities[city],        problem.names.empty() ? "" : exchangeName(problem, city, ""),
      {},   problem.route.start == city, problem.route.end == city};
  const auto touches = [city](tour::Edge edge) { return edge.from == city || edge.to == city; };
  std::copy_if(problem.fixedEdges.begin(), problem.fixedEdges.end(), std::back_inserter(back.fixedEdges),
               touches);
  std::erase_if(problem.fixedEdges, touches);
  if (back.start) problem.route.start.reset();
  if (back.end) problem.route.end.reset();
  problem.cities.erase(problem.cities.begin() + city);
  if (!problem.names.empty()) problem.names.erase(problem.names.begin() + city);
  if (std::vector<std::string>& rows = problem.attributes.rows; !rows.empty()) {
    back.attributes = std::move(rows[city]);
    rows.erase(rows.begin() + city);
  }
  shiftMentions(problem, city, -1);
  return back;
}

Edit carryOut(Problem& problem, std::vector<int>& order, const MoveCity& edit) {
  const MoveCity back{edit.city, problem.cities[edit.city]};
  problem.cities[edit.city] = {edit.place.x, edit.place.y, back.place.z};
  const bool tied = std::any_of(problem.fixedEdges.begin(), problem.fixedEdges.end(), [&](tour::Edge edge) {
    return edge.from == edit.city || edge.to == edit.city;
  });
  if (!tied && std::erase(order, edit.city) > 0) insertCheaply(problem, order, edit.city);
  return back;
}

Edit carryOut(Problem& problem, std::vector<int>& /*order*/, const tour::Route& route) {
  return std::exchange(problem.route, route);
}

}  // namespace

void checkEdit(const Problem& problem, const Edit& edit) {
  if (const auto* route = std::get_if<tour::Route>(&edit)) return checkRoute(problem, *route);
  if (problem.matrix && !std::holds_alternative<NameCity>(edit)) {
    throw UsageError(
        "These cities cannot be edited: their distances come from a matrix, which says nothing of any other "
        "place.");
  }
  if (std::holds_alternative<RemoveCity>(edit) && problem.size() == 1)
    throw UsageError("The last city cannot be deleted.");
  if (std::holds_alternative<InsertCity>(edit) && problem.size() == tour::kMaxCities)
    throw UsageError("There is no room for another city.");
  if (std::holds_alternative<InsertCity>(edit) && !problem.route.open &&
      std::ssize(problem.fixedEdges) >= problem.size())
    throw UsageError("Every edge of the tour is fixed, so there is no way to another city.");
}

Edit applyEdit(Problem& problem, std::vector<int>& order, const Edit& edit) {
  renumber(order, edit);
  return std::visit([&](const auto& kind) { return carryOut(problem, order, kind); }, edit);
}

void renumber(std::vector<int>& cities, const Edit& edit) {
  if (const auto* added = std::get_if<InsertCity>(&edit)) {
    for (int& city : cities) city += city >= added->city ? 1 : 0;
  } else if (const auto* removed = std::get_if<RemoveCity>(&edit)) {
    std::erase(cities, removed->city);
    for (int& city : cities) city -= city > removed->city ? 1 : 0;
  }
}

}  // namespace ks::app
