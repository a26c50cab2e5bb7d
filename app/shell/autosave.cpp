#include "app/shell/autosave.h"

#include <QDir>
#include <QJsonDocument>
#include <QScreen>
#include <QStandardPaths>
#include <QUuid>

#include "app/io/file.h"
#include "app/io/scratch_folder.h"

namespace ks::app {
namespace {

constexpr int kSettingsVersion = 1;
constexpr const char* kLessonFolder =
    ".steps";  ///< after the workspace's name; a lesson may have files beside it
constexpr const char* kLessonName = "/unsaved.lesson";

constexpr const char* kLockSuffix = ".lock";

QJsonObject readJson(const QString& path) {
  constexpr qint64 kMostBytes = 1 << 20;
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.read(kMostBytes)).object()
                                        : QJsonObject();
}

}  // namespace

QString Autosave::usualFolder() {
  return QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation);
}

Autosave::Autosave(MainWindow& window, QString folder, bool setTheme, bool setSize)
    : window_(window),
      folder_(std::move(folder)),
      stored_(readJson(settingsPath())),
      rescuePath_(QString("%1/unsaved-%2.%3")
                      .arg(folder_, QUuid::createUuid().toString(QUuid::Id128), kWorkspaceSuffix)),
      lock_(rescuePath_ + kLockSuffix) {
  using namespace std::chrono_literals;
  QDir().mkpath(folder_);
  clearLeftovers();
  lock_.tryLock();
  lessonFolders_ << rescuePath_ + kLessonFolder;
  QJsonObject settings = stored_;
  if (!setTheme) settings.remove("theme");
  window.setSettings(settings);
  if (setSize && window.restoreGeometry(QByteArray::fromBase64(stored_["geometry"].toString().toLatin1())) &&
      !window.isMaximized())
    window.resize(window.size().boundedTo(window.screen()->availableSize()));

  connect(&window.documents(), &Documents::recentChanged, this, &Autosave::saveSettings);
  connect(&window.servers(), &Servers::recentChanged, this, &Autosave::saveSettings);
  connect(&window, &MainWindow::closing, this, &Autosave::saveSettings);
  clock_.callOnTimeout(this, &Autosave::guardEdits);
  clock_.callOnTimeout(this, &Autosave::guardLesson);
  clock_.start(1s);
}

Autosave::~Autosave() {
  window_.documents().finishWriting();
  QFile::remove(rescuePath_);
  for (const QString& folder : lessonFolders_) QDir(folder).removeRecursively();
}

/// Of windows that were killed. Their unsaved edits stay.
void Autosave::clearLeftovers() const {
  ScratchFolder::clearAbandoned();
  for (const QFileInfo& lock :
       QDir(folder_).entryInfoList({QString("unsaved-*") + kLockSuffix}, QDir::Files)) {
    QDir steps(lock.filePath().chopped(qstrlen(kLockSuffix)) + kLessonFolder);
    if (isAbandoned(lock.filePath()) && !QFile::exists(steps.path() + kLessonName)) steps.removeRecursively();
  }
}

/// Keys of a later release are kept.
void Autosave::saveSettings() {
  const QJsonObject settings = window_.settings();
  for (auto entry = settings.begin(); entry != settings.end(); ++entry) stored_[entry.key()] = entry.value();
  stored_["version"] = std::max(kSettingsVersion, stored_["version"].toInt());
  if (window_.isVisible() && !window_.isFullScreen())
    stored_["geometry"] = QString::fromLatin1(window_.saveGeometry().toBase64());
  try {
    saveFile(settingsPath(), QJsonDocument(stored_).toJson());
  } catch (const Error&) {
    // Ignored on purpose: settings that cannot be written are no reason to trouble the user.
  }
}

void Autosave::guardEdits() {
  const std::vector<Shared> edits = window_.edits();
  if (window_.documents().busy() || edits == kept_) return;
  kept_ = edits;
  if (edits.empty()) {
    QFile::remove(rescuePath_);
    return;
  }
  window_.documents().writeCopy(rescuePath_, Samples::ByName);
}

void Autosave::guardLesson() {
  LessonController& lessons = window_.lessons();
  const int revision = lessons.unsaved() ? 1 + lessons.revision() : 0;
  if (std::exchange(keptRevision_, revision) == revision) return;
  const QString& folder = lessonFolders_.front();
  if (revision == 0) {
    QFile::remove(folder + kLessonName);
  } else if (QDir().mkpath(folder)) {
    lessons.saveCopy(folder + kLessonName);
  }
}

/// A lesson takes the window over, so it is never opened unasked.
bool Autosave::offerLesson() {
  for (const QFileInfo& entry :
       QDir(folder_).entryInfoList({QString("unsaved-*") + kLessonFolder}, QDir::Dirs, QDir::Time)) {
    const QString folder = entry.filePath();
    if (!QFile::exists(folder + kLessonName) ||
        !isAbandoned(folder.chopped(qstrlen(kLessonFolder)) + kLockSuffix))
      continue;
    const auto open = [this, folder] {
      window_.files().openLesson(folder + kLessonName, [this, folder] {
        window_.lessons().markUnsaved();
        lessonFolders_ << folder;
      });
    };
    window_.notices().offer(
        "Kernelscope did not close properly last time, and a lesson had unsaved steps.",
        {{"Bring them back", open}, {"Discard them", [folder] { QDir(folder).removeRecursively(); }}});
    return true;
  }
  return false;
}

void Autosave::recover(bool atOnce) {
  // There is room for one offer. The other comes at the next start.
  if (offerLesson() && !atOnce) return;
  for (const QFileInfo& file :
       QDir(folder_).entryInfoList({QString("unsaved-*.") + kWorkspaceSuffix}, QDir::Files, QDir::Time)) {
    if (!isAbandoned(file.filePath() + kLockSuffix)) continue;
    const auto open = [this, path = file.filePath()] {
      recovered_ = path;
      window_.documents().open(path, true);
    };
    // The file becomes this window's own, so that there is no moment without one.
    connect(&window_.documents(), &Documents::restored, this, [this](const Messages&, bool nameless) {
      if (!nameless || recovered_.isEmpty()) return;
      QFile::remove(rescuePath_);
      QFile::rename(std::exchange(recovered_, {}), rescuePath_);
    });
    const auto discard = [path = file.filePath()] { QFile::remove(path); };
    if (atOnce) return open();
    return window_.notices().offer(
        "Kernelscope did not close properly last time, and there were unsaved edits.",
        {{"Bring them back", open}, {"Discard them", discard}});
  }
}

}  // namespace ks::app
