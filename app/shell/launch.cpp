#include "app/shell/launch.h"

#include <fmt/format.h>

#include <QApplication>
#include <QScreen>
#include <array>

#include "app/cli/commands.h"
#include "app/cli/trace_recorder.h"
#include "app/shell/main_window.h"
#include "app/shell/screenshot.h"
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
#if defined(Q_OS_WIN)
  return "windows";
#elif defined(Q_OS_MACOS)
  return "cocoa;offscreen";
#else
  std::string platforms;
  if (!qEnvironmentVariableIsEmpty("DISPLAY")) platforms += "xcb;";
  if (!qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) platforms += "wayland;";
  return platforms + "offscreen";
#endif
}

void applyTheme(const Invocation& call) {
  const bool darkDesktop = QApplication::palette().window().color().lightness() < 128;
  ui::setDarkTheme(call.theme == "auto" ? darkDesktop : call.theme == "dark");
}

template <class Table>
std::string namesOf(const Table& views) {
  std::string names;
  for (const auto& view : views) names.append(names.empty() ? "" : ", ").append(view.name);
  return names;
}

void checkView(const std::string& name) {
  if (findView<int>(ui::kViews, name) || findView<int>(ui::kFilterViews, name) ||
      findView<int>(ui::kLvqViews, name))
    return;
  throw UsageError(fmt::format("--view must be one of {} for tours, {} for the filter bank, or {} for LVQ",
                               namesOf(ui::kViews), namesOf(ui::kFilterViews), namesOf(ui::kLvqViews)));
}

std::optional<ui::LabView> labViewOf(const Invocation& call) {
  const auto view = findView<ui::LabView>(ui::kLabViews, call.labView);
  if (!view && !call.labView.empty()) throw UsageError("--lab must be one of " + namesOf(ui::kLabViews));
  return !view && !call.kernel.empty() ? ui::LabView::Kernel : view;
}

/// The views go on working for a moment after the run has ended.
void waitForViews(MainWindow& window) {
  constexpr int kPollMs = 10;
  QEventLoop loop;
  QTimer poll;
  poll.callOnTimeout([&] {
    if (!window.busy()) loop.quit();
  });
  poll.start(kPollMs);
  loop.exec();
}

int runCommand(char* program, const Invocation& call) {
  QtArguments arguments(program, "");
  const QCoreApplication application(arguments.count(), arguments.values());
  Session session;
  TraceRecorder recorder(session.runner, call.tracePath);
  const Report report = runInTerminal(session, call, false);
  recorder.save();
  report.print(call.json);
  return kExitDone;
}

/// The command runs as it would anyway, while a window that is never on a screen watches the session.
int runWithScreenshot(char* program, const Invocation& call) {
  QtArguments arguments(program, "offscreen");
  const QApplication application(arguments.count(), arguments.values());
  applyTheme(call);
  Screenshot screenshot(call.screenshotPath);
  Session session;
  TraceRecorder recorder(session.runner, call.tracePath);
  MainWindow window(session);
  window.classifiers().setWatchingCommand(true);
  window.setView(call.view);
  window.resize(call.size);
  window.show();
  const Report report = runInTerminal(session, call, true);
  recorder.save();
  report.print(call.json);
  // Only now, since the roofline's calibration would interrupt the run.
  ui::LabPanel& lab = *window.lab().panel();
  if (const auto view = labViewOf(call)) lab.setView(*view);
  if (call.command == Invocation::Command::Race) lab.controls().expand->trigger();
  if (!call.kernel.empty() && !window.lab().selectKernel(call.kernel))
    tell(fmt::format("warning: no kernel or stage named '{}' has run, so the longest is selected",
                     call.kernel));
  window.filters().setGains(call.filter.gains);
  if (const QJsonValue calibration = report.json["calibration_db"]; calibration.isDouble())
    window.filters().page()->setCalibration({calibration.toDouble()});
  window.classifiers().setWatchingCommand(false);
  const ui::LvqPage& page = *window.classifiers().page();
  if (const auto view = findView<ui::LvqView>(ui::kLvqViews, call.view);
      view && page.model() && !page.offers(*view))
    tell(fmt::format("warning: this model has no {} view, so the picture shows the overview", call.view));
  waitForViews(window);
  screenshot.save(window);
  return kExitDone;
}

int runWindow(char* program, const Invocation& call) {
  QtArguments arguments(program, displayPlatforms());
  const QApplication application(arguments.count(), arguments.values());
  Session session;
  TraceRecorder recorder(session.runner, call.tracePath);
  if (QApplication::platformName() == "offscreen") {
    tell("There is no display, so this runs in the terminal.");
    runInTerminal(session, call, false).print(false);
    recorder.save();
    return kExitDone;
  }
  applyTheme(call);
  MainWindow window(session);
  window.setView(call.view);
  window.resize(call.size.boundedTo(window.screen()->availableSize()));
  std::vector<std::string> warnings;
  window.filters().designer().showBank(call.filter.readBank(warnings));
  for (const std::string& warning : warnings) tell("warning: " + warning);
  window.open(call.source, call.settings);
  window.show();
  if (const auto view = labViewOf(call)) window.lab().panel()->setView(*view);
  if (!call.kernel.empty()) window.lab().selectKernel(call.kernel);
  const int status = QApplication::exec();
  recorder.save();
  return status;
}

int dispatch(char* program, const Invocation& call) {
  // A wrong name is refused even if nothing is to be drawn.
  checkView(call.view);
  labViewOf(call);
  if (!call.screenshotPath.isEmpty()) return runWithScreenshot(program, call);
  if (call.command == Invocation::Command::Window && !call.json) return runWindow(program, call);
  return runCommand(program, call);
}

/// Qt's remarks on the locale, the runtime folder and the sound server are noise on a server, and harm
/// nothing here.
void quietenQt() {
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    for (const char* noise : {"XDG_RUNTIME_DIR", "Detected locale", "Detected system locale",
                              "propagateSizeHints", "PulseAudioService"}) {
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
    return call ? dispatch(argv[0], *call) : kExitDone;
  } catch (const UsageError& error) {
    tell(std::string(error.what()) + " (see --help)");
    return kExitUsage;
  } catch (const std::exception& error) {
    tell(error.what());
    return kExitFailed;
  }
}

}  // namespace ks::app
