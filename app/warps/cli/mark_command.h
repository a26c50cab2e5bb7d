#pragma once

#include "app/cli/side_command.h"

namespace ks::app {

/// `kernelscope mark EXERCISE FILE...`
std::unique_ptr<SideCommand> makeMarkCommand();

}  // namespace ks::app
