#include "app/shell/file_commands.h"

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QMimeData>

#include "app/io/output_kind.h"
#include "app/lessons/handout.h"
#include "app/lessons/library.h"
#include "app/shell/file_dialogs.h"
#include "app/shell/files_in_use.h"
#include "app/shell/screenshot.h"
#include "ui/common/format.h"

namespace ks::app {

FileCommands::FileCommands(const Parts& parts) : the_(parts) {
  connectInputs();
  connectDocuments();
  connectRecordings();
  connectLessons();
  connect(&the_.documents, &Documents::recentChanged, this, &FileCommands::showRecent);
  showRecent();
}

void FileCommands::connectInputs() {
  connect(the_.actions.open, &QAction::triggered, this, [this] {
    askForInput(the_.window, "Open", filterOfEverything(), [this](const QString& path) { openFile(path); });
  });
  connect(the_.actions.paste, &QAction::triggered, this, [this] {
    if (!openData(QApplication::clipboard()->mimeData()))
      the_.notices.complain("There is nothing to paste. Copy some rows of a table first.");
  });
  connect(&the_.stage.session().loader, &Runner::started, this, [this] { the_.notices.complain(""); });
  connect(&the_.opener, &Opener::loaded, this, [this](const Opening& opening) {
    the_.documents.noteRecent(opening.source.path);
    if (opening.ours) the_.runs.runLoaded(opening.loaded.input, opening.settings);
  });
  connect(&the_.opener, &Opener::attached, this,
          [this](const Opening& opening) { the_.runs.show(opening.loaded.workbench); });
}

void FileCommands::connectDocuments() {
  const Actions& actions = the_.actions;

  connect(actions.saveWorkspace, &QAction::triggered, this, [this] { the_.documents.save(false); });
  connect(actions.saveWorkspaceAs, &QAction::triggered, this, [this] { the_.documents.save(true); });
  connect(actions.exportFigure, &QAction::triggered, this,
          [this] { the_.figures.ask(ui::FigureDialog::Purpose::Figure); });
  connect(actions.exportAnimation, &QAction::triggered, this,
          [this] { the_.figures.ask(ui::FigureDialog::Purpose::Animation); });
  connect(actions.copyFigure, &QAction::triggered, this, [this] { the_.figures.copy(); });
  connect(actions.saveScreenshot, &QAction::triggered, this, [this] {
    askForOutput(
        the_.window, "Save Screenshot", Output::Figure, {{"PNG picture", ".png"}, {"JPEG picture", ".jpg"}},
        "kernelscope",
        [this](const QString& path) { the_.notices.attempt([&] { Screenshot(path).save(*the_.window); }); });
  });

  connect(&the_.documents, &Documents::restored, this, [this](const Messages& warnings, bool nameless) {
    the_.runs.shown().inputWarnings = warnings;
    if (nameless)
      the_.runs.shown().note =
          "Kernelscope did not close properly last time. These are the edits that were not saved.";
    for (const auto& each : the_.controllers)
      each->files().restored(nameless, the_.stage.recorder().origins());
    Q_EMIT notesChanged();
  });
  connect(&the_.documents, &Documents::saved, this, [this](const QString& path, const Workspace& workspace) {
    for (const auto& each : the_.controllers) each->files().saved(workspace.bench(each->workbench()));
    noteSaved(path);
  });
}

void FileCommands::connectRecordings() {
  for (const QAction* action : the_.actions.recordings->actions())
    connect(action, &QAction::triggered, this, [this, action] { openFile(action->data().toString()); });
  connect(&the_.documents, &Documents::recordingRead, this,
          [this](const Recording& recording, const Messages& warnings) {
            the_.recordings.open(recording);
            the_.runs.shown().inputWarnings = warnings;
            Q_EMIT notesChanged();
          });

  QAction* record = the_.actions.record;
  connect(record, &QAction::triggered, this, [this, record] {
    record->setChecked(the_.stage.recorder().recording());
    if (record->isChecked()) return the_.recordings.stop();
    askForOutput(the_.window, "Record To", Output::Recording,
                 {{"Recording", QString(".") + kRecordingSuffix}}, "recording",
                 [this](const QString& path) { the_.notices.attempt([&] { the_.recordings.start(path); }); });
  });
  connect(&the_.recordings, &Recordings::changed, this, [this, record] {
    const bool recording = the_.stage.recorder().recording();
    record->setChecked(recording);
    record->setText(recording ? "Finish the Re&cording" : "Re&cord…");
    the_.actions.recolour();
    FilesInUse::of(the_.window).hold(FilesInUse::kRecording, {recording ? the_.recordings.path() : ""});
    for (const auto& each : the_.controllers) each->setRecording(recording);
  });
  connect(&the_.recordings, &Recordings::saved, this, [this](const QString& path, const QString& remark) {
    if (!remark.isEmpty()) the_.runs.shown().note = remark;
    Q_EMIT notesChanged();
    noteSaved(path);
  });
  for (const auto& each : the_.controllers) {
    const auto showLadder = [this, controller = each.get()] {
      if (controller->view() == nameOf(Slot::Ladder)) the_.recordings.showLadder();
    };
    connect(each.get(), &Controller::viewChanged, this, showLadder, Qt::QueuedConnection);
  }
}

void FileCommands::connectLessons() {
  for (const QAction* action : the_.actions.lessons->actions())
    connect(action, &QAction::triggered, this, [this, action] { openLesson(action->data().toString()); });
  connect(the_.actions.openLesson, &QAction::triggered, this, [this] {
    askForInput(the_.window, "Open a Lesson", "Lessons (*.lesson)",
                [this](const QString& path) { openLesson(path); });
  });
  the_.lessons.setGuard([this](const std::function<void()>& then) { the_.controllers.protectEdits(then); });
  connect(&the_.lessons, &LessonController::saveWanted, this, [this] { saveLesson({}); });
  connect(&the_.lessons, &LessonController::faulty, this, &FileCommands::offerEditor);
  for (const QAction* action : the_.actions.handouts->actions())
    connect(action, &QAction::triggered, this, [this, action] { exportHandout(action->data().toString()); });
  connect(&the_.lessons, &LessonController::changed, this, [this] {
    the_.actions.handouts->setEnabled(the_.lessons.isOpen());
    if (the_.lessons.busy()) the_.area.showStartPage(false);
    const QStringList files = the_.lessons.files();
    FilesInUse::of(the_.window).hold(FilesInUse::kLesson, files.mid(0, 1));
    FilesInUse::of(the_.window).hold(FilesInUse::kLessonInputs, files.mid(1));
  });
}

void FileCommands::open(const LoadRequest& source, const std::optional<Settings>& settings) {
  the_.documents.cancel();
  the_.opener.open(source, settings);
}

void FileCommands::openFile(const QString& path) {
  if (isLessonFile(path) || path.endsWith(QString(".") + kLessonSuffix)) return openLesson(path);
  if (!Documents::takes(path)) {
    const bool wanted = !the_.area.showsStartPage() && the_.runs.shown().files().wants(path);
    return open({.path = path, .workbench = wanted ? the_.runs.workbench() : nullptr});
  }
  the_.notices.complain("");
  the_.stage.session().loader.stop();
  the_.documents.open(path);
}

void FileCommands::openLesson(const QString& nameOrPath, const std::function<void()>& opened) {
  protectWork([this, nameOrPath, opened] {
    the_.notices.complain("");
    opened_ = opened;
    if (!the_.lessons.open(nameOrPath)) return;
    if (opened) opened();
    if (!opened && isFile(nameOrPath)) the_.documents.noteRecent(nameOrPath);
    the_.runs.show(the_.runs.workbench());
  });
}

void FileCommands::offerEditor(const Lesson& lesson) {
  constexpr std::size_t kMostShown = 3;
  const std::size_t shown = std::min(lesson.mistakes.size(), kMostShown);
  QString message = lesson.describe(std::span(lesson.mistakes).first(shown));
  if (shown < lesson.mistakes.size())
    message += QString("\nThe editor lists all %1 mistakes.").arg(lesson.mistakes.size());
  const auto edit = [this, lesson, opened = opened_] {
    protectWork([this, lesson, opened] {
      the_.lessons.edit(lesson);
      if (opened) opened();
    });
  };
  the_.notices.offer(message, {{"Edit the script", edit}});
}

void FileCommands::exportHandout(const QString& name) {
  const bool web = name == kHandoutHtml;
  const auto start = [this, name](const QString& path) {
    if (!the_.lessons.isOpen()) return;
    if (handout_)
      return the_.notices.complain("A handout is still being made. Try again when it has been saved.");
    if (!the_.notices.attempt(
            [&] { handout_ = std::make_unique<HandoutExport>(program, the_.lessons, name, path); }))
      return;
    const QString file = QFileInfo(path).fileName();
    the_.notices.announce("Running the lesson, to make " + file + "…");
    const auto end = [this](const QString& trouble) {
      handout_.release()->deleteLater();
      if (!trouble.isEmpty()) the_.notices.complain(trouble);
    };
    connect(handout_.get(), &HandoutExport::failed, this, end);
    connect(handout_.get(), &HandoutExport::saved, this, end);
    connect(handout_.get(), &HandoutExport::saved, this,
            [this, file] { the_.notices.announce("Saved " + file); });
  };
  askForOutput(the_.window, "Export a Handout", web ? Output::Handout : Output::Figure,
               {web ? FileKind{"Web page", ".html"} : FileKind{"PDF document", ".pdf"}},
               QFileInfo(name).completeBaseName().replace('.', '-'), start);
}

bool FileCommands::openData(const QMimeData* data) {
  const std::optional<LoadRequest> source = Opener::sourceIn(data);
  if (source) source->path.isEmpty() ? open(*source) : openFile(source->path);
  return source.has_value();
}

bool FileCommands::wouldLoseWork() const {
  return the_.lessons.unsaved() || std::ranges::any_of(the_.controllers, [](const auto& each) {
           return each->files().wouldLoseEdits();
         });
}

void FileCommands::protectWork(const std::function<void()>& then) {
  the_.controllers.protectEdits([this, then] {
    if (!the_.lessons.unsaved()) return then();
    askToSave(
        the_.window, "Unsaved Lesson", "You have changed the lesson. Save it first?",
        [this, then] { saveLesson(then); }, then);
  });
}

void FileCommands::saveLesson(const std::function<void()>& then) {
  const auto save = [this, then](const QString& path) {
    the_.lessons.save(path);
    if (the_.lessons.unsaved()) return;
    noteSaved(path);
    if (then) then();
  };
  askForOutput(the_.window, "Save Lesson", Output::Lesson, {{"Lesson", QString(".") + kLessonSuffix}},
               "lesson", save, FilesInUse::kLesson);
}

void FileCommands::noteSaved(const QString& path) {
  the_.documents.noteRecent(path);
  the_.notices.announce("Saved " + QFileInfo(path).fileName());
}

void FileCommands::showRecent() {
  // Not `clear`, since one of the actions may be the one whose click has brought us here.
  for (QAction* action : the_.actions.recent->actions()) {
    the_.actions.recent->removeAction(action);
    action->deleteLater();
  }
  for (const QString& path : the_.documents.recent()) {
    QAction* action = the_.actions.recent->addAction(ui::menuText(QFileInfo(path).fileName()));
    action->setToolTip(ui::tooltip(path));
    connect(action, &QAction::triggered, this, [this, path] { openFile(path); });
  }
  the_.actions.recent->setEnabled(!the_.documents.recent().isEmpty());
}

}  // namespace ks::app
