#pragma once

#include <QMainWindow>
#include <array>
#include <functional>

#include "app/jobs/messages.h"
#include "ui/tour/map_panel.h"

namespace ks::app {

/// The window's menus. Each action's object name is a stable id, and menus, buttons, shortcuts and tests all
/// go through the same action.
struct Actions {
  /// The map brings actions of its own, which the menus list too.
  Actions(QMainWindow& window, const ui::MapPanel& map,
          const std::function<void(const LoadRequest&)>& openSample);

  /// Call when the theme has changed.
  void recolour() const;

  QAction* open;
  QMenu* samples;
  QAction* chooseColumns;
  QAction* saveCities;
  QAction* exportTour;
  QAction* saveScreenshot;
  QAction* paste;
  QAction* run;
  QAction* pause;
  QAction* step;
  QAction* stop;
  std::array<QAction*, 2> workbenches{};
  QAction* zoomIn;
  QAction* zoomOut;
  QAction* fit;
  QAction* removeBackdrop;
  QAction* darkTheme;
};

}  // namespace ks::app
