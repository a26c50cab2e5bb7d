#include "gpu/filter/reference.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filter/reference.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::filter::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kGroup = Reference::kGroup;

//! @card "reference (double)" cpu double aside
//! Checks the method's result on an excerpt. It is the definition of the filter: each output is the sum of
//! every tap times a sample, in double precision.
//! @loads 8 bytes for 2 operations: a sample for each multiply-add
//! @card "reference (double)" cpu method=reference double
//! The definition of the filter: each output is the sum of every tap times a sample, in double precision. It
//! works on 32 neighbouring outputs at once, in vector instructions and on all cores. It uses the processor
//! well and is still slow, because the work grows with the number of taps.
//! @loads 8 bytes for 2 operations: a sample for each multiply-add
/// kGroup neighbouring outputs. Each is a plain sum in the order of the taps; doing several side by side only
/// keeps the processor busy.
void convolve(std::span<const double> taps, const double* input, double* output) {
  std::array<double, kGroup> sums{};
  for (auto tap = taps.rbegin(); tap != taps.rend(); ++tap) {
#pragma omp simd
    for (std::int64_t index = 0; index < kGroup; ++index) sums[index] += *tap * input[index];
    ++input;
  }
  std::copy(sums.begin(), sums.end(), output);
}

}  // namespace
}  // namespace ks::filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::filter {

Reference::Reference(Context& context, const Bank& bank)
    : context_(context),
      bank_(bank),
      halo_(bank.longestHalf()),
      chunkFrames_(kGroup * kGroupsPerThread * threadCount()),
      window_(context, "reference window", chunkFrames_ + std::int64_t{2} * halo_),
      outputs_(context, "reference outputs", chunkFrames_ * bank.size()) {}

void Reference::run(std::span<const float> channel, Range chunk) {
  if (chunk.count > chunkFrames_) throw std::length_error("the chunk is too long for the reference");
  frames_ = chunk.count;
  copyWindow(channel, chunk.first - halo_, window_.view());
  for (int index = 0; index < bank_.size(); ++index) {
    const Band& band = bank_.bands[index];
    const auto taps = static_cast<double>(band.taps.size());
    const auto frames = static_cast<double>(frames_);
    const Work work{"reference (double)", 2 * sizeof(double) * (taps + frames), 2 * taps * frames, index};
    context_.parallelStage(work, divideUp(frames_, kGroup), [&](std::int64_t group, int) {
      const double* input = &window_[halo_ - band.half() + group * kGroup];
      KS_DISPATCH(convolve)(band.taps, input, &outputs_[index * chunkFrames_ + group * kGroup]);
    });
  }
}

}  // namespace ks::filter
#endif
