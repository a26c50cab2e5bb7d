#pragma once

#include "app/cli/invocation.h"
#include "ui/profile/lab_panel.h"

// The names on a command line that only the window knows. A wrong one throws UsageError.

namespace ks::app {

/// A wrong name of a view, a preset or a format is refused even if nothing is to be drawn.
void checkNames(const Invocation& call);
std::optional<ui::LabView> labViewOf(const Invocation& call);

}  // namespace ks::app
