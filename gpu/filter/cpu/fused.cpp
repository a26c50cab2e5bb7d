// `fused` on the CPU: one task takes a block of one band from the input's spectra to its samples and bins.
// The transforms are small enough for the cache, and so is the ring of spectra that they draw on.

#include <array>

#include "gpu/filter/cpu/host_engine.h"
#include "gpu/filter/cpu/vector_fft.h"
#include "gpu/filter/cpu/vectors.h"
#include "gpu/filter/fused_plan.h"

namespace ks::filter {
namespace {

using namespace fused;
using Parts = VectorFft::Parts;
static_assert(kNarrowBins == VectorFft::kNarrowBins);

/// From a block's real parts to its imaginary ones. The odd lines keep the two out of each other's cache
/// sets.
constexpr std::size_t kApart = VectorFft::kScratchFloats + 80;
constexpr double kPointBytes = 2 * sizeof(float);

/// All the real parts, and then all the imaginary ones.
class SplitGains {
 public:
  SplitGains(Context& context, std::span<const std::complex<float>> gains)
      : values_(context, "band spectra", 2 * gains.size()) {
    for (std::size_t index = 0; index < gains.size(); ++index) {
      values_[index] = gains[index].real();
      values_[gains.size() + index] = gains[index].imag();
    }
  }

  Parts from(std::size_t index) const { return {&values_[index], &values_[values_.size() / 2 + index]}; }

 private:
  HostBuffer<float> values_;
};

/// What one task found.
struct Partial {
  std::int64_t firstBin;
  std::array<Bin, std::size_t{2} * kBinsPerBlock> bins;
  double seconds;
};

class CpuFused final : public HostEngine {
 public:
  CpuFused(Context& context, const Bank& bank, const Sizing& sizing, PartitionedBank plan)
      : HostEngine(context, bank, plan.layout(sizing, preferredChunk(bank))),
        plan_(std::move(plan)),
        binFrames_(reducesEarly(sizing.binFrames) ? sizing.binFrames : 0),
        slab_(std::max(16, threadCount())),
        ring_(2 * (slab_ * plan_.tiers.front().strides + plan_.tiers.front().reach)),
        spectra_(context, "input spectra", 2 * kApart * ring_),
        scratch_(context, "FFT scratch", 4 * kApart * threadCount()),
        partials_(context, "bins of each block", static_cast<std::size_t>(slab_) * bank.size()),
        realGains_(context, "band spectra", plan_.realGains.size()),
        wideGains_(context, plan_.wideGains),
        narrowGains_(context, plan_.narrowGains),
        fft_(context),
        bandMs_(bank.size()) {
    std::ranges::copy(plan_.realGains, realGains_.data());
  }

  void filter() override {
    std::fill(bandMs_.begin(), bandMs_.end(), 0.0);
    if (binFrames_ > 0) std::ranges::fill(bins(binning()), Bin());
    for (const Tier& tier : plan_.tiers) {
      const Span span(tier, chunk(), fed().channels() == 2);
      int transformed = 0;
      for (int first = 0; first < span.blocks; first += slab_) {
        const int count = std::min(slab_, span.blocks - first);
        const int needed = span.centre(tier, first + count - 1) + tier.reach + 1;
        const double spectra = needed - transformed;
        context().parallelStage(
            {"forward FFT", 2 * spectra * kPoints * kPointBytes, spectra * kTransformOperations},
            needed - transformed,
            [&](std::int64_t task, int thread) { transform(tier, span, transformed + task, thread); });
        transformed = needed;
        filterSlab(tier, span, first, count);
      }
    }
  }

  std::span<const Bin> summarise(std::int64_t binFrames) override {
    return binFrames == binFrames_ ? bins(binning()) : HostEngine::summarise(binFrames);
  }

  std::span<const double> bandMs() const override { return bandMs_; }

