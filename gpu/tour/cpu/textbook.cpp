// `textbook` on the CPU: the same chains as the kernel's, dealt out to the cores.

#include "gpu/tour/textbook.h"

#include <algorithm>

#include "gpu/runtime/random.h"
#include "gpu/tour/engine.h"
#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace {

constexpr double kIterationsPerCoreStep = 120'000;
constexpr double kSwapsPerIteration = 25;

template <class Metric>
class CpuTextbook final : public Textbook {
 public:
  CpuTextbook(Context& context, const SearchSpace& space, const Metric& metric, const Values& values)
      : Textbook(
            context, space, values,
            {kIterationsPerCoreStep / divideUp(chainsIn(values, space), threadCount()), kSwapsPerIteration}),
        context_(context),
        metric_(metric),
        size_(space.size()),
        chains_(chainsIn(values, space)),
        tours_(context, "chain tours", size_ * chains_),
        generators_(context, "chain generators", chains_),
        reports_(context, "chain reports", chains_),
        swaps_(context, "chain swaps", chains_) {
    for (int chain = 0; chain < chains_; ++chain) generators_[chain] = Random(seedIn(values), 1 + chain);
  }

 private:
  std::span<int> tour(std::size_t chain) const { return tours_.view(chain * size_, size_); }

  //! @card "restart chains" cpu
  //! Copies the best tour so far into every chain.
  void restartChains() override {
    const Work work{"restart chains", static_cast<double>(tours_.view().size_bytes())};
    context_.parallelStage(work, chains_, [&](std::size_t chain, int) {
      std::copy(best().begin(), best().end(), tour(chain).begin());
      reports_[chain] = {bestLength(), 0, 0};
    });
  }

  std::int64_t annealChains(const Cooling& cooling) override {
    const double proposals = static_cast<double>(cooling.iterations) * chains_;
    const Work work{"textbook chains", 4 * sizeof(int) * proposals, proposals};
    context_.parallelStage(work, chains_, [&](std::size_t chain, int) {
      Random random = generators_[chain];
      ChainReport report = reports_[chain];
      auto uniform = [&random] { return static_cast<float>(random.uniform()); };
      swaps_[chain] =
          annealTextbookChain(tour(chain).data(), static_cast<int>(size_), metric_, uniform, cooling, report);
      generators_[chain] = random;
      reports_[chain] = report;
    });
    const std::size_t shortest = shortestChain(reports());
    offerTour(reports_[shortest].length, tour(shortest));
    return *std::max_element(swaps_.data(), swaps_.data() + chains_);
  }

  std::span<const ChainReport> reports() const override { return reports_.view(); }
  void fetchChain(int chain, std::span<int> order) override {
    std::copy_n(tour(chain).begin(), size_, order.begin());
  }

  Context& context_;
  Metric metric_;
  std::size_t size_;
  int chains_;
  HostBuffer<int> tours_;
  HostBuffer<Random> generators_;
  HostBuffer<ChainReport> reports_;
  HostBuffer<std::int64_t> swaps_;
};

}  // namespace

std::unique_ptr<Engine> makeCpuTextbook(Context& context, const SearchSpace& space, const Values& values) {
  return makeForMetric<CpuTextbook>(context, space, values);
}

}  // namespace ks::tour
