#include "app/shell/repeatable.h"

#include <QJsonArray>

namespace ks::app {
namespace {

bool repeats(const Request& request) {
  const RunRules& rules = workbenchOf(request)->runs;
  const auto* race = request.as<RaceRequest>();
  if (race == nullptr) return rules.repeats(request.settings().values);
  if (race->knob == nullptr || race->knob->measure != lab::Measure::Quality) return false;
  Values values = race->subject.values;
  values.insert(race->knob->others.begin(), race->knob->others.end());
  values.emplace(race->knob->parameter->name, 1);
  return rules.repeats(values);
}

/// A take that says how to make this one again, if that would end with the same picture; else the same take.
RunRecordPointer recipeOf(const RunRecordPointer& take) {
  const bool done = take->outcome && take->outcome->kind == Outcome::Kind::Done;
  const std::optional<Until> place = restingPlaceOf(*take);
  if ((!done && !place) || !repeats(take->request)) return take;
  return std::make_shared<const RunRecord>(RunRecord{.request = take->request, .again = place});
}

}  // namespace

std::optional<Until> restingPlaceOf(const RunRecord& take) {
  if (take.moments.empty()) return take.again;
  if (take.outcome && take.outcome->kind == Outcome::Kind::Done) return std::nullopt;
  const auto mark = std::find_if(take.moments.rbegin(), take.moments.rend(), [](const TimedUpdate& moment) {
    return moment.reached || !moment.update.curve.empty();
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
  if (shown != "race") state[Slot::Race].reset();
  if (shown != "sweep") state[Slot::Sweep].reset();
  if (shown != "compare") state[Slot::Pinned].reset();
  if (view["view"] != "ladder") state[Slot::Ladder].reset();

  const QJsonObject recorded = view["recordings"].toObject();
  const bool raced = panel == "lab" && (state[Slot::Race] || state[Slot::Sweep]);
  const bool timed = showsLab || panel == "page" || state[Slot::Ladder];
  if (raced) state[Slot::Run].reset();
  if (state[Slot::Run] && !timed && !recorded.contains("run")) state[Slot::Run] = recipeOf(state[Slot::Run]);
  if (raced && lab == "sweep" && state[Slot::Sweep] && !recorded.contains("sweep"))
    state[Slot::Sweep] = recipeOf(state[Slot::Sweep]);
  if (!showsLab) state.view.remove("kernel");
  state.view.remove("splitters");
}

}  // namespace ks::app
