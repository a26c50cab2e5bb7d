#pragma once

#include <utility>

#include "gpu/runtime/random.h"
#include "gpu/tour/kernels/cell.h"
#include "gpu/tour/kernels/far_move.h"
#include "gpu/tour/metric_copy.h"
#include "gpu/tour/partitions.h"
#include "gpu/tour/population.h"

namespace ks::tour {

/// The buffers and launches of a population, the same on every `Machine`.
template <class Machine, class Metric>
class PopulationOn : public Population {
 public:
  PopulationOn(Context& context, const SearchSpace& space, const Metric& metric, std::uint64_t seed,
               const PopulationCapacity& capacity)
      : context_(context),
        size_(space.size()),
        curves_(curveCount(space.size())),
        random_(seed, 1),
        metric_(context, metric, size_),
        neighbours_(context, "neighbour lists", space.neighbours().size()),
        spacing_(context, "site spacing", size_),
        curveOrders_(context, "Hilbert orders", sites(curves_)),
        curveRanks_(context, "Hilbert ranks", sites(curves_)),
        given_(context, "tour to deal", size_),
        order_(context, "tours", sites(capacity.tours)),
        position_(context, "tour positions", sites(capacity.tours)),
        links_(context, "tour links", sites(capacity.tours)),
        fragments_(context, "fragment starts", sites(capacity.tours)),
        stretches_(context, "stretch starts", stretchTasks({0, capacity.tours})),
        lengths_(context, "tour lengths", capacity.tours),
        counters_(context, "tally", 1),
        splices_(context, "patches", capacity.patches),
        merits_(context, "patch merits", capacity.patches),
        plans_(context, "plans", capacity.tours),
        counts_(context, "edge counts", capacity.breeds ? sites(EdgeCounts::kSlots) : 0),
        crowding_(context, "entropy table", capacity.tours + 1),
        hostLengths_(context, "tour lengths", capacity.tours),
        hostCounters_(context, "tally", 1),
        hostTour_(context, "one tour", size_),
        land_{metric_.view(), neighbours_.data(), spacing_.data(), size_},
        tours_{size_, order_.data(), position_.data(), links_.data(), lengths_.data(), counters_.data()},
        machine_(context) {
    const Curves curves(context, space, curves_, seed);
    const std::vector<int> crowding = crowdingTable(capacity.tours);
    metric_.upload(machine_, metric);
    machine_.upload("upload problem", space.neighbours(), neighbours_.view());
    machine_.upload("upload problem", space.spacing(), spacing_.view());
    machine_.upload("upload problem", curves.orders.view(), curveOrders_.view());
    machine_.upload("upload problem", curves.ranks.view(), curveRanks_.view());
    machine_.upload("upload problem", crowding, crowding_.view());
    machine_.zero("clear counters", counters_.view());
    machine_.finish();
  }

  void initialise(Batch batch) override { initialiseFrom(batch, curveOrders_.data(), curves_); }

  void initialise(Batch batch, std::span<const int> order) override {
    //! @card "upload tour" cuda
    //! Copies one tour to the card, as the start tour of part or all of the population.
    machine_.upload("upload tour", order, given_.view());
    initialiseFrom(batch, given_.data(), 1);
    machine_.finish();
  }

  void anneal(Batch batch, const Annealing& annealing) override {
    annealCells(batch, annealing);
    const int slices = farSlices(size_);
    const Patches patches{splices_.data(), merits_.data(), slices};

    const Slices where{random_.below(size_), divideUp(size_, slices)};
    const int proposals = where.sites * annealing.farProposals;
    machine_.runWarps(
        {"propose far moves", bytes(batch, 8), 1.0 * proposals * slices * batch.count}, slices * batch.count,
        ProposeFarMoves<Metric>{land_, tours_, batch, patches, where, proposals, annealing.heat, key()});
    applyPatches(batch, patches, slices, {});
  }

  void countEdges(Batch batch) override { survey(batch, 1); }
  void uncountEdges(Batch batch) override { survey(batch, -1); }
  //! @card "clear counters" cuda
  //! Fills lengths, counters or edge counts with zeros, on the card itself.
  void clearEdgeCounts() override { machine_.zero("clear counters", counts_.view()); }

  void breed(Batch batch, int population, const Generation& generation) override {
    const Patches patches{splices_.data(), merits_.data(), generation.children};
    const EdgeCounts counts{counts_.data()};
    const int tasks = generation.children * batch.count;
    const auto launch = [&]<int Cuts>(std::integral_constant<int, Cuts>) {
      machine_.runWarps({"breed children", 16.0 * tasks * generation.sliceSites, static_cast<double>(tasks)},
                        tasks,
                        BreedChildren<Metric, Cuts>{land_,
                                                    tours_,
                                                    batch,
                                                    population,
                                                    generation.mateShift,
                                                    patches,
                                                    {random_.below(size_), generation.sliceSites},
                                                    generation.breeding,
                                                    counts,
                                                    crowding_.data(),
                                                    key()});
    };
    // Joining a child's loops takes cuts too.
    if (2 * generation.breeding.longestCycle <= kFewCuts) {
      launch(std::integral_constant<int, kFewCuts>());
    } else {
      launch(std::integral_constant<int, kMostCuts>());
    }
    applyPatches(batch, patches, generation.applied, counts);
    machine_.runWarps({"mend links", 4.0 * batch.count}, batch.count,
                      MendLinks{tours_, batch, plans_.data()});
  }

