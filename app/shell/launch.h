#pragma once

namespace ks::app {

/// The whole program: reads the command line, then opens the window or runs a command. Returns the exit
/// status.
int launch(int argc, char** argv);

}  // namespace ks::app
