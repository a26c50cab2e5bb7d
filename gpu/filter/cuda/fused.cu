// `fused`: partitioned overlap-save in two launches, however many bands there are, and without cuFFT.
// fused_plan.h says how a bank is cut up, and fused_kernels.cuh holds the kernels.

#include <numeric>

#include "gpu/filter/cuda/device_engine.h"
#include "gpu/filter/cuda/fused_kernels.cuh"

namespace ks::filter {
namespace {

using namespace fused;

float conjugated(float gain) {
  return gain;
}
std::complex<float> conjugated(std::complex<float> gain) {
  return std::conj(gain);
}

/// Keeps the first half of each spectrum of `size` gains, and the conjugate of the gain that begins its
/// second half.
template <class Gain>
std::vector<Gain> halved(const std::vector<Gain>& gains, std::size_t size, std::size_t stride) {
  std::vector<Gain> halves(gains.size() / size * stride);
  for (std::size_t piece = 0; piece < gains.size() / size; ++piece) {
    std::copy_n(&gains[piece * size], size / 2, &halves[piece * stride]);
    halves[piece * stride + size / 2] = conjugated(gains[piece * size + size / 2]);
  }
  return halves;
}

/// A chunk that starts within a hop needs one block more than one that starts with it.
std::size_t mostSpectra(const PartitionedBank& plan, std::int64_t chunkFrames) {
  std::size_t count = 0;
  for (const Tier& tier : plan.tiers)
    count += divideUp<std::int64_t>(chunkFrames, tier.hop) + 2L * tier.reach + 2;
  return count;
}

constexpr std::int64_t kPreferredFrames = 1 << 20;

class Fused final : public DeviceEngine {
 public:
  Fused(Context& context, const Bank& bank, const Sizing& sizing, const PartitionedBank& plan)
      : DeviceEngine(context, bank, plan.layout(sizing, kPreferredFrames)),
        tiers_(plan.tiers),
        binFrames_(reducesEarly(sizing.binFrames) ? sizing.binFrames : 0),
        twiddles_(uploadConstants("twiddle factors", block_fft::makeTwiddles())),
        bands_(uploadConstants("band plans", plan.bands)),
        wides_(uploadConstants("band pieces", plan.wides)),
        realGains_(uploadConstants("band spectra", halved(plan.realGains, kPoints, kWideStride))),
        wideGains_(uploadConstants("band spectra", halved(plan.wideGains, kPoints, kWideStride))),
        narrowGains_(
            uploadConstants("band spectra", halved(plan.narrowGains, 2UL * kNarrowBins, kNarrowStride))),
        spectra_(context, "input spectra", mostSpectra(plan, chunkFrames()) * kSpectrumPairs),
        cycles_(context, "cycles of each band", bank.size()),
        hostCycles_(context, "cycles of each band", bank.size()),
        bandMs_(bank.size()) {
    for (const Tier& tier : tiers_) {
      double operations = 0;
      for (int band = 0; band < tier.bands; ++band)
        operations += plan.operations(plan.bands[tier.firstBand + band]);
      hopOperations_.push_back(operations);
    }
  }

  void filter() override {
    const bool twoChannels = fed().channels() == 2;
    ChunkArgs args = describeChunk();
    int spectra = 0;
    int tasks = 0;
    Work work{"product, inverse FFT, levels"};
    for (int index = 0; const Tier& tier : tiers_) {
      const Span span(tier, fed().chunk, twoChannels);
      args.tiers[index] = {tier, span, spectra, tasks};
      spectra += span.spectra;
      tasks += span.blocks * tier.bands;
      work.operations += span.blocks * hopOperations_[index++];
    }
    const double channelBytes = sizeof(float) * static_cast<double>(loadedFrames() * fed().channels());
    const double spectrumBytes = static_cast<double>(spectra) * kSharedBytes;
    work.bytes = spectrumBytes + (args.outputs != nullptr ? channelBytes * bank().size() : 0);

    stream().launch({"forward FFT", channelBytes + spectrumBytes, spectra * kTransformOperations},
                    {spectra, kThreads, kSharedBytes}, transformInput, args);
    stream().launch(work, {tasks, kThreads, kSharedBytes},
                    twoChannels ? filterBlocks<true> : filterBlocks<false>, args);
    stream().finish();
    launchMs_ = context().timed() ? context().timings().back().durationMs : 0;
  }

