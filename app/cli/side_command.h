#pragma once

#include "app/cli/workbench_command.h"

namespace ks::app {

/// A further command of a workbench, which reads its own files, and so has none of the flags of a run.
class SideCommand {
 public:
  SideCommand() = default;
  SideCommand(const SideCommand&) = delete;
  SideCommand& operator=(const SideCommand&) = delete;
  virtual ~SideCommand() = default;

  virtual void addTo(CLI::App& root, Invocation& call) = 0;

  /// After parsing: whether it is the command that was given.
  virtual bool given() const = 0;

  /// Both the files that it reads and those that it writes.
  virtual void claimFiles(FileClaims& claims) const = 0;

  /// Whether it draws pictures, for which it needs no window.
  virtual bool draws() const = 0;

  virtual Report run(Terminal& terminal, const Invocation& call) = 0;
};

/// Null unless one was given.
inline SideCommand* sideCommandOf(const Invocation& call) {
  for (const std::shared_ptr<WorkbenchCommand>& own : call.commands)
    if (SideCommand* side = own->sideCommand(); side != nullptr && side->given()) return side;
  return nullptr;
}

}  // namespace ks::app
