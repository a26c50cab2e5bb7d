#pragma once

#include <span>

#include "gpu/runtime/context.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

inline constexpr int kNeighbours = 8;

/// Gives each site its kNeighbours candidates for an edge, nearest first: the 3 nearest, the nearest in each
/// quadrant of the map (these bridge the gaps between clusters), then the next nearest. With fewer sites than
/// that, a list repeats itself.
///
/// `spacing` receives the mean straight-line distance to the 5 nearest.
void findNeighbours(Context& context, std::span<const City> sites, std::span<const MapPoint> map,
                    std::span<int> neighbours, std::span<float> spacing);

}  // namespace ks::tour
