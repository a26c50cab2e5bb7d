#include "gpu/tour/methods.h"

#include <fmt/format.h>

#include "gpu/tour/factories.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/warp_layout.h"

namespace ks::tour {
namespace {

// clang-format off
constexpr std::array<Method<EngineFactory>, 8> kMethods{{
    {{"hybrid", Backend::Cuda, "Anneals a population of tours, then recombines them by edge assembly crossover, one warp for each child.",
      kHybridParameters}, KS_IF_CUDA((withColony<makeHybrid, makeCudaColony>))},
    {{"cells", Backend::Cuda, "Anneals one large tour in parts: each warp takes a cell of 256 cities.",
      kAnnealerParameters}, KS_IF_CUDA((withColony<makeCells, makeCudaColony>))},
    {{"warp", Backend::Cuda, "Each warp anneals one tour in shared memory, by exchanging two or three edges between near cities.",
      kAnnealerParameters}, KS_IF_CUDA(makeWarpAnnealer)},
    {{"textbook", Backend::Cuda, "The classic design: one thread anneals each tour, with random 2-opt moves.",
      kTextbookParameters}, KS_IF_CUDA(makeCudaTextbook)},
    {{"hybrid", Backend::Cpu, "Improves a population of tours by Lin-Kernighan search, then recombines them by edge assembly crossover.",
      kHybridParameters}, withColony<makeHybrid, makeCpuColony>},
    {{"cells", Backend::Cpu, "Anneals one large tour in parts: the cores share out cells of 256 cities.",
      kAnnealerParameters}, withColony<makeCells, makeCpuColony>},
    {{"anneal", Backend::Cpu, "Each core anneals one tour, by exchanging two or three edges between near cities.",
      kAnnealerParameters}, makeCpuAnnealer},
    {{"textbook", Backend::Cpu, "The classic design: many tours with random 2-opt moves, shared among the cores.",
      kTextbookParameters}, makeCpuTextbook},
}};
// clang-format on

}  // namespace

std::span<const Method<EngineFactory>> methods() {
  return kMethods;
}

void validateSettings(const Settings& settings) {
  validate(infosOf(kMethods), kCommonParameters, settings);
  if (kSeconds.in(settings.values) && kSteps.in(settings.values)) {
    throw UsageError("give a time limit (seconds) or a number of steps, not both");
  }
}

Placement placeRun(const Problem& problem, const Settings& settings, const DeviceList& devices) {
  validateSettings(settings);
  const std::vector<MethodInfo> infos = infosOf(kMethods);
  Placement placement = place(infos, settings, devices);
  if (infos[placement.row].name == "textbook" && !problem.isSymmetric()) {
    throw UsageError(
        "method 'textbook' only reverses stretches of a tour, which cannot solve an asymmetric problem");
  }
  const std::size_t sites =
      (problem.cities.size() + (problem.route.open ? 1 : 0)) * (problem.isSymmetric() ? 1 : 2);
  const WarpLayout layout{sites, SearchSpace::pointBytes(problem)};
  if (infos[placement.row].name == "warp" && layout.warpsThatFit(placement.device.sharedBytes) == 0) {
    const std::size_t most = placement.device.sharedBytes / WarpLayout{1, layout.pointBytes}.chainOffset(1);
    fallBackToCpu(
        placement, infos, devices,
        fmt::format("On this card 'warp' holds at most {} cities in shared memory, and there are {}", most,
                    sites));
  }
  return placement;
}

}  // namespace ks::tour
