#include "app/shell/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QStatusBar>

#include "app/shell/file_dialogs.h"
#include "app/shell/screenshot.h"
#include "ui/common/format.h"
#include "ui/common/keyboard_guide.h"
#include "ui/common/theme.h"

namespace ks::app {

using namespace std::chrono_literals;

MainWindow::MainWindow(Session& session)
    : session_(session),
      tours_(session.runner, [this](const QString& why) { complain(why); }),
      filters_(session),
      classifiers_(session.runner),
      lab_(session, journal_, replay_),
      documents_(this, stage_, [this](const std::function<void()>& then) { tourFiles_.protectEdits(then); }),
      actions_(*this, tours_.page()->map(), filters_, classifiers_.page()->controls(),
               lab_.panel()->controls(), lessons_.actions(),
               [this](const LoadRequest& sample) { open(sample); }),
      tourFiles_(this, tours_, [this](const std::function<void()>& work) { return attempt(work); }),
      opener_(this, session.loader, tours_, tourFiles_),
      filterFiles_(this, session.ledger, filters_,
                   [this](const std::function<void()>& work) { return attempt(work); }),
      lvqFiles_(this, session.ledger, classifiers_, opener_),
      controlBar_(
          new ui::ControlBar({"Tours", "Filter bank", "LVQ"},
                             {actions_.open, actions_.samples, actions_.run, actions_.pause, actions_.step,
                              actions_.stop, actions_.record, actions_.exportFigure, actions_.home})),
      runPace_(100ms, 330ms, [this] { showRun(); }) {
  setWindowTitle("Kernelscope");
  setAcceptDrops(true);
  arrange();
  connectRunControls();
  connectFileActions();
  connectViewControls();
  connectFilters();
  connectClassifiers();
  connectLab();
  connectOpener();
  connectRunner();
  connectDocuments();
  connectRecordings();
  connectLessons();
  new ui::KeyboardGuide(this);
  showChoices();
  session_.runner.probe();
}

MainWindow::~MainWindow() {
  ui::Throttle::setThrifty(false);
}

void MainWindow::arrange() {
  pages_->setObjectName("pages");
  for (const Controller* each : controllers_) pages_->addWidget(each->page());

  auto* body = new QVBoxLayout;
  body->setContentsMargins(10, ui::kGap, 10, ui::kGap);
  body->setSpacing(ui::kGap);
  body->addWidget(errors_);
  body->addWidget(notes_);
  body->addWidget(recordings_.bar());
  body->addWidget(splitter_, 1);
  body->addWidget(start_.page(), 1);
  body->addWidget(lessons_.panel());
  start_.page()->hide();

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

void MainWindow::connectFileActions() {
  connect(actions_.open, &QAction::triggered, this, [this] {
    askForInput(this, "Open", Wanted::Anything, [this](const QString& path) { openFile(path); });
  });
  connect(actions_.paste, &QAction::triggered, this, [this] {
    const std::optional<LoadRequest> source = Opener::sourceIn(QApplication::clipboard()->mimeData());
    if (!source) return errors_->setMessage("There is nothing to paste. Copy some rows of a table first.");
    source->path.isEmpty() ? open(*source) : openFile(source->path);
  });
  connect(actions_.chooseColumns, &QAction::triggered, &opener_, &Opener::chooseColumns);
  connect(actions_.saveCities, &QAction::triggered, this, [this] { tourFiles_.saveCities(); });
  connect(actions_.exportTour, &QAction::triggered, this, [this] { tourFiles_.exportTour(); });
  connect(actions_.saveScreenshot, &QAction::triggered, this, [this] {
    askForOutput(this, "Save Screenshot", Output::Figure, {{"PNG picture", ".png"}, {"JPEG picture", ".jpg"}},
                 "kernelscope",
                 [this](const QString& path) { attempt([&] { Screenshot(path).save(*this); }); });
  });
}

void MainWindow::connectViewControls() {
  for (int index = 0; const QAction* action : actions_.workbenches) {
    const auto workbench = static_cast<Workbench>(index++);
    connect(action, &QAction::triggered, this, [this, workbench] { chooseWorkbench(workbench); });
  }
  connect(controlBar_, &ui::ControlBar::workbenchChosen, this,
          [this](int index) { chooseWorkbench(static_cast<Workbench>(index)); });
  connect(actions_.zoomIn, &QAction::triggered, this, [this] { zoom(Controller::Zoom::In); });
  connect(actions_.zoomOut, &QAction::triggered, this, [this] { zoom(Controller::Zoom::Out); });
  connect(actions_.fit, &QAction::triggered, this, [this] { zoom(Controller::Zoom::Fit); });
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
  connect(&filters_, &FilterController::changed, this, &MainWindow::showRun);
  connect(&filters_.designer(), &BankDesigner::bankChanged, this, [this] { errors_->setMessage(""); });
}

void MainWindow::connectClassifiers() {
  connect(&classifiers_, &LvqController::changed, this, &MainWindow::showRun);
  connect(&classifiers_.page()->recipes(), &ui::RecipePanel::chosen, this, &MainWindow::rerun);
  connect(&lvqFiles_, &LvqFiles::changed, this, &MainWindow::showRun);
  connect(&lvqFiles_, &LvqFiles::reported, this,
          [this](const QString& why, const LvqFiles::Remedies& remedies) {
            complain(why);
            errors_->offer(remedies);
          });
}

void MainWindow::connectOpener() {
  connect(&session_.loader, &Runner::started, this, [this] { errors_->setMessage(""); });
  connect(&session_.loader, &Runner::stateChanged, this, &MainWindow::showStatus);
  connect(&opener_, &Opener::progressed, this, &MainWindow::showStatus);
  connect(&opener_, &Opener::failed, this, [this](const QString& why, const Findings& findings) {
    errors_->setMessage(why);
    errors_->offer(lvqFiles_.remediesFor(opener_.source(), findings));
  });
  connect(&opener_, &Opener::loaded, this,
          [this](const Input& input, const std::vector<std::string>& warnings, bool ours,
                 const std::optional<Settings>& settings) {
            controller(workbenchOf(input)).inputWarnings = warnings;
            controller(workbenchOf(input)).note.clear();
            if (workbenchOf(input) == Workbench::Filter) filterFiles_.setInputPath(opener_.source().path);
            documents_.noteRecent(opener_.source().path);
            if (ours) runLoaded(input, settings);
          });
  connect(&opener_, &Opener::bankOpened, this,
          [this](const filter::BankSpec& bank, const std::vector<std::string>& warnings) {
            QStringList notes;
            for (const std::string& warning : warnings) notes << ui::text(warning);
            filters_.note = notes.join('\n');
            filters_.designer().chooseBank(bank);
            chooseWorkbench(Workbench::Filter);
          });
  // LvqFiles, which was connected first, has shown the model.
  connect(&opener_, &Opener::modelOpened, this, [this] { chooseWorkbench(Workbench::Lvq); });
  connect(&opener_, &Opener::overlaid, this, [this](const std::vector<std::string>& warnings) {
    tours_.inputWarnings.insert(tours_.inputWarnings.end(), warnings.begin(), warnings.end());
    showWorkbench(Workbench::Tour);
  });
}

void MainWindow::setView(std::string_view name) {
  for (Controller* each : controllers_) each->setView(name);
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
  documents_.cancel();
  opener_.open(source, settings);
}

/// A table may hold cities or samples, so the workbench that is shown has the first claim on it.
void MainWindow::openAsShown(const LoadRequest& source) {
  open(shown_ == Workbench::Lvq && start_.page()->isHidden() ? LvqFiles::asVectors(source) : source);
}

void MainWindow::showWorkbench(Workbench workbench) {
  shown_ = workbench;
  showStartPage(false);
}

void MainWindow::chooseWorkbench(Workbench workbench) {
  showWorkbench(workbench);
  if (shown().isEmpty() && !session_.loader.active()) open({.workbench = workbench});
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (journal_.recording()) {
    event->ignore();
    connect(&recordings_, &Recordings::saved, this, &QWidget::close,
            Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection));
    return recordings_.stop();
  }
  if (leaving_ || (!tours_.editor().unsaved() && !lessons_.unsaved())) {
    Q_EMIT closing();
    return;
  }
  event->ignore();
  tourFiles_.protectEdits([this] {
    protectLesson([this] {
      leaving_ = true;
      close();
    });
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (Opener::sourceIn(event->mimeData())) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  if (const auto source = Opener::sourceIn(event->mimeData()))
    source->path.isEmpty() ? open(*source) : openFile(source->path);
  event->setDropAction(Qt::CopyAction);  // a move would have the sender delete the file
  event->accept();
}

}  // namespace ks::app
