// `direct`: the definition as a kernel. Each thread sums all the taps for one output.
//
// Every multiply-add needs two loads, so the cache sets the speed and the arithmetic units mostly wait.

#include "gpu/filter/cuda/device_engine.h"
#include "gpu/filter/cuda/direct.h"
#include "gpu/runtime/cuda/warp.cuh"

namespace ks::filter {
namespace {

constexpr int kThreads = 256;

//! @card "convolve direct" cuda
//! Each thread sums every tap times a sample for one output. Neighbouring threads read neighbouring samples,
//! and nearly all reads are served by the cache. But every multiply-add needs two loads, so the cache sets
//! the speed and the arithmetic units mostly wait.
//! @loads 8 bytes for 2 operations: a tap and a sample for each multiply-add
/// The taps come last first.
__global__ void convolveDirect(cuda::Stamps stamps, const float* __restrict__ input,
                               const float* __restrict__ taps, int half, float* __restrict__ output) {
  const cuda::Timed timed(stamps);
  const std::int64_t frame = cuda::globalThread();
  const float* first = input + frame - half;
  float sum = 0;
  for (int tap = 0; tap <= 2 * half; ++tap) sum += taps[tap] * first[tap];
  output[frame] = sum;
}

class Direct final : public DeviceEngine {
 public:
  Direct(Context& context, const Bank& bank, const Layout& layout) : DeviceEngine(context, bank, layout) {
    for (const Band& band : bank.bands) {
      taps_.push_back(uploadConstants("band taps", std::vector<float>(band.taps.rbegin(), band.taps.rend())));
    }
  }

  void filter() override {
    const auto frames = static_cast<double>(loadedFrames());
    for (int band = 0; band < bank().size(); ++band) {
      const auto taps = static_cast<double>(taps_[band].size());
      stream().launch({"convolve direct", 2 * sizeof(float) * (frames + taps), 2 * frames * taps, band},
                      {divideUp<std::int64_t>(loadedFrames(), kThreads), kThreads}, convolveDirect, input(),
                      taps_[band].data(), bank().bands[band].half(), output(band));
    }
    stream().finish();
  }

 private:
  std::vector<DeviceBuffer<float>> taps_;
};

}  // namespace

Layout directLayout(const Device& card, const Bank& bank, const Sizing& sizing) {
  constexpr std::int64_t kFramesPerProcessor = 1024;
  constexpr double kMostProducts = 1e9;  // in one launch, for each multiprocessor
  const std::int64_t preferred = kFramesPerProcessor * card.processors;
  const std::int64_t frames =
      withBriefLaunches(sizing, preferred, card, kMostProducts / (2 * bank.longestHalf() + 1))
          .choose(preferred, kThreads);
  return {sizing, frames, bank.longestHalf()};
}

std::unique_ptr<Engine> makeCudaDirect(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<Direct>(context, bank, directLayout(context.device(), bank, sizing));
}

}  // namespace ks::filter
