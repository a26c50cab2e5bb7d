// `scalar`, `vector` and `threaded`: the direct sum in single precision, three times over. All do the same
// multiply-adds, and differ only in how many the processor may do at once.

#include "gpu/filter/cpu/host_engine.h"
#include "gpu/filter/cpu/vectors.h"

namespace ks::filter {
namespace {

//! @card "convolve scalar" cpu
//! Sums every tap times a sample, for one output at a time, on one core. Each addition needs the result of
//! the one before, so the core waits some cycles for every tap. The vector units and the other cores do
//! nothing.
//! @loads 8 bytes for 2 operations: a tap and a sample for each multiply-add
/// One output at a time. Each addition needs the one before it, so the processor waits some cycles for every
/// tap.
void convolveScalar(std::span<const float> taps, const float* input, float* output) {
  for (std::int64_t frame = 0; frame < kOutputGroup; ++frame) {
    float sum = 0;
    for (std::size_t tap = 0; tap < taps.size(); ++tap) sum += taps[tap] * input[frame + tap];
    output[frame] = sum;
  }
}

struct Rung {
  Name name;
  void (*convolve)(std::span<const float> taps, const float* input, float* output);
  bool threaded;
  double productsPerStep;  ///< on each core, for some milliseconds
};

class CpuDirect final : public HostEngine {
 public:
  CpuDirect(Context& context, const Bank& bank, const Sizing& sizing, const Rung& rung)
      : HostEngine(context, bank, Layout(sizing, chooseChunk(bank, sizing, rung), 0)),
        rung_(rung),
        halo_(bank.longestHalf()),
        window_(context, "input window", chunkFrames() + std::int64_t{2} * halo_),
        taps_(context, "band taps", static_cast<std::size_t>(bank.totalTaps())) {
    float* to = taps_.data();
    for (const Band& band : bank.bands) to = std::copy(band.taps.rbegin(), band.taps.rend(), to);
  }

  void filter() override {
    const std::int64_t groups = divideUp(chunk().count, kOutputGroup);
    const auto frames = static_cast<double>(groups * kOutputGroup);
    copyWindow(channel(), chunk().first - fed().first - halo_, window_.view());
    std::size_t firstTap = 0;
    for (int band = 0; band < bank().size(); ++band) {
      const std::span<const float> taps = taps_.view(firstTap, bank().bands[band].taps.size());
      firstTap += taps.size();
      const float* input = &window_[halo_ - bank().bands[band].half()];
      const auto count = static_cast<double>(taps.size());
      const Work work{rung_.name, 2 * sizeof(float) * (frames + count), 2 * frames * count, band};
      const std::int64_t tasks =
          rung_.threaded ? std::min<std::int64_t>(groups, kTasksPerThread * threadCount()) : 1;
      context().parallelStage(work, tasks, [&](std::int64_t task, int) {
        for (std::int64_t group = groups * task / tasks; group < groups * (task + 1) / tasks; ++group) {
          context().checkStop();
          rung_.convolve(taps, input + group * kOutputGroup, output(band).data() + group * kOutputGroup);
        }
      });
    }
  }

 private:
  static constexpr std::int64_t kTasksPerThread = 4;

  static std::int64_t chooseChunk(const Bank& bank, const Sizing& sizing, const Rung& rung) {
    const int threads = rung.threaded ? threadCount() : 1;
    const double groups = std::clamp(rung.productsPerStep / bank.totalTaps() / kOutputGroup, 1.0, 512.0);
    const std::int64_t affordable = (1 << 26) / std::max(bank.size(), 4 * sizing.channels);
    return sizing.choose(std::min(affordable, static_cast<std::int64_t>(groups) * kOutputGroup * threads),
                         kOutputGroup);
  }

  Rung rung_;
  int halo_;
  HostBuffer<float> window_;
  HostBuffer<float> taps_;  ///< band after band, each last first
};

}  // namespace

std::unique_ptr<Engine> makeCpuScalar(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<CpuDirect>(context, bank, sizing,
                                     Rung{"convolve scalar", convolveScalar, false, 1e7});
}

std::unique_ptr<Engine> makeCpuVector(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<CpuDirect>(context, bank, sizing,
                                     Rung{"convolve vector", convolveVector, false, 2e8});
}

std::unique_ptr<Engine> makeCpuThreaded(Context& context, const Bank& bank, const Sizing& sizing) {
  return std::make_unique<CpuDirect>(context, bank, sizing,
                                     Rung{"convolve threaded", convolveVector, true, 2e8});
}

}  // namespace ks::filter
