#pragma once

#include "gpu/filter/engine.h"

// One for each rung in cpu/ and cuda/.

namespace ks::filter {

EngineFactory makeCpuFft;
EngineFactory makeCpuFused;
EngineFactory makeCpuReference;
EngineFactory makeCpuScalar;
EngineFactory makeCpuThreaded;
EngineFactory makeCpuVector;
EngineFactory makeCudaDirect;
EngineFactory makeCudaTiled;
EngineFactory makeCudaFft;
EngineFactory makeCudaFused;

}  // namespace ks::filter
