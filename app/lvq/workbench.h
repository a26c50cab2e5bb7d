#pragma once

#include "app/workbench.h"

namespace ks::app {

const Workbench* lvqWorkbench();

// Its parts.
const InputReader& lvqReader();
const RunRules& lvqRunRules();
const Codec& lvqCodec();
const Vocabulary& lvqVocabulary();
std::unique_ptr<WorkbenchCommand> makeLvqCommand();
std::unique_ptr<Controller> makeLvqController(const ControllerContext& context);

}  // namespace ks::app
