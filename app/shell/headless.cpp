#include "app/shell/headless.h"

#include <fmt/format.h>

#include <QEventLoop>
#include <QFileInfo>
#include <QJsonArray>

#include "app/cli/collisions.h"
#include "app/cli/filter_command.h"
#include "app/cli/interrupt.h"
#include "app/cli/lvq_command.h"
#include "app/cli/race_command.h"
#include "app/cli/soak.h"
#include "app/cli/tour_command.h"
#include "app/cli/trace_recorder.h"
#include "app/lessons/handout_run.h"
#include "app/lessons/library.h"
#include "app/shell/captions.h"
#include "app/shell/main_window.h"
#include "app/shell/screenshot.h"
#include "gpu/runtime/probe.h"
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

Report runInTerminal(Session& session, const Invocation& call, bool watched) {
  Terminal terminal(session);
  if (call.command == Invocation::Command::Soak) return runSoak(terminal, session.ledger, call);
  if (call.command == Invocation::Command::Race) return runRace(terminal, call);
  if (call.command == Invocation::Command::Devices) {
    const auto ceilings =
        call.calibrate ? terminal.run(CalibrateRequest{}).snapshot<std::vector<lab::Ceilings>>() : nullptr;
    return devicesReport(probeDevices(), ceilings ? *ceilings : std::vector<lab::Ceilings>());
  }
  if (call.filter.files.size() > 1) return FilterCommand(terminal, call, watched).runAll();
  const RunLog load = terminal.load(call.source);
  const Workbench workbench = workbenchOf(std::get<Input>(load.picture));
  if (workbench == Workbench::Filter) return FilterCommand(terminal, call, watched).runOne(load);
  return (workbench == Workbench::Lvq ? runLvq : runTour)(terminal, call, load, watched);
}

/// One output that fails must cost neither the others nor the report.
void attempt(Report& report, const std::function<void()>& save) {
  try {
    save();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    report.addFailure(error.what());
  }
}

void print(Report& report, const Invocation& call) {
  report.json["interrupted"] = interrupted();
  if (!report.failure.empty()) report.json["failure"] = textOf(report.failure);
  if (interrupted()) report.text += "\nInterrupted: this is the result so far.\n";
  attempt(report, [&] { report.print(call.json); });
}

void throwIfFailed(const Report& report) {
  if (!report.failure.empty()) throw Error(report.failure);
}

void finishRecording(Session& session, Journal& journal) {
  if (!journal.recording()) return;
  std::vector<lab::Ceilings> ceilings;
  try {
    ceilings = *Terminal(session)
                    .run(CalibrateRequest{journal.recordedDevice()})
                    .snapshot<std::vector<lab::Ceilings>>();
  } catch (const std::exception& error) {
    tell(fmt::format("warning: the recording has no ceilings for its roofline: {}", error.what()));
  }
  journal.finishRecording(ceilings);
}

void protectOrigins(const Invocation& call, const Origins& origins) {
  QStringList inputs;
  for (const Origin& origin : origins) inputs << inputsOf(origin.source);
  refuseCollisions(call, inputs);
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

Report listTakes(std::span<const TakePointer> takes, const std::vector<std::string>& warnings) {
  Report report;
  QJsonArray list;
  for (const TakePointer& take : takes) {
    const std::optional<Venue> venue = take->venue();
    const QString caption = captionOf(take->request, venue);
    list.append(QJsonObject{{"caption", caption},
                            {"device", venue ? ui::text(venue->device.label()) : QJsonValue()},
                            {"method", venue ? ui::text(venue->method) : QJsonValue()},
                            {"seconds", take->outcome ? take->outcome->seconds : take->seconds()},
                            {"complete", take->outcome && take->outcome->kind == Outcome::Kind::Done}});
    report.text += fmt::format("{:>2}. {}\n", list.size(), caption.toStdString());
  }
  report.json["takes"] = list;
  report.json["warnings"] = tellWarnings(warnings);
  return report;
}

/// Reads the file, lists its takes, and shows it in the window if there is one.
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
    return listTakes(recording.takes, reading.warnings);
  }
  const Workspace workspace = readWorkspace(reading);
  protectOrigins(call, workspace.origins);
  if (window != nullptr) window->stage().restore(workspace);
  std::vector<TakePointer> takes;
  for (const BenchState& state : workspace.benches) {
    for (const TakePointer& take : {state.pinned, state.run, state.ladder, state.race, state.sweep}) {
      if (take) takes.push_back(take);
    }
  }
  return listTakes(takes, reading.warnings);
}

