// How a performer gets its runs: live, or from a recording.

#include "app/lessons/performer.h"
#include "app/lessons/requests.h"
#include "app/lessons/words.h"
#include "ui/tour/scene.h"

namespace ks::app {
namespace {

tour::Watch watchOf(const QJsonObject& view) {
  const qsizetype index = namesIn(ui::kViews).indexOf(view["view"].toString());
  return index < 0 ? tour::Watch() : ui::kViews[index].watch;
}

bool hasPassed(const Until& place, const RunLog& log) {
  if (log.lastPoint) return place.isMet(*log.lastPoint, log.steps);
  return !log.learningCurve.empty() && log.learningCurve.back().epoch >= place.value;
}

}  // namespace

DeviceChoice Performer::deviceFor(const DeviceList* devices) const {
  using Kind = DeviceChoice::Kind;
  const LessonDevice wanted = state_.results.setup.device;
  if (wanted == LessonDevice::Cpu) return {Kind::Cpu};
  const bool card = devices != nullptr && !devices->cards.empty();
  return wanted == LessonDevice::Gpu && card && device_.kind == Kind::Auto ? DeviceChoice{Kind::Cuda}
                                                                           : device_;
}

bool Performer::carryOut(const cue::Run& run) {
  const Results& results = state_.results;
  const auto make = [&](const DeviceChoice& device) {
    return requestFor(results.setup, *results.input, device, watchOf(stage_.view()));
  };
  const bool passed = run.until && hasPassed(*run.until, results.run);
  return drive(make, run.until, passed ? std::nullopt : state_.pausedAt);
}

bool Performer::carryOut(const cue::Race& race) {
  const Results& results = state_.results;
  const lab::Subject subject{*results.input, race.values, results.setup.bank, results.setup.recipe};
  return drive(
      [&](const DeviceChoice& device) {
        return RaceRequest{subject, device, race.methods, race.knob, race.knobValues};
      },
      {}, {});
}

bool Performer::carryOut(const cue::Ladder& /*ladder*/) {
  const auto learned = state_.results.run.snapshot<lvq::Snapshot>();
  if (!learned) refuse("the training has left no model");
  const std::shared_ptr<const lvq::Model> model(learned, &learned->model);
  return drive(
      [&](const DeviceChoice& device) {
        return LadderRequest{std::get<2>(*state_.results.input), model, device};
      },
      {}, {});
}

bool Performer::drive(const std::function<Request(const DeviceChoice&)>& make,
                      const std::optional<Until>& until, const std::optional<Until>& from) {
  if (driver_.state() != RunDriver::State::Idle) return collectRun(until);
  if (!settled()) return false;  // what the views still work on would slow the run
  const LessonDevice wanted = state_.results.setup.device;
  const bool wantsCard = wanted == LessonDevice::Gpu && device_.kind != DeviceChoice::Kind::Cpu;
  const DeviceList* devices = wantsCard ? supplies_.devices() : nullptr;
  if (wantsCard && devices == nullptr) return false;
  const DeviceChoice device = deviceFor(devices);
  const bool recorded = wanted == LessonDevice::Recorded
                            ? !stage_.journal().recording()
                            : wanted == LessonDevice::Gpu && device.kind != DeviceChoice::Kind::Cuda;
  RunDriver::Order order{make(device), until, from};
  if (recorded && !findRecorded(order)) return false;
  driver_.go(order, hurried_);
  return false;
}

bool Performer::findRecorded(RunDriver::Order& order) {
  Results& results = state_.results;
  const bool needsCard = results.setup.device == LessonDevice::Gpu;
  const QString need = needsCard ? "this needs a card or a recording of one" : "this needs a recording";
  if (lesson_->recordingPaths.isEmpty()) refuse(need + ", and the lesson names no 'recording'");
  QStringList names;
  for (const QString& path : lesson_->recordingPaths) {
    const Recording* recording = nullptr;
    try {
      recording = supplies_.recording(path);
    } catch (const Error& error) {
      refuse(need + "; " + error.what());
    }
    if (recording == nullptr) return false;
    names << ui::text(recording->name);
    const TakePointer take = findTake(*recording, order.request, order.until);
    if (!take || (needsCard && !ranOnCard(*take))) continue;
    order.take = take;
    order.source = names.back();
    stage_.journal().noteOrigins(recording->origins);
    break;
  }
  if (!order.take)
    refuse(
        QString(
            "%1, and there is no run with this input and these settings in %2; make it again with --record")
            .arg(need, names.join(" or ")));
  if (results.setup.source.path.isEmpty()) {
    const Input theirs = inputOf(order.take->request).value();
    supplies_.exchange(*results.input, theirs);
    results.input = theirs;
  }
  return true;
}

bool Performer::collectRun(const std::optional<Until>& until) {
  if (driver_.state() == RunDriver::State::Going) return false;
  const LessonLog& log = driver_.log();
  if (driver_.state() == RunDriver::State::Failed) throw Error(log.outcome->message);
  driver_.leave();
  state_.results.note(log);
  const bool ended = log.outcome && log.outcome->kind == Outcome::Kind::Done;
  state_.pausedAt = ended ? std::nullopt : until;
  settled_ = false;
  if (until && ended && !hasPassed(*until, log)) warn("the run ended before it got there");
  for (const std::string& warning : takeFigure_ ? log.warnings : std::vector<std::string>())
    Q_EMIT warned(warning);
  return true;
}

}  // namespace ks::app
