#pragma once

#include <QSize>

#include "app/cli/filter_options.h"

namespace ks::app {

enum ExitStatus { kExitDone = 0, kExitFailed = 1, kExitUsage = 2 };

/// A parsed command line.
struct Invocation {
  enum class Command { Window, Tour, Filter, Lvq, Devices };

  Command command = Command::Window;
  LoadRequest source;
  Settings settings;
  bool json = false;
  QString outPath;  ///< of a tour, a model, or a model's answers
  FilterOptions filter;
  lvq::Recipe recipe;
  bool ladder = false;  ///< also time the rungs of the search for the nearest prototype

  QString screenshotPath;
  std::string theme = "auto";
  std::string view = "best";
  QSize size{1440, 900};
};

/// Returns nothing if it has answered --help or --version. Throws UsageError.
std::optional<Invocation> parseCommandLine(int argc, const char* const* argv);

}  // namespace ks::app
