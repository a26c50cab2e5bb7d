// `fft`: overlap-save with cuFFT. The input is transformed once; each band is then a product of spectra and
// an inverse transform, however many taps it has. Every pass is bound by memory, not by arithmetic.

#include "gpu/filter/cuda/device_engine.h"
#include "gpu/filter/overlap_save.h"
#include "gpu/runtime/cuda/fft_plan.h"

namespace ks::filter {
namespace {

using Direction = cuda::FftPlan::Direction;

constexpr int kThreads = 256;
constexpr int kPointsPerThread = 4;  // several loads in flight for each thread keep the memory busy
constexpr int kPointsPerBlock = kThreads * kPointsPerThread;

/// Calls `visit(index, pair, point)` for this thread's points, where `index` runs over all pairs.
template <class Visit>
__device__ void forEachPoint(Blocks blocks, const Visit& visit) {
  const unsigned blocksPerPair = blocks.size / kPointsPerBlock;
  const std::int64_t pair = blockIdx.x / blocksPerPair;
  const auto first = static_cast<int>(blockIdx.x % blocksPerPair * kPointsPerBlock + threadIdx.x);
#pragma unroll
  for (int step = 0; step < kPointsPerThread; ++step) {
    const int point = first + step * kThreads;
    visit(pair * blocks.size + point, pair, point);
  }
}

//! @card "pack blocks" cuda
//! Copies two overlapping blocks of audio into the real and imaginary parts of one, so that a complex
//! transform does both. It only moves data.
/// Two overlapping blocks of input become the real and imaginary parts of one.
__global__ void packPairs(cuda::Stamps stamps, const float* __restrict__ input, Blocks blocks,
                          float2* __restrict__ packed) {
  const cuda::Timed timed(stamps.ofEvenWarps());
  forEachPoint(blocks, [&](std::int64_t index, std::int64_t pair, int point) {
    const float* sample = input + blocks.inputStart(pair) + point;
    packed[index] = {sample[0], sample[blocks.hop()]};
  });
}

//! @card "multiply spectra" cuda
//! Multiplies the input's spectrum by one band's gains, which stands for the whole convolution, however many
//! taps there are. With real gains that is two multiplications for 16 bytes read and written, so memory sets
//! the speed. Each thread takes four points, to keep several loads in flight.
/// Unless the gains are real, their imaginary parts lie `apart` further on.
template <bool Real>
__global__ void multiplySpectra(cuda::Stamps stamps, const float2* __restrict__ spectra,
                                const float* __restrict__ gains, std::size_t apart, Blocks blocks,
                                float2* __restrict__ products) {
  const cuda::Timed timed(stamps.ofEvenWarps());
  forEachPoint(blocks, [&](std::int64_t index, std::int64_t /*pair*/, int bin) {
    const float2 value = spectra[index];
    float2 product{value.x * gains[bin], value.y * gains[bin]};
    if (!Real) product = {product.x - value.y * gains[apart + bin], product.y + value.x * gains[apart + bin]};
    products[index] = product;
  });
}

//! @card "trim blocks" cuda
//! Drops the ends of each block, which the circular convolution spoiled, and lays the rest end to end. It
//! does no arithmetic: it is one more pass over memory for every band.
/// Drops the ends that the circular convolution spoiled, and lays the two blocks end to end.
__global__ void trimPairs(cuda::Stamps stamps, const float2* __restrict__ results, Blocks blocks,
                          float* __restrict__ output) {
  const cuda::Timed timed(stamps.ofEvenWarps());
  forEachPoint(blocks, [&](std::int64_t index, std::int64_t pair, int frame) {
    if (frame >= blocks.hop()) return;
    const float2 value = results[index + blocks.half];
    output[pair * blocks.pairFrames() + frame] = value.x;
    output[pair * blocks.pairFrames() + frame + blocks.hop()] = value.y;
  });
}

class Fft final : public DeviceEngine {
 public:
  Fft(Context& context, const Bank& bank, Blocks blocks, const Layout& layout)
      : DeviceEngine(context, bank, layout),
        blocks_(blocks),
        pairs_(layout.chunkFrames / blocks.pairFrames()),
        gains_(uploadConstants("band spectra", spectralGains(context, bank.bands, blocks.size).view())),
        spectra_(context, "input spectra", pairs_ * blocks.size),
        products_(context, "band products", spectra_.size()),
        plan_(context, blocks.size, static_cast<int>(pairs_)) {}

  void filter() override {
    const auto points = static_cast<double>(spectra_.size());
    const double passBytes = 2 * sizeof(float2) * points;
    const double trimBytes = 2 * sizeof(float) * static_cast<double>(chunkFrames());
    const std::size_t reals = static_cast<std::size_t>(bank().size()) * blocks_.size;
    const auto multiply = gains_.size() == reals ? multiplySpectra<true> : multiplySpectra<false>;
    const Shape shape{pairs_ * blocks_.size / kPointsPerBlock, kThreads};

    stream().launch({"pack blocks", passBytes}, shape, packPairs, input(), blocks_, spectra_.data());
    plan_.run(stream(), "forward FFT", -1, Direction::Forward, spectra_.data(), spectra_.data());
    for (int band = 0; band < bank().size(); ++band) {
      const float* gains = gains_.data() + static_cast<std::size_t>(band) * blocks_.size;
      stream().launch({"multiply spectra", passBytes, 2 * points, band}, shape, multiply, spectra_.data(),
                      gains, reals, blocks_, products_.data());
      plan_.run(stream(), "inverse FFT", band, Direction::Inverse, products_.data(), products_.data());
      stream().launch({"trim blocks", trimBytes, 0, band}, shape, trimPairs, products_.data(), blocks_,
                      output(band));
    }
    stream().finish();
  }

 private:
  Blocks blocks_;
  std::int64_t pairs_;
  DeviceBuffer<float> gains_;
  DeviceBuffer<float2> spectra_;
  DeviceBuffer<float2> products_;
  cuda::FftPlan plan_;
};

}  // namespace

std::unique_ptr<Engine> makeCudaFft(Context& context, const Bank& bank, const Sizing& sizing) {
  constexpr std::int64_t kPreferredFrames = 4'000'000;
  constexpr std::int64_t kMostSamples = 1 << 26;
  // A multiple of 32 keeps the rows of every pass aligned for whole-warp accesses.
  const Blocks blocks =
      Blocks::forFilter(roundUp(bank.longestHalf(), kWarpSize), sizing.frames, sizing.fftSize);
  static_assert(Blocks::kSmallest % kPointsPerBlock == 0);
  const std::int64_t preferred =
      std::min(kPreferredFrames, kMostSamples / std::max(bank.size(), 8 * sizing.channels));
  return std::make_unique<Fft>(context, bank, blocks,
                               Layout(sizing, sizing.choose(preferred, blocks.pairFrames()), blocks.half));
}

}  // namespace ks::filter
