#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/invocation.h"
#include "app/session/load_request.h"

// The kinds of flag. Whatever takes a flag's text may throw UsageError.

namespace ks::app {

/// What stands before and after the first `mark`.
std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char mark);

QString pathFrom(const std::string& text);

CLI::Option* addOption(CLI::App& command, const std::string& name, const char* type, const std::string& help,
                       const std::function<void(const std::string&)>& take);

/// An option that may be given many times.
void addRepeated(CLI::App& command, const std::string& name, const char* type, const std::string& help,
                 const std::function<void(std::string_view)>& take);

CLI::Option* addPath(CLI::App& command, const std::string& name, const char* type, const std::string& help,
                     QString& path);

/// `take` gets the place of the choice among `names`, in which case does not matter.
CLI::Option* addChoice(CLI::App& command, const std::string& name, const QStringList& names,
                       const std::string& help, const std::function<void(int)>& take);

/// The help's first heading, which CLI11's releases spell differently.
std::string mainGroup();

void addParameter(CLI::App& command, const Parameter& parameter, const std::string& group,
                  std::function<void(double)> take);

/// They set `values`. One whose flag the command already has is passed over.
void addParameters(CLI::App& command, const Parameters& parameters, const std::string& group, Values& values);

/// Under a heading for each set of methods that has the same.
void addMethodParameters(CLI::App& command, const Workbench& workbench, Values& values);
void addInputOptions(CLI::App& command, const Workbench& workbench, LoadRequest& source,
                     bool forRace = false);

/// "a, b or c".
std::string anyOf(const QStringList& names);

/// What is kept of a run: screenshots, figures, animations, workspaces. It includes addWindowFlags.
void addOutputFlags(CLI::App& command, Invocation& call);
void addWindowFlags(CLI::App& command, Invocation& call);  ///< the theme, the size, --record and --force
CLI::Option* addDataFlag(CLI::App& command, Invocation& call);
void checkOutputFlags(const Invocation& call);

void addServerFlags(CLI::App& command, Invocation& call);
void checkServerFlags(const Invocation& call);

}  // namespace ks::app
