#include "gpu/tour/problem.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace ks::tour {
namespace {

/// TSPLIB's published optima depend on this short pi, and on truncating the degrees towards zero.
double geoRadians(double degreesAndMinutes) {
  constexpr double kShortPi = 3.141592;
  const double degrees = std::trunc(degreesAndMinutes);
  return kShortPi * (degrees + 5 * (degreesAndMinutes - degrees) / 3) / 180;
}

double geoDistance(MapPoint a, MapPoint b) {
  const double q1 = std::cos(a.x - b.x);
  const double q2 = std::cos(a.y - b.y);
  const double q3 = std::cos(a.y + b.y);
  const double cosine = std::clamp(0.5 * ((1 + q1) * q2 - (1 - q1) * q3), -1.0, 1.0);
  return std::floor(kGeoRadiusKm * std::acos(cosine) + 1);
}

double haversineDistance(MapPoint a, MapPoint b) {
  const double north = std::sin((a.y - b.y) / 2);
  const double east = std::sin((a.x - b.x) / 2);
  const double haversine = north * north + std::cos(a.y) * std::cos(b.y) * east * east;
  return 2 * kEarthRadiusKm * std::asin(std::min(1.0, std::sqrt(haversine)));
}

double straightLine(const City& a, const City& b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

double roundHalfUp(double value) {
  return std::floor(value + 0.5);
}

}  // namespace

Matrix::Matrix(int size, std::vector<double> weights) : size_(size), weights_(std::move(weights)) {
  for (int from = 0; from < size; ++from) {
    weights_.at(static_cast<std::size_t>(from) * size + from) = 0;
    for (int to = 0; to < from; ++to) {
      const double out = (*this)(from, to);
      const double back = (*this)(to, from);
      whole_ = whole_ && out == std::trunc(out) && back == std::trunc(back);
      symmetric_ = symmetric_ && out == back;
    }
  }
}

std::string Problem::label(int city) const {
  return names.empty() || names[city].empty() ? std::to_string(city + 1) : names[city];
}

double Problem::distance(int from, int to) const {
  const double dx = std::abs(cities[from].x - cities[to].x);
  const double dy = std::abs(cities[from].y - cities[to].y);
  const double dz = std::abs(cities[from].z - cities[to].z);
  const double squared = dx * dx + dy * dy + dz * dz;
  switch (rule) {
    case Rule::GreatCircle:
      return haversineDistance(radians(from), radians(to));
    case Rule::Geo:
      return geoDistance(radians(from), radians(to));
    case Rule::RoundedEuclidean:
      return roundHalfUp(std::sqrt(squared));
    case Rule::CeiledEuclidean:
      return std::ceil(std::sqrt(squared));
    case Rule::Manhattan:
      return roundHalfUp(dx + dy + dz);
    case Rule::Maximum:
      return roundHalfUp(std::max({dx, dy, dz}));
    case Rule::Att:
      return std::ceil(std::sqrt(squared / 10));
    case Rule::Explicit:
      return (*matrix)(from, to);
    case Rule::Euclidean:
      break;
  }
  return std::sqrt(squared);
}

double Problem::length(std::span<const int> order) const {
  if (order.size() < 2) return 0;
  const auto sumFrom = [&]<class Sum>(Sum sum, const auto& measure) {
    int previous = route.open ? order.front() : order.back();
    for (std::size_t at = route.open ? 1 : 0; at < order.size(); ++at) {
      constexpr std::size_t kAhead = 32;  // a file's order is seldom the tour's
      __builtin_prefetch(&cities[order[std::min(at + kAhead, order.size() - 1)]].y);
      sum += static_cast<Sum>(measure(previous, order[at]));
      previous = order[at];
    }
    return static_cast<double>(sum);
  };

  // The rules of large files get loops of their own, since a watched run measures its tour for every frame.
  const auto straight = [this](int from, int to) { return straightLine(cities[from], cities[to]); };
  if (rule == Rule::Euclidean) return sumFrom(0.0, straight);
  if (rule == Rule::RoundedEuclidean)
    return sumFrom(std::int64_t{0}, [&](int from, int to) { return straight(from, to) + 0.5; });
  if (rule == Rule::CeiledEuclidean) {
    return sumFrom(std::int64_t{0}, [&](int from, int to) {
      const double exact = straight(from, to);
      const auto whole = static_cast<std::int64_t>(exact);
      return whole + (static_cast<double>(whole) < exact ? 1 : 0);
    });
  }
  const auto any = [this](int from, int to) { return distance(from, to); };
  return hasWholeLengths() ? sumFrom(std::int64_t{0}, any) : sumFrom(0.0, any);
}

MapPoint Problem::radians(int city) const {
  const City& place = cities[city];
  if (rule == Rule::Geo) return {geoRadians(place.x), geoRadians(place.y)};
  return {place.x * std::numbers::pi / 180, place.y * std::numbers::pi / 180};
}

std::vector<MapPoint> Problem::layout() const {
  std::vector<MapPoint> points(cities.size());
  for (int city = 0; city < size(); ++city) {
    points[city] = isGeographic() ? radians(city) : MapPoint{cities[city].x, cities[city].y};
  }
  if (isGeographic() && !points.empty()) {
    const auto [south, north] =
        std::minmax_element(points.begin(), points.end(), [](MapPoint a, MapPoint b) { return a.y < b.y; });
    const double squeeze = std::max(0.05, std::cos((south->y + north->y) / 2));
    for (MapPoint& point : points) point.x *= squeeze;
  }
  return points;
}

const char* describe(Rule rule) {
  switch (rule) {
    case Rule::GreatCircle:
      return "great-circle km";
    case Rule::RoundedEuclidean:
      return "Euclidean, rounded";
    case Rule::CeiledEuclidean:
      return "Euclidean, rounded up";
    case Rule::Manhattan:
      return "Manhattan, rounded";
    case Rule::Maximum:
      return "largest difference, rounded";
    case Rule::Att:
      return "pseudo-Euclidean";
    case Rule::Geo:
      return "TSPLIB geographic km";
    case Rule::Explicit:
      return "from the matrix";
    case Rule::Euclidean:
      break;
  }
  return "Euclidean";
}

}  // namespace ks::tour
