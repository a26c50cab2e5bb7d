#pragma once

#include <QSize>
#include <set>

#include "app/session/engines.h"
#include "app/session/load_request.h"
#include "gpu/lab/sweep.h"

namespace ks::app {

/// An interrupt's signal is added to the last, as shells do.
enum ExitStatus { kExitDone = 0, kExitFailed = 1, kExitUsage = 2, kExitBySignal = 128 };

/// How a figure or an animation is to look.
struct FigureOptions {
  QString panel = "window";
  std::string preset = "web";
  std::optional<QSize> size;
  std::optional<double> scale;
  std::optional<QString> caption;  ///< empty for the usual one
  bool bare = false;               ///< a PNG file is to carry nothing
  bool withData = false;           ///< it is to carry the input and the results too
  std::optional<double> seconds;   ///< of an animation
};

/// A parsed command line.
struct Invocation {
  enum class Command { Window, Run, Devices, Race, Soak, Lesson };

  Command command = Command::Window;
  LoadRequest source;  ///< it has a workbench for a run or a race
  QStringList files;   ///< all that were named
  Settings settings;
  bool json = false;
  bool force = false;  ///< outputs may replace files of any kind, though still no input
  QString outPath;     ///< what --out names

  std::optional<Server> server;  ///< where the work is done, if not here
  bool copyEngine = false;       ///< it may be copied there without a question

  // For a race, or with a knob for a sweep.
  std::vector<std::string> methods;
  const lab::Knob* knob = nullptr;
  std::vector<double> knobValues;

  bool calibrate = false;
  int cycles = 0;  ///< of a soak

  QString tracePath;
  std::string labView;  ///< empty for the timings, or in a race's or a sweep's picture for that
  std::string kernel;   ///< to select in the lab
  QString screenshotPath;
  std::string theme = "auto";
  std::string view;
  QSize size{1440, 900};

  QString recordPath;
  QString workspacePath;
  QString figurePath;
  QString animationPath;
  FigureOptions figure;

  int take = 0;  ///< of a recording, from 1; 0 for its first run

  QString lesson;  ///< its folder is `outPath`
  bool listLessons = false;

  std::set<std::string> flags;  ///< those that were given, with their dashes

  std::vector<std::shared_ptr<WorkbenchCommand>> commands;  ///< in the order of the workbenches

  WorkbenchCommand& commandOf(const Workbench* workbench) const { return *commands[positionOf(workbench)]; }
  bool runs(const Workbench* workbench) const {
    return command == Command::Run && source.workbench == workbench;
  }

  /// Whether any output is made by a window.
  bool needsWindow() const {
    return !(screenshotPath + workspacePath + figurePath + animationPath).isEmpty();
  }
};

/// Returns nothing if it has answered --help or --version. Throws UsageError.
std::optional<Invocation> parseCommandLine(int argc, const char* const* argv);

}  // namespace ks::app
