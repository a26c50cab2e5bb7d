#pragma once

#include "ui/filter/traces.h"

namespace ks::ui {

/// How levels are written: in dBFS, or in dB SPL once the level of full scale is known.
struct Calibration {
  std::optional<double> fullScaleDb;  ///< the sound pressure level of an RMS of 1

  double offsetDb() const { return fullScaleDb.value_or(0); }
  QString format(double dbfs) const;
  QString unit(filter::Weighting weighting = filter::Weighting::Z) const;
};

using filter::Level;

/// The levels of a recording or of a part of it.
struct Levels {
  filter::Weighting weighting = filter::Weighting::Z;
  std::vector<Level> bands;  ///< weighted
  Level total;               ///< the input, weighted
  Level flat;                ///< the input as it is
  bool exact = false;
  std::optional<int> channel;  ///< of several, from 0; none for all
};

filter::Weighting weightingOf(const filter::Snapshot& snapshot);
QString letterOf(filter::Weighting weighting);

/// Of all that the snapshot covers.
Levels levelsOf(const filter::Snapshot& snapshot, std::optional<int> channel = {});

/// Of a part, from the bins: those at its ends hold frames from outside it too.
Levels estimateLevels(const filter::Snapshot& snapshot, filter::Range range);

}  // namespace ks::ui
