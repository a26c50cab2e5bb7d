#include <fmt/format.h>

#include "app/storage/codec.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"
#include "app/storage/workspace.h"
#include "app/tour/formats/column_choice.h"
#include "app/tour/formats/overlays.h"
#include "app/tour/formats/route_choice.h"
#include "app/tour/options.h"
#include "app/tour/workbench.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/tour/checks.h"
#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {

using namespace tour;

constexpr std::array kRules{"euclidean", "great-circle", "rounded", "rounded-up", "manhattan",
                            "maximum",   "att",          "geo",     "matrix"};
constexpr std::array kPhases{"set-up", "anneal", "descend", "recombine"};

constexpr Limits kLength{-1e30, 1e30};

void storeMatrix(Fields& f, Problem& problem) {
  const int size = problem.size();
  std::vector<double> weights;
  for (int from = 0; !f.reading() && from < size; ++from) {
    for (int to = 0; to < size; ++to) weights.push_back((*problem.matrix)(from, to));
  }
  f("matrix", weights);
  f.checkSize("matrix", weights.size(), std::int64_t{size} * size);
  if (f.reading()) problem.matrix = std::make_shared<const Matrix>(size, std::move(weights));
}

/// A chain is much like the best tour, so its cities are kept as their places in that.
void storeChains(Fields& f, Snapshot& snapshot) {
  if (!f.present("chains", !snapshot.chains.empty())) return;
  const std::vector<int>& best = snapshot.order;
  if (f.onlyChecking()) {
    return f.list("chains", snapshot.chains, [&](Fields&, const std::vector<int>& chain) {
      checkOrder(f, "", chain, static_cast<int>(best.size()));
    });
  }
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

/// They may be private, and no picture shows them.
void storeAttributes(Fields& f, Problem& problem) {
  tour::Attributes& attributes = problem.attributes;
  if (f.inputs().passedRound || !f.present("attributes", !attributes.rows.empty())) return;
  f.group("attributes", [&] {
    f("titles", attributes.titles);
    f("rows", attributes.rows);
    f.checkSize("rows", attributes.rows.size(), problem.size());
  });
}

void storeProblem(Fields& f, Problem& problem) {
  if (f.onlyChecking()) return f.checkBy([&] { checkProblem(problem); });
  f("name", problem.name);
  f.choice("rule", problem.rule, kRules);
  f("drawing", problem.drawing);
  const auto storeCities = [&] {
    f.column("x", problem.cities, &City::x);
    f.column("y", problem.cities, &City::y);
    f.column("z", problem.cities, &City::z);
  };
  f.table("cities", problem.cities, storeCities,
          problem.rule == Rule::Explicit ? kMaxMatrixCities : kMaxCities);
  f("names", problem.names);
  storeAttributes(f, problem);
  if (problem.rule == Rule::Explicit) storeMatrix(f, problem);

  f.table("fixed_edges", problem.fixedEdges, [&] {
    f.column("from", problem.fixedEdges, &Edge::from);
    f.column("to", problem.fixedEdges, &Edge::to);
  });
  Route& route = problem.route;
  f.group("route", [&] {
    f("open", route.open);
    f("start", route.start);
    f("end", route.end);
  });
  f.checkBy([&] { checkProblem(problem); });
  if (!f.reading() || problem.fixedEdges.empty()) return;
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

void storeRun(Fields& f, TourRequest& request) {
  f.inputs().store(f, "problem", request.problem);
  storeSettings(f, request.settings, *tourWorkbench());
  if (f.present("watch", request.watched)) {
    f.group("watch", [&] {
      f("chains", request.watch.chains, {0, kChains.max});
      f("consensus", request.watch.consensus);
    });
    if (f.reading()) request.watched = true;
  }
  f("heat", request.heat, kNotNegative);
  if (!request.problem || f.inputs().changed(request.problem)) return;
  f("start_order", request.startOrder);
  if (!request.startOrder.empty()) checkOrder(f, "start_order", request.startOrder, request.problem->size());
}

void storeSnapshot(Fields& f, Snapshot& snapshot, const TourRequest& request) {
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

/// By its heading, or by its position from 0.
void storeColumn(Fields& f, Column& column) {
  if (f.reading() && f.has("heading")) column = std::string();
  if (auto* heading = std::get_if<std::string>(&column)) return f("heading", *heading);
  f("position", std::get<int>(column), {ColumnChoice::kNoColumn, 1 << 24});
}

void storeColumns(Fields& f, ColumnChoice& columns) {
  f.part("x", columns.x, storeColumn);
  f.part("y", columns.y, storeColumn);
  f.maybe("name", columns.name, storeColumn);
  f("geographic", columns.geographic);
  if (f.present("y_first", columns.yFirst)) f("y_first", columns.yFirst);
  if (f.present("matrix", columns.matrix)) f("matrix", columns.matrix);
  if (f.present("crs", !columns.crs.empty())) f("crs", columns.crs);
  const Column none = ColumnChoice::kNoColumn;
  f.check(columns.x != none && columns.y != none, "", "a coordinate has no column");
}

void storeReference(Fields& f, BenchState& bench) {
  const auto problem = bench.request.input().as<Problem>();
  auto reference = bench.attachments.get<KnownTour>();
  if (!problem || f.inputs().changed(problem) || !f.present("reference", reference != nullptr)) return;
  f.group("reference", [&] {
    f.held(reference, [&](Fields&, KnownTour& tour) {
      f("name", tour.name);
      f("order", tour.order);
      checkOrder(f, "order", tour.order, problem->size());
      f("length", tour.length);
    });
  });
  if (f.reading()) bench.attachments.set(reference);
}

class TourCodec final : public Codec {
 public:
  TourCodec() {
    pool = "problems";
    kinds = {runKind("tour", storeRun, storeSnapshot, curveOf(storeTourCurve))};
    thinsCurve = true;
  }

  void storeInput(Fields& f, Input& input, bool whole) const override {
    storeAs<Problem>(f, input, [&](Fields&, Problem& problem) {
      if (whole) return storeProblem(f, problem);
      int cities = problem.size();
      f("name", problem.name);
      f("size", cities, {0, kMaxCities});
      if (!f.reading()) return;
      f.charge("size", static_cast<double>(cities) * sizeof(City));
      problem.cities.resize(cities);
    });
  }

  void storeSource(Fields& f, LoadRequest& source) const override {
    if (!f.present("columns", source.has(kColumnsOption))) return;
    ColumnChoice columns = f.reading() ? ColumnChoice() : ColumnChoice::parse(source.text(kColumnsOption));
    f.part("columns", columns, storeColumns);
    if (f.reading()) source.options[kColumnsOption.name] = {columns.text(true)};
  }

  void storeAttachments(Fields& f, BenchState& bench) const override {
    storeReference(f, bench);
    auto outline = bench.attachments.get<Outline>();
    f.shared("outline", "outlines", outline, storeOutline);
    if (f.reading()) bench.attachments.set(outline);
  }

  bool sameShape(const Input& one, const Input& other) const override {
    return one.as<Problem>()->size() == other.as<Problem>()->size();
  }

  double passingBytes(const Request& /*request*/) const override { return 90e3; }
};

}  // namespace

const Codec& tourCodec() {
  static const TourCodec kCodec;
  return kCodec;
}

}  // namespace ks::app
