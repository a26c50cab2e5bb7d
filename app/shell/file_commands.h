#pragma once

#include <QCoreApplication>

#include "app/lessons/draft.h"
#include "app/lessons/lesson_controller.h"
#include "app/shell/actions.h"
#include "app/shell/documents.h"
#include "app/shell/figure_files.h"
#include "app/shell/handout_export.h"
#include "app/shell/notices.h"
#include "app/shell/opener.h"
#include "app/shell/recordings.h"
#include "app/shell/work_area.h"

namespace ks::app {

/// Opens any file as what it is, and carries out the menus' commands for workspaces, figures, recordings and
/// lessons.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  struct Parts {
    QWidget* window;
    const Actions& actions;
    const Controllers& controllers;
    RunCoordinator& runs;
    WorkArea& area;
    Notices& notices;
    WindowStage& stage;
    Opener& opener;
    Documents& documents;
    Recordings& recordings;
    FigureFiles& figures;
    LessonController& lessons;
  };

  explicit FileCommands(const Parts& parts);

  /// Loads an input, and then runs it with `settings`, or without them as the controls are set. If the load
  /// fails, what is on screen stays, and goes on running.
  void open(const LoadRequest& source, const std::optional<Settings>& settings = {});

  /// Any file: also a workspace, a recording or a lesson.
  void openFile(const QString& path);

  /// With `opened`, which is called if it does open, the file is not listed as recent.
  void openLesson(const QString& nameOrPath, const std::function<void()>& opened = {});

  /// What was pasted or dropped. Returns whether there was anything to open.
  bool openData(const QMimeData* data);

  bool wouldLoseWork() const;

  /// Calls `then` once the user has saved or discarded all edits and added steps.
  void protectWork(const std::function<void()>& then);

  QString program = QCoreApplication::applicationFilePath();  ///< that makes handouts

 Q_SIGNALS:
  void notesChanged();

 private:
  void connectInputs();
  void connectDocuments();
  void connectRecordings();
  void connectLessons();
  void showRecent();
  void noteSaved(const QString& path);
  void saveLesson(const std::function<void()>& then);
  void offerEditor(const Lesson& lesson);
  void exportHandout(const QString& name);

  Parts the_;
  std::function<void()> opened_;  ///< as openLesson was last given it
  std::unique_ptr<HandoutExport> handout_;
};

}  // namespace ks::app
