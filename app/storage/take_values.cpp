#include "app/io/paths.h"
#include "app/lab/storage.h"
#include "app/storage/codec.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

constexpr std::array kOutcomes{"done", "cancelled", "failed"};
constexpr std::array kPlaces{"step", "heat", "temperature", "epoch"};

const std::vector<const RunKind*>& allKinds() {
  static const std::vector<const RunKind*> kAll = [] {
    std::vector<const RunKind*> all;
    for (const Workbench* workbench : workbenches()) {
      for (const RunKind& kind : workbench->codec.kinds) all.push_back(&kind);
    }
    all.push_back(&raceKind());
    return all;
  }();
  return kAll;
}

void storeUntil(Fields& f, Until& until) {
  f.choice("kind", until.kind, kPlaces);
  f("value", until.value);
}

void storeLocation(Fields& f, RunLocation& location) {
  storeDevice(f, "device", location.device);
  f("method", location.method);
  storeDevice(f, "cpu", location.cpu);
  f("fallback", location.fallback);
}

void storeProgress(Fields& f, Progress& progress) {
  f("stage", progress.stage);
  f("share", progress.share, kShare);
}

void storeAllocations(Fields& f, lab::AllocationCounts& counts) {
  constexpr Limits kCount{0, 1e12};
  f("steps", counts.steps, kCount);
  f("in_steps", counts.inSteps, kCount);
  f("in_set_up", counts.inSetUp, kCount);
}

}  // namespace

const RunKind* kindOf(const Request& request) {
  const auto found = std::ranges::find_if(
      allKinds(), [&](const RunKind* kind) { return kind->blank.type() == request.type(); });
  return found == allKinds().end() ? nullptr : *found;
}

void storeRequest(Fields& f, Request& request) {
  std::vector<const char*> names(allKinds().size());
  std::ranges::transform(allKinds(), names.begin(), &RunKind::name);
  auto index = f.reading() ? 0 : std::ranges::find(allKinds(), kindOf(request)) - allKinds().begin();
  f.check(f.has("kind"), "kind", "it is missing");
  f.choice("kind", index, names);
  if (f.reading()) request = allKinds()[index]->blank;
  allKinds()[index]->storeRequest(f, request);
}

void storeOutcome(Fields& f, Outcome& outcome) {
  f.choice("kind", outcome.kind, kOutcomes);
  std::string message = withoutFolders(outcome.message);
  f("message", f.reading() ? outcome.message : message);
  f("wrong_usage", outcome.wrongUsage);
  f("seconds", outcome.seconds, kTime);
}

void storeUpdate(Fields& f, Update& update, const Request& request, const RunKind& kind) {
  f.maybe("venue", update.location, storeLocation);
  f.maybe("progress", update.progress, storeProgress);
  f("warnings", update.warnings);
  storeTimings(f, "timings", update.timings);
  storeTimings(f, "steps", update.steps);
  storeSums(f, "folded", update.folded);
  f.check(kind.storeCurve || update.curve.empty(), "curve", "this kind of run has none");
  if (kind.storeCurve) kind.storeCurve(f, update.curve);
  f.part("allocations", update.allocations, storeAllocations);
  f.list("memory", update.memory, storeMemory);
  if (f.present("picture", static_cast<bool>(update.result)))
    f.group("picture", [&] { kind.storeResult(f, update.result, request); });
}

void storeMoment(Fields& f, TimedUpdate& moment, const Request& request) {
  f("seconds", moment.seconds, kTime);
  f.maybe("reached", moment.reached, storeUntil);
  storeUpdate(f, moment.update, request, *kindOf(request));
}

void checkSequel(const Fields& f, TimedUpdate& moment, double& seconds, bool& placed) {
  if (!f.reading()) return;
  seconds = moment.seconds = std::max(seconds, moment.seconds);
  const Update& update = moment.update;
  placed = placed || update.location;
  f.check(placed || (update.timings.empty() && update.steps.empty() && update.folded.empty() &&
                     update.curve.empty() && !update.result),
          "venue", "it is missing, and results must not come before it");
}

void storeTake(Fields& f, RunRecord& take) {
  f.part("request", take.request, storeRequest);
  if (f.inputs().changed(take.request.input())) throw InputLost();
  double seconds = 0;
  bool placed = false;
  f.list("moments", take.moments, [&](Fields&, TimedUpdate& moment) {
    storeMoment(f, moment, take.request);
    checkSequel(f, moment, seconds, placed);
  });
  f.maybe("outcome", take.outcome, storeOutcome);
  f.maybe("again", take.again, storeUntil);
  f.list("ceilings", take.ceilings, storeCeilings);
}

}  // namespace ks::app
