#pragma once

#include <complex>
#include <span>

#include "gpu/filter/snapshot.h"

namespace ks::filter {

/// A filter's frequency response, at any frequency up to the Nyquist frequency. It holds a spectrum with two
/// or more bins for each tap and interpolates between them, to within 1e-9 of the gain nearby.
class Response {
 public:
  struct Point {
    double hertz = 0;
    double decibels = 0;
  };
  struct Extremes {
    Point lowest;
    Point highest;
  };

  /// `taps` are centred, as a Band's are.
  Response(std::span<const double> taps, double sampleRate);

  double sampleRate() const { return sampleRate_; }
  double lobeHz() const { return lobeHz_; }  ///< the width of a side lobe, and so of the finest detail

  std::complex<double> at(double hertz) const;
  double decibels(double hertz) const { return powerToDb(std::norm(at(hertz))); }

  /// In radians, unwrapped from 0 Hz. Symmetric taps have 0, or π where their gain is negative.
  double phase(double hertz) const;
  double groupDelay(double hertz) const;  ///< in samples, from the middle tap

  Extremes between(double lowHz, double highHz) const;

  /// The gain at rising frequencies. Where side lobes are finer than the points, it follows their peaks.
  Curve curve(std::vector<double> hertz) const;

 private:
  std::complex<double> interpolate(std::int64_t bin, std::span<const double> weights) const;
  double binHz() const { return sampleRate_ / 2 / static_cast<double>(bins_.size() - 1); }

  double sampleRate_;
  double lobeHz_;
  std::vector<std::complex<double>> bins_;
  std::vector<float> unwrapped_;  ///< each bin's phase; empty for symmetric taps
};

/// `count` frequencies, evenly spaced on a logarithmic axis, with both ends.
std::vector<double> logarithmicSteps(double lowHz, double highHz, int count);

}  // namespace ks::filter
