#pragma once

#include "app/workbench.h"

namespace ks::app {

const Workbench* tourWorkbench();

// Its parts.
const InputReader& tourReader();
const RunRules& tourRunRules();
const Codec& tourCodec();
const Vocabulary& tourVocabulary();
std::unique_ptr<WorkbenchCommand> makeTourCommand();
std::unique_ptr<Controller> makeTourController(const ControllerContext& context);

}  // namespace ks::app
