#include "gpu/filter/spectrum.h"

#include <bit>
#include <numbers>
#include <numeric>

#include "gpu/filter/fftw.h"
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

std::vector<double> welchPower(Context& context, const Signal& signal, int size) {
  constexpr std::int64_t kMostSegments = 256;
  const std::int64_t length = std::min<std::int64_t>(size, signal.frames());
  std::vector<double> window(length);
  for (std::int64_t frame = 0; frame < length; ++frame) {
    window[frame] = std::pow(
        std::sin(std::numbers::pi * (static_cast<double>(frame) + 0.5) / static_cast<double>(length)), 2);
  }

  const std::int64_t slack = signal.frames() - length;
  const std::int64_t segments =
      std::min(1 + divideUp(3 * slack, length), kMostSegments / signal.channelCount());
  const RealFft fft(context, size);
  std::vector<double> power(size / 2 + 1);
  for (const std::span<const float> channel : signal.channels) {
    for (std::int64_t segment = 0; segment < segments; ++segment) {
      context.checkStop();
      const std::int64_t first = segments == 1 ? slack / 2 : slack * segment / (segments - 1);
      addSegment(fft, channel.subspan(first, length), window, power);
    }
  }
  for (double& bin : power) bin /= static_cast<double>(segments * signal.channelCount());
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

Curve inputSpectrum(Context& context, const Signal& signal) {
  constexpr double kPointsPerOctave = 48;
  const auto size = static_cast<int>(std::bit_ceil(std::max(256U, signal.sampleRate / 3U)));
  Curve curve;
  context.stage({"input spectrum"}, [&] {
    const std::vector<double> power = welchPower(context, signal, size);
    const double reach = std::exp2(1.0 / 12);
    const auto points = static_cast<int>(kPointsPerOctave * std::log2(signal.sampleRate / 2.0 / kLowestHz));
    for (int point = 0; point <= points; ++point) {
      const double hertz = kLowestHz * std::exp2(point / kPointsPerOctave);
      const double bin = hertz * size / signal.sampleRate;
      curve.hertz.push_back(hertz);
      curve.decibels.push_back(powerToDb(powerBetween(power, bin / reach, bin * reach)));
    }
  });
  return curve;
}

std::vector<Curve> bandResponses(Context& context, const Bank& bank) {
  constexpr int kBinsPerCell = 140;  // a cell is a 140th of its frequency wide: 100 points an octave
  const auto size = static_cast<int>(std::bit_ceil(8U * bank.longestHalf()));
  const double binHz = static_cast<double>(bank.sampleRate) / size;
  const RealFft fft(context, size);
  std::vector<Curve> curves(bank.size());
  for (int band = 0; band < bank.size(); ++band) {
    context.stage({"frequency responses", 16.0 * size, 2.5 * size * std::log2(size)}, [&] {
      const auto spectrum = fft.runCentred(bank.bands[band].taps);
      for (auto first = static_cast<std::size_t>(kLowestHz / binHz); first < spectrum.size();) {
        const std::size_t count = std::min(1 + first / kBinsPerCell, spectrum.size() - first);
        double peak = 0;
        for (const auto gain : spectrum.subspan(first, count)) peak = std::max(peak, std::norm(gain));
        curves[band].hertz.push_back(binHz * (static_cast<double>(2 * first + count - 1) / 2));
        curves[band].decibels.push_back(powerToDb(peak));
        first += count;
      }
    });
  }
  return curves;
}

}  // namespace ks::filter
