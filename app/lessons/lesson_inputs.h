#pragma once

#include <thread>

#include "app/lessons/stage.h"
#include "app/session/load_request.h"
#include "app/session/run_log.h"

namespace ks::app {

/// Reads what a lesson names, on other threads, and keeps it. Each call answers null until `ready` has been
/// sent, and is then to be made again. It throws Error if the reading failed.
class LessonInputs : public QObject {
  Q_OBJECT

 public:
  explicit LessonInputs(Stage& stage);

  const Loaded* loaded(const LoadRequest& source);
  const Recording* recording(const QString& path);
  const QImage* picture(const QString& path);
  const DeviceList* devices();

  /// Puts a recording's copy of a sample in place of ours. The window takes another copy for another input.
  void exchange(const Input& ours, const Input& theirs);

 Q_SIGNALS:
  void ready();
  void warned(const std::string& warning);

 private:
  struct Reel {
    std::optional<Recording> recording;
    std::optional<QImage> picture;
    Messages warnings;
    std::string error;
  };

  const Reel* reel(const QString& key, const QString& path, const std::function<Reel(Reading&)>& read);
  void warn(const Messages& warnings);

  Stage& stage_;
  Runner loader_;
  std::map<QString, RunLog> loads_;
  QString loading_;
  std::map<QString, Reel> reels_;
  std::jthread reader_;
};

}  // namespace ks::app
