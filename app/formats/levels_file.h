#pragma once

#include <optional>
#include <string>

#include "gpu/filter/snapshot.h"

namespace ks::app {

/// Levels as CSV. Each recording gives a row for its whole signal and one for each band.
class LevelsTable {
 public:
  /// `calibrationDb` is the sound pressure level that 0 dBFS stands for. It adds columns in dB SPL.
  explicit LevelsTable(std::optional<double> calibrationDb = {});

  /// `snapshot` must be `filtered`. Its range and its weighting go into the rows.
  void add(const std::string& fileName, const filter::Snapshot& snapshot);

  /// The whole file, to be written through an OutputFile.
  std::string text() const;

 private:
  std::optional<double> calibrationDb_;
  std::string rows_;
};

/// "Z", "A" or "C".
const char* weightingName(filter::Weighting weighting);

}  // namespace ks::app
