// The CPU's local search: candidate edges, parts, kicks, and putting a tour together again.

#include <numeric>

#include "gpu/tour/cpu/local_search.h"
#include "gpu/tour/hybrid_plan.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/partitions.h"
#include "gpu/tour/samples.h"
#include "gpu/tour/solver.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;
using namespace ks::tour;

namespace {

constexpr std::int64_t kEndless = std::int64_t{1} << 40;

/// A tour of a problem in the plane, in the order of the sites' numbers, and what a part needs to load it.
struct Workshop {
  explicit Workshop(const Problem& problem)
      : space(rig.context, problem),
        land{std::get<PlaneMetric>(space.metric()), space.neighbours().data(), space.spacing().data(),
             space.size()},
        candidates(rig.context, space),
        curves(rig.context, space, 2, 1),
        order(space.size()),
        position(space.size()) {
    candidates.rank(30);
    std::iota(order.begin(), order.end(), 0);
    position = order;
    for (const int site : order) links.push_back({wrap(site - 1, land.size), wrap(site + 1, land.size)});
  }

  /// Searches some sites of the second curve, and stores them in `links`.
  void search(int first, int sites, const Treatment& treatment, std::int64_t workAtOnce = kEndless) {
    PartSearch<PlaneMetric> search(rig.context, sites);
    search.part().load(land, candidates, {order.data(), position.data()},
                       {curves.orders.data() + land.size, curves.ranks.data() + land.size, first}, sites);
    search.begin(treatment, Random(1));
    SearchCounters counters{};
    for (std::int64_t work = workAtOnce; !search.advance(work, counters);) work = workAtOnce;
    search.part().store(links.data());
  }

  std::int64_t linkedLength() const {
    std::int64_t twice = 0;
    for (const int site : order)
      twice += land.distance(site, links[site].one) + land.distance(site, links[site].other);
    return twice / 2;
  }

  std::vector<int> mend() {
    std::vector<int> tour(land.size);
    std::vector<int> room(land.size);
    LoopMender<PlaneMetric>(land, links.data(), tour.data(), room.data()).mend();
    return tour;
  }

  Rig rig{Backend::Cpu};
  SearchSpace space;
  Landscape<PlaneMetric, int> land;
  Candidates candidates;
  Curves curves;
  std::vector<int> order, position;
  std::vector<Links> links;
};

Snapshot solve(const Problem& problem, const Values& values) {
  Rig rig(Backend::Cpu);
  Solver solver(rig.context, problem, *methods().find("hybrid", Backend::Cpu)->make, values);
  for (; !solver.finished(); rig.context.clearTimings()) solver.step();
  return solver.snapshot({.chains = 1});
}

/// The work of each stage of that name in the context's log.
std::vector<Work> stagesOf(const Context& context, std::string_view name) {
  std::vector<Work> stages;
  for (const Timing& timing : context.timings()) {
    if (timing.work.name.view() == name) stages.push_back(timing.work);
  }
  return stages;
}

}  // namespace

