#pragma once

#include <QMainWindow>
#include <array>
#include <functional>

#include "app/jobs/messages.h"
#include "ui/tour/map_panel.h"

namespace ks::app {

class FilterController;

/// The window's menus. Each action's object name is a stable id, and menus, buttons, shortcuts and tests all
/// go through the same action.
struct Actions {
  /// The map and the filter workbench bring actions of their own, which the menus list too.
  Actions(QMainWindow& window, const ui::MapPanel& map, FilterController& filters,
          const std::function<void(const LoadRequest&)>& openSample);

  /// Hides the other workbench's actions, which frees their keys.
  void showFor(Workbench workbench) const;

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

 private:
  void addAudioMenu(QMainWindow& window, FilterController& filters);

  std::array<QList<QAction*>, 2> own_;  ///< of each workbench alone
};

}  // namespace ks::app
