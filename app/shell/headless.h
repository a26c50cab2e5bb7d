#pragma once

#include "app/cli/invocation.h"
#include "ui/profile/lab_panel.h"

// Commands, which need no display. They throw UsageError or Error.

namespace ks::app {

/// A wrong name of a view, a preset or a format is refused even if nothing is to be drawn.
void checkNames(const Invocation& call);
std::optional<ui::LabView> labViewOf(const Invocation& call);

/// Whether FILE is a workspace, a recording or a lesson, and not an input.
bool opensDocument(const Invocation& call);

void runWithoutWindow(const Invocation& call);

/// The command runs as it would anyway, while a window that is never on a screen watches the session.
void runWithHiddenWindow(const Invocation& call);

}  // namespace ks::app
