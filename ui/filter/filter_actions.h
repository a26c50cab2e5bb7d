#pragma once

#include <QActionGroup>
#include <array>

namespace ks::ui {

enum class FilterView { Levels, Design, Waveforms, Map, Kernels, Meter };

struct FilterViewInfo {
  const char* name;  ///< for --view
  const char* title;
};

/// In the order of FilterView.
inline constexpr std::array<FilterViewInfo, 6> kFilterViews{{{"levels", "Levels"},
                                                             {"design", "Design"},
                                                             {"waveforms", "Waveforms"},
                                                             {"map", "Map"},
                                                             {"kernels", "Kernels"},
                                                             {"meter", "Meter"}}};

/// What can be done in the filter workbench. The page's buttons and the window's menus share these.
struct FilterActions {
  explicit FilterActions(QObject* owner);

  QActionGroup* views;           ///< in the order of FilterView
  QList<QActionGroup*> choices;  ///< for each of filter::kParameters, an action for each of its values
  QAction* play;
  QAction* rewind;
  QAction* loop;
  QAction* original;
  QAction* mute;
  QAction* solo;
  QAction* resetGains;
  QAction* calibrate;
  QAction* exportAudio;
  QAction* exportLevels;
  QAction* exportHistory;
  QAction* selectAll;
  QAction* selectNone;
  QAction* fitSelection;
};

}  // namespace ks::ui
