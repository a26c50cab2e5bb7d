#include "gpu/filter/bank_spec.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace ks::filter {

std::span<const WindowInfo> windows() {
  static constexpr std::array<WindowInfo, 6> kWindows{{
      {Window::Kaiser, "kaiser", "Kaiser", 0},
      {Window::Hann, "hann", "Hann", 3.1},
      {Window::Hamming, "hamming", "Hamming", 3.3},
      {Window::Blackman, "blackman", "Blackman", 5.5},
      {Window::BlackmanHarris, "blackman-harris", "Blackman–Harris", 7.8},
      {Window::Rectangular, "rectangular", "Rectangular", 0.9},
  }};
  return kWindows;
}

std::string BandSpec::fault() const {
  const auto within = [](double hertz) { return hertz >= kLowestEdgeHz && hertz <= kHighestEdgeHz; };
  if ((lowHz != 0 && !within(lowHz)) || (highHz != INFINITY && !within(highHz)))
    return fmt::format("edges must lie between {} and {} Hz", kLowestEdgeHz, kHighestEdgeHz);
  if (lowHz >= highHz)
    return fmt::format("the lower edge, {:g} Hz, must be below the upper one, {:g} Hz", lowHz, highHz);
  if (std::isnan(attenuationDb) || attenuationDb < kLeastAttenuationDb || attenuationDb > kMostAttenuationDb)
    return fmt::format("the attenuation must be from {} to {} dB", kLeastAttenuationDb, kMostAttenuationDb);
  if (taps != 0 && (taps < 3 || taps > kMaxTaps || taps % 2 == 0))
    return fmt::format("the length must be an odd number of taps, from 3 to {}", kMaxTaps);
  return {};
}

std::string BankSpec::name() const {
  if (kind == Kind::Classic) return "classic";
  if (kind != Kind::Fractional) return title.empty() ? "custom" : title;
  if (fraction == 1) return "octave";
  return fraction == 3 ? "third-octave" : fmt::format("1/{}-octave", fraction);
}

}  // namespace ks::filter
