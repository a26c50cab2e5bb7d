#pragma once

#include "app/lessons/facts.h"
#include "app/lessons/stage.h"

// Lessons that the window writes.

namespace ks::app {

struct Draft {
  Lesson lesson;
  Results results;   ///< that its last step would have, taken from the runs on screen
  QString markdown;  ///< that it would say
};

/// `lesson`, or without one a new lesson, with what the stage shows as a last step. An input that has no file
/// is written into `spareFolder`. Throws Error.
Draft withViewAsStep(const Lesson* lesson, Stage& stage, const QString& spareFolder);

/// Writes the script so that it finds its files from `path`, with those of `spareFolder` beside it, and
/// returns it as it then reads. Throws Error.
Lesson saveLesson(const Lesson& lesson, const QString& path, const QString& spareFolder);

}  // namespace ks::app
