#include <fmt/format.h>

#include "app/tour/formats/tsplib_matrix.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"
#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {

using namespace tour;

constexpr std::array kRules{"euclidean", "great-circle", "rounded", "rounded-up", "manhattan",
                            "maximum",   "att",          "geo",     "matrix"};
constexpr std::array kPhases{"set-up", "anneal", "descend", "recombine"};

constexpr Limits kCoordinate{-kMaxCoordinate, kMaxCoordinate};
constexpr Limits kLength{-1e30, 1e30};

void storeMatrix(Fields& f, Problem& problem) {
  const int size = problem.size();
  std::vector<double> weights;
  for (int from = 0; !f.reading() && from < size; ++from) {
    for (int to = 0; to < size; ++to) weights.push_back((*problem.matrix)(from, to));
  }
  f("matrix", weights, {0, kMaxWeight});
  f.checkSize("matrix", weights.size(), std::int64_t{size} * size);
  if (f.reading()) problem.matrix = std::make_shared<const Matrix>(size, std::move(weights));
}

/// Fixed edges make paths, or one whole tour.
void checkFixedEdges(const Fields& f, const Problem& problem) {
  std::vector<int> degrees(problem.size());
  std::vector<int> otherEnd(problem.size());
  for (int city = 0; city < problem.size(); ++city) otherEnd[city] = city;
  for (int count = 0; const auto [from, to] : problem.fixedEdges) {
    const bool closes = otherEnd[from] == to;
    f.check(
        from != to && ++degrees[from] <= 2 && ++degrees[to] <= 2 && (++count == problem.size() || !closes),
        "fixed_edges", "no tour can have them all");
    const int first = otherEnd[from];
    const int last = otherEnd[to];
    otherEnd[first] = last;
    otherEnd[last] = first;
  }
}

/// A chain is much like the best tour, so its cities are kept as their places in that.
void storeChains(Fields& f, Snapshot& snapshot) {
  if (!f.present("chains", !snapshot.chains.empty())) return;
  const std::vector<int>& best = snapshot.order;
  std::vector<int> placeOf(best.size());
  for (int place = 0; const int city : best) placeOf[city] = place++;
  f.list("chains", snapshot.chains, [&](Fields&, std::vector<int>& chain) {
    std::vector<int> places = chain;
    for (int& place : places) place = placeOf[place];
    f("places", places);
    if (!f.reading()) return;
    checkOrder(f, "places", places, static_cast<int>(best.size()));
    for (const int place : places) chain.push_back(best[place]);
  });
}

/// The first lengths are printed beside their chains. The others, of which there may be thousands, are only
/// counted into a histogram.
void storeChainLengths(Fields& f, std::vector<double>& lengths) {
  const auto shown = lengths.begin() + std::min<std::ptrdiff_t>(std::ssize(lengths), kFullWatch.chains);
  std::vector<double> first(lengths.begin(), shown);
  std::vector<double> others(shown, lengths.end());
  f("chain_lengths", first, kLength);
  f("more_chain_lengths", others, kLength, f.from(Detail::Passing, {.levels = 64}));
  if (!f.reading()) return;
  lengths = std::move(first);
  lengths.insert(lengths.end(), others.begin(), others.end());
}

}  // namespace

void checkOrder(const Fields& f, Fields::Key key, std::span<const int> order, int cities) {
  if (!f.reading()) return;
  f.checkSize(key, order.size(), cities);
  std::vector<bool> seen(cities);
  for (const int city : order) {
    if (city < 0 || city >= cities || seen[city])
      f.fail(key,
             fmt::format("it must have each number from 0 to {} once, and {} is amiss", cities - 1, city));
    seen[city] = true;
  }
}

