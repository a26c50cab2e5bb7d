#pragma once

#include <QStringList>
#include <memory>

#include "gpu/jobs/request.h"
#include "gpu/lab/race.h"

namespace ks::app {

class Codec;
class Controller;
struct ControllerContext;
class InputReader;
class RunRules;
class Vocabulary;
class WorkbenchCommand;

/// All that the rest of the program knows of a workbench. Each has one, in its folder's workbench.cpp.
struct Workbench {
  const char* name;   ///< its command, and its key in stored files
  const char* title;  ///< on its tab
  const char* about;  ///< for the start page
  const char* noun;   ///< for its inputs, as in a lesson's `load cities`
  const std::type_info& inputType;
  std::vector<MethodInfo> methods;
  Parameters commonParameters;  ///< those that do not belong to a method
  QStringList views;            ///< as --view takes them; the first is the usual one
  lab::Contest contest;
  Parameters raceParameters;  ///< those that a lesson's race or sweep takes on its own line

  const InputReader& reader;
  const RunRules& runs;
  const Codec& codec;
  const Vocabulary& vocabulary;
  std::unique_ptr<WorkbenchCommand> (*makeCommand)();
  std::unique_ptr<Controller> (*makeController)(const ControllerContext& context);

  Parameters parameters() const;  ///< the common ones, and then the methods'
};

/// In the order of their tabs. The first is the default.
const std::vector<const Workbench*>& workbenches();

int positionOf(const Workbench* workbench);

/// By the input's type, even if it is null. Null for what is no workbench's.
const Workbench* workbenchOf(const Input& input);

inline const Workbench* workbenchOf(const Request& request) {
  return workbenchOf(request.input());
}

}  // namespace ks::app
