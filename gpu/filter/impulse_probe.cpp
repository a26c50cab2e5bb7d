#include "gpu/filter/impulse_probe.h"

namespace ks::filter {

ImpulseProbe::ImpulseProbe(Context& context, const Bank& bank, EngineFactory& make)
    : measured_(bank),
      impulse_(2 * bank.longestHalf() + 1),
      samples_(impulse_.size()),
      engine_(make(context, bank, {std::ssize(impulse_)})) {
  impulse_[bank.longestHalf()] = 1;
  for (Band& band : measured_.bands) std::fill(band.taps.begin(), band.taps.end(), 0.0);
}

void ImpulseProbe::step() {
  const Range chunk = Range{next_, engine_->chunkFrames()}.overlap({0, std::ssize(impulse_)});
  engine_->feed({impulse_, chunk});
  engine_->filter();
  for (int index = 0; Band & band : measured_.bands) {
    const Range taps{std::ssize(impulse_) / 2 - band.half(), std::ssize(band.taps)};
    if (const Range part = taps.overlap(chunk); part.count > 0) {
      engine_->read(index, part.first - chunk.first, std::span(samples_).first(part.count));
      std::copy_n(samples_.begin(), part.count, band.taps.begin() + (part.first - taps.first));
    }
    ++index;
  }
  next_ = chunk.end();
}

}  // namespace ks::filter
