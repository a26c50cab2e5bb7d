// How the main window brings its controls, banners and status line up to date.

#include "app/shell/main_window.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

QString describe(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Done) return "Done in " + ui::formatDuration(1e3 * outcome.seconds);
  return outcome.kind == Outcome::Kind::Cancelled ? "Stopped" : "Failed";
}

}  // namespace

void MainWindow::showChoices() {
  const DeviceList* devices = devices_ ? &*devices_ : nullptr;
  for (Controller* each : controllers_) each->setDevice(device_, devices);
  controlBar_->setWorkbench(static_cast<int>(shown_));
  controlBar_->setDevices(devices, device_);
  controlBar_->setMethods(shown().offeredMethods(), shown().method().name);
  pages_->setCurrentWidget(shown().page());
  actions_.showFor(shown_);
  lab_.setWorkbench(shown_);
  for (Controller* each : controllers_) {
    // A page that is out of sight has no say in how small the window can be.
    const QSizePolicy::Policy say = each == &shown() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    each->page()->setSizePolicy(say, say);
    each->setShown(each == &shown());
  }
  showRun();
}

void MainWindow::showRun() {
  lab_.showTimings(shown().log());
  notes_->setMessage(shown().notes());
  showStatus();
}

void MainWindow::showActions() {
  using State = Runner::State;
  const State state = session_.runner.state();
  actions_.run->setEnabled(shown().hasInput());
  for (QAction* action : {actions_.step, lab_.panel()->controls().race, lab_.panel()->controls().sweep})
    action->setEnabled(shown().hasInput());
  actions_.pause->setEnabled(state == State::Running || state == State::Paused);
  actions_.pause->setChecked(state == State::Paused);
  actions_.stop->setEnabled(foremost().active());
  actions_.exportTour->setEnabled(tours_.log().snapshot<tour::Snapshot>() != nullptr);
  actions_.saveCities->setEnabled(tours_.hasInput() && !tours_.editor().problem()->matrix);
  actions_.chooseColumns->setEnabled(opener_.hasTable());
  actions_.removeBackdrop->setEnabled(tours_.hasBackdrop());
}

void MainWindow::showStatus() {
  using State = Runner::State;
  const State state = session_.runner.state();
  showActions();
  showLabRoom();

  const std::optional<Venue>& venue = controller(running_).log().venue;
  const bool onCpu = controller(running_).wantsAllCores() && venue && venue->device.backend == Backend::Cpu;
  const bool thrifty = state == State::Running && (onCpu || lab_.racing());
  if (thrifty != ui::Throttle::thrifty()) tours_.page()->map().canvas().update();
  ui::Throttle::setThrifty(thrifty);

  const RunLog& log = shown().log();
  QString device =
      log.venue ? ui::text("Method " + log.venue->method + " on " + log.venue->device.label() + ".") : "";
  if (!devices_) device = "Looking for devices…";
  if (devices_ && devices_->cards.empty()) {
    const QString method = log.venue ? ui::text("Method " + log.venue->method + ". ") : "";
    device = method + ui::text(devices_->fallbackLine());
  }
  status_->setDevice(device);
  status_->setMemory(session_.ledger.liveBytes());

  const Progress& progress = watching_ ? controller(running_).latest().progress : lab_.progress();
  if (session_.loader.active()) {
    status_->showBusy("Reading", opener_.progress());
  } else if (lvqFiles_.runner().active()) {
    status_->showBusy("Classifying", lvqFiles_.progress());
  } else if (state == State::Idle) {
    // An errand's seconds would be taken for the run's.
    const std::optional<Outcome>& latest = shown().latest().outcome;
    const std::optional<Outcome>& outcome =
        latest && latest->kind == Outcome::Kind::Done && log.outcome ? log.outcome : latest;
    status_->showIdle(outcome ? describe(*outcome) : "");
  } else {
    status_->showBusy(
        state == State::Running ? progress.stage : (state == State::Paused ? "Paused" : "Stopping"),
        progress.share);
  }
}

}  // namespace ks::app
