// How the main window shares its room with the kernel lab, and starts the lab's runs.

#include "app/shell/main_window.h"
#include "app/lab/window/trace_export.h"
#include "ui/profile/timeline_panel.h"

namespace ks::app {

void MainWindow::connectLab() {
  const ui::LabActions& controls = lab_.panel()->controls();
  for (const bool sweep : {false, true}) {
    connect(sweep ? controls.sweep : controls.race, &QAction::triggered, this, [this, sweep] {
      replay_.close();
      if (shown().hasInput()) attempt([&] { session_.runner.start(lab_.raceOf(shown().request(), sweep)); });
    });
  }
  connect(controls.exportTrace, &QAction::triggered, this,
          [this] { exportTrace(this, lab_.trace(), background_); });
  connect(&background_, &Background::failed, this, &MainWindow::complain);
  connect(&lab_, &LabController::failed, this, &MainWindow::complain);
  connect(lab_.panel(), &ui::LabPanel::viewChanged, this, &MainWindow::showLabRoom);
  connect(&lab_, &LabController::calibrationChanged, this, &MainWindow::showStatus);
}

/// A race from the command line. Its input is shown when it ends, as that work would slow the rungs.
void MainWindow::adoptRace(const RaceRequest& race) {
  if (!session_.runner.replaying()) device_ = race.device;
  const auto showInput = [this, input = race.subject.input] {
    controller(workbenchOf(input)).setInput(input);
    showStatus();
  };
  connect(&session_.runner, &Runner::finished, this, showInput, Qt::SingleShotConnection);
}

/// The timeline has the keys while it has the focus, or the window to itself.
void MainWindow::zoom(Controller::Zoom zoom) {
  ui::TimelinePanel& timeline = *lab_.panel()->timeline;
  if (!timeline.isVisible() || (pages_->isVisible() && !timeline.isAncestorOf(focusWidget())))
    return shown().zoom(zoom);
  if (zoom == Controller::Zoom::Fit) return timeline.fit();
  zoom == Controller::Zoom::In ? timeline.zoomIn() : timeline.zoomOut();
}

void MainWindow::showLabRoom() {
  constexpr int kLabShare = 54;
  constexpr int kOpenTimingsShare = 36;
  ui::LabPanel& panel = *lab_.panel();
  const bool large = panel.view() != ui::LabView::Timings;
  // In a low window, a lesson's text takes the place of the timings under the map.
  constexpr int kRoomyHeight = 850;
  const bool displaced = shown_ == Workbench::Tour && lessons_.isOpen() && height() < kRoomyHeight;
  const int own = displaced ? 0 : shown().timingsShare();
  const int share = large ? kLabShare : (own == 0 && panel.isOpen() ? kOpenTimingsShare : own);
  for (Controller* each : controllers_) each->setCompact(share != own);

  // Where there is no room for both, the lab has the window until it is closed.
  constexpr int kLeastLabHeight = 250;
  const int room = splitter_->height() - shown().page()->minimumSizeHint().height();
  const bool crowded = share != own && splitter_->isVisible() &&
                       room < (large ? kLeastLabHeight : panel.minimumSizeHint().height()) + ui::kGap;
  pages_->setHidden(panel.controls().expand->isChecked() || crowded);
  panel.setVisible(share > 0);
  if (share > 0 && std::exchange(labShare_, share) != share)
    splitter_->setSizes({1000 * (100 - share), 1000 * share});
}

void MainWindow::resizeEvent(QResizeEvent* event) {
  QMainWindow::resizeEvent(event);
  QTimer::singleShot(0, this, &MainWindow::showLabRoom);
}

}  // namespace ks::app