 private:
  static std::int64_t preferredChunk(const Bank& bank) {
    return std::clamp<std::int64_t>((std::int64_t{1} << 20) * threadCount() / bank.size(), 1 << 16, 1 << 21);
  }

  Binning binning() const { return {chunk().first, chunk().count, binFrames_}; }
  bool stores() const { return layout().samples && (fed().samples || binFrames_ == 0); }

  static Parts blockOf(const HostBuffer<float>& blocks, std::int64_t index) {
    return {&blocks[2 * kApart * index], &blocks[2 * kApart * index + kApart]};
  }
  Parts scratch(std::int64_t thread, int which) const { return blockOf(scratch_, 2 * thread + which); }
  Parts spectrum(std::int64_t index) const { return blockOf(spectra_, index % ring_); }

  void transform(const Tier& tier, const Span& span, std::int64_t index, int thread) const {
    const std::int64_t first = span.inputStart(tier, index) - fed().first;
    const int lead = tier.margin();
    const auto gather = [lead](std::span<const float> channel, std::int64_t start, float* points) {
      copyWindow(channel, start, std::span(points, kPoints - lead));
      copyWindow(channel, start - lead, std::span(points + kPoints - lead, lead));
    };
    gather(channel(), first, scratch(thread, 0).re);
    gather(fed()[fed().channels() - 1], first + span.partnerShift, scratch(thread, 0).im);
    fft_.forward(scratch(thread, 0), scratch(thread, 1), spectrum(index));
  }

  //! @card "product, inverse FFT, levels" cpu
  //! Each task takes one block of one band through product, inverse transform, trimming and levels, while its
  //! 8,192 points are in the core's cache. A long filter is a sum of short pieces, so the transform never
  //! grows. Most pieces of a low band have only low frequencies, and only that end of their spectrum is
  //! multiplied.
  void filterSlab(const Tier& tier, const Span& span, int first, int count) {
    const auto bands = std::span(plan_.bands).subspan(tier.firstBand, tier.bands);
    Work work{"product, inverse FFT, levels"};
    for (const PartitionedBand& band : bands) work.operations += count * plan_.operations(band);
    work.bytes =
        kPointBytes * static_cast<double>(count) * (kPoints + (stores() ? tier.bands * tier.hop : 0));
    const std::span<Partial> partials = partials_.view(0, bands.size() * count);
    context().parallelStage(work, std::ssize(partials), [&](std::int64_t task, int thread) {
      const Stopwatch watch;
      const PartitionedBand& band = bands[task / count];
      const int index = first + static_cast<int>(task % count);
      filterBlock(band, span.centre(tier, index), thread);
      trim(tier, span, band.band, index, scratch(thread, 0), partials[task]);
      partials[task].seconds = watch.seconds();
    });

    // Blocks that share a bin are merged in order, so that the threads cannot change a sum.
    double seconds = 0;
    for (const Partial& partial : partials) seconds += partial.seconds;
    const double scale =
        seconds > 0 && context().timed() ? context().timings().back().durationMs / seconds : 0;
    for (int task = 0; const Partial& partial : partials) {
      const int band = bands[task++ / count].band;
      bandMs_[band] += scale * partial.seconds;
      if (binFrames_ == 0) continue;
      const std::span<Bin> row = bins(binning()).subspan(band * binning().count(), binning().count());
      for (std::int64_t at = partial.firstBin; const Bin& bin : partial.bins) {
        if (bin.low <= bin.high) row[at].include(bin);
        ++at;
      }
    }
  }

