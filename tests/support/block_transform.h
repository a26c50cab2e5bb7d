#pragma once

#include <complex>

#include "gpu/filter/block_fft.h"

namespace ks::test {

/// Runs each pass of the card's transform for all its threads in turn, as the barriers between them would.
inline std::vector<std::complex<float>> transformAsABlock(std::vector<std::complex<float>> points) {
  using namespace filter::block_fft;
  const std::vector<Pair> twiddles = makeTwiddles();
  std::vector<Point> shared(kPoints);
  Point rows[kRows];
  for (int thread = 0; thread < kThreads; ++thread) {
    for (int row = 0; row < kRows; ++row)
      rows[row] = {points[row * kThreads + thread].real(), points[row * kThreads + thread].imag()};
    firstPass(thread, rows, shared.data());
  }
  for (int thread = 0; thread < kThreads; ++thread)
    secondPass(thread, secondTwiddles(thread, twiddles.data()), shared.data());
  for (int thread = 0; thread < kThreads; ++thread) {
    const Twiddles third[]{thirdTwiddles(thread, 0, twiddles.data()),
                           thirdTwiddles(thread, 1, twiddles.data())};
    thirdPass(thread, third, shared.data(), rows);
    for (int row = 0; row < kRows; ++row) points[row * kThreads + thread] = {rows[row].re, rows[row].im};
  }
  return points;
}

}  // namespace ks::test
