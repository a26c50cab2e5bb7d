#pragma once

#include <functional>

#include "gpu/lab/ceilings.h"
#include "gpu/runtime/context.h"

namespace ks::lab {

/// Measures the context's device, in about half a second. Nothing else should be running on it. Throws Error
/// if a loop gives a wrong result, since its rate would then mean nothing.
Ceilings calibrate(Context& context);

/// Measures again while the rates contradict each other, and in the end withholds those that still do.
Ceilings settled(const std::function<Ceilings()>& measure);

// One measurement.
Ceilings calibrateCpu(Context& context);
Ceilings calibrateCard(Context& context);

/// The best rate of `run(rounds)`, which does `perRound` of something in each round and returns its
/// milliseconds. The rounds are doubled until a run takes some milliseconds.
template <class Run>
double bestRate(Context& context, double perRound, const Run& run) {
  constexpr double kLongEnoughMs = 3;
  constexpr int kMostRounds = 1 << 20;
  constexpr int kTries = 5;
  double best = 0;
  for (int rounds = 1, tries = 0; tries < kTries;) {
    context.checkStop();
    const double ms = run(rounds);
    best = std::max(best, 1e3 * perRound * rounds / std::max(ms, 1e-3));
    if (ms < kLongEnoughMs && rounds < kMostRounds) {
      rounds *= 2;
      best = 0;
    } else {
      ++tries;
    }
  }
  return best;
}

}  // namespace ks::lab
