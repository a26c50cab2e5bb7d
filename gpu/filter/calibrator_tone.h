#pragma once

#include "gpu/filter/calibration.h"
#include "gpu/filter/signal.h"
#include "gpu/runtime/context.h"

namespace ks::filter {

/// The steady tone in a recording of a sound calibrator.
struct CalibratorTone {
  int channel = 0;  ///< from 0
  Range range;
  double hertz = 0;
  double levelDb = kSilenceDb;  ///< its RMS in dBFS, without the noise, hum or offset beside it
};

/// For each channel that has one, the tone in `range` that keeps its pitch and level for half a second, or
/// for most of a shorter range; the loudest first. Throws Error, with a clause, if there is none, if one is
/// clipped, or if a channel leaves a doubt which is meant.
std::vector<CalibratorTone> findCalibratorTones(Context& context, const Signal& signal, Range range);

/// What makes each tone read 0 dB SPL. A channel without one goes by the first.
Calibration calibrationBy(std::span<const CalibratorTone> tones);

}  // namespace ks::filter
