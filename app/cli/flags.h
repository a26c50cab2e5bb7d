#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/invocation.h"

// The kinds of flag, and each workbench's set of them. Whatever takes a flag's text may throw UsageError.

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

void addParameter(CLI::App& command, const Parameter& parameter, const std::string& group,
                  std::function<void(double)> take);

/// What is kept of a run: screenshots, figures, animations, workspaces. It includes addWindowFlags.
void addOutputFlags(CLI::App& command, Invocation& call);
void addWindowFlags(CLI::App& command, Invocation& call);  ///< the theme, the size, --record and --force
CLI::Option* addDataFlag(CLI::App& command, Invocation& call);
void checkOutputFlags(const Invocation& call);

void addTourFlags(CLI::App& command, Invocation& call);

void addBankFlag(CLI::App& command, FilterOptions& options);
void addFilterFlags(CLI::App& command, FilterOptions& options);

/// How labelled vectors are read. addLvqFlags includes them.
void addVectorFlags(CLI::App& command, LoadRequest& source);
void addTrainingFlags(CLI::App& command, Invocation& call);
void addLvqFlags(CLI::App& command, Invocation& call);

/// After parsing: refuses flags that contradict each other, and fits the recipe to --out.
void checkLvqFlags(const CLI::App& command, Invocation& call);

/// For `race WORKBENCH` or `sweep WORKBENCH`, on top of the flags of any run.
void addRaceFlags(CLI::App& command, Invocation& call, Workbench workbench, bool sweep);

/// After parsing: reads the methods and the values, and refuses what a race has no use for.
void checkRaceFlags(const CLI::App& command, Invocation& call);

}  // namespace ks::app
