#include "gpu/filter/low_pass.h"

#include <array>
#include <cmath>
#include <complex>
#include <map>
#include <numbers>

#include "gpu/runtime/error.h"
#include "gpu/runtime/parallel.h"

namespace ks::filter {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr int kBlock = 512;
using Block = std::array<double, kBlock>;

/// A window as a function of x, which is 0 in its middle and 1 at its end.
class WindowShape {
 public:
  WindowShape(Window window, double beta) : kaiser_(window == Window::Kaiser) {
    switch (window) {
      case Window::Kaiser:
        expandBessel(beta);
        break;
      case Window::Hann:
        terms_ = {0.5, 0.5};
        break;
      case Window::Hamming:
        terms_ = {0.54, 0.46};
        break;
      case Window::Blackman:
        terms_ = {0.42, 0.5, 0.08};
        break;
      case Window::BlackmanHarris:
        terms_ = {0.35875, 0.48829, 0.14128, 0.01168};
        break;
      case Window::Rectangular:
        terms_ = {1};
        break;
    }
  }

  /// At x = first + index · step. Whole blocks keep the loops vectorised.
  Block sample(double first, double step) const {
    Block at;
    Block sum{};
    for (int index = 0; index < kBlock; ++index) at[index] = std::min(1.0, first + index * step);
    if (kaiser_) {
      for (double& x : at) x = 1 - x * x;
      for (const double coefficient : terms_) {
        for (int index = 0; index < kBlock; ++index) sum[index] = sum[index] * at[index] + coefficient;
      }
      return sum;
    }
    sum.fill(terms_.front());
    for (int harmonic = 1; harmonic < std::ssize(terms_); ++harmonic) {
      for (int index = 0; index < kBlock; ++index)
        sum[index] += terms_[harmonic] * std::cos(kPi * harmonic * at[index]);
    }
    return sum;
  }

 private:
  /// I₀(β·√u) / I₀(β) as a polynomial in u, with the highest power first.
  void expandBessel(double beta) {
    double total = 0;
    for (double term = 1; term > 1e-18 * total;) {
      terms_.push_back(term);
      total += term;
      term *= std::pow(beta / 2 / static_cast<double>(terms_.size()), 2);
    }
    for (double& term : terms_) term /= total;
    std::ranges::reverse(terms_);
  }

  bool kaiser_;
  std::vector<double> terms_;  ///< of the polynomial, or of a sum of cosines
};

/// One low-pass on its way into one band.
struct Use {
  double cutOff;
  double sign;
  Band* band;
  std::vector<std::complex<double>> turns;  ///< of the sine, across a block
};

/// Adds each low-pass to the later half of its band. They all have this window, which is worked out once.
void addLowPasses(const Taper& taper, std::vector<Use>& uses, const std::stop_token& stop) {
  const WindowShape shape(taper.window, taper.beta);
  for (Use& use : uses) {
    for (int index = 0; index < std::min(kBlock, taper.half); ++index)
      use.turns.push_back(std::polar(1.0, 2 * kPi * use.cutOff * index));
  }
  parallelFor((taper.half + kBlock - 1) / kBlock, [&](std::int64_t block, int) {
    throwIfStopped(stop);
    const int first = 1 + static_cast<int>(block) * kBlock;
    const int count = std::min(kBlock, taper.half + 1 - first);
    Block weights = shape.sample(static_cast<double>(first) / taper.half, 1.0 / taper.half);
    for (int index = 0; index < kBlock; ++index) weights[index] /= kPi * (first + index);
    for (const Use& use : uses) {
      const std::complex<double> start = use.sign * std::polar(1.0, 2 * kPi * use.cutOff * first);
      double* taps = &use.band->taps[use.band->half() + first];
      for (int index = 0; index < count; ++index) {
        const std::complex<double> turn = use.turns[index];
        taps[index] += weights[index] * (start.imag() * turn.real() + start.real() * turn.imag());
      }
    }
  });
  uses.clear();
}

}  // namespace

double kaiserBeta(double attenuationDb) {
  if (attenuationDb > 50) return 0.1102 * (attenuationDb - 8.7);
  const double excess = std::max(0.0, attenuationDb - 21);
  return 0.5842 * std::pow(excess, 0.4) + 0.07886 * excess;
}

double halfPowerOffset(Window window, double beta) {
  // At d inside the cut-off, the gain is ½ plus the integral of w(x)·sin(2πdx) / πx over x from 0 to 1.
  constexpr int kStride = 16;
  const Block weights = WindowShape(window, beta).sample(0.5 / kBlock, 1.0 / kBlock);
  double offset = 0.1;
  for (int round = 0; round < 4; ++round) {
    double gain = 0.5;
    double slope = 0;
    for (int index = kStride / 2; index < kBlock; index += kStride) {
      const double x = (index + 0.5) / kBlock;
      const double weight = weights[index] * kStride / kBlock;
      gain += weight * std::sin(2 * kPi * offset * x) / (kPi * x);
      slope += weight * 2 * std::cos(2 * kPi * offset * x);
    }
    offset += (std::sqrt(0.5) - gain) / slope;
  }
  return std::round(100 * offset) / 100;
}

std::vector<Band> realise(std::span<const BandPlan> plans, const std::stop_token& stop) {
  std::vector<Band> bands(plans.size());
  parallelFor(std::ssize(plans), [&](std::int64_t index, int) {
    throwIfStopped(stop);
    const BandPlan& plan = plans[index];
    bands[index] = {plan.lowHz, plan.centreHz, plan.highHz, std::vector<double>(2 * plan.half() + 1),
                    plan.label};
    bands[index].taps[plan.half()] = 2 * (plan.upper.cutOff - plan.lower.cutOff);
  });

  std::map<Taper, std::vector<Use>> byTaper;
  for (std::size_t index = 0; index < plans.size(); ++index) {
    for (const auto& [pass, sign] :
         {std::pair(plans[index].lower, -1.0), std::pair(plans[index].upper, 1.0)}) {
      if (pass.cutOff > 0 && pass.cutOff < 0.5)
        byTaper[pass.taper].push_back({pass.cutOff, sign, &bands[index]});
    }
  }
  for (auto& [taper, uses] : byTaper) addLowPasses(taper, uses, stop);

  parallelFor(std::ssize(bands), [&](std::int64_t index, int) {
    std::vector<double>& taps = bands[index].taps;
    std::copy_n(taps.rbegin(), bands[index].half(), taps.begin());
  });
  return bands;
}

}  // namespace ks::filter
