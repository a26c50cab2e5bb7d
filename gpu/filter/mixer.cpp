#include "gpu/filter/mixer.h"

namespace ks::filter {

Mixer::Mixer(Context& context, Mix mix, int channels, std::int64_t chunkFrames)
    : context_(context),
      mix_(std::move(mix)),
      channels_(channels),
      band_(context, "band to mix", chunkFrames),
      interleaved_(context, "mix", chunkFrames * channels) {}

void Mixer::add(Engine& engine, int channel, std::int64_t frames) {
  const std::span<float> mix = interleaved_.view(0, frames * channels_);
  if (channel == 0) std::fill(mix.begin(), mix.end(), 0.0F);
  const auto count = static_cast<double>(frames);
  for (int band = 0; band < std::ssize(mix_.gains); ++band) {
    engine.read(band, 0, band_.view(0, frames));
    context_.stage({"mix bands", 3 * sizeof(float) * count, 2 * count}, [&] {
      const auto gain = static_cast<float>(mix_.gains[band]);
      for (std::int64_t frame = 0; frame < frames; ++frame)
        mix[frame * channels_ + channel] += gain * band_[frame];
    });
  }
  if (channel + 1 == channels_) {
    context_.stage({"write mix", static_cast<double>(mix.size_bytes())}, [&] { mix_.write(mix); });
  }
}

}  // namespace ks::filter
