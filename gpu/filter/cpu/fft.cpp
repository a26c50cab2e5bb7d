// `fft` on the CPU: overlap-save, a pair of blocks to a task.
//
// A transform costs a CPU much less while it fits in the cache. So bands of like length form a tier with a
// block size of its own, and the input is transformed once for each tier.

#include "gpu/filter/fft.h"

#include <optional>

#include "gpu/filter/cpu/host_engine.h"
#include "gpu/filter/overlap_save.h"

namespace ks::filter {
namespace {

using Complex = std::complex<float>;

struct Tier {
  int firstBand;
  int bands;
  Blocks blocks;
  HostBuffer<float> gains;
  ComplexFft fft;
};

/// A pair of blocks for each thread, as far as the bands and channels of so many frames fit in 256 MB.
std::int64_t chooseChunk(const Bank& bank, const Sizing& sizing, Blocks largest) {
  const std::int64_t affordable = (1 << 26) / std::max(bank.size(), 4 * sizing.channels);
  return sizing.choose(std::min(threadCount() * largest.pairFrames(), affordable), largest.pairFrames());
}

class CpuFft final : public HostEngine {
 public:
  CpuFft(Context& context, const Bank& bank, const Sizing& sizing, Blocks largest)
      : HostEngine(context, bank, Layout(sizing, chooseChunk(bank, sizing, largest), 0)),
        largest_(largest.size),
        scratch_(context, "FFT scratch", 2 * largest_ * threadCount()) {
    std::size_t spectrumPoints = 0;
    for (int first = 0; first < bank.size(); first += tiers_.back().bands) {
      addTier(first, sizing);
      const Blocks blocks = tiers_.back().blocks;
      spectrumPoints =
          std::max<std::size_t>(spectrumPoints, divideUp(chunkFrames(), blocks.pairFrames()) * blocks.size);
    }
    spectra_.emplace(context, "input spectra", spectrumPoints);
  }

  void filter() override {
    for (const Tier& tier : tiers_) {
      const std::int64_t pairs = divideUp(chunk().count, tier.blocks.pairFrames());
      const auto points = static_cast<double>(pairs * tier.blocks.size);
      const double bytes = 2 * sizeof(Complex) * points;
      const double transform = 5 * points * std::log2(tier.blocks.size);
      context().parallelStage({"forward FFT", bytes, transform}, pairs,
                              [&](std::int64_t pair, int thread) { transformPair(tier, pair, thread); });
      for (int band = tier.firstBand; band < tier.firstBand + tier.bands; ++band) {
        context().parallelStage({"multiply, inverse FFT, trim", bytes, transform + 2 * points, band}, pairs,
                                [&](std::int64_t pair, int thread) { filterPair(tier, band, pair, thread); });
      }
    }
  }

 private:
  ComplexFft::Points scratch(int thread, int which, int size) const {
    return scratch_.view((2 * thread + which) * largest_, size);
  }

  ComplexFft::Points spectrum(const Tier& tier, std::int64_t pair) const {
    return spectra_->view(pair * tier.blocks.size, tier.blocks.size);
  }

  /// A band joins the tier unless blocks a quarter of the size would do for it.
  void addTier(int first, const Sizing& sizing) {
    const std::span<const Band> rest = std::span(bank().bands).subspan(first);
    const auto blocksOf = [&sizing](const Band& band) {
      return Blocks::forFilter(band.half(), sizing.frames, sizing.fftSize);
    };
    const Blocks blocks = blocksOf(rest.front());
    const auto end = std::find_if(rest.begin(), rest.end(), [&](const Band& band) {
      return band.half() > blocks.half || 4 * blocksOf(band).size <= blocks.size;
    });
    const std::span<const Band> members(rest.begin(), end);
    tiers_.push_back({first, static_cast<int>(members.size()), blocks,
                      spectralGains(context(), members, blocks.size), ComplexFft(blocks.size)});
  }

  //! @card "forward FFT" cpu method=fft
  //! Each task transforms two blocks of audio at once, as the real and imaginary parts of one. Bands of like
  //! length share a block size, and so share this transform. Long filters need long blocks, which cost more
  //! for each point once they outgrow the cache.
  void transformPair(const Tier& tier, std::int64_t pair, int thread) const {
    const Blocks blocks = tier.blocks;
    const auto packed = scratch(thread, 0, blocks.size);
    const std::span window(reinterpret_cast<float*>(scratch(thread, 1, blocks.size).data()),
                           blocks.size + blocks.hop());
    copyWindow(channel(), chunk().first - fed().first + blocks.inputStart(pair), window);
    for (int point = 0; point < blocks.size; ++point)
      packed[point] = {window[point], window[point + blocks.hop()]};
    tier.fft.forward(packed, spectrum(tier, pair));
  }

  //! @card "multiply, inverse FFT, trim" cpu
  //! Each task multiplies a spectrum by one band's gains, transforms it back, and keeps the part that
  //! the circular convolution did not spoil. The cost of a sample grows only with the logarithm of the
  //! block's length. Blocks are several times as long as the filter, so those of the low bands may not fit
  //! the cache.
  void filterPair(const Tier& tier, int band, std::int64_t pair, int thread) const {
    const Blocks blocks = tier.blocks;
    const auto product = scratch(thread, 0, blocks.size);
    const auto result = scratch(thread, 1, blocks.size);
    const auto input = spectrum(tier, pair);
    const float* gains = &tier.gains[static_cast<std::size_t>(band - tier.firstBand) * blocks.size];
    for (int bin = 0; bin < blocks.size; ++bin) product[bin] = input[bin] * gains[bin];
    if (const std::size_t reals = static_cast<std::size_t>(tier.bands) * blocks.size;
        tier.gains.size() > reals) {
      for (int bin = 0; bin < blocks.size; ++bin)
        product[bin] += Complex(-input[bin].imag(), input[bin].real()) * gains[reals + bin];
    }
    tier.fft.inverse(product, result);

    const std::span<float> out = output(band).subspan(pair * blocks.pairFrames());
    const std::int64_t reals = std::min<std::int64_t>(blocks.hop(), std::ssize(out));
    const std::int64_t imaginaries = std::min<std::int64_t>(blocks.hop(), std::ssize(out) - reals);
    const Complex* good = &result[blocks.half];
    for (std::int64_t frame = 0; frame < reals; ++frame) out[frame] = good[frame].real();
    for (std::int64_t frame = 0; frame < imaginaries; ++frame) out[reals + frame] = good[frame].imag();
  }

  std::size_t largest_;
  HostBuffer<Complex> scratch_;
  std::vector<Tier> tiers_;
  std::optional<HostBuffer<Complex>> spectra_;
};

}  // namespace

std::unique_ptr<Engine> makeCpuFft(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<CpuFft>(context, bank, sizing,
                                  Blocks::forFilter(bank.longestHalf(), sizing.frames, sizing.fftSize));
}

}  // namespace ks::filter
