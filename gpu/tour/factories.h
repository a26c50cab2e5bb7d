#pragma once

#include "gpu/tour/engine.h"

// One for each file in cpu/ and cuda/.

namespace ks::tour {

EngineFactory makeCpuAnnealer;
EngineFactory makeCpuTextbook;
EngineFactory makeWarpAnnealer;
EngineFactory makeCudaTextbook;

}  // namespace ks::tour
