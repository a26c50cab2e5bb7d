#include "gpu/filter/overlap_save.h"

#include <algorithm>
#include <bit>

#include "gpu/filter/fftw.h"

namespace ks::filter {

Blocks Blocks::forFilter(int half, std::int64_t frames) {
  const std::uint64_t spoiled = 2ULL * half;
  const std::uint64_t wanted = std::min(4 * spoiled, spoiled + divideUp<std::uint64_t>(frames, 2));
  return {static_cast<int>(std::bit_ceil(std::max({wanted, spoiled + 1, kSmallest}))), half};
}

HostBuffer<float> spectralGains(Context& context, std::span<const Band> bands, int size) {
  HostBuffer<float> gains(context, "band spectra", bands.size() * size);
  const RealFft fft(context, size);
  for (std::size_t band = 0; band < bands.size(); ++band) {
    context.stage({"transform taps", 12.0 * size, 2.5 * size * std::log2(size)}, [&] {
      const auto spectrum = fft.runCentred(bands[band].taps);
      for (int bin = 0; bin < size; ++bin) {
        gains[band * size + bin] = static_cast<float>(spectrum[std::min(bin, size - bin)].real() / size);
      }
    });
  }
  return gains;
}

}  // namespace ks::filter
