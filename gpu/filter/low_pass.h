#pragma once

#include <span>
#include <stop_token>

#include "gpu/filter/bank_spec.h"

namespace ks::filter {

/// A window over the taps from -half to half.
struct Taper {
  Window window = Window::Rectangular;
  double beta = 0;  ///< Kaiser's
  int half = 0;

  auto operator<=>(const Taper&) const = default;
};

/// A windowed ideal low-pass. A cut-off of 0 passes nothing, and one of ½ is an impulse.
struct LowPass {
  double cutOff = 0;  ///< in cycles a sample; the gain there is -6 dB
  Taper taper;

  bool operator==(const LowPass&) const = default;
};

/// A band before it has taps: what `upper` passes, less what `lower` does.
struct BandPlan {
  double lowHz = 0;
  double centreHz = 0;
  double highHz = 0;
  std::string label;
  LowPass lower;
  LowPass upper;

  int half() const { return std::max(lower.taper.half, upper.taper.half); }

  bool operator==(const BandPlan&) const = default;
};

double kaiserBeta(double attenuationDb);

/// How far inside its cut-off a low-pass with this window is at -3 dB, in cycles for each `half` samples.
double halfPowerOffset(Window window, double beta);

/// Works out the taps, on all cores. Throws Cancelled if asked to stop.
std::vector<Band> realise(std::span<const BandPlan> plans, const std::stop_token& stop = {});

}  // namespace ks::filter
