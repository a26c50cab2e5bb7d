#include "app/shell/keeper.h"

#include <QDir>
#include <QJsonDocument>
#include <QSaveFile>
#include <QStandardPaths>
#include <QUuid>

namespace ks::app {
namespace {

constexpr int kSettingsVersion = 1;

QJsonObject readJson(const QString& path) {
  constexpr qint64 kMostBytes = 1 << 20;
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.read(kMostBytes)).object()
                                        : QJsonObject();
}

}  // namespace

QString Keeper::usualFolder() {
  return QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation);
}

Keeper::Keeper(MainWindow& window, QString folder, bool setTheme, bool setSize)
    : window_(window),
      folder_(std::move(folder)),
      stored_(readJson(settingsPath())),
      rescuePath_(QString("%1/unsaved-%2.%3")
                      .arg(folder_, QUuid::createUuid().toString(QUuid::Id128), kWorkspaceSuffix)),
      lock_(rescuePath_ + ".lock") {
  using namespace std::chrono_literals;
  QDir().mkpath(folder_);
  lock_.tryLock();
  QJsonObject settings = stored_;
  if (!setTheme) settings.remove("theme");
  window.setSettings(settings);
  if (setSize) window.restoreGeometry(QByteArray::fromBase64(stored_["geometry"].toString().toLatin1()));

  connect(&window.documents(), &Documents::recentChanged, this, &Keeper::saveSettings);
  connect(&window, &MainWindow::closing, this, &Keeper::saveSettings);
  clock_.callOnTimeout(this, &Keeper::guardEdits);
  clock_.start(1s);
}

Keeper::~Keeper() {
  window_.documents().finishWriting();
  QFile::remove(rescuePath_);
}

/// Settings that cannot be written are no reason to trouble the user. Keys of a later release are kept.
void Keeper::saveSettings() {
  const QJsonObject settings = window_.settings();
  for (auto entry = settings.begin(); entry != settings.end(); ++entry) stored_[entry.key()] = entry.value();
  stored_["version"] = std::max(kSettingsVersion, stored_["version"].toInt());
  if (window_.isVisible() && !window_.isFullScreen())
    stored_["geometry"] = QString::fromLatin1(window_.saveGeometry().toBase64());
  QSaveFile file(settingsPath());
  if (file.open(QIODevice::WriteOnly) && file.write(QJsonDocument(stored_).toJson()) >= 0) file.commit();
}

void Keeper::guardEdits() {
  const MainWindow::Edits edits = window_.edits();
  if (window_.documents().busy() || edits == kept_) return;
  kept_ = edits;
  if (edits == MainWindow::Edits()) {
    QFile::remove(rescuePath_);
    return;
  }
  window_.documents().writeCopy(rescuePath_, Samples::ByName);
}

void Keeper::recover(bool atOnce) {
  for (const QFileInfo& file :
       QDir(folder_).entryInfoList({QString("unsaved-*.") + kWorkspaceSuffix}, QDir::Files, QDir::Time)) {
    QLockFile owner(file.filePath() + ".lock");
    owner.setStaleLockTime(0);  // only a process that has gone gives it up
    if (!owner.tryLock()) continue;
    const auto open = [this, path = file.filePath()] {
      recovered_ = path;
      window_.documents().open(path, true);
    };
    // The file becomes this window's own, so that there is no moment without one.
    connect(&window_.documents(), &Documents::restored, this,
            [this](const std::vector<std::string>&, bool nameless) {
              if (!nameless || recovered_.isEmpty()) return;
              QFile::remove(rescuePath_);
              QFile::rename(std::exchange(recovered_, {}), rescuePath_);
            });
    const auto discard = [path = file.filePath()] { QFile::remove(path); };
    if (atOnce) return open();
    return window_.offer("Kernelscope did not close properly last time, and there were unsaved edits.",
                         {{"Bring them back", open}, {"Discard them", discard}});
  }
}

}  // namespace ks::app
