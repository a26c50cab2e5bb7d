// The sample picture, ray-traced with parallel rays. The planet has radius 1 and the viewer looks down -z.
// Tones run from 0 (black) to 1 (white).

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "gpu/tour/stipple.h"

namespace ks::tour {
namespace {

struct Vector {
  double x, y, z;

  Vector operator+(const Vector& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double dot(const Vector& other) const { return x * other.x + y * other.y + z * other.z; }
  double length() const { return std::sqrt(dot(*this)); }
};

struct Moon {
  double x, y, radius;
};

// Both have length 1.
constexpr Vector kPole{-0.3420, 0.8660, 0.3648};
constexpr Vector kToSun{-0.6200, 0.5000, 0.6046};
constexpr std::array kMoons{Moon{1.62, -0.92, 0.27}, Moon{-1.72, 0.95, 0.16}};

double smoothStep(double from, double to, double value) {
  const double share = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

/// How much light the rings stop, at a distance from the planet's centre.
double ringOpacity(double radius) {
  const auto band = [radius](double inner, double outer) {
    return smoothStep(inner - 0.01, inner + 0.01, radius) * smoothStep(outer + 0.01, outer - 0.01, radius);
  };
  return 0.55 * band(1.24, 1.42) + band(1.45, 1.84) + band(1.95, 2.24);
}

double ringTone(const Vector& point) {
  const double radius = point.length();
  const double along = point.dot(kToSun);
  const double lit = along > 0 ? 1 : smoothStep(0.97, 1.03, std::sqrt(radius * radius - along * along));
  return (0.40 + 0.17 * std::cos(31 * (radius - 1.45))) * lit;
}

/// Dark towards the rim, so that the lit side too has an outline.
double sunlight(const Vector& normal) {
  return smoothStep(-0.15, 0.95, normal.dot(kToSun)) * (0.45 + 0.55 * smoothStep(0, 0.4, normal.z));
}

double planetTone(const Vector& point) {
  const double latitude = point.dot(kPole);
  const double eddies = 0.014 * std::sin(11 * point.x + 9 * latitude) + 0.007 * std::sin(23 * point.x);
  const double clouds = 0.80 + 0.13 * std::sin(24 * (latitude + eddies)) + 0.06 * std::sin(9 * latitude + 1);
  const double toRings = -latitude / kToSun.dot(kPole);
  const double shade = toRings > 0 ? 0.9 * ringOpacity((point + kToSun * toRings).length()) : 0;
  return 0.04 + 0.80 * clouds * sunlight(point) * (1 - shade);
}

/// The near side of a sphere of radius 1.
std::optional<Vector> onSphere(double x, double y) {
  const double depth = 1 - x * x - y * y;
  return depth > 0 ? std::optional(Vector{x, y, std::sqrt(depth)}) : std::nullopt;
}

double toneAt(double x, double y) {
  for (const Moon& moon : kMoons) {
    if (const auto normal = onSphere((x - moon.x) / moon.radius, (y - moon.y) / moon.radius))
      return 0.04 + 0.68 * sunlight(*normal);
  }
  const std::optional<Vector> surface = onSphere(x, y);
  const double behind = surface ? planetTone(*surface) : 0.89;
  const Vector ring{x, y, -(x * kPole.x + y * kPole.y) / kPole.z};
  if (surface && surface->z > ring.z) return behind;
  const double opacity = ringOpacity(ring.length());
  return opacity > 0 ? std::lerp(behind, ringTone(ring), opacity) : behind;
}

}  // namespace

GreyImage samplePicture() {
  constexpr int kWidth = 960;
  constexpr int kHeight = 600;
  constexpr double kPixel = 4.6 / kWidth;
  GreyImage image{kWidth, kHeight, {}};
  image.pixels.reserve(std::size_t{kWidth} * kHeight);
  for (int row = 0; row < kHeight; ++row) {
    for (int column = 0; column < kWidth; ++column) {
      const double x = (column + 0.5 - kWidth / 2.0) * kPixel;
      const double y = (kHeight / 2.0 - row - 0.5) * kPixel;
      // The sky fades to white in the corners.
      const double corner = std::pow(x / 2.3, 4) + std::pow(y / 1.44, 4);
      const double tone = std::lerp(toneAt(x, y), 1.0, smoothStep(0.85, 1.2, corner));
      image.pixels.push_back(static_cast<std::uint8_t>(std::lround(255 * std::clamp(tone, 0.0, 1.0))));
    }
  }
  return image;
}

}  // namespace ks::tour
