#include "gpu/filter/cpu/host_engine.h"

namespace ks::filter {

HostEngine::HostEngine(Context& context, const Bank& bank, std::int64_t chunkFrames)
    : context_(context),
      bank_(bank),
      chunkFrames_(chunkFrames),
      outputs_(context, "band outputs", chunkFrames * bank.size()),
      bins_(context, "band bins", std::size_t{kMaxBins} * bank.size()) {}

void HostEngine::load(std::span<const float> channel, Range chunk) {
  if (chunk.count > chunkFrames_) throw std::length_error("the chunk is too long for this engine");
  channel_ = channel;
  chunk_ = chunk;
}

std::span<const Bin> HostEngine::summarise(std::int64_t binFrames) {
  const Binning binning{chunk_.first, chunk_.count, binFrames};
  const std::int64_t count = binning.count();
  const std::span<Bin> bins = bins_.view(0, count * bank_.size());
  const auto samples = static_cast<double>(chunk_.count * bank_.size());
  context_.parallelStage(
      {"summarise bands", sizeof(float) * samples, 4 * samples}, bank_.size(), [&](std::int64_t band, int) {
        for (std::int64_t bin = 0; bin < count; ++bin) {
          const std::int64_t start = binning.start(bin);
          bins[band * count + bin] =
              filter::summarise(output(band).subspan(start, binning.start(bin + 1) - start));
        }
      });
  return bins;
}

void HostEngine::read(int band, std::int64_t offset, std::span<float> samples) {
  std::copy_n(outputs_.view(band * chunkFrames_ + offset, samples.size()).begin(), samples.size(),
              samples.begin());
}

}  // namespace ks::filter
