#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "app/io/output_kind.h"
#include "app/shell/files_in_use.h"

// These return at once, so that a run goes on being drawn; `chosen` is called if the user picks a file.

namespace ks::app {

enum class Wanted { Anything, Vectors, Model, Folder, Lesson, Bank, Taps };

void askForInput(QWidget* parent, const QString& title, Wanted wanted,
                 const std::function<void(const QString&)>& chosen);

struct FileKind {
  QString title;
  QString suffix;  ///< with its dot
};

/// A name that has no suffix gets that of the kind chosen, which at first is the first. A file that the
/// window has in use is refused, unless that use is `own`. One that is no such `output` is replaced only
/// after a second question.
void askForOutput(QWidget* parent, const QString& title, Output output, const std::vector<FileKind>& kinds,
                  const QString& stem, const std::function<void(const QString&)>& chosen,
                  std::optional<FilesInUse::Use> own = {});

/// Replace or cancel.
void askToReplace(QWidget* parent, const QString& question, const std::function<void()>& replace);

/// Save, discard or cancel.
void askToSave(QWidget* parent, const QString& title, const QString& question,
               const std::function<void()>& save, const std::function<void()>& discard);

}  // namespace ks::app
