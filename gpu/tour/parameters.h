#pragma once

#include <array>
#include <cstdint>

#include "gpu/runtime/parameter.h"

namespace ks::tour {

inline constexpr auto kWhole = Parameter::Type::Whole;
inline constexpr auto kReal = Parameter::Type::Real;

// clang-format off
inline constexpr Parameter kSeconds{"seconds", "Time limit", "s", kReal, 0.001, 1e7, {},
    "How long to solve, set-up included. Slower cooling gives shorter tours. Auto grows with the number of cities."};
inline constexpr Parameter kSteps{"steps", "Steps", "", kWhole, 1, 1e9, {},
    "Solve for this many steps, in place of a time limit. With the same seed and device, the run repeats exactly."};
inline constexpr Parameter kSeed{"seed", "Seed", "", kWhole, 0, 9007199254740991, 1,
    "Starts the random numbers."};
inline constexpr Parameter kBound{"bound", "Lower bound", "", Parameter::Type::Switch, 0, 1, 1,
    "1 proves a Held-Karp lower bound beside the run, for up to 10,000 cities. 0 leaves the solver that time."};

inline constexpr Parameter kChains{"chains", "Chains", "", kWhole, 1, 65536, {},
    "Tours worked on side by side. Auto follows the device, and for hybrid the time given."};
inline constexpr Parameter kStartHeat{"start-heat", "Start heat", "× spacing", kReal, 0.001, 10, {},
    "The first temperature, as a multiple of the local distance between cities. Auto is cooler for large problems."};
inline constexpr Parameter kFinalHeat{"final-heat", "Final heat", "× spacing", kReal, 0.001, 10, {},
    "The last temperature before the quench, as a multiple of the local distance between cities."};

inline constexpr Parameter kAnnealShare{"anneal-share", "Annealing share", "", kReal, 0, 0.95, {},
    "The part of each round spent annealing, before recombination. Auto is 0.2; less on a CPU, unless a heat is set."};
inline constexpr Parameter kChildren{"children", "Children", "", kWhole, 1, 256, {},
    "Children that each pair of tours breeds in a generation. Auto grows with the number of cities."};

inline constexpr Parameter kBlocks{"blocks", "Blocks", "", kWhole, 1, 4096, 64,
    "Thread blocks in each launch. There are blocks × threads chains."};
inline constexpr Parameter kThreads{"threads", "Threads per block", "", kWhole, 1, 1024, 8,
    "Threads in each block, one chain on each. Fewer than 32 leave part of every warp idle."};
inline constexpr Parameter kStartTemperature{"start-temperature", "Start temperature", "", kReal, 1e-12, 1e12, {},
    "Where each round starts, in the unit of the tour's length. Auto follows the distance between cities."};
inline constexpr Parameter kCoolingRate{"cooling-rate", "Cooling rate", "", kReal, 0.01, 0.999999999, {},
    "Each iteration multiplies the temperature by this. Auto spreads the cooling over the round."};
inline constexpr Parameter kFinalTemperature{"final-temperature", "Final temperature", "", kReal, 1e-12, 1e12, {},
    "A round ends at this temperature. Auto follows the distance between cities."};
inline constexpr Parameter kIterations{"iterations", "Iteration limit", "", kWhole, 1, 1e12, {},
    "A round ends after this many proposals on each chain. Auto sets no limit."};
inline constexpr Parameter kRounds{"rounds", "Rounds", "", kWhole, 1, 1e6, 5,
    "Each round reheats, and restarts every chain from the shortest tour so far."};
// clang-format on

inline constexpr std::array kCommonParameters{&kSeconds, &kSteps, &kSeed, &kBound};
inline constexpr std::array kAnnealerParameters{&kChains, &kStartHeat, &kFinalHeat};
inline constexpr std::array kHybridParameters{&kChains, &kChildren, &kAnnealShare, &kStartHeat, &kFinalHeat};
inline constexpr std::array kTextbookParameters{
    &kBlocks, &kThreads, &kStartTemperature, &kCoolingRate, &kFinalTemperature, &kIterations, &kRounds};

inline std::uint64_t seedIn(const Values& values) {
  return static_cast<std::uint64_t>(kSeed.in(values).value());
}

}  // namespace ks::tour
