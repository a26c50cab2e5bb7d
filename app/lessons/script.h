#pragma once

#include "app/lessons/words.h"

// From a script's text to a Lesson.

namespace ks::app {

inline constexpr const char* kLessonMark = "kernelscope lesson";
inline constexpr int kLessonVersion = 1;
inline constexpr int kMostLessonBytes = 1 << 20;
inline constexpr int kMostLessonSteps = 200;
inline constexpr int kMostLessonFigures = 200;
inline constexpr int kLongestLessonLine = 4'000;

/// Those that come with the program.
inline const QStringList kBuiltInRecordings{"tours", "filter", "lvq"};

inline QString builtInRecordingPath(const QString& name) {
  return QString(":/recordings/%1.ksrec").arg(name);
}

/// `path` names it in messages, and its files are found from there. Throws Error.
Lesson parseLesson(const QString& script, const QString& path);

std::vector<MethodInfo> methodsFor(Workbench workbench);
std::vector<const Parameter*> parametersFor(Workbench workbench);
QStringList viewsFor(Workbench workbench);

/// Those that a race or a sweep takes on its own line.
std::vector<const Parameter*> raceParametersFor(Workbench workbench);

/// The parts of the parser. Each reads the words after its command, and throws UsageError.
namespace script {

void load(Words& words, const QDir& folder, Setup& setup);
void set(Words& words, const QDir& folder, Setup& setup);
void addBand(Words& words, Setup& setup);
cue::Run run(Words& words, const Setup& setup);
cue::Race race(Words& words, const Setup& setup, bool sweeps);

cue::View show(Words& words, Workbench workbench);
cue::View zoom(Words& words, Workbench workbench);
cue::View select(Words& words, Workbench workbench);
cue::View choose(Words& words);
cue::View audioView(const QString& command, Words& words);  ///< band, mute, solo or calibrate
cue::Gain gain(Words& words);
cue::Figure figure(Words& words);

}  // namespace script
}  // namespace ks::app
