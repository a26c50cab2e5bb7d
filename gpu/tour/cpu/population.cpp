// The team kernels of gpu/tour/kernels on the cores, and a local search that only a CPU has.

#include <numeric>

#include "gpu/runtime/host_machine.h"
#include "gpu/tour/cpu/descent.h"
#include "gpu/tour/population_on.h"

namespace ks::tour {
namespace {

template <class Metric>
class CpuPopulation final : public PopulationOn<HostMachine, Metric> {
 public:
  CpuPopulation(Context& context, const SearchSpace& space, const Metric& metric, std::uint64_t seed,
                const PopulationCapacity& capacity)
      : PopulationOn<HostMachine, Metric>(context, space, metric, seed, capacity),
        searchers_(context, "searchers", capacity.breeds ? std::min(threadCount(), capacity.tours) : 0),
        rings_(context, "search queues", searchers_.size() * space.size()),
        waiting_(context, "search flags", rings_.size()) {
    for (std::size_t index = 0; index < searchers_.size(); ++index)
      searchers_[index] = {Random(seed, 100 + index)};
  }

  int descend(int population, bool fresh, int depth, std::int64_t work) override {
    const auto count = static_cast<int>(searchers_.size());
    for (int index = 0; index < count && fresh; ++index)
      searchers_[index] = {searchers_[index].random, index};

    const Tours& tours = this->tours();
    const std::int64_t before = tours.counters->proposals;
    this->context().parallelStage({"search locally", 8.0 * tours.size * count}, count,
                                  [&](std::size_t index, int) { search(index, population, depth, work); });
    this->context().amendOperations("search locally",
                                    static_cast<double>(tours.counters->proposals - before));

    int finished = population;
    for (const Searcher& searcher : searchers_.view()) finished = std::min(finished, searcher.tour);
    return finished;
  }

 private:
  /// Each takes every n-th tour, so that the result does not depend on which core is quicker.
  struct Searcher {
    Random random;
    int tour = 0;
    int opened = 0;  ///< the sites before this one have been queued
    SiteQueue queue;
  };

  void search(std::size_t index, int population, int depth, std::int64_t work) {
    const Tours& tours = this->tours();
    Searcher searcher = searchers_[index];
    while (work > 0 && searcher.tour < population) {
      if (searcher.opened == 0)
        searcher.queue = {rings_.view(index * tours.size, tours.size),
                          waiting_.view(index * tours.size, tours.size)};
      Descent<Metric> descent(this->landscape(), tours.chain(searcher.tour), depth);
      std::int64_t gain = 0;
      int improved = 0;
      int looked = 0;
      for (; descent.work() + looked < work && (!searcher.queue.empty() || openRegion(searcher)); ++looked) {
        const int found = descent.improve(searcher.queue.pop(), searcher.queue);
        gain += found;
        improved += found > 0 ? 1 : 0;
      }
      work -= descent.work() + looked;
      tours.lengths[searcher.tour] -= gain;
      addAtomically(tours.counters->proposals, descent.moves() + looked);
      addAtomically(tours.counters->accepted, improved);
      if (!searcher.queue.empty() || searcher.opened < tours.size) continue;
      searcher.tour += static_cast<int>(searchers_.size());
      searcher.opened = 0;
    }
    searchers_[index] = searcher;
  }

  /// Queues as many sites as fit the cache. Their random order makes equal tours end up different.
  bool openRegion(Searcher& searcher) const {
    std::array<int, 2048> region;
    const auto sites =
        std::span(region).first(std::min<std::size_t>(region.size(), this->tours().size - searcher.opened));
    std::iota(sites.begin(), sites.end(), searcher.opened);
    searcher.random.shuffle(sites);
    for (const int site : sites) searcher.queue.push(site);
    searcher.opened += static_cast<int>(sites.size());
    return !sites.empty();
  }

  HostBuffer<Searcher> searchers_;
  HostBuffer<int> rings_;
  HostBuffer<bool> waiting_;
};

}  // namespace

std::unique_ptr<Population> makeCpuPopulation(Context& context, const SearchSpace& space, std::uint64_t seed,
                                              const PopulationCapacity& capacity) {
  return makePopulationForMetric<CpuPopulation>(context, space, seed, capacity);
}

}  // namespace ks::tour
