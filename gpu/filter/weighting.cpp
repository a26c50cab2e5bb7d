#include "gpu/filter/weighting.h"

#include <bit>
#include <numbers>

#include "gpu/filter/fft.h"

namespace ks::filter {
namespace {

using Complex = std::complex<double>;

Complex network(Weighting weighting, double hertz) {
  if (weighting == Weighting::Z) return 1;
  const Complex s(0, hertz);
  const auto highPass = [s](double corner) { return s / (s + corner); };
  const Complex c = highPass(20.598997) * 12194.217 / (s + 12194.217);
  return weighting == Weighting::C ? c * c : c * c * highPass(107.65265) * highPass(737.86223);
}

/// Drops as many outer taps as together could change no sample by more than a ten-millionth of full scale.
void shorten(Band& band) {
  const std::size_t last = band.taps.size() - 1;
  std::size_t cut = 0;
  for (double dropped = 0; cut < last / 2; ++cut) {
    dropped += std::abs(band.taps[cut]) + std::abs(band.taps[last - cut]);
    if (dropped > 1e-7) break;
  }
  const auto outer = static_cast<std::ptrdiff_t>(cut);
  band.taps = {band.taps.begin() + outer, band.taps.end() - outer};
}

}  // namespace

std::complex<double> weightingResponse(Weighting weighting, double hertz) {
  return network(weighting, hertz) / std::abs(network(weighting, 1000));
}

//! @card "weight the bands" cpu aside
//! Makes a second copy of each band with the A or C weighting in its taps, so that weighted levels need no
//! separate filter on the audio.
Band weigh(Context& context, const Band& band, Weighting weighting, int sampleRate) {
  const int half = band.half() + weightingReach(sampleRate);
  const auto size = static_cast<int>(std::bit_ceil(2U * half + 1));
  const RealFft fft(context, size);
  const auto spectrum = fft.runCentred(band.taps);

  // A shift of under half a sample makes the response real at the Nyquist frequency, so that the taps die
  // away.
  const double turn =
      std::remainder(std::arg(weightingResponse(weighting, sampleRate / 2.0)), std::numbers::pi);
  const double scale = 1 / std::abs(network(weighting, 1000)) / size;

  // The Hartley transform, the real part of a spectrum less the imaginary, is its own inverse.
  for (int bin = 0; bin <= size / 2; ++bin) {
    const double share = 2.0 * bin / size;
    const Complex gain =
        spectrum[bin] * network(weighting, share * sampleRate / 2) * std::polar(scale, -turn * share);
    fft.input()[(size - bin) % size] = gain.real() + gain.imag();
    fft.input()[bin] = gain.real() - gain.imag();
  }
  const auto taps = fft.run();
  Band result{band.lowHz, band.centreHz, band.highHz, std::vector<double>(2 * half + 1)};
  for (int tap = 0; tap <= half; ++tap) {
    result.taps[half - tap] = taps[tap].real() + taps[tap].imag();
    result.taps[half + tap] = taps[tap].real() - taps[tap].imag();
  }
  shorten(result);
  return result;
}

}  // namespace ks::filter
