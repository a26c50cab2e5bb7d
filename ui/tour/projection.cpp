#include "ui/tour/projection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace ks::ui {
namespace {

using std::numbers::pi;
using tour::MapPoint;
using Vector = std::array<double, 3>;

Vector vectorOf(MapPoint place) {
  return {std::cos(place.y) * std::cos(place.x), std::cos(place.y) * std::sin(place.x), std::sin(place.y)};
}

MapPoint placeOf(const Vector& vector) {
  return {std::atan2(vector[1], vector[0]), std::atan2(vector[2], std::hypot(vector[0], vector[1]))};
}

double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector mix(double shareOfA, const Vector& a, double shareOfB, const Vector& b) {
  return {shareOfA * a[0] + shareOfB * b[0], shareOfA * a[1] + shareOfB * b[1],
          shareOfA * a[2] + shareOfB * b[2]};
}

// Equal Earth (Šavrič, Patterson and Jenny, 2018) gives y as a polynomial in an auxiliary latitude.
constexpr std::array kEqualEarth{1.340264, -0.081106, 0.000893, 0.003796};
constexpr double kSine60 = std::numbers::sqrt3 / 2;

double equalEarthY(double angle) {
  const double square = angle * angle;
  const auto [a1, a2, a3, a4] = kEqualEarth;
  return angle * (a1 + a2 * square + square * square * square * (a3 + a4 * square));
}

double equalEarthSlope(double angle) {
  const double square = angle * angle;
  const auto [a1, a2, a3, a4] = kEqualEarth;
  return a1 + 3 * a2 * square + square * square * square * (7 * a3 + 9 * a4 * square);
}

/// Greenwich, unless a wide stretch of longitudes is empty: then the cut goes through the middle of that.
double meridianFor(std::span<const MapPoint> places) {
  constexpr int kDegrees = 360;
  constexpr int kWideGap = 75;
  std::array<bool, kDegrees> taken{};
  for (const MapPoint place : places)
    taken[static_cast<int>((wrapAngle(place.x) + pi) * 180 / pi) % kDegrees] = true;
  int widest = 0;
  int widestEnd = 0;
  for (int degree = 0, run = 0; degree < 2 * kDegrees; ++degree) {
    run = taken[degree % kDegrees] ? 0 : run + 1;
    if (run > widest) std::tie(widest, widestEnd) = std::pair(run, degree + 1);
  }
  return widest < kWideGap ? 0 : wrapAngle((widestEnd - widest / 2.0) * pi / 180);
}

}  // namespace

double wrapAngle(double radians) {
  return std::abs(radians) <= pi ? radians : std::remainder(radians, 2 * pi);
}

Projection::Projection(std::span<const MapPoint> places) {
  constexpr double kRegionRadius = 55 * pi / 180;
  std::vector<Vector> vectors(places.size());
  std::transform(places.begin(), places.end(), vectors.begin(), vectorOf);
  Vector low{1, 1, 1};
  Vector high{-1, -1, -1};
  for (const Vector& vector : vectors) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], vector[axis]);
      high[axis] = std::max(high[axis], vector[axis]);
    }
  }
  centre_ = placeOf(mix(1, low, 1, high));
  const Vector middle = vectorOf(centre_);
  world_ = std::any_of(vectors.begin(), vectors.end(),
                       [&](const Vector& vector) { return dot(vector, middle) < std::cos(kRegionRadius); });
  if (world_) centre_ = {meridianFor(places), 0};
}

QPointF Projection::project(MapPoint place) const {
  return projectRelative({wrapAngle(place.x - centre_.x), place.y});
}

QPointF Projection::projectRelative(MapPoint place) const {
  if (world_) {
    const double angle = std::asin(kSine60 * std::sin(place.y));
    return orientation_.apply(
        {place.x * std::cos(angle) / (kSine60 * equalEarthSlope(angle)), -equalEarthY(angle)});
  }
  const auto [out, east, up] = vectorOf(place);
  const double towards = std::sin(centre_.y) * up + std::cos(centre_.y) * out;
  const double north = std::cos(centre_.y) * up - std::sin(centre_.y) * out;
  return orientation_.apply({east, -north}) * std::sqrt(2 / std::max(1e-12, 1 + towards));
}

std::optional<MapPoint> Projection::placeAt(QPointF point) const {
  point = orientation_.undo(point);
  if (world_) {
    if (std::abs(point.y()) > equalEarthY(pi / 3)) return std::nullopt;
    double angle = -point.y() / kEqualEarth[0];
    for (int round = 0; round < 8; ++round)
      angle -= (equalEarthY(angle) + point.y()) / equalEarthSlope(angle);
    const double longitude = point.x() * kSine60 * equalEarthSlope(angle) / std::cos(angle);
    if (std::abs(longitude) > pi) return std::nullopt;
    return MapPoint{wrapAngle(longitude + centre_.x),
                    std::asin(std::clamp(std::sin(angle) / kSine60, -1.0, 1.0))};
  }
  const double square = QPointF::dotProduct(point, point);
  if (square >= 4) return std::nullopt;
  const double towards = 1 - square / 2;
  const QPointF across = point * std::sqrt(1 - square / 4);
  const MapPoint place =
      placeOf({std::cos(centre_.y) * towards + std::sin(centre_.y) * across.y(), across.x(),
               std::sin(centre_.y) * towards - std::cos(centre_.y) * across.y()});
  return MapPoint{wrapAngle(place.x + centre_.x), place.y};
}

void Projection::addSegment(MapPoint from, MapPoint to, std::vector<QLineF>& lines) const {
  from.x = wrapAngle(from.x - centre_.x);
  to.x = wrapAngle(to.x - centre_.x);
  const QLineF line(projectRelative(from), projectRelative(to));
  if (!world_) {
    constexpr double kFarSide = 3.8;  // the point opposite the centre is smeared round the rim, at 4
    if (std::max(QPointF::dotProduct(line.p1(), line.p1()), QPointF::dotProduct(line.p2(), line.p2())) <
        kFarSide)
      lines.push_back(line);
  } else if (std::abs(to.x - from.x) <= pi) {
    lines.push_back(line);
  } else {
    const double rim = std::copysign(pi, from.x);
    const double span = 2 * pi - std::abs(to.x - from.x);
    const double latitude = std::lerp(from.y, to.y, span > 0 ? std::abs(rim - from.x) / span : 0);
    lines.emplace_back(line.p1(), projectRelative({rim, latitude}));
    lines.emplace_back(projectRelative({-rim, latitude}), line.p2());
  }
}

void Projection::addArc(MapPoint from, MapPoint to, std::vector<QLineF>& lines) const {
  const Vector start = vectorOf(from);
  const Vector end = vectorOf(to);
  Vector heading = mix(1, end, -dot(start, end), start);
  double sine = std::sqrt(dot(heading, heading));
  const double angle = std::atan2(sine, dot(start, end));
  if (sine < 1e-9) {  // between opposite places every way is as short, so go north
    heading = vectorOf({from.x, from.y + pi / 2});
    sine = 1;
  }
  const int pieces = 1 + static_cast<int>(angle / kArcPiece);
  for (int piece = 1; piece <= pieces; ++piece) {
    const double turn = angle * piece / pieces;
    const MapPoint next =
        piece == pieces ? to : placeOf(mix(std::cos(turn), start, std::sin(turn) / sine, heading));
    addSegment(from, next, lines);
    from = next;
  }
}

}  // namespace ks::ui
