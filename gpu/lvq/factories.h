#pragma once

#include "gpu/lvq/engine.h"

namespace ks::lvq {

EngineFactory makeReference;
EngineFactory makeCpuFused;
EngineFactory makePairwise;
EngineFactory makeBatched;
EngineFactory makeCudaFused;

}  // namespace ks::lvq
