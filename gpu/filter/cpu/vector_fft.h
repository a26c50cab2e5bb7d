#pragma once

#include "gpu/filter/block_fft.h"
#include "gpu/runtime/buffer.h"

namespace ks::filter {

/// The transform of `fused` on a CPU. Real and imaginary parts lie in arrays of their own, so nothing before
/// or after it has to shuffle them within a vector.
class VectorFft {
 public:
  struct Parts {
    float* re;
    float* im;
  };

  static constexpr int kNarrowBins = block_fft::kPoints / 32;
  static constexpr int kScratchFloats = block_fft::kPoints + 128;  ///< in each part

  explicit VectorFft(Context& context);

  // These are unnormalised, over block_fft::kPoints. `to` may be `from`, but `scratch` must be neither.

  void forward(Parts from, Parts scratch, Parts to) const;

  /// If there are `gains`, each bin is multiplied by its own as it is read.
  void inverse(Parts from, Parts scratch, Parts to, const float* gains = nullptr) const;

  /// Reads only the first and the last kNarrowBins, and takes the others to be zero.
  void inverseOfNarrow(Parts from, Parts scratch, Parts to) const;

 private:
  /// For each pass of radix 8, and each 16 of its sets: four factors, as 16 real and 16 imaginary parts.
  HostBuffer<float> twiddles_;
};

}  // namespace ks::filter
