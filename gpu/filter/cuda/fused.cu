// `fused`: partitioned overlap-save in two launches for each tier of bands, and without cuFFT.
// fused_plan.h says how a bank is cut up, and fused_kernels.cuh holds the kernels.

#include <numeric>

#include "gpu/filter/cuda/device_engine.h"
#include "gpu/filter/cuda/fused_kernels.cuh"

namespace ks::filter {
namespace {

using namespace fused;

float asGain(float gain) {
  return gain;
}
Point asGain(std::complex<float> gain) {
  return {gain.real(), gain.imag()};
}

/// Lays wide pieces out as `forEachGain` reads them.
template <class Value>
auto packWide(const std::vector<Value>& gains) {
  using Packed = Gains<decltype(asGain(Value()))>;
  std::vector<Packed> packed;
  for (std::size_t piece = 0; piece < gains.size(); piece += kPoints) {
    for (std::size_t first = 0; first < kGainRows; first += Packed::kCount) {
      packed.resize(packed.size() + kGainColumns);
      const std::span<Packed> columns = std::span(packed).last(kGainColumns);
      for (int column = 0; column <= kThreads; ++column) {
        for (int row = 0; row < Packed::kCount; ++row)
          columns[column].inRow[row] = asGain(gains[piece + (first + row) * kThreads + column]);
      }
    }
  }
  return packed;
}

std::vector<Point> packNarrow(const std::vector<std::complex<float>>& gains) {
  std::vector<Point> packed(gains.size() / kNarrowBins / 2 * kNarrowStride);
  for (std::size_t piece = 0; piece < packed.size() / kNarrowStride; ++piece) {
    const std::complex<float>* own = &gains[piece * 2 * kNarrowBins];
    for (int bin = 0; bin <= kNarrowBins; ++bin)
      packed[piece * kNarrowStride + bin] = asGain(bin < kNarrowBins ? own[bin] : std::conj(own[bin]));
  }
  return packed;
}

std::vector<CardBand> packBands(const PartitionedBank& plan) {
  std::vector<CardBand> bands;
  bands.reserve(plan.bands.size());
  for (const PartitionedBand& band : plan.bands)
    bands.push_back({band, band.wides > 0 ? plan.wides[band.firstWide] : WidePiece()});
  return bands;
}

/// A tier with more bands than one launch can be told of becomes several.
std::vector<Tier> launchableTiers(const PartitionedBank& plan) {
  std::vector<Tier> tiers;
  for (Tier rest : plan.tiers) {
    for (; rest.bands > 0; rest.bands -= kMostTierBands, rest.firstBand += kMostTierBands) {
      tiers.push_back(rest);
      tiers.back().bands = std::min(rest.bands, kMostTierBands);
    }
  }
  return tiers;
}

/// Of any one tier. A chunk that starts within a hop needs one block more than one that starts with it.
std::int64_t mostSpectra(const PartitionedBank& plan, std::int64_t chunkFrames) {
  std::int64_t most = 0;
  for (const Tier& tier : plan.tiers)
    most =
        std::max(most, (divideUp<std::int64_t>(chunkFrames, tier.hop) + 2) * tier.strides + 2L * tier.reach);
  return most;
}

constexpr std::int64_t kPreferredFrames = 1 << 20;

class Fused final : public DeviceEngine {
 public:
  Fused(Context& context, const Bank& bank, const Sizing& sizing, const PartitionedBank& plan)
      : DeviceEngine(context, bank, plan.layout(sizing, kPreferredFrames)),
        tiers_(launchableTiers(plan)),
        bands_(packBands(plan)),
        binFrames_(reducesEarly(sizing.binFrames) ? sizing.binFrames : 0),
        twiddles_(uploadConstants("twiddle factors", block_fft::makeTwiddles())),
        wides_(uploadConstants("band pieces", plan.wides)),
        realGains_(uploadConstants("band spectra", packWide(plan.realGains))),
        wideGains_(uploadConstants("band spectra", packWide(plan.wideGains))),
        narrowGains_(uploadConstants("band spectra", packNarrow(plan.narrowGains))),
        spectra_(context, "input spectra", mostSpectra(plan, chunkFrames()) * kPoints),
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
    const double channelBytes = sizeof(float) * static_cast<double>(loadedFrames() * fed().channels());
    for (int index = 0; const Tier& tier : tiers_) {
      const TierArgs args = describe(tier);
      const Span& span = args.span;
      const double spectrumBytes = static_cast<double>(span.spectra) * kSharedBytes;
      const double outputBytes = args.outputs != nullptr ? channelBytes * tier.bands : 0;
      stream().launch({"forward FFT", channelBytes + spectrumBytes, span.spectra * kTransformOperations},
                      {span.spectra, kThreads, kSharedBytes}, transformInput, args);
      stream().launch({"product, inverse FFT, levels", spectrumBytes + outputBytes,
                       span.blocks * hopOperations_[index++]},
                      {std::int64_t{span.blocks} * tier.bands, kThreads, kSharedBytes},
                      twoChannels ? filterBlocks<true> : filterBlocks<false>, args);
    }
    stream().finish();
    launchMs_ = 0;
    for (std::size_t index = 0; index < tiers_.size() && context().timed(); ++index)
      launchMs_ += context().timings().last(2 * tiers_.size())[2 * index + 1].durationMs;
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

