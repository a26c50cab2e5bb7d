#pragma once

#include <QLockFile>
#include <QTemporaryDir>

namespace ks::app {

/// A temporary folder that goes with this object or, if the program is killed, when the next window opens.
class ScratchFolder {
 public:
  ScratchFolder();

  /// Removes those of this user's programs that are no longer running.
  static void clearAbandoned();

  QString path() const { return folder_.path(); }  ///< empty if it could not be made
  QString whyMissing() const { return folder_.errorString(); }

 private:
  QTemporaryDir folder_;
  QLockFile lock_;
};

/// Whether no running program holds the lock at `path`. If so, the lock is removed.
bool isAbandoned(const QString& path);

}  // namespace ks::app
