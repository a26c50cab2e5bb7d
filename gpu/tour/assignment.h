#pragma once

#include <vector>

#include "gpu/runtime/context.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

/// A price for arriving at each city, from the dual of the assignment problem: give every city a successor as
/// cheaply as possible, in any number of loops. Legs that are cheap after these prices are far likelier to be
/// on the shortest tour than legs that are merely short. The work is bounded, so a large matrix gets rougher
/// prices.
std::vector<double> arrivalPrices(const Context& context, const Matrix& matrix);

}  // namespace ks::tour
