#include "app/shell/main_window.h"

#include <QDropEvent>
#include <QMimeData>
#include <QStatusBar>

#include "app/shell/file_dialogs.h"
#include "app/shell/screenshot.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::app {
namespace {

QString droppedFile(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  return urls.isEmpty() ? QString() : urls.front().toLocalFile();
}

QString describe(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Done) return "Done in " + ui::formatDuration(1e3 * outcome.seconds);
  return outcome.kind == Outcome::Kind::Cancelled ? "Stopped" : "Failed";
}

}  // namespace

MainWindow::MainWindow(Session& session)
    : session_(session),
      actions_(*this, [this](const LoadRequest& sample) { open(sample); }),
      controlBar_(new ui::ControlBar(
          {"Tours", "Filter bank"},
          {actions_.open, actions_.samples, actions_.run, actions_.pause, actions_.step, actions_.stop})) {
  setWindowTitle("Kernelscope");
  setAcceptDrops(true);
  arrange();
  connectRunControls();
  connectFileActions();
  connectViewControls();
  connectSession();
  showChoices();
  session_.runner.probe();
}

void MainWindow::arrange() {
  pages_->addWidget(tours_.page());
  pages_->addWidget(filters_.page());

  auto* body = new QVBoxLayout;
  body->setContentsMargins(10, ui::kGap, 10, ui::kGap);
  body->setSpacing(ui::kGap);
  body->addWidget(errors_);
  body->addWidget(notes_);
  body->addWidget(ui::makeSplitter(Qt::Vertical, {{pages_, 76}, {timings_, 24}}), 1);

  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(controlBar_);
  layout->addLayout(body, 1);

  statusBar()->setSizeGripEnabled(false);
  statusBar()->addPermanentWidget(status_, 1);
  tours_.page()->canvas().setFocus();
}

void MainWindow::connectRunControls() {
  Runner& runner = session_.runner;
  connect(actions_.run, &QAction::triggered, this, [this, &runner] {
    shownIsRunning() && runner.state() == Runner::State::Paused ? runner.setPaused(false) : run(false);
  });
  connect(actions_.pause, &QAction::triggered, &runner, &Runner::setPaused);
  connect(actions_.step, &QAction::triggered, this,
          [this, &runner] { shownIsRunning() ? runner.step() : run(true); });
  const auto cancel = [this] { (session_.loader.active() ? session_.loader : session_.runner).stop(); };
  connect(actions_.stop, &QAction::triggered, this, cancel);
  connect(status_, &ui::StatusStrip::cancelled, this, cancel);
  connect(&tours_.page()->form(), &ui::ParameterForm::submitted, this, [this] { run(false); });

  connect(controlBar_, &ui::ControlBar::deviceChosen, this, [this](const DeviceChoice& choice) {
    if (std::exchange(device_, choice) != choice) rerun();
  });
  connect(controlBar_, &ui::ControlBar::methodChosen, this, [this](const QString& name) {
    if (name == ui::text(shown().method().name)) return;
    shown().setMethod(name.toStdString());
    rerun();
  });
}

void MainWindow::connectFileActions() {
  connect(actions_.open, &QAction::triggered, this,
          [this] { askForInput(this, [this](const QString& path) { open({path}); }); });
  connect(actions_.saveTour, &QAction::triggered, this, [this] {
    askForOutput(this, "Save Tour", "TSPLIB tours (*.tour)", "best.tour",
                 [this](const QString& path) { attempt([&] { tours_.saveTour(path); }); });
  });
  connect(actions_.saveScreenshot, &QAction::triggered, this, [this] {
    askForOutput(this, "Save Screenshot", "Pictures (*.png *.jpg)", "kernelscope.png",
                 [this](const QString& path) { attempt([&] { Screenshot(path).save(*this); }); });
  });
}

void MainWindow::connectViewControls() {
  for (const Workbench workbench : {Workbench::Tour, Workbench::Filter}) {
    connect(actions_.workbenches[static_cast<int>(workbench)], &QAction::triggered, this,
            [this, workbench] { chooseWorkbench(workbench); });
  }
  connect(controlBar_, &ui::ControlBar::workbenchChosen, this,
          [this](int index) { chooseWorkbench(static_cast<Workbench>(index)); });
  ui::TourCanvas* canvas = &tours_.page()->canvas();
  connect(actions_.zoomIn, &QAction::triggered, canvas, &ui::TourCanvas::zoomIn);
  connect(actions_.zoomOut, &QAction::triggered, canvas, &ui::TourCanvas::zoomOut);
  connect(actions_.fit, &QAction::triggered, canvas, &ui::TourCanvas::fit);
  connect(actions_.darkTheme, &QAction::triggered, this, [this](bool dark) {
    ui::setDarkTheme(dark);
    actions_.recolour();
  });
}

