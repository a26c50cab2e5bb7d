#include "gpu/filter/mixer.h"

namespace ks::filter {

Mixer::Mixer(Context& context, Mix mix, int channels, std::int64_t chunkFrames)
    : context_(context),
      mix_(std::move(mix)),
      channels_(channels),
      band_(context, "band to mix", chunkFrames),
      interleaved_(context, "mix", mix_.write ? chunkFrames * channels : 0),
      apart_(context, "bands to write", mix_.writeBand ? chunkFrames * channels * mix_.gains.size() : 0) {}

void Mixer::add(Engine& engine, int channel, std::int64_t frames, int firstBand) {
  const std::int64_t samples = frames * channels_;
  const auto count = static_cast<double>(frames);
  if (mix_.write && channel == 0) std::fill_n(interleaved_.data(), samples, 0.0F);
  for (int band = 0; band < std::ssize(mix_.gains); ++band) {
    engine.read(firstBand + band, 0, band_.view(0, frames));
    //! @card "mix bands" cpu
    //! Multiplies a band by its gain and puts it among the other channels for writing. That is at most one
    //! multiply-add for each sample that it moves.
    context_.stage({"mix bands", 3 * sizeof(float) * count, 2 * count}, [&] {
      const auto gain = static_cast<float>(mix_.gains[band]);
      for (std::int64_t frame = 0; frame < frames && mix_.write; ++frame)
        interleaved_[frame * channels_ + channel] += gain * band_[frame];
      for (std::int64_t frame = 0; frame < frames && mix_.writeBand; ++frame)
        apart_[band * samples + frame * channels_ + channel] = gain * band_[frame];
    });
  }
  if (channel + 1 < channels_) return;

  const double bytes = sizeof(float) * static_cast<double>(samples);
  //! @card "write mix" cpu
  //! Encodes a chunk of the mix and writes it to the file, on one thread.
  if (mix_.write) context_.stage({"write mix", bytes}, [&] { mix_.write(interleaved_.view(0, samples)); });
  //! @card "write band" cpu
  //! Encodes a chunk of one band and writes it to that band's file, on one thread.
  for (int band = 0; band < std::ssize(mix_.gains) && mix_.writeBand; ++band)
    context_.stage({"write band", bytes},
                   [&] { mix_.writeBand(band, apart_.view(band * samples, samples)); });
}

}  // namespace ks::filter
