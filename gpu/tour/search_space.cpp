#include "gpu/tour/search_space.h"

#include <algorithm>
#include <cmath>

#include "gpu/tour/hilbert.h"

namespace ks::tour {
namespace {

/// Points stay within this distance of their centre: a float then resolves a quarter of a unit, and the six
/// edges of a move sum without overflow.
constexpr double kMaxReach = 1 << 22;

double radiusOf(Rule rule) {
  return rule == Rule::Geo ? kGeoRadiusKm : kEarthRadiusKm;
}

/// The city at a place where straight-line distances rank as the rule's do.
City embed(const Problem& problem, int index) {
  const City& city = problem.cities[index];
  if (problem.rule == Rule::Att) return {city.x / std::sqrt(10.0), city.y / std::sqrt(10.0)};
  if (!problem.isGeographic()) return city;
  const auto [longitude, latitude] = problem.radians(index);
  const double radius = radiusOf(problem.rule);
  return {radius * std::cos(latitude) * std::cos(longitude),
          radius * std::cos(latitude) * std::sin(longitude), radius * std::sin(latitude)};
}

SpaceMetric::Norm normOf(const Problem& problem) {
  if (problem.isGeographic()) return SpaceMetric::Norm::Arc;
  if (problem.rule == Rule::Manhattan) return SpaceMetric::Norm::Manhattan;
  return problem.rule == Rule::Maximum ? SpaceMetric::Norm::Maximum : SpaceMetric::Norm::Euclidean;
}

bool isPlanar(const Problem& problem) {
  return normOf(problem) == SpaceMetric::Norm::Euclidean &&
         std::all_of(problem.cities.begin(), problem.cities.end(),
                     [](const City& city) { return city.z == 0; });
}

}  // namespace

SearchSpace::SearchSpace(Context& context, const Problem& problem) {
  if (problem.cities.empty()) throw Error("there are no cities");
  std::vector<City> sites;
  context.stage({"number along Hilbert curve", static_cast<double>(sizeof(City) * problem.cities.size())},
                [&] {
                  groupCities(context, problem);
                  sites = embedSites(problem);
                  buildMetric(context, problem, sites);
                });
  neighbours_.emplace(context, "neighbour lists", sites.size() * kNeighbours);
  spacing_.emplace(context, "site spacing", sites.size());
  const HostBuffer<float> raw(context, "unsmoothed spacing", sites.size());
  findNeighbours(context, sites, map_, neighbours_->view(), raw.view());
  smoothSpacing(raw.view());
}

// Cities at one position become one site. Left apart, they would fill each other's neighbour lists.
void SearchSpace::groupCities(const Context& context, const Problem& problem) {
  const std::vector<MapPoint> layout = problem.layout();
  cities_ = hilbertOrder(context, layout, 0);
  for (int index = 0; index < std::ssize(cities_); ++index) {
    context.checkStop();
    if (index > 0 && problem.cities[cities_[index]] == problem.cities[cities_[index - 1]]) continue;
    firstCity_.push_back(index);
    map_.push_back(layout[cities_[index]]);
  }
  firstCity_.push_back(problem.size());
}

// Whole-number rules keep their unit where it fits, so that the search rounds as the rule does. Exact rules
// are magnified until rounding no longer matters.
std::vector<City> SearchSpace::embedSites(const Problem& problem) {
  std::vector<City> sites(map_.size());
  for (int site = 0; site < size(); ++site) sites[site] = embed(problem, cities_[firstCity_[site]]);

  City low = sites.front();
  City high = sites.front();
  for (const City& site : sites) {
    low = {std::min(low.x, site.x), std::min(low.y, site.y), std::min(low.z, site.z)};
    high = {std::max(high.x, site.x), std::max(high.y, site.y), std::max(high.z, site.z)};
  }
  const double reach = std::max({high.x - low.x, high.y - low.y, high.z - low.z, 1e-20}) / 2;
  scale_ = problem.hasWholeLengths() ? std::min(1.0, kMaxReach / reach) : kMaxReach / reach;

  const City centre{(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
  for (City& site : sites) {
    site = {(site.x - centre.x) * scale_, (site.y - centre.y) * scale_, (site.z - centre.z) * scale_};
  }
  return sites;
}

void SearchSpace::buildMetric(Context& context, const Problem& problem, std::span<const City> sites) {
  const bool roundsUp =
      problem.rule == Rule::CeiledEuclidean || problem.rule == Rule::Att || problem.rule == Rule::Geo;
  const float bias = roundsUp ? 0.9995F : 0.5F;
  const auto narrow = [](double value) { return static_cast<float>(value); };
  if (isPlanar(problem)) {
    auto& points = planePoints_.emplace(context, "sites", sites.size());
    for (int site = 0; site < size(); ++site) points[site] = {narrow(sites[site].x), narrow(sites[site].y)};
    metric_ = PlaneMetric{points.data(), bias};
  } else {
    auto& points = spacePoints_.emplace(context, "sites", sites.size());
    for (int site = 0; site < size(); ++site) {
      points[site] = {narrow(sites[site].x), narrow(sites[site].y), narrow(sites[site].z)};
    }
    metric_ = SpaceMetric{points.data(), bias, normOf(problem), narrow(2 * radiusOf(problem.rule) * scale_)};
  }
}

// Averaging over the neighbours keeps the temperature from jumping between the two ends of an edge.
void SearchSpace::smoothSpacing(std::span<const float> raw) {
  double total = 0;
  for (int site = 0; site < size(); ++site) {
    float sum = raw[site];
    for (const int other : neighbours().subspan(std::size_t{kNeighbours} * site, kNeighbours))
      sum += raw[other];
    (*spacing_)[site] = std::max(1.0F, sum / (kNeighbours + 1));
    total += (*spacing_)[site];
  }
  meanSpacing_ = total / size();
}

std::int64_t SearchSpace::length(std::span<const int> siteOrder) const {
  const auto measure = [siteOrder](const auto& distance) {
    std::int64_t sum = 0;
    int previous = siteOrder.back();
    for (const int site : siteOrder) {
      sum += distance(previous, site);
      previous = site;
    }
    return sum;
  };
  return std::visit(measure, metric_);
}

std::vector<int> SearchSpace::cityOrder(std::span<const int> siteOrder) const {
  std::vector<int> order;
  order.reserve(cities_.size());
  for (const int site : siteOrder) {
    order.insert(order.end(), cities_.begin() + firstCity_[site], cities_.begin() + firstCity_[site + 1]);
  }
  std::rotate(order.begin(), std::find(order.begin(), order.end(), 0), order.end());
  return order;
}

std::size_t SearchSpace::pointBytes(const Problem& problem) {
  return isPlanar(problem) ? sizeof(PlaneMetric::Point) : sizeof(SpaceMetric::Point);
}

}  // namespace ks::tour
