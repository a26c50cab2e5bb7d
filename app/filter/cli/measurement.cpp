#include "app/filter/cli/measurement.h"

#include <fmt/format.h>

#include <QDir>
#include <QJsonArray>

#include "app/filter/audio_export.h"
#include "app/filter/formats/bank_file.h"
#include "app/filter/formats/history_file.h"
#include "app/filter/workbench.h"
#include "app/io/paths.h"
#include "app/io/rows.h"
#include "app/io/wording.h"
#include "gpu/filter/bank_plan.h"
#include "gpu/filter/calibrator_tone.h"
#include "gpu/filter/design.h"
#include "gpu/filter/response.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/runtime/parallel.h"

namespace ks::app {
namespace {

LoadRequest audioAt(const QString& path) {
  return {.path = path, .workbench = filterWorkbench()};
}

struct Layout {
  std::int64_t bands = 0;  ///< without the remainders
  bool below = false;
  bool above = false;
};

/// From the plan where there is one, since the finest banks take a while to design.
Layout layoutOf(const filter::BankSpec& spec, int sampleRate) {
  using Kind = filter::BankSpec::Kind;
  if (spec.kind == Kind::Taps) return {spec.taps->size()};
  if (spec.kind == Kind::Classic) return {filter::designAnalyser(spec, sampleRate).size()};
  const filter::BankPlan plan = filter::planBank(spec, sampleRate, filter::Form::Equaliser);
  return {std::ssize(plan.bands) - (plan.below ? 1 : 0) - (plan.above ? 1 : 0), plan.below, plan.above};
}

}  // namespace

Measurement::Measurement(Terminal& terminal, const Invocation& call, const FilterOptions& options,
                         bool watched)
    : terminal_(terminal),
      call_(call),
      options_(options),
      watched_(watched),

