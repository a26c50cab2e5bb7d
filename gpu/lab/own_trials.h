// How a user's kernel does a race's job on a card. Both throw Error if it cannot.
#pragma once

#include "gpu/filter/engine.h"
#include "gpu/lab/workload.h"
#include "gpu/lvq/space.h"

namespace ks::lab {

/// Of a `fir`. All the arguments but the last must outlive it.
using OwnFilterFactory = std::unique_ptr<filter::Engine>(Context&, const warps::Kernel&, const filter::Bank&,
                                                         const filter::Sizing&);

/// Of a `nearest`, for the first `rows` of the space. `exact` has the winners of some of them.
using OwnSearchFactory = std::unique_ptr<Trial>(Context&, const warps::Kernel&, const lvq::Space&,
                                                const lvq::Model&, int rows, std::span<const int> exact);

OwnFilterFactory& ownFilterFactory();
OwnSearchFactory& ownSearchFactory();

}  // namespace ks::lab
