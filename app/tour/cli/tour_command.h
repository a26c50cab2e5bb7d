#pragma once

#include "app/cli/terminal.h"

namespace ks::app {

/// `kernelscope tour`, for the cities that `load` holds.
Report runTour(Terminal& terminal, const Invocation& call, const RunLog& load, bool watched);

}  // namespace ks::app