void MainWindow::connectSession() {
  Runner* loader = &session_.loader;
  connect(loader, &Runner::started, this, [this] {
    load_ = {};
    errors_->setMessage("");
  });
  connect(loader, &Runner::updated, this, [this](const Update& update) {
    load_.add(update);
    showStatus();
  });
  connect(loader, &Runner::finished, this, &MainWindow::loadFinished);
  connect(loader, &Runner::stateChanged, this, &MainWindow::showStatus);

  Runner* runner = &session_.runner;
  connect(runner, &Runner::probed, this, [this](const DeviceList& devices) {
    devices_ = devices;
    showChoices();
  });
  connect(runner, &Runner::started, this, [this](const Request& request) {
    if (const auto* tour = std::get_if<TourRequest>(&request))
      runStarted(Workbench::Tour, tour->problem, tour->settings);
    if (const auto* filter = std::get_if<FilterRequest>(&request))
      runStarted(Workbench::Filter, filter->signal, filter->settings);
  });
  connect(runner, &Runner::updated, this, [this](const Update& update) {
    controller(running_).update(update);
    showRun();
  });
  connect(runner, &Runner::finished, this, [this](const Outcome& outcome) {
    controller(running_).finish(outcome);
    if (outcome.kind == Outcome::Kind::Failed) {
      errors_->setMessage(ui::text(outcome.message));
      if (devices_ && devices_->cards.empty()) device_ = {};  // the next Run then uses the CPU
      showChoices();
    }
    showStatus();
  });
  connect(runner, &Runner::stateChanged, this, &MainWindow::showStatus);
}

Controller& MainWindow::controller(Workbench workbench) {
  return workbench == Workbench::Tour ? static_cast<Controller&>(tours_) : filters_;
}

bool MainWindow::attempt(const std::function<void()>& work) {
  errors_->setMessage("");
  try {
    work();
    return true;
  } catch (const Error& error) {
    errors_->setMessage(error.what());
    return false;
  }
}

void MainWindow::open(const LoadRequest& source, const std::optional<Settings>& settings) {
  const RunId id = session_.loader.start(source);
  opening_ = {id, settings};
}

void MainWindow::loadFinished(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Failed) errors_->setMessage(ui::text(outcome.message));
  if (outcome.kind != Outcome::Kind::Done) return;
  const Input input = std::get<Input>(std::exchange(load_.picture, {}));
  Controller& target = controller(workbenchOf(input));
  target.inputWarnings = load_.warnings;
  if (outcome.id != opening_.id) return;  // the command line's load, which it runs itself

  // A mistyped parameter must not keep a file from opening.
  std::optional<Request> request;
  if (opening_.settings) request = target.requestWith(input, *opening_.settings);
  if (!request && !attempt([&] { request = target.request(input); }))
    request = target.requestWith(input, {device_});
  session_.runner.start(*request);
}

void MainWindow::run(bool paused) {
  if (shown().hasInput()) attempt([&] { session_.runner.start(shown().request(), paused); });
}

/// A new device or method takes effect at once if a run is under way, and otherwise at the next Run.
void MainWindow::rerun() {
  showChoices();
  if (shownIsRunning()) run(session_.runner.state() == Runner::State::Paused);
}

void MainWindow::chooseWorkbench(Workbench workbench) {
  shown_ = workbench;
  showChoices();
  if (!shown().hasInput() && !session_.loader.active()) open({.workbench = workbench});
}

void MainWindow::runStarted(Workbench workbench, const Input& input, const Settings& settings) {
  shown_ = running_ = workbench;
  device_ = settings.device;
  shown().setDevice(device_, devices_ ? &*devices_ : nullptr);
  shown().begin(input, settings);
  showChoices();
}

void MainWindow::showChoices() {
  const DeviceList* devices = devices_ ? &*devices_ : nullptr;
  tours_.setDevice(device_, devices);
  filters_.setDevice(device_, devices);
  controlBar_->setWorkbench(static_cast<int>(shown_));
  controlBar_->setDevices(devices, device_);
  controlBar_->setMethods(shown().offeredMethods(), shown().method().name);
  pages_->setCurrentWidget(shown().page());
  for (QAction* action : {actions_.zoomIn, actions_.zoomOut, actions_.fit})
    action->setEnabled(shown_ == Workbench::Tour);
  showRun();
}

void MainWindow::showRun() {
  const RunLog& log = shown().log();
  log.venue ? timings_->setTimings(log.timings, log.venue->device, log.venue->cpu) : timings_->clear();
  QStringList notes;
  for (const std::string& warning : shown().inputWarnings) notes.append(ui::text(warning));
  for (const std::string& warning : log.warnings) notes.append(ui::text(warning));
  notes_->setMessage(notes.join('\n'));
  showStatus();
}

void MainWindow::showStatus() {
  using State = Runner::State;
  const State state = session_.runner.state();
  actions_.run->setEnabled(shown().hasInput());
  actions_.step->setEnabled(shown().hasInput());
  actions_.pause->setEnabled(state == State::Running || state == State::Paused);
  actions_.pause->setChecked(state == State::Paused);
  actions_.stop->setEnabled(state != State::Idle || session_.loader.active());
  actions_.saveTour->setEnabled(tours_.log().snapshot<tour::Snapshot>() != nullptr);

  const RunLog& log = shown().log();
  QString device =
      log.venue ? ui::text("Method " + log.venue->method + " on " + log.venue->device.label() + ".") : "";
  if (!devices_) device = "Looking for devices…";
  if (devices_ && devices_->cards.empty()) device = ui::text(devices_->fallbackLine());
  status_->setDevice(device);
  status_->setMemory(session_.ledger.liveBytes());

  const Progress& progress = controller(running_).log().progress;
  if (session_.loader.active()) {
    status_->showBusy("Reading", load_.progress.share);
  } else if (state == State::Idle) {
    status_->showIdle(log.outcome ? describe(*log.outcome) : "");
  } else {
    status_->showBusy(
        state == State::Running ? progress.stage : (state == State::Paused ? "Paused" : "Stopping"),
        progress.share);
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFile(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  open({droppedFile(*event)});
  event->setDropAction(Qt::CopyAction);  // a move would have the sender delete the file
  event->accept();
}

}  // namespace ks::app
