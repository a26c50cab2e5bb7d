#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gpu/filter/bank.h"
#include "gpu/filter/signal.h"

namespace ks::filter {

/// The lowest and highest sample of a run of frames, over all channels. It starts empty, with low above high.
struct Extent {
  float low = INFINITY;
  float high = -INFINITY;

  bool empty() const { return low > high; }
  void include(float otherLow, float otherHigh) {
    low = std::min(low, otherLow);
    high = std::max(high, otherHigh);
  }
};

struct Curve {
  std::vector<double> hertz;
  std::vector<double> decibels;
};

/// What is known before any filtering.
struct Overview {
  Bank bank;
  std::int64_t frames = 0;
  int channels = 0;
  double levelDb = kSilenceDb;
  std::int64_t binFrames = 1;  ///< the frames in each Extent of every waveform
  std::vector<Extent> waveform;
  Curve spectrum;                ///< dBFS in a sixth of an octave; empty unless plots were asked for
  std::vector<Curve> responses;  ///< one for each band; likewise
  Range excerpt;                 ///< the loudest second, on which the reference runs
};

/// A band against the double-precision reference, over all channels of the excerpt.
struct Comparison {
  double referenceMs = 0;
  double summedDifference = 0;
  double largestDifference = 0;
};

struct BandResult {
  double levelDb = kSilenceDb;  ///< of the part filtered so far
  double deviceMs = 0;          ///< this band's own kernels; work shared between bands is not included
  std::vector<Extent> waveform;
  std::optional<Comparison> comparison;  ///< once the whole excerpt has been compared
};

struct Snapshot {
  std::shared_ptr<const Overview> overview;
  std::vector<BandResult> bands;
  bool filtered = false;  ///< the levels cover the whole signal
  double sharedMs = 0;    ///< kernels that serve all bands, such as the forward transform
};

}  // namespace ks::filter
