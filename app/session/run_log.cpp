#include "app/session/run_log.h"

namespace ks::app {

void RunLog::add(const Update& update) {
  if (update.result) result = update.result;
  if (update.progress) progress = *update.progress;
  if (update.location) location = update.location;
  timings.add(update.timings);
  for (const TimingTable::Row& sums : update.folded) timings.addRow(sums);
  if (wholeCurve) {
    curve.append(update.curve);
  } else if (!update.curve.empty()) {
    curve.clear();
    curve.append(update.curve, update.curve.size() - 1, 1);
  }
  points += std::ssize(update.curve);
  warnings.insert(warnings.end(), update.warnings.begin(), update.warnings.end());
  allocations.add(update.allocations);
  if (!update.memory.empty()) memory = update.memory.back();
}

}  // namespace ks::app