/// Also for a run that a workspace has started again.
void settle(WindowStage& stage) {
  QEventLoop loop;
  Runner& runner = stage.session().runner;
  onInterrupt(&loop, [&runner] {
    if (runner.state() == Runner::State::Running) runner.stop();
  });
  QObject::connect(&runner, &Runner::stateChanged, &loop, &QEventLoop::quit);
  while (runner.state() == Runner::State::Running) loop.exec();
  QObject::disconnect(&runner, nullptr, &loop, nullptr);
  stage.whenSettled(&loop, [&loop] { loop.quit(); });
  loop.exec();
}

/// After the run, since the roofline's calibration would interrupt it.
void showAsAsked(MainWindow& window, const Invocation& call, const Report& report) {
  ui::LabPanel& lab = *window.lab().panel();
  if (const auto view = labViewOf(call)) lab.setView(*view);
  if (call.command == Invocation::Command::Race) lab.controls().expand->trigger();
  if (!call.kernel.empty() && !window.lab().selectKernel(call.kernel))
    tell(fmt::format("warning: no kernel or stage named '{}' has run, so the longest is selected",
                     call.kernel));
  if (!opensDocument(call)) window.filters().setGains(call.filter.gains);
  if (const QJsonValue calibration = report.json["calibration_db"]; calibration.isDouble())
    window.filters().page()->setCalibration({calibration.toDouble()});
  window.classifiers().setWatchingCommand(false);
  const ui::LvqPage& page = *window.classifiers().page();
  if (const auto view = findView<ui::LvqView>(ui::kLvqViews, call.view);
      view && page.model() && !page.offers(*view))
    tell(fmt::format("warning: this model has no {} view, so the picture shows the overview", call.view));
}

/// The files that a command's window makes. They are opened early, so that a bad path is known before a long
/// run.
class Outputs {
 public:
  Outputs(MainWindow& window, const Invocation& call) : window_(window), call_(call) {
    if (!call.screenshotPath.isEmpty()) screenshot_.emplace(call.screenshotPath);
    if (!call.figurePath.isEmpty()) figure_.emplace(call.figurePath);
    if (!call.workspacePath.isEmpty()) workspace_.emplace(call.workspacePath);
    if (!call.animationPath.isEmpty())
      animation_.emplace(window.stage(),
                         Animation::Order{call.animationPath, call.figure.panel,
                                          call.figure.seconds.value_or(Animation::Order().seconds)});
  }

  void save(Report& report) {
    if (screenshot_) attempt(report, [this] { screenshot_->save(window_); });
    if (workspace_) attempt(report, [this] { saveWorkspace(); });
    if (figure_) attempt(report, [this] { saveFigure(); });
    if (animation_) attempt(report, [this] { animate(); });
  }

 private:
  void saveWorkspace() {
    workspace_->write(Documents::bytesOf(window_.stage().capture(), call_.workspacePath, Samples::Whole));
    workspace_->commit();
  }

  void saveFigure() {
    figure_->write(window_.stage().figure(
        {call_.figure.panel, figureFormatOf(call_.figurePath), style(), call_.figurePath,
         call_.figure.bare ? FigureOrder::Cargo::Nothing : FigureOrder::Cargo::Repeatable}));
    figure_->commit();
  }

  ui::FigureStyle style() const {
    const FigureOptions& options = call_.figure;
    const ui::FigurePreset& preset =
        ui::kFigurePresets[findView<int>(ui::kFigurePresets, options.preset).value()];
    const bool usual = options.caption && options.caption->isEmpty();
    // Type keeps its share of the picture.
    const QSize size = options.size.value_or(preset.size);
    const double ratio =
        std::min(1.0 * size.width() / preset.size.width(), 1.0 * size.height() / preset.size.height());
    return {size, options.scale.value_or(preset.scale * ratio),
            usual ? window_.stage().caption() : options.caption.value_or("")};
  }

  void animate() {
    QEventLoop loop;
    QString failure;
    QObject::connect(&*animation_, &Animation::ended, &loop, [&](const QString& why) {
      failure = why;
      loop.quit();
    });
    // An interrupt that has ended the run leaves its animation to be drawn.
    const bool earlier = interrupted();
    if (!earlier) onInterrupt(&loop, [this] { animation_->cancel(); });
    animation_->start(style());
    loop.exec();
    if (interrupted() && !earlier && !animation_->written())
      return tell("interrupted, so the animation was not written");
    if (!failure.isEmpty()) throw Error(failure.toStdString());
  }

  MainWindow& window_;
  const Invocation& call_;
  std::optional<Screenshot> screenshot_;
  std::optional<OutputFile> figure_;
  std::optional<OutputFile> workspace_;
  std::optional<Animation> animation_;
};

