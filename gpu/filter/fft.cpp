#include "gpu/filter/fft.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "gpu/filter/cpu/fft_passes.h"

namespace ks::filter {
namespace {

using Complex = std::complex<double>;

/// Spelled out, since std::complex's product checks for infinities.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// exp(-2πi · index / size), as the product of two short tables: many transforms are run only once, and a
/// sine for each factor would take longer than they do.
class Roots {
 public:
  explicit Roots(std::size_t size) : shift_(static_cast<int>(std::bit_width(size)) / 2) {
    const auto root = [size](std::size_t index) {
      // Quarter turns are exact, and leave a small angle, which rounds less.
      constexpr Complex kQuarters[]{{1, 0}, {0, -1}, {-1, 0}, {0, 1}, {1, 0}};
      const double quarters = 4 * static_cast<double>(index) / static_cast<double>(size);
      const std::int64_t whole = std::llround(quarters);
      return times(kQuarters[whole],
                   std::polar(1.0, (static_cast<double>(whole) - quarters) * (std::numbers::pi / 2)));
    };
    const std::size_t step = std::size_t{1} << shift_;
    for (std::size_t index = 0; index < step; ++index) fine_.push_back(root(index));
    for (std::size_t index = 0; index < size; index += step) coarse_.push_back(root(index));
  }

  Complex operator[](std::size_t index) const {
    return times(coarse_[index >> shift_], fine_[index & (fine_.size() - 1)]);
  }

 private:
  int shift_;
  std::vector<Complex> coarse_;
  std::vector<Complex> fine_;
};

std::size_t powerOfTwo(std::size_t size, std::size_t least) {
  if (size < least || !std::has_single_bit(size))
    throw Error(fmt::format("there is no Fourier transform of {} points", size));
  return size;
}

}  // namespace

template <class Real>
Fft<Real>::Fft(std::size_t size) : size_(powerOfTwo(size, 1)) {
  using namespace fft_passes;
  if (size < kSmallest) return;
  const Roots roots(size);
  const std::size_t rows = size / kLanes;
  twiddles_.resize(2 * size);
  Real* next = twiddles_.data();
  const auto put = [&next](Complex factor, std::size_t apart) {
    next[apart] = static_cast<Real>(factor.imag());
    *next++ = static_cast<Real>(factor.real());
  };
  for (std::size_t first = 0; first < rows; first += kLanes) {
    for (std::size_t lane = 1; lane < kLanes; ++lane, next += kLanes) {
      for (std::size_t row = first; row < first + kLanes; ++row) put(roots[lane * row], kLanes);
    }
  }
  for (std::size_t joined = rows; joined > kLeafRows; joined /= 4) {
    for (std::size_t angle = 0; angle < size / 4; angle += size / joined) {
      for (const std::size_t part : {2, 1, 3}) {  // the parts lie in bit-reversed order
        put(roots[part * angle], 1);
        ++next;
      }
    }
  }
}

template <class Real>
void Fft<Real>::run(Input from, Points to, bool backwards) const {
  if (from.size() != size_ || to.size() != size_) throw std::length_error("a transform got the wrong size");
  if (size_ >= fft_passes::kSmallest) {
    return fft_passes::transform(twiddles_.data(), reinterpret_cast<const Real*>(from.data()),
                                 reinterpret_cast<Real*>(to.data()), size_, backwards);
  }
  const Roots roots(size_);  // too few points to fill the vectors, so this is the definition
  for (std::size_t bin = 0; bin < size_; ++bin) {
    const std::size_t step = backwards ? size_ - bin : bin;
    Complex sum;
    for (std::size_t at = 0; at < size_; ++at) sum += times(from[at], roots[step * at % size_]);
    to[bin] = static_cast<std::complex<Real>>(sum);
  }
}

template class Fft<float>;
template class Fft<double>;

RealFft::RealFft(Context& context, int size)
    : half_(powerOfTwo(size, 2) / 2),
      twiddles_(size / 4 + 1),
      input_(context, "real FFT input", size),
      output_(context, "real FFT output", size / 2 + 1) {
  const Roots roots(size);
  for (std::size_t bin = 0; bin < twiddles_.size(); ++bin) twiddles_[bin] = roots[bin];
}

std::span<const std::complex<double>> RealFft::run() const {
  const std::size_t half = input_.size() / 2;
  Complex* const bins = output_.data();
  half_.forward({reinterpret_cast<const Complex*>(input_.data()), half}, {bins, half});

  // A bin and its mirror image give the spectra of the even and the odd frames there.
  bins[half] = bins[0].real() - bins[0].imag();
  bins[0] = bins[0].real() + bins[0].imag();
  for (std::size_t bin = 1; bin <= half / 2; ++bin) {
    const Complex a = bins[bin];
    const Complex b = bins[half - bin];
    const Complex even((a.real() + b.real()) / 2, (a.imag() - b.imag()) / 2);
    const Complex odd = times({(a.imag() + b.imag()) / 2, (b.real() - a.real()) / 2}, twiddles_[bin]);
    bins[half - bin] = {even.real() - odd.real(), odd.imag() - even.imag()};
    bins[bin] = {even.real() + odd.real(), even.imag() + odd.imag()};
  }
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
