#include "app/shell/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QStatusBar>

#include "app/shell/file_dialogs.h"
#include "app/shell/screenshot.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::app {
namespace {

using namespace std::chrono_literals;

QString describe(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::Done) return "Done in " + ui::formatDuration(1e3 * outcome.seconds);
  return outcome.kind == Outcome::Kind::Cancelled ? "Stopped" : "Failed";
}

}  // namespace

MainWindow::MainWindow(Session& session)
    : session_(session),
      tours_(session.runner, [this](const QString& why) { complain(why); }),
      filters_(session),
      actions_(*this, tours_.page()->map(), filters_, [this](const LoadRequest& sample) { open(sample); }),
      tourFiles_(this, tours_, [this](const std::function<void()>& work) { return attempt(work); }),
      opener_(this, session.loader, tours_, tourFiles_),
      filterFiles_(this, session.ledger, filters_,
                   [this](const std::function<void()>& work) { return attempt(work); }),
      controlBar_(new ui::ControlBar(
          {"Tours", "Filter bank"},
          {actions_.open, actions_.samples, actions_.run, actions_.pause, actions_.step, actions_.stop})),
      runPace_(100ms, 330ms, [this] { showRun(); }) {
  setWindowTitle("Kernelscope");
  setAcceptDrops(true);
  arrange();
  connectRunControls();
  connectFileActions();
  connectViewControls();
  connectFilters();
  connectOpener();
  connectRunner();
  showChoices();
  session_.runner.probe();
}

MainWindow::~MainWindow() {
  ui::Throttle::setThrifty(false);
}

