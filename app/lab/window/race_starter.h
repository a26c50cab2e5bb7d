#pragma once

#include <map>

#include "app/lab/own_kernels.h"
#include "app/lab/window/lab_controller.h"
#include "app/shell/run_coordinator.h"

namespace ks::app {

/// Starts the window's races and sweeps, and keeps the versions of the user's kernel that join them.
class RaceStarter : public QObject {
 public:
  RaceStarter(QObject* parent, Session& session, RunCoordinator& runs, LabController& lab);

 private:
  OwnKernels& shown() { return kernels_[runs_.workbench()->contest]; }
  void note(const Request& request);
  void addLatest();
  void start(bool sweep);
  void show();

  RunCoordinator& runs_;
  LabController& lab_;
  std::shared_ptr<const warps::Kernel> latest_;  ///< that the Warps workbench has run
  std::map<lab::Contest, OwnKernels> kernels_;
  Runner compiler_;
};

}  // namespace ks::app
