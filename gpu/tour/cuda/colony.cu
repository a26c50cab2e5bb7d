// The team kernels of gpu/tour/kernels, on a card.

#include "gpu/runtime/cuda/machine.cuh"
#include "gpu/tour/colony_on.h"

namespace ks::tour {
namespace {

template <class Metric>
using CudaColony = ColonyOn<cuda::Machine, Metric>;

}  // namespace

std::unique_ptr<Colony> makeCudaColony(Context& context, const SearchSpace& space, std::uint64_t seed,
                                       const ColonyRoom& room) {
  return makeColonyForMetric<CudaColony>(context, space, seed, room);
}

}  // namespace ks::tour
