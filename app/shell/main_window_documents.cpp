// How the main window opens and keeps workspaces, figures, recordings and lessons.

#include <QFileInfo>
#include <QJsonArray>

#include "app/io/paths.h"
#include "app/lessons/library.h"
#include "app/shell/file_dialogs.h"
#include "app/shell/main_window.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

constexpr std::array kWorkbenchNames{"tour", "filter", "lvq"};

bool isEditedBank(const filter::BankSpec& bank) {
  return bank.kind == filter::BankSpec::Kind::Custom && bank.title.empty();
}

}  // namespace

void MainWindow::connectDocuments() {
  connect(actions_.saveWorkspace, &QAction::triggered, this, [this] { documents_.save(false); });
  connect(actions_.saveWorkspaceAs, &QAction::triggered, this, [this] { documents_.save(true); });
  connect(actions_.exportFigure, &QAction::triggered, this,
          [this] { figures_.ask(ui::FigureDialog::Purpose::Figure); });
  connect(actions_.exportAnimation, &QAction::triggered, this,
          [this] { figures_.ask(ui::FigureDialog::Purpose::Animation); });
  connect(actions_.copyFigure, &QAction::triggered, this, [this] { figures_.copy(); });
  connect(&figures_, &FigureFiles::failed, this, &MainWindow::complain);
  connect(&figures_, &FigureFiles::told, this, &MainWindow::announce);

  connect(&FilesInUse::of(this), &FilesInUse::refused, this, &MainWindow::complain);
  connect(&documents_, &Documents::failed, this, &MainWindow::complain);
  connect(&documents_, &Documents::changed, this, &MainWindow::showStatus);
  connect(&documents_, &Documents::recentChanged, this, &MainWindow::showRecent);
  connect(&documents_, &Documents::restored, this,
          [this](const std::vector<std::string>& warnings, bool nameless) {
            shown().inputWarnings = warnings;
            savedBank_ = nameless ? std::nullopt : std::optional(filters_.designer().bank());
            if (nameless)
              shown().note =
                  "Kernelscope did not close properly last time. These are the edits that were not saved.";
            if (nameless && tours_.hasInput() &&
                originOf(journal_.origins(), tours_.editor().problem()) == nullptr)
              tours_.markSaved(false);
            showRun();
          });
  connect(&documents_, &Documents::saved, this, [this](const QString& path, const Workspace& workspace) {
    const std::optional<Request>& cities = workspace.bench(Workbench::Tour).request;
    if (cities && tours_.shows(inputOf(*cities).value())) tours_.markSaved();
    const BenchState& audio = workspace.bench(Workbench::Filter);
    savedBank_ = audio.request ? std::get<FilterRequest>(*audio.request).bank : audio.bank;
    announce("Saved " + QFileInfo(path).fileName());
  });

  connect(actions_.home, &QAction::triggered, this,
          [this](bool wanted) { wanted ? showStartPage(true) : chooseWorkbench(shown_); });
  connect(start_.page(), &ui::StartPage::openWanted, actions_.open, &QAction::trigger);
  connect(&start_, &StartController::sampleChosen, this, [this](const LoadRequest& sample) { open(sample); });
  connect(&start_, &StartController::fileChosen, this, &MainWindow::openFile);
  connect(&start_, &StartController::lessonChosen, this, [this](const QString& name) { openLesson(name); });

  newsClock_.setSingleShot(true);
  newsClock_.callOnTimeout(this, [this] { announce(""); });
  showRecent();
}

void MainWindow::connectRecordings() {
  for (const QAction* action : actions_.recordings->actions())
    connect(action, &QAction::triggered, this, [this, action] { openFile(action->data().toString()); });
  connect(&documents_, &Documents::recordingRead, this,
          [this](const Recording& recording, const std::vector<std::string>& warnings) {
            recordings_.open(recording);
            shown().inputWarnings = warnings;
            showRun();
          });
  connect(actions_.record, &QAction::triggered, this, [this] {
    actions_.record->setChecked(journal_.recording());
    if (journal_.recording()) return recordings_.stop();
    askForOutput(this, "Record To", Output::Recording, {{"Recording", QString(".") + kRecordingSuffix}},
                 "recording", [this](const QString& path) { attempt([&] { recordings_.start(path); }); });
  });
  connect(&recordings_, &Recordings::changed, this, [this] {
    actions_.record->setChecked(journal_.recording());
    actions_.record->setText(journal_.recording() ? "Finish the Re&cording" : "Re&cord…");
    actions_.recolour();
    FilesInUse::of(this).hold(FilesInUse::Use::Recording, {journal_.recording() ? recordings_.path() : ""});
    tours_.setRecording(journal_.recording());
    showChoices();
  });
  connect(&recordings_, &Recordings::failed, this, &MainWindow::complain);
  connect(&recordings_, &Recordings::saved, this, [this](const QString& path, const QString& remark) {
    if (!remark.isEmpty()) shown().note = remark;
    showRun();
    documents_.noteRecent(path);
    announce("Saved " + QFileInfo(path).fileName());
  });
  const auto showLadder = [this] {
    if (classifiers_.page()->view() == ui::LvqView::Ladder) recordings_.showLadder();
  };
  connect(classifiers_.page(), &ui::LvqPage::viewChanged, this, showLadder, Qt::QueuedConnection);
}

