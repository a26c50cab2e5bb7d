// The team kernels of gpu/tour/kernels, on a card.

#include "gpu/runtime/cuda/machine.cuh"
#include "gpu/tour/population_on.h"

namespace ks::tour {
namespace {

template <class Metric>
using CudaPopulation = PopulationOn<cuda::Machine, Metric>;

}  // namespace

std::unique_ptr<Population> makeCudaPopulation(Context& context, const SearchSpace& space, std::uint64_t seed,
                                               const PopulationCapacity& capacity) {
  return makePopulationForMetric<CudaPopulation>(context, space, seed, capacity);
}

}  // namespace ks::tour
