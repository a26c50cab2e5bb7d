#pragma once

#include <bit>
#include <deque>
#include <ranges>

#include "gpu/tour/cpu/loops.h"
#include "gpu/tour/cpu/part_search.h"
#include "gpu/tour/population.h"

namespace ks::tour {

/// Shares the search of a population out among the cores, however few tours it has.
///
/// A *sweep* cuts a tour into parts along a Hilbert curve, and each sweep cuts it elsewhere. In a *round*,
/// every core searches some parts, which the tours give in turn; then those tours are put together again.
/// Parts change hands only between steps, and a step is counted work, so the result does not depend on which
/// core is quicker.
template <class Metric>
class LocalSearch {
 public:
  LocalSearch(Context& context, const SearchSpace& space, const Landscape<Metric, int>& land,
              const Tours& tours, std::vector<Partition> curves, std::uint64_t seed, int mostTours)
      : context_(context),
        space_(space),
        land_(land),
        tours_(tours),
        curves_(std::move(curves)),
        random_(seed, 100),
        candidates_(context, space),
        sweeps_(mostTours),
        room_(context, "tours being mended",
              std::size_t{2} * land.size * std::min(threadCount(), mostTours)) {
    tasks_.reserve(kMostTasks);
    touched_.reserve(mostTours);
    const double mostTasks = 1.0 * mostTours * divideUp(land.size, kSmallestPart);
    for (int core = 0; core < std::min<double>(threadCount(), mostTasks); ++core)
      cores_.emplace_back(context, std::min(land.size, kLargePart));
  }

  void rankEdges(int iterations, double deadline) { candidates_.rank(iterations, deadline); }

  /// Starts on the tours as they are now.
  void begin(bool settled) {
    swept_ = settled ? Population::kSettlingSweeps : 0;
    std::ranges::fill(sweeps_, Sweep{static_cast<int>(swept_) - 1});
    tasks_.clear();
    turn_ = 0;
  }

  /// As `Population::search`.
  double advance(int population, std::int64_t work) {
    if (land_.size < kFewestSites) return Population::kSettlingSweeps;
    population_ = population;
    if (tasks_.empty()) planRound(work);
    relieveBusyCores();
    // Loading cannot be broken off, so the other cores are given work for as long as it takes.
    for (const Core& core : cores_) work = std::max(work, workToLoad(core));
    Work done{"search locally"};  // which the cores add to, before it is recorded
    context_.parallelStage(done, std::ssize(cores_),
                           [&](std::int64_t core, int) { search(cores_[core], work, done); });
    if (std::ranges::max(cores_ | std::views::transform(&Core::tasksLeft)) == 0) finishRound();
    return swept_;
  }

 private:
  static constexpr std::size_t kMostTasks = 1024;  ///< in a round
  static constexpr int kFewestSites = 4;
  static constexpr int kSmallestPart = 1000;
  static constexpr int kSmallPart = 8000;
  static constexpr int kLargePart = 131072;

  /// A tour's sweep.
  struct Sweep {
    int number = -1;
    Partition curve{};
    Treatment treatment;
    int parts = 0;
    int given = 0;
  };

  struct Task {
    int tour;
    Partition from;
    int size;
    Treatment treatment;
    Random random;
  };

  struct alignas(64) Core {
    Core(Context& context, int capacity) : search(context, capacity) {}

    std::size_t tasksLeft() const { return endTask - task; }

    PartSearch<Metric> search;
    std::size_t task = 0;
    std::size_t endTask = 0;
    bool loaded = false;
  };

  Sweep sweepAfter(const Sweep& last) {
    Sweep sweep{last.number + 1, curves_[random_.below(static_cast<int>(curves_.size()))]};
    sweep.curve.offset = random_.below(land_.size);
    // Only a large part can be rid of a long edge. Its reversals are slow, so it leaves the short ones alone.
    const bool large = sweep.number % 2 == 1;
    const bool settles = sweep.number < Population::kSettlingSweeps;
    // Kicks are brief, since the tour can be shown only when a part is done.
    const double kicking = settles ? (large ? 20 : 0) : 50;
    sweep.treatment = {settles, kicking, large && (settles || land_.size > kSmallPart) ? 0.5F : 0};
    // Parts are made smaller, down to a point, if there would be too few for the cores.
    const int wanted =
        std::min(divideUp(static_cast<int>(cores_.size()), population_), land_.size / kSmallestPart);
    sweep.parts = std::max(divideUp(land_.size, large ? kLargePart : kSmallPart), wanted);
    return sweep;
  }

