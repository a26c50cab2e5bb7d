#pragma once

#include "gpu/tour/engine.h"

namespace ks::tour {

/// Fills in the chains' lengths, and the tours and the consensus if `watch` asks for them.
void watchChains(Engine& engine, const SearchSpace& space, const Problem& problem, const Watch& watch,
                 Snapshot& snapshot);

/// Each from its lesser end, and all by their ends. A snapshot has them so.
void putInOrder(std::span<SharedEdge> edges);

}  // namespace ks::tour
