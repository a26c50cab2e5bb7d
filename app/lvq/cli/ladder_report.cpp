#include <fmt/format.h>

#include <QJsonArray>

#include "app/lvq/cli/lvq_report.h"

namespace ks::app {

void addLadder(Report& report, const lvq::Ladder& ladder) {
  report.text += fmt::format("\nThe nearest of {} prototypes for each of {} samples, in {} dimensions\n",
                             ladder.prototypes, ladder.rows, ladder.features);
  report.text +=
      fmt::format("{:<10} {:<7} {:>14} {:>12}  {}\n", "Method", "Device", "Total ms", "Calls", "Winners");
  QJsonArray rungs;
  for (const lvq::Rung& rung : ladder.rungs) {
    const bool ran = rung.unavailable.empty();
    const std::string device = ran || rung.device.backend == Backend::Cpu ? rung.device.id() : "cuda";
    QJsonObject json{{"method", QString::fromStdString(rung.method)},
                     {"device_id", QString::fromStdString(device)},
                     {"unavailable", ran ? QJsonValue() : QString::fromStdString(rung.unavailable)}};
    report.text += fmt::format("{:<10} {:<7} ", rung.method, device);
    if (!ran) {
      report.text += fmt::format("not run: {}\n", rung.unavailable);
      rungs.append(json);
      continue;
    }
    const bool extrapolated = rung.rowsTimed < ladder.rows;
    json["device"] = QString::fromStdString(rung.device.label());
    json["samples_timed"] = rung.rowsTimed;
    json["measured_ms"] = rung.measuredMs;
    json["extrapolated"] = extrapolated;
    json["total_ms"] = rung.fullMs;
    json["calls"] = rung.calls;
    json["compared"] = rung.compared;
    json["differing"] = rung.differing;
    rungs.append(json);
    report.text += fmt::format("{:>14.3f} {:>12.0f}  {} of {} as the reference's", rung.fullMs, rung.calls,
                               rung.compared - rung.differing, rung.compared);
    if (extrapolated)
      report.text +=
          fmt::format("; extrapolated from {} samples in {:.3f} ms", rung.rowsTimed, rung.measuredMs);
    report.text += '\n';
  }
  report.json["ladder"] = QJsonObject{{"samples", ladder.rows},
                                      {"dimensions", ladder.features},
                                      {"prototypes", ladder.prototypes},
                                      {"rungs", rungs}};
}

}  // namespace ks::app
