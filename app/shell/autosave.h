#pragma once

#include <QLockFile>
#include <QTimer>

#include "app/shell/main_window.h"

namespace ks::app {

/// Keeps what outlives a window in a folder: its settings, and while it has unsaved edits a workspace or a
/// lesson from which they come back after a crash.
class Autosave : public QObject {
 public:
  /// The user's own.
  static QString usualFolder();

  /// Applies the settings; those of the theme and the size only if asked. `window` must outlive it.
  Autosave(MainWindow& window, QString folder, bool setTheme, bool setSize);
  ~Autosave() override;

  /// If a window that is no longer running has left edits behind, opens them, or else offers to.
  void recover(bool atOnce);

 private:
  QString settingsPath() const { return folder_ + "/settings.json"; }
  void clearLeftovers() const;
  void saveSettings();
  void guardEdits();
  void guardLesson();
  bool offerLesson();

  MainWindow& window_;
  QString folder_;
  QJsonObject stored_;
  QString rescuePath_;
  QLockFile lock_;
  QTimer clock_;
  std::vector<Shared> kept_;
  int keptRevision_ = 0;
  QStringList lessonFolders_;  ///< its own, and then those that it has recovered
  QString recovered_;  ///< goes once its edits are in this window's own file, or are no longer unsaved
};

}  // namespace ks::app
