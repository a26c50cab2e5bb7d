#pragma once

#include <optional>
#include <string>

#include "gpu/filter/calibration.h"

namespace ks::app {

/// Levels as CSV. Each channel of a recording gives a row for its whole signal and one for each band.
class LevelsTable {
 public:
  /// A calibration adds columns in dB SPL.
  explicit LevelsTable(filter::Calibration calibration = {});

  /// `snapshot` must be `filtered`. Its range and its weighting go into the rows. The headline's rows come
  /// first, and unless a channel is `chosen` those of the others follow.
  void add(const std::string& fileName, const filter::Snapshot& snapshot, std::optional<int> chosen = {});

  /// The whole file, to be written through an OutputFile.
  std::string text() const;

 private:
  filter::Calibration calibration_;
  std::string rows_;
};

/// Those that a table has rows for: the headline, and unless one is `chosen` the others.
std::vector<std::optional<int>> tabledChannels(const filter::Snapshot& snapshot, std::optional<int> chosen,
                                               const filter::Calibration& calibration);

/// "Z", "A" or "C".
const char* weightingName(filter::Weighting weighting);

}  // namespace ks::app
