#pragma once

#include <QColor>
#include <QList>
#include <algorithm>
#include <array>
#include <cmath>

// How far apart colours look, in the units of CIELAB: 2 is just noticeable, and black to white is 100.

namespace ks::test {

using Triple = std::array<double, 3>;
using Mixing = std::array<Triple, 3>;

/// Normal sight, then full protanopia, deuteranopia and tritanopia as Machado, Oliveira and Fernandes model
/// them.
inline constexpr std::array<Mixing, 4> kEyes{
    {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
     {{{0.1523, 1.0526, -0.2049}, {0.1145, 0.7863, 0.0992}, {-0.0039, -0.0481, 1.0520}}},
     {{{0.3673, 0.8606, -0.2280}, {0.2801, 0.6725, 0.0474}, {-0.0118, 0.0429, 0.9689}}},
     {{{1.2555, -0.0767, -0.1788}, {-0.0784, 0.9308, 0.1476}, {0.0047, 0.6914, 0.3039}}}}};

inline Triple mixed(const Mixing& rows, const Triple& parts) {
  Triple result{};
  std::ranges::transform(rows, result.begin(), [&](const Triple& row) {
    return std::clamp(row[0] * parts[0] + row[1] * parts[1] + row[2] * parts[2], 0.0, 1.0);
  });
  return result;
}

/// As shares of white's.
inline Triple xyzOf(const QColor& colour, const Mixing& eye = kEyes[0]) {
  constexpr Mixing kToXyz{{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}};
  const auto linear = [](double part) {
    return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
  };
  return mixed(kToXyz, mixed(eye, {linear(colour.redF()), linear(colour.greenF()), linear(colour.blueF())}));
}

inline Triple labOf(const QColor& colour, const Mixing& eye) {
  const auto felt = [](double share) {
    return share > 0.008856 ? std::cbrt(share) : 7.787 * share + 16.0 / 116;
  };
  const auto [x, y, z] = xyzOf(colour, eye);
  return {116 * felt(y) - 16, 500 * (felt(x) - felt(y)), 200 * (felt(y) - felt(z))};
}

inline double lightness(const QColor& colour) {
  return labOf(colour, kEyes[0])[0];
}

/// WCAG's ratio.
inline double contrast(const QColor& one, const QColor& other) {
  const double ratio = (xyzOf(one)[1] + 0.05) / (xyzOf(other)[1] + 0.05);
  return std::max(ratio, 1 / ratio);
}

/// Between any two of them, to any eye.
inline double leastDifference(const QList<QColor>& colours) {
  double least = INFINITY;
  for (const Mixing& eye : kEyes) {
    for (qsizetype one = 0; one < colours.size(); ++one) {
      for (qsizetype other = 0; other < one; ++other) {
        const Triple first = labOf(colours[one], eye);
        const Triple second = labOf(colours[other], eye);
        least = std::min(least, std::hypot(first[0] - second[0], first[1] - second[1], first[2] - second[2]));
      }
    }
  }
  return least;
}

inline double leastLightnessStep(const QList<QColor>& colours) {
  double least = INFINITY;
  for (qsizetype one = 0; one < colours.size(); ++one)
    for (qsizetype other = 0; other < one; ++other)
      least = std::min(least, std::abs(lightness(colours[one]) - lightness(colours[other])));
  return least;
}

}  // namespace ks::test
