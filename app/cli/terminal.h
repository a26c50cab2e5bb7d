#pragma once

#include <set>

#include "app/cli/invocation.h"
#include "app/cli/report.h"
#include "app/io/file.h"
#include "app/session/runner.h"
#include "gpu/runtime/context.h"

namespace ks::app {

/// Runs a command's jobs, with their progress and warnings on standard error.
class Terminal {
 public:
  /// `prepare` is called before each run, and may throw.
  explicit Terminal(Session& session, std::function<void(const Request&)> prepare = {})
      : session_(session), prepare_(std::move(prepare)) {}

  /// These run a job to its end, and throw Error if it fails, or Cancelled on an interrupt. `run` goes on
  /// from `earlier`, adding to its times.
  RunLog load(const LoadRequest& request);
  RunLog run(const Request& request, RunLog earlier = {});

  /// As `run`, but a job that has made a sound picture before it ends early is returned too; see its outcome.
  RunLog runAsFarAsItGoes(const Request& request, bool wholeCurve = false);

  /// As `run`, but presses Stop once the job is at work.
  RunLog runAndStop(const Request& request);

  /// Does a little work on the CPU that is no run, and is not timed or recorded. Throws as `run` does.
  void work(const std::function<void(Context&)>& task);

  /// Begins on one of several files, which progress and warnings then name.
  void turnTo(const std::string& fileName);

  /// Says each thing once for each file.
  void warn(const std::string& warning);

  /// These too, which then go into a log's warnings.
  void warn(const Messages& warnings, std::vector<std::string>& logged);

  /// As addCommon, for all the jobs so far.
  void addTotals(Report& report) const;

 private:
  RunLog await(Runner& runner, const Request& request, RunLog log, RunLog& total);

  Session& session_;
  std::function<void(const Request&)> prepare_;
  std::string fileName_;
  std::set<std::string> said_;
  bool saidFallback_ = false;
  RunLog loads_;
  RunLog runs_;
  std::vector<std::string> warnings_;
};

/// The input that a load's log holds.
template <class Value>
std::shared_ptr<const Value> inputIn(const RunLog& load) {
  return load.snapshot<Loaded>()->input.as<Value>();
}

/// The file for a run's result. It is opened before the work, so that a bad path fails early.
class ResultFile {
 public:
  explicit ResultFile(const QString& path);  ///< empty for none

  /// Writes `what` the run has found, however it ended, and tells the report of any failure. Returns whether
  /// the result is now in the file.
  bool save(Report& report, const Outcome& outcome, std::string_view what,
            const std::function<QByteArray()>& bytes);

 private:
  QString path_;
  std::optional<OutputFile> file_;
};

}  // namespace ks::app
