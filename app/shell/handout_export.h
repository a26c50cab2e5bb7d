#pragma once

#include <QProcess>

#include "app/io/file.h"
#include "app/io/scratch_folder.h"
#include "app/lessons/lesson_controller.h"

namespace ks::app {

/// Makes one handout of the open lesson in a second copy of the program, so that the window stays the user's.
class HandoutExport : public QObject {
  Q_OBJECT

 public:
  /// `name` is that of one of a lesson's handouts. Throws Error.
  HandoutExport(const QString& program, LessonController& lessons, QString name, const QString& path);
  ~HandoutExport() override;

 Q_SIGNALS:
  void saved(const QString& warnings);
  void failed(const QString& why);

 private:
  void finish(bool succeeded);

  QString name_;
  OutputFile file_;
  ScratchFolder scratch_;
  QProcess process_;
};

}  // namespace ks::app
