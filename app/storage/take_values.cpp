#include "app/io/paths.h"
#include "app/storage/inputs.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

constexpr std::array kOutcomes{"done", "cancelled", "failed"};
constexpr std::array kPlaces{"step", "heat", "temperature", "epoch"};

enum class Kind { None, Tour, Filter, Train, Classify, Ladder, Race };
constexpr std::array kKinds{"none", "tour", "filter", "train", "classify", "ladder", "race"};

Kind kindOf(const Request& request) {
  if (std::holds_alternative<TourRequest>(request)) return Kind::Tour;
  if (std::holds_alternative<FilterRequest>(request)) return Kind::Filter;
  if (std::holds_alternative<TrainRequest>(request)) return Kind::Train;
  if (std::holds_alternative<ClassifyRequest>(request)) return Kind::Classify;
  if (std::holds_alternative<LadderRequest>(request)) return Kind::Ladder;
  return std::holds_alternative<RaceRequest>(request) ? Kind::Race : Kind::None;
}

template <class Wanted>
void storeRequestAs(Fields& f, Request& request) {
  storeFields(f, f.reading() ? request.emplace<Wanted>() : std::get<Wanted>(request));
}

/// The request decides what kind of picture is read.
template <class Shown, class Asked>
void storePictureAs(Fields& f, Picture& picture, const Asked* request) {
  using Pointer = std::shared_ptr<const Shown>;
  const auto* held = std::get_if<Pointer>(&picture);
  if (request == nullptr || !f.present("picture", held != nullptr && *held)) return;
  f.group("picture", [&] {
    f.held(f.reading() ? picture.emplace<Pointer>() : std::get<Pointer>(picture),
           [&](Fields&, Shown& shown) { storeFields(f, shown, *request); });
  });
}

void storePicture(Fields& f, Picture& picture, const Request& request) {
  storePictureAs<tour::Snapshot>(f, picture, std::get_if<TourRequest>(&request));
  storePictureAs<filter::Snapshot>(f, picture, std::get_if<FilterRequest>(&request));
  storePictureAs<lvq::Snapshot>(f, picture, std::get_if<TrainRequest>(&request));
  storePictureAs<lvq::Classification>(f, picture, std::get_if<ClassifyRequest>(&request));
  storePictureAs<lvq::Ladder>(f, picture, std::get_if<LadderRequest>(&request));
  const auto* race = std::get_if<RaceRequest>(&request);
  if (race != nullptr && race->knob != nullptr) {
    storePictureAs<lab::Sweep>(f, picture, race);
  } else {
    storePictureAs<lab::Race>(f, picture, race);
  }
}

void storeUntil(Fields& f, Until& until) {
  f.choice("kind", until.kind, kPlaces);
  f("value", until.value);
}

void storeVenue(Fields& f, Venue& venue) {
  storeDevice(f, "device", venue.device);
  f("method", venue.method);
  storeDevice(f, "cpu", venue.cpu);
  f("fallback", venue.fallback);
}

void storeProgress(Fields& f, Progress& progress) {
  double share = progress.share > 0 ? std::min(progress.share, 1.0) : 0;
  f("stage", progress.stage);
  f("share", share, kShare);
  if (f.reading()) progress.share = share;
}

void storeAllocations(Fields& f, lab::AllocationCounts& counts) {
  constexpr Limits kCount{0, 1e12};
  f("steps", counts.steps, kCount);
  f("in_steps", counts.inSteps, kCount);
  f("in_set_up", counts.inSetUp, kCount);
}

}  // namespace

void storeRequest(Fields& f, Request& request) {
  Kind kind = kindOf(request);
  f.choice("kind", kind, kKinds);
  switch (kind) {
    case Kind::Tour:
      return storeRequestAs<TourRequest>(f, request);
    case Kind::Filter:
      return storeRequestAs<FilterRequest>(f, request);
    case Kind::Train:
      return storeRequestAs<TrainRequest>(f, request);
    case Kind::Classify:
      return storeRequestAs<ClassifyRequest>(f, request);
    case Kind::Ladder:
      return storeRequestAs<LadderRequest>(f, request);
    case Kind::Race:
      return storeRequestAs<RaceRequest>(f, request);
    case Kind::None:
      f.fail("kind", "it is missing");
  }
}

void storeOutcome(Fields& f, Outcome& outcome) {
  f.choice("kind", outcome.kind, kOutcomes);
  std::string message = withoutFolders(outcome.message);
  f("message", f.reading() ? outcome.message : message);
  f("wrong_usage", outcome.wrongUsage);
  f("seconds", outcome.seconds, kTime);
}

void storeMoment(Fields& f, Moment& moment, const Request& request) {
  Update& update = moment.update;
  f("seconds", moment.seconds, kTime);
  f.maybe("reached", moment.reached, storeUntil);
  f.maybe("venue", update.venue, storeVenue);
  f.maybe("progress", update.progress, storeProgress);
  f("warnings", update.warnings);
  storeTimings(f, "timings", update.timings);
  storeTimings(f, "steps", update.steps);
  storeSums(f, "folded", update.folded);
  storeTourCurve(f, update.curve);
  storeLearningCurve(f, update.learningCurve);
  f.part("allocations", update.allocations, storeAllocations);
  f.list("memory", update.memory, storeMemory);
  storePicture(f, update.picture, request);
}

void checkSequel(const Fields& f, Moment& moment, double& seconds, bool& placed) {
  if (!f.reading()) return;
  seconds = moment.seconds = std::max(seconds, moment.seconds);
  const Update& update = moment.update;
  placed = placed || update.venue;
  f.check(placed || (update.timings.empty() && update.steps.empty() && update.folded.empty() &&
                     update.curve.empty() && update.learningCurve.empty() && update.picture.index() == 0),
          "venue", "it is missing, and results must not come before it");
}

void storeTake(Fields& f, Take& take) {
  f.part("request", take.request, storeRequest);
  if (f.inputs().changed(inputOf(take.request).value())) throw InputLost();
  double seconds = 0;
  bool placed = false;
  f.list("moments", take.moments, [&](Fields&, Moment& moment) {
    storeMoment(f, moment, take.request);
    checkSequel(f, moment, seconds, placed);
  });
  f.maybe("outcome", take.outcome, storeOutcome);
  f.maybe("again", take.again, storeUntil);
  f.list("ceilings", take.ceilings, storeCeilings);
}

}  // namespace ks::app
