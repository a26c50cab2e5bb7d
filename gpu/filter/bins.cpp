#include "gpu/filter/bins.h"

#include "gpu/filter/cpu/wide_vectors.h"

namespace ks::filter {

KS_WIDE_VECTORS Bin summarise(std::span<const float> samples) {
  float low = INFINITY;
  float high = -INFINITY;
  double energy = 0;
  const float* data = samples.data();
  const std::size_t size = samples.size();
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : energy)
  for (std::size_t index = 0; index < size; ++index) {
    const float sample = data[index];
    low = sample < low ? sample : low;
    high = sample > high ? sample : high;
    energy += static_cast<double>(sample) * sample;
  }
  return {low, high, energy};
}

}  // namespace ks::filter
