// `anneal`: the moves of the `warp` kernel, with one chain on each core.

#include <algorithm>

#include "gpu/runtime/random.h"
#include "gpu/tour/annealing.h"
#include "gpu/tour/engine.h"
#include "gpu/tour/move.h"
#include "gpu/tour/parameters.h"

namespace ks::tour {
namespace {

constexpr int kMostChains = 96;  ///< by default; as many as the largest problem has room for
constexpr std::uint32_t kProposalsPerSides = 64;
constexpr double kProposalsPerCoreStep = 250'000;
constexpr int kReversedSitesPerProposal = 12;  ///< take about the same time

template <class Metric>
class CpuAnnealer final : public Engine {
 public:
  CpuAnnealer(Context& context, const SearchSpace& space, const Metric& metric, const Values& values)
      : Engine(context, space),
        context_(context),
        land_{metric, space.neighbours().data(), space.spacing().data(), space.size()},
        meanSpacing_(space.meanSpacing()),
        schedule_(space, values),
        chains_(
            checkedChains(kChains.in(values).value_or(std::min(threadCount(), kMostChains)), space.size())),
        tours_(context, "chain tours and positions", std::size_t{2} * space.size() * chains_),
        walkers_(context, "chain generators", chains_),
        reports_(context, "chain reports", chains_),
        selection_(context, chains_) {
    const std::size_t size = space.size();
    const HostBuffer<int> starts = makeStartTours(context, space, chains_, seedIn(values));
    //! @card "start chains" cpu
    //! Gives each chain a start tour, the position of each city in it, and a random generator.
    context.parallelStage({"start chains", bytes()}, chains_, [&](std::size_t index, int) {
      const std::span<const int> start = starts.view(index * size % starts.size(), size);
      const Chain<int> own = chain(index);
      for (int position = 0; position < land_.size; ++position) {
        own.order[position] = start[position];
        own.position[start[position]] = position;
      }
      walkers_[index] = {Random(seedIn(values), index), 0};
      reports_[index] = {space.length(start), 0, 0};
    });
    offerShortest();
  }

  StepReport step(const Slice& slice) override {
    if (selection_.choose(slice, reports_.view())) copyParents();

    const float heat = schedule_.heat(slice);
    const double work = slice.effort * kProposalsPerCoreStep / divideUp(chains_, threadCount());
    context_.parallelStage({"anneal chains", bytes()}, chains_, [&](std::size_t index, int) {
      anneal(index, heat, 1 + static_cast<std::int64_t>(work));
    });
    offerShortest();

    const StepReport report = sumReports(reports_.view(), heat * meanSpacing_);
    context_.amendOperations("anneal chains", report.proposals);
    return report;
  }

  std::span<const ChainReport> reports() const override { return reports_.view(); }
  void fetchChain(int index, std::span<int> order) override {
    std::copy_n(chain(index).order, land_.size, order.begin());
  }

 private:
  /// Where a chain is in its random numbers, and in its sweep over the sites.
  struct Walker {
    Random random;
    int site = 0;
  };

  double bytes() const { return static_cast<double>(tours_.view().size_bytes()); }

  Chain<int> chain(std::size_t index) const {
    int* order = tours_.data() + 2 * index * land_.size;
    return {order, order + land_.size};
  }

  //! @card "anneal chains" cpu
  //! Each task anneals one tour by exchanging two or three edges between near cities. It sweeps the cities in
  //! their Hilbert order, so what a move needs is mostly in the cache. A move is a string of look-ups and
  //! branches that each wait for the last, which leaves the vector units idle.
  //! @move 24 operations: the random allowance and two distances in the plane, which is the least that a move
  //! needs
  /// Sweeps the sites in their Hilbert order, which keeps a large problem in the cache. Reversals count
  /// against `work`, so that a step stays short however far its moves reach.
  void anneal(std::size_t index, float heat, std::int64_t work) {
    const Landscape<Metric, int> land = land_;
    const Chain<int> own = chain(index);
    Walker walker = walkers_[index];
    ChainReport report{reports_[index].length, 0, 0};
    std::uint32_t sides = 0;
    for (; work > 0; --work) {
      const std::uint64_t bits = walker.random.bits();
      if (report.proposals % kProposalsPerSides == 0) sides = static_cast<std::uint32_t>(bits >> 32);
      const Move move = propose(land, own, walker.site, sides, static_cast<std::uint32_t>(bits), heat);
      walker.site = walker.site + 1 == land.size ? 0 : walker.site + 1;
      ++report.proposals;
      if (move.reversed == 0) continue;
      forEachReversal(move, land.size, [&](int start, int length) {
        reverseShare(own, land.size, start, length, 0, 1);
        work -= length / kReversedSitesPerProposal;
      });
      report.length -= move.gain;
      ++report.accepted;
    }
    walkers_[index] = walker;
    reports_[index] = report;
  }

  //! @card "copy selected chains" cpu
  //! Replaces the longest eighth of the tours with copies of the shortest.
  void copyParents() {
    context_.stage({"copy selected chains", bytes() / 4}, [&] {
      for (int index = 0; index < chains_; ++index) {
        const int parent = selection_.parents()[index];
        if (parent == index) continue;
        std::copy_n(chain(parent).order, 2 * land_.size, chain(index).order);
        reports_[index] = reports_[parent];
      }
    });
  }

  void offerShortest() {
    const std::size_t shortest = shortestChain(reports_.view());
    offerTour(reports_[shortest].length, std::span(chain(shortest).order, land_.size));
  }

  Context& context_;
  Landscape<Metric, int> land_;
  double meanSpacing_;
  HeatSchedule schedule_;
  int chains_;
  HostBuffer<int> tours_;
  HostBuffer<Walker> walkers_;
  HostBuffer<ChainReport> reports_;
  Selection selection_;
};

}  // namespace

std::unique_ptr<Engine> makeCpuAnnealer(Context& context, const SearchSpace& space, const Values& values) {
  return makeForMetric<CpuAnnealer>(context, space, values);
}

}  // namespace ks::tour
