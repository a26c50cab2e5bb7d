#include "gpu/filter/overlap_save.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gpu/filter/fft.h"

namespace ks::filter {

Blocks Blocks::forFilter(int half, std::int64_t frames) {
  const std::uint64_t spoiled = 2ULL * half;
  const std::uint64_t wanted = std::min(4 * spoiled, spoiled + divideUp<std::uint64_t>(frames, 2));
  return {static_cast<int>(std::bit_ceil(std::max({wanted, spoiled + 1, kSmallest}))), half};
}

Blocks Blocks::forFilter(int half, std::int64_t frames, int size) {
  if (size == 0) return forFilter(half, frames);
  const std::uint64_t least = std::bit_ceil(std::max<std::uint64_t>(2ULL * half + 2, kSmallest));
  if (std::cmp_less(size, least) || !std::has_single_bit(static_cast<unsigned>(size)))
    throw Error(fmt::format("the FFT size must be a power of two, and for these taps at least {}", least));
  return {size, half};
}

//! @card "transform taps" cpu double aside
//! Transforms each band's taps once, in double precision, to get the gains by which every block's spectrum is
//! multiplied.
HostBuffer<float> spectralGains(Context& context, std::span<const Band> bands, int size) {
  const bool real =
      std::all_of(bands.begin(), bands.end(), [](const Band& band) { return band.symmetric(); });
  const std::size_t count = bands.size() * size;
  HostBuffer<float> gains(context, "band spectra", real ? count : 2 * count);
  const RealFft fft(context, size);
  for (std::size_t band = 0; band < bands.size(); ++band) {
    context.stage({"transform taps", 12.0 * size, 2.5 * size * std::log2(size)}, [&] {
      const auto spectrum = fft.runCentred(bands[band].taps);
      for (int bin = 0; bin < size; ++bin) {
        const std::complex<double> gain = bin <= size / 2 ? spectrum[bin] : std::conj(spectrum[size - bin]);
        gains[band * size + bin] = static_cast<float>(gain.real() / size);
        if (!real) gains[count + band * size + bin] = static_cast<float>(gain.imag() / size);
      }
    });
  }
  return gains;
}

}  // namespace ks::filter
