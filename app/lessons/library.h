#pragma once

#include "app/lessons/lesson.h"

namespace ks::app {

inline constexpr const char* kLessonSuffix = "lesson";

struct LessonInfo {
  QString name;
  QString title;
  QString summary;
};

/// In teaching order.
std::vector<LessonInfo> builtInLessons();

/// Goes by the file's first bytes, and is false for one that cannot be read.
bool isLessonFile(const QString& path);

/// A built-in lesson, or else a file. Throws Error, which names the file and the line.
Lesson readLesson(const QString& nameOrPath);

/// The same, but a script with mistakes comes back with them.
Lesson readScript(const QString& nameOrPath);

}  // namespace ks::app
