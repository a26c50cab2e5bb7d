#include "gpu/filter/cuda/device_engine.h"
#include "gpu/runtime/cuda/warp.cuh"

namespace ks::filter {
namespace {

constexpr int kSummaryThreads = 256;

/// One warp reduces one bin of one band.
__global__ void summariseBins(const float* outputs, std::int64_t bandStride, int bands, Binning binning,
                              Bin* bins) {
  const std::int64_t warp = cuda::globalThread() / kWarpSize;
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  const std::int64_t band = warp / binning.count();
  const std::int64_t index = warp % binning.count();
  if (band >= bands) return;

  Bin bin;
  const std::int64_t end = binning.start(index + 1);
  for (std::int64_t frame = binning.start(index) + lane; frame < end; frame += kWarpSize) {
    const float sample = outputs[band * bandStride + frame];
    bin = {fminf(bin.low, sample), fmaxf(bin.high, sample),
           bin.energy + static_cast<double>(sample) * sample};
  }
  bin = {cuda::warpReduce(bin.low, [](float a, float b) { return fminf(a, b); }),
         cuda::warpReduce(bin.high, [](float a, float b) { return fmaxf(a, b); }), cuda::warpSum(bin.energy)};
  if (lane == 0) bins[warp] = bin;
}

}  // namespace

DeviceEngine::DeviceEngine(Context& context, const Bank& bank, std::int64_t chunkFrames, int halo)
    : context_(context),
      bank_(bank),
      chunkFrames_(chunkFrames),
      halo_(halo),
      window_(context, "input window", chunkFrames + std::int64_t{2} * halo),
      outputs_(context, "band outputs", chunkFrames * bank.size()),
      bins_(context, "band bins", std::size_t{kMaxBins} * bank.size()),
      hostBins_(context, "band bins", bins_.size()),
      stream_(context) {}

DeviceBuffer<float> DeviceEngine::uploadConstants(std::string_view name, std::span<const float> values) {
  DeviceBuffer<float> buffer(context_, name, values.size());
  stream_.upload("upload filters", values, buffer.view());
  stream_.finish();
  return buffer;
}

void DeviceEngine::load(std::span<const float> channel, Range chunk) {
  if (chunk.count > chunkFrames_) throw std::length_error("the chunk is too long for this engine");
  chunk_ = chunk;
  const Range wanted{chunk.first - halo_, static_cast<std::int64_t>(window_.size())};
  const Range present = wanted.overlap({0, std::ssize(channel)});
  const std::int64_t before = present.first - wanted.first;
  stream_.zero("pad with silence", window_.view(0, before));
  stream_.upload("upload audio", channel.subspan(present.first, present.count),
                 window_.view(before, present.count));
  stream_.zero("pad with silence", window_.view(before + present.count, wanted.end() - present.end()));
  stream_.finish();
}

std::span<const Bin> DeviceEngine::summarise(std::int64_t binFrames) {
  const Binning binning{chunk_.first, chunk_.count, binFrames};
  const std::int64_t count = binning.count() * bank_.size();
  const std::span<Bin> bins = hostBins_.view(0, count);
  const auto samples = static_cast<double>(chunk_.count * bank_.size());
  stream_.launch({"summarise bands", sizeof(float) * samples, 4 * samples},
                 {divideUp<std::int64_t>(count * kWarpSize, kSummaryThreads), kSummaryThreads}, summariseBins,
                 outputs_.data(), chunkFrames_, bank_.size(), binning, bins_.data());
  stream_.download("download summaries", bins_.view(0, count), bins);
  stream_.finish();
  return bins;
}

void DeviceEngine::read(int band, std::int64_t offset, std::span<float> samples) {
  stream_.download("download band", outputs_.view(band * chunkFrames_ + offset, samples.size()), samples);
  stream_.finish();
}

}  // namespace ks::filter
