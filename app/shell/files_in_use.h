#pragma once

#include <QWidget>
#include <map>

#include "app/session/load_request.h"
#include "gpu/jobs/messages.h"

namespace ks::app {

/// The files that a window has open, so that nothing which it saves or exports replaces one.
class FilesInUse : public QObject {
  Q_OBJECT

 public:
  /// What files are held for: a workbench's name for its input, one of these, or a workbench's own word.
  using Use = std::string;
  static constexpr const char* kWorkspace = "workspace";
  static constexpr const char* kReplay = "replay";
  static constexpr const char* kLesson = "lesson";
  static constexpr const char* kLessonInputs = "lesson inputs";
  static constexpr const char* kRecording = "recording";

  /// Of the main window that `widget` or its dialog belongs to.
  static FilesInUse& of(QWidget* widget);

  /// These take the place of the files that were held for that use.
  void hold(const Use& use, const QStringList& paths) { held_[use] = paths; }
  void holdInput(const Input& input, const LoadRequest& source);

  QStringList paths() const;
  QStringList paths(const Use& use) const { return held_.contains(use) ? held_.at(use) : QStringList(); }

  /// Sends `refused` if writing `path` would replace a file. A document may be saved over its `own` file.
  bool allows(const QString& path, const Use& own);

 Q_SIGNALS:
  void refused(const QString& why);

 private:
  using QObject::QObject;

  std::map<Use, QStringList> held_;
};

}  // namespace ks::app
