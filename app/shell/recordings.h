#pragma once

#include "app/shell/window_stage.h"
#include "ui/teach/replay_bar.h"

namespace ks::app {

/// Plays recordings, under a bar that marks them as such, and makes them.
class Recordings : public QObject {
  Q_OBJECT

 public:
  explicit Recordings(WindowStage& stage);

  ui::ReplayBar* bar() const { return bar_; }

  /// Puts its races, sweeps and ladders in their panels, and plays its first run.
  void open(Recording recording);

  /// The next recording opens at this take instead, from 1.
  void setFirstTake(int take) { firstTake_ = take; }

  /// Plays the recording's run of that method, on the same input if there is one. Throws Error if it has
  /// none.
  void playMethod(const QString& method);

  /// If the open recording has timed the ladder of the run on screen, shows that.
  void showLadder();

  /// Throws Error.
  void start(const QString& path);
  const QString& path() const { return path_; }

  /// Measures the devices' ceilings for the roofline, and then closes the file.
  void stop();
  bool stopping() const { return calibrator_ && calibrator_->active(); }

 Q_SIGNALS:
  void changed();
  void failed(const QString& why);
  void saved(const QString& path, const QString& remark);  ///< on what it contains; may be empty

 private:
  void choose(int index);
  int chosen() const;
  void showBar();
  void finish();

  WindowStage& stage_;
  ui::ReplayBar* bar_ = new ui::ReplayBar;  ///< the window takes it over
  std::optional<Recording> recording_;
  const RunRecord* titled_ = nullptr;
  int firstTake_ = 0;
  bool opening_ = false;

  QString path_;
  std::optional<Runner> calibrator_;
  std::vector<lab::Ceilings> ceilings_;
  bool paused_ = false;
};

}  // namespace ks::app
