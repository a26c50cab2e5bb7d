#pragma once

#include <memory>

#include "gpu/lvq/model.h"
#include "gpu/runtime/context.h"

namespace ks::lvq {

class Engine;
struct Task;
using EngineFactory = std::unique_ptr<Engine>(Context&, const Task&);

}  // namespace ks::lvq
