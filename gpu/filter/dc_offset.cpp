// Any stretch of sound has a mean, if only from the part of a low wave at its ends. So the mean is taken
// under a Hann window, in several segments, and counts as an offset only if they agree on it, or if it
// outweighs the sound.
#include "gpu/filter/dc_offset.h"

#include <numeric>

#include "gpu/filter/spectrum.h"
#include "gpu/runtime/error.h"

namespace ks::filter {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

constexpr std::int64_t kShortestSilence = 64;  ///< zeros in a row; sound with an offset has a few

/// Visits the frames that are not digital silence.
void forEachSounding(std::span<const float> samples, const auto& visit) {
  for (auto first = samples.begin(); first != samples.end();) {
    const bool zero = *first == 0;
    const auto last =
        std::find_if(first, samples.end(), [zero](float sample) { return (sample == 0) != zero; });
    if (zero && last - first >= kShortestSilence) first = last;
    for (; first != last; ++first) visit(static_cast<std::size_t>(first - samples.begin()));
  }
}

struct Segments {
  std::vector<double> means;
  std::vector<double> variances;

  void add(std::span<const float> samples, std::span<const double> window) {
    double weights = 0;
    double sum = 0;
    double squares = 0;
    forEachSounding(samples, [&](std::size_t frame) {
      weights += window[frame];
      sum += window[frame] * samples[frame];
      squares += window[frame] * samples[frame] * samples[frame];
    });
    if (4 * weights < static_cast<double>(samples.size())) return;  // half of it is silence
    means.push_back(sum / weights);
    variances.push_back(squares / weights - means.back() * means.back());
  }

  /// Segments that are `brief` let deep tones through.
  Offset offset(bool brief) const {
    if (means.empty()) return {};
    const double centre = median(means);
    std::vector<double> deviations = means;
    for (double& deviation : deviations) deviation = std::abs(deviation - centre);
    // An offset 30 dB below the sound adds 0.004 dB.
    const double sound = median(variances);
    const bool steady =
        std::abs(centre) > 4 * median(deviations) && centre * centre > (brief ? 1 : 1e-3) * sound;
    const double constant = steady ? centre : 0;
    for (std::size_t index = 0; index < means.size() && !brief; ++index) {
      if (std::pow(means[index] - constant, 2) > 4 * std::max({variances[index], sound, 1e-10}))
        return {static_cast<float>(std::ranges::max(means, {}, [](double mean) { return std::abs(mean); })),
                true};
    }
    return {static_cast<float>(constant)};
  }
};

/// Over `reach` values on both sides, as far as there are any.
std::vector<double> movingAverage(std::vector<double> values, std::int64_t reach) {
  std::vector<double> sums(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  for (std::int64_t at = 0; at < std::ssize(values); ++at) {
    const Range around = Range{at - reach, 2 * reach + 1}.overlap({0, std::ssize(values)});
    values[at] = (sums[around.end()] - sums[around.first]) / static_cast<double>(around.count);
  }
  return values;
}

void takeOut(Offset offset, std::span<float> samples, std::int64_t reach) {
  if (offset.varies) {
    const std::vector<double> mean =
        movingAverage(movingAverage({samples.begin(), samples.end()}, reach), reach);
    for (std::size_t at = 0; at < samples.size(); ++at) samples[at] -= static_cast<float>(mean[at]);
    return;
  }
  forEachSounding(samples, [&](std::size_t frame) { samples[frame] -= offset.value; });
}

class OffsetReader final : public FrameReader {
 public:
  OffsetReader(const Signal& signal, std::vector<Offset> offsets)
      : held_(signal.held()), reach_(signal.sampleRate / 20), offsets_(std::move(offsets)), reader_(signal) {}

  void read(Range range, float* rows, std::int64_t stride) override {
    const std::int64_t margin =
        std::max(kShortestSilence, std::ranges::any_of(offsets_, &Offset::varies) ? 2 * reach_ : 0);
    const Range wide{range.first - margin, range.count + 2 * margin};
    // Reads come in order, so the margin is kept: going back would be a seek in a compressed file.
    const std::int64_t kept = wide.first >= known_.first ? wide.overlap(known_).count : 0;
    std::vector<float> fresh(wide.count * offsets_.size());
    reader_.read({wide.first + kept, wide.count - kept}, fresh.data() + kept, wide.count);
    const Range sound = wide.overlap(held_);
    for (std::int64_t channel = 0; channel < std::ssize(offsets_); ++channel) {
      const std::span<float> row = std::span(fresh).subspan(channel * wide.count, wide.count);
      if (kept > 0) std::copy_n(&raw_[channel * known_.count + wide.first - known_.first], kept, row.begin());
      std::vector<float> samples(row.begin(), row.end());
      if (sound.count > 0)
        takeOut(offsets_[channel], std::span(samples).subspan(sound.first - wide.first, sound.count), reach_);
      std::copy_n(samples.begin() + margin, range.count, rows + channel * stride);
    }
    raw_ = std::move(fresh);
    known_ = wide;
  }
  std::vector<std::string> warnings() const override { return reader_.warnings(); }

 private:
  Range held_;
  std::int64_t reach_;
  std::vector<Offset> offsets_;
  SignalReader reader_;
  Range known_;
  std::vector<float> raw_;  ///< a row of `known_` for each channel
};

}  // namespace

std::vector<Offset> findOffsets(const Signal& signal, Range range, const std::stop_token& stop) {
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

  std::vector<Offset> offsets(channels.size());
  std::ranges::transform(
      channels, offsets.begin(),
      [brief = 20 * length < signal.sampleRate](const Segments& each) { return each.offset(brief); });
  return std::ranges::count(offsets, 0.0F, &Offset::value) == std::ssize(offsets) ? std::vector<Offset>()
                                                                                  : offsets;
}

Signal withoutOffsets(const Signal& signal, std::vector<Offset> offsets) {
  const auto open = [&signal, offsets = std::move(offsets)] {
    return std::make_unique<OffsetReader>(signal, offsets);
  };
  return {signal.name, signal.sampleRate, std::vector<std::vector<float>>(signal.channelCount()),
          Stream{signal.frames(), open, signal.held()}};
}

}  // namespace ks::filter
