#pragma once

#include <cstddef>

// The passes of Fft. A first one of radix 8 splits a transform into eight shorter ones, and lays them side by
// side in the output: a row holds one point of each, as eight real parts and then eight imaginary parts. The
// other passes work in place on whole rows, so vector lanes never mix. They go depth first, so that most of
// them stay in the cache.

namespace ks::filter::fft_passes {

inline constexpr std::size_t kLanes = 8;
inline constexpr std::size_t kSmallest = 16 * kLanes;

/// The first pass has a table for each kLanes rows: for lanes 1 to 7, the rows' real and then imaginary
/// parts.
inline constexpr std::size_t kTileFactors = 2 * (kLanes - 1) * kLanes;

/// The factors of the later passes follow. Each pass joins four parts into one of so many rows, and has three
/// complex factors for each row of a part. The longest comes first, and parts of up to kLeafRows need none.
inline constexpr std::size_t kLeafRows = 8;
constexpr std::size_t passFactors(std::size_t rows) {
  return rows / 4 * 6;
}

/// `from` and `to` are `size` complex numbers. The inverse swaps their parts before and after.
void transform(const float* twiddles, const float* from, float* to, std::size_t size, bool inverse);
void transform(const double* twiddles, const double* from, double* to, std::size_t size, bool inverse);

}  // namespace ks::filter::fft_passes
