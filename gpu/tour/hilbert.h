#pragma once

#include <span>
#include <vector>

#include "gpu/runtime/context.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

/// The points' indices along a Hilbert curve turned by `angle` radians. Equal points come out side by side.
std::vector<int> hilbertOrder(const Context& context, std::span<const MapPoint> points, double angle);

}  // namespace ks::tour
