#pragma once

#include "app/lessons/lesson.h"
#include "app/lessons/stage.h"

namespace ks::app {

struct LessonReport {
  QStringList files;  ///< the figures, and then the handouts
  std::vector<std::string> warnings;
  QJsonObject facts;  ///< those that the lesson keeps, by name
};

/// Goes through the lesson in an event loop of its own, and writes its figures, handout.html and handout.pdf
/// into `outDir`, which it makes if need be. Throws Error, with the script's line if one is at fault.
LessonReport runLesson(Stage& stage, const Lesson& lesson, const QString& outDir, const DeviceChoice& device);

}  // namespace ks::app
