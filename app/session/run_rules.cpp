#include "app/session/run_rules.h"

namespace ks::app {

std::optional<Slot> slotOf(const Request& request) {
  if (const auto* race = request.as<RaceRequest>()) return race->knob != nullptr ? Slot::Sweep : Slot::Race;
  const Workbench* workbench = workbenchOf(request);
  return workbench != nullptr ? std::optional(workbench->runs.slotOf(request)) : std::nullopt;
}

RaceRequest raceFor(const Request& run, std::optional<double> seconds) {
  const RunRules& rules = workbenchOf(run)->runs;
  const Settings settings = run.settings();
  RaceRequest race{{run.input(), rules.raceValues(settings.values, seconds)}, settings.device};
  rules.equip(race.subject, run);
  return race;
}

Values valuesOf(const Request& request) {
  const auto* race = request.as<RaceRequest>();
  return race != nullptr ? race->subject.values : request.settings().values;
}

}  // namespace ks::app
