#include "gpu/filter/signal.h"

namespace ks::filter {

SignalReader::SignalReader(const Signal& signal)
    : signal_(signal), stream_(signal.stream ? signal.stream->open() : nullptr) {}

void SignalReader::read(Range range, float* rows, std::int64_t stride) {
  const Range present = range.overlap({0, signal_.frames()});
  const std::int64_t before = std::min(present.first - range.first, range.count);
  for (int channel = 0; channel < signal_.channelCount(); ++channel) {
    float* row = rows + channel * stride;
    std::fill_n(row, before, 0.0F);
    std::fill(row + before + present.count, row + range.count, 0.0F);
    if (!stream_ && present.count > 0)
      std::copy_n(&signal_.channels[channel][present.first], present.count, row + before);
  }
  if (stream_ && present.count > 0) stream_->read(present, rows + before, stride);
}

Signal SignalReader::cut(Range range) {
  std::vector<float> rows(range.count * signal_.channelCount());
  read(range, rows.data(), range.count);
  Signal part{.name = signal_.name,
              .sampleRate = signal_.sampleRate,
              .layout = signal_.layout,
              .ceiling = signal_.ceiling};
  for (int channel = 0; channel < signal_.channelCount(); ++channel) {
    const auto row = rows.begin() + channel * range.count;
    part.channels.emplace_back(row, row + range.count);
  }
  return part;
}

std::vector<std::string> SignalReader::warnings() const {
  return stream_ ? stream_->warnings() : std::vector<std::string>();
}

std::int64_t countAtFullScale(std::span<const float> samples, float ceiling) {
  return std::ranges::count_if(
      samples, [=](float sample) { return std::abs(sample) >= ceiling && std::abs(sample) <= 1; });
}

}  // namespace ks::filter
