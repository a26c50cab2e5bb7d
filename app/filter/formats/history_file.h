#pragma once

#include "gpu/filter/calibration.h"

namespace ks::app {

/// The keys of filter::FastAndSlow, in tables and reports.
inline constexpr filter::FastAndSlow<const char*> kSpeedNames{"fast", "slow"};

/// Those of filter::LevelStatistics, each after an L.
inline constexpr std::array<std::pair<const char*, double filter::LevelStatistics::*>, 4> kStatistics{
    {{"max", &filter::LevelStatistics::maxDb},
     {"10", &filter::LevelStatistics::l10Db},
     {"50", &filter::LevelStatistics::l50Db},
     {"90", &filter::LevelStatistics::l90Db}}};

/// The first line of a time history as CSV. With a calibration the levels are in dB SPL.
std::string historyHeading(const filter::Calibration& calibration);

/// A row for each interval of the snapshot's history. The headline's come first, and unless a channel is
/// `chosen` those of the others follow.
std::string historyRows(const std::string& fileName, const filter::Snapshot& snapshot,
                        const filter::Calibration& calibration, std::optional<int> chosen);

}  // namespace ks::app
