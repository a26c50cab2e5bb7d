#include "app/filter/cli/filter_report.h"

#include <fmt/format.h>

#include <QJsonArray>

#include "app/filter/formats/history_file.h"
#include "app/filter/formats/levels_file.h"
#include "gpu/filter/snapshot.h"

namespace ks::app {
namespace {

/// How the levels are shown.
struct Scale {
  const char* weighting;
  bool showsLeq;  ///< beside the bands' RMS, from which it differs
  std::optional<double> calibrationDb;

  void addTo(QJsonObject& json, const filter::Level& heard) const {
    json["leq_dbfs"] = heard.leqDb;
    json["peak_dbfs"] = heard.peakDb;
    if (!calibrationDb) return;
    json["leq_db_spl"] = heard.leqDb + *calibrationDb;
    json["peak_db_spl"] = heard.peakDb + *calibrationDb;
  }

  void addTo(QJsonObject& json, const filter::MeterReading& reading) const {
    for (const int speed : {filter::kFast, filter::kSlow}) {
      QJsonObject levels;
      for (const auto& [ending, field] : kStatistics) {
        const double level = reading.statistics[speed].*field;
        levels[QString("l%1_dbfs").arg(ending)] = level;
        if (calibrationDb) levels[QString("l%1_db_spl").arg(ending)] = shown(level);
      }
      json[kSpeedNames[speed]] = levels;
    }
  }

  /// "Fast: LAFmax 71.20, LAF10 …", and a line for Slow.
  std::string describe(const filter::MeterReading& reading) const {
    std::string text;
    for (const int speed : {filter::kFast, filter::kSlow}) {
      const char* title = speed == filter::kFast ? "Fast" : "Slow";
      text += title;
      for (char mark = ':'; const auto& [ending, field] : kStatistics) {
        const double level = reading.statistics[speed].*field;
        text += fmt::format("{} L{}{}{} {}", std::exchange(mark, ','), weighting, title[0], ending,
                            level <= filter::kSilenceDb ? "-inf" : fmt::format("{:.2f}", shown(level)));
      }
      text += calibrationDb ? " dB SPL\n" : " dBFS\n";
    }
    return text;
  }

  std::string describe(const filter::Level& level) const {
    if (level.peakDb <= filter::kSilenceDb) return "silent";
    return fmt::format("{0} {1:.2f} {4}, {2} {3:.2f} {4}", name("eq"), shown(level.leqDb), name("peak"),
                       shown(level.peakDb), calibrationDb ? "dB SPL" : "dBFS");
  }

