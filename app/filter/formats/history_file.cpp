#include "app/filter/formats/history_file.h"

#include <fmt/format.h>

#include "app/filter/formats/levels_file.h"
#include "app/io/rows.h"
#include "gpu/runtime/error.h"

namespace ks::app {

std::string historyHeading(const filter::Calibration& calibration) {
  const char* unit = calibration.fullScaleDb ? "db_spl" : "dbfs";
  std::string heading = fmt::format("file,from_s,to_s,weighting,channel,leq_{}", unit);
  for (const char* speed : kSpeedNames)
    for (const auto& [name, field] : kStatistics) heading += fmt::format(",{}_l{}_{}", speed, name, unit);
  return heading + '\n';
}

std::string historyRows(const std::string& fileName, const filter::Snapshot& snapshot,
                        const filter::Calibration& calibration, std::optional<int> chosen) {
  if (!snapshot.history) throw Error("the engine ended the run before the audio did");
  const auto secondsAt = [&overview = *snapshot.overview](std::int64_t frame) {
    return static_cast<double>(overview.first + frame) / overview.bank.sampleRate;
  };
  const std::string file = csvCell(fileName);
  const char* weighting =
      weightingName(snapshot.weighted ? snapshot.weighted->weighting : filter::Weighting::Z);
  std::string rows;
  for (const std::optional<int> channel : tabledChannels(snapshot, chosen, calibration)) {
    const double offsetDb = calibration.of(channel).value_or(0);
    for (const filter::MeterReading& interval : snapshot.history->of(channel).intervals) {
      rows += fmt::format("{},{:.6f},{:.6f},{},{},{:.2f}", file, secondsAt(interval.range.first),
                          secondsAt(interval.range.end()), weighting,
                          channel ? std::to_string(*channel + 1) : "all", interval.leqDb + offsetDb);
      for (const filter::LevelStatistics& statistics : interval.statistics)
        for (const auto& [name, field] : kStatistics)
          rows += fmt::format(",{:.2f}", statistics.*field + offsetDb);
      rows += '\n';
    }
  }
  return rows;
}

}  // namespace ks::app
