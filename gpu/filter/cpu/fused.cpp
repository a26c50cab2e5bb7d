// `fused` on the CPU: one task takes a block of one band from the input's spectra to its samples and bins. The
// transforms are small enough for the cache, and so is the ring of spectra that they draw on.

#include <array>

#include "gpu/filter/cpu/host_engine.h"
#include "gpu/filter/cpu/wide_vectors.h"
#include "gpu/filter/factories.h"
#include "gpu/filter/fftw.h"
#include "gpu/filter/fused_plan.h"

namespace ks::filter {
namespace {

using namespace fused;
using Complex = std::complex<float>;

/// std::complex's own product tests for infinities, which keeps a loop from being vectorised.
KS_PORTABLE Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

KS_WIDE_VECTORS void addReal(const float* gains, const Complex* input, Complex* __restrict sum) {
  for (int bin = 0; bin < kPoints; ++bin) sum[bin] += gains[bin] * input[bin];
}

KS_WIDE_VECTORS void addComplex(const Complex* gains, const Complex* input, int bins, Complex* __restrict sum) {
  for (int bin = 0; bin < bins; ++bin) sum[bin] += times(gains[bin], input[bin]);
}

KS_WIDE_VECTORS void addMirrored(const Complex* gains, const Complex* before, const Complex* after,
                                 Complex* __restrict sum) {
  for (int bin = 0; bin < kPoints; ++bin) {
    const Complex both = before[bin] + after[bin];
    const Complex apart = before[bin] - after[bin];
    sum[bin] += gains[bin].real() * both + gains[bin].imag() * Complex(-apart.imag(), apart.real());
  }
}

/// Part 0 is the real one.
KS_WIDE_VECTORS void takePart(const Complex* points, int part, std::span<float> samples) {
  const float* from = reinterpret_cast<const float*>(points) + part;
  for (std::size_t frame = 0; frame < samples.size(); ++frame) samples[frame] = from[2 * frame];
}

/// What one task found.
struct Partial {
  std::int64_t firstBin;
  std::array<Bin, std::size_t{2} * kBinsPerBlock> bins;
  double seconds;
};

class CpuFused final : public HostEngine {
 public:
  CpuFused(Context& context, const Bank& bank, const Sizing& sizing, Plan plan)
      : HostEngine(context, bank, plan.layout(sizing, preferredChunk(bank))),
        plan_(std::move(plan)),
        binFrames_(reducesEarly(sizing.binFrames) ? sizing.binFrames : 0),
        slab_(std::max(16, threadCount())),
        ring_(2 * (slab_ + plan_.tiers.front().reach)),
        spectra_(context, "input spectra", std::size_t{kPoints} * ring_),
        scratch_(context, "FFT scratch", std::size_t{2} * kPoints * threadCount()),
        partials_(context, "bins of each block", static_cast<std::size_t>(slab_) * bank.size()),
        forward_(ComplexFft::Direction::Forward, scratch(0, 0), scratch(0, 1)),
        inverse_(ComplexFft::Direction::Inverse, scratch(0, 0), scratch(0, 1)),
        bandMs_(bank.size()) {}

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
            {"forward FFT", spectra * kPoints * sizeof(Complex), spectra * kTransformOperations},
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

  ComplexFft::Points scratch(int thread, int which) const {
    return scratch_.view(std::size_t{kPoints} * (2 * thread + which), kPoints);
  }

  ComplexFft::Points spectrum(std::int64_t index) const { return spectra_.view(index % ring_ * kPoints, kPoints); }

  void transform(const Tier& tier, const Span& span, std::int64_t index, int thread) const {
    const std::int64_t block = span.firstBlock - tier.reach + index * span.spectrumStep;
    const int lead = (kPoints - tier.hop) / 2;
    const std::int64_t first = block * tier.hop - lead - fed().first;
    const std::span window(reinterpret_cast<float*>(scratch(thread, 1).data()), std::size_t{2} * kPoints);
    copyWindow(channel(), first, window.first(kPoints));
    copyWindow(fed()[fed().channels() - 1], first + span.partnerShift, window.last(kPoints));
    const auto packed = scratch(thread, 0);
    for (int point = lead; point < kPoints; ++point) packed[point - lead] = {window[point], window[kPoints + point]};
    for (int point = 0; point < lead; ++point)
      packed[kPoints - lead + point] = {window[point], window[kPoints + point]};
    forward_.run(packed, spectrum(index));
  }

