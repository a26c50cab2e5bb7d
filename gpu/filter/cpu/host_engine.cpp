#include "gpu/filter/cpu/host_engine.h"

namespace ks::filter {

HostEngine::HostEngine(Context& context, const Bank& bank, const Layout& layout)
    : context_(context),
      bank_(bank),
      layout_(layout),
      outputs_(context, "band outputs", layout.outputs(bank)),
      bins_(context, "band bins", layout.bins * bank.size()) {}

void HostEngine::feed(const Feed& feed) {
  layout_.check(feed);
  feed_ = feed;
}

//! @card "summarise bands" cpu
//! Reduces each bin of each band to its lowest sample, highest sample and energy, with a task for each band.
//! Each sample is read once for four operations, so much depends on whether the bands are still in the cache.
std::span<const Bin> HostEngine::summarise(std::int64_t binFrames) {
  const Binning binning{chunk().first, chunk().count, binFrames};
  const std::int64_t count = binning.count();
  const std::span<Bin> all = bins(binning);
  const auto samples = static_cast<double>(chunk().count * bank_.size() * feed_.channels());
  context_.parallelStage(
      {"summarise bands", sizeof(float) * samples, 4 * samples}, bank_.size(), [&](std::int64_t band, int) {
        for (std::int64_t index = 0; index < count; ++index) {
          const std::int64_t start = binning.start(index);
          Bin bin;
          for (std::int64_t channel = 0; channel < feed_.channels(); ++channel) {
            const std::span<const float> row = output(channel * bank_.size() + band);
            bin.include(filter::summarise(row.subspan(start, binning.start(index + 1) - start)));
          }
          all[band * count + index] = bin;
        }
      });
  return all;
}

void HostEngine::read(int band, std::int64_t offset, std::span<float> samples) {
  std::copy_n(outputs_.view(band * chunkFrames() + offset, samples.size()).begin(), samples.size(),
              samples.begin());
}

}  // namespace ks::filter