void storeProblem(Fields& f, Problem& problem) {
  f("name", problem.name);
  f.choice("rule", problem.rule, kRules);
  f("drawing", problem.drawing);
  const bool onEarth = problem.rule == Rule::GreatCircle;
  const auto storeCities = [&] {
    f.column("x", problem.cities, &City::x, onEarth ? Limits{-360, 360} : kCoordinate);
    f.column("y", problem.cities, &City::y, onEarth ? Limits{-90, 90} : kCoordinate);
    f.column("z", problem.cities, &City::z, kCoordinate);
  };
  f.table("cities", problem.cities, storeCities,
          problem.rule == Rule::Explicit ? kMaxMatrixCities : kMaxCities);
  f("names", problem.names);
  if (!problem.names.empty()) f.checkSize("names", problem.names.size(), problem.size());
  if (problem.rule == Rule::Explicit) storeMatrix(f, problem);

  const Limits city = below(problem.size());
  f.table("fixed_edges", problem.fixedEdges, [&] {
    f.column("from", problem.fixedEdges, &Edge::from, city);
    f.column("to", problem.fixedEdges, &Edge::to, city);
  });
  Route& route = problem.route;
  f.group("route", [&] {
    f("open", route.open);
    f("start", route.start, city);
    f("end", route.end, city);
    f.check(!route.end || (route.open && (route.end != route.start || problem.size() == 1)), "end",
            "only an open route has an end of its own");
  });
  if (!f.reading() || problem.fixedEdges.empty()) return;
  checkFixedEdges(f, problem);
  try {
    checkRoute(problem, route);
  } catch (const UsageError& error) {
    f.fail("route", error.what());
  }
}

void storeOutline(Fields& f, Outline& outline) {
  std::vector<int> lengths;
  std::vector<MapPoint> points;
  for (const std::vector<MapPoint>& line : outline) {
    lengths.push_back(static_cast<int>(line.size()));
    points.insert(points.end(), line.begin(), line.end());
  }
  f("lengths", lengths, kNotNegative);
  f.table("points", points, [&] {
    f.column("x", points, &MapPoint::x, kCoordinate);
    f.column("y", points, &MapPoint::y, kCoordinate);
  });
  if (!f.reading()) return;
  auto next = points.begin();
  for (const int length : lengths) {
    f.check(length <= points.end() - next, "lengths", "there are not so many points");
    if (length > 0) outline.emplace_back(next, next + length);
    next += length;
  }
}

void storeTourCurve(Fields& f, std::vector<CurvePoint>& curve) {
  f.table("curve", curve, [&] {
    f.column("seconds", curve, &CurvePoint::seconds, kTime, f.from(Detail::Last, {.step = 1e-6}));
    f.column("best", curve, &CurvePoint::bestLength, kLength);
    f.column("mean", curve, &CurvePoint::meanLength, kLength, f.from(Detail::Last, {.bits = 23}));
    f.column("temperature", curve, &CurvePoint::temperature, kAnyNumber);
    f.column("heat", curve, &CurvePoint::heat, kAnyNumber);
    f.column("acceptance", curve, &CurvePoint::acceptance, {}, f.from(Detail::Last, {.bits = 15}));
    f.column("proposals", curve, &CurvePoint::proposals, kNotNegative);
    f.namedColumn("phase", curve, &CurvePoint::phase, kPhases);
  });
}

void storeFields(Fields& f, TourRequest& request) {
  f.inputs().store(f, "problem", request.problem);
  storeSettings(f, request.settings, Workbench::Tour);
  f.maybe("watch", request.watch, [&f](Fields&, Watch& watch) {
    f("chains", watch.chains, {0, kChains.max});
    f("consensus", watch.consensus);
  });
  f("heat", request.heat, kNotNegative);
  if (!request.problem || f.inputs().changed(request.problem)) return;
  f("start_order", request.startOrder);
  if (!request.startOrder.empty()) checkOrder(f, "start_order", request.startOrder, request.problem->size());
}

void storeFields(Fields& f, Snapshot& snapshot, const TourRequest& request) {
  const int cities = request.problem->size();
  f("order", snapshot.order);
  checkOrder(f, "order", snapshot.order, cities);
  f("length", snapshot.length, kLength);
  f.check(snapshot.length == 0 || snapshot.length > 1e-200, "length", "no tour is so short");
  f("lower_bound", snapshot.lowerBound, kLength);
  f.choice("phase", snapshot.phase, kPhases);
  f.list("phases", snapshot.phases, [&f](Fields&, PhaseTotal& total) {
    f.choice("phase", total.phase, kPhases);
    f("seconds", total.seconds, kTime);
    f("gain", total.gain, kLength);
  });
  storeChainLengths(f, snapshot.chainLengths);
  storeChains(f, snapshot);
  f.check(snapshot.chains.size() <= snapshot.chainLengths.size(), "chains", "not all of them have a length");
  f.table("consensus", snapshot.consensus, [&] {
    f.column("from", snapshot.consensus, &SharedEdge::from, below(cities));
    f.column("to", snapshot.consensus, &SharedEdge::to, below(cities));
    f.column("share", snapshot.consensus, &SharedEdge::share, kShare);
  });
  f("consensus_chains", snapshot.consensusChains, kNotNegative);
}

}  // namespace ks::app
