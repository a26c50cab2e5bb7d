#pragma once

#include <QJsonObject>
#include <functional>

#include "app/session/run_log.h"
#include "gpu/lab/ceilings.h"

// What a command prints. Control characters never reach the terminal, since names come from users' files.

namespace ks::app {

/// A result in both forms; --json picks one.
struct Report {
  QJsonObject json;
  std::string text;
  std::string failure;  ///< if only a part of the work succeeded

  void addFailure(const std::string& more) { failure += failure.empty() ? more : "\n" + more; }

  /// Notes the Error that `save` throws: one output that fails must cost neither the others nor the report.
  void attempt(const std::function<void()>& save);

  /// Throws Error if standard output does not take it.
  void print(bool asJson) const;
};

/// Writes to standard error, with the program's name before each line.
void tell(std::string_view message);

/// With a space in place of each control character but the line end.
std::string printable(std::string_view text);

QString textOf(std::string_view utf8);

/// "1 sample", "2392 cities". Without `several`, the plural ends in s.
std::string countOf(std::int64_t count, std::string_view one, std::string_view several = {});

/// `device` ran all but the CPU stages.
QJsonArray kernelsJson(const TimingTable& timings, const Device& device);

/// Adds the device, the method, the times, the warnings and the kernels.
void addCommon(Report& report, const RunLog& load, const RunLog& run);

Report devicesReport(const DeviceList& devices, std::span<const lab::Ceilings> ceilings = {});

}  // namespace ks::app
