#include "app/cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <QEventLoop>
#include <QJsonArray>
#include <QJsonDocument>
#include <cstdio>

#include "app/cli/filter_command.h"
#include "app/cli/lvq_command.h"
#include "app/cli/race_command.h"
#include "app/cli/soak.h"
#include "app/formats/tour_export.h"
#include "gpu/lab/occupancy.h"
#include "gpu/runtime/probe.h"

namespace ks::app {
namespace {

double secondsOf(const RunLog& log) {
  return log.outcome ? log.outcome->seconds : 0;
}

void addOutcome(RunLog& log, Outcome outcome) {
  outcome.seconds += secondsOf(log);
  log.outcome = std::move(outcome);
}

void addKernels(Report& report, const RunLog& log) {
  report.text += fmt::format("\n{:<28} {:<7} {:>8} {:>11} {:>11} {:>6}  {}\n", "Kernel or stage", "Device",
                             "Calls", "Mean ms", "Total ms", "Share", "Shape");
  for (const TimingTable::Row& row : log.timings.rows()) {
    report.text += fmt::format("{:<28} {:<7} {:>8} {:>11.3f} {:>11.3f} {:>5.1f}%  {}\n", row.name,
                               (row.onCpu() ? log.venue->cpu : log.venue->device).id(), row.calls,
                               row.meanMs(), row.totalMs, 100 * log.timings.share(row), row.shapeText());
  }
  report.json["kernels"] = kernelsJson(log.timings, log.venue->device);
}

}  // namespace

QJsonArray kernelsJson(const TimingTable& timings, const Device& device) {
  QJsonArray kernels;
  for (const TimingTable::Row& row : timings.rows()) {
    QJsonObject kernel{{"name", QString::fromStdString(row.name)},
                       {"device_id", QString::fromStdString((row.onCpu() ? Device() : device).id())},
                       {"calls", qint64{row.calls}},
                       {"total_ms", row.totalMs},
                       {"blocks", qint64{row.shape.blocks}},
                       {"threads", row.shape.threads},
                       {"shared_bytes", static_cast<qint64>(row.shape.sharedBytes)},
                       {"bytes", row.bytes},
                       {"operations", row.operations}};
    if (row.activity == Activity::Kernel) {
      kernel["registers"] = row.footprint.registers;
      kernel["occupancy"] = lab::occupancyOf(device, row.shape, row.footprint).share();
    }
    kernels.append(kernel);
  }
  return kernels;
}

void addCommon(Report& report, const RunLog& load, const RunLog& run) {
  QJsonArray warnings;
  std::set<std::string> listed;
  for (const RunLog* log : {&load, &run}) {
    for (const std::string& warning : log->warnings) {
      if (listed.insert(warning).second) warnings.append(QString::fromStdString(warning));
    }
  }
  report.json["seconds"] = secondsOf(run);
  report.json["load_seconds"] = secondsOf(load);
  report.json["warnings"] = warnings;
  if (!run.venue) return;
  const Venue& venue = *run.venue;
  report.json["device"] = QString::fromStdString(venue.device.label());
  report.json["device_id"] = QString::fromStdString(venue.device.id());
  report.json["method"] = QString::fromStdString(venue.method);
  report.text +=
      fmt::format("\nMethod {} on {}, {:.3f} s\n", venue.method, venue.device.label(), secondsOf(run));
  addKernels(report, run);
}

RunLog Terminal::load(const LoadRequest& request) {
  return await(session_.loader, request, {}, loads_);
}

RunLog Terminal::run(const Request& request, RunLog earlier) {
  return await(session_.runner, request, std::move(earlier), runs_);
}

void Terminal::turnTo(const std::string& fileName) {
  fileName_ = fileName;
  said_.clear();
}

void Terminal::warn(const std::string& warning) {
  if (!said_.insert(warning).second) return;
  warnings_.push_back(warning.starts_with(fileName_) ? warning : fmt::format("{}: {}", fileName_, warning));
  tell(fmt::format("warning: {}", warnings_.back()));
}

void Terminal::addTotals(Report& report) const {
  addCommon(report, {.warnings = warnings_, .outcome = loads_.outcome}, runs_);
}

RunLog Terminal::await(Runner& runner, const Request& request, RunLog log, RunLog& total) {
  const bool showProgress = isatty(fileno(stderr)) != 0;
  const auto clearProgress = [showProgress] {
    if (showProgress) fmt::print(stderr, "\r{:70}\r", "");
  };

  QEventLoop loop;
  QObject::connect(&runner, &Runner::updated, &loop, [&](const Update& update) {
    log.add(update);
    total.add({.venue = update.venue, .timings = update.timings});
    clearProgress();
    if (update.venue && !update.venue->fallback.empty() && !std::exchange(saidFallback_, true))
      tell(update.venue->fallback);
    for (const std::string& warning : update.warnings) warn(warning);
    if (showProgress && !log.progress.stage.isEmpty()) {
      fmt::print(stderr, "{} {:.0f}% {:.30}", log.progress.stage.toStdString(), 100 * log.progress.share,
                 fileName_);
    }
  });
  QObject::connect(&runner, &Runner::finished, &loop, [&](const Outcome& outcome) {
    addOutcome(log, outcome);
    addOutcome(total, outcome);
    loop.quit();
  });
  runner.start(request);
  loop.exec();
  clearProgress();

  const Outcome& outcome = log.outcome.value();
  if (outcome.wrongUsage) throw UsageError(outcome.message);
  if (outcome.kind != Outcome::Kind::Done) throw Error(outcome.message);
  return log;
}

void tell(std::string_view message) {
  const std::string line = fmt::format("kernelscope: {}\n", message);
  std::fputs(line.c_str(), stderr);
}

void Report::print(bool asJson) const {
  const std::string output =
      asJson ? QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString() + "\n" : text;
  if (std::fputs(output.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    throw Error("cannot write to standard output");
  if (!failure.empty()) throw Error(failure);
}

Report runInTerminal(Session& session, const Invocation& call, bool watched) {
  Terminal terminal(session);
  if (call.command == Invocation::Command::Soak) return runSoak(terminal, session.ledger, call);
  if (call.command == Invocation::Command::Race) return runRace(terminal, call);
  if (call.command == Invocation::Command::Devices) {
    const auto ceilings =
        call.calibrate ? terminal.run(CalibrateRequest{}).snapshot<std::vector<lab::Ceilings>>() : nullptr;
    return devicesReport(probeDevices(), ceilings ? *ceilings : std::vector<lab::Ceilings>());
  }
  if (call.filter.files.size() > 1) return FilterCommand(terminal, call, watched).runAll();
  const RunLog load = terminal.load(call.source);
  const auto& input = std::get<Input>(load.picture);
  if (workbenchOf(input) == Workbench::Filter) return FilterCommand(terminal, call, watched).runOne(load);
  if (workbenchOf(input) == Workbench::Lvq) return runLvq(terminal, call, load, watched);

  const auto& problem = std::get<std::shared_ptr<const tour::Problem>>(input);
  if (!call.outPath.isEmpty()) tourFormatOf(call.outPath, *problem);  // refused before the work, not after
  std::optional<tour::Watch> watch;
  if (watched) watch = call.recordPath.isEmpty() && call.animationPath.isEmpty() ? tour::Watch() : kFullWatch;
  const RunLog run = terminal.run(TourRequest{problem, call.settings, call.outPath, watch});
  Report report = tourReport(*problem, run, load.findings.tour.get());
  addCommon(report, load, run);
  return report;
}

}  // namespace ks::app
