#include "app/shell/repeatable.h"

#include <QJsonArray>

#include "gpu/tour/parameters.h"

namespace ks::app {
namespace {


bool repeats(const Request& request) {
  if (const auto* run = std::get_if<TourRequest>(&request)) return hasFixedLength(run->settings.values);
  const auto* race = std::get_if<RaceRequest>(&request);
  if (race == nullptr) return true;
  if (race->knob == nullptr || race->knob->measure != lab::Measure::Quality) return false;
  Values values = race->subject.values;
  values.insert(race->knob->others.begin(), race->knob->others.end());
  values.emplace(race->knob->parameter->name, 1);
  return race->subject.contest() != lab::Contest::Tours || hasFixedLength(values);
}

/// A take that says how to make this one again, if that would end with the same picture; else the same take.
TakePointer recipeOf(const TakePointer& take) {
  const bool done = take->outcome && take->outcome->kind == Outcome::Kind::Done;
  const std::optional<Until> place = restingPlaceOf(*take);
  if ((!done && !place) || !repeats(take->request)) return take;
  return std::make_shared<const Take>(Take{.request = take->request, .again = place});
}

}  // namespace

std::optional<Until> restingPlaceOf(const Take& take) {
  if (take.moments.empty()) return take.again;
  if (take.outcome && take.outcome->kind == Outcome::Kind::Done) return std::nullopt;
  const auto mark = std::find_if(take.moments.rbegin(), take.moments.rend(), [](const Moment& moment) {
    return moment.reached || !moment.update.curve.empty() || !moment.update.learningCurve.empty();
  });
  return mark == take.moments.rend() ? std::nullopt : mark->reached;
}

void makeRepeatable(BenchState& state, const QString& panel) {
  const QJsonObject view = state.view;
  const bool showsLab = panel == "window" || panel == "lab";
  const QString lab = showsLab ? view["lab"].toString() : "";
  const QJsonArray order = view["order"].toArray();
  const bool ofLatest = lab == "timeline" || lab == "kernel" || lab == "roofline";
  const QString shown = ofLatest && !order.isEmpty() ? order.last().toString() : lab;
  if (shown != "race") state.race.reset();
  if (shown != "sweep") state.sweep.reset();
  if (shown != "compare") state.pinned.reset();
  if (view["view"] != "ladder") state.ladder.reset();

  const QJsonObject recorded = view["recordings"].toObject();
  const bool raced = panel == "lab" && (state.race || state.sweep);
  const bool timed = showsLab || panel == "page" || state.ladder;
  if (raced) state.run.reset();
  if (state.run && !timed && !recorded.contains("run")) state.run = recipeOf(state.run);
  if (raced && lab == "sweep" && state.sweep && !recorded.contains("sweep"))
    state.sweep = recipeOf(state.sweep);
  if (!showsLab) state.view.remove("kernel");
  state.view.remove("splitters");
}

}  // namespace ks::app