class TestTourSearch : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void candidatesHoldMoreOfAGoodTourThanTheNearestDo() {
    const Problem problem = makeSample("clustered", 5000);
    const Workshop shop(problem);
    const std::vector<int> tour =
        shop.space.sites().siteOrder(solve(problem, {{"steps", 60}, {"bound", 0}}).order);
    int notCandidates = 0;
    int notNearest = 0;
    for (int at = 0; at < shop.land.size; ++at) {
      const int next = tour[wrap(at + 1, shop.land.size)];
      const auto nearest =
          shop.space.neighbours().subspan(std::size_t{kNeighbours} * tour[at], Candidates::kCount);
      notCandidates += std::ranges::count(shop.candidates[tour[at]].sites, next) == 0 ? 1 : 0;
      notNearest += std::ranges::count(nearest, next) == 0 ? 1 : 0;
    }
    QVERIFY(notCandidates < shop.land.size / 50);
    QVERIFY(2 * notCandidates < notNearest);
  }

  void pastTheDeadlineTheNearestAreTheCandidates() {
    Rig rig(Backend::Cpu);
    const SearchSpace space(rig.context, makeSample("uniform", 100));
    Candidates hurried(rig.context, space);
    hurried.rank(30, 0);
    QCOMPARE(hurried[99].penalty, 0);
    QVERIFY(std::ranges::equal(
        hurried[99].sites, space.neighbours().subspan(std::size_t{99} * kNeighbours, Candidates::kCount)));
  }

  void anyNumberOfLoopsBecomesOneTour() {
    Workshop shop(makeSample("uniform", 1500));
    for (const int site : shop.order)
      shop.links[site] = {site / 3 * 3 + (site + 1) % 3, site / 3 * 3 + (site + 2) % 3};
    const std::vector<int> tour = shop.mend();
    QVERIFY(isPermutation(tour, 1500));
    QCOMPARE(shop.space.length(tour), shop.linkedLength());
  }

  void onePartLeavesOneShorterTour() {
    for (const char* sample : {"clustered", "grid"}) {
      for (const int sites : {4, 9, 700, 2000}) {
        Workshop shop(makeSample(sample, 2000));
        shop.search(1700, std::min(sites, shop.land.size), {true, 200});
        const std::int64_t searched = shop.linkedLength();
        const std::vector<int> tour = shop.mend();
        QVERIFY(isPermutation(tour, shop.land.size));
        QCOMPARE(shop.space.length(tour), searched);  // there were no loops to join
        QVERIFY(searched <= shop.space.length(shop.order) - (sites > 9 ? 1 : 0));
      }
    }
  }

  void kicksGainWhereTheSearchAloneIsStuck() {
    const auto lengthAfter = [](double movesPerSite, std::int64_t workAtOnce) {
      Workshop shop(makeSample("uniform", 1500));
      shop.search(0, shop.land.size, {true, movesPerSite}, workAtOnce);
      return shop.linkedLength();
    };
    const std::int64_t kicked = lengthAfter(1000, kEndless);
    QVERIFY(kicked < lengthAfter(0, kEndless) - kicked / 500);
    QCOMPARE(lengthAfter(1000, 100), kicked);
  }

  void partsThatWereSearchedAtOnceAreJoinedCheaply() {
    Workshop shop(makeSample("uniform", 6000));
    for (int first = 0; first < 6000; first += 500) shop.search(first, 500, {true, 0});
    const std::int64_t inLoops = shop.linkedLength();
    const std::vector<int> tour = shop.mend();
    QVERIFY(isPermutation(tour, 6000));
    QCOMPARE(shop.space.length(tour), shop.linkedLength());
    QVERIFY(shop.linkedLength() != inLoops);
    QVERIFY(shop.linkedLength() < inLoops + inLoops / 200);
  }

  void aLargeTourInPartsKeepsItsTiesAndRepeats() {
    Problem problem = makeSample("clustered", 12'000);
    problem.route = {true, 5, 77};
    for (int city = 100; city < 200; city += 2) problem.fixedEdges.push_back({city, city + 1});
    const Values values{{"steps", 60}, {"chains", 1}};
    const Snapshot best = solve(problem, values);
    QVERIFY(isPermutation(best.order, problem.size()));
    QCOMPARE(std::pair(best.order.front(), best.order.back()), std::pair(5, 77));
    for (const auto [from, to] : problem.fixedEdges)
      QCOMPARE(std::abs(std::ranges::find(best.order, from) - std::ranges::find(best.order, to)), 1);
    QVERIFY(best.phase == Phase::Descend && best.phases.back().gain > best.length / 10);
    QCOMPARE(solve(problem, values).order, best.order);
  }

  void aPartsBytesCountOnceHoweverManyStepsItTakes() {
    Rig rig(Backend::Cpu);
    const SearchSpace space(rig.context, makeSample("uniform", 5000));
    const auto population = makeCpuPopulation(rig.context, space, 1, {1, 1, true});
    population->initialise({0, 1});
    population->beginSearch(false);
    for (double sweeps = 0; sweeps < 1;) sweeps = population->search(1, 5000);

    const std::vector<Work> steps = stagesOf(rig.context, "search locally");
    Work sum;
    for (const Work& step : steps) {
      sum.bytes += step.bytes;
      sum.operations += step.operations;
    }
    QVERIFY(steps.size() > 5);
    QCOMPARE(sum.bytes, 5000.0 * sizeof(Part<PlaneMetric>::Node));
    QCOMPARE(sum.operations, static_cast<double>(population->collect({}).proposals));
  }

  void partsThatChangeHandsAreSearchedOnceEach() {
    constexpr int kTours = 3;
    Rig rig(Backend::Cpu);
    const SearchSpace space(rig.context, makeSample("clustered", 24'000));
    const auto population = makeCpuPopulation(rig.context, space, 1, {kTours, 1, true});
    population->initialise({0, kTours});
    population->beginSearch(false);
    double sweeps = 0;
    while (sweeps < Population::kSettlingSweeps) sweeps = population->search(kTours, 300'000);

    double sites = 0;
    for (const Work& step : stagesOf(rig.context, "search locally"))
      sites += step.bytes / sizeof(Part<PlaneMetric>::Node);
    KS_VERIFY_NEAR(sites, sweeps * kTours * space.size(), kTours);
  }

  void edgesAreRankedOnlyOnceARunMayCool() {
    const Problem problem = makeSample("uniform", 300);
    for (const std::optional<double> heat : {std::optional<double>(), std::optional(1.0)}) {
      Rig rig(Backend::Cpu);
      const auto rankings = [&rig] { return stagesOf(rig.context, "rank edges").size(); };
      Solver solver(rig.context, problem, *methods().find("hybrid", Backend::Cpu)->make,
                    {{"steps", 5}, {"bound", 0}}, {}, heat);
      QCOMPARE(rankings(), heat ? 0UL : 1UL);
      solver.step();
      QCOMPARE(rankings(), heat ? 0UL : 1UL);
      solver.holdHeat({});
      while (!solver.finished()) solver.step();
      QCOMPARE(rankings(), 1UL);
    }
  }

  void aPopulationThatWasAskedForKeepsItsSize() {
    for (const double steps : {20, 31, 47}) {
      const Snapshot best =
          solve(makeSample("uniform", 400), {{"steps", steps}, {"chains", 5}, {"bound", 0}});
      QCOMPARE(best.chainLengths.size(), 5UL);
    }
  }

  void aCpuBreedsOnlyWhenItHasTimeForEnoughTours() {
    const auto toursFor = [](int sites, double coreSeconds) {
      return HybridPlan({}, sites, {{"seconds", coreSeconds / threadCount()}, {"seed", 1}}).tours;
    };
    QCOMPARE(toursFor(1'000'000, 20), 1);
    QCOMPARE(toursFor(20'000, 0.5), 1);
    QVERIFY(toursFor(20'000, 20) >= HybridPlan::kFewestToBreed);
  }
};

KS_GUILESS_SUITE(TestTourSearch)
#include "test_tour_search.moc"
