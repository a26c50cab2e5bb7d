#include "app/formats/levels_file.h"

#include <fmt/format.h>

#include "app/formats/rows.h"

namespace ks::app {

LevelsTable::LevelsTable(std::optional<double> calibrationDb) : calibrationDb_(calibrationDb) {}

void LevelsTable::add(const std::string& fileName, const filter::Snapshot& snapshot) {
  const filter::Overview& overview = *snapshot.overview;
  const double rate = overview.bank.sampleRate;
  const auto& weighted = snapshot.weighted;
  const std::string shared =
      fmt::format("{},{:.6f},{:.6f},{}", csvCell(fileName), static_cast<double>(overview.first) / rate,
                  static_cast<double>(overview.range().end()) / rate,
                  weightingName(weighted ? weighted->weighting : filter::Weighting::Z));
  const auto addRow = [&](const std::string& band, const filter::BandResult& result) {
    rows_ += fmt::format("{},{},{:.3f},{:.3f}", shared, band, result.levelDb, result.peakDb);
    if (calibrationDb_)
      rows_ +=
          fmt::format(",{:.3f},{:.3f}", result.levelDb + *calibrationDb_, result.peakDb + *calibrationDb_);
    rows_ += '\n';
  };
  addRow("all,,,,", weighted ? weighted->input : snapshot.input);
  for (int index = 0; index < overview.bank.size(); ++index) {
    const filter::Band& band = overview.bank.bands[index];
    addRow(fmt::format("{},{},{:.6g},{:.6g},{:.6g}", index + 1, csvCell(filter::bandLabel(band)), band.lowHz,
                       band.centreHz, band.highHz),
           (weighted ? weighted->bands : snapshot.bands)[index]);
  }
}

std::string LevelsTable::text() const {
  return markedForSpreadsheets(
      fmt::format("file,from_s,to_s,weighting,band,label,low_hz,centre_hz,high_hz,leq_dbfs,peak_dbfs{}\n{}",
                  calibrationDb_ ? ",leq_db_spl,peak_db_spl" : "", rows_));
}

const char* weightingName(filter::Weighting weighting) {
  return weighting == filter::Weighting::A ? "A" : (weighting == filter::Weighting::C ? "C" : "Z");
}

}  // namespace ks::app
