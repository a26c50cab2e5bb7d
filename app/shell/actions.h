#pragma once

#include <QMainWindow>
#include <array>
#include <functional>

#include "app/shell/controller.h"
#include "gpu/jobs/messages.h"
#include "ui/profile/lab_panel.h"

namespace ks::app {

/// The window's menus. Each action's object name is a stable id, and menus, buttons, shortcuts and tests all
/// go through the same action.
struct Actions {
  /// The workbenches bring actions of their own, which the menus list too.
  Actions(QMainWindow& window, const Controllers& controllers, const ui::LabActions& lab,
          const QList<QAction*>& lesson, const std::function<void(const LoadRequest&)>& openSample);

  /// Hides the other workbenches' actions, which frees their keys.
  void showFor(const Workbench* workbench) const;

  /// Call when the theme has changed.
  void recolour() const;

  QAction* open;
  QMenu* recent;
  QMenu* samples;
  QMenu* recordings;  ///< each action's data is a path
  QMenu* lessons;     ///< each action's data is a name
  QMenu* handouts;    ///< each action's data is the name of a file that a lesson writes
  QAction* openLesson;
  QAction* reviewTable;
  QAction* saveWorkspace;
  QAction* saveWorkspaceAs;
  QAction* exportFigure;
  QAction* exportAnimation;
  QAction* copyFigure;
  QAction* record;
  QAction* home;
  QAction* saveScreenshot;
  QAction* paste;
  QAction* run;
  QAction* pause;
  QAction* step;
  QAction* stop;
  QAction* connectServer;
  QMenu* recentServers;
  QAction* disconnectServer;
  QList<QAction*> tabs;  ///< one for each workbench
  QAction* zoomIn;
  QAction* zoomOut;
  QAction* fit;
  QAction* darkTheme;

 private:
  void addLessonMenu(QMainWindow& window, const QList<QAction*>& lesson);

  std::vector<QList<QAction*>> own_;  ///< of each workbench
};

}  // namespace ks::app