  std::span<const Bin> summarise(std::int64_t binFrames) override {
    stream().download("download summaries", cycles_.view(), hostCycles_.view());
    const auto bins = binFrames == binFrames_ ? downloadBins(binning()) : DeviceEngine::summarise(binFrames);
    const auto cycles = hostCycles_.view();
    const double total = std::accumulate(cycles.begin(), cycles.end(), 0.0);
    for (std::size_t band = 0; band < cycles.size(); ++band)
      bandMs_[band] = launchMs_ * static_cast<double>(cycles[band]) / total;
    return bins;
  }

  std::span<const double> bandMs() const override { return bandMs_; }

 private:
  Binning binning() const { return {fed().chunk.first, fed().chunk.count, binFrames_}; }

  ChunkArgs describeChunk() const {
    const Range chunk = fed().chunk;
    const bool stores = layout().samples && (fed().samples || binFrames_ == 0);
    ChunkArgs args{.tierCount = static_cast<int>(tiers_.size()),
                   .bandCount = bank().size(),
                   .firstFrame = chunk.first,
                   .frames = static_cast<int>(chunk.count),
                   .input = {input(0), input(fed().channels() - 1)},
                   .twiddles = twiddles_.data(),
                   .spectra = spectra_.data(),
                   .bands = bands_.data(),
                   .wides = wides_.data(),
                   .realGains = realGains_.data(),
                   .wideGains = reinterpret_cast<const Point*>(wideGains_.data()),
                   .narrowGains = reinterpret_cast<const Point*>(narrowGains_.data()),
                   .outputs = stores ? output(0) : nullptr,
                   .bandStride = chunkFrames(),
                   .cycles = cycles_.data()};
    if (binFrames_ > 0) {
      args.bins = bins();
      args.binCount = static_cast<int>(binning().count());
      args.binRows = static_cast<int>(binFrames_ / kRowFrames);
      args.rowsBefore = static_cast<int>(chunk.first % binFrames_ / kRowFrames);
    }
    return args;
  }

  std::vector<Tier> tiers_;
  std::vector<double> hopOperations_;  ///< for each tier, over its bands
  std::int64_t binFrames_;             ///< 0 if the bins are made from the stored samples
  DeviceBuffer<Pair> twiddles_;
  DeviceBuffer<PartitionedBand> bands_;
  DeviceBuffer<WidePiece> wides_;
  DeviceBuffer<float> realGains_;
  DeviceBuffer<std::complex<float>> wideGains_;
  DeviceBuffer<std::complex<float>> narrowGains_;
  DeviceBuffer<Pair> spectra_;
  DeviceBuffer<unsigned long long> cycles_;
  PinnedBuffer<unsigned long long> hostCycles_;
  std::vector<double> bandMs_;
  double launchMs_ = 0;
};

}  // namespace

std::unique_ptr<Engine> makeCudaFused(Context& context, const Bank& bank, const Sizing& sizing) {
  if (context.device().sharedBytes < kSharedBytes)
    throw Error("method 'fused' needs 64 KB of shared memory for a block, which this card does not have");
  constexpr double kMostProducts = 2e11;  // that one launch stands for, for each multiprocessor
  return std::make_unique<Fused>(
      context, bank,
      withBriefLaunches(sizing, kPreferredFrames, context.device(), kMostProducts / bank.totalTaps()),
      PartitionedBank(context, bank));
}

}  // namespace ks::filter
