// How the main window brings its controls, banners and status line up to date.

#include "app/shell/main_window.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

QString statusOf(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Done) return "Done in " + ui::formatDuration(1e3 * outcome.seconds);
  return outcome.kind == Outcome::Kind::Cancelled ? "Stopped" : "Failed";
}

}  // namespace

void MainWindow::showChoices() {
  const DeviceList* devices = devices_ ? &*devices_ : nullptr;
  for (Controller* each : controllers_) each->setDevice(device_, devices);
  if (const std::optional<Venue> venue = showsRecording() ? replay_.take()->venue() : std::nullopt) {
    // So that the picker and the fields are those of the method that was recorded.
    recordedDevices_ = {venue->cpu};
    if (venue->device.backend == Backend::Cuda) recordedDevices_.cards = {venue->device};
    controller(workbenchOf(inputOf(replay_.take()->request).value())).setDevice({}, &recordedDevices_);
  }
  classifiers_.setGuided(showsRecording() || lessons_.isOpen());
  controlBar_->setWorkbench(start_.page()->isHidden() ? static_cast<int>(shown_) : -1);
  controlBar_->setDevices(devices, device_);
  controlBar_->setMethods(shown().offeredMethods(), shown().method().name);
  pages_->setCurrentWidget(shown().page());
  actions_.showFor(shown_);
  lab_.setWorkbench(shown_);
  for (Controller* each : controllers_) {
    // A page that is out of sight has no say in how small the window can be.
    const QSizePolicy::Policy say = each == &shown() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    each->page()->setSizePolicy(say, say);
    each->setShown(each == &shown() && start_.page()->isHidden());
  }
  showRun();
}

void MainWindow::showRun() {
  lab_.showTimings(shown().log());
  notes_->setMessage(start_.page()->isHidden() ? shown().notes() : "");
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
  actions_.stop->setEnabled(foremost().active() || documents_.reading());
  const bool working = start_.page()->isHidden();
  for (QAction* action : {actions_.exportFigure, actions_.copyFigure}) action->setEnabled(working);
  actions_.exportAnimation->setEnabled(working && shown().log().venue);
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
  const bool thrifty = state == State::Running && (onCpu || lab_.racing()) && !session_.runner.replaying();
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
  const std::optional<QString> source = journal_.sourceOf(shown_, Journal::Slot::Run);
  if (source && log.venue) {
    device = (source->isEmpty() ? "An earlier run" : "Recorded") +
             ui::text(": method " + log.venue->method + " on " + log.venue->device.label() + ".");
  } else if (showsRecording()) {
    device = "Recorded on " + ui::text(replay_.take()->venue().value_or(Venue()).device.label()) + ".";
  }
  status_->setDevice(journal_.recording() ? "Recording. " + device : device);
  status_->setMemory(session_.ledger.liveBytes());

  const Progress& progress = watching_ ? controller(running_).latest().progress : lab_.progress();
  if (documents_.reading() || recordings_.stopping()) {
    status_->showBusy(documents_.reading() ? "Reading" : "Finishing the recording", 0);
  } else if (!news_.isEmpty() && state != State::Running) {
    status_->showIdle(news_);
  } else if (session_.loader.active()) {
    status_->showBusy("Reading", opener_.progress());
  } else if (lvqFiles_.runner().active()) {
    status_->showBusy("Classifying", lvqFiles_.progress());
  } else if (state == State::Idle) {
    // An errand's seconds would be taken for the run's.
    const std::optional<Outcome>& latest = shown().latest().outcome;
    const std::optional<Outcome>& outcome =
        latest && latest->kind == Outcome::Kind::Done && log.outcome ? log.outcome : latest;
    status_->showIdle(outcome ? statusOf(*outcome) : "");
  } else {
    status_->showBusy(
        state == State::Running ? progress.stage : (state == State::Paused ? "Paused" : "Stopping"),
        progress.share);
  }
}

}  // namespace ks::app
