#pragma once

#include "app/session/run_recorder.h"
#include "app/shell/notices.h"
#include "app/shell/opener.h"
#include "app/shell/run_coordinator.h"
#include "ui/common/status_strip.h"

namespace ks::app {

class Documents;
class LabController;
class Recordings;

/// Says where the run is and what is under way, and knows which of that Stop ends.
class StatusLine {
 public:
  struct Sources {
    Session& session;
    const RunRecorder& recorder;
    const Replay& replay;
    const Controllers& controllers;
    const RunCoordinator& runs;
    const Opener& opener;
    Documents& documents;
    const Recordings& recordings;
    const Notices& notices;
    const LabController& lab;
  };

  explicit StatusLine(const Sources& sources) : of_(sources) {}

  ui::StatusStrip* strip() const { return strip_; }  ///< the window takes it over
  void show() const;

  /// A file that is being read or worked on comes before the run.
  bool canStop() const;
  void stop() const;

 private:
  std::optional<WorkbenchFiles::Chore> chore() const;
  QString place() const;
  void showServer() const;

  Sources of_;
  ui::StatusStrip* strip_ = new ui::StatusStrip;
};

}  // namespace ks::app