  void filterSlab(const Tier& tier, const Span& span, int first, int count) {
    const auto bands = std::span(plan_.bands).subspan(tier.firstBand, tier.bands);
    Work work{"product, inverse FFT, levels"};
    for (const BandPlan& band : bands) work.operations += count * plan_.operations(band);
    work.bytes = sizeof(Complex) * static_cast<double>(count) * (kPoints + (stores() ? tier.bands * tier.hop : 0));
    const std::span<Partial> partials = partials_.view(0, bands.size() * count);
    context().parallelStage(work, std::ssize(partials), [&](std::int64_t task, int thread) {
      const Stopwatch watch;
      const BandPlan& band = bands[task / count];
      const int index = first + static_cast<int>(task % count);
      multiply(band, span.centre(tier, index), scratch(thread, 0).data());
      inverse_.run(scratch(thread, 0), scratch(thread, 1));
      trim(tier, span, band.band, index, thread, partials[task]);
      partials[task].seconds = watch.seconds();
    });

    // Blocks that share a bin are merged in order, so that the threads cannot change a sum.
    double seconds = 0;
    for (const Partial& partial : partials) seconds += partial.seconds;
    const double scale = seconds > 0 ? context().timings().back().durationMs / seconds : 0;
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

  void multiply(const BandPlan& band, int centre, Complex* sum) const {
    std::fill_n(sum, kPoints, Complex());
    for (const WidePiece& piece : std::span(plan_.wides).subspan(band.firstWide, band.wides)) {
      const std::size_t gains = std::size_t{kPoints} * piece.gains;
      const Complex* input = spectrum(centre - piece.delay).data();
      if (piece.kind == WidePiece::Kind::Real) {
        addReal(&plan_.realGains[gains], input, sum);
      } else if (piece.kind == WidePiece::Kind::Complex) {
        addComplex(&plan_.wideGains[gains], input, kPoints, sum);
      } else {
        addMirrored(&plan_.wideGains[gains], input, spectrum(centre + piece.delay).data(), sum);
      }
    }
    constexpr int kTop = kPoints - kNarrowBins;
    for (int delay = -band.narrowReach; delay <= band.narrowReach; ++delay) {
      const std::size_t piece = band.firstNarrow + band.narrowReach + delay;
      const Complex* gains = &plan_.narrowGains[piece * 2 * kNarrowBins];
      const Complex* input = spectrum(centre - delay).data();
      addComplex(gains, input, kNarrowBins, sum);
      addComplex(gains + kNarrowBins, input + kTop, kNarrowBins, sum + kTop);
    }
  }

  /// Takes the good frames of both parts that lie in the chunk, and reduces them while they are in the cache.
  void trim(const Tier& tier, const Span& span, int band, int index, int thread, Partial& partial) const {
    const std::int64_t start = (span.firstBlock + std::int64_t{index} * span.step) * tier.hop;
    partial = {binFrames_ > 0 ? start / binFrames_ - binning().firstBin() : 0};
    for (int part = 0; part < 2; ++part) {
      const std::int64_t first = start + (part == 0 ? 0 : span.partnerShift);
      const Range good = Range{first, tier.hop}.overlap(chunk());
      if (good.count == 0) continue;
      const int row = band + (fed().channels() == 2 ? part * bank().size() : 0);
      const std::span<float> samples =
          stores() ? output(row).subspan(good.first - chunk().first, good.count)
                   : std::span(reinterpret_cast<float*>(scratch(thread, 0).data()), good.count);
      takePart(&scratch(thread, 1)[good.first - first], part, samples);
      if (binFrames_ == 0) continue;
      const Binning own{good.first, good.count, binFrames_};
      for (std::int64_t bin = 0; bin < own.count(); ++bin) {
        partial.bins[own.firstBin() + bin - start / binFrames_].include(
            filter::summarise(samples.subspan(own.start(bin), own.start(bin + 1) - own.start(bin))));
      }
    }
  }

  Plan plan_;
  std::int64_t binFrames_;  ///< 0 if the bins are made from the stored samples
  int slab_;                ///< blocks between two rounds of forward transforms
  int ring_;
  HostBuffer<Complex> spectra_;
  HostBuffer<Complex> scratch_;
  HostBuffer<Partial> partials_;
  ComplexFft forward_;
  ComplexFft inverse_;
  std::vector<double> bandMs_;
};

}  // namespace

std::unique_ptr<Engine> makeCpuFused(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<CpuFused>(context, bank, sizing, Plan(context, bank));
}

}  // namespace ks::filter
