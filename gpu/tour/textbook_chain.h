#pragma once

#include <cmath>

#include "gpu/tour/engine.h"

namespace ks::tour {

/// A stretch of geometric cooling.
struct Cooling {
  int iterations;
  double temperature;  ///< of the first iteration
  double rate;
};

//! @card "anneal threads" cuda
//! Each thread anneals a tour of its own: it picks two places at random, and reverses what lies between them
//! if the Metropolis rule agrees. The tours lie in global memory, so the threads of a warp read unrelated
//! addresses. While one of them reverses a stretch, city by city, the others wait. Most random pairs are far
//! apart, so a cool chain rejects nearly every move.
//! @move 33 operations: four distances in the plane, two random places, the cooling and the Metropolis test
//! @card "anneal threads (constant)" cuda
//! Each thread anneals a tour of its own with random 2-opt moves, and looks distances up in constant memory.
//! That memory is fast when a whole warp reads one address, but here each thread wants another, and they are
//! served in turn. While one thread reverses a stretch, the rest of its warp waits.
//! @move 5 operations: two random places, the cooling and the Metropolis test
//! @card "textbook chains" cpu
//! Each task anneals one tour: it picks two places at random, and reverses what lies between them if the
//! Metropolis rule agrees. A hot chain spends its time on long reversals, and a cool one on moves that it
//! rejects, since most random pairs are far apart. The cores share the chains, but each works on one move at
//! a time.
//! @move 33 operations: four distances in the plane, two random places, the cooling and the Metropolis test
/// The classic annealer, run by one thread on one tour: pick two places at random, and reverse what lies
/// between them if the Metropolis rule agrees. `uniform()` draws from (0, 1].
///
/// Updates `report`, and returns the number of swaps made, which is where a hot chain's time goes.
template <class Distance, class Uniform>
KS_PORTABLE std::int64_t annealTextbookChain(int* tour, int size, const Distance& distance, Uniform& uniform,
                                             Cooling cooling, ChainReport& report) {
  report.proposals = cooling.iterations;
  report.accepted = 0;
  if (size < 4) return 0;
  const auto below = [&](int bound) {
    const int drawn = static_cast<int>(uniform() * static_cast<float>(bound));
    return drawn < bound ? drawn : 0;
  };
  const auto at = [&](int position) -> int& { return tour[position < size ? position : position - size]; };

  std::int64_t swaps = 0;
  for (int iteration = 0; iteration < cooling.iterations; ++iteration, cooling.temperature *= cooling.rate) {
    // The tour is a ring, so the shorter side will do: 2 to size / 2 cities after `before`.
    const int before = below(size);
    int left = before + 1;
    int right = before + 2 + below(size / 2 - 1);
    const int change = distance(at(before), at(right)) + distance(at(left), at(right + 1)) -
                       distance(at(before), at(left)) - distance(at(right), at(right + 1));
    if (change > 0 &&
        uniform() > expf(-static_cast<float>(change) / static_cast<float>(cooling.temperature))) {
      continue;
    }
    for (; left < right; ++left, --right, ++swaps) {
      const int site = at(left);
      at(left) = at(right);
      at(right) = site;
    }
    report.length += change;
    ++report.accepted;
  }
  return swaps;
}

}  // namespace ks::tour
