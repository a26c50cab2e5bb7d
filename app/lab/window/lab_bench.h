#pragma once

#include "app/workbench.h"
#include "gpu/jobs/messages.h"
#include "gpu/jobs/request.h"
#include "gpu/lab/ceilings.h"
#include "gpu/lab/kernel.h"
#include "gpu/lab/sweep.h"
#include "gpu/lab/trace.h"
#include "ui/profile/run_summary.h"

namespace ks::app {

std::vector<lab::Kernel> kernelsOf(const lab::Race& race, const lab::Rung& rung);
std::vector<lab::Kernel> kernelsOf(const lab::Race& race);

/// All that the lab knows of one workbench, gathered from its runs, races and sweeps.
class LabBench {
 public:
  void begin(const Request& request);
  void add(const Update& update);
  void finish(const Outcome& outcome);

  /// A run that is under way is pinned as it stands, and again when it ends.
  void pin();
  void unpin();

  void forgetRun();

  lab::Trace trace;
  bool folded = false;               ///< the trace lacks timings that a take had only as sums
  std::vector<lab::Kernel> kernels;  ///< of the latest run or race, as the trace is
  std::shared_ptr<const lab::Race> race;
  std::shared_ptr<const lab::Sweep> sweep;
  std::optional<ui::RunSummary> latest;
  std::optional<ui::RunSummary> pinned;
  bool pinWhenDone = false;

  /// Those of a replay whose devices cannot be measured here, or which has brought its own.
  std::optional<std::vector<lab::Ceilings>> ceilings;

 private:
  // The run in hand.
  const Workbench* workbench_ = nullptr;
  bool racing_ = false;
  bool recorded_ = false;  ///< in `latest`
  std::optional<RunLocation> location_;
  TimingTable timings_;
};

}  // namespace ks::app
