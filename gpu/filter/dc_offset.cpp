// Any stretch of sound has a mean, if only from the part of a low wave at its ends. So the mean is taken
// under a Hann window, in several segments, and counts as an offset only if they agree on it.
#include "gpu/filter/dc_offset.h"

#include "gpu/filter/spectrum.h"
#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

struct Segments {
  std::vector<double> means;
  std::vector<double> variances;

  void add(std::span<const float> samples, std::span<const double> window) {
    double weights = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t frame = 0; frame < samples.size(); ++frame) {
      weights += window[frame];
      sum += window[frame] * samples[frame];
      squares += window[frame] * samples[frame] * samples[frame];
    }
    means.push_back(sum / weights);
    variances.push_back(squares / weights - means.back() * means.back());
  }

  /// `leastShare` is of the sound's own power.
  float offset(double leastShare) const {
    const double centre = median(means);
    std::vector<double> deviations = means;
    for (double& deviation : deviations) deviation = std::abs(deviation - centre);
    const bool steady = std::abs(centre) > 4 * median(deviations);
    return steady && centre * centre > leastShare * median(variances) ? static_cast<float>(centre) : 0;
  }
};

}  // namespace

std::vector<float> findOffsets(const Signal& signal, Range range, const std::stop_token& stop) {
  constexpr std::int64_t kFewestSegments = 4;
  constexpr std::int64_t kMostSegments = 16;
  const std::int64_t usualLength = std::max(1, signal.sampleRate / 4);
  const std::int64_t margin = std::max<std::int64_t>(0, kFewestSegments * usualLength - range.count) / 2;
  range = Range{range.first - margin, range.count + 2 * margin}.overlap(signal.held());
  const std::int64_t count = std::clamp(range.count / usualLength, kFewestSegments, kMostSegments);
  const std::int64_t length = std::min(usualLength, range.count / count);
  if (length < 2) return {};

  const std::vector<double> window = hannWindow(length);
  std::vector<Segments> channels(signal.channelCount());
  SignalReader reader(signal);
  for (std::int64_t index = 0; index < count; ++index) {
    throwIfStopped(stop);
    const Signal segment = reader.cut({range.first + (range.count - length) * index / (count - 1), length});
    for (std::size_t channel = 0; channel < channels.size(); ++channel)
      channels[channel].add(segment.channels[channel], window);
  }

  // An offset 30 dB below the sound adds 0.004 dB. Segments under 50 ms let deep tones through.
  const double leastShare = 20 * length >= signal.sampleRate ? 1e-3 : 1;
  std::vector<float> offsets(channels.size());
  std::ranges::transform(channels, offsets.begin(),
                         [=](const Segments& each) { return each.offset(leastShare); });
  return std::ranges::count(offsets, 0.0F) == std::ssize(offsets) ? std::vector<float>() : offsets;
}

}  // namespace ks::filter
