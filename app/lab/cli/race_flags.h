#pragma once

#include "app/cli/flags.h"
#include "app/workbench.h"

namespace ks::app {

/// For `race WORKBENCH` or `sweep WORKBENCH`, on top of the flags of any run.
void addRaceFlags(CLI::App& command, Invocation& call, const Workbench* workbench, bool sweep);

/// After parsing: reads the methods and the values.
void checkRaceFlags(const CLI::App& command, Invocation& call);

}  // namespace ks::app
