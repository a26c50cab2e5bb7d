#pragma once

#include "app/cli/invocation.h"

// Commands, which need no display. They throw UsageError or Error.

namespace ks::app {

void runWithoutWindow(const Invocation& call);

/// The command runs as it would anyway, while a window that is never on a screen watches the session.
void runWithHiddenWindow(const Invocation& call);

}  // namespace ks::app
