#include <fmt/format.h>
#include <unistd.h>

#include <QEventLoop>
#include <QJsonArray>
#include <QJsonDocument>
#include <cstdio>

#include "app/cli/commands.h"
#include "app/formats/tour_export.h"

namespace ks::app {
namespace {

/// Runs `request` to its end. Throws if it fails.
RunLog await(Runner& runner, const Request& request) {
  const bool showProgress = isatty(fileno(stderr)) != 0;
  const auto clearProgress = [showProgress] {
    if (showProgress) fmt::print(stderr, "\r{:50}\r", "");
  };

  RunLog log;
  QEventLoop loop;
  QObject::connect(&runner, &Runner::updated, &loop, [&](const Update& update) {
    log.add(update);
    clearProgress();
    if (update.venue && !update.venue->fallback.empty()) tell(update.venue->fallback);
    for (const std::string& warning : update.warnings) tell("warning: " + warning);
    if (showProgress && !log.progress.stage.isEmpty()) {
      fmt::print(stderr, "{} {:.0f}%", log.progress.stage.toStdString(), 100 * log.progress.share);
    }
  });
  QObject::connect(&runner, &Runner::finished, &loop, [&](const Outcome& outcome) {
    log.outcome = outcome;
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

void addKernels(Report& report, const RunLog& log) {
  report.text += fmt::format("\n{:<28} {:<7} {:>8} {:>11} {:>11} {:>6}  {}\n", "Kernel or stage", "Device",
                             "Calls", "Mean ms", "Total ms", "Share", "Shape");
  QJsonArray kernels;
  for (const TimingTable::Row& row : log.timings.rows()) {
    const std::string device = (row.onCpu() ? log.venue->cpu : log.venue->device).id();
    kernels.append(QJsonObject{{"name", QString::fromStdString(row.name)},
                               {"device_id", QString::fromStdString(device)},
                               {"calls", qint64{row.calls}},
                               {"total_ms", row.totalMs},
                               {"blocks", qint64{row.shape.blocks}},
                               {"threads", row.shape.threads},
                               {"shared_bytes", static_cast<qint64>(row.shape.sharedBytes)},
                               {"bytes", row.bytes},
                               {"operations", row.operations}});
    report.text +=
        fmt::format("{:<28} {:<7} {:>8} {:>11.3f} {:>11.3f} {:>5.1f}%  {}\n", row.name, device, row.calls,
                    row.meanMs(), row.totalMs, 100 * log.timings.share(row), row.shapeText());
  }
  report.json["kernels"] = kernels;
}

void addCommon(Report& report, const RunLog& load, const RunLog& run) {
  QJsonArray warnings;
  for (const RunLog* log : {&load, &run}) {
    for (const std::string& warning : log->warnings) warnings.append(QString::fromStdString(warning));
  }
  const Venue& venue = run.venue.value();
  report.json["device"] = QString::fromStdString(venue.device.label());
  report.json["device_id"] = QString::fromStdString(venue.device.id());
  report.json["method"] = QString::fromStdString(venue.method);
  report.json["seconds"] = run.outcome->seconds;
  report.json["load_seconds"] = load.outcome->seconds;
  report.json["warnings"] = warnings;
  report.text +=
      fmt::format("\nMethod {} on {}, {:.3f} s\n", venue.method, venue.device.label(), run.outcome->seconds);
  addKernels(report, run);
}

}  // namespace

void tell(std::string_view message) {
  const std::string line = fmt::format("kernelscope: {}\n", message);
  std::fputs(line.c_str(), stderr);
}

void Report::print(bool asJson) const {
  const std::string output =
      asJson ? QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString() + "\n" : text;
  if (std::fputs(output.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    throw Error("cannot write to standard output");
}

Report runInTerminal(Session& session, const Invocation& call, bool watched) {
  const RunLog load = await(session.loader, call.source);
  const auto& input = std::get<Input>(load.picture);
  RunLog run;
  Report report;
  if (const auto* problem = std::get_if<std::shared_ptr<const tour::Problem>>(&input)) {
    if (!call.outPath.isEmpty()) tourFormatOf(call.outPath, **problem);  // refused before the work, not after
    run = await(session.runner, TourRequest{*problem, call.settings, call.outPath,
                                            watched ? std::optional(tour::Watch()) : std::nullopt});
    report = tourReport(**problem, run, load.findings.tour.get());
  } else {
    const auto& signal = std::get<std::shared_ptr<const filter::Signal>>(input);
    if (!call.outPath.isEmpty()) {
      ExportRequest request{.signal = signal, .settings = call.settings, .path = call.outPath};
      for (const auto& [band, decibels] : call.gainsDb) {
        request.gains.bands.resize(band);
        request.gains.bands.back().decibels = decibels;
      }
      await(session.runner, request);
    }
    run = await(
        session.runner,
        FilterRequest{
            .signal = signal, .settings = call.settings, .plots = watched, .check = watched || call.check});
    report = filterReport(*signal, run);
  }
  addCommon(report, load, run);
  return report;
}

}  // namespace ks::app
