#pragma once

#include "app/workbench.h"

namespace ks::app {

const Workbench* warpsWorkbench();

// Its parts.
const InputReader& warpsReader();
const RunRules& warpsRunRules();
const Codec& warpsCodec();
const Vocabulary& warpsVocabulary();
std::unique_ptr<WorkbenchCommand> makeWarpsCommand();

/// It gives kModelMethod to Controller as the automatic one, so that a chosen card leaves it on offer.
std::unique_ptr<Controller> makeWarpsController(const ControllerContext& context);

}  // namespace ks::app
