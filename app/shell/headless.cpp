#include "app/shell/headless.h"

#include <fmt/format.h>

#include <QEventLoop>

#include "app/cli/command_server.h"
#include "app/cli/interrupt.h"
#include "app/cli/side_command.h"
#include "app/cli/soak.h"
#include "app/cli/workbench_command.h"
#include "app/lab/cli/race_command.h"
#include "app/lab/cli/trace_recorder.h"
#include "app/shell/call_names.h"
#include "app/shell/command_outputs.h"
#include "app/shell/document_commands.h"
#include "app/shell/main_window.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

Terminal terminalOf(Session& session, CommandServer& server) {
  return Terminal(session, [&server](const Request& request) { server.requireFor(request); });
}

DeviceList awaitDevices(Session& session, CommandServer& server) {
  server.require();
  std::optional<DeviceList> found;
  QEventLoop loop;
  QObject::connect(&session.runner, &Runner::probed, &loop, [&](const DeviceList& devices) {
    found = devices;
    loop.quit();
  });
  QObject::connect(&session.engines, &Engines::lost, &loop, &QEventLoop::quit);
  onInterrupt(&loop, [&loop] { loop.quit(); });
  session.runner.probe();
  loop.exec();
  server.require();
  if (!found) throw Cancelled();
  return *found;
}

Report runInTerminal(Session& session, CommandServer& server, const Invocation& call, bool watched) {
  Terminal terminal = terminalOf(session, server);
  if (SideCommand* side = sideCommandOf(call)) return side->run(terminal, call);
  if (call.command == Invocation::Command::Soak) return runSoak(terminal, session.ledger, call);
  if (call.command == Invocation::Command::Race) return runRace(terminal, call);
  if (call.command == Invocation::Command::Devices) {
    const auto ceilings =
        call.calibrate ? terminal.run(CalibrateRequest{}).snapshot<std::vector<lab::Ceilings>>() : nullptr;
    return devicesReport(awaitDevices(session, server), ceilings ? *ceilings : std::vector<lab::Ceilings>());
  }
  if (call.files.size() > 1) {
    server.require();  // or its failure would be taken for each file's
    return call.commandOf(call.source.workbench).runAll(terminal, call, watched);
  }
  const RunLog load = terminal.load(call.source);
  return call.commandOf(load.snapshot<Loaded>()->workbench).run(terminal, call, load, watched);
}

void print(Report& report, const CommandServer& server, const Invocation& call) {
  server.addTo(report);
  report.json["interrupted"] = interrupted();
  if (!report.failure.empty()) report.json["failure"] = textOf(report.failure);
  if (interrupted()) report.text += "\nInterrupted: this is the result so far.\n";
  report.attempt([&] { report.print(call.json); });
}

void throwIfFailed(const Report& report) {
  if (!report.failure.empty()) throw Error(report.failure);
}

void finishRecording(Terminal terminal, RunRecorder& recorder, const QString& path) {
  if (!recorder.recording()) return;
  std::vector<lab::Ceilings> ceilings;
  try {
    ceilings =
        *terminal.run(CalibrateRequest{recorder.recordedDevice()}).snapshot<std::vector<lab::Ceilings>>();
  } catch (const std::exception& error) {
    tell(fmt::format("warning: the recording has no ceilings for its roofline: {}", error.what()));
  }
  tell(contentsRemark(path, recorder.finishRecording(ceilings)));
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
void showAsAsked(MainWindow& window, const Invocation& call, Report& report) {
  ui::LabPanel& lab = *window.lab().panel();
  if (const auto view = labViewOf(call)) lab.setView(*view);
  if (call.command == Invocation::Command::Race) lab.controls().expand->trigger();
  if (!call.kernel.empty() && !window.lab().selectKernel(call.kernel))
    report.addFailure(window.lab().unknownKernel(call.kernel).toStdString());
  window.setWatchingCommand(false);
  for (const Workbench* workbench : workbenches())
    call.commandOf(workbench).showAsAsked(window.controller(workbench), call, report);
}

}  // namespace

void runWithoutWindow(const Invocation& call) {
  catchInterrupts();
  if (call.listLessons) return listLessons().print(call.json);
  if (opensDocument(call)) {
    if (call.server) throw UsageError("listing a file's runs takes no server");
    return openDocument(call, nullptr).print(call.json);
  }
  Session session;
  CommandServer server(session.engines, call);
  TraceRecorder trace(session.runner, call.tracePath);
  std::optional<RunRecorder> recorder;
  if (!call.recordPath.isEmpty()) recorder.emplace(session).startRecording(call.recordPath);
  Report report = runInTerminal(session, server, call, recorder.has_value());
  report.attempt([&] { trace.save(); });
  if (recorder)
    report.attempt([&] { finishRecording(terminalOf(session, server), *recorder, call.recordPath); });
  print(report, server, call);
  throwIfFailed(report);
}

void runWithHiddenWindow(const Invocation& call) {
  catchInterrupts();
  Session session;
  CommandServer server(session.engines, call);
  const bool document = opensDocument(call);
  const bool lesson = call.command == Invocation::Command::Lesson;
  if (document || lesson) server.require();  // their runs are the window's
  TraceRecorder trace(session.runner, call.tracePath);
  MainWindow window(session);
  CommandOutputs outputs(window, call);
  if (!call.recordPath.isEmpty() && !document) window.stage().recorder().startRecording(call.recordPath);
  window.setWatchingCommand(true);
  window.setView(call.view);
  window.resize(call.size);
  window.show();

  Report report = lesson
                      ? teach(window, call)
                      : (document ? openDocument(call, &window) : runInTerminal(session, server, call, true));
  report.attempt([&] { trace.save(); });
  // A command's result is printed even if its picture then fails.
  if (!lesson) print(report, server, call);
  if (document) {
    settle(window.stage());
    if (call.flags.contains("--view")) window.setView(call.view);
    if (call.theme != "auto") window.stage().setLayout({{"theme", ui::text(call.theme)}});
  }
  if (!lesson) showAsAsked(window, call, report);
  settle(window.stage());
  outputs.save(report);
  report.attempt(
      [&] { finishRecording(terminalOf(session, server), window.stage().recorder(), call.recordPath); });
  if (lesson) print(report, server, call);
  throwIfFailed(report);
}

}  // namespace ks::app
