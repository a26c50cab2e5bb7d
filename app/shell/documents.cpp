#include "app/shell/documents.h"

#include <QFileInfo>

#include "app/cli/collisions.h"
#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/shell/file_dialogs.h"

namespace ks::app {

Documents::Documents(QWidget* window, WindowStage& stage, Guard guard)
    : window_(window), stage_(stage), guard_(std::move(guard)) {
  for (const Background* each : {&reader_, &writer_}) {
    connect(each, &Background::failed, this, &Documents::failed);
    connect(each, &Background::changed, this, &Documents::changed);
  }
}

bool Documents::takes(const QString& path) {
  // By the suffix too, so that a damaged one is reported as what it is.
  const QString suffix = QFileInfo(path).suffix().toLower();
  return isFile(path) && (suffix == kWorkspaceSuffix || suffix == kRecordingSuffix || isRecordingFile(path) ||
                          isWorkspaceFile(path));
}

bool Documents::isRecording(const QString& path) {
  return isRecordingFile(path) ||
         (QFileInfo(path).suffix().toLower() == kRecordingSuffix && !isWorkspaceFile(path));
}

QByteArray Documents::bytesOf(const Workspace& workspace, const QString& path, Samples samples) {
  constexpr std::size_t kPictureBytes = 2 << 20;
  constexpr int kTimings = 20'000;
  return writeWorkspace(slimmed(workspace, kPictureBytes, kTimings), path, samples);
}

void Documents::open(const QString& path, bool nameless) {
  reader_.cancel();
  reader_.run([this, path, nameless](const std::stop_token& stop) -> Background::Sequel {
    Reading reading{path, stop};
    std::function<void(const Messages&)> show;
    if (isRecording(path)) {
      show = [this, path, recording = readRecording(reading)](const auto& warnings) {
        hold(path, recording.origins);
        Q_EMIT recordingRead(recording, warnings);
      };
    } else {
      show = [this, path, nameless, workspace = readWorkspace(reading)](const auto& warnings) {
        hold(path, workspace.origins);
        stage_.restore(workspace);
        // A run that was saved while under way cannot go on.
        if (Runner& runner = stage_.session().runner; runner.replaying()) runner.stop();
        // One that has opened only in part must not replace its file unasked.
        setPath(!nameless && warnings.empty() && path.endsWith(kWorkspaceSuffix) ? path : "");
        Q_EMIT restored(warnings, nameless);
      };
    }
    return [this, path, nameless, show, warnings = reading.warnings] {
      guard_([this, path, nameless, show, warnings] {
        if (!nameless) noteRecent(path);
        show(warnings);
      });
    };
  });
}

void Documents::hold(const QString& path, const Origins& origins) {
  FilesInUse& inUse = FilesInUse::of(window_);
  inUse.hold(path.endsWith(kWorkspaceSuffix) ? FilesInUse::kWorkspace : FilesInUse::kReplay, {path});
  for (const Origin& origin : origins) inUse.holdInput(origin.input, origin.source);
}

void Documents::setPath(const QString& path) {
  path_ = path;
  window_->setWindowTitle(path.isEmpty() ? "Kernelscope" : QFileInfo(path).fileName() + " – Kernelscope");
}

void Documents::save(bool askForName) {
  if (!askForName && !path_.isEmpty()) return saveTo(path_);
  askForOutput(
      window_, "Save Workspace", Output::Workspace, {{"Workspace", QString(".") + kWorkspaceSuffix}},
      path_.isEmpty() ? "workspace" : QFileInfo(path_).completeBaseName(),
      [this](const QString& path) { saveTo(path); }, FilesInUse::kWorkspace);
}

void Documents::saveTo(const QString& path) {
  writeCopy(path, Samples::Whole, [this, path, workspace = stage_.capture()] {
    setPath(path);
    Q_EMIT saved(path, workspace);
  });
}

void Documents::writeCopy(const QString& path, Samples samples, const std::function<void()>& then) {
  writer_.run([path, samples, then, workspace = stage_.capture()](const std::stop_token&) {
    for (const Origin& origin : workspace.origins) {
      for (const QString& input : inputsOf(origin.source)) refuseOverwrite(input, path);
    }
    saveFile(path, bytesOf(workspace, path, samples));
    return then;
  });
}

void Documents::setRecent(const QStringList& paths) {
  recent_ = paths.mid(0, kMostRecent);
  Q_EMIT recentChanged();
}

void Documents::noteRecent(const QString& path) {
  if (path.isEmpty() || path.startsWith(':')) return;
  QStringList paths = QStringList{absolutePath(path)} + recent_;
  paths.removeDuplicates();
  setRecent(paths);
}

}  // namespace ks::app
