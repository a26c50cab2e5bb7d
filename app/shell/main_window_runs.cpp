// How the main window starts, steers and ends runs.

#include "app/shell/main_window.h"
#include "app/shell/window_words.h"
#include "ui/common/format.h"

namespace ks::app {

void MainWindow::connectRunControls() {
  Runner& runner = session_.runner;
  connect(actions_.run, &QAction::triggered, this, [this, &runner] {
    if (showsRecording() && (running_ == shown_ || !watching_)) return replay_.play();
    const bool resumes = (shownIsRunning() || lab_.racing() == shown_) && !runner.replaying();
    resumes&& runner.state() == Runner::State::Paused ? runner.setPaused(false) : run(false);
  });
  connect(actions_.pause, &QAction::triggered, &runner, &Runner::setPaused);
  connect(actions_.step, &QAction::triggered, this,
          [this, &runner] { shownIsRunning() || lab_.racing() == shown_ ? runner.step() : run(true); });
  const auto cancel = [this] { documents_.reading() ? documents_.cancel() : foremost().stop(); };
  connect(actions_.stop, &QAction::triggered, this, cancel);
  connect(status_, &ui::StatusStrip::cancelled, this, cancel);
  for (const ui::ParameterForm* form : pages_->findChildren<ui::ParameterForm*>())
    connect(form, &ui::ParameterForm::submitted, this, [this] { run(false); });

  connect(controlBar_, &ui::ControlBar::deviceChosen, this, [this](const DeviceChoice& choice) {
    lessons_.setDevice(choice);
    if (std::exchange(device_, choice) != choice) rerun();
  });
  connect(controlBar_, &ui::ControlBar::methodChosen, this, [this](const QString& name) {
    if (name == ui::text(shown().method().name)) return;
    shown().setMethod(name.toStdString());
    rerun();
  });
}

void MainWindow::connectRunner() {
  Runner* runner = &session_.runner;
  connect(runner, &Runner::probed, this, [this](const DeviceList& devices) {
    devices_ = devices;
    showChoices();
  });
  connect(runner, &Runner::started, this, &MainWindow::runStarted);
  connect(runner, &Runner::updated, this, [this](const Update& update) {
    if (!watching_) return runPace_.request();
    controller(running_).update(update);
    update.venue || !update.warnings.empty() ? runPace_.runNow() : runPace_.request();
  });
  connect(runner, &Runner::finished, this, &MainWindow::runFinished);
  connect(runner, &Runner::stateChanged, this, &MainWindow::showStatus);
}

Runner& MainWindow::foremost() {
  if (session_.loader.active()) return session_.loader;
  return lvqFiles_.runner().active() ? lvqFiles_.runner() : session_.runner;
}

void MainWindow::runLoaded(const Input& input, const std::optional<Settings>& settings) {
  replay_.close();
  const Controller& target = controller(workbenchOf(input));
  // A mistyped parameter must not keep a file from opening.
  std::optional<Request> request;
  if (settings) request = target.requestWith(input, *settings);
  if (!request && !attempt([&] { request = target.request(input); }))
    request = target.requestWith(input, {device_});
  session_.runner.start(*request);
}

void MainWindow::run(bool paused) {
  replay_.close();
  if (shown().hasInput()) attempt([&] { session_.runner.start(shown().request(), paused); });
}

/// A new device, method or recipe takes effect at once if a run is under way, and otherwise at the next Run.
void MainWindow::rerun() {
  showChoices();
  if (shownIsRunning() && !shown().onErrand() && !session_.runner.replaying())
    run(session_.runner.state() == Runner::State::Paused);
}

void MainWindow::runStarted(const Request& request) {
  if (cpuOffered_) errors_->setMessage("");
  cpuOffered_ = false;
  if (std::holds_alternative<RaceRequest>(request) || std::holds_alternative<LadderRequest>(request))
    contest_ = request;
  const auto owner =
      std::ranges::find_if(controllers_, [&](Controller* each) { return each->adopt(request); });
  watching_ = owner != controllers_.end();
  if (const std::optional<Workbench> racing = lab_.racing()) {
    if (!controller(*racing).hasInput()) adoptRace(std::get<RaceRequest>(request));
    showWorkbench(*racing);
  }
  if (!watching_) return;
  running_ = static_cast<Workbench>(owner - controllers_.begin());
  if (!session_.runner.replaying()) device_ = controller(running_).device();
  showWorkbench(running_);
}

void MainWindow::runFinished(const Outcome& outcome) {
  const std::optional<Request> contest = std::exchange(contest_, std::nullopt);
  if (watching_) controller(running_).finish(outcome);
  if (outcome.kind != Outcome::Kind::Failed) return showRun();
  if (watching_) complain(ui::text(outcome.message));
  if (outcome.cardFailed && !session_.runner.replaying() && (watching_ || contest)) {
    const Workbench workbench =
        watching_ ? running_ : workbenchOf(std::get<RaceRequest>(*contest).subject.input);
    errors_->offer({{kGoOnWithCpu, [this, contest, workbench] { goOnWithCpu(contest, workbench); }}});
    cpuOffered_ = true;
  }
  // If the card that was asked for is missing or lost, the next Run uses whatever there is.
  const auto asked = [this](const Device& card) { return device_.index < 0 || device_.index == card.index; };
  if (device_.kind == DeviceChoice::Kind::Cuda && devices_ && std::ranges::none_of(devices_->cards, asked))
    device_ = {};
  showChoices();
}

/// A tour goes on from the best one so far. All other work starts again.
void MainWindow::goOnWithCpu(std::optional<Request> contest, Workbench workbench) {
  device_ = {DeviceChoice::Kind::Cpu};
  lessons_.setDevice(device_);
  showWorkbench(workbench);
  if (contest) {
    if (auto* race = std::get_if<RaceRequest>(&*contest)) race->device = device_;
    if (auto* ladder = std::get_if<LadderRequest>(&*contest)) ladder->device = device_;
    session_.runner.start(*contest);
  } else if (workbench == Workbench::Tour && tours_.hasInput()) {
    tours_.goOn(true, std::nullopt);
  } else {
    run(false);
  }
}

}  // namespace ks::app
