#include "app/lab/storage.h"

#include "app/io/text.h"
#include "app/session/run_rules.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"
#include "app/warps/storage.h"
#include "gpu/lab/own_rungs.h"

namespace ks::app {
namespace {

using namespace lab;

constexpr std::array kContests{"tours", "filtering", "search", "training"};

constexpr Limits kLongTime{0, 1e30};  // of a whole job, extrapolated
constexpr int kMostEntrants = 64;

void storeSpread(Fields& f, Spread& spread, Limits limits) {
  f("median", spread.median, limits);
  f("low", spread.low, limits);
  f("high", spread.high, limits);
}

void storeLap(Fields& f, Lap& lap) {
  f.table("marks", lap.marks, [&] {
    const Grain nanosecond = f.from(Detail::Last, {.step = 1e-6});
    f.column("ms", lap.marks, &Mark::ms, kTime, nanosecond);
    f.column("kernel_ms", lap.marks, &Mark::kernelMs, {}, nanosecond);
    f.column("value", lap.marks, &Mark::value);
  });
  f.check(!lap.marks.empty() && std::ranges::is_sorted(lap.marks, {}, &Mark::ms), "marks",
          "a lap has at least one, and they are in order of time");
  f("quality", lap.quality);
  f("moves", lap.moves, kNotNegative);
}

void storeFrames(Fields& f, std::vector<Frame>& frames, const Race& race) {
  f.list("frames", frames, [&](Fields&, Frame& frame) {
    f("ms", frame.ms, kTime);
    f.shared("order", "tours", frame.order, [&f](Fields&, std::vector<int>& order) { f("order", order); });
    f.check(frame.order && race.problem, "order", "a frame needs a tour and its cities");
    if (f.checking()) checkOrder(f, "order", *frame.order, race.problem->size());
  });
}

void storeRung(Fields& f, Rung& rung, const Race& race) {
  // These stay as they are while later rungs change the scores.
  f.pooled("runs", "rungs", [&] {
    f("method", rung.method);
    f("one_thread", rung.oneThread);
    f("summary", rung.summary);
    storeDevice(f, "device", rung.device);
    f("unavailable", rung.unavailable);
    f("share", rung.share, {1e-30, 1});
    f("set_up_ms", rung.setUpMs, kTime);
    f("set_up_copy_ms", rung.setUpCopyMs, kTime);
    f.list("laps", rung.laps, storeLap);
    f.check(!rung.ran() || !rung.laps.empty(), "laps", "a rung that ran has at least one");
    storeFrames(f, rung.frames, race);
    std::vector<TimingTable::Row> rows = rung.kernels.rows();
    storeSums(f, "kernels", rows);
    for (std::size_t index = 0; f.reading() && index < rows.size(); ++index) rung.kernels.addRow(rows[index]);
  });
  const auto time = [&f](Fields&, Spread& spread) { storeSpread(f, spread, kLongTime); };
  const auto figure = [&f](Fields&, Spread& spread) { storeSpread(f, spread, {}); };
  f.part("ms", rung.ms, time);
  f.part("kernel_ms", rung.kernelMs, figure);
  f("arrived", rung.arrived);
  f("speed_up", rung.speedUp, kAnyNumber);
  f.maybe("quality", rung.quality, figure);
  f.maybe("moves_per_second", rung.movesPerSecond, figure);
  f("difference", rung.difference, kAnyNumber);
  f.check(!rung.ran() || race.contest != Contest::Tours || (rung.quality && rung.movesPerSecond), "quality",
          "a tour's length and speed are missing");
}

void storeRace(Fields& f, Race& race, const RaceRequest& request) {
  f.choice("contest", race.contest, kContests);
  f.check(race.contest == (request.knob != nullptr ? request.knob->contest : request.subject.contest()),
          "contest", "it is not that of the request");
  f("input", race.input);
  f("job", race.job);
  storeDevice(f, "cpu", race.cpu);
  if (f.present("card", race.card.has_value()))
    storeDevice(f, "card", f.reading() ? race.card.emplace() : *race.card);
  f("why_no_card", race.whyNoCard);
  f("entrants", race.entrants, {1, kMostEntrants});
  f("target_length", race.targetLength);
  const bool ours = f.onlyChecking() && request.subject.input == race.problem;
  if (!ours && f.present("problem", race.problem != nullptr)) f.inputs().store(f, "problem", race.problem);
  f("outline", race.outline, kShare, f.from(Detail::Last, {.step = 0x1p-8}));
  f("classes", race.classes, {lvq::kNoLabel, lvq::kMaxClasses - 1});
  f.list("rungs", race.rungs, [&](Fields&, Rung& rung) { storeRung(f, rung, race); });
  f.check(std::ssize(race.rungs) <= race.entrants, "rungs", "there are more than its entrants");
}

void storeKnob(Fields& f, const Knob*& knob, Contest family) {
  Contest contest = knob != nullptr ? knob->contest : family;
  std::string name(knob != nullptr ? knob->parameter->name : "");
  f.choice("contest", contest, kContests);
  f("parameter", name);
  if (!f.reading()) return;
  for (const Knob* known : knobsFor(family)) {
    if (known->contest == contest && known->parameter->name == name) knob = known;
  }
  if (knob == nullptr && contest == family) knob = findKernelKnob(contest, name);
  f.check(knob != nullptr, "parameter", "this workbench has no sweep of " + quote(name));
}

/// They lie on a logarithmic axis, unless they are of a kernel's knob. A tiny input may have cut them below
/// their parameter's range.
Limits limitsOf(const Knob& knob) {
  if (!nameInSource(knob).empty()) return {knob.parameter->min, knob.parameter->max};
  return {std::clamp(knob.parameter->min, 1e-30, 1.0), knob.parameter->max};
}

void storeRaceRequest(Fields& f, RaceRequest& request) {
  Subject& subject = request.subject;
  const Workbench* workbench = workbenchOf(subject.input);
  storeWorkbench(f, "workbench", workbench);
  if (f.reading()) subject.input = {nullptr, workbench->inputType};
  f.inputs().store(f, "input", subject.input);

  Parameters known = workbench->parameters();
  known.insert(known.end(), {&kCities, &kFrames, &kTaps, &kFftSize, &kSamples, &kRepeats, &kPatience});
  storeValues(f, subject.values, known);
  workbench->codec.storeSubject(f, subject);
  if (!f.inputs().skipping && f.present("kernels", !subject.kernels.empty())) {
    f.list("kernels", subject.kernels, storeHeld);
    f.check(std::ssize(subject.kernels) <= std::ptrdiff_t{kMostOwnKernels} * kMostKnobValues, "kernels",
            "there are too many");
  }
  storeDeviceChoice(f, request.device);
  f("methods", request.methods);
  if (!f.present("sweep", request.knob != nullptr)) return;
  f.group("sweep", [&] {
    storeKnob(f, request.knob, subject.contest());
    f("values", request.knobValues, {request.knob->parameter->min, request.knob->parameter->max});
  });
}

void storeLoneRace(Fields& f, Race& race, const RaceRequest& request) {
  storeRace(f, race, request);
  f.check((race.contest == Contest::Tours) == (race.problem != nullptr), "problem",
          "a race has cities if, and only if, it is of tours");
}

void storeSweep(Fields& f, Sweep& sweep, const RaceRequest& request) {
  if (f.reading()) sweep.knob = request.knob;
  f.check(sweep.knob == request.knob, "parameter", "it is not that of the request");
  f("values", sweep.values, limitsOf(*request.knob));
  f.check(!sweep.values.empty() && std::ranges::is_sorted(sweep.values), "values", "they must rise");
  f.list("races", sweep.races, [&](Fields&, Race& race) {
    f.pooled("race", "races", [&] { storeRace(f, race, request); });
    f.check(race.complete() && race.entrants == sweep.races.front().entrants, "race",
            "all races of a sweep have the same rungs");
  });
  f.check(sweep.races.size() <= sweep.values.size(), "races", "there are more than values");
}

}  // namespace

const RunKind& raceKind() {
  static const RunKind kKind = [] {
    RunKind kind = runKind("race", storeRaceRequest, storeLoneRace);
    kind.storeResult = [race = kind.storeResult,
                        sweep = runKind("race", storeRaceRequest, storeSweep).storeResult](
                           Fields& f, Shared& result, const Request& request) {
      (slotOf(request) == Slot::Sweep ? sweep : race)(f, result, request);
    };
    return kind;
  }();
  return kKind;
}

}  // namespace ks::app
