#include "app/io/scratch_folder.h"

#include <QDir>

namespace ks::app {
namespace {

constexpr const char* kScratchLock = "kernelscope.lock";

}  // namespace

ScratchFolder::ScratchFolder()
    : folder_(QDir::temp().filePath("kernelscope-scratch-XXXXXX")), lock_(folder_.filePath(kScratchLock)) {
  if (folder_.isValid()) lock_.tryLock();
}

// Another user's folder is closed to us, so its lock is not found.
void ScratchFolder::clearAbandoned() {
  for (const QFileInfo& entry :
       QDir::temp().entryInfoList({"kernelscope-scratch-??????"}, QDir::Dirs | QDir::NoSymLinks)) {
    QDir folder(entry.filePath());
    if (folder.exists(kScratchLock) && isAbandoned(folder.filePath(kScratchLock))) folder.removeRecursively();
  }
}

bool isAbandoned(const QString& path) {
  QLockFile owner(path);
  owner.setStaleLockTime(0);  // only a process that has gone gives it up
  return owner.tryLock();
}

}  // namespace ks::app
