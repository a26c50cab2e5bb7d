#pragma once

#include "app/lab/window/calibrator.h"
#include "app/lab/window/lab_bench.h"
#include "app/session/replay.h"
#include "app/session/run_log.h"
#include "app/session/runner.h"
#include "gpu/jobs/lab_jobs.h"
#include "ui/common/throttle.h"
#include "ui/profile/lab_panel.h"

namespace ks::app {

/// Feeds the kernel lab from whatever runs in a session. Each workbench keeps its own trace, race, sweep and
/// pinned run.
class LabController : public QObject {
  Q_OBJECT

 public:
  LabController(Session& session, RunRecorder& recorder, const Replay& replay);
  ~LabController() override;

  ui::LabPanel* panel() const { return panel_; }
  void setWorkbench(const Workbench* workbench);

  /// The timings are those of the workbench's own run, whatever has run since.
  void showTimings(const RunLog& log);

  /// A race or a sweep of what `run` would run. Throws UsageError.
  RaceRequest raceOf(const Request& run, bool sweep) const;

  /// Whether the lab is still working something out.
  bool busy() const { return calibrator_.busy(); }

  /// Returns whether a kernel of that name has run; if not, it is selected once it does.
  bool selectKernel(std::string_view name);
  QStringList kernelNames() const;
  QString unknownKernel(std::string_view name) const;  ///< says so, and lists them

  /// A run that is under way is pinned as it stands, and again when it ends.
  void pin();

  /// Drops all that is known of the workbench, or only of its latest run.
  void forget(const Workbench* workbench);
  void forgetRun(const Workbench* workbench);

  /// By the ledger of the process that had the latest run.
  std::size_t heldBytes() const { return engineBytes_.value_or(session_.ledger.liveBytes()); }

  const lab::Trace& trace() const { return benches_[positionOf(shown_)].trace; }

 Q_SIGNALS:
  void failed(const QString& why);
  void calibrationChanged();

 private:
  LabBench& shown() { return benches_[positionOf(shown_)]; }
  void connectSelection();
  void leaveMachine();
  void followMemory(const Request& request);
  void begin(const Request& request);
  void update(const Update& update);
  void finish(const Outcome& outcome);
  void select(const lab::Kernel& chosen, bool open);
  void selectRung(int index, bool open);
  void showContests(const lab::Race* raceBefore, const lab::Sweep* sweepBefore);
  void showView();
  void showKernels();
  void showCeilings();
  void showCaption();
  void showComparison();

  Session& session_;
  RunRecorder& recorder_;
  const Replay& replay_;
  std::optional<DeviceList> devices_;
  bool memoryIsForeign_ = false;  ///< the view shows an engine's or a replay's
  bool memoryIsStale_ = false;    ///< the next run's is another process's
  QString memoryCaption_;
  std::optional<std::size_t> engineBytes_;
  ui::LabPanel* panel_ = new ui::LabPanel;
  Calibrator calibrator_;
  std::vector<LabBench> benches_{workbenches().size()};
  const Workbench* shown_ = nullptr;
  QString timingsCaption_;

  // The run in hand.
  const Workbench* running_ = nullptr;
  bool race_ = false;

  lab::AllocationCounts allocations_;

  QTimer memoryClock_;
  ui::Throttle kernelPace_;
};

}  // namespace ks::app
