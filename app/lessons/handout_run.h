#pragma once

#include "app/lessons/lesson.h"
#include "app/lessons/stage.h"

namespace ks::app {

struct LessonReport {
  QStringList files;  ///< the figures, and then the handouts
  std::vector<std::string> warnings;
  QJsonObject facts;  ///< those that the lesson keeps, by name
};

/// The lesson's own file, if it has one, and those that it names.
QStringList inputsOf(const Lesson& lesson);

/// The files that `runLesson` writes.
QStringList outputsOf(const Lesson& lesson, const QString& outDir);

/// Goes through the lesson in an event loop of its own, and writes its figures and its handouts
/// into `outDir`, which it makes if need be. Throws Error, with the script's line if one is at fault, or on
/// an interrupt Cancelled. Either leaves the folder's files as they were.
LessonReport runLesson(Stage& stage, const Lesson& lesson, const QString& outDir, const DeviceChoice& device,
                       FigureOrder::Cargo cargo = FigureOrder::Cargo::Settings);

}  // namespace ks::app