  double shown(double decibels) const { return decibels + calibrationDb.value_or(0); }
  std::string name(const char* kind) const { return fmt::format("L{}{}", weighting, kind); }
};

Report describeBand(const filter::Snapshot& snapshot, int index, const filter::Level& heard,
                    const Scale& scale, const std::optional<filter::Verdict>& verdict) {
  const filter::Band& band = snapshot.overview->bank.bands[index];
  const filter::BandResult& result = snapshot.bands[index];

  const bool inAClass = verdict && verdict->performanceClass > 0;
  Report row{{{"label", QString::fromStdString(filter::bandLabel(band))},
              {"low_hz", band.lowHz},
              {"centre_hz", band.centreHz},
              {"high_hz", band.highHz},
              {"taps", 2 * band.half() + 1},
              {"class", inAClass ? verdict->performanceClass : QJsonValue()},
              {"class_1_margin_db", verdict ? verdict->marginDb : QJsonValue()},
              {"rms_dbfs", result.levelDb},
              {"device_ms", result.deviceMs}}};
  scale.addTo(row.json, heard);
  row.text = fmt::format("{:>4} {:>6} {:>8.5g} {:>8.5g} {:>7} {:>5} {:>6} {:>8.2f}", index + 1,
                         filter::bandLabel(band), band.lowHz, band.highHz, band.taps.size(),
                         inAClass ? std::to_string(verdict->performanceClass) : "-",
                         verdict ? fmt::format("{:.2f}", verdict->marginDb) : "-", result.levelDb);
  if (scale.showsLeq) row.text += fmt::format(" {:>8.2f}", scale.shown(heard.leqDb));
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

void addChannels(Report& report, const filter::Snapshot& snapshot, Scale scale,
                 const filter::Calibration& calibration) {
  QJsonArray channels;
  for (const filter::ChannelLevels& levels : snapshot.channels) {
    scale.calibrationDb = calibration.of(static_cast<int>(channels.size()));
    QJsonArray bands;
    for (const filter::Level& level : levels.bands) {
      QJsonObject band;
      scale.addTo(band, level);
      bands.append(band);
    }
    QJsonObject channel{{"channel", channels.size() + 1},
                        {"rms_dbfs", levels.rmsDb},
                        {"calibration_db", scale.calibrationDb ? *scale.calibrationDb : QJsonValue()},
                        {"dc_offset", levels.offset},
                        {"full_scale_samples", qint64{levels.atFullScale}},
                        {"bands", bands}};
    scale.addTo(channel, levels.total);
    scale.addTo(channel, snapshot.history->of(static_cast<int>(channels.size())).whole);
    channels.append(channel);
    if (snapshot.channels.size() > 1)
      report.text += fmt::format("Channel {}: {}\n", channels.size(), scale.describe(levels.total));
  }
  report.json["channel_levels"] = channels;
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

Report filterReport(const filter::Signal& signal, const RunLog& run, std::span<const WrittenAudio> written,
                    const Verdicts& verdicts, const filter::Calibration& calibration,
                    std::optional<int> channel) {
  const auto snapshot = run.snapshot<filter::Snapshot>();
  const filter::Overview& overview = *snapshot->overview;
  const auto& weighted = snapshot->weighted;
  const std::optional<int> headline = filter::headlineChannel(*snapshot, channel, calibration);
  const std::optional<double> calibrationDb = calibration.of(headline);
  const filter::ChannelLevels heard = snapshot->levels(headline);
  const Scale scale{weightingName(weighted ? weighted->weighting : filter::Weighting::Z),
                    weighted || calibrationDb || channel, calibrationDb};
  const bool checked = snapshot->bands.front().comparison.has_value();

  Report report{{{"sample_rate", signal.sampleRate},
                 {"channels", signal.channelCount()},
                 {"frames", qint64{signal.frames()}},
                 {"range", toJson(overview.range())},
                 {"bank", QString::fromStdString(overview.bank.name)},
                 {"weighting", scale.weighting},
                 {"channel", headline ? *headline + 1 : QJsonValue()},
                 {"rms_dbfs", snapshot->rmsDb()},
                 {"calibration_db", calibrationDb ? *calibrationDb : QJsonValue()}}};
  scale.addTo(report.json, heard.total);
  std::string& text = report.text;
  const std::string whose = headline ? fmt::format(" in channel {}", *headline + 1) : " over all channels";
  text = fmt::format("{}: {}{}\n{:.2f} s, {} Hz, {}; bank {}, {}\n", signal.name, scale.describe(heard.total),
                     signal.channelCount() > 1 ? whose : "", signal.seconds(), signal.sampleRate,
                     countOf(signal.channelCount(), "channel"), overview.bank.name,
                     timesOf(overview.range(), signal.sampleRate));
  const filter::MeterReading& reading = snapshot->history->of(headline).whole;
  scale.addTo(report.json, reading);
  if (heard.total.peakDb > filter::kSilenceDb) text += scale.describe(reading);
  addChannels(report, *snapshot, scale, calibration);
  text += '\n';
  text += fmt::format("{:>4} {:>6} {:>8} {:>8} {:>7} {:>5} {:>6} {:>8}", "Band", "Label", "From Hz", "To Hz",
                      "Taps", "Class", "Margin", headline && signal.channelCount() > 1 ? "All dBFS" : "dBFS");
  if (scale.showsLeq) text += fmt::format(" {:>8}", scale.name("eq"));
  text += fmt::format(" {:>8} {:>10}", scale.name("peak"), "Device ms");
  text +=
      checked ? fmt::format(" {:>13} {:>12} {:>12}\n", "Reference ms", "Summed diff", "Largest diff") : "\n";

  QJsonArray bands;
  for (int index = 0; index < overview.bank.size(); ++index) {
    const Report row = describeBand(*snapshot, index, heard.bands[index], scale, verdicts[index]);
    bands.append(row.json);
    text += row.text + "\n";
  }
  report.json["bands"] = bands;
  if (checked) {
    report.json["excerpt"] = toJson(snapshot->excerpt);
    text += fmt::format("The reference ran on the CPU, on an excerpt: {}.\n",
                        timesOf(snapshot->excerpt, signal.sampleRate));
  }
  addWritten(report, written);
  return report;
}

}  // namespace ks::app
