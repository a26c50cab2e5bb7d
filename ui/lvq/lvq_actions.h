#pragma once

#include <QActionGroup>
#include <array>

namespace ks::ui {

enum class LvqView { Overview, Prototypes, Confusion, Plane, Relevances, Pad, Ladder, Kernels };

struct LvqViewInfo {
  const char* name;  ///< for --view
  const char* title;
};

/// In the order of LvqView.
inline constexpr std::array<LvqViewInfo, 8> kLvqViews{{{"overview", "Overview"},
                                                       {"prototypes", "Prototypes"},
                                                       {"confusion", "Confusion"},
                                                       {"plane", "Plane"},
                                                       {"relevances", "Relevances"},
                                                       {"pad", "Pad"},
                                                       {"ladder", "Ladder"},
                                                       {"kernels", "Kernels"}}};

/// What can be done in the LVQ workbench. The page's buttons and the window's menus share these.
struct LvqActions {
  explicit LvqActions(QObject* owner);

  QActionGroup* views;  ///< in the order of LvqView
  QAction* openFolder;
  QAction* chooseTest;
  QAction* openModel;
  QAction* saveModel;
  QAction* classify;
  QAction* timeLadder;
};

}  // namespace ks::ui