      calibration_{options_.calibrationDb} {
  Messages onBank;
  Reading reading;
  bank_ = options_.readBank(onBank, &reading);
  bankReading_ = statementOf(reading);
  terminal_.warn(onBank, warnings_);
  if (!options_.calibratorPath.isEmpty()) calibrate();
  levels_ = LevelsTable(calibration_);
  history_ = historyHeading(calibration_);
  if (!options_.outFolder.isEmpty() && !makeFolder(options_.outFolder))
    throw Error(options_.outFolder.toStdString() + ": cannot make this folder");
  if (!options_.levelsPath.isEmpty()) levelsFile_.emplace(options_.levelsPath);
  if (!options_.historyPath.isEmpty()) historyFile_.emplace(options_.historyPath);
  if (!options_.saveBankPath.isEmpty()) writeBank(options_.saveBankPath, bank_);
  gains_ = options_.gainsFor(bank_);
}

void Measurement::calibrate() {
  const RunLog load = terminal_.load(audioAt(options_.calibratorPath));
  warnings_.insert(warnings_.end(), load.warnings.begin(), load.warnings.end());
  const std::shared_ptr<const filter::Signal> signal = inputIn<filter::Signal>(load);
  std::vector<filter::CalibratorTone> tones;
  try {
    terminal_.work(
        [&](Context& context) { tones = filter::findCalibratorTones(context, *signal, signal->held()); });
  } catch (const Error& error) {
    Reading{options_.calibratorPath}.fail(error.what());
  }
  calibration_ = filter::calibrationBy(tones).raisedBy(options_.calibratorDb);
  for (const filter::CalibratorTone& tone : tones) {
    const double from = static_cast<double>(tone.range.first) / signal->sampleRate;
    const double to = static_cast<double>(tone.range.end()) / signal->sampleRate;
    tones_.append(QJsonObject{{"channel", tone.channel + 1},
                              {"from_s", from},
                              {"to_s", to},
                              {"tone_hz", tone.hertz},
                              {"tone_dbfs", tone.levelDb}});
    tonesText_ += fmt::format(
        "Calibrated by the {:.0f} Hz tone in channel {} of {}, {:.2f} s to {:.2f} s: {:.2f} dBFS is {:g} dB "
        "SPL\n",
        tone.hertz, tone.channel + 1, signal->name, from, to, tone.levelDb, options_.calibratorDb);
  }
}

/// Refuses bands that the bank does not have. Returns warnings.
std::vector<std::string> Measurement::checkGains(int sampleRate) const {
  if (gains_ == filter::Gains()) return {};
  const Layout layout = layoutOf(bank_, sampleRate);
  const filter::Gains& gains = gains_;
  if (std::ssize(gains.bands) > layout.bands) {
    throw UsageError(fmt::format("there is no band {}: at {} Hz the bands are 1 to {}", gains.bands.size(),
                                 sampleRate, layout.bands));
  }
  if ((gains.below.solo && !layout.below) || (gains.above.solo && !layout.above))
    throw UsageError(fmt::format("at {} Hz this bank has no such remainder to solo", sampleRate));
  if (layout.above || options_.gains.above == filter::Gain() || !bank_.hasRemainders()) return {};
  return {fmt::format("at {} Hz nothing lies above the last band, so name band {} in place of 'above'.",
                      sampleRate, layout.bands)};
}

void Measurement::saveTaps(int sampleRate) {
  if (options_.tapsPath.isEmpty() || savedTaps_) return;
  sampleRate = options_.tapsRate.value_or(sampleRate);
  const TapsForm form = options_.tapsForm.value_or(usualTapsForm(bank_));
  if (form == TapsForm::Analyser) {
    writeTaps(options_.tapsPath, filter::designAnalyser(bank_, sampleRate), form);
  } else {
    filter::Equaliser equaliser = filter::designEqualiser(bank_, sampleRate);
    if (form == TapsForm::Mix) equaliser.bank.bands = {filter::mixFilter(equaliser, gains_)};
    writeTaps(options_.tapsPath, equaliser.bank, form);
  }
  savedTaps_ = true;
}

const Verdicts& Measurement::verdictsOn(const filter::Bank& bank) {
  if (!verdicts_.contains(bank.sampleRate)) {
    Verdicts verdicts(bank.size());
    parallelFor(bank.size(), [&](std::int64_t index, int) {
      const filter::Band& band = bank.bands[index];
      verdicts[index] = filter::judge(band, filter::Response(band.taps, bank.sampleRate));
    });
    verdicts_[bank.sampleRate] = std::move(verdicts);
  }
  return verdicts_[bank.sampleRate];
}

// The export comes first: a path that cannot be written fails at once, and a window ends on the levels.
Report Measurement::measure(const QString& path, RunLog load, bool withKernels) {
  const std::shared_ptr<const filter::Signal> signal = inputIn<filter::Signal>(load);
  const std::optional<filter::Range> range = options_.rangeOf(*signal);
  if (options_.channel >= signal->channelCount()) {
    throw UsageError(fmt::format("{}: there is no channel {}; it has {}", signal->name, *options_.channel + 1,
                                 countOf(signal->channelCount(), "channel")));
  }
  for (const std::string& warning : checkGains(signal->sampleRate)) {
    terminal_.warn(warning);
    load.warnings.push_back(warning);
  }
  saveTaps(signal->sampleRate);

  RunLog run;
  if (const QString out = options_.outPathFor(path); !out.isEmpty()) {
    run = terminal_.run(intoFiles(
        {.signal = signal,
         .settings = call_.settings,
         .bank = bank_,
         .gains = gains_,
         .range = range,
         .eachBand = options_.eachBand,
         .outputGainDb = options_.outputGainDb,
         .chunkFrames = options_.chunkFrames},
        {out, AudioFormat::of(out, options_.depth, options_.dither), options_.inputs(), path.isEmpty()}));
  }
  const std::vector<WrittenAudio> written = writtenBy(run);
  try {
    run = terminal_.run(FilterRequest{.signal = signal,
                                      .settings = call_.settings,
                                      .bank = bank_,
                                      .watched = watched_,
                                      .check = watched_ || options_.check,
                                      .scope = {.range = range},
                                      .chunkFrames = options_.chunkFrames,
                                      .history = true,
                                      .intervalMs = historyFile_ ? options_.intervalMs : 0},
                        std::move(run));
  } catch (const Cancelled&) {
    if (!written.empty())
      tell("the audio had already been written in full, as " + options_.outPathFor(path).toStdString());
    throw;
  }
  const auto snapshot = run.snapshot<filter::Snapshot>();
  const std::string name = path.isEmpty() ? signal->name : path.toStdString();
  levels_.add(name, *snapshot, options_.channel);
  history_ += historyRows(name, *snapshot, calibration_, options_.channel);

  Report report = filterReport(*signal, run, written, verdictsOn(snapshot->overview->bank), calibration_,
                               options_.channel);
  report.json["calibrator_tones"] = tones_;
  report.text += tonesText_;
  report.json["file"] = path.isEmpty() ? QJsonValue() : path;
  const std::string levelsOnly = report.text;
  load.warnings.insert(load.warnings.begin(), warnings_.begin(), warnings_.end());
  addCommon(report, load, run);
  if (!bankReading_.empty()) {
    report.json["bank_reading"] = textOf(bankReading_);
    report.text += fmt::format("Bank read: {}\n", bankReading_);
  }
  if (!withKernels) report.text = levelsOnly;
  return report;
}

void Measurement::saveLevels(Report& report) {
  const auto save = [&report](OutputFile& file, const std::string& text) {
    report.attempt([&] {
      file.write(text);
      file.commit();
    });
  };
  if (levelsFile_) save(*levelsFile_, levels_.text());
  if (historyFile_) save(*historyFile_, markedForSpreadsheets(std::move(history_)));
}

Report Measurement::runOne(const RunLog& load) {
  Report report = measure(call_.source.path, load, true);
  saveLevels(report);
  return report;
}

Report Measurement::runAll() {
  QJsonArray files;
  int failed = 0;
  Report printing;  // a report that cannot be printed must not cost the other files
  for (const QString& path : options_.files) {
    const QString name = QFileInfo(path).fileName();
    terminal_.turnTo(name.toStdString());
    Report one;
    try {
      one = measure(path, terminal_.load(audioAt(path)), false);
      one.text += '\n';
    } catch (const Cancelled&) {
      if (files.isEmpty()) throw;
      break;
    } catch (const Error& error) {
      QString message = textOf(inTerminalWords(error.message()));
      if (!message.startsWith(path + ": ") && !message.startsWith(name + ": "))
        message = path + ": " + message;
      tell(message.toStdString());
      one.json = {{"file", path}, {"error", message}};
      ++failed;
    }
    files.append(one.json);
    if (!call_.json) printing.attempt([&] { one.print(false); });
  }

  Report report{{{"files", files}, {"failed", failed}},
                fmt::format("{} of {} files measured\n", files.size() - failed, options_.files.size())};
  if (failed > 0) report.failure = fmt::format("{} of {} files failed", failed, files.size());
  if (!printing.failure.empty()) report.addFailure(printing.failure);
  if (failed < files.size()) saveLevels(report);
  terminal_.addTotals(report);
  return report;
}

}  // namespace ks::app
