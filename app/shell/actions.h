#pragma once

#include <QMainWindow>
#include <array>
#include <functional>

#include "gpu/jobs/messages.h"
#include "ui/lvq/lvq_actions.h"
#include "ui/profile/lab_panel.h"
#include "ui/tour/map_panel.h"

namespace ks::app {

class FilterController;

inline constexpr std::size_t kWorkbenches = std::variant_size_v<Input>;

/// The window's menus. Each action's object name is a stable id, and menus, buttons, shortcuts and tests all
/// go through the same action.
struct Actions {
  /// The workbenches bring actions of their own, which the menus list too.
  Actions(QMainWindow& window, const ui::MapPanel& map, FilterController& filters, const ui::LvqActions& lvq,
          const ui::LabActions& lab, const QList<QAction*>& lesson,
          const std::function<void(const LoadRequest&)>& openSample);

  /// Hides the other workbenches' actions, which frees their keys.
  void showFor(Workbench workbench) const;

  /// Call when the theme has changed.
  void recolour() const;

  QAction* open;
  QMenu* recent;
  QMenu* samples;
  QMenu* recordings;  ///< each action's data is a path
  QMenu* lessons;     ///< each action's data is a name
  QAction* openLesson;
  QAction* saveWorkspace;
  QAction* saveWorkspaceAs;
  QAction* exportFigure;
  QAction* exportAnimation;
  QAction* copyFigure;
  QAction* record;
  QAction* home;
  QAction* chooseColumns;
  QAction* saveCities;
  QAction* exportTour;
  QAction* saveScreenshot;
  QAction* paste;
  QAction* run;
  QAction* pause;
  QAction* step;
  QAction* stop;
  std::array<QAction*, kWorkbenches> workbenches{};
  QAction* zoomIn;
  QAction* zoomOut;
  QAction* fit;
  QAction* removeBackdrop;
  QAction* darkTheme;

 private:
  void addAudioMenu(QMainWindow& window, FilterController& filters);
  void addLessonMenu(QMainWindow& window, const QList<QAction*>& lesson);

  std::array<QList<QAction*>, kWorkbenches> own_;  ///< of some workbenches only
};

}  // namespace ks::app
