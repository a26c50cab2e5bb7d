// `tiled`: the same sum as `direct`, arranged so that each load feeds many multiplications.
//
// A block stages a tile of taps and the input that they touch in shared memory. Each thread keeps a run of
// outputs in registers. Where the taps are symmetric, the two samples that share a tap are added first.

#include "gpu/filter/cuda/device_engine.h"
#include "gpu/runtime/cuda/warp.cuh"

namespace ks::filter {
namespace {

constexpr int kThreads = 128;
constexpr int kRun = 11;  // outputs for each thread; odd, so that a warp's reads fall in different banks
constexpr int kTileFrames = kThreads * kRun;
constexpr int kTileTaps = 32 * kRun;
constexpr int kSpan = kTileFrames + kTileTaps - 1;
constexpr std::size_t kSharedBytes = sizeof(float) * 2 * (kSpan + kTileTaps);

//! @card "convolve tiled" cuda
//! The direct sum, arranged so that each load feeds many multiplications. A block stages 352 taps and the
//! samples that they touch in shared memory, and each thread keeps 11 outputs in registers. Where taps are
//! symmetric, the two samples that share one are added first, which halves the multiplications. The work
//! still grows with the number of taps.
//! @loads 212 bytes for 363 operations: 11 taps and 42 samples for each 11 by 11 pairs
/// y[i] is the sum over k of h[k] · x[i - k] + h[-k] · x[i + k]. `folded` holds the h[k], and then the h[-k].
template <bool Symmetric>
__global__ void __launch_bounds__(kThreads)
    convolveTiled(cuda::Stamps stamps, const float* __restrict__ input, const float* __restrict__ folded,
                  int tiles, float* __restrict__ output) {
  const cuda::Timed timed(stamps);
  extern __shared__ float shared[];
  float* past = shared;
  float* future = past + kSpan;
  float* taps = future + kSpan;
  float* mirror = taps + kTileTaps;
  const std::int64_t origin = static_cast<std::int64_t>(blockIdx.x) * kTileFrames;
  const int mine = static_cast<int>(threadIdx.x) * kRun;

  // The outer taps are the smallest, and adding them first rounds least.
  float sums[kRun] = {};
  for (int firstTap = (tiles - 1) * kTileTaps; firstTap >= 0; firstTap -= kTileTaps) {
    // Stage the tile.
    cuda::blockCopy(input + origin - firstTap - (kTileTaps - 1), kSpan, past);
    cuda::blockCopy(input + origin + firstTap, kSpan, future);
    cuda::blockCopy(folded + firstTap, kTileTaps, taps);
    if (!Symmetric) cuda::blockCopy(&folded[tiles * kTileTaps + firstTap], kTileTaps, mirror);
    __syncthreads();

    // kRun taps by kRun outputs touch only 2 kRun - 1 samples on each side. Unrolled, each is loaded once.
    for (int group = kTileTaps - kRun; group >= 0; group -= kRun) {
#pragma unroll
      for (int tap = group + kRun - 1; tap >= group; --tap) {
#pragma unroll
        for (int out = 0; out < kRun; ++out) {
          const float before = past[mine + out + kTileTaps - 1 - tap];
          const float after = future[mine + out + tap];
          sums[out] += Symmetric ? taps[tap] * (before + after) : taps[tap] * before + mirror[tap] * after;
        }
      }
    }
    __syncthreads();
  }

  // Go through shared memory, so that neighbouring threads write neighbouring outputs.
#pragma unroll
  for (int out = 0; out < kRun; ++out) past[mine + out] = sums[out];
  __syncthreads();
  cuda::blockCopy(past, kTileFrames, output + origin);
}

/// h[0] / 2, since it meets the same sample twice; then h[1] to h[half]; then zeros to fill the last tile.
/// The same follows for the other side.
std::vector<float> fold(const Band& band) {
  const std::size_t side = roundUp(band.half() + 1, kTileTaps);
  std::vector<float> folded(2 * side);
  for (int tap = 0; tap <= band.half(); ++tap) {
    const double share = tap == 0 ? 0.5 : 1;
    folded[tap] = static_cast<float>(share * band.taps[band.half() + tap]);
    folded[side + tap] = static_cast<float>(share * band.taps[band.half() - tap]);
  }
  return folded;
}

class Tiled final : public DeviceEngine {
 public:
  Tiled(Context& context, const Bank& bank, const Layout& layout) : DeviceEngine(context, bank, layout) {
    for (const Band& band : bank.bands) {
      folded_.push_back(uploadConstants("folded taps", fold(band)));
      symmetric_.push_back(band.symmetric());
    }
  }

  void filter() override {
    const auto frames = static_cast<double>(loadedFrames());
    for (int band = 0; band < bank().size(); ++band) {
      const double taps = bank().bands[band].half() + 1;
      stream().launch({"convolve tiled", sizeof(float) * (2 * frames + 3 * taps),
                       (symmetric_[band] ? 3 : 4) * frames * taps, band},
                      {divideUp<std::int64_t>(loadedFrames(), kTileFrames), kThreads, kSharedBytes},
                      symmetric_[band] ? convolveTiled<true> : convolveTiled<false>, input(),
                      folded_[band].data(), static_cast<int>(folded_[band].size()) / kTileTaps / 2,
                      output(band));
    }
    stream().finish();
  }

 private:
  std::vector<DeviceBuffer<float>> folded_;
  std::vector<bool> symmetric_;
};

}  // namespace

std::unique_ptr<Engine> makeCudaTiled(Context& context, const Bank& bank, const Sizing& sizing) {
  constexpr std::int64_t kTilesPerProcessor = 6;
  const std::int64_t preferred = kTilesPerProcessor * kTileFrames * context.device().processors;
  const int halo = roundUp(bank.longestHalf() + 1, kTileTaps);
  constexpr double kMostPairs = 2e9;  // of taps, in one launch, for each multiprocessor
  const std::int64_t frames = withBriefLaunches(sizing, preferred, context.device(), kMostPairs / halo)
                                  .choose(preferred, kTileFrames);
  return std::make_unique<Tiled>(context, bank, Layout(sizing, frames, halo));
}

}  // namespace ks::filter
