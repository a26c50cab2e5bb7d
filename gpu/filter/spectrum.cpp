#include "gpu/filter/spectrum.h"

#include <bit>
#include <numbers>
#include <numeric>

#include "gpu/filter/fft.h"
#include "gpu/runtime/portable.h"

namespace ks::filter {
namespace {

constexpr double kLowestHz = 10;

/// Adds the power in each bin of one Hann-windowed segment; the bins sum to its mean square.
void addSegment(const RealFft& fft, std::span<const float> segment, std::span<const double> window,
                std::span<double> power) {
  const std::span<double> input = fft.input();
  std::fill(std::transform(segment.begin(), segment.end(), window.begin(), input.begin(), std::multiplies()),
            input.end(), 0.0);
  const double windowEnergy = std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
  const double scale = 2 / (windowEnergy * static_cast<double>(input.size()));
  const auto spectrum = fft.run();
  for (std::size_t bin = 0; bin < power.size(); ++bin) power[bin] += scale * std::norm(spectrum[bin]);
}

//! @card "input spectrum" cpu double aside
//! Averages the power spectra of windowed segments of the input (Welch's method), in double precision on one
//! thread.
std::vector<double> welchPower(Context& context, const Signal& signal, Range range, int size) {
  constexpr std::int64_t kMostTransforms = 512;
  constexpr std::int64_t kFewestSegments = 16;
  const int channels = signal.channelCount();
  const std::int64_t length = std::min<std::int64_t>(size, range.count);
  const std::int64_t slack = range.count - length;
  const std::int64_t segments =
      std::min(1 + divideUp(3 * slack, length), std::max(kFewestSegments, kMostTransforms / channels));
  const std::vector<double> window = hannWindow(length);
  const RealFft fft(context, size);
  SignalReader reader(signal);
  std::vector<float> rows(length * channels);
  std::vector<double> power(size / 2 + 1);
  std::int64_t readUpTo = range.first;
  for (std::int64_t segment = 0; segment < segments; ++segment) {
    context.checkStop();
    // What overlaps the last segment is kept, so that a stream is only ever read forwards.
    const std::int64_t first = range.first + (segments == 1 ? 0 : slack * segment / (segments - 1));
    const std::int64_t kept = std::max<std::int64_t>(0, readUpTo - first);
    std::shift_left(rows.begin(), rows.end(), length - kept);
    reader.read({first + kept, length - kept}, rows.data() + kept, length);
    readUpTo = first + length;
    for (int channel = 0; channel < channels; ++channel)
      addSegment(fft, std::span(rows).subspan(channel * length, length), window, power);
  }
  for (double& bin : power) bin /= static_cast<double>(segments * channels);
  power.front() /= 2;  // these two have no mirror image
  power.back() /= 2;
  return power;
}

/// The power from `low` to `high`, in bins. Bin k covers k - ½ to k + ½.
double powerBetween(std::span<const double> power, double low, double high) {
  double sum = 0;
  const auto last = std::min<std::int64_t>(std::ssize(power) - 1, std::llround(high));
  for (std::int64_t bin = std::llround(low); bin <= last; ++bin) {
    const auto centre = static_cast<double>(bin);
    sum += power[bin] * (std::min(high, centre + 0.5) - std::max(low, centre - 0.5));
  }
  return sum;
}

}  // namespace

std::vector<double> hannWindow(std::int64_t length) {
  std::vector<double> window(length);
  for (std::int64_t frame = 0; frame < length; ++frame) {
    window[frame] = std::pow(
        std::sin(std::numbers::pi * (static_cast<double>(frame) + 0.5) / static_cast<double>(length)), 2);
  }
  return window;
}

PowerSpectrum welchSpectrum(Context& context, const Signal& signal, Range range) {
  range = range.overlap({0, signal.frames()});
  if (range.count == 0) throw Error("there is no audio");
  const auto size = static_cast<int>(std::bit_ceil(std::max(256U, signal.sampleRate / 3U)));
  PowerSpectrum spectrum{static_cast<double>(signal.sampleRate) / size};
  context.stage({"input spectrum"}, [&] { spectrum.power = welchPower(context, signal, range, size); });
  return spectrum;
}

std::vector<double> powerGains(Context& context, const Band& filter, std::size_t bins) {
  // A long filter has detail within a bin, so it is transformed more finely and then averaged.
  const std::size_t coarse = 2 * (bins - 1);
  const std::size_t fine = std::bit_ceil((filter.taps.size() + coarse - 1) / coarse);
  const RealFft fft(context, static_cast<int>(coarse * fine));
  const auto response = fft.runCentred(filter.taps);
  std::vector<double> gains(bins);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const std::size_t first = bin == 0 ? 0 : bin * fine - fine / 2;
    const std::size_t end = std::min(response.size(), bin * fine + (fine + 1) / 2);
    for (const auto gain : response.subspan(first, end - first)) gains[bin] += std::norm(gain);
    gains[bin] /= static_cast<double>(end - first);
  }
  return gains;
}

Curve smoothSpectrum(const PowerSpectrum& spectrum, std::span<const double> gains) {
  constexpr double kPointsPerOctave = 48;
  if (spectrum.power.size() < 2) return {};
  std::vector<double> power = spectrum.power;
  for (std::size_t bin = 0; bin < std::min(power.size(), gains.size()); ++bin) power[bin] *= gains[bin];

  const double reach = std::exp2(1.0 / 12);
  const double nyquistHz = spectrum.binHz * static_cast<double>(power.size() - 1);
  const auto points = static_cast<int>(std::floor(kPointsPerOctave * std::log2(nyquistHz / kLowestHz)));
  Curve curve;
  for (int point = 0; point <= points; ++point) {
    const double hertz = kLowestHz * std::exp2(point / kPointsPerOctave);
    const double bin = hertz / spectrum.binHz;
    curve.hertz.push_back(hertz);
    curve.decibels.push_back(powerToDb(powerBetween(power, bin / reach, bin * reach)));
  }
  return curve;
}

}  // namespace ks::filter
