// The team kernels of gpu/tour/kernels on the cores, and a local search that only a CPU has.

#include "gpu/runtime/host_machine.h"
#include "gpu/tour/cpu/local_search.h"
#include "gpu/tour/population_on.h"

namespace ks::tour {
namespace {

template <class Metric>
class CpuPopulation final : public PopulationOn<HostMachine, Metric> {
 public:
  CpuPopulation(Context& context, const SearchSpace& space, const Metric& metric, std::uint64_t seed,
                const PopulationCapacity& capacity)
      : PopulationOn<HostMachine, Metric>(context, space, metric, seed, capacity) {
    if (capacity.breeds)
      search_.emplace(context, space, this->landscape(), this->tours(), this->partitions(), seed,
                      capacity.tours);
  }

  void rankEdges(int iterations, double deadline) override { search_->rankEdges(iterations, deadline); }
  void beginSearch(bool settled) override { search_->begin(settled); }
  double search(int population, std::int64_t work) override { return search_->advance(population, work); }

 private:
  std::optional<LocalSearch<Metric>> search_;
};

}  // namespace

std::unique_ptr<Population> makeCpuPopulation(Context& context, const SearchSpace& space, std::uint64_t seed,
                                              const PopulationCapacity& capacity) {
  return makePopulationForMetric<CpuPopulation>(context, space, seed, capacity);
}

}  // namespace ks::tour
