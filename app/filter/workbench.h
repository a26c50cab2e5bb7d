#pragma once

#include "app/workbench.h"

namespace ks::app {

const Workbench* filterWorkbench();

// Its parts.
const InputReader& filterReader();
const RunRules& filterRunRules();
const Codec& filterCodec();
const Vocabulary& filterVocabulary();
std::unique_ptr<WorkbenchCommand> makeFilterCommand();
std::unique_ptr<Controller> makeFilterController(const ControllerContext& context);

}  // namespace ks::app
