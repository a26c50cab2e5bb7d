#pragma once

#include "gpu/runtime/checks.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

inline constexpr double kMaxWeight = 1e12;  ///< keeps the length of any tour exact in double precision
inline constexpr Limits kCoordinate{-kMaxCoordinate, kMaxCoordinate};

/// Throws Flaw for what the engines and the views could not rely on.
void checkProblem(const Problem& problem);

}  // namespace ks::tour
