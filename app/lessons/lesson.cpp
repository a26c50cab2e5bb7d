#include "app/lessons/lesson.h"

#include <QFileInfo>

namespace ks::app {

bool LessonStep::needsNoWorkbench() const {
  const auto isPicture = [](const Cue& cue) { return std::holds_alternative<cue::Picture>(cue.what); };
  const auto isWords = [](const Cue& cue) {
    return std::holds_alternative<cue::Say>(cue.what) || std::holds_alternative<cue::Keep>(cue.what) ||
           std::holds_alternative<cue::Expect>(cue.what);
  };
  return std::ranges::any_of(cues, isPicture) || (!cues.empty() && std::ranges::all_of(cues, isWords));
}

bool LessonStep::has(cue::Say::Role role) const {
  return std::ranges::any_of(cues, [role](const Cue& each) {
    const auto* say = std::get_if<cue::Say>(&each.what);
    return say != nullptr && say->role == role;
  });
}

int Lesson::stepAt(int line) const {
  return std::max(
      0, static_cast<int>(std::ranges::upper_bound(steps, line, {}, &LessonStep::line) - steps.begin()) - 1);
}

QString Lesson::describe(std::span<const Mistake> all) const {
  const QString name = path.startsWith(":/") ? QFileInfo(path).fileName() : path;
  QStringList lines;
  for (const Mistake& mistake : all)
    lines << QString("%1: line %2: %3")
                 .arg(name, QString::number(mistake.line), QString::fromStdString(mistake.cause));
  return lines.join('\n');
}

}  // namespace ks::app
