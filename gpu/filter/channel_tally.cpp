#include "gpu/filter/channel_tally.h"

#include <numeric>

namespace ks::filter {

void ChannelTally::addInput(std::span<const float> samples, std::span<const Bin> bins) {
  flat_.add(bins, std::ssize(samples));
  if (offset_ != 0) sum_ = std::accumulate(samples.begin(), samples.end(), sum_);
  constexpr float kWellBelow = 0.97F;
  if (flat_.peak() + std::abs(offset_) > kWellBelow)
    atFullScale_ += countAtFullScale(samples, ceiling_, offset_);
}

void ChannelTally::addFiltered(int band, std::span<const Bin> bins, std::int64_t frames) {
  (band < std::ssize(bands_) ? bands_[band] : weighted_).add(bins, frames);
}

void ChannelTally::report(ChannelLevels& levels) const {
  std::ranges::transform(bands_, levels.bands.begin(), &Meter::level);
  levels.total = (weighted_.samples() > 0 ? weighted_ : flat_).level();
  levels.flat = flat_.level();
  const double mean = sum_ / static_cast<double>(flat_.samples());
  levels.rmsDb = powerToDb(flat_.meanSquare() + offset_ * (2 * mean + offset_));
  levels.offset = offset_;
  // Floats that go on past full scale have met no ceiling there.
  levels.atFullScale = flat_.peak() - std::abs(offset_) > 1 ? 0 : atFullScale_;
}

}  // namespace ks::filter
