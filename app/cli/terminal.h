#pragma once

#include <set>

#include "app/cli/commands.h"

namespace ks::app {

/// Runs a command's jobs, with their progress and warnings on standard error.
class Terminal {
 public:
  explicit Terminal(Session& session) : session_(session) {}

  /// These run a job to its end, and throw if it fails. `run` goes on from `earlier`, adding to its times.
  RunLog load(const LoadRequest& request);
  RunLog run(const Request& request, RunLog earlier = {});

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

/// `device` ran all but the CPU stages.
QJsonArray kernelsJson(const TimingTable& timings, const Device& device);

/// Adds the device, the method, the times, the warnings and the kernels.
void addCommon(Report& report, const RunLog& load, const RunLog& run);

}  // namespace ks::app
