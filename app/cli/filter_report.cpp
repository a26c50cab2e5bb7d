#include <fmt/format.h>

#include <QJsonArray>

#include "app/cli/commands.h"

namespace ks::app {

Report filterReport(const filter::Signal& signal, const RunLog& log) {
  const auto snapshot = log.snapshot<filter::Snapshot>();
  const filter::Overview& overview = *snapshot->overview;
  const bool checked = snapshot->bands.front().comparison.has_value();

  std::string text = fmt::format("{}: {:.2f} s, {} Hz, {} channel{}, {:.2f} dBFS\n\n", signal.name,
                                 signal.seconds(), signal.sampleRate, signal.channelCount(),
                                 signal.channelCount() == 1 ? "" : "s", snapshot->input.levelDb);
  text += fmt::format("{:>4} {:>8} {:>8} {:>7} {:>8} {:>10}", "Band", "From Hz", "To Hz", "Taps", "dBFS",
                      "Device ms");
  text +=
      checked ? fmt::format(" {:>13} {:>12} {:>12}\n", "Reference ms", "Summed diff", "Largest diff") : "\n";

  QJsonArray bands;
  for (int index = 0; index < overview.bank.size(); ++index) {
    const filter::Band& band = overview.bank.bands[index];
    const filter::BandResult& result = snapshot->bands[index];
    QJsonObject entry{{"low_hz", band.lowHz},       {"centre_hz", band.centreHz},
                      {"high_hz", band.highHz},     {"taps", 2 * band.half() + 1},
                      {"rms_dbfs", result.levelDb}, {"device_ms", result.deviceMs}};
    text += fmt::format("{:>4} {:>8g} {:>8g} {:>7} {:>8.2f} {:>10.3f}", index + 1, band.lowHz, band.highHz,
                        band.taps.size(), result.levelDb, result.deviceMs);
    if (const auto& comparison = result.comparison) {
      entry["reference_ms"] = comparison->referenceMs;
      entry["summed_difference"] = comparison->summedDifference;
      entry["largest_difference"] = comparison->largestDifference;
      text += fmt::format(" {:>13.1f} {:>12.1e} {:>12.1e}", comparison->referenceMs,
                          comparison->summedDifference, comparison->largestDifference);
    }
    text += "\n";
    bands.append(entry);
  }

  QJsonObject json{{"sample_rate", signal.sampleRate},   {"channels", signal.channelCount()},
                   {"frames", qint64{signal.frames()}},  {"rms_dbfs", snapshot->input.levelDb},
                   {"bank", overview.bank.name.c_str()}, {"bands", bands}};
  if (checked) {
    json["excerpt"] = QJsonObject{{"first_frame", qint64{snapshot->excerpt.first}},
                                  {"frames", qint64{snapshot->excerpt.count}}};
    text += fmt::format("The reference ran on the CPU, on an excerpt: {:.2f} s to {:.2f} s.\n",
                        static_cast<double>(snapshot->excerpt.first) / signal.sampleRate,
                        static_cast<double>(snapshot->excerpt.end()) / signal.sampleRate);
  }
  return {json, text};
}

}  // namespace ks::app
