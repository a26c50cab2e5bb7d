#pragma once

#include "app/cli/terminal.h"

namespace ks::app {

/// `race`, or with a knob `sweep`.
Report runRace(Terminal& terminal, const Invocation& call);

}  // namespace ks::app
