#pragma once

#include <functional>
#include <stop_token>

#include "gpu/runtime/parameter.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

inline constexpr int kMostBoundCities = 10'000;

/// Climbs towards the Held-Karp bound on the calling thread, and calls `report` with each better value. No
/// order of the cities that keeps the route and the fixed edges has a `Problem::length` below any of them.
///
/// Returns when the climb has levelled off, or within milliseconds of a stop. It reports nothing for more
/// than kMostBoundCities.
void findLowerBound(const Problem& problem, const std::stop_token& stop,
                    const std::function<void(double)>& report);

/// Why a run has no lower bound, if it has none.
struct MissingBound {
  const char* key;  ///< for scripts
  const char* why;  ///< a few words
  bool certain;     ///< known before the run ends
};

MissingBound missingBound(const Problem& problem, const Values& values);

}  // namespace ks::tour
