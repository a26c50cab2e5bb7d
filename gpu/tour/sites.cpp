#include "gpu/tour/sites.h"

#include <algorithm>
#include <array>

#include "gpu/tour/hilbert.h"

namespace ks::tour {
namespace {

constexpr const char* kNoRoute = "no route can have all of the fixed edges and ends that were asked for";

/// The legs that every route has. The gap is the city after the last.
std::vector<Edge> requiredLegs(const Problem& problem) {
  const auto checked = [&problem](int city) {
    if (city < 0 || city >= problem.size())
      throw Error("a fixed edge or an end names a city that is not there");
    return city;
  };
  std::vector<Edge> legs;
  legs.reserve(problem.fixedEdges.size());
  for (const Edge& edge : problem.fixedEdges) legs.push_back({checked(edge.from), checked(edge.to)});
  const Route& route = problem.route;
  const int start = checked(route.start.value_or(0));
  if (route.open && route.start) legs.push_back({problem.size(), start});
  if (route.open && route.end) legs.push_back({checked(*route.end), problem.size()});
  if (route.open && route.start && route.start == route.end && problem.size() > 1) throw Error(kNoRoute);

  for (Edge& leg : legs) {
    if (problem.isSymmetric() && leg.from > leg.to) std::swap(leg.from, leg.to);
  }
  std::sort(legs.begin(), legs.end(),
            [](Edge a, Edge b) { return std::pair(a.from, a.to) < std::pair(b.from, b.to); });
  legs.erase(std::unique(legs.begin(), legs.end()), legs.end());
  return legs;
}

}  // namespace

Sites::Sites(const Context& context, const Problem& problem)
    : route_(problem.route), sitesPerPlace_(problem.isSymmetric() ? 1 : 2) {
  if (problem.cities.empty()) throw Error("there are no cities");
  groupCities(context, problem);
  std::vector<Edge> legs = requiredLegs(problem);
  if (legs.empty() && !directed()) return;
  std::vector<int> place = placeOfEachCity();
  place.push_back(places() - 1);
  for (Edge& leg : legs) leg = {place[leg.from], place[leg.to]};
  tiePlaces(legs);
}

//! @card "number along Hilbert curve" cpu aside
//! Sorts the cities along a Hilbert curve and numbers them in that order. Cities that are near on the map are
//! then mostly near in memory, which helps every later stage's cache.
void Sites::groupCities(const Context& context, const Problem& problem) {
  std::vector<bool> alone(problem.size() + 1, problem.rule == Rule::Explicit);
  for (const Edge& leg : requiredLegs(problem)) alone[leg.from] = alone[leg.to] = true;

  const std::vector<MapPoint> layout = problem.layout();
  cities_ = hilbertOrder(context, layout, 0);
  const auto addPlace = [&](int index, int shownAt) {
    firstCity_.push_back(index);
    map_.insert(map_.end(), sitesPerPlace_, layout[shownAt]);
  };
  for (int index = 0; index < problem.size(); ++index) {
    context.checkStop();
    const int city = cities_[index];
    const int previous = cities_[std::max(index - 1, 0)];
    if (index == 0 || problem.cities[city] != problem.cities[previous] || alone[city] || alone[previous])
      addPlace(index, city);
  }
  if (route_.open) {
    addPlace(problem.size(), route_.start.value_or(route_.end.value_or(cities_.back())));
    cities_.push_back(kGap);
  }
  firstCity_.push_back(static_cast<int>(cities_.size()));
}

std::vector<int> Sites::placeOfEachCity() const {
  std::vector<int> placeOf(cities_.size() - (route_.open ? 1 : 0));
  for (int place = 0; place < places() - (route_.open ? 1 : 0); ++place) {
    for (int index = firstCity_[place]; index < firstCity_[place + 1]; ++index)
      placeOf[cities_[index]] = place;
  }
  return placeOf;
}

void Sites::tiePlaces(std::span<const Edge> legs) {
  // With a direction, the first slot is the place after and the second the place before.
  std::vector<std::array<int, 2>> beside(places(), {-1, -1});
  const auto attach = [&](int place, int slot, int other) {
    if (!directed()) slot = beside[place][0] < 0 ? 0 : 1;
    if (beside[place][slot] >= 0) throw Error(kNoRoute);
    beside[place][slot] = other;
  };
  for (const Edge& leg : legs) {
    attach(leg.from, 0, leg.to);
    attach(leg.to, 1, leg.from);
  }

  link_.assign(size(), 0);
  linked_.assign(2, -1);  // so that no number is next to 0, which untied sites have
  std::vector<bool> seen(places());
  std::vector<int> string;
  const auto follow = [&](int place) {
    string.clear();
    while (place >= 0 && !seen[place]) {
      seen[place] = true;
      string.push_back(place);
      const auto [first, second] = beside[place];
      place = first >= 0 && !seen[first] ? first : second;
    }
    if (directed() || string.size() > 1) addString(string);
  };
  for (int place = 0; place < places(); ++place) {
    if (!seen[place] && beside[place][1] < 0) follow(place);
  }

  // What is left lies on rings. One ring through every place is a tour, and its last edge needs no tie.
  const auto ring = std::find(seen.begin(), seen.end(), false);
  if (ring == seen.end()) return;
  follow(static_cast<int>(ring - seen.begin()));
  if (std::ssize(string) < places()) throw Error(kNoRoute);
}

void Sites::addString(std::span<const int> places) {
  for (const int place : places) {
    for (int site = place * sitesPerPlace_; site < (place + 1) * sitesPerPlace_; ++site) {
      if (linked_.back() >= 0) ties_.push_back({linked_.back(), site});
      link_[site] = static_cast<int>(linked_.size());
      linked_.push_back(site);
    }
  }
  linked_.push_back(-1);
}

// A string of tied sites goes where the first of them stood, and starts there if that is one of its ends.
void Sites::keepTies(std::span<int> order) const {
  if (ties_.empty()) return;
  const std::vector<int> wanted(order.begin(), order.end());
  std::vector<bool> placed(size());
  auto next = order.begin();
  for (const int site : wanted) {
    if (placed[site]) continue;
    int number = link(site);
    if (number == 0) {
      *next++ = site;
      continue;
    }
    const int step = !directed() && linked_[number + 1] < 0 ? -1 : 1;
    while (linked_[number - step] >= 0) number -= step;
    for (; linked_[number] >= 0; number += step) {
      *next++ = linked_[number];
      placed[linked_[number]] = true;
    }
  }
}

std::vector<int> Sites::cityOrder(std::span<const int> siteOrder) const {
  std::vector<int> order(cities_.size());
  if (!directed() && order.size() == siteOrder.size()) {  // the usual case, many times a second
    std::transform(siteOrder.begin(), siteOrder.end(), order.begin(),
                   [this](int site) { return cities_[site]; });
  } else {
    auto next = order.begin();
    for (const int site : siteOrder) {
      const int place = site / sitesPerPlace_;
      if (!leaves(site))
        next = std::copy(cities_.begin() + firstCity_[place], cities_.begin() + firstCity_[place + 1], next);
    }
  }
  if (directed()) {
    const bool tiedAhead = siteOrder[0] / 2 == siteOrder[1] / 2;
    if (tiedAhead == leaves(siteOrder[0])) std::reverse(order.begin(), order.end());
  }

  const int first = route_.open ? kGap : route_.start.value_or(0);
  std::rotate(order.begin(), std::find(order.begin(), order.end(), first), order.end());
  if (!route_.open) return order;
  order.erase(order.begin());
  if (route_.start.value_or(order.front()) != order.front() ||
      route_.end.value_or(order.back()) != order.back())
    std::reverse(order.begin(), order.end());
  return order;
}

std::vector<int> Sites::siteOrder(std::span<const int> cityOrder) const {
  const std::vector<int> placeOf = placeOfEachCity();
  std::vector<bool> citySeen(placeOf.size());
  std::vector<bool> placeSeen(places());
  std::vector<int> order;
  const auto add = [&](int place) {
    for (int part = 0; part < sitesPerPlace_ && !placeSeen[place]; ++part)
      order.push_back(place * sitesPerPlace_ + part);
    placeSeen[place] = true;
  };
  for (const int city : cityOrder) {
    if (city < 0 || city >= std::ssize(placeOf) || citySeen[city] || cityOrder.size() != placeOf.size())
      break;
    citySeen[city] = true;
    add(placeOf[city]);
  }
  if (std::find(citySeen.begin(), citySeen.end(), false) != citySeen.end())
    throw Error("the tour to start from does not have every city once");
  if (route_.open) add(places() - 1);
  keepTies(order);
  return order;
}

}  // namespace ks::tour
