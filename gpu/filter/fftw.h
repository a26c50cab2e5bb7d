#pragma once

#include <complex>
#include <memory>
#include <span>

#include "gpu/runtime/buffer.h"

struct fftw_plan_s;
struct fftwf_plan_s;

// Owners of FFTW plans. Plans are estimated, not measured: measuring takes seconds at these sizes, and would
// make the rounding differ from run to run.

namespace ks::filter {

struct DestroyPlan {
  void operator()(fftw_plan_s* plan) const;
  void operator()(fftwf_plan_s* plan) const;
};

/// An unnormalised, out-of-place transform in single precision. Threads may share it.
class ComplexFft {
 public:
  using Points = std::span<std::complex<float>>;
  enum class Direction { Forward, Inverse };

  /// `run` then takes any two spans of this size that are aligned as these are.
  ComplexFft(Direction direction, Points from, Points to);

  void run(Points from, Points to) const;

 private:
  std::unique_ptr<fftwf_plan_s, DestroyPlan> plan_;
};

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
  HostBuffer<double> input_;
  HostBuffer<std::complex<double>> output_;
  std::unique_ptr<fftw_plan_s, DestroyPlan> plan_;
};

}  // namespace ks::filter
