#pragma once

#include <QSplitter>
#include <QStackedWidget>

#include "app/shell/run_coordinator.h"
#include "ui/common/widgets.h"
#include "ui/profile/lab_panel.h"

namespace ks::app {

/// Shares the middle of the window among the workbench's page and the lab, or gives it to the start page.
class WorkArea : public QObject {
 public:
  WorkArea(const Controllers& controllers, const RunCoordinator& runs, ui::LabPanel& lab, QWidget& startPage);

  QSplitter* splitter() const { return splitter_; }  ///< the window takes it over

  bool showsStartPage() const { return !startPage_.isHidden(); }
  void showStartPage(bool shown);
  void showPage();  ///< of the workbench in sight

  /// While a lesson is open, a low window is cramped.
  void setLessonOpen(bool open) { lessonOpen_ = open; }
  void shareRoom();
  void shareRoomSoon();  ///< once the layouts have settled

  /// The timeline has the keys while it has the focus, or the window to itself.
  void zoom(Controller::Zoom zoom) const;

  /// The lab's part of the height, if both are in sight.
  std::optional<double> labShare() const;
  void setLabShare(double share);

 private:
  const Controllers& controllers_;
  const RunCoordinator& runs_;
  ui::LabPanel& lab_;
  QWidget& startPage_;
  QStackedWidget* pages_ = new QStackedWidget;
  QSplitter* splitter_ = ui::makeSplitter(Qt::Vertical, {{pages_, 1}, {&lab_, 1}});
  int labPercent_ = 0;
  bool lessonOpen_ = false;
};

}  // namespace ks::app
