#pragma once

#include "gpu/filter/block_fft.h"
#include "gpu/runtime/buffer.h"

namespace ks::filter {

/// The transform of block_fft.h on a CPU, whose vector lanes stand in for the threads of a warp. Real and
/// imaginary parts lie in arrays of their own, so nothing before or after it has to shuffle them either.
class VectorFft {
 public:
  struct Parts {
    float* re;
    float* im;
  };

  static constexpr int kScratchFloats = block_fft::kPoints + 256;  ///< in each part
  static constexpr std::ptrdiff_t kColumns = 32;  ///< small transforms that are done side by side
  static constexpr std::ptrdiff_t kGroupFloats = kColumns * 16;  ///< their twiddle factors

  explicit VectorFft(Context& context);

  /// Unnormalised, over block_fft::kPoints. `to` may be `from`, but `scratch` must be neither.
  void forward(Parts from, Parts scratch, Parts to) const;
  void inverse(Parts from, Parts scratch, Parts to) const {
    forward({from.im, from.re}, scratch, {to.im, to.re});
  }

 private:
  HostBuffer<float>
      twiddles_;  ///< for each group of 32 sets: eight factors, each as 32 real and 32 imaginary parts
};

}  // namespace ks::filter
