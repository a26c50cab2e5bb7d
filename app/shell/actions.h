#pragma once

#include <QMainWindow>
#include <array>
#include <functional>

#include "app/jobs/messages.h"

namespace ks::app {

/// The window's menus. Each action's object name is a stable id, and menus, buttons, shortcuts and tests all
/// go through the same action.
struct Actions {
  Actions(QMainWindow& window, const std::function<void(const LoadRequest&)>& openSample);

  /// Call when the theme has changed.
  void recolour() const;

  QAction* open;
  QMenu* samples;
  QAction* saveTour;
  QAction* saveScreenshot;
  QAction* run;
  QAction* pause;
  QAction* step;
  QAction* stop;
  std::array<QAction*, 2> workbenches{};
  QAction* zoomIn;
  QAction* zoomOut;
  QAction* fit;
  QAction* darkTheme;
};

}  // namespace ks::app
