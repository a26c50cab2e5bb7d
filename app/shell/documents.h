#pragma once

#include <QMenu>

#include "app/shell/background.h"
#include "app/shell/window_stage.h"

namespace ks::app {

/// Opens workspaces and recordings and saves workspaces, off the window's thread, and lists the recent files.
class Documents : public QObject {
  Q_OBJECT

 public:
  /// Calls its argument once no edits would be lost.
  using Guard = std::function<void(const std::function<void()>&)>;

  static constexpr int kMostRecent = 10;

  Documents(QWidget* window, WindowStage& stage, Guard guard);

  /// Whether the file is a workspace or a recording, which `open` takes.
  static bool takes(const QString& path);
  static bool isRecording(const QString& path);

  /// Of the file at `path`, with as much of the runs' history as is worth keeping. Throws Error.
  static QByteArray bytesOf(const Workspace& workspace, const QString& path, Samples samples);

  /// With `nameless`, the next save asks for a name, and the file is not listed as recent.
  void open(const QString& path, bool nameless = false);
  void save(bool askForName);
  void saveTo(const QString& path);

  /// Writes the workspace as it is now, and does nothing else. `then` is called once it is there.
  void writeCopy(const QString& path, Samples samples, const std::function<void()>& then = {});

  bool reading() const { return reader_.busy(); }
  bool busy() const { return reader_.busy() || writer_.busy(); }
  void cancel() { reader_.cancel(); }
  void finishWriting() { writer_.wait(); }

  const QStringList& recent() const { return recent_; }
  void setRecent(const QStringList& paths);
  void noteRecent(const QString& path);

 Q_SIGNALS:
  void changed();
  void recentChanged();
  void failed(const QString& why);
  void restored(const Messages& warnings, bool nameless);
  void recordingRead(const ks::app::Recording& recording, const Messages& warnings);
  void saved(const QString& path, const ks::app::Workspace& workspace);

 private:
  void hold(const QString& path, const Origins& origins);
  void setPath(const QString& path);

  QWidget* window_;
  WindowStage& stage_;
  Guard guard_;
  QString path_;
  QStringList recent_;
  Background reader_;
  Background writer_;
};

}  // namespace ks::app
