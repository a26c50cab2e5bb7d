#pragma once

#include <cstdint>
#include <span>

#include "gpu/filter/bank.h"
#include "gpu/runtime/buffer.h"
#include "gpu/runtime/portable.h"

namespace ks::filter {

/// How overlap-save cuts a chunk into blocks of `size` frames. A circular convolution spoils `half` frames at
/// each end of a block and leaves `hop()` good ones between them.
///
/// The taps are real, so two blocks share one complex transform as its real and imaginary parts.
struct Blocks {
  static constexpr std::uint64_t kSmallest = 1024;

  int size;  ///< a power of two
  int half;

  /// At least three quarters of each block are good, unless the whole signal fits a smaller pair.
  static Blocks forFilter(int half, std::int64_t frames);

  /// Blocks of `size` frames, unless that is 0. Throws Error if it is no power of two above the filter's
  /// length.
  static Blocks forFilter(int half, std::int64_t frames, int size);

  KS_PORTABLE int hop() const { return size - 2 * half; }
  KS_PORTABLE std::int64_t pairFrames() const { return std::int64_t{2} * hop(); }

  /// The frame of the chunk at point 0 of a pair's real part. The imaginary part starts `hop()` later.
  KS_PORTABLE std::int64_t inputStart(std::int64_t pair) const { return pair * pairFrames() - half; }
};

/// For each band in turn, the `size` factors to multiply a block's spectrum by, with the inverse transform's
/// 1 / size. They are real if the bands have zero phase. Otherwise all the imaginary parts follow.
HostBuffer<float> spectralGains(Context& context, std::span<const Band> bands, int size);

}  // namespace ks::filter
