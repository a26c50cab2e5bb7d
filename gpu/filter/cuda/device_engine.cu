#include "gpu/filter/cuda/device_engine.h"
#include "gpu/filter/cuda/warp_bin.cuh"

namespace ks::filter {
namespace {

constexpr int kSummaryThreads = 256;

//! @card "summarise bands" cuda
//! Each warp reduces one bin of one band to its lowest sample, highest sample and energy. Its lanes read
//! neighbouring samples, and combine their results by shuffles. Each sample is read once for four operations,
//! and only the bins have to leave the card.
/// One warp reduces one bin of one band.
__global__ void summariseBins(cuda::Stamps stamps, const float* outputs, std::int64_t bandStride, int bands,
                              int channels, Binning binning, Bin* bins) {
  const cuda::Timed timed(stamps);
  const std::int64_t warp = cuda::globalThread() / kWarpSize;
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  const std::int64_t band = warp / binning.count();
  const std::int64_t index = warp % binning.count();
  if (band >= bands) return;

  Bin bin;
  const std::int64_t end = binning.start(index + 1);
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    for (std::int64_t frame = binning.start(index) + lane; frame < end; frame += kWarpSize) {
      const float sample = outputs[(channel * bands + band) * bandStride + frame];
      bin.include({sample, sample, static_cast<double>(sample) * sample});
    }
  }
  bin = warpBin(bin);
  if (lane == 0) bins[warp] = bin;
}

bool sameAudio(const Feed& a, const Feed& b) {
  return a.channel.data() == b.channel.data() && a.partner.data() == b.partner.data() && a.first == b.first &&
         a.chunk == b.chunk;
}

}  // namespace

Sizing withBriefLaunches(Sizing sizing, std::int64_t preferred, const Device& card,
                         double framesForProcessor) {
  const double most = std::max(1.0, framesForProcessor * card.processors);
  if (static_cast<double>(sizing.chunkFrames > 0 ? sizing.chunkFrames : preferred) > most)
    sizing.chunkFrames = static_cast<std::int64_t>(most);
  return sizing;
}

DeviceEngine::DeviceEngine(Context& context, const Bank& bank, const Layout& layout)
    : context_(context),
      bank_(bank),
      layout_(layout),
      windows_(context, "input windows", row(2, 0)),
      outputs_(context, "band outputs", layout.outputs(bank)),
      bins_(context, "band bins", layout.bins * bank.size()),
      hostBins_(context, "band bins", bins_.size()),
      copies_(context),
      stream_(context) {}

//! @card "pad with silence" cuda
//! Fills the input window with zeros where it reaches beyond the audio, so that no filter kernel has to check
//! its bounds.
//! @card "upload audio" cuda
//! Copies the next chunk to the card on a second stream, so that it can travel while the chunk before is
//! filtered. Audio that is decoded as it goes comes from pinned memory. Other audio is first copied to a
//! pinned buffer by the driver, which is slower.
void DeviceEngine::send(const Feed& feed, bool aside) {
  layout_.check(feed);
  const Range wanted{feed.chunk.first - feed.first - layout_.halo, rowFrames()};
  const Range present = wanted.overlap({0, std::ssize(feed.channel)});
  const std::int64_t before = present.first - wanted.first;
  std::array<cuda::CopyRange, 2> pieces;
  for (int channel = 0; channel < feed.channels(); ++channel) {
    const std::int64_t start = row(1 - front_, channel);
    copies_.zero("pad with silence", windows_.view(start, before));
    copies_.zero("pad with silence",
                 windows_.view(start + before + present.count, wanted.end() - present.end()));
    const std::span<const float> from = feed[channel].subspan(present.first, present.count);
    const DeviceSpan<float> to = windows_.view(start + before, present.count);
    pieces[channel] = {to.data, from.data(), from.size_bytes()};
    if (!aside) copies_.upload("upload audio", from, to);
  }
  if (aside) copies_.uploadAside("upload audio", std::span(pieces).first(feed.channels()));
}

void DeviceEngine::prefetch(const Feed& feed) {
  send(feed, true);
  prefetched_ = feed;
}

void DeviceEngine::feed(const Feed& feed) {
  if (!prefetched_ || !sameAudio(*prefetched_, feed)) send(feed, false);
  prefetched_.reset();
  copies_.finish();
  front_ = 1 - front_;
  feed_ = feed;
}

std::span<const Bin> DeviceEngine::summarise(std::int64_t binFrames) {
  if (!layout_.samples) throw std::logic_error("this engine was sized for other bins");
  const Binning binning{feed_.chunk.first, feed_.chunk.count, binFrames};
  const auto count = static_cast<std::int64_t>(bins_.view(0, binning.count() * bank_.size()).size);
  const auto samples = static_cast<double>(loadedFrames() * bank_.size() * feed_.channels());
  stream_.launch({"summarise bands", sizeof(float) * samples, 4 * samples},
                 {divideUp<std::int64_t>(count * kWarpSize, kSummaryThreads), kSummaryThreads}, summariseBins,
                 outputs_.data(), chunkFrames(), bank_.size(), feed_.channels(), binning, bins_.data());
  return downloadBins(binning);
}

//! @card "download summaries" cuda
//! Fetches the bins from which levels and waveforms are drawn. The bands' samples, which are far larger, stay
//! on the card.
std::span<const Bin> DeviceEngine::downloadBins(const Binning& binning) {
  const std::span<Bin> bins = hostBins_.view(0, binning.count() * bank_.size());
  stream_.download("download summaries", bins_.view(0, bins.size()), bins);
  stream_.finish();
  return bins;
}

//! @card "download band" cuda
//! Fetches a band's samples, which only an export and the check against the reference need.
void DeviceEngine::read(int band, std::int64_t offset, std::span<float> samples) {
  stream_.download("download band", outputs_.view(band * chunkFrames() + offset, samples.size()), samples);
  stream_.finish();
}

}  // namespace ks::filter
