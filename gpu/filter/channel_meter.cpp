#include "gpu/filter/channel_meter.h"

namespace ks::filter {

void ChannelMeter::addInput(std::span<const Bin> bins, std::span<const float> raw,
                            std::span<const Bin> rawBins) {
  flat_.add(bins, std::ssize(raw));
  raw_.add(rawBins, std::ssize(raw));
  if (raw_.peak() >= ceiling_) atFullScale_ += countAtFullScale(raw, ceiling_);
}

void ChannelMeter::addFiltered(int band, std::span<const Bin> bins, std::int64_t frames) {
  (band < std::ssize(bands_) ? bands_[band] : weighted_).add(bins, frames);
}

void ChannelMeter::report(ChannelLevels& levels) const {
  std::ranges::transform(bands_, levels.bands.begin(), &Meter::level);
  levels.total = (weighted_.samples() > 0 ? weighted_ : flat_).level();
  levels.flat = flat_.level();
  levels.rmsDb = raw_.level().leqDb;
  // Floats that go on past full scale have met no ceiling there.
  levels.atFullScale = raw_.peak() > 1 ? 0 : atFullScale_;
}

}  // namespace ks::filter
