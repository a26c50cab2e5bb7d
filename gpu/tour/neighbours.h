#pragma once

#include <span>

#include "gpu/runtime/context.h"
#include "gpu/tour/metric.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

inline constexpr int kNeighbours = 8;

/// Gives each site its kNeighbours candidates for an edge, nearest first: the 3 nearest, the nearest in each
/// quadrant of the map (these bridge the gaps between clusters), then the next nearest. With fewer sites than
/// that, a list repeats itself.
///
/// `spacing` receives the mean straight-line distance to the 5 nearest. Once the context's clock has passed
/// `deadline`, a site's neighbours are sought only among those numbered next to it.
void findNeighbours(Context& context, std::span<const City> sites, std::span<const MapPoint> map,
                    std::span<int> neighbours, std::span<float> spacing, double deadline = INFINITY);

/// The same for a table, whose sites have no quadrants. `spacing` has one entry for each site to rank.
void rankNeighbours(Context& context, const SpaceMetric& distance, std::span<int> neighbours,
                    std::span<float> spacing);

}  // namespace ks::tour
