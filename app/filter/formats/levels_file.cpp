#include "app/filter/formats/levels_file.h"

#include <fmt/format.h>

#include "app/io/rows.h"

namespace ks::app {

LevelsTable::LevelsTable(filter::Calibration calibration) : calibration_(std::move(calibration)) {}

void LevelsTable::add(const std::string& fileName, const filter::Snapshot& snapshot,
                      std::optional<int> chosen) {
  const filter::Overview& overview = *snapshot.overview;
  const double rate = overview.bank.sampleRate;
  const auto& weighted = snapshot.weighted;
  const std::string shared =
      fmt::format("{},{:.6f},{:.6f},{}", csvCell(fileName), static_cast<double>(overview.first) / rate,
                  static_cast<double>(overview.range().end()) / rate,
                  weightingName(weighted ? weighted->weighting : filter::Weighting::Z));
  for (const std::optional<int> channel : tabledChannels(snapshot, chosen, calibration_)) {
    const auto addRow = [&](const std::string& band, const filter::Level& level) {
      rows_ += fmt::format("{},{},{:.3f},{:.3f}", shared, band, level.leqDb, level.peakDb);
      if (const std::optional<double> fullScaleDb = calibration_.of(channel))
        rows_ += fmt::format(",{:.3f},{:.3f}", level.leqDb + *fullScaleDb, level.peakDb + *fullScaleDb);
      rows_ += channel ? fmt::format(",{}\n", *channel + 1) : ",all\n";
    };
    const filter::ChannelLevels levels = snapshot.levels(channel);
    addRow("all,,,,", levels.total);
    for (int index = 0; index < overview.bank.size(); ++index) {
      const filter::Band& band = overview.bank.bands[index];
      addRow(fmt::format("{},{},{:.6g},{:.6g},{:.6g}", index + 1, csvCell(filter::bandLabel(band)),
                         band.lowHz, band.centreHz, band.highHz),
             levels.bands[index]);
    }
  }
}

std::vector<std::optional<int>> tabledChannels(const filter::Snapshot& snapshot, std::optional<int> chosen,
                                               const filter::Calibration& calibration) {
  std::vector<std::optional<int>> channels{filter::headlineChannel(snapshot, chosen, calibration)};
  for (int channel = 0; channel < std::ssize(snapshot.channels) && !chosen; ++channel) {
    if (channel != channels.front()) channels.emplace_back(channel);
  }
  return channels;
}

std::string LevelsTable::text() const {
  return markedForSpreadsheets(fmt::format(
      "file,from_s,to_s,weighting,band,label,low_hz,centre_hz,high_hz,leq_dbfs,peak_dbfs{},channel\n{}",
      calibration_.fullScaleDb ? ",leq_db_spl,peak_db_spl" : "", rows_));
}

const char* weightingName(filter::Weighting weighting) {
  return weighting == filter::Weighting::A ? "A" : (weighting == filter::Weighting::C ? "C" : "Z");
}

}  // namespace ks::app
