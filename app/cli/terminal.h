#pragma once

#include <set>

#include "app/cli/invocation.h"
#include "app/cli/report.h"
#include "app/session/runner.h"
#include "gpu/runtime/context.h"

namespace ks::app {

/// Runs a command's jobs, with their progress and warnings on standard error.
class Terminal {
 public:
  explicit Terminal(Session& session) : session_(session) {}

  /// These run a job to its end, and throw Error if it fails, or Cancelled on an interrupt. `run` goes on
  /// from `earlier`, adding to its times.
  RunLog load(const LoadRequest& request);
  RunLog run(const Request& request, RunLog earlier = {});

  /// As `run`, but a job that has made a sound picture before it ends early is returned too; see its outcome.
  RunLog runAsFarAsItGoes(const Request& request);

  /// As `run`, but presses Stop once the job is at work.
  RunLog runAndStop(const Request& request);

  /// Does a little work on the CPU that is no run, and is not timed or recorded. Throws as `run` does.
  void work(const std::function<void(Context&)>& task);

  /// Begins on one of several files, which progress and warnings then name.
  void turnTo(const std::string& fileName);

  /// Says each thing once for each file.
  void warn(const std::string& warning);

  /// As addCommon, for all the jobs so far.
  void addTotals(Report& report) const;

 private:
  RunLog await(Runner& runner, const Request& request, RunLog log, RunLog& total);

  Session& session_;
  std::string fileName_;
  std::set<std::string> said_;
  bool saidFallback_ = false;
  RunLog loads_;
  RunLog runs_;
  std::vector<std::string> warnings_;
};

/// A job writes its own file only when it is done. After any other outcome, this has `save` write `what` it
/// had found, and tells the report of a failure. Returns whether the result is now at `path`.
bool rescue(Report& report, const Outcome& outcome, std::string_view what, const QString& path,
            const std::function<void()>& save);

}  // namespace ks::app
