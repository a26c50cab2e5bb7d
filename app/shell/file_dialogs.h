#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "app/io/output_kind.h"
#include "app/shell/files_in_use.h"

// These return at once, so that a run goes on being drawn; `chosen` is called if the user picks a file.

namespace ks::app {

/// `filter` is as a file dialog takes it, such as "Lessons (*.lesson)". An empty one asks for a folder.
void askForInput(QWidget* parent, const QString& title, const QString& filter,
                 const std::function<void(const QString&)>& chosen);

/// For all that can be opened.
QString filterOfEverything();

struct FileKind {
  QString title;
  QString suffix;  ///< with its dot
};

/// It starts in the folder of the input in sight, or of the file that is its `own`.
/// A name that has no suffix gets that of the kind chosen, which at first is the first. A file that the
/// window has in use is refused, unless that use is `own`. One that is no such `output` is replaced only
/// after a second question.
void askForOutput(QWidget* parent, const QString& title, Output output, const std::vector<FileKind>& kinds,
                  const QString& stem, const std::function<void(const QString&)>& chosen,
                  const FilesInUse::Use& own = {}, const NextTitles& next = "");

/// Replace or cancel.
void askToReplace(QWidget* parent, const QString& question, const std::function<void()>& replace);

/// Save, discard or cancel.
void askToSave(QWidget* parent, const QString& title, const QString& question,
               const std::function<void()>& save, const std::function<void()>& discard);

}  // namespace ks::app
