#include "gpu/filter/response.h"

#include <array>
#include <bit>
#include <numbers>

#include "gpu/filter/fft.h"
#include "gpu/runtime/context.h"

namespace ks::filter {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr int kReach = 14;  // bins on each side
constexpr int kSteps = 8;   // that a search takes between two bins
using Weights = std::array<double, 2 * std::size_t{kReach}>;

/// A windowed sinc, for the bins from 1 - kReach to kReach around a point `fraction` past bin 0.
Weights weightsAt(double fraction) {
  constexpr double kSharpness = kPi * kReach / 2;
  Weights weights{};
  double sine = std::sin(kPi * std::min(fraction, 1 - fraction)) * (kReach % 2 == 0 ? -1 : 1);
  for (int index = 0; index < 2 * kReach; ++index, sine = -sine) {
    const double distance = fraction + (kReach - 1 - index);
    const double window = std::exp(kSharpness * (std::sqrt(1 - std::pow(distance / kReach, 2)) - 1));
    weights[index] = distance == 0 ? 1 : window * sine / (kPi * distance);
  }
  return weights;
}

const Weights& weightsOfStep(int step) {
  static const auto kTable = [] {
    std::array<Weights, kSteps> table{};
    for (int index = 0; index < kSteps; ++index)
      table[index] = weightsAt(static_cast<double>(index) / kSteps);
    return table;
  }();
  return kTable[step];
}

}  // namespace

Response::Response(std::span<const double> taps, double sampleRate)
    : sampleRate_(sampleRate), lobeHz_(sampleRate / static_cast<double>(taps.size())) {
  Ledger ledger;
  Context context({}, ledger);
  const RealFft fft(context,
                    static_cast<int>(std::bit_ceil(std::max<std::size_t>(256, 2 * taps.size() - 2))));
  const auto spectrum = fft.runCentred(taps);
  bins_.assign(spectrum.begin(), spectrum.end());
  if (std::equal(taps.begin(), taps.end(), taps.rbegin())) {
    for (auto& bin : bins_) bin.imag(0);
    return;
  }
  unwrapped_.reserve(bins_.size());
  double phase = 0;
  for (const auto bin : bins_) {
    phase += std::remainder(std::arg(bin) - phase, 2 * kPi);
    unwrapped_.push_back(static_cast<float>(phase));
  }
}

std::complex<double> Response::interpolate(std::int64_t bin, std::span<const double> weights) const {
  const std::int64_t last = std::ssize(bins_) - 1;
  std::complex<double> sum;
  for (std::int64_t from = bin + 1 - kReach; const double weight : weights) {
    const bool mirrored = from < 0 || from > last;
    sum += weight * (mirrored ? std::conj(bins_[from < 0 ? -from : 2 * last - from]) : bins_[from]);
    ++from;
  }
  return sum;
}

std::complex<double> Response::at(double hertz) const {
  const double position = std::clamp(hertz, 0.0, sampleRate_ / 2) / binHz();
  const double bin = std::floor(position);
  return interpolate(static_cast<std::int64_t>(bin), weightsAt(position - bin));
}

double Response::phase(double hertz) const {
  const std::complex<double> gain = at(hertz);
  if (unwrapped_.empty()) return gain.real() < 0 ? kPi : 0;
  const double nearby = unwrapped_[std::llround(std::clamp(hertz, 0.0, sampleRate_ / 2) / binHz())];
  return nearby + std::remainder(std::arg(gain) - nearby, 2 * kPi);
}

double Response::groupDelay(double hertz) const {
  if (unwrapped_.empty()) return 0;
  const double step = binHz() / 128;
  const double low = std::clamp(hertz - step / 2, 0.0, sampleRate_ / 2 - step);
  // Modulo π, since the sign of the gain flips at a zero without any delay.
  const double turn = std::remainder(std::arg(at(low + step) * std::conj(at(low))), kPi);
  return -turn / (2 * kPi * step / sampleRate_);
}

Response::Extremes Response::between(double lowHz, double highHz) const {
  lowHz = std::clamp(lowHz, 0.0, sampleRate_ / 2);
  highHz = std::clamp(highHz, lowHz, sampleRate_ / 2);
  struct Candidate {
    double bin;
    double power;
  };
  const double low = lowHz / binHz();
  const double high = highHz / binHz();
  Candidate least{low, std::norm(at(lowHz))};
  Candidate most = least;
  const auto consider = [&](double bin, std::complex<double> gain) {
    const double power = gain.real() * gain.real() + gain.imag() * gain.imag();
    if (power < least.power) least = {bin, power};
    if (power > most.power) most = {bin, power};
  };
  const auto searchFinely = [&](double from, double to) {
    const auto last = static_cast<std::int64_t>(std::min(to, high) * kSteps);
    for (auto step = static_cast<std::int64_t>(std::ceil(std::max(from, low) * kSteps)); step <= last; ++step)
      consider(static_cast<double>(step) / kSteps, interpolate(step / kSteps, weightsOfStep(step % kSteps)));
  };

  consider(high, at(highHz));
  if (high - low <= 8) {
    searchFinely(low, high);
  } else {
    for (auto bin = static_cast<std::int64_t>(std::ceil(low)); bin <= static_cast<std::int64_t>(high); ++bin)
      consider(static_cast<double>(bin), bins_[bin]);
    for (const double bin : {least.bin, most.bin}) searchFinely(bin - 1, bin + 1);
  }
  return {{least.bin * binHz(), powerToDb(least.power)}, {most.bin * binHz(), powerToDb(most.power)}};
}

Curve Response::curve(std::vector<double> hertz) const {
  std::vector<double> gains(hertz.size());
  for (std::size_t point = 0; point < hertz.size(); ++point) {
    const double low = (hertz[point] + hertz[point == 0 ? 0 : point - 1]) / 2;
    const double high = (hertz[point] + hertz[std::min(point + 1, hertz.size() - 1)]) / 2;
    gains[point] = high - low < lobeHz_ / 4 ? decibels(hertz[point]) : between(low, high).highest.decibels;
  }
  return {std::move(hertz), std::move(gains)};
}

std::vector<double> logarithmicSteps(double lowHz, double highHz, int count) {
  std::vector<double> hertz(count, highHz);
  for (int step = 0; step + 1 < count; ++step)
    hertz[step] = lowHz * std::pow(highHz / lowHz, step / (count - 1.0));
  return hertz;
}

}  // namespace ks::filter
