#include <fmt/format.h>

#include "gpu/runtime/stopwatch.h"
#include "gpu/warps/exercise.h"
#include "gpu/warps/model.h"
#include "tests/bench/bench.h"

namespace ks::bench {

void benchWarps(int repeats) {
  double allInstructions = 0;
  double allSeconds = 0;
  fmt::print("{:<22}{:>14}{:>10}{:>18}\n", "Starter", "Instructions", "ms", "Million a second");
  for (const warps::Starter& starter : warps::starters()) {
    const warps::Result result = warps::examine(starter.kernel());
    if (!result.passed()) throw Error(fmt::format("{} is wrong", starter.name));
    std::vector<double> times;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const Stopwatch clock;
      warps::simulate(starter.ptx, result.launch);
      times.push_back(clock.seconds());
    }
    std::ranges::sort(times);
    const double seconds = times[times.size() / 2];
    const auto instructions = static_cast<double>(result.report.counts.instructions);
    fmt::print("{:<22}{:>14.0f}{:>10.2f}{:>18.1f}\n", starter.name, instructions, 1e3 * seconds,
               instructions / seconds / 1e6);
    allInstructions += instructions;
    allSeconds += seconds;
  }
  fmt::print("{:<22}{:>14.0f}{:>10.2f}{:>18.1f}\n", "All", allInstructions, 1e3 * allSeconds,
             allInstructions / allSeconds / 1e6);
}

}  // namespace ks::bench
