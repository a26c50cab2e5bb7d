#include "gpu/tour/search_space.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "gpu/tour/magnifier.h"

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
  if (problem.matrix)
    return problem.isSymmetric() ? SpaceMetric::Norm::Table : SpaceMetric::Norm::DirectedTable;
  if (problem.isGeographic()) return SpaceMetric::Norm::Arc;
  if (problem.rule == Rule::Manhattan) return SpaceMetric::Norm::Manhattan;
  return problem.rule == Rule::Maximum ? SpaceMetric::Norm::Maximum : SpaceMetric::Norm::Euclidean;
}

bool isPlanar(const Problem& problem) {
  return normOf(problem) == SpaceMetric::Norm::Euclidean && !problem.route.open &&
         problem.fixedEdges.empty() &&
         std::all_of(problem.cities.begin(), problem.cities.end(),
                     [](const City& city) { return city.z == 0; });
}

}  // namespace

SearchSpace::SearchSpace(Context& context, const Problem& problem, std::span<const int> startOrder,
                         double deadline) {
  const auto bytes = static_cast<double>(sizeof(City) * problem.cities.size());
  context.stage({"number along Hilbert curve", bytes}, [&] { sites_.emplace(context, problem); });
  if (!startOrder.empty()) startTour_ = sites_->siteOrder(startOrder);

  std::vector<City> sites;
  context.stage({"measure sites", bytes}, [&] {
    sites = embedSites(context, problem);
    if (problem.matrix) {
      table_.emplace(context, problem);
      scale_ = table_->scale();
      offset_ = table_->offset();
    }
    buildMetric(context, problem, sites);
    countTies();
  });

  neighbours_.emplace(context, "neighbour lists", sites.size() * kNeighbours);
  spacing_.emplace(context, "site spacing", sites.size());
  const HostBuffer<float> raw(context, "unsmoothed spacing", sites.size());
  const std::size_t real = size() - sites_->gapSites();
  if (table_) {
    rankNeighbours(context, std::get<SpaceMetric>(metric_), neighbours_->view(), raw.view(0, real));
    // Where a city has few roads, the marks for the missing ones must not set its temperature.
    for (float& spacing : raw.view(0, real))
      spacing = std::min(spacing, static_cast<float>(8 * table_->shortLeg()));
  } else {
    findNeighbours(context, std::span(sites).first(real), map(), neighbours_->view(), raw.view(), deadline);
  }
  connectGap(raw.view());
  smoothSpacing(raw.view());
}

//! @card "measure sites" cpu aside
//! Centres and scales the cities, and stores them in single precision, so that the search can measure edges
//! in whole numbers.
// Whole-number rules keep their unit where it fits, so that the search rounds as the rule does. Exact rules
// are magnified until rounding no longer matters.
std::vector<City> SearchSpace::embedSites(const Context& context, const Problem& problem) {
  std::vector<City> sites(size());
  for (int site = 0; site < size(); ++site) {
    const int city = std::max(sites_->city(site), 0);  // where the gap lies makes no difference
    sites[site] = problem.matrix ? City{static_cast<double>(city), sites_->leaves(site) ? 1.0 : 0.0}
                                 : embed(problem, city);
  }
  if (problem.matrix) return sites;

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
  constexpr double kMostFactor = 1e200;  // cities may be so near that the factor they call for is infinite
  magnification_ = magnifyClusters(context, sites, problem.hasWholeLengths() ? 1 / scale_ : kMostFactor);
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
      points[site] = {narrow(sites[site].x), narrow(sites[site].y), narrow(sites[site].z),
                      2 * sites_->link(site) + (sites_->city(site) == Sites::kGap ? 1 : 0)};
    }
    metric_ = SpaceMetric{points.data(),
                          bias,
                          normOf(problem),
                          narrow(2 * radiusOf(problem.rule) * scale_),
                          table_ ? table_->entries().data() : nullptr,
                          table_ ? problem.size() : 0};
  }
}

// The search sees a barrier in place of each tie's true length.
void SearchSpace::countTies() {
  for (const Edge& tie : sites_->ties()) {
    SpaceMetric untied = std::get<SpaceMetric>(metric_);
    std::array ends{untied.points[tie.from], untied.points[tie.to]};
    for (SpaceMetric::Point& end : ends) end.tag &= 1;
    untied.points = ends.data();
    offset_ += (SpaceMetric::kBarrier + untied(0, 1)) / scale_;
  }
}

// Every site is as near to the gap as any other, so its list holds the most remote: the likeliest ends.
void SearchSpace::connectGap(std::span<float> spacing) {
  const int real = size() - sites_->gapSites();
  for (int gap = real; gap < size(); ++gap) {
    std::vector<int> ends;
    for (int site = 0; site < real; ++site) {
      if (!sites_->directed() || sites_->leaves(site) != sites_->leaves(gap)) ends.push_back(site);
    }
    const auto count = std::min<std::ptrdiff_t>(kNeighbours, std::ssize(ends));
    std::partial_sort(ends.begin(), ends.begin() + count, ends.end(), [spacing](int a, int b) {
      return std::pair(spacing[a], a) > std::pair(spacing[b], b);
    });
    for (int slot = 0; slot < kNeighbours; ++slot)
      (*neighbours_)[gap * kNeighbours + slot] = ends[slot % count];
    spacing[gap] = std::accumulate(spacing.begin(), spacing.begin() + real, 0.0F) / static_cast<float>(real);
  }
}

// Averaging over the neighbours keeps the temperature from jumping between the two ends of an edge. A far
// outlier takes the spacing of the sites that it faces, or its moves and theirs would melt their tour.
void SearchSpace::smoothSpacing(std::span<const float> raw) {
  constexpr float kRemote = 256;  // times the median
  std::vector<float> sorted(raw.begin(), raw.end());
  std::ranges::nth_element(sorted, sorted.begin() + size() / 2);
  const float remote = kRemote * std::max(1.0F, sorted[size() / 2]);

  double total = 0;
  int counted = 0;
  for (int site = 0; site < size(); ++site) {
    const auto around = neighbours().subspan(std::size_t{kNeighbours} * site, kNeighbours);
    const float densest = raw[std::ranges::min(around, {}, [raw](int other) { return raw[other]; })];
    const float own = raw[site] > remote && densest <= remote ? densest : raw[site];
    float sum = own;
    for (const int other : around) sum += raw[other] > remote ? own : raw[other];
    (*spacing_)[site] = std::max(1.0F, sum / (kNeighbours + 1));
    if (raw[site] > remote) continue;
    total += (*spacing_)[site];
    ++counted;
  }
  meanSpacing_ = total / counted;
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

void SearchSpace::anchor(const Problem& problem, std::span<const int> siteOrder) {
  offset_ = problem.length(cityOrder(siteOrder)) - static_cast<double>(length(siteOrder)) / scale();
}

std::size_t SearchSpace::pointBytes(const Problem& problem) {
  return isPlanar(problem) ? sizeof(PlaneMetric::Point) : sizeof(SpaceMetric::Point);
}

}  // namespace ks::tour