  /// Leaves the samples in the thread's first scratch block.
  void filterBlock(const PartitionedBand& band, int centre, int thread) const {
    const Parts sum = scratch(thread, 0);
    const auto wides = std::span(plan_.wides).subspan(band.firstWide, band.wides);
    const auto clear = [sum](int first, int bins) {
      std::fill_n(sum.re + first, bins, 0.0F);
      std::fill_n(sum.im + first, bins, 0.0F);
    };
    if (wides.empty()) {
      clear(0, kNarrowBins);
      clear(kPoints - kNarrowBins, kNarrowBins);
      addNarrow(band, centre, sum);
      fft_.inverseOfNarrow(sum, scratch(thread, 1), sum);
    } else if (wides.size() == 1 && wides[0].kind == WidePiece::Kind::Real && band.narrowReach < 0) {
      fft_.inverse(spectrum(centre), scratch(thread, 1), sum,
                   &realGains_[std::size_t{kPoints} * wides[0].gains]);
    } else {
      clear(0, kPoints);
      addWide(wides, centre, sum);
      addNarrow(band, centre, sum);
      fft_.inverse(sum, scratch(thread, 1), sum);
    }
  }

  void addWide(std::span<const WidePiece> wides, int centre, Parts sum) const {
    for (const WidePiece& piece : wides) {
      const std::size_t gains = std::size_t{kPoints} * piece.gains;
      const Parts input = spectrum(centre - piece.delay);
      if (piece.kind == WidePiece::Kind::Real) {
        addReal(&realGains_[gains], input, sum);
      } else if (piece.kind == WidePiece::Kind::Complex) {
        addComplex(wideGains_.from(gains), input, 0, kPoints, sum);
      } else {
        addMirrored(wideGains_.from(gains), input, spectrum(centre + piece.delay), sum);
      }
    }
  }

  void addNarrow(const PartitionedBand& band, int centre, Parts sum) const {
    const int bins = band.narrowBins;
    for (int delay = -band.narrowReach; delay <= band.narrowReach; ++delay) {
      const std::size_t gains = std::size_t{2} * kNarrowBins * (band.firstNarrow + band.narrowReach + delay);
      const Parts input = spectrum(centre - delay);
      addComplex(narrowGains_.from(gains), input, 0, bins, sum);
      addComplex(narrowGains_.from(gains + 2UL * kNarrowBins - bins), input, kPoints - bins, bins, sum);
    }
  }

  /// Takes the good frames of both parts that lie in the chunk, and reduces them while they are in the cache.
  void trim(const Tier& tier, const Span& span, int band, int index, Parts points, Partial& partial) const {
    const std::int64_t start = (span.firstBlock + std::int64_t{index} * span.step) * tier.hop;
    partial = {binFrames_ > 0 ? start / binFrames_ - binning().firstBin() : 0};
    for (int part = 0; part < 2; ++part) {
      const std::int64_t first = start + (part == 0 ? 0 : span.partnerShift);
      const Range good = Range{first, tier.hop}.overlap(chunk());
      if (good.count == 0) continue;
      const int row = band + (fed().channels() == 2 ? part * bank().size() : 0);
      const std::span<const float> samples((part == 0 ? points.re : points.im) + (good.first - first),
                                           good.count);
      if (stores()) std::copy(samples.begin(), samples.end(), &output(row)[good.first - chunk().first]);
      if (binFrames_ == 0) continue;
      const Binning own{good.first, good.count, binFrames_};
      for (std::int64_t bin = 0; bin < own.count(); ++bin) {
        partial.bins[own.firstBin() + bin - start / binFrames_].include(
            filter::summarise(samples.subspan(own.start(bin), own.start(bin + 1) - own.start(bin))));
      }
    }
  }

  PartitionedBank plan_;
  std::int64_t binFrames_;  ///< 0 if the bins are made from the stored samples
  int slab_;                ///< blocks between two rounds of forward transforms
  int ring_;
  HostBuffer<float> spectra_;
  HostBuffer<float> scratch_;
  HostBuffer<Partial> partials_;
  HostBuffer<float> realGains_;
  SplitGains wideGains_;
  SplitGains narrowGains_;
  VectorFft fft_;
  std::vector<double> bandMs_;
};

}  // namespace

std::unique_ptr<Engine> makeCpuFused(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<CpuFused>(context, bank, sizing, PartitionedBank(context, bank));
}

}  // namespace ks::filter