void MainWindow::connectLessons() {
  for (const QAction* action : actions_.lessons->actions())
    connect(action, &QAction::triggered, this, [this, action] { openLesson(action->data().toString()); });
  connect(actions_.openLesson, &QAction::triggered, this, [this] {
    askForInput(this, "Open a Lesson", Wanted::Lesson, [this](const QString& path) { openLesson(path); });
  });
  lessons_.setGuard([this](const std::function<void()>& then) { tourFiles_.protectEdits(then); });
  connect(&lessons_, &LessonController::failed, this, &MainWindow::complain);
  connect(&lessons_, &LessonController::saveWanted, this, [this] { saveLesson({}); });
  connect(&lessons_, &LessonController::changed, this, [this] {
    const QStringList files = lessons_.files();
    FilesInUse::of(this).hold(FilesInUse::Use::Lesson, files.mid(0, 1));
    FilesInUse::of(this).hold(FilesInUse::Use::LessonInputs, files.mid(1));
    classifiers_.setGuided(showsRecording() || lessons_.isOpen());
    QTimer::singleShot(0, this, &MainWindow::showLabRoom);
  });
}

void MainWindow::openFile(const QString& path) {
  const bool lesson = isLessonFile(path) || path.endsWith(QString(".") + kLessonSuffix);
  if (lesson) return openLesson(path);
  if (!Documents::takes(path)) return openAsShown({path});
  errors_->setMessage("");
  session_.loader.stop();
  documents_.open(path);
}

void MainWindow::openLesson(const QString& nameOrPath, const std::function<void()>& opened) {
  tourFiles_.protectEdits([this, nameOrPath, opened] {
    protectLesson([this, nameOrPath, opened] {
      errors_->setMessage("");
      lessons_.open(nameOrPath);
      if (!lessons_.isOpen()) return;
      if (opened) opened();
      if (!opened && isFile(nameOrPath)) documents_.noteRecent(nameOrPath);
      showStartPage(false);
    });
  });
}

void MainWindow::saveLesson(const std::function<void()>& then) {
  askForOutput(
      this, "Save Lesson", Output::Lesson, {{"Lesson", QString(".") + kLessonSuffix}}, "lesson",
      [this, then](const QString& path) {
        lessons_.save(path);
        if (lessons_.unsaved()) return;
        documents_.noteRecent(path);
        announce("Saved " + QFileInfo(path).fileName());
        if (then) then();
      },
      FilesInUse::Use::Lesson);
}

void MainWindow::protectLesson(const std::function<void()>& then) {
  if (!lessons_.unsaved()) return then();
  askToSave(
      this, "Unsaved Lesson", "You have added steps to the lesson. Save it first?",
      [this, then] { saveLesson(then); }, then);
}

void MainWindow::showStartPage(bool shown) {
  actions_.home->setChecked(shown);
  if (start_.page()->isHidden() == shown) {
    splitter_->setHidden(shown);
    start_.page()->setVisible(shown);
    if (shown) start_.drawPictures();
    (shown ? static_cast<QWidget*>(start_.page()) : pages_)->setFocus();
    QTimer::singleShot(0, this, &MainWindow::showLabRoom);
  }
  showChoices();
}

void MainWindow::showRecent() {
  // Not `clear`, since one of the actions may be the one whose click has brought us here.
  for (QAction* action : actions_.recent->actions()) {
    actions_.recent->removeAction(action);
    action->deleteLater();
  }
  for (const QString& path : documents_.recent()) {
    QAction* action = actions_.recent->addAction(ui::menuText(QFileInfo(path).fileName()));
    action->setToolTip(ui::tooltip(path));
    connect(action, &QAction::triggered, this, [this, path] { openFile(path); });
  }
  actions_.recent->setEnabled(!documents_.recent().isEmpty());
  start_.page()->setRecent(documents_.recent());
}

void MainWindow::setDevice(const DeviceChoice& choice) {
  device_ = choice;
  lessons_.setDevice(choice);
  showChoices();
}

void MainWindow::abandonRun() {
  replay_.close();
  session_.runner.abandon();
}

void MainWindow::announce(const QString& news) {
  using namespace std::chrono_literals;
  news_ = news;
  if (!news.isEmpty()) newsClock_.start(5s);
  showStatus();
}

void MainWindow::offer(const QString& message, const std::vector<ui::Banner::Remedy>& remedies) {
  complain(message);
  std::vector<ui::Banner::Remedy> closing = remedies;
  for (ui::Banner::Remedy& remedy : closing) {
    remedy.act = [this, act = remedy.act] {
      errors_->setMessage("");
      act();
    };
  }
  errors_->offer(closing);
}

MainWindow::Edits MainWindow::edits() {
  const filter::BankSpec& bank = filters_.designer().bank();
  return {
      tours_.editor().unsaved() ? tours_.editor().problem() : nullptr,
      isEditedBank(bank) && bank != savedBank_ && !lessons_.isOpen() ? std::optional(bank) : std::nullopt};
}

QJsonObject MainWindow::settings() const {
  QJsonObject splitters;
  for (std::size_t index = 0; index < controllers_.size(); ++index)
    splitters[kWorkbenchNames[index]] = readSplitters(*controllers_[index]->page());
  return {{"theme", stage_.layout()["theme"]},
          {"recent", QJsonArray::fromStringList(documents_.recent())},
          {"figure", figures_.choices()},
          {"splitters", splitters}};
}

void MainWindow::setSettings(const QJsonObject& settings) {
  stage_.setLayout(settings);
  documents_.setRecent(settings["recent"].toVariant().toStringList());
  figures_.setChoices(settings["figure"].toObject());
  for (std::size_t index = 0; index < controllers_.size(); ++index)
    applySplitters(*controllers_[index]->page(), settings["splitters"][kWorkbenchNames[index]].toArray());
}

}  // namespace ks::app
