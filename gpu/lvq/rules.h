#pragma once

#include <cmath>
#include <cstdint>

#include "gpu/lvq/recipe.h"
#include "gpu/runtime/portable.h"

// The arithmetic of learning, shared by every engine. All distances are squared.

namespace ks::lvq {

/// GLVQ's μ: −1 on a prototype of the sample's own class, 0 on a border, 1 on a prototype of another.
template <class Real>
KS_PORTABLE Real relativeDistance(Real own, Real other) {
  if (std::isinf(own) || std::isinf(other)) return own < other ? -1 : 1;
  return own + other > 0 ? (own - other) / (own + other) : 0;
}

template <class Real>
KS_PORTABLE Real cost(Real own, Real other, Real steepness) {
  return 1 / (1 + std::exp(-steepness * relativeDistance(own, other)));
}

/// The derivatives of one sample's cost by its two distances.
template <class Real>
struct Slopes {
  Real own = 0;
  Real other = 0;
};

template <class Real>
KS_PORTABLE Slopes<Real> slopes(Real own, Real other, Real steepness) {
  // Scaled data has a spread near 1, so below this the sample and both prototypes are one point.
  constexpr auto kLeastSum = static_cast<Real>(1e-12);
  constexpr Real kFlatFrom = 40;  // beyond it the slope would soon be a denormal, and those are slow
  const Real sum = own + other;
  const Real exponent = steepness * std::abs(relativeDistance(own, other));
  if (!(sum > kLeastSum && exponent < kFlatFrom) || std::isinf(sum)) return {};
  const Real tail = std::exp(-exponent);
  const Real slope = 2 * steepness * tail / ((1 + tail) * (1 + tail) * sum);
  return {slope * (other / sum), -slope * (own / sum)};
}

/// One step of Adam. A whole row, be it a prototype or a row of the projection, shares one second moment:
/// with one for each pixel, rare pixels move as fast as common ones and the pictures turn blotchy.
struct AdamStep {
  static constexpr double kFirstDecay = 0.9;
  static constexpr double kSecondDecay = 0.99;

  double size = 0;         ///< with the first moment's bias taken out
  double secondScale = 1;  ///< takes out the second's

  template <class Real>
  KS_PORTABLE static Real first(Real moment, Real gradient) {
    const Real next = static_cast<Real>(kFirstDecay) * moment + static_cast<Real>(1 - kFirstDecay) * gradient;
    return std::abs(next) > static_cast<Real>(1e-18) ? next : 0;
  }

  /// Updates a row's second moment, and returns what its first moments are multiplied by to give its move.
  template <class Real>
  KS_PORTABLE Real gain(Real& second, Real meanSquare) const {
    second = static_cast<Real>(kSecondDecay) * second + static_cast<Real>(1 - kSecondDecay) * meanSquare;
    const Real typical = std::sqrt(second * static_cast<Real>(secondScale));
    return -static_cast<Real>(size) / (typical + static_cast<Real>(1e-8));
  }
};

struct Steps {
  AdamStep prototypes;
  AdamStep projection;
};

/// For the batch that comes after `seen` samples. The sizes fall to zero along a half cosine.
Steps stepsAt(const Plan& plan, std::int64_t seen, double spread, int features);

/// A near prototype, as the online rules see it.
template <class Real>
struct Neighbour {
  Real distance = 0;
  bool right = false;  ///< it has the sample's class
};

/// The shares of the way to the sample that its nearest and second nearest prototypes move. Negative is away.
template <class Real>
struct Moves {
  Real first = 0;
  Real second = 0;
};

/// Kohonen's rules.
template <class Real>
struct OnlineRule {
  Algorithm algorithm;
  Real startRate;
  Real epsilon;
  Real leastRatio;  ///< of the two distances, inside the window
  std::int64_t samples;

  explicit OnlineRule(const Plan& plan)
      : algorithm(plan.recipe.algorithm),
        startRate(static_cast<Real>(plan.rate)),
        epsilon(static_cast<Real>(plan.epsilon)),
        leastRatio(static_cast<Real>(std::pow((1 - plan.window) / (1 + plan.window), 2))),
        samples(std::int64_t{plan.epochs} * plan.trainRows) {}

  KS_PORTABLE bool needsSecond() const {
    return algorithm == Algorithm::Lvq21 || algorithm == Algorithm::Lvq3;
  }

  /// Falls to zero in a straight line.
  KS_PORTABLE Real rateAt(std::int64_t seen) const {
    return startRate * (static_cast<Real>(samples - seen) / static_cast<Real>(samples));
  }

  /// OLVQ1 uses and updates `firstRate`, the nearest prototype's own, in place of `rate`.
  KS_PORTABLE Moves<Real> moves(Neighbour<Real> first, Neighbour<Real> second, Real rate,
                                Real& firstRate) const {
    const Real sign = first.right ? 1 : -1;
    if (algorithm == Algorithm::Lvq1) return {sign * rate, 0};
    if (algorithm == Algorithm::Olvq1) {
      const Real move = sign * firstRate;
      firstRate = firstRate < startRate * (1 + move) ? firstRate / (1 + move) : startRate;
      return {move, 0};
    }
    if (first.right != second.right && first.distance > leastRatio * second.distance) {
      return {sign * rate, -sign * rate};
    }
    if (algorithm == Algorithm::Lvq3 && first.right && second.right) return {epsilon * rate, epsilon * rate};
    return {};
  }
};

/// The distance from a point y to a prototype w that has moved `share` of the way to a sample x. By Stewart's
/// theorem, the three distances before the move are enough.
template <class Real>
KS_PORTABLE Real distanceAfterMove(Real wToY, Real wToX, Real xToY, Real share) {
  const Real distance = wToY + share * ((xToY - wToY) - (1 - share) * wToX);
  return distance > 0 ? distance : 0;
}

}  // namespace ks::lvq
