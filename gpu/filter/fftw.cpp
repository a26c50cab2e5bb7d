#include "gpu/filter/fftw.h"

#include <fftw3.h>

#include <algorithm>
#include <mutex>

namespace ks::filter {
namespace {

/// FFTW's planner is not thread-safe; running a plan is.
std::scoped_lock<std::mutex> lockPlanner() {
  static std::mutex planner;
  return std::scoped_lock(planner);
}

fftwf_complex* asFftw(ComplexFft::Points points) {
  return reinterpret_cast<fftwf_complex*>(points.data());
}

template <class Plan>
Plan* checked(Plan* plan) {
  if (plan == nullptr) throw Error("FFTW could not plan a transform");
  return plan;
}

}  // namespace

void DestroyPlan::operator()(fftw_plan_s* plan) const {
  const auto lock = lockPlanner();
  fftw_destroy_plan(plan);
}

void DestroyPlan::operator()(fftwf_plan_s* plan) const {
  const auto lock = lockPlanner();
  fftwf_destroy_plan(plan);
}

ComplexFft::ComplexFft(Direction direction, Points from, Points to) {
  const auto lock = lockPlanner();
  const int sign = direction == Direction::Forward ? FFTW_FORWARD : FFTW_BACKWARD;
  plan_.reset(checked(
      fftwf_plan_dft_1d(static_cast<int>(from.size()), asFftw(from), asFftw(to), sign, FFTW_ESTIMATE)));
}

void ComplexFft::run(Points from, Points to) const {
  fftwf_execute_dft(plan_.get(), asFftw(from), asFftw(to));
}

RealFft::RealFft(Context& context, int size)
    : input_(context, "real FFT input", size), output_(context, "real FFT output", size / 2 + 1) {
  const auto lock = lockPlanner();
  auto* output = reinterpret_cast<fftw_complex*>(output_.data());
  plan_.reset(checked(fftw_plan_dft_r2c_1d(size, input_.data(), output, FFTW_ESTIMATE)));
}

std::span<const std::complex<double>> RealFft::run() const {
  fftw_execute(plan_.get());
  return output_.view();
}

std::span<const std::complex<double>> RealFft::runCentred(std::span<const double> taps) const {
  const std::size_t half = taps.size() / 2;
  std::fill_n(input_.data(), input_.size(), 0.0);
  std::copy_n(taps.data() + half, half + 1, input_.view(0, taps.size()).begin());
  std::copy_n(taps.data(), half, input_.data() + input_.size() - half);
  return run();
}

}  // namespace ks::filter
