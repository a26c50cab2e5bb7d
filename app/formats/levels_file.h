#pragma once

#include <optional>
#include <string>

#include "gpu/filter/snapshot.h"

namespace ks::app {

/// The channel, from 0, whose levels stand for a recording: the one that is `chosen`, or with a calibration
/// the loudest, since sound pressure is never averaged over channels. Otherwise none, for all of them
/// together.
std::optional<int> headlineChannel(const filter::Snapshot& snapshot, std::optional<int> chosen,
                                   bool calibrated);

/// Levels as CSV. Each channel of a recording gives a row for its whole signal and one for each band.
class LevelsTable {
 public:
  /// `calibrationDb` is the sound pressure level that 0 dBFS stands for. It adds columns in dB SPL.
  explicit LevelsTable(std::optional<double> calibrationDb = {});

  /// `snapshot` must be `filtered`. Its range and its weighting go into the rows. The headline's rows come
  /// first, and unless a channel is `chosen` those of the others follow.
  void add(const std::string& fileName, const filter::Snapshot& snapshot, std::optional<int> chosen = {});

  /// The whole file, to be written through an OutputFile.
  std::string text() const;

 private:
  std::optional<double> calibrationDb_;
  std::string rows_;
};

/// "Z", "A" or "C".
const char* weightingName(filter::Weighting weighting);

}  // namespace ks::app
