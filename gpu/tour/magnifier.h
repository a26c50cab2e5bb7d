// The search measures in whole units, some eight million across the problem. One far outlier, such as a stray
// 0,0 in a survey, would shrink all other cities into a few of them. So a cluster that is both too small to
// resolve and far from everything else is magnified about its centre. Its shape stays, and so does the
// direction to every other city, which are all that its part of the tour depends on.
#pragma once

#include <optional>
#include <span>

#include "gpu/runtime/context.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

/// `sites` are in search units, along a Hilbert curve. No cluster grows by more than `mostFactor`, nor past
/// an eighth of its distance from the rest. Returns the factor of the one that has most of the sites, which
/// may be 1, or nothing if no site has moved.
std::optional<double> magnifyClusters(const Context& context, std::span<City> sites, double mostFactor);

}  // namespace ks::tour
