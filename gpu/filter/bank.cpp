#include "gpu/filter/bank.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

constexpr double kFirstEdgeHz = 20;
constexpr double kDesignRate = 48000;
constexpr std::array kClassicHalves{29000, 25000, 12500, 6250, 3125, 1600, 1600, 1600, 1600, 1600};

Band idealBandPass(double lowHz, double highHz, int half, int sampleRate) {
  constexpr double kPi = std::numbers::pi;
  const double low = 2 * kPi * lowHz / sampleRate;
  const double high = 2 * kPi * highHz / sampleRate;
  Band band{lowHz, std::sqrt(lowHz * highHz), highHz, std::vector<double>(2 * half + 1)};
  band.taps[half] = (high - low) / kPi;
  for (int n = 1; n <= half; ++n) {
    band.taps[half - n] = band.taps[half + n] = (std::sin(high * n) - std::sin(low * n)) / (kPi * n);
  }
  return band;
}

}  // namespace

int Bank::longestHalf() const {
  int longest = 0;
  for (const Band& band : bands) longest = std::max(longest, band.half());
  return longest;
}

double Bank::totalTaps() const {
  double total = 0;
  for (const Band& band : bands) total += static_cast<double>(band.taps.size());
  return total;
}

std::string nominalHertz(double hertz) {
  constexpr std::array kPreferred{1.0, 1.25, 1.6, 2.0, 2.5, 3.15, 4.0, 5.0, 6.3, 8.0};
  if (!(hertz >= 1)) return fmt::format("{:.2g}", hertz);
  const double tenths = 10 * std::log10(hertz);
  const auto step = static_cast<int>(std::lround(tenths));
  if (std::abs(tenths - step) < 1e-6) hertz = kPreferred[step % 10] * std::pow(10, step / 10);
  return hertz < 999.5 ? fmt::format("{:.3g}", hertz) : fmt::format("{:.3g}k", hertz / 1000);
}

std::string bandLabel(const Band& band) {
  return band.label.empty() ? nominalHertz(band.centreHz) : band.label;
}

Bank designClassicBank(int sampleRate) {
  Bank bank{.name = "classic", .sampleRate = sampleRate};
  const double nyquist = sampleRate / 2.0;
  double low = kFirstEdgeHz;
  for (const int half : kClassicHalves) {
    if (low >= nyquist) break;
    const auto scaled = static_cast<int>(std::lround(half * (sampleRate / kDesignRate)));
    bank.bands.push_back(idealBandPass(low, std::min(2 * low, nyquist), scaled, sampleRate));
    if (2 * low > nyquist) {
      bank.notes.push_back(
          fmt::format("The band from {} Hz is cut at the Nyquist frequency, {} Hz.", low, nyquist));
    }
    low *= 2;
  }
  if (bank.bands.empty()) {
    throw Error(fmt::format("at {} samples a second, every band is above the Nyquist frequency", sampleRate));
  }
  if (bank.bands.size() < kClassicHalves.size()) {
    bank.notes.push_back(fmt::format(
        "Bands from {} Hz up are left out: they are above the Nyquist frequency, {} Hz.", low, nyquist));
  }
  return bank;
}

}  // namespace ks::filter
