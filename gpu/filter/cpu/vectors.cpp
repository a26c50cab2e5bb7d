#include "gpu/filter/cpu/vectors.h"

#include <array>

#include "gpu/filter/bins.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filter/cpu/vectors.cpp"
#include "gpu/runtime/each_target.h"

HWY_BEFORE_NAMESPACE();
namespace ks::filter::HWY_NAMESPACE {
namespace {

using block_fft::kPoints;
using Parts = VectorFft::Parts;

//! @card "convolve vector" cpu
//! The scalar sum with its two loops exchanged: each tap is applied to 128 neighbouring outputs. Those sums
//! do not depend on each other, so one instruction serves up to sixteen, and the next need not wait for it.
//! It still runs on one core, and loads a vector of samples for every multiply-add.
//! @loads 4 bytes for 2 operations: a sample for each multiply-add
//! @card "convolve threaded" cpu
//! The vector sum, with groups of 128 outputs shared among all cores. The tasks only read the same taps and
//! write different outputs, so none waits for another. The work still grows with the number of taps, which is
//! what the FFT methods avoid.
//! @loads 4 bytes for 2 operations: a sample for each multiply-add
/// The two loops of `convolveScalar`, the other way round. The sums of a group do not depend on each other,
/// so they fill several vector registers, and one instruction takes a tap to up to sixteen of them.
void convolveVector(std::span<const float> taps, const float* input, float* output) {
  std::array<float, kOutputGroup> sums{};
  for (const float tap : taps) {
#pragma omp simd
    for (std::int64_t frame = 0; frame < kOutputGroup; ++frame) sums[frame] += tap * input[frame];
    ++input;
  }
  std::copy(sums.begin(), sums.end(), output);
}

void addReal(const float* gains, Parts input, Parts sum) {
  KS_INDEPENDENT
  for (int bin = 0; bin < kPoints; ++bin) {
    sum.re[bin] += gains[bin] * input.re[bin];
    sum.im[bin] += gains[bin] * input.im[bin];
  }
}

void addComplex(Parts gains, Parts input, int first, int bins, Parts sum) {
  KS_INDEPENDENT
  for (int bin = first; bin < first + bins; ++bin) {
    const float re = gains.re[bin - first];
    const float im = gains.im[bin - first];
    sum.re[bin] += re * input.re[bin] - im * input.im[bin];
    sum.im[bin] += re * input.im[bin] + im * input.re[bin];
  }
}

void addMirrored(Parts gains, Parts before, Parts after, Parts sum) {
  KS_INDEPENDENT
  for (int bin = 0; bin < kPoints; ++bin) {
    sum.re[bin] +=
        gains.re[bin] * (before.re[bin] + after.re[bin]) - gains.im[bin] * (before.im[bin] - after.im[bin]);
    sum.im[bin] +=
        gains.re[bin] * (before.im[bin] + after.im[bin]) + gains.im[bin] * (before.re[bin] - after.re[bin]);
  }
}

/// An addition must wait for the one before it, so the squares go to several sums in turn.
Bin summarise(std::span<const float> samples) {
  if (samples.empty()) return {};  // emulated vectors reduce infinite lanes to the largest finite float
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<float> floats;
  const hn::ScalableTag<double> doubles;
  const hn::Rebind<float, decltype(doubles)> halves;
  constexpr std::size_t kSums = 4;
  const std::size_t group = kSums * hn::Lanes(doubles);

  auto low = hn::Set(floats, INFINITY);
  auto high = hn::Set(floats, -INFINITY);
  hn::Vec<decltype(doubles)> sums[kSums];
  for (auto& sum : sums) sum = hn::Zero(doubles);
  for (; samples.size() >= group; samples = samples.subspan(group)) {
    for (std::size_t at = 0; at < group; at += hn::Lanes(floats)) {
      low = hn::Min(hn::LoadU(floats, &samples[at]), low);
      high = hn::Max(hn::LoadU(floats, &samples[at]), high);
    }
    for (std::size_t index = 0; index < kSums; ++index) {
      const auto wide = hn::PromoteTo(doubles, hn::LoadU(halves, &samples[index * hn::Lanes(doubles)]));
      sums[index] = hn::MulAdd(wide, wide, sums[index]);
    }
  }
  Bin bin{hn::GetLane(hn::MinOfLanes(floats, low)), hn::GetLane(hn::MaxOfLanes(floats, high)),
          hn::GetLane(hn::SumOfLanes(doubles, sums[0] + sums[1] + sums[2] + sums[3]))};
  for (const float sample : samples)
    bin = {std::min(bin.low, sample), std::max(bin.high, sample), bin.energy + double{sample} * sample};
  return bin;
}

}  // namespace
}  // namespace ks::filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ks::filter {

void convolveVector(std::span<const float> taps, const float* input, float* output) {
  KS_DISPATCH(convolveVector)(taps, input, output);
}

void addReal(const float* gains, VectorFft::Parts input, VectorFft::Parts sum) {
  KS_DISPATCH(addReal)(gains, input, sum);
}

void addComplex(VectorFft::Parts gains, VectorFft::Parts input, int first, int bins, VectorFft::Parts sum) {
  KS_DISPATCH(addComplex)(gains, input, first, bins, sum);
}

void addMirrored(VectorFft::Parts gains, VectorFft::Parts before, VectorFft::Parts after,
                 VectorFft::Parts sum) {
  KS_DISPATCH(addMirrored)(gains, before, after, sum);
}

Bin summarise(std::span<const float> samples) {
  return KS_DISPATCH(summarise)(samples);
}

}  // namespace ks::filter
#endif
