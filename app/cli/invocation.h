#pragma once

#include <QSize>

#include "app/cli/filter_options.h"

namespace ks::app {

enum ExitStatus { kExitDone = 0, kExitFailed = 1, kExitUsage = 2 };

/// A parsed command line.
struct Invocation {
  enum class Command { Window, Tour, Filter, Lvq, Devices, Race, Soak };

  Command command = Command::Window;
  LoadRequest source;
  Settings settings;
  bool json = false;
  QString outPath;  ///< of a tour, a model, or a model's answers
  FilterOptions filter;
  lvq::Recipe recipe;
  bool ladder = false;  ///< also time the rungs of the search for the nearest prototype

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
  std::string view = "best";
  QSize size{1440, 900};
};

/// Returns nothing if it has answered --help or --version. Throws UsageError.
std::optional<Invocation> parseCommandLine(int argc, const char* const* argv);

}  // namespace ks::app
