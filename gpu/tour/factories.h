#pragma once

#include "gpu/tour/engine.h"

// The functions behind the table of methods.

namespace ks::tour {

EngineFactory makeCpuAnnealer;
EngineFactory makeCpuTextbook;
EngineFactory makeWarpAnnealer;
EngineFactory makeCudaTextbook;

// These two methods are the same on every device, but for their colony.
class Colony;
struct ColonyRoom;
using ColonyFactory = std::unique_ptr<Colony>(Context&, const SearchSpace&, std::uint64_t seed,
                                              const ColonyRoom&);
using ColonyMethod = std::unique_ptr<Engine>(Context&, const SearchSpace&, const Values&, ColonyFactory&);

ColonyMethod makeCells;
ColonyMethod makeHybrid;
ColonyFactory makeCpuColony;
ColonyFactory makeCudaColony;

template <ColonyMethod& Make, ColonyFactory& MakeColony>
std::unique_ptr<Engine> withColony(Context& context, const SearchSpace& space, const Values& values) {
  return Make(context, space, values, MakeColony);
}

}  // namespace ks::tour
