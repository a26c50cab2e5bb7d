#pragma once

#include <QActionGroup>
#include <array>

namespace ks::ui {

enum class WarpsView { Lanes, Counts, Output, Compare, Occupancy };

struct WarpsViewInfo {
  const char* name;  ///< for --view
  const char* title;
};

/// In the order of WarpsView.
inline constexpr std::array<WarpsViewInfo, 5> kWarpsViews{{{"lanes", "Lanes"},
                                                           {"counts", "Counts"},
                                                           {"output", "Output"},
                                                           {"compare", "Compare"},
                                                           {"occupancy", "Occupancy"}}};

// The workbench's own keys of Stage::view, in the order in which they are applied:
//
//     "against"  what the kernel is compared with: "previous", "pinned" or a starter's name
//     "ptx"      whether the PTX of the current line stays in sight in a low window
//     "played"   for an animation, the share of the warp's accesses that have been shown; read back as 0
//     "moment"   [block, thread, step], as in warps::Moment
//     "line"     takes the lanes to the first access on this line of the source, from 1; never read back
//     "fault"    takes them to this fault, from 1; never read back
//     "access"   takes them to this access of the warp, from 1; never read back
//     "array"    the name of the array whose map is shown
//     "card"     the card of the occupancy view

/// What can be done in the Warps workbench. The page's buttons and the window's menus share these.
struct WarpsActions {
  explicit WarpsActions(QObject* owner);

  QActionGroup* views;  ///< in the order of WarpsView
  QAction* newKernel;
  QAction* save;
  QAction* saveAs;
  QAction* undo;
  QAction* redo;
  QAction* pin;
  QAction* ownData;
};

}  // namespace ks::ui
