#include "app/cli/filter_command.h"

#include <fmt/format.h>

#include <QDir>
#include <QJsonArray>

#include "app/formats/bank_file.h"
#include "gpu/filter/bank_plan.h"
#include "gpu/filter/design.h"
#include "gpu/filter/response.h"
#include "gpu/runtime/parallel.h"

namespace ks::app {
namespace {

std::shared_ptr<const filter::Signal> signalOf(const RunLog& load) {
  return std::get<std::shared_ptr<const filter::Signal>>(std::get<Input>(load.picture));
}

LoadRequest audioAt(const QString& path) {
  return {.path = path, .workbench = Workbench::Filter};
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

FilterCommand::FilterCommand(Terminal& terminal, const Invocation& call, bool watched)
    : terminal_(terminal),
      call_(call),
      options_(call.filter),
      watched_(watched),
      bank_(options_.readBank(warnings_)) {
  for (const std::string& warning : warnings_) terminal_.warn(warning);
  calibrationDb_ = options_.calibratorPath.isEmpty() ? options_.calibrationDb : calibrate();
  levels_ = LevelsTable(calibrationDb_);
  if (!options_.outFolder.isEmpty() && !QDir().mkpath(options_.outFolder))
    throw Error(options_.outFolder.toStdString() + ": cannot make this folder");
  if (!options_.levelsPath.isEmpty()) levelsFile_.emplace(options_.levelsPath);
  if (!options_.saveBankPath.isEmpty()) writeBank(options_.saveBankPath, bank_);
}

// The level is that of the strongest octave, so that rumble in the recording does not count.
double FilterCommand::calibrate() {
  constexpr double kLeastShareDb = -1;
  const RunLog load = terminal_.load(audioAt(options_.calibratorPath));
  warnings_.insert(warnings_.end(), load.warnings.begin(), load.warnings.end());
  const auto levels =
      terminal_.run(FilterRequest{signalOf(load), call_.settings}).snapshot<filter::Snapshot>();
  const double toneDb = std::ranges::max_element(levels->bands, {}, &filter::BandResult::levelDb)->levelDb;
  if (toneDb <= filter::kSilenceDb || toneDb < levels->input.levelDb + kLeastShareDb) {
    throw Error(options_.calibratorPath.toStdString() +
                ": this is not a calibrator's tone, which would lie within one octave band");
  }
  return options_.calibratorDb - toneDb;
}

void FilterCommand::refuseUnknownBands(int sampleRate) const {
  if (options_.gains == filter::Gains()) return;
  const Layout layout = layoutOf(bank_, sampleRate);
  const filter::Gains& gains = options_.gains;
  if (std::ssize(gains.bands) > layout.bands) {
    throw UsageError(fmt::format("there is no band {}: at {} Hz the bands are 1 to {}", gains.bands.size(),
                                 sampleRate, layout.bands));
  }
  if ((gains.below.solo && !layout.below) || (gains.above.solo && !layout.above))
    throw UsageError(fmt::format("at {} Hz this bank has no such remainder to solo", sampleRate));
}

void FilterCommand::saveTaps(int sampleRate) {
  if (options_.tapsPath.isEmpty() || savedTaps_) return;
  sampleRate = options_.tapsRate.value_or(sampleRate);
  if (options_.tapsForm == FilterOptions::TapsForm::Analyser) {
    writeTaps(options_.tapsPath, filter::designAnalyser(bank_, sampleRate));
  } else {
    filter::Equaliser equaliser = filter::designEqualiser(bank_, sampleRate);
    if (options_.tapsForm == FilterOptions::TapsForm::Mix)
      equaliser.bank.bands = {filter::mixFilter(equaliser, options_.gains)};
    writeTaps(options_.tapsPath, equaliser.bank);
  }
  savedTaps_ = true;
}

const Verdicts& FilterCommand::verdictsOn(const filter::Bank& bank) {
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
Report FilterCommand::measure(const QString& path, RunLog load, bool withKernels) {
  const std::shared_ptr<const filter::Signal> signal = signalOf(load);
  const std::optional<filter::Range> range = options_.rangeOf(*signal);
  refuseUnknownBands(signal->sampleRate);
  saveTaps(signal->sampleRate);

  RunLog run;
  if (const QString out = options_.outPathFor(path); !out.isEmpty()) {
    run = terminal_.run(ExportRequest{.signal = signal,
                                      .settings = call_.settings,
                                      .bank = bank_,
                                      .gains = options_.gains,
                                      .range = range,
                                      .path = out,
                                      .format = AudioFormat::of(out, options_.depth, options_.dither),
                                      .eachBand = options_.eachBand,
                                      .outputGainDb = options_.outputGainDb,
                                      .inputPaths = options_.inputs(),
                                      .chunkFrames = options_.chunkFrames});
  }
  const bool exported = !run.written.empty();
  try {
    run = terminal_.run(FilterRequest{.signal = signal,
                                      .settings = call_.settings,
                                      .bank = bank_,
                                      .plots = watched_,
                                      .check = watched_ || options_.check,
                                      .scope = {.range = range},
                                      .weighting = options_.weighting,
                                      .chunkFrames = options_.chunkFrames},
                        std::move(run));
  } catch (const Cancelled&) {
    if (exported)
      tell("the audio had already been written in full, as " + options_.outPathFor(path).toStdString());
    throw;
  }
  const auto snapshot = run.snapshot<filter::Snapshot>();
  levels_.add(path.isEmpty() ? signal->name : path.toStdString(), *snapshot);

  Report report = filterReport(*signal, run, verdictsOn(snapshot->overview->bank), calibrationDb_);
  report.json["file"] = path.isEmpty() ? QJsonValue() : path;
  const std::string levelsOnly = report.text;
  load.warnings.insert(load.warnings.begin(), warnings_.begin(), warnings_.end());
  addCommon(report, load, run);
  if (!withKernels) report.text = levelsOnly;
  return report;
}

void FilterCommand::saveLevels(Report& report) {
  if (!levelsFile_) return;
  try {
    levelsFile_->write(levels_.text());
    levelsFile_->commit();
  } catch (const Error& error) {
    report.addFailure(error.what());
  }
}

Report FilterCommand::runOne(const RunLog& load) {
  Report report = measure(call_.source.path, load, true);
  saveLevels(report);
  return report;
}

Report FilterCommand::runAll() {
  QJsonArray files;
  int failed = 0;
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
      QString message = error.what();
      if (!message.startsWith(path + ": ") && !message.startsWith(name + ": "))
        message = path + ": " + message;
      tell(message.toStdString());
      one.json = {{"file", path}, {"error", message}};
      ++failed;
    }
    files.append(one.json);
    if (!call_.json) one.print(false);
  }

  Report report{{{"files", files}, {"failed", failed}},
                fmt::format("{} of {} files measured\n", files.size() - failed, options_.files.size())};
  if (failed > 0) report.failure = fmt::format("{} of {} files failed", failed, files.size());
  if (failed < files.size()) saveLevels(report);
  terminal_.addTotals(report);
  return report;
}

}  // namespace ks::app
