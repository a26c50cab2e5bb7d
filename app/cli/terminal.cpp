#include "app/cli/terminal.h"

#include <fmt/format.h>

#include <QEventLoop>
#include <cstdio>
#include <future>

#include "app/cli/interrupt.h"
#include "app/io/wording.h"
#include "gpu/platform/platform.h"

namespace ks::app {
namespace {

void addOutcome(RunLog& log, Outcome outcome) {
  if (log.outcome) outcome.seconds += log.outcome->seconds;
  log.outcome = std::move(outcome);
}

void throwUnlessDone(const Outcome& outcome) {
  if (outcome.wrongUsage) throw UsageError(outcome.message, outcome.remedies);
  if (outcome.kind == Outcome::Kind::Cancelled) throw Cancelled();
  if (outcome.kind == Outcome::Kind::Failed) throw Error(outcome.message, outcome.remedies);
}

}  // namespace

RunLog Terminal::load(const LoadRequest& request) {
  RunLog log = await(session_.loader, request, {}, loads_);
  throwUnlessDone(log.outcome.value());
  warn(log.snapshot<Loaded>()->warnings, log.warnings);
  return log;
}

RunLog Terminal::run(const Request& request, RunLog earlier) {
  RunLog log = await(session_.runner, request, std::move(earlier), runs_);
  throwUnlessDone(log.outcome.value());
  return log;
}

RunLog Terminal::runAsFarAsItGoes(const Request& request, bool wholeCurve) {
  RunLog log = await(session_.runner, request, {.wholeCurve = wholeCurve}, runs_);
  const Outcome& outcome = log.outcome.value();
  if (outcome.wrongUsage || outcome.diverged || !log.result) throwUnlessDone(outcome);
  return log;
}

RunLog Terminal::runAndStop(const Request& request) {
  const QObject stopper;
  QObject::connect(&session_.runner, &Runner::updated, &stopper, [this](const Update& update) {
    if (update.allocations.steps > 0) session_.runner.stop();
  });
  RunLog log = await(session_.runner, request, {}, runs_);
  if (log.outcome.value().kind == Outcome::Kind::Failed) throwUnlessDone(*log.outcome);
  return log;
}

void Terminal::work(const std::function<void(Context&)>& task) {
  std::stop_source stop;
  Context context({}, session_.ledger, stop.get_token());
  std::future<void> done = std::async(std::launch::async, task, std::ref(context));
  while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (interrupted()) stop.request_stop();
  }
  done.get();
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

void Terminal::warn(const Messages& warnings, std::vector<std::string>& logged) {
  for (const Message& warning : warnings) warn(logged.emplace_back(inTerminalWords(warning)));
}

void Terminal::addTotals(Report& report) const {
  addCommon(report, {.warnings = warnings_, .outcome = loads_.outcome}, runs_);
}

RunLog Terminal::await(Runner& runner, const Request& request, RunLog log, RunLog& total) {
  if (interrupted()) throw Cancelled();
  if (prepare_ && &runner == &session_.runner) prepare_(request);
  const bool showProgress = platform::isTerminal(stderr);
  const auto clearProgress = [showProgress] {
    if (showProgress) fmt::print(stderr, "\r{:70}\r", "");
  };

  QEventLoop loop;
  QObject::connect(&runner, &Runner::updated, &loop, [&](const Update& update) {
    log.add(update);
    total.add({.location = update.location, .timings = update.timings});
    clearProgress();
    if (update.location && !update.location->fallback.empty() && !std::exchange(saidFallback_, true))
      tell(update.location->fallback);
    for (const std::string& warning : update.warnings) warn(warning);
    if (showProgress && !log.progress.stage.empty()) {
      fmt::print(stderr, "{} {:.0f}% {:.30}", log.progress.stage, 100 * log.progress.share,
                 printable(fileName_));
    }
  });
  QObject::connect(&runner, &Runner::finished, &loop, [&](const Outcome& outcome) {
    addOutcome(log, outcome);
    addOutcome(total, outcome);
    loop.quit();
  });
  onInterrupt(&loop, [&runner] { runner.stop(); });
  runner.start(request);
  loop.exec();
  clearProgress();
  return log;
}

ResultFile::ResultFile(const QString& path) : path_(path) {
  if (!path.isEmpty()) file_.emplace(path);
}

bool ResultFile::save(Report& report, const Outcome& outcome, std::string_view what,
                      const std::function<QByteArray()>& bytes) {
  report.failure = inTerminalWords(outcome.failure());
  if (!file_) return false;
  try {
    file_->write(bytes());
    file_->commit();
  } catch (const Error& error) {
    report.addFailure(inTerminalWords(error.message()));
    return false;
  }
  const std::string news = fmt::format("{} so far is in {}", what, path_.toStdString());
  if (outcome.kind == Outcome::Kind::Failed) report.addFailure(news);
  if (outcome.kind == Outcome::Kind::Cancelled) tell(news);
  return true;
}

}  // namespace ks::app