  TierArgs describe(const Tier& tier) const {
    const Range chunk = fed().chunk;
    const Span span(tier, chunk, fed().channels() == 2);
    const std::int64_t start = span.inputStart(tier, 0) - chunk.first;
    const bool stores = layout().samples && (fed().samples || binFrames_ == 0);
    TierArgs args{.tier = tier,
                  .span = span,
                  .firstFrame = static_cast<int>(span.firstBlock * tier.hop - chunk.first),
                  .frames = static_cast<int>(chunk.count),
                  .bandCount = bank().size(),
                  .blocksAhead = divideUp(context().device().processors, 4 * tier.bands),
                  .input = {input(0) + start, input(fed().channels() - 1) + start + span.partnerShift},
                  .twiddles = twiddles_.data(),
                  .spectra = spectra_.data(),
                  .wides = wides_.data(),
                  .realGains = realGains_.data(),
                  .wideGains = wideGains_.data(),
                  .narrowGains = narrowGains_.data(),
                  .outputs = stores ? output(0) : nullptr,
                  .bandStride = chunkFrames(),
                  .cycles = cycles_.data(),
                  .perBand = divideUp<std::uint64_t>(1ULL << 40, tier.bands)};
    std::copy_n(&bands_[tier.firstBand], tier.bands, args.bands);
    if (binFrames_ > 0) {
      args.bins = bins();
      args.binCount = static_cast<int>(binning().count());
      args.binRows = static_cast<int>(binFrames_ / kRowFrames);
      args.rowsBefore = static_cast<int>(chunk.first % binFrames_ / kRowFrames);
    }
    return args;
  }

  std::vector<Tier> tiers_;
  std::vector<CardBand> bands_;
  std::vector<double> hopOperations_;  ///< for each tier, over its bands
  std::int64_t binFrames_;             ///< 0 if the bins are made from the stored samples
  DeviceBuffer<Pair> twiddles_;
  DeviceBuffer<WidePiece> wides_;
  DeviceBuffer<Gains<float>> realGains_;
  DeviceBuffer<Gains<Point>> wideGains_;
  DeviceBuffer<Point> narrowGains_;
  DeviceBuffer<Point> spectra_;
  DeviceBuffer<unsigned long long> cycles_;
  PinnedBuffer<unsigned long long> hostCycles_;
  std::vector<double> bandMs_;
  double launchMs_ = 0;  ///< of the second kernel, over all tiers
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
