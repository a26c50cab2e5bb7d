#pragma once

#include "app/cli/invocation.h"
#include "app/cli/terminal.h"
#include "gpu/lab/subject.h"

namespace CLI {  // NOLINT(readability-identifier-naming): the library names it
class App;
}

namespace ks::app {

class FileClaims;
class SideCommand;

/// A workbench's part of the command line. It holds the values of its own flags. Failures throw UsageError or
/// Error.
class WorkbenchCommand {
 public:
  WorkbenchCommand() = default;
  WorkbenchCommand(const WorkbenchCommand&) = delete;
  WorkbenchCommand& operator=(const WorkbenchCommand&) = delete;
  virtual ~WorkbenchCommand() = default;

  virtual const char* summary() const = 0;
  virtual bool takesManyFiles() const { return false; }

  virtual SideCommand* sideCommand() { return nullptr; }

  // On top of the flags of any run: for its own command, for the window, and for `race` or `sweep`.
  virtual void addFlags(CLI::App& command, Invocation& call) = 0;
  virtual void addFlagsOfWindow(CLI::App& command, Invocation& call) = 0;
  virtual void addFlagsOfRace(CLI::App& command, Invocation& call, bool sweep) = 0;

  /// After parsing. `own` is its command, if that was the one given; else null.
  virtual void check(const CLI::App* own, Invocation& call) = 0;

  /// The files that its flags read, and those that they write.
  virtual QStringList inputs() const { return {}; }
  virtual void claimOutputs(FileClaims& claims, const Invocation& call) const = 0;

  /// For the input that `load` holds, or for each of several files.
  virtual Report run(Terminal& terminal, const Invocation& call, const RunLog& load, bool watched) = 0;
  virtual Report runAll(Terminal& /*terminal*/, const Invocation& /*call*/, bool /*watched*/) { return {}; }

  /// What its flags add to a race, or to a window that is about to open. They return warnings.
  virtual Messages equip(lab::Subject& /*subject*/) const { return {}; }
  virtual Messages prepare(Controller& /*controller*/) const { return {}; }

  /// After a command that a hidden window has watched.
  virtual void showAsAsked(Controller& /*controller*/, const Invocation& /*call*/,
                           const Report& /*report*/) const {}

  /// A moment's work for the soak; or work without end, if it is to be `stopped`.
  virtual Request soakRequest(Terminal& terminal, Settings settings, bool stopped) const = 0;
};

}  // namespace ks::app