void MainWindow::arrange() {
  pages_->addWidget(tours_.page());
  pages_->addWidget(filters_.page());

  auto* body = new QVBoxLayout;
  body->setContentsMargins(10, ui::kGap, 10, ui::kGap);
  body->setSpacing(ui::kGap);
  body->addWidget(errors_);
  body->addWidget(notes_);
  body->addWidget(ui::makeSplitter(Qt::Vertical, {{pages_, 78}, {timings_, 22}}), 1);

  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(controlBar_);
  layout->addLayout(body, 1);

  statusBar()->setSizeGripEnabled(false);
  statusBar()->addPermanentWidget(status_, 1);
  tours_.page()->map().canvas().setFocus();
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
  connect(actions_.paste, &QAction::triggered, this, [this] {
    const std::optional<LoadRequest> source = Opener::sourceIn(QApplication::clipboard()->mimeData());
    source ? open(*source)
           : errors_->setMessage("There is nothing to paste. Copy some rows of a table first.");
  });
  connect(actions_.chooseColumns, &QAction::triggered, &opener_, &Opener::chooseColumns);
  connect(actions_.saveCities, &QAction::triggered, this, [this] { tourFiles_.saveCities(); });
  connect(actions_.exportTour, &QAction::triggered, this, [this] { tourFiles_.exportTour(); });
  connect(actions_.saveScreenshot, &QAction::triggered, this, [this] {
    askForOutput(this, "Save Screenshot", {{"PNG picture", ".png"}, {"JPEG picture", ".jpg"}}, "kernelscope",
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
  ui::TourCanvas* canvas = &tours_.page()->map().canvas();
  ui::Timeline* timeline = &filters_.page()->timeline();
  connect(actions_.zoomIn, &QAction::triggered, this,
          [=, this] { shown_ == Workbench::Tour ? canvas->zoomIn() : timeline->zoom(2); });
  connect(actions_.zoomOut, &QAction::triggered, this,
          [=, this] { shown_ == Workbench::Tour ? canvas->zoomOut() : timeline->zoom(0.5); });
  connect(actions_.fit, &QAction::triggered, this,
          [=, this] { shown_ == Workbench::Tour ? canvas->fit() : timeline->fit(); });
  connect(actions_.removeBackdrop, &QAction::triggered, this, [this] {
    tours_.removeBackdrop();
    showStatus();
  });
  connect(actions_.darkTheme, &QAction::triggered, this, [this](bool dark) {
    ui::setDarkTheme(dark);
    actions_.recolour();
  });
}

void MainWindow::connectFilters() {
  const ui::FilterActions& controls = filters_.page()->controls();
  connect(controls.exportAudio, &QAction::triggered, this, [this] { filterFiles_.exportAudio(); });
  connect(controls.exportLevels, &QAction::triggered, this, [this] { filterFiles_.exportLevels(); });
  connect(&filters_, &FilterController::failed, this, &MainWindow::complain);
  connect(&filters_, &FilterController::changed, this, &MainWindow::showStatus);
  connect(&filters_.designer(), &BankDesigner::bankChanged, this, [this] { errors_->setMessage(""); });
  connect(&filters_.designer(), &BankDesigner::noted, this, [this](const QString& note) {
    filterNote_ = note;
    showRun();
  });
}

void MainWindow::connectOpener() {
  connect(&session_.loader, &Runner::started, this, [this](const Request& request) {
    if (const auto* load = std::get_if<LoadRequest>(&request)) loadingPath_ = load->path;
    errors_->setMessage("");
  });
  connect(&session_.loader, &Runner::stateChanged, this, &MainWindow::showStatus);
  connect(&opener_, &Opener::progressed, this, &MainWindow::showStatus);
  connect(&opener_, &Opener::failed, errors_, &ui::Banner::setMessage);
  connect(&opener_, &Opener::loaded, this,
          [this](const Input& input, const std::vector<std::string>& warnings, bool ours,
                 const std::optional<Settings>& settings) {
            controller(workbenchOf(input)).inputWarnings = warnings;
            if (workbenchOf(input) == Workbench::Filter) {
              filterFiles_.setInputPath(loadingPath_);
              filterNote_.clear();
            }
            if (ours) runLoaded(input, settings);
          });
  connect(&opener_, &Opener::bankOpened, this,
          [this](const filter::BankSpec& bank, const std::vector<std::string>& warnings) {
            QStringList notes;
            for (const std::string& warning : warnings) notes << ui::text(warning);
            filterNote_ = notes.join('\n');
            filters_.designer().chooseBank(bank);
            chooseWorkbench(Workbench::Filter);
          });
  connect(&opener_, &Opener::overlaid, this, [this](const std::vector<std::string>& warnings) {
    tours_.inputWarnings.insert(tours_.inputWarnings.end(), warnings.begin(), warnings.end());
    shown_ = Workbench::Tour;
    showChoices();
  });
}

void MainWindow::connectRunner() {
  Runner* runner = &session_.runner;
  connect(runner, &Runner::probed, this, [this](const DeviceList& devices) {
    devices_ = devices;
    showChoices();
  });
  connect(runner, &Runner::started, this, [this](const Request& request) {
    const auto* tour = std::get_if<TourRequest>(&request);
    const auto* filter = std::get_if<FilterRequest>(&request);
    watching_ = tour != nullptr || filter != nullptr;
    if (tour != nullptr) runStarted(Workbench::Tour, tour->problem, tour->settings);
    if (filter == nullptr) return;
    filters_.adopt(*filter);
    runStarted(Workbench::Filter, filter->signal, filter->settings);
  });
  connect(runner, &Runner::updated, this, [this](const Update& update) {
    if (!watching_) return;
    controller(running_).update(update);
    update.venue || !update.warnings.empty() ? runPace_.runNow() : runPace_.request();
  });
  connect(runner, &Runner::finished, this, &MainWindow::runFinished);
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

void MainWindow::complain(const QString& why) {
  errors_->setMessage("");  // so that a closed banner opens again
  errors_->setMessage(why);
}

void MainWindow::open(const LoadRequest& source, const std::optional<Settings>& settings) {
  opener_.open(source, settings);
}

void MainWindow::runLoaded(const Input& input, const std::optional<Settings>& settings) {
  const Controller& target = controller(workbenchOf(input));
  // A mistyped parameter must not keep a file from opening.
  std::optional<Request> request;
  if (settings) request = target.requestWith(input, *settings);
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

void MainWindow::runFinished(const Outcome& outcome) {
  if (!watching_) return;
  controller(running_).finish(outcome);
  if (outcome.kind != Outcome::Kind::Failed) return showRun();
  errors_->setMessage(ui::text(outcome.message));
  // If the card that was asked for is missing or lost, the next Run uses whatever there is.
  const auto asked = [this](const Device& card) { return device_.index < 0 || device_.index == card.index; };
  if (device_.kind == DeviceChoice::Kind::Cuda && devices_ && std::ranges::none_of(devices_->cards, asked))
    device_ = {};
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
  // The page that is out of sight has no say in how small the window can be.
  for (QWidget* page : std::initializer_list<QWidget*>{tours_.page(), filters_.page()})
    page->setSizePolicy(QSizePolicy::Preferred,
                        page == shown().page() ? QSizePolicy::Preferred : QSizePolicy::Ignored);
  actions_.showFor(shown_);
  if (shown_ != Workbench::Filter) filters_.pausePlayback();
  tours_.page()->map().setEnabled(shown_ == Workbench::Tour);
  showRun();
}

void MainWindow::showRun() {
  const RunLog& log = shown().log();
  log.venue ? timings_->setTimings(log.timings, log.venue->device, log.venue->cpu) : timings_->clear();
  QStringList notes;
  for (const std::string& warning : shown().inputWarnings) notes.append(ui::text(warning));
  for (const std::string& warning : log.warnings) notes.append(ui::text(warning));
  if (shown_ == Workbench::Filter && !filterNote_.isEmpty()) notes.append(filterNote_);
  notes.removeDuplicates();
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
  actions_.exportTour->setEnabled(tours_.log().snapshot<tour::Snapshot>() != nullptr);
  actions_.saveCities->setEnabled(tours_.hasInput() && !tours_.editor().problem()->matrix);
  actions_.chooseColumns->setEnabled(opener_.hasTable());
  actions_.removeBackdrop->setEnabled(tours_.hasBackdrop());
  filters_.page()->controls().exportAudio->setEnabled(filters_.hasResult());
  filters_.page()->controls().exportLevels->setEnabled(filters_.exactLevels() != nullptr);
  timings_->setVisible(shown_ == Workbench::Tour || filters_.page()->view() == ui::FilterView::Kernels);

  const std::optional<Venue>& venue = controller(running_).log().venue;
  const bool thrifty = running_ == Workbench::Tour && state == State::Running && venue &&
                       venue->device.backend == Backend::Cpu;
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

  const Progress& progress = controller(running_).log().progress;
  if (session_.loader.active()) {
    status_->showBusy("Reading", opener_.progress());
  } else if (state == State::Idle) {
    status_->showIdle(log.outcome ? describe(*log.outcome) : "");
  } else {
    status_->showBusy(
        state == State::Running ? progress.stage : (state == State::Paused ? "Paused" : "Stopping"),
        progress.share);
  }
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (leaving_ || !tours_.editor().unsaved()) return;
  event->ignore();
  tourFiles_.protectEdits([this] {
    leaving_ = true;
    close();
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (Opener::sourceIn(event->mimeData())) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  if (const auto source = Opener::sourceIn(event->mimeData())) open(*source);
  event->setDropAction(Qt::CopyAction);  // a move would have the sender delete the file
  event->accept();
}

}  // namespace ks::app
