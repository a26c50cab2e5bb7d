#include "app/shell/main_window.h"

#include <QCloseEvent>
#include <QDropEvent>
#include <QJsonArray>
#include <QScreen>
#include <QStatusBar>
#include <QVBoxLayout>

#include "app/lab/window/race_starter.h"
#include "app/lab/window/trace_export.h"
#include "app/shell/files_in_use.h"
#include "ui/common/format.h"
#include "ui/common/keyboard_guide.h"
#include "ui/common/parameter_form.h"
#include "ui/common/theme.h"
#include "ui/profile/kernel_card.h"

namespace ks::app {

using namespace std::chrono_literals;

MainWindow::MainWindow(Session& session)
    : session_(session),
      actions_(*this, controllers_, lab_.panel()->controls(), lessons_.actions(),
               [this](const LoadRequest& sample) { files_.open(sample); }),
      files_({this, actions_, controllers_, runs_, area_, notices_, stage_, opener_, documents_, recordings_,
              figures_, lessons_}),
      runPace_(100ms, 330ms, [this] { showRun(); }) {
  setWindowTitle("Kernelscope");
  setAcceptDrops(true);
  layout()->setSizeConstraint(QLayout::SetNoConstraint);
  arrange();
  connectRunControls();
  connectViewControls();
  connectNotices();
  connectUpdates();
  new ui::KeyboardGuide(this);
  showChoices();
  session_.runner.probe();
}

MainWindow::~MainWindow() {
  ui::Throttle::setThrifty(false);
}

const Controllers& MainWindow::makeControllers() {
  for (const Workbench* workbench : workbenches())
    controllers_.add(workbench->makeController({this, session_, opener_}));
  return controllers_;
}

void MainWindow::arrange() {
  QStringList titles;
  for (const Workbench* workbench : workbenches()) titles << workbench->title;
  controlBar_ = new ui::ControlBar(
      titles, {actions_.open, actions_.samples, actions_.run, actions_.pause, actions_.step, actions_.stop,
               actions_.record, actions_.exportFigure, actions_.home});

  auto* body = new QVBoxLayout;
  body->setContentsMargins(10, ui::kGap, 10, ui::kGap);
  body->setSpacing(ui::kGap);
  body->addWidget(servers_.banner());
  body->addWidget(notices_.errors());
  body->addWidget(notices_.notes());

  body->addWidget(recordings_.bar());
  body->addWidget(area_.splitter(), 1);
  body->addWidget(start_.page(), 1);
  body->addWidget(lessons_.panel());

  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(controlBar_);
  layout->addLayout(body, 1);
  lessons_.setArea(area_.splitter());

  statusBar()->setSizeGripEnabled(false);
  statusBar()->addPermanentWidget(status_.strip(), 1);
  runs_.shown().takeFocus();
}

void MainWindow::connectRunControls() {
  connect(actions_.run, &QAction::triggered, &runs_, &RunCoordinator::runOrResume);
  connect(actions_.pause, &QAction::triggered, &session_.runner, &Runner::setPaused);
  connect(actions_.step, &QAction::triggered, &runs_, &RunCoordinator::step);
  connect(actions_.stop, &QAction::triggered, this, [this] { status_.stop(); });
  connect(status_.strip(), &ui::StatusStrip::cancelled, this, [this] { status_.stop(); });
  for (const ui::ParameterForm* form : findChildren<ui::ParameterForm*>())
    connect(form, &ui::ParameterForm::submitted, this, [this] { runs_.run(); });
  connect(controlBar_, &ui::ControlBar::deviceChosen, &runs_, &RunCoordinator::chooseDevice);
  connect(controlBar_, &ui::ControlBar::methodChosen, this, [this](const QString& name) {
    if (!runs_.showsRecording()) return runs_.chooseMethod(name.toStdString());
    notices_.attempt([&] { recordings_.playMethod(name); });
    showChoices();
  });
  connect(&session_.runner, &Runner::started, this, [this] {
    if (!session_.runner.replaying()) lessons_.showWorkbench();
  });
  connect(&runs_, &RunCoordinator::deviceChosen, &lessons_, &LessonController::setDevice);

  const ui::LabActions& lab = lab_.panel()->controls();
  new RaceStarter(this, session_, runs_, lab_);
  connect(lab_.panel()->card, &ui::KernelCard::starterWanted, this, [this](const QString& sample) {
    lab_.panel()->controls().close->trigger();
    files_.open({.sample = sample.toStdString()});
  });
  connect(lab.exportTrace, &QAction::triggered, this,
          [this] { exportTrace(this, lab_.trace(), background_); });
}

void MainWindow::connectViewControls() {
  for (const Workbench* workbench : workbenches())
    connect(actions_.tabs[positionOf(workbench)], &QAction::triggered, this,
            [this, workbench] { choose(workbench); });
  connect(controlBar_, &ui::ControlBar::workbenchChosen, this,
          [this](int index) { choose(workbenches()[index]); });
  connect(actions_.zoomIn, &QAction::triggered, this, [this] { area_.zoom(Controller::Zoom::In); });
  connect(actions_.zoomOut, &QAction::triggered, this, [this] { area_.zoom(Controller::Zoom::Out); });
  connect(actions_.fit, &QAction::triggered, this, [this] { area_.zoom(Controller::Zoom::Fit); });
  connect(actions_.darkTheme, &QAction::triggered, this, [this](bool dark) {
    ui::setDarkTheme(dark);
    actions_.recolour();
  });

  connect(actions_.home, &QAction::triggered, this,
          [this](bool wanted) { wanted ? showStartPage(true) : choose(runs_.workbench()); });
  connect(start_.page(), &ui::StartPage::openWanted, actions_.open, &QAction::trigger);
  connect(&start_, &StartController::sampleChosen, this,
          [this](const LoadRequest& sample) { files_.open(sample); });
  connect(&start_, &StartController::fileChosen, &files_, &FileCommands::openFile);
  connect(&start_, &StartController::lessonChosen, this,
          [this](const QString& name) { files_.openLesson(name); });
  const auto showRecent = [this] { start_.page()->setRecent(documents_.recent()); };
  connect(&documents_, &Documents::recentChanged, this, showRecent);
  showRecent();
}

void MainWindow::connectNotices() {
  const auto complain = [this](const QString& why) { notices_.complain(why); };
  connect(&background_, &Background::failed, this, complain);
  connect(&lab_, &LabController::failed, this, complain);
  connect(&figures_, &FigureFiles::failed, this, complain);
  connect(&documents_, &Documents::failed, this, complain);
  connect(&recordings_, &Recordings::failed, this, complain);
  connect(&lessons_, &LessonController::failed, this, complain);
  connect(&FilesInUse::of(this), &FilesInUse::refused, this, complain);
  connect(&opener_, &Opener::failed, &notices_, &Notices::complain);
  connect(&runs_, &RunCoordinator::failed, &notices_, &Notices::complain);
  for (const auto& each : controllers_)
    connect(each.get(), &Controller::failed, &notices_, &Notices::complain);
  connect(&figures_, &FigureFiles::told, &notices_, &Notices::announce);
}

void MainWindow::connectUpdates() {
  connect(&runs_, &RunCoordinator::workbenchShown, this, [this] { area_.showStartPage(false); });
  connect(&runs_, &RunCoordinator::choicesChanged, this, &MainWindow::showChoices);
  connect(&recordings_, &Recordings::changed, &runs_, &RunCoordinator::choicesChanged);
  connect(&lessons_, &LessonController::changed, this, [this] {
    showGuidance();
    area_.shareRoomSoon();
  });

  connect(&runs_, &RunCoordinator::progressed, this,
          [this](bool urgent) { urgent ? runPace_.runNow() : runPace_.request(); });
  connect(&files_, &FileCommands::notesChanged, this, &MainWindow::showRun);
  for (const auto& each : controllers_) connect(each.get(), &Controller::changed, this, &MainWindow::showRun);

  for (const Runner* runner : {&session_.runner, &session_.loader})
    connect(runner, &Runner::stateChanged, this, &MainWindow::showStatus);
  connect(&opener_, &Opener::progressed, this, &MainWindow::showStatus);
  connect(&documents_, &Documents::changed, this, &MainWindow::showStatus);
  connect(&lab_, &LabController::calibrationChanged, this, &MainWindow::showStatus);
  connect(&servers_, &Servers::delayChanged, this, &MainWindow::showStatus);
  connect(&notices_, &Notices::newsChanged, this, &MainWindow::showStatus);
}

void MainWindow::choose(const Workbench* workbench) {
  lessons_.showWorkbench();
  runs_.show(workbench);
  if (runs_.shown().isEmpty() && !session_.loader.active()) files_.open({.workbench = workbench});
}

void MainWindow::showStartPage(bool shown) {
  area_.showStartPage(shown);
  if (shown) lessons_.showWorkbench();
  if (shown) start_.drawPictures();
  showChoices();
}

void MainWindow::setDevice(const DeviceChoice& choice) {
  lessons_.setDevice(choice);
  runs_.setDevice(choice);
}

void MainWindow::setView(std::string_view name) {
  for (const auto& each : controllers_) each->setView(name);
}

void MainWindow::setWatchingCommand(bool watching) {
  watchingCommand_ = watching;
  showGuidance();
}

void MainWindow::showGuidance() {
  area_.setLessonOpen(lessons_.isOpen());
  runs_.setGuided(watchingCommand_ || lessons_.isOpen());
  for (const auto& each : controllers_)
    each->setGuided(watchingCommand_ || runs_.showsRecording() || lessons_.isOpen());
}

void MainWindow::showChoices() {
  showGuidance();
  actions_.home->setChecked(area_.showsStartPage());
  controlBar_->setWorkbench(area_.showsStartPage() ? -1 : positionOf(runs_.workbench()));
  if (!runs_.shown().showDevices(*controlBar_)) controlBar_->setDevices(runs_.devices(), runs_.device());
  controlBar_->setMethods(runs_.shown().offeredMethods(), runs_.shown().method().name);
  actions_.showFor(runs_.workbench());
  lab_.setWorkbench(runs_.workbench());
  area_.showPage();
  showRun();
}

void MainWindow::showRun() {
  lab_.showTimings(runs_.shown().log());
  readingLine_->showOf(area_.showsStartPage() ? nullptr : &runs_.shown());
  const Message notes = area_.showsStartPage() ? Message() : runs_.shown().notes();
  Buttons buttons = runs_.shown().files().buttonsFor(notes.remedies);
  std::ranges::move(readingLine_->buttonsFor(notes.remedies), std::back_inserter(buttons));
  notices_.setNotes(notes, buttons);
  showStatus();
}

void MainWindow::showStatus() {
  const Runner::State state = session_.runner.state();
  const ui::LabActions& lab = lab_.panel()->controls();
  for (QAction* action : {actions_.run, actions_.step}) action->setEnabled(runs_.shown().hasInput());
  for (QAction* action : {lab.race, lab.sweep})
    action->setEnabled(runs_.shown().hasInput() && runs_.workbench()->contest != lab::Contest::None);
  actions_.pause->setEnabled(state == Runner::State::Running || state == Runner::State::Paused);
  actions_.pause->setChecked(state == Runner::State::Paused);
  actions_.stop->setEnabled(status_.canStop());
  for (QAction* action : {actions_.exportFigure, actions_.copyFigure})
    action->setEnabled(!area_.showsStartPage());
  actions_.exportAnimation->setEnabled(!area_.showsStartPage() && runs_.shown().log().location);
  for (const auto& each : controllers_) each->files().enableActions();

  area_.shareRoom();
  if (runs_.needsAllCores() != ui::Throttle::thrifty()) runs_.shown().page()->update();
  ui::Throttle::setThrifty(runs_.needsAllCores());
  status_.show();
}

std::vector<Shared> MainWindow::edits() const {
  std::vector<Shared> all;
  for (const auto& each : controllers_) {
    if (Shared own = each->files().unsavedEdits(lessons_.isOpen())) all.push_back(std::move(own));
  }
  return all;
}

QJsonObject MainWindow::settings() const {
  QJsonObject splitters;
  for (const auto& each : controllers_) splitters[each->workbench()->name] = readSplitters(*each->page());
  return {{"theme", stage_.layout()["theme"]},
          {"recent", QJsonArray::fromStringList(documents_.recent())},
          {"servers", servers_.recent()},
          {"figure", figures_.choices()},
          {"splitters", splitters}};
}

void MainWindow::setSettings(const QJsonObject& settings) {
  stage_.setLayout(settings);
  documents_.setRecent(settings["recent"].toVariant().toStringList());
  servers_.setRecent(settings["servers"].toArray());
  figures_.setChoices(settings["figure"].toObject());
  for (const auto& each : controllers_)
    applySplitters(*each->page(), settings["splitters"][each->workbench()->name].toArray());
}

/// Left to itself, Qt grows a window to whatever its parts ask for. Past the screen, they are squeezed
/// instead.
bool MainWindow::event(QEvent* event) {
  if (event->type() == QEvent::LayoutRequest) {
    const QSize room = screen()->availableSize() - (frameSize() - size());
    setMinimumSize(minimumSizeHint().boundedTo(room.expandedTo(size())));
  }
  return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(!recorder_.recording() && (leaving_ || !files_.wouldLoseWork()));
  if (event->isAccepted()) {
    Q_EMIT closing();
  } else if (recorder_.recording()) {
    connect(&recordings_, &Recordings::saved, this, &QWidget::close,
            Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection));
    recordings_.stop();
  } else {
    files_.protectWork([this] {
      leaving_ = true;
      close();
    });
  }
}

void MainWindow::resizeEvent(QResizeEvent* event) {
  QMainWindow::resizeEvent(event);
  area_.shareRoomSoon();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (Opener::sourceIn(event->mimeData())) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  files_.openData(event->mimeData());
  event->setDropAction(Qt::CopyAction);  // a move would have the sender delete the file
  event->accept();
}

}  // namespace ks::app