  /// A round is long enough to fill a step, and to make putting the tours together a small matter. It ends by
  /// waiting for its slowest part, so the more cores there are, the more parts each gets.
  void planRound(std::int64_t work) {
    const auto cores = static_cast<int>(cores_.size());
    const auto cut = [this](const Sweep& sweep, std::int64_t part) {
      return static_cast<int>(part * land_.size / sweep.parts);
    };
    const std::size_t fewestTasks = cores_.size() * std::bit_width(cores_.size() - 1);
    touched_.clear();
    double planned = 0;
    turn_ %= population_;
    for (int refused = 0; refused < population_ && tasks_.size() < kMostTasks;
         turn_ = (turn_ + 1) % population_) {
      const double mending = 5.0 * land_.size * divideUp<std::size_t>(touched_.size(), cores);
      if (tasks_.size() % cores == 0 && tasks_.size() >= fewestTasks &&
          planned / cores > std::max<double>(work, mending))
        break;
      Sweep& sweep = sweeps_[turn_];
      const bool touched = std::ranges::count(touched_, turn_) > 0;
      // The parts of two sweeps overlap, so they cannot be in one round.
      if (sweep.given == sweep.parts && touched) {
        ++refused;
        continue;
      }
      refused = 0;
      if (!touched) touched_.push_back(turn_);
      if (sweep.parts == 0) renewLinks(turn_);
      if (sweep.given == sweep.parts) sweep = sweepAfter(sweep);
      const int first = cut(sweep, sweep.given);
      const int size = cut(sweep, ++sweep.given) - first;
      tasks_.push_back({turn_,
                        {sweep.curve.order, sweep.curve.rank, wrap(sweep.curve.offset + first, land_.size)},
                        size,
                        sweep.treatment,
                        Random(random_.bits())});
      planned += size * (sweep.treatment.movesPerSite + (sweep.treatment.descends ? 100 : 0));
    }
    for (std::size_t index = 0; Core & core : cores_) {
      core.task = index * tasks_.size() / cores;
      core.endTask = ++index * tasks_.size() / cores;
      core.loaded = false;
    }
  }

  /// A core that has run out of parts takes half of those of the core that has most.
  void relieveBusyCores() {
    for (Core& idle : cores_) {
      if (idle.tasksLeft() > 0) continue;
      Core& busy = *std::ranges::max_element(cores_, {}, &Core::tasksLeft);
      const std::size_t half = busy.endTask - busy.tasksLeft() / 2;
      idle.endTask = std::exchange(busy.endTask, half);
      idle.task = half;
    }
  }

  void renewLinks(int tour) const {
    for (int site = 0; site < land_.size; ++site) tours_.renewLinks(tour, site);
  }

  std::int64_t workToLoad(const Core& core) const {
    return core.loaded || core.tasksLeft() == 0 ? 0 : PartSearch<Metric>::workToLoad(tasks_[core.task].size);
  }

  /// A part's bytes count when it is loaded, since it then stays in the cache.
  void search(Core& core, std::int64_t work, Work& done) const {
    SearchCounters counters{};
    while (work > 0 && work >= workToLoad(core) && core.tasksLeft() > 0) {
      const Task& task = tasks_[core.task];
      if (!std::exchange(core.loaded, true)) {
        core.search.part().load(land_, candidates_, tours_.chain(task.tour), task.from, task.size);
        core.search.begin(task.treatment, task.random);
        addAtomically(done.bytes, 1.0 * sizeof(typename Part<Metric>::Node) * task.size);
      }
      if (!core.search.advance(work, counters)) continue;
      core.search.part().store(tours_.links + tours_.base(task.tour));
      ++core.task;
      core.loaded = false;
    }
    addAtomically(tours_.counters->proposals, counters.proposals);
    addAtomically(tours_.counters->accepted, counters.accepted);
    addAtomically(done.operations, static_cast<double>(counters.proposals));
  }

  //! @card "join parts" cpu
  //! Follows a tour's edges through its parts to number its cities again. Parts that were searched at the
  //! same time may have left several loops, which the cheapest exchanges of two edges then join. Each read
  //! depends on the last, so one tour keeps only one core busy.
  void finishRound() {
    const std::size_t lanes = std::min(touched_.size(), room_.size() / 2 / land_.size);
    context_.parallelStage({"join parts", 20.0 * land_.size * static_cast<double>(touched_.size())},
                           static_cast<std::int64_t>(lanes), [&](std::size_t lane, int) {
                             for (std::size_t index = lane; index < touched_.size(); index += lanes)
                               putTogether(touched_[index], room_.data() + 2 * lane * land_.size);
                           });
    tasks_.clear();
    swept_ = 0;
    for (const Sweep& sweep : std::span(sweeps_).first(population_))
      swept_ += sweep.number + (sweep.parts == 0 ? 1 : 1.0 * sweep.given / sweep.parts);
    swept_ /= population_;
  }

  /// A tour stays as it was if joining its loops would cost more than its parts gained.
  void putTogether(int tour, int* order) const {
    LoopMender<Metric>(land_, tours_.links + tours_.base(tour), order, order + land_.size).mend();
    const std::int64_t length = space_.length({order, order + land_.size});
    if (length > tours_.lengths[tour]) return renewLinks(tour);
    tours_.lengths[tour] = length;
    const Chain<int> chain = tours_.chain(tour);
    for (int at = 0; at < land_.size; ++at) chain.position[chain.order[at] = order[at]] = at;
  }

  Context& context_;
  const SearchSpace& space_;
  const Landscape<Metric, int>& land_;
  const Tours& tours_;
  std::vector<Partition> curves_;
  Random random_;
  Candidates candidates_;
  std::vector<Sweep> sweeps_;
  HostBuffer<int> room_;
  std::deque<Core> cores_;
  int population_ = 0;
  int turn_ = 0;
  double swept_ = 0;

  // The round.
  std::vector<Task> tasks_;
  std::vector<int> touched_;
};

}  // namespace ks::tour
