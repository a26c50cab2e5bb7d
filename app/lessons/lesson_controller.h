#pragma once

#include <QAction>

#include "app/lessons/lesson.h"
#include "app/lessons/stage.h"

namespace ks::app {

/// The lesson in the window: the guided tour, presenter mode, and the steps that the user adds.
class LessonController : public QObject {
  Q_OBJECT

 public:
  /// It uses `stage` only once a lesson is opened or a step is added, and must not outlive it.
  LessonController(Stage& stage, QWidget* window);
  ~LessonController() override;

  /// A strip for the window to take, hidden until a lesson is open.
  QWidget* panel() const;

  /// What a step of text alone is laid over. It must be set before a lesson opens.
  void setArea(QWidget* area);
  void showWorkbench();  ///< puts such a page away

  /// For the menu, with separators.
  QList<QAction*> actions() const;

  /// Starts at its first step. If it cannot be read, the one that is open stays, and this is false.
  bool open(const QString& nameOrPath);
  void edit(const Lesson& lesson);  ///< opens it in the editor, even with mistakes
  void close();

  /// `guard` calls its argument once no edits would be lost. It is asked before a step replaces what is
  /// shown.
  void setGuard(std::function<void(const std::function<void()>&)> guard);

  /// The user's own choice, and not that of a run that a lesson has started.
  void setDevice(const DeviceChoice& device);
  DeviceChoice device() const;

  bool isOpen() const;
  int step() const;   ///< from 0
  bool busy() const;  ///< the step is still being carried out
  bool unsaved() const;
  QStringList files() const;  ///< its own, and then those that it names

  /// Writes the script, and beside it any input that has no file. Reports trouble through `failed`.
  void save(const QString& path);

  /// A copy of the open lesson. Throws Error, also for its mistakes.
  void saveForRunning(const QString& path);

  // For bringing unsaved steps back after a crash.
  int revision() const;                ///< grows with each change
  void saveCopy(const QString& path);  ///< the lesson stays unsaved, and trouble is not reported
  void markUnsaved();

 Q_SIGNALS:
  void failed(const QString& why);
  void faulty(const ks::app::Lesson& lesson);  ///< it has mistakes, and was not opened
  void changed();
  void saveWanted();

 private:
  class Tour;
  std::unique_ptr<Tour> tour_;
};

}  // namespace ks::app
