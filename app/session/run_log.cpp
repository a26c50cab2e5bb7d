#include "app/session/run_log.h"

namespace ks::app {

void RunLog::add(const Update& update) {
  if (!std::holds_alternative<std::monostate>(update.picture)) picture = update.picture;
  if (update.progress) progress = *update.progress;
  if (update.venue) venue = update.venue;
  if (update.findings) findings = *update.findings;
  timings.add(update.timings);
  for (const TimingTable::Row& sums : update.folded) timings.addRow(sums);
  if (!update.curve.empty()) lastPoint = update.curve.back();
  steps += std::ssize(update.curve);
  learningCurve.insert(learningCurve.end(), update.learningCurve.begin(), update.learningCurve.end());
  warnings.insert(warnings.end(), update.warnings.begin(), update.warnings.end());
  written.insert(written.end(), update.written.begin(), update.written.end());
  allocations.add(update.allocations);
  if (!update.memory.empty()) memory = update.memory.back();
}

}  // namespace ks::app
