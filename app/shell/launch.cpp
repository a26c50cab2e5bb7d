#include "app/shell/launch.h"

#include <QApplication>
#include <QScreen>
#include <array>
#include <iostream>

#include "app/cli/interrupt.h"
#include "app/cli/report.h"
#include "app/cli/side_command.h"
#include "app/cli/workbench_command.h"
#include "app/io/scratch_folder.h"
#include "app/io/wording.h"
#include "app/lab/cli/trace_recorder.h"
#include "app/shell/autosave.h"
#include "app/shell/call_names.h"
#include "app/shell/document_commands.h"
#include "app/shell/files_in_use.h"
#include "app/shell/headless.h"
#include "gpu/platform/platform.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::app {
namespace {

/// Qt keeps references to its arguments, and would take flags of its own out of the real ones.
class QtArguments {
 public:
  QtArguments(char* program, std::string platform)
      : platform_(std::move(platform)), values_{program, flag_.data(), platform_.data()} {}

  int& count() { return count_; }
  char** values() { return values_.data(); }

 private:
  std::string flag_ = "-platform";
  std::string platform_;
  std::array<char*, 4> values_;
  int count_ = 3;
};

/// Qt's platforms to try, in order. Qt aborts when none works, so the list ends with one that always does.
std::string displayPlatforms() {
  if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
    return qgetenv("QT_QPA_PLATFORM").toStdString() + ";offscreen";
  return platform::displayPlatforms() + "offscreen";
}

void applyTheme(const Invocation& call) {
  const bool darkDesktop = QApplication::palette().window().color().lightness() < 128;
  ui::setDarkTheme(call.theme == "auto" ? darkDesktop : call.theme == "dark");
}

int runCommand(char* program, const Invocation& call) {
  QtArguments arguments(program, "");
  const QCoreApplication application(arguments.count(), arguments.values());
  runWithoutWindow(call);
  return kExitDone;
}

int runDrawingCommand(char* program, const Invocation& call) {
  QtArguments arguments(program, "offscreen");
  const QApplication application(arguments.count(), arguments.values());
  ui::setDarkTheme(false);
  runWithoutWindow(call);
  return kExitDone;
}

int runOffscreen(char* program, const Invocation& call) {
  QtArguments arguments(program, "offscreen");
  const QApplication application(arguments.count(), arguments.values());
  applyTheme(call);
  ScratchFolder::clearAbandoned();
  runWithHiddenWindow(call);
  return kExitDone;
}

/// Whether the command line asks for nothing that needs an input.
bool isBare(const Invocation& call) {
  const std::set<std::string> harmless{"--theme", "--size", "--device", "--record",     "--trace",
                                       "--force", "--host", "--engine", "--copy-engine"};
  return call.source.path.isEmpty() && call.lesson.isEmpty() && std::ranges::includes(harmless, call.flags);
}

void openInput(MainWindow& window, const Invocation& call) {
  window.setDevice(call.settings.device);
  if (!call.lesson.isEmpty()) return window.files().openLesson(call.lesson);
  if (isBare(call)) return window.showStartPage(true);
  if (!opensDocument(call)) return window.files().open(call.source, call.settings);
  window.recordings().setFirstTake(call.take);
  window.files().openFile(call.source.path);
}

int runWindow(char* program, const Invocation& call) {
  QtArguments arguments(program, displayPlatforms());
  const QApplication application(arguments.count(), arguments.values());
  if (QApplication::platformName() == "offscreen") {
    if (!call.lesson.isEmpty()) throw UsageError("there is no display, so a lesson needs --out DIR");
    tell("There is no display, so this runs in the terminal.");
    runWithoutWindow(call);
    return kExitDone;
  }
  applyTheme(call);
  Session session;
  TraceRecorder recorder(session.runner, call.tracePath);
  MainWindow window(session);
  // A window of the screen's own size would have no room for its title bar.
  const QSize room = window.screen()->availableSize();
  window.resize(call.size.boundedTo(room));
  if (call.size.height() >= room.height()) window.setWindowState(Qt::WindowMaximized);
  Autosave autosave(window, Autosave::usualFolder(), call.theme == "auto", !call.flags.contains("--size"));
  window.setView(call.view);
  for (const Workbench* workbench : workbenches()) {
    for (const Message& warning : call.commandOf(workbench).prepare(window.controller(workbench)))
      tell("warning: " + inTerminalWords(warning));
  }
  if (!call.recordPath.isEmpty()) window.recordings().start(call.recordPath);
  const auto begin = [&] {
    openInput(window, call);
    window.show();
    autosave.recover(isBare(call));
    if (const auto view = labViewOf(call)) window.lab().panel()->setView(*view);
    if (call.kernel.empty() || window.lab().selectKernel(call.kernel)) return;
    const auto check = [&window, &call] {
      if (!window.lab().selectKernel(call.kernel))
        window.notices().complain(ui::sentence(window.lab().unknownKernel(call.kernel)));
    };
    QObject::connect(&session.runner, &Runner::finished, &window, check, Qt::SingleShotConnection);
  };
  if (call.server) {
    window.showStartPage(isBare(call));
    window.show();
    window.servers().connectTo(*call.server, call.copyEngine, begin);
  } else {
    begin();
  }
  const int status = QApplication::exec();
  for (const QString& input : FilesInUse::of(&window).paths()) refuseOverwrite(input, call.tracePath);
  recorder.save();
  return status;
}

int dispatch(char* program, const Invocation& call) {
  checkNames(call);
  if (const SideCommand* side = sideCommandOf(call))
    return side->draws() ? runDrawingCommand(program, call) : runCommand(program, call);
  if (call.listLessons) return runCommand(program, call);
  const bool lesson = call.command == Invocation::Command::Lesson;
  if (lesson && call.outPath.isEmpty() && (call.json || call.needsWindow()))
    throw UsageError("a lesson needs --out DIR");
  if (call.needsWindow() || (lesson && !call.outPath.isEmpty())) return runOffscreen(program, call);
  if (lesson || (call.command == Invocation::Command::Window && !call.json)) return runWindow(program, call);
  return runCommand(program, call);
}

int carryOutCall(char* program, const Invocation& call) {
  try {
    const int status = dispatch(program, call);
    return interrupted() ? kExitBySignal + interruptSignal() : status;
  } catch (const Cancelled&) {
    if (!interrupted()) throw;
    tell("interrupted before there was a result");
    Report{{{"interrupted", true}}}.print(call.json);
    return kExitBySignal + interruptSignal();
  }
}

/// Qt's remarks on the locale and the runtime folder are noise on a server, and harm
/// nothing here.
void quietenQt() {
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    for (const char* noise :
         {"XDG_RUNTIME_DIR", "Detected locale", "Detected system locale", "propagateSizeHints"}) {
      if (type == QtWarningMsg && message.contains(noise)) return;
    }
    tell(message.toStdString());
  });
}

}  // namespace

int launch(int argc, char** argv) {
  quietenQt();
  QCoreApplication::setApplicationName("Kernelscope");
  QCoreApplication::setApplicationVersion(KS_VERSION);
  try {
    const std::optional<Invocation> call = parseCommandLine(argc, argv);
    if (!call && !std::cout.flush() && !platform::readerHasGone())
      throw Error("cannot write to standard output");
    if (call && call->command == Invocation::Command::Soak) platform::steadyAllocator(argv);
    return call ? carryOutCall(argv[0], *call) : kExitDone;
  } catch (const UsageError& error) {
    tell(inTerminalWords(error.message()) + " (see --help)");
    return kExitUsage;
  } catch (const Error& error) {
    tell(inTerminalWords(error.message()));
    return kExitFailed;
  } catch (const std::exception& error) {
    tell(error.what());
    return kExitFailed;
  }
}

}  // namespace ks::app
