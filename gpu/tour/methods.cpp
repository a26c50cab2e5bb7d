#include "gpu/tour/methods.h"

#include <fmt/format.h>

#include "gpu/tour/parameters.h"
#include "gpu/tour/population.h"
#include "gpu/tour/warp_layout.h"

namespace ks::tour {

const Registry<EngineFactory>& methods() {
  // clang-format off
  static const Registry<EngineFactory> kMethods{
      {{"hybrid", Backend::Cuda, "Anneals a population of tours, then recombines them by edge assembly crossover, one warp for each child.",
        kHybridParameters, {.recombines = true}}, KS_CUDA_FACTORY(makeHybrid)},
      {{"cells", Backend::Cuda, "Anneals one large tour in parts: each warp takes a cell of 256 cities.",
        kAnnealerParameters, {.inParts = true}}, KS_CUDA_FACTORY(makeCells)},
      {{"warp", Backend::Cuda, "Each warp anneals one tour in shared memory, by exchanging two or three edges between near cities.",
        kAnnealerParameters, {.tourInSharedMemory = true}}, KS_CUDA_FACTORY(makeWarpAnnealer)},
      {{"textbook", Backend::Cuda, "The classic design: one thread anneals each tour, with random 2-opt moves.",
        kTextbookParameters, {.symmetricOnly = true}}, KS_CUDA_FACTORY(makeCudaTextbook)},
      {{"hybrid", Backend::Cpu, "Improves tours by Lin-Kernighan search. Given time for ten, it recombines them by crossover.",
        kHybridParameters, {.recombines = true}}, KS_CPU_FACTORY(makeHybrid)},
      {{"cells", Backend::Cpu, "Anneals one large tour in parts: the cores share out cells of 256 cities.",
        kAnnealerParameters, {.inParts = true}}, KS_CPU_FACTORY(makeCells)},
      {{"anneal", Backend::Cpu, "Each core anneals one tour, by exchanging two or three edges between near cities.",
        kAnnealerParameters}, KS_CPU_FACTORY(makeCpuAnnealer)},
      {{"textbook", Backend::Cpu, "The classic design: many tours with random 2-opt moves, shared among the cores.",
        kTextbookParameters, {.symmetricOnly = true}}, KS_CPU_FACTORY(makeCpuTextbook)},
  };
  // clang-format on
  return kMethods;
}

std::unique_ptr<Population> makePopulation(Context& context, const SearchSpace& space, std::uint64_t seed,
                                           const PopulationCapacity& capacity) {
#ifdef KS_WITH_CUDA
  if (context.device().backend == Backend::Cuda) return makeCudaPopulation(context, space, seed, capacity);
#endif
  return makeCpuPopulation(context, space, seed, capacity);
}

void validateSettings(const Settings& settings) {
  validate(infosOf(methods()), kCommonParameters, settings);
  if (kSeconds.in(settings.values) && kSteps.in(settings.values)) {
    throw UsageError("give a time limit (seconds) or a number of steps, not both");
  }
}

Placement placeRun(const Problem& problem, const Settings& settings, const DeviceList& devices) {
  validateSettings(settings);
  const std::vector<MethodInfo> infos = infosOf(methods());
  Placement placement = place(infos, settings, devices);
  const MethodInfo& method = infos[placement.row];
  if (method.traits.symmetricOnly && !problem.isSymmetric()) {
    throw UsageError(
        fmt::format("method '{}' only reverses stretches of a tour, which cannot solve an asymmetric problem",
                    method.name));
  }
  const std::size_t sites =
      (problem.cities.size() + (problem.route.open ? 1 : 0)) * (problem.isSymmetric() ? 1 : 2);
  const WarpLayout layout{sites, SearchSpace::pointBytes(problem)};
  if (method.traits.tourInSharedMemory && layout.warpsThatFit(placement.device.sharedBytes) == 0) {
    const std::size_t most = placement.device.sharedBytes / WarpLayout{1, layout.pointBytes}.chainOffset(1);
    fallBackToCpu(placement, infos, devices,
                  fmt::format("On this card '{}' holds at most {} cities in shared memory, and there are {}",
                              method.name, most, sites));
  }
  return placement;
}

}  // namespace ks::tour
