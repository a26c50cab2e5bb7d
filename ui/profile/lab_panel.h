#pragma once

#include <QActionGroup>
#include <QStackedWidget>
#include <QTabBar>
#include <array>

#include "ui/common/widgets.h"

namespace ks::ui {

class CompareView;
class KernelCard;
class MemoryView;
class RaceView;
class RooflineView;
class SweepView;
class TimelinePanel;
class TimingsPanel;

enum class LabView { Timings, Timeline, Kernel, Roofline, Race, Sweep, Memory, Compare };

struct LabViewInfo {
  const char* name;  ///< for --lab
  const char* title;
  const char* help;
};

inline constexpr std::array<LabViewInfo, 8> kLabViews{{
    {"timings", "Timings", "Every kernel, copy and CPU stage of the run, with its times."},
    {"timeline", "Timeline", "When each ran, and the gaps between them."},
    {"kernel", "Kernel", "What one kernel does, how it fills the device, and its source."},
    {"roofline", "Roofline", "Each kernel under the most that this device can do."},
    {"race", "Race", "All the methods on this input, side by side."},
    {"sweep", "Sweep", "Time or quality against one parameter."},
    {"memory", "Memory", "Every buffer, and the totals over time."},
    {"compare", "Compare", "The latest run against one that you have pinned."},
}};

struct LabActions {
  explicit LabActions(QObject* owner);

  QActionGroup* views;
  QAction* race;
  QAction* sweep;
  QAction* pin;
  QAction* unpin;
  QAction* exportTrace;
  QAction* expand;
  QAction* close;
};

/// The panel under every workbench, with a tab for each of the lab's views.
class LabPanel : public QFrame {
  Q_OBJECT

 public:
  LabPanel();

  const LabActions& controls() const { return actions_; }
  LabView view() const { return static_cast<LabView>(stack_->currentIndex()); }
  void setView(LabView view);

  /// Whether the user has asked for it. A workbench may show the timings regardless.
  bool isOpen() const { return open_; }
  void setCaption(const QString& caption) { caption_->setContent(caption); }

 Q_SIGNALS:
  void viewChanged();  ///< or it was opened, closed or expanded

 private:
  void turnTo(LabView view, bool open);

  LabActions actions_{this};
  QTabBar* tabs_;
  ElidedLabel* caption_ = new ElidedLabel("muted");
  QStackedWidget* stack_ = new QStackedWidget;
  QToolButton* close_;
  bool open_ = false;

 public:
  TimingsPanel* const timings;
  TimelinePanel* const timeline;
  KernelCard* const card;
  RooflineView* const roofline;
  RaceView* const race;
  SweepView* const sweep;
  MemoryView* const memory;
  CompareView* const compare;
};

}  // namespace ks::ui
