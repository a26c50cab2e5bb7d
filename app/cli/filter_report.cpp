#include <fmt/format.h>

#include <QJsonArray>

#include "app/cli/filter_command.h"

namespace ks::app {
namespace {

/// How the levels are shown.
struct Scale {
  const char* weighting;
  bool weighted;
  std::optional<double> calibrationDb;

  /// `heard` is the same as `plain`, but behind the weighting.
  void addTo(QJsonObject& json, const filter::BandResult& plain, const filter::BandResult& heard) const {
    json["rms_dbfs"] = plain.levelDb;
    json["leq_dbfs"] = heard.levelDb;
    json["peak_dbfs"] = heard.peakDb;
    if (!calibrationDb) return;
    json["leq_db_spl"] = heard.levelDb + *calibrationDb;
    json["peak_db_spl"] = heard.peakDb + *calibrationDb;
  }

  bool showsLeq() const { return weighted || calibrationDb; }
  double shown(double decibels) const { return decibels + calibrationDb.value_or(0); }
  std::string name(const char* kind) const { return fmt::format("L{}{}", weighting, kind); }
};

Report describeBand(const filter::Snapshot& snapshot, int index, const Scale& scale,
                    const std::optional<filter::Verdict>& verdict) {
  const filter::Band& band = snapshot.overview->bank.bands[index];
  const filter::BandResult& result = snapshot.bands[index];
  const filter::BandResult& heard = snapshot.weighted ? snapshot.weighted->bands[index] : result;
  const bool inAClass = verdict && verdict->performanceClass > 0;
  Report row{{{"label", QString::fromStdString(filter::bandLabel(band))},
              {"low_hz", band.lowHz},
              {"centre_hz", band.centreHz},
              {"high_hz", band.highHz},
              {"taps", 2 * band.half() + 1},
              {"class", inAClass ? verdict->performanceClass : QJsonValue()},
              {"class_1_margin_db", verdict ? verdict->marginDb : QJsonValue()},
              {"device_ms", result.deviceMs}}};
  scale.addTo(row.json, result, heard);
  row.text = fmt::format("{:>4} {:>6} {:>8.5g} {:>8.5g} {:>7} {:>5} {:>6} {:>8.2f}", index + 1,
                         filter::bandLabel(band), band.lowHz, band.highHz, band.taps.size(),
                         inAClass ? std::to_string(verdict->performanceClass) : "-",
                         verdict ? fmt::format("{:.2f}", verdict->marginDb) : "-", result.levelDb);
  if (scale.showsLeq()) row.text += fmt::format(" {:>8.2f}", scale.shown(heard.levelDb));
  row.text += fmt::format(" {:>8.2f} {:>10.3f}", scale.shown(heard.peakDb), result.deviceMs);
  if (const auto& comparison = result.comparison) {
    row.json["reference_ms"] = comparison->referenceMs;
    row.json["summed_difference"] = comparison->summedDifference;
    row.json["largest_difference"] = comparison->largestDifference;
    row.text += fmt::format(" {:>13.1f} {:>12.1e} {:>12.1e}", comparison->referenceMs,
                            comparison->summedDifference, comparison->largestDifference);
  }
  return row;
}

void addWritten(Report& report, std::span<const WrittenAudio> files) {
  QJsonArray outputs;
  for (const WrittenAudio& file : files) {
    const Clipping& clipping = file.clipping;
    const bool any = clipping.samples > 0;
    const double peakDb = filter::powerToDb(clipping.peak * clipping.peak);
    outputs.append(QJsonObject{
        {"file", file.path},
        {"format", QString::fromStdString(file.format.text())},
        {"frames", qint64{file.frames}},
        {"peak_dbfs", peakDb},
        {"clipping", QJsonObject{{"samples", qint64{clipping.samples}},
                                 {"first_frame", any ? qint64{clipping.firstFrame} : QJsonValue()},
                                 {"first_channel", any ? clipping.firstChannel + 1 : QJsonValue()},
                                 {"safe_gain_db", clipping.safeGainDb}}}});
    report.text += fmt::format("Wrote {}: {}, peak {:.2f} dBFS, {} samples past full scale\n",
                               file.path.toStdString(), file.format.text(), peakDb, clipping.samples);
  }
  report.json["outputs"] = outputs;
}

QJsonObject toJson(filter::Range range) {
  return {{"first_frame", qint64{range.first}}, {"frames", qint64{range.count}}};
}

std::string timesOf(filter::Range range, double rate) {
  return fmt::format("{:.2f} s to {:.2f} s", static_cast<double>(range.first) / rate,
                     static_cast<double>(range.end()) / rate);
}

}  // namespace

Report filterReport(const filter::Signal& signal, const RunLog& run, const Verdicts& verdicts,
                    std::optional<double> calibrationDb) {
  const auto snapshot = run.snapshot<filter::Snapshot>();
  const filter::Overview& overview = *snapshot->overview;
  const auto& weighted = snapshot->weighted;
  const Scale scale{weightingName(weighted ? weighted->weighting : filter::Weighting::Z),
                    weighted.has_value(), calibrationDb};
  const filter::BandResult& heard = weighted ? weighted->input : snapshot->input;
  const bool checked = snapshot->bands.front().comparison.has_value();

  Report report{{{"sample_rate", signal.sampleRate},
                 {"channels", signal.channelCount()},
                 {"frames", qint64{signal.frames()}},
                 {"range", toJson(overview.range())},
                 {"bank", QString::fromStdString(overview.bank.name)},
                 {"weighting", scale.weighting},
                 {"calibration_db", calibrationDb ? *calibrationDb : QJsonValue()}}};
  scale.addTo(report.json, snapshot->input, heard);
  std::string& text = report.text;
  text = fmt::format("{}: {:.2f} s, {} Hz, {}, {:.2f} dBFS\n", signal.name, signal.seconds(),
                     signal.sampleRate, countOf(signal.channelCount(), "channel"), snapshot->input.levelDb);
  text +=
      fmt::format("Bank {0}, {1}: {2} {3:.2f} {6}, {4} {5:.2f} {6}\n\n", overview.bank.name,
                  timesOf(overview.range(), signal.sampleRate), scale.name("eq"), scale.shown(heard.levelDb),
                  scale.name("peak"), scale.shown(heard.peakDb), calibrationDb ? "dB SPL" : "dBFS");
  text += fmt::format("{:>4} {:>6} {:>8} {:>8} {:>7} {:>5} {:>6} {:>8}", "Band", "Label", "From Hz", "To Hz",
                      "Taps", "Class", "Margin", "dBFS");
  if (scale.showsLeq()) text += fmt::format(" {:>8}", scale.name("eq"));
  text += fmt::format(" {:>8} {:>10}", scale.name("peak"), "Device ms");
  text +=
      checked ? fmt::format(" {:>13} {:>12} {:>12}\n", "Reference ms", "Summed diff", "Largest diff") : "\n";

  QJsonArray bands;
  for (int index = 0; index < overview.bank.size(); ++index) {
    const Report row = describeBand(*snapshot, index, scale, verdicts[index]);
    bands.append(row.json);
    text += row.text + "\n";
  }
  report.json["bands"] = bands;
  if (checked) {
    report.json["excerpt"] = toJson(snapshot->excerpt);
    text += fmt::format("The reference ran on the CPU, on an excerpt: {}.\n",
                        timesOf(snapshot->excerpt, signal.sampleRate));
  }
  addWritten(report, run.written);
  return report;
}

}  // namespace ks::app
