#pragma once

#include <QJsonArray>

#include "app/lessons/words.h"
#include "app/workbench.h"

// From a script's text to a Lesson.

namespace ks::app {

inline constexpr const char* kLessonMark = "kernelscope lesson";
inline constexpr int kLessonVersion = 1;
inline constexpr int kMostLessonBytes = 1 << 20;
inline constexpr int kMostLessonSteps = 200;
inline constexpr int kMostLessonFigures = 200;
inline constexpr int kMostLessonMistakes = 50;
inline constexpr int kLongestLessonLine = 4'000;

/// Those that come with the program.
inline const QStringList kBuiltInRecordings{"tours", "filter", "lvq", "chains"};

inline QString builtInRecordingPath(const QString& name) {
  return QString(":/recordings/%1.ksrec").arg(name);
}

/// `path` names it in messages, and its files are found from there. A line with a mistake is listed and left
/// out.
Lesson examineLesson(const QString& script, const QString& path);

/// The same, but throws Error for the mistakes.
Lesson parseLesson(const QString& script, const QString& path);

/// The parts of the parser. Each reads the words after its command, and throws UsageError.
namespace script {

void load(Words& words, const QDir& folder, Setup& setup);
void set(Words& words, const QDir& folder, Setup& setup);

cue::Run run(Words& words, const Setup& setup);
cue::Race race(Words& words, const Setup& setup, bool sweeps);

cue::View show(Words& words, const Workbench* workbench);
cue::View zoom(Words& words, const Workbench* workbench);
cue::View select(Words& words, const Workbench* workbench);
cue::View choose(Words& words);
cue::Figure figure(Words& words);

// For the workbenches' vocabularies.
cue::View change(const char* key, const QJsonValue& value);
QJsonArray range(Words& words);  ///< "FROM to TO"
void keepOnly(Values& values, const QStringList& names);

}  // namespace script
}  // namespace ks::app
