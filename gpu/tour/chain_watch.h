#pragma once

#include "gpu/tour/engine.h"

namespace ks::tour {

/// Fills in the chains' lengths, and the tours and the consensus if `watch` asks for them.
void watchChains(Engine& engine, const SearchSpace& space, const Problem& problem, const Watch& watch,
                 Snapshot& snapshot);

}  // namespace ks::tour
