#include "app/shell/files_in_use.h"

#include "app/cli/collisions.h"
#include "app/io/file.h"

namespace ks::app {

FilesInUse& FilesInUse::of(QWidget* widget) {
  while (widget->parentWidget() != nullptr) widget = widget->parentWidget();
  auto* files = widget->findChild<FilesInUse*>(QString(), Qt::FindDirectChildrenOnly);
  return files != nullptr ? *files : *new FilesInUse(widget);
}

void FilesInUse::holdInput(const Input& input, const LoadRequest& source) {
  hold(workbenchOf(input)->name, inputsOf(source));
}

QStringList FilesInUse::paths() const {
  QStringList all;
  for (const auto& [use, each] : held_) all << each;
  return all;
}

bool FilesInUse::allows(const QString& path, const Use& own) {
  try {
    for (const auto& [use, each] : held_) {
      for (const QString& held : use == own ? QStringList() : each) refuseOverwrite(held, path);
    }
    return true;
  } catch (const UsageError&) {
    Q_EMIT refused(path + ": this file is in use here, and saving would replace it; choose another name");
    return false;
  }
}

}  // namespace ks::app
