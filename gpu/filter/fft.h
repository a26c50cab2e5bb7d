#pragma once

#include <complex>
#include <span>
#include <vector>

#include "gpu/runtime/buffer.h"

// Fourier transforms on the CPU. A size is a power of two, or the constructor throws Error. They use no fused
// multiply-adds, so every instruction set gives the same bits.

namespace ks::filter {

/// Unnormalised, in float or double. Threads may share it.
template <class Real>
class Fft {
 public:
  using Points = std::span<std::complex<Real>>;
  using Input = std::span<const std::complex<Real>>;

  explicit Fft(std::size_t size);

  /// Both spans have that size, and do not overlap.
  void forward(Input from, Points to) const { run(from, to, false); }
  void inverse(Input from, Points to) const { run(from, to, true); }

 private:
  void run(Input from, Points to, bool backwards) const;

  std::size_t size_;
  std::vector<Real> twiddles_;
};

using ComplexFft = Fft<float>;

/// The spectrum of real input in double precision, for designing and plotting.
class RealFft {
 public:
  RealFft(Context& context, int size);

  std::span<double> input() const { return input_.view(); }

  /// Bins 0 to size / 2.
  std::span<const std::complex<double>> run() const;

  /// The spectrum of `taps` centred on frame 0, which is real for a zero-phase filter.
  std::span<const std::complex<double>> runCentred(std::span<const double> taps) const;

 private:
  Fft<double> half_;  ///< takes even frames as real parts, and odd frames as imaginary ones
  std::vector<std::complex<double>> twiddles_;
  HostBuffer<double> input_;
  HostBuffer<std::complex<double>> output_;
};

}  // namespace ks::filter
