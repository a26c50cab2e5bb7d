#include "app/cli/report.h"

#include <fmt/format.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <cerrno>
#include <cstdio>
#include <set>

#include "app/session/load_request.h"
#include "gpu/lab/occupancy.h"
#include "gpu/platform/platform.h"
#include "gpu/runtime/plural.h"

namespace ks::app {
namespace {

double secondsOf(const RunLog& log) {
  return log.outcome ? log.outcome->seconds : 0;
}

void addKernels(Report& report, const RunLog& log) {
  report.text += fmt::format("\n{:<28} {:<7} {:>8} {:>11} {:>11} {:>6}  {}\n", "Kernel or stage", "Device",
                             "Calls", "Mean ms", "Total ms", "Share", "Shape");
  for (const TimingTable::Row& row : log.timings.rows()) {
    report.text += fmt::format("{:<28} {:<7} {:>8} {:>11.3f} {:>11.3f} {:>5.1f}%  {}\n", row.name,
                               (row.onCpu() ? log.location->cpu : log.location->device).id(), row.calls,
                               row.meanMs(), row.totalMs, 100 * log.timings.share(row), row.shapeText());
  }
  report.json["kernels"] = kernelsJson(log.timings, log.location->device);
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
  if (const auto loaded = load.snapshot<Loaded>(); loaded && !loaded->understood.empty()) {
    report.json["reading"] = textOf(loaded->understood);
    report.text += fmt::format("\nRead: {}\n", loaded->understood);
  }
  if (!run.location) return;
  const RunLocation& location = *run.location;
  report.json["device"] = QString::fromStdString(location.device.label());
  report.json["device_id"] = QString::fromStdString(location.device.id());
  report.json["method"] = QString::fromStdString(location.method);
  report.text +=
      fmt::format("\nMethod {} on {}, {:.3f} s\n", location.method, location.device.label(), secondsOf(run));
  addKernels(report, run);
}

std::string printable(std::string_view text) {
  QString shown = textOf(text);
  for (QChar& mark : shown) {
    if (mark.category() == QChar::Other_Control && mark != '\n') mark = ' ';
  }
  return shown.toStdString();
}

QString textOf(std::string_view utf8) {
  return QString::fromUtf8(utf8.data(), std::ssize(utf8));
}

std::string countOf(std::int64_t count, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", count, nounFor(count, one, several));
}

void tell(std::string_view message) {
  for (const QString& line : textOf(printable(message)).split('\n', Qt::SkipEmptyParts))
    std::fputs(fmt::format("kernelscope: {}\n", line.toStdString()).c_str(), stderr);
}

void Report::attempt(const std::function<void()>& save) {
  try {
    save();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    addFailure(error.what());
  }
}

void Report::print(bool asJson) const {
  const std::string output =
      asJson ? QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString() + "\n" : printable(text);
  // A reader that has had enough, as `head` has, is no failure.
  if ((std::fputs(output.c_str(), stdout) < 0 || std::fflush(stdout) != 0) && !platform::readerHasGone())
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace ks::app
