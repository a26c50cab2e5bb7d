#pragma once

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

/// The loudest tone in `range` that keeps its pitch and level for half a second, or for most of a shorter
/// range. `preferred` is taken if it has such a tone too, and not only another channel's crosstalk. Throws
/// Error, with a clause, if there is none, if it is clipped, or if it comes at two levels.
CalibratorTone findCalibratorTone(Context& context, const Signal& signal, Range range,
                                  std::optional<int> preferred = {});

}  // namespace ks::filter
