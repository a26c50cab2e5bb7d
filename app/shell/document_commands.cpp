#include "app/shell/document_commands.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QJsonArray>

#include "app/cli/collisions.h"
#include "app/io/paths.h"
#include "app/io/wording.h"
#include "app/lessons/handout_run.h"
#include "app/lessons/library.h"
#include "app/shell/captions.h"
#include "app/shell/command_outputs.h"
#include "app/shell/main_window.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

QJsonArray tellWarnings(const std::vector<std::string>& warnings) {
  QJsonArray list;
  for (const std::string& warning : warnings) {
    tell("warning: " + warning);
    list.append(ui::text(warning));
  }
  return list;
}

void protectOrigins(const Invocation& call, const Origins& origins) {
  QStringList inputs;
  for (const Origin& origin : origins) inputs << inputsOf(origin.source);
  refuseCollisions(call, inputs);
}

Report listTakes(std::span<const RunRecordPointer> takes, const std::vector<std::string>& warnings) {
  Report report;
  QJsonArray list;
  for (const RunRecordPointer& take : takes) {
    const std::optional<RunLocation> location = take->location();
    const QString caption = captionOf(take->request, location);
    list.append(QJsonObject{{"caption", caption},
                            {"device", location ? ui::text(location->device.label()) : QJsonValue()},
                            {"method", location ? ui::text(location->method) : QJsonValue()},
                            {"seconds", take->outcome ? take->outcome->seconds : take->seconds()},
                            {"complete", take->outcome && take->outcome->kind == Outcome::Kind::Done}});
    report.text += fmt::format("{:>2}. {}\n", list.size(), caption.toStdString());
  }
  report.json["takes"] = list;
  report.json["warnings"] = tellWarnings(warnings);
  return report;
}

}  // namespace

bool opensDocument(const Invocation& call) {
  const QString& path = call.source.path;
  return call.command == Invocation::Command::Window &&
         (Documents::takes(path) || isLessonFile(path) || path.endsWith(QString(".") + kLessonSuffix));
}

Report openDocument(const Invocation& call, MainWindow* window) {
  const QString& path = call.source.path;
  if (!Documents::takes(path))
    throw UsageError(
        fmt::format("{0} is a lesson; run it with: kernelscope lesson {0} --out DIR", path.toStdString()));
  if (!call.recordPath.isEmpty())
    throw UsageError("--record needs a run, and " + path.toStdString() + " holds earlier ones");
  Reading reading{path};
  if (Documents::isRecording(path)) {
    const Recording recording = readRecording(reading);
    protectOrigins(call, recording.origins);
    if (call.take > std::ssize(recording.takes))
      throw UsageError(fmt::format("{} has no take {}; its last is {}", recording.name, call.take,
                                   recording.takes.size()));
    if (window != nullptr) {
      window->recordings().setFirstTake(call.take);
      window->recordings().open(recording);
      window->stage().replay().seek(std::nullopt);
    }
    return listTakes(recording.takes, inTerminalWords(reading.warnings));
  }
  const Workspace workspace = readWorkspace(reading);
  protectOrigins(call, workspace.origins);
  if (window != nullptr) window->stage().restore(workspace);
  std::vector<RunRecordPointer> takes;
  for (const BenchState& state : workspace.benches) {
    for (const RunRecordPointer& take : {state[Slot::Pinned], state[Slot::Run], state[Slot::Ladder],
                                         state[Slot::Race], state[Slot::Sweep]}) {
      if (take) takes.push_back(take);
    }
  }
  return listTakes(takes, inTerminalWords(reading.warnings));
}

Report listLessons() {
  Report report;
  QJsonArray lessons;
  for (const LessonInfo& lesson : builtInLessons()) {
    report.text += fmt::format("{:<10} {}\n", lesson.name.toStdString(), lesson.title.toStdString());
    lessons.append(QJsonObject{{"name", lesson.name}, {"title", lesson.title}, {"summary", lesson.summary}});
  }
  report.json["lessons"] = lessons;
  return report;
}

Report teach(MainWindow& window, const Invocation& call) {
  const Lesson lesson = readLesson(call.lesson);
  QStringList inputs = inputsOf(lesson);
  inputs.removeIf([&](const QString& path) {  // --record is how a lesson's own recording is made
    return lesson.recordingPaths.contains(path) && resolvedPath(path) == resolvedPath(call.recordPath);
  });
  refuseCollisions(call, inputs, outputsOf(lesson, call.outPath));
  const LessonReport made =
      runLesson(window.stage(), lesson, call.outPath, call.settings.device, cargoOf(call.figure));
  return {{{"files", QJsonArray::fromStringList(made.files)},
           {"facts", made.facts},
           {"warnings", tellWarnings(made.warnings)}},
          made.files.join('\n').toStdString() + "\n"};
}

}  // namespace ks::app