  //! @card "download lengths" cuda
  //! Fetches the tours' lengths and the counts of moves. The copies are small, so their fixed cost matters
  //! more than the bus's speed.
  SearchCounters collect(std::span<ChainReport> reports) override {
    machine_.download("download lengths", lengths_.view(0, reports.size()),
                      hostLengths_.view(0, reports.size()));
    machine_.download("download lengths", counters_.view(), hostCounters_.view());
    machine_.finish();
    for (std::size_t tour = 0; tour < reports.size(); ++tour) reports[tour] = {hostLengths_[tour], 0, 0};
    const SearchCounters now = hostCounters_[0];
    const SearchCounters before = std::exchange(collected_, now);
    return {now.proposals - before.proposals, now.accepted - before.accepted, now.compared - before.compared,
            now.differing - before.differing};
  }

  //! @card "download tour" cuda
  //! Fetches one tour, when it is the best so far or is being watched.
  void fetch(int tour, std::span<int> order) override {
    machine_.download("download tour", order_.view(sites(tour), size_), hostTour_.view());
    machine_.finish();
    std::copy_n(hostTour_.data(), size_, order.begin());
  }

 protected:
  Context& context() const { return context_; }
  const Landscape<Metric, int>& landscape() const { return land_; }
  const Tours& tours() const { return tours_; }

  std::vector<Partition> partitions() const {
    std::vector<Partition> all(curves_);
    for (int curve = 0; curve < curves_; ++curve)
      all[curve] = {curveOrders_.data() + sites(curve), curveRanks_.data() + sites(curve), 0};
    return all;
  }

 private:
  std::size_t sites(int tours) const { return static_cast<std::size_t>(tours) * size_; }
  double bytes(Batch batch, double perSite) const { return perSite * size_ * batch.count; }
  int stretchTasks(Batch batch) const { return Stretch::perTour(size_) * batch.count; }
  std::uint32_t key() { return static_cast<std::uint32_t>(random_.bits()); }

  void initialiseFrom(Batch batch, const int* sources, int count) {
    machine_.zero("clear counters", lengths_.view(batch.first, batch.count));
    machine_.runWarps({"deal tours", bytes(batch, 8)}, stretchTasks(batch),
                      InitialiseTours<Metric>{land_.distance, tours_, batch, sources, count});
  }

  void survey(Batch batch, int weight) {
    machine_.runWarps({"survey edges", bytes(batch, 16)}, stretchTasks(batch),
                      SurveyEdges{tours_, batch, {counts_.data()}, weight});
  }

  void annealCells(Batch batch, const Annealing& annealing) {
    const std::size_t curve = sites(random_.below(curves_));
    const Partition partition{curveOrders_.data() + curve, curveRanks_.data() + curve, random_.below(size_)};
    const int cells = divideUp(size_, kCellSites);
    const int proposals = annealing.proposals * divideUp(size_, cells);
    machine_.runWarps({"anneal cells", bytes(batch, 16), 1.0 * proposals * cells * batch.count},
                      cells * batch.count,
                      AnnealCells<Metric>{land_, tours_, batch, partition, fragments_.data(), proposals,
                                          annealing.heat, key()});

    const int stretches = Stretch::perTour(size_);
    machine_.runWarps(
        {"sum fragments", bytes(batch, 8)}, stretchTasks(batch),
        SumStretches{fragments_.data() + sites(batch.first), size_, Stretch::kSites, stretches_.data()});
    machine_.runWarps({"sum fragments", 8.0 * stretchTasks(batch)}, batch.count,
                      SumStretches{stretches_.data(), stretches, stretches, nullptr});
    machine_.runWarps(
        {"rebuild tours", bytes(batch, 20)}, stretchTasks(batch),
        RebuildTours{tours_, batch, fragments_.data(), stretches_.data(), random_.below(size_)});
  }

  void applyPatches(Batch batch, const Patches& patches, int most, EdgeCounts counts) {
    machine_.runBlocks({"choose patches", 1.0 * sizeof(Merit) * patches.perTour * batch.count}, batch.count,
                       ChoosePatches{tours_, batch, patches, most, counts, plans_.data()});
    machine_.runWarps({"move sites", bytes(batch, 4)}, stretchTasks(batch),
                      FollowPlans{tours_, batch, plans_.data()});
  }

  template <class T>
  using Array = Buffer<T, Machine::kMemory>;
  template <class T>
  using Staged = Buffer<T, Machine::kStaging>;

  Context& context_;
  int size_;
  int curves_;
  Random random_;
  SearchCounters collected_{};
  MetricCopy<Metric, Machine::kMemory> metric_;
  Array<int> neighbours_;
  Array<float> spacing_;
  Array<int> curveOrders_;
  Array<int> curveRanks_;
  Array<int> given_;
  Array<int> order_;
  Array<int> position_;
  Array<Links> links_;
  Array<int> fragments_;
  Array<int> stretches_;
  Array<std::int64_t> lengths_;
  Array<SearchCounters> counters_;
  Array<Splice> splices_;
  Array<Merit> merits_;
  Array<GraftPlan> plans_;
  Array<int> counts_;
  Array<int> crowding_;
  Staged<std::int64_t> hostLengths_;
  Staged<SearchCounters> hostCounters_;
  Staged<int> hostTour_;
  Landscape<Metric, int> land_;
  Tours tours_;
  Machine machine_;
};

/// Builds `PopulationOf<Metric>` for the metric of `space`.
template <template <class> class PopulationOf>
std::unique_ptr<Population> makePopulationForMetric(Context& context, const SearchSpace& space,
                                                    std::uint64_t seed, const PopulationCapacity& capacity) {
  const auto make = [&]<class Metric>(const Metric& metric) -> std::unique_ptr<Population> {
    return std::make_unique<PopulationOf<Metric>>(context, space, metric, seed, capacity);
  };
  return std::visit(make, space.metric());
}

}  // namespace ks::tour
