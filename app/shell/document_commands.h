#pragma once

#include "app/cli/invocation.h"
#include "app/cli/report.h"

// What the command line does with workspaces, recordings and lessons.

namespace ks::app {

class MainWindow;

/// Whether FILE is a workspace, a recording or a lesson, and not an input.
bool opensDocument(const Invocation& call);

/// Reads the file, lists its takes, and shows it in the window if there is one.
Report openDocument(const Invocation& call, MainWindow* window);

Report listLessons();

/// Runs the lesson, and writes its figures and handouts.
Report teach(MainWindow& window, const Invocation& call);

}  // namespace ks::app
