// What a PNG figure carries of the workbench that it shows. People pass figures on, so neither kind names a
// file.
#pragma once

#include "app/storage/workspace.h"

namespace ks::app {

/// Only the settings, the view and a built-in sample's name. On a sample, the run is made again when the
/// figure is opened.
Workspace withoutData(Workspace workspace);

/// The inputs themselves, and the results. Throws Error if an input is too large for that.
Workspace withData(Workspace workspace);

}  // namespace ks::app
