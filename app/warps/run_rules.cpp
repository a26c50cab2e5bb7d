#include "app/session/run_rules.h"

#include "app/warps/workbench.h"
#include "gpu/jobs/warps_jobs.h"
#include "ui/common/format.h"
#include "ui/profile/run_summary.h"

namespace ks::app {
namespace {

class WarpsRunRules final : public RunRules {
 public:
  bool alike(const Request& /*wanted*/, const Request& /*held*/) const override { return true; }

  Values raceValues(const Values& /*values*/, std::optional<double> /*seconds*/) const override {
    throw UsageError(
        "a kernel has no race and no sweep of its own; it joins those of filters and of searches");
  }

  bool anonymise(Request& request) const override {
    if (auto* run = request.as<KernelRequest>()) run->pinned.reset();
    return true;
  }

  bool beginSummary(const Request& request, ui::RunSummary& summary) const override {
    summary.timed = false;
    return request.as<KernelRequest>() != nullptr;
  }

  void summarise(const Update& update, ui::RunSummary& summary) const override {
    const auto result = update.result.as<warps::Result>();
    if (!result || !result->ran()) return;
    summary.figures = {{"Faults", static_cast<double>(result->report.faults.size()), ui::formatCount}};
    for (const warps::Counter& counter : warps::kCounters)
      summary.figures.push_back(
          {counter.title, static_cast<double>(result->report.counts.*counter.member), ui::formatCount});
    if (result->card && result->card->timed())
      summary.figures.push_back({"Time on the card", result->card->medianMs(), ui::formatDuration});
  }
};

}  // namespace

const RunRules& warpsRunRules() {
  static const WarpsRunRules kRunRules;
  return kRunRules;
}

}  // namespace ks::app
