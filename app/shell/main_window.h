#pragma once

#include <QMainWindow>

#include "app/shell/file_commands.h"
#include "app/shell/reading_line.h"
#include "app/shell/servers.h"
#include "app/shell/start_controller.h"
#include "app/shell/status_line.h"
#include "ui/common/control_bar.h"
#include "ui/common/throttle.h"

namespace ks::app {

/// Lays out the window's parts, and keeps them up to date with whatever runs in a session.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  /// `session` must outlive the window.
  explicit MainWindow(Session& session);
  ~MainWindow() override;

  void showStartPage(bool shown);
  void setDevice(const DeviceChoice& choice);

  /// By its name for --view, in each workbench that has one.
  void setView(std::string_view name);

  /// While a command has the worker, no page starts anything.
  void setWatchingCommand(bool watching);

  Controller& controller(const Workbench* workbench) const { return controllers_[workbench]; }
  LabController& lab() { return lab_; }
  WindowStage& stage() { return stage_; }
  FileCommands& files() { return files_; }
  Documents& documents() { return documents_; }
  Recordings& recordings() { return recordings_; }
  LessonController& lessons() { return lessons_; }
  Notices& notices() { return notices_; }
  Servers& servers() { return servers_; }

  /// What persists between starts.
  QJsonObject settings() const;
  void setSettings(const QJsonObject& settings);

  /// What the user has made and not saved.
  std::vector<Shared> edits() const;

 Q_SIGNALS:
  void closing();

 protected:
  bool event(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  const Controllers& makeControllers();
  void arrange();
  void connectRunControls();
  void connectViewControls();
  void connectNotices();
  void connectUpdates();

  /// Turns to it, and if it is empty opens its usual sample.
  void choose(const Workbench* workbench);

  // Each includes the next.
  void showChoices();
  void showRun();
  void showStatus();

  void showGuidance();

  Session& session_;
  RunRecorder recorder_{session_};
  Replay replay_{session_.runner, recorder_};
  Notices notices_;
  Controllers controllers_;
  Opener opener_{this, session_, controllers_};
  LabController lab_{session_, recorder_, replay_};
  RunCoordinator runs_{session_.runner, replay_, makeControllers()};
  StartController start_;
  WorkArea area_{controllers_, runs_, *lab_.panel(), *start_.page()};
  WindowStage stage_{*this, session_, recorder_, replay_, {controllers_, lab_}, runs_, area_};
  LessonController lessons_{stage_, this};
  Recordings recordings_{stage_};
  FigureFiles figures_{this, stage_};
  Documents documents_{this, stage_, std::bind_front(&Controllers::protectEdits, &controllers_)};
  Background background_;
  Actions actions_;
  FileCommands files_;
  Servers servers_{this, session_.engines, runs_, actions_};
  StatusLine status_{
      {session_, recorder_, replay_, controllers_, runs_, opener_, documents_, recordings_, notices_, lab_}};
  ReadingLine* readingLine_ = new ReadingLine(*menuBar(), actions_.reviewTable, opener_);
  ui::ControlBar* controlBar_;
  ui::Throttle runPace_;
  bool watchingCommand_ = false;
  bool leaving_ = false;  ///< the user has said what is to become of unsaved work
};

}  // namespace ks::app
