#include <fmt/format.h>

#include <map>

#include "gpu/jobs/series.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/solver.h"
#include "tests/bench/bench.h"
#include "tests/bench/instances.h"
#include "tests/bench/results.h"

namespace ks::bench {
namespace {

/// What is printed of a series besides its gaps, summed over the seeds.
struct Totals {
  std::string_view method;
  std::map<tour::Phase, tour::PhaseTotal> phases;
  double proposalRate = 0;
  std::vector<double> bounds;
};

void checkTour(const Instance& instance, const tour::Problem& problem, std::vector<int> order) {
  std::vector<int> next(problem.size(), -1);
  for (std::size_t place = 0; place < order.size(); ++place)
    next.at(order[place]) = order[(place + 1) % order.size()];
  const auto isKept = [&](tour::Edge edge) {
    return next[edge.from] == edge.to || next[edge.to] == edge.from;
  };
  if (order.size() != next.size() || std::count(next.begin(), next.end(), -1) > 0 ||
      !std::all_of(problem.fixedEdges.begin(), problem.fixedEdges.end(), isKept))
    throw Error(fmt::format("{}: the result is not a tour of this problem", instance.name));
}

/// The curve is by the search's own measure, but its last point is recomputed from the tour.
Run solve(const DeviceList& devices, Settings settings, const Instance& instance, int seed, Totals& totals) {
  const tour::Problem problem = instance.shuffled(seed);
  settings.values["seed"] = seed;
  const Placement placement = tour::placeRun(problem, settings, devices);
  const auto& method = tour::methods()[placement.row];
  const std::string device = placement.device.label();
  Run run{
      device, device, instance.name, settings.method, problem.size(), seed, settings.values.at("seconds")};

  Ledger ledger;
  Context context(placement.device, ledger);
  tour::Solver solver(context, problem, *method.make, settings.values);
  tour::CurvePoint point;
  for (double best = INFINITY; !solver.finished(); context.clearTimings()) {
    point = solver.step();
    if (point.bestLength < best) run.note({point.seconds, instance.gapOf(best = point.bestLength)});
  }
  const tour::Snapshot result = solver.snapshot();
  run.curve.push_back({context.clock().seconds(), instance.gapOf(result.length)});
  checkTour(instance, problem, result.order);

  totals.method = method.info.name;
  totals.proposalRate += point.proposals / point.seconds;
  if (result.lowerBound) totals.bounds.push_back(instance.gapOf(*result.lowerBound));
  for (const tour::PhaseTotal& phase : result.phases) {
    totals.phases[phase.phase].seconds += phase.seconds;
    totals.phases[phase.phase].gain += 100 * phase.gain / instance.reference;
  }
  return run;
}

/// Loads the kernels and starts the threads, which is part of starting the program.
void warmUp(const DeviceList& devices, Settings settings) {
  settings.values = {{"seconds", 0.05}};
  Totals totals;
  solve(devices, settings, loadInstance("uniform:1000").value(), 1, totals);
}

void runSeries(const DeviceList& devices, const Settings& settings, const std::string& name, int seeds,
               std::optional<double> goal = {}, const std::string& results = {}) {
  const std::optional<Instance> instance = loadInstance(name);
  if (!instance) return;
  Series runs;
  Totals totals;
  for (int seed = 1; seed <= seeds; ++seed) {
    runs.push_back(solve(devices, settings, *instance, seed, totals));
    if (!results.empty()) appendRuns(results, std::span(runs).last(1));
  }
  fmt::print("{:<9} {:<8} {}", name, totals.method, summary(runs));
  if (goal) fmt::print("  {} {}%", medianGap(runs) <= *goal ? "meets" : "MISSES", *goal);
  fmt::print("\n    mean:");
  for (const auto& [phase, total] : totals.phases) {
    fmt::print(" {} {:.3f} s", describe(phase), total.seconds / seeds);
    fmt::print("{};", phase == tour::Phase::SetUp ? "" : fmt::format(" gains {:.3f}%", total.gain / seeds));
  }
  if (!totals.bounds.empty()) fmt::print(" bound {:.3f}%;", Spread::of(totals.bounds).median);
  fmt::print(" {:.3g} proposals/s\n", totals.proposalRate / seeds);
  std::fflush(stdout);
}

}  // namespace

void benchTours(const DeviceList& devices, const Settings& settings, const Names& instances, int seeds) {
  tour::validateSettings(settings);
  warmUp(devices, settings);
  for (const std::string& name : instances) runSeries(devices, settings, name, seeds);
}

void benchTable(const DeviceList& devices, const Settings& settings, const Names& only, int seeds,
                const std::string& results) {
  const std::vector<Case> cases = chooseCases(only);
  appendRuns(results, {});
  warmUp(devices, settings);
  for (const Case& line : cases) {
    const Goal& goal = settings.device.resolve(devices).backend == Backend::Cuda ? line.gpu : line.cpu;
    if (goal.seconds == 0) continue;
    runSeries(devices, {settings.device, std::string(line.method), {{"seconds", goal.seconds}}},
              std::string(line.instance), seeds, goal.gap, results);
  }
}

}  // namespace ks::bench
