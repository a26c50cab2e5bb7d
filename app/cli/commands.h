#pragma once

#include <QJsonObject>

#include "app/cli/invocation.h"
#include "app/jobs/run_log.h"
#include "app/jobs/runner.h"

namespace ks::app {

/// A result in both forms; --json picks one.
struct Report {
  QJsonObject json;
  std::string text;
  std::string failure;  ///< if only a part of the work succeeded

  /// Afterwards throws `failure` as an Error, if there is one.
  void print(bool asJson) const;
};

/// `rival` is the tour to compare with, or null.
Report tourReport(const tour::Problem& problem, const RunLog& log, const KnownTour* rival);
Report devicesReport(const DeviceList& devices, std::span<const lab::Ceilings> ceilings = {});

/// Loads and runs the invocation's job, with progress and warnings on standard error. With `watched`, it also
/// computes what only a window shows. Throws UsageError or Error.
Report runInTerminal(Session& session, const Invocation& call, bool watched);

/// Writes one line to standard error, after the program's name.
void tell(std::string_view message);

}  // namespace ks::app
