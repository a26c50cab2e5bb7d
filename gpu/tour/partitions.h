#pragma once

#include "gpu/tour/search_space.h"

// The tables that a population is set up with.

namespace ks::tour {

/// Orders of the sites along differently turned Hilbert curves, one after the other, and their inverses. Each
/// keeps the ties, so it serves both as a start tour and to cut cells from.
struct Curves {
  Curves(Context& context, const SearchSpace& space, int count, std::uint64_t seed);

  HostBuffer<int> orders;
  HostBuffer<int> ranks;
};

/// As many as the cores can sort in a small part of a run.
int curveCount(int sites);

/// How many far moves a tour is offered at a time.
int farSlices(int sites);

/// For each count from 0 to `tours`: how much n·ln n grows when the count rises by one, in whole units.
std::vector<int> crowdingTable(int tours);

}  // namespace ks::tour