Report teach(MainWindow& window, const Invocation& call) {
  const Lesson lesson = readLesson(call.lesson);
  QStringList inputs = inputsOf(lesson);
  inputs.removeIf([&](const QString& path) {  // --record is how a lesson's own recording is made
    return lesson.recordingPaths.contains(path) && QFileInfo(path) == QFileInfo(call.recordPath);
  });
  refuseCollisions(call, inputs, outputsOf(lesson, call.outPath));
  const LessonReport made = runLesson(window.stage(), lesson, call.outPath, call.settings.device);
  return {{{"files", QJsonArray::fromStringList(made.files)},
           {"facts", made.facts},
           {"warnings", tellWarnings(made.warnings)}},
          made.files.join('\n').toStdString() + "\n"};
}

}  // namespace

std::optional<ui::LabView> labViewOf(const Invocation& call) {
  const auto view = findView<ui::LabView>(ui::kLabViews, call.labView);
  if (!view && !call.labView.empty()) throw UsageError("--lab must be one of " + namesOf(ui::kLabViews));
  return !view && !call.kernel.empty() ? ui::LabView::Kernel : view;
}

void checkNames(const Invocation& call) {
  labViewOf(call);
  if (!findView<int>(ui::kViews, call.view) && !findView<int>(ui::kFilterViews, call.view) &&
      !findView<int>(ui::kLvqViews, call.view)) {
    throw UsageError(fmt::format("--view must be one of {} for tours, {} for the filter bank, or {} for LVQ",
                                 namesOf(ui::kViews), namesOf(ui::kFilterViews), namesOf(ui::kLvqViews)));
  }
  if (!findView<int>(ui::kFigurePresets, call.figure.preset))
    throw UsageError("--preset must be one of " + namesOf(ui::kFigurePresets));
  if (!call.figurePath.isEmpty()) figureFormatOf(call.figurePath);
  const QString& path = call.source.path;
  if (call.take > 0 && !Documents::isRecording(path)) throw UsageError("--take needs a recording");
  if (call.command != Invocation::Command::Window &&
      (isRecordingFile(path) || path.endsWith(QString(".") + kWorkspaceSuffix)))
    throw UsageError(
        fmt::format("{0} holds earlier runs; open it with: kernelscope {0}", path.toStdString()));
}

bool opensDocument(const Invocation& call) {
  const QString& path = call.source.path;
  return call.command == Invocation::Command::Window &&
         (Documents::takes(path) || isLessonFile(path) || path.endsWith(QString(".") + kLessonSuffix));
}

void runWithoutWindow(const Invocation& call) {
  catchInterrupts();
  if (call.listLessons) return listLessons().print(call.json);
  if (opensDocument(call)) return openDocument(call, nullptr).print(call.json);
  Session session;
  TraceRecorder recorder(session.runner, call.tracePath);
  std::optional<Journal> journal;
  if (!call.recordPath.isEmpty()) journal.emplace(session).startRecording(call.recordPath);
  Report report = runInTerminal(session, call, journal.has_value());
  attempt(report, [&] { recorder.save(); });
  if (journal) attempt(report, [&] { finishRecording(session, *journal); });
  print(report, call);
  throwIfFailed(report);
}

void runWithHiddenWindow(const Invocation& call) {
  catchInterrupts();
  Session session;
  TraceRecorder recorder(session.runner, call.tracePath);
  MainWindow window(session);
  Outputs outputs(window, call);
  const bool document = opensDocument(call);
  const bool lesson = call.command == Invocation::Command::Lesson;
  if (!call.recordPath.isEmpty() && !document) window.stage().journal().startRecording(call.recordPath);
  window.classifiers().setWatchingCommand(true);
  window.setView(call.view);
  window.resize(call.size);
  window.show();

  Report report = lesson ? teach(window, call)
                         : (document ? openDocument(call, &window) : runInTerminal(session, call, true));
  attempt(report, [&] { recorder.save(); });
  // A command's result is printed even if its picture then fails.
  if (!lesson) print(report, call);
  if (document) {
    settle(window.stage());
    if (call.flags.contains("--view")) window.setView(call.view);
    if (call.theme != "auto") window.stage().setLayout({{"theme", ui::text(call.theme)}});
  }
  if (!lesson) showAsAsked(window, call, report);
  settle(window.stage());
  outputs.save(report);
  attempt(report, [&] { finishRecording(session, window.stage().journal()); });
  if (lesson) print(report, call);
  throwIfFailed(report);
}

}  // namespace ks::app
